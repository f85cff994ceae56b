/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/callgrind/cg-callgrind-siblings.h"

#include "formats/callgrind/cg-callgrind-private.h"

#include <glib/gstdio.h>

#define MAX_HEADER_LINES 16

/* The length of @name without the ".1" and "-01" at its end. */
static gsize
measure_stem (const char *name)
{
  gsize length = strlen (name);

  for (;;)
    {
      gsize digits = length;

      while (digits > 0 && g_ascii_isdigit (name[digits - 1]))
        digits--;
      if (digits == length || digits == 0 || (name[digits - 1] != '.' && name[digits - 1] != '-'))
        return length;
      length = digits - 1;
    }
}

/* The process id and command in a dump's header, or NULL. */
static char *
identify_run (const char *path)
{
  g_autoptr (CgInput) input =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? cg_input_open (path, NULL, NULL, NULL) : NULL;
  g_autofree char *pid = NULL;
  g_autofree char *command = NULL;
  CgText head, line, key, value;

  if (input == NULL || cg_input_at_end (input))
    return NULL;
  head = cg_text_between (input->pos, input->end);
  for (guint i = 0; i < MAX_HEADER_LINES && cg_text_next_line (&head, &line); i++)
    {
      if (!cg_callgrind_split_header (line, &key, &value))
        continue;
      if (pid == NULL && cg_text_equal (key, "pid"))
        pid = g_strndup (value.data, value.length);
      else if (command == NULL && cg_text_equal (key, "cmd"))
        command = g_strndup (value.data, value.length);
    }
  return pid != NULL ? g_strjoin (" ", pid, command, NULL) : NULL;
}

/* An empty file has no header to identify its run. It is taken to belong to the newest of the files
 * whose names extend its own. */
static char *
identify_newest_run (const char *path, GPtrArray *candidates)
{
  const char *newest = NULL;
  gint64 newest_time = G_MININT64;

  for (guint i = 0; i < candidates->len; i++)
    {
      const char *candidate = candidates->pdata[i];
      GStatBuf info;

      if (g_str_has_prefix (candidate, path) && !g_ascii_isdigit (candidate[strlen (path)])
          && g_stat (candidate, &info) == 0 && info.st_size > 0 && info.st_mtime > newest_time)
        {
          newest = candidate;
          newest_time = info.st_mtime;
        }
    }
  return newest != NULL ? identify_run (newest) : NULL;
}

/* The other files beside @path that have its name but for the numbers, spelt as @path is. */
static GPtrArray *
list_candidates (const char *path)
{
  const char *slash = strrchr (path, G_DIR_SEPARATOR);
  const char *name = slash != NULL ? slash + 1 : path;
  g_autofree char *prefix = g_strndup (path, name - path);
  g_autoptr (GDir) folder = g_dir_open (slash != NULL ? prefix : ".", 0, NULL);
  GPtrArray *candidates = g_ptr_array_new_with_free_func (g_free);
  gsize stem = measure_stem (name);

  for (const char *other; folder != NULL && (other = g_dir_read_name (folder)) != NULL;)
    if (measure_stem (other) == stem && strncmp (other, name, stem) == 0
        && !g_str_equal (other, name))
      g_ptr_array_add (candidates, g_strconcat (prefix, other, NULL));
  g_ptr_array_sort (candidates, cg_compare_paths);
  return candidates;
}

GStrv
cg_callgrind_find_siblings (const char *path)
{
  g_autoptr (GStrvBuilder) siblings = g_strv_builder_new ();
  g_autoptr (GPtrArray) candidates = list_candidates (path);
  g_autofree char *run = NULL;
  GStatBuf info;

  if (candidates->len > 0 && !g_str_equal (path, "-") && g_stat (path, &info) == 0)
    run = info.st_size > 0 ? identify_run (path) : identify_newest_run (path, candidates);
  for (guint i = 0; i < candidates->len && run != NULL; i++)
    {
      g_autofree char *other = identify_run (candidates->pdata[i]);

      if (g_strcmp0 (other, run) == 0)
        g_strv_builder_add (siblings, candidates->pdata[i]);
    }
  return g_strv_builder_end (siblings);
}

gboolean
cg_callgrind_leaves_empty_file (const char *path, const char *other)
{
  return g_str_has_prefix (other, path)
         && g_regex_match_simple ("^(\\.[0-9]+)?-[0-9]+$", other + strlen (path), 0, 0);
}
