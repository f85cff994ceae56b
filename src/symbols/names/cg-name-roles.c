/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/names/cg-name-roles.h"

#include "symbols/names/cg-short-name.h"

gboolean
cg_name_is_in_go_library (const char *name)
{
  static const char *const packages[] = {
    "archive",  "bufio",    "bytes",   "cmp",     "compress", "container", "context",
    "crypto",   "database", "debug",   "embed",   "encoding", "errors",    "expvar",
    "flag",     "fmt",      "go",      "hash",    "html",     "image",     "index",
    "internal", "io",       "iter",    "log",     "maps",     "math",      "mime",
    "net",      "os",       "path",    "plugin",  "reflect",  "regexp",    "runtime",
    "slices",   "sort",     "strconv", "strings", "sync",     "syscall",   "testing",
    "text",     "time",     "unicode", "unique",  "vendor",   "weak",      NULL
  };
  gsize length = strcspn (name, "./");
  g_autofree char *first = g_strndup (name, length);

  /* A path that starts with a domain, such as "go.uber.org/zap", is no part of the library. */
  return name[length] != '\0' && g_strv_contains (packages, first)
         && !(name[length] == '.' && memchr (name, '/', strcspn (name, "([")) != NULL);
}

gboolean
cg_name_is_allocation_wrapper (const char *name)
{
  static const char *const parts[] = { "malloc", "calloc",  "realloc", "memalign",
                                       "strdup", "strndup", "memdup",  NULL };
  static const char *const endings[] = {
    "alloc",   "alloc0", "allocz", "allocate",  "allocate_buffer", "grow", "grow_pod",
    "reserve", "resize", "rehash", "push_back", "emplace_back",    NULL
  };
  const char *last = cg_short_name_get_last (name);
  char word[64];
  gsize length = 0;

  for (; length + 1 < sizeof word && (g_ascii_isalnum (last[length]) || last[length] == '_');
       length++)
    word[length] = g_ascii_tolower (last[length]);
  word[length] = '\0';
  for (guint i = 0; parts[i] != NULL; i++)
    if (strstr (word, parts[i]) != NULL)
      return TRUE;
  /* A plain function called "grow" or "resize" may well do the program's own work. */
  for (guint i = 0; endings[i] != NULL; i++)
    if (g_str_has_suffix (word, endings[i]))
      return last > name || length > strlen (endings[i]) || g_str_has_prefix (word, "alloc");
  return strstr (name, "Allocator") != NULL && strstr (name, "Allocator") < last;
}
