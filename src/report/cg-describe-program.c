/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the program in a recorded command line. Recorders join the words with spaces and no quotes,
 * so where words begin and end is a guess, which the profile's modules and threads confirm. */

#include "base/cg-text.h"
#include "report/cg-describe.h"

/* Linux keeps this much of a program's name as the name of its first thread. */
#define THREAD_NAME_LENGTH 15

/* Programs whose arguments are another command. */
static gboolean
is_launcher (const char *word)
{
  static const char *const launchers[] = {
    "chrt",    "env",    "ionice", "nice", "nohup",   "numactl", "perf",    "perf-exec",
    "setarch", "setsid", "stdbuf", "sudo", "taskset", "time",    "timeout", NULL,
  };
  const char *name = cg_path_get_base (word);

  /* Debian has installed perf as perf_5.10 and the like. */
  return g_strv_contains (launchers, name) || g_pattern_match_simple ("perf_?.*", name);
}

static gboolean
could_be_program (const char *word)
{
  return word[0] != '-' && strchr (word, '=') == NULL && *cg_path_get_base (word) != '\0'
         && !is_launcher (word);
}

static GHashTable *
list_modules (const CgProfile *profile)
{
  GHashTable *modules = g_hash_table_new (NULL, NULL);

  /* Neighbours are mostly of one module, which then needs no look-up. */
  for (gsize i = 0; i < profile->functions.len; i++)
    if (profile->functions.data[i].module != CG_NO_STRING
        && (i == 0 || profile->functions.data[i].module != profile->functions.data[i - 1].module))
      g_hash_table_add (modules,
                        (gpointer) cg_profile_string (profile, profile->functions.data[i].module));
  return modules;
}

/* Returns the base name of the module that @text starts with, or NULL. It compares with the
 * whole text and not with one word, because a path may hold spaces. */
static const char *
find_leading_module (GHashTable *modules, const char *text)
{
  const char *name = text;
  const char *module;
  GHashTableIter iter;

  for (const char *at = text; *at != '\0' && *at != ' '; at++)
    if (*at == '/')
      name = at + 1;
  g_hash_table_iter_init (&iter, modules);
  while (g_hash_table_iter_next (&iter, (gpointer *) &module, NULL))
    {
      const char *base = cg_path_get_base (module);

      if ((g_str_has_prefix (text, module) && strchr (" ", text[strlen (module)]) != NULL)
          || (g_str_has_prefix (name, base) && strchr (" ", name[strlen (base)]) != NULL))
        return *base != '\0' ? base : NULL;
    }
  return NULL;
}

static gboolean
names_a_thread (const CgProfile *profile, const char *word)
{
  for (gsize i = 0; i < profile->tracks.len; i++)
    {
      const char *name = cg_profile_string (profile, profile->tracks.data[i].name);

      if (name != NULL && strncmp (name, cg_path_get_base (word), THREAD_NAME_LENGTH) == 0)
        return TRUE;
    }
  return FALSE;
}

/* Returns the first word that names a module or a thread of the profile, or NULL. */
static const char *
find_confirmed (const CgProfile *profile, GHashTable *modules, const char *command, GStrv words)
{
  for (; *words != NULL; command += strlen (*words++) + 1)
    if (could_be_program (*words))
      {
        const char *module = find_leading_module (modules, command);

        if (module != NULL || names_a_thread (profile, *words))
          return module ?: *words;
      }
  return NULL;
}

/* `perf record -p PID` does not name the program that it attached to, so this takes a thread's
 * name. */
static const char *
find_attached (const CgProfile *profile, GStrv words)
{
  if (!g_str_has_prefix (cg_path_get_base (words[0]), "perf"))
    return NULL;
  for (gsize i = 0; i < profile->tracks.len; i++)
    {
      const CgTrack *track = &profile->tracks.data[i];
      const char *name = cg_profile_string (profile, track->name);

      if (name != NULL && could_be_program (name))
        return name;
    }
  return NULL;
}

/* Returns the first word after the launchers and their variables. An option may or may not take
 * the next word as its value, so after an option no word is trusted until a "--". */
static const char *
find_by_position (GStrv words)
{
  gboolean is_among_options = FALSE;

  for (; *words != NULL; words++)
    if (g_str_equal (*words, "--"))
      is_among_options = FALSE;
    else if (**words == '-' || g_str_equal (*words, "record") || g_ascii_isdigit (**words))
      is_among_options = TRUE;
    else if (!is_among_options && could_be_program (*words))
      return *words;
  return NULL;
}

char *
cg_describe_program (const CgProfile *profile)
{
  g_autofree char *command = g_strdup (cg_profile_string (profile, profile->command) ?: "");
  g_auto (GStrv) words = g_strsplit (g_strstrip (g_strdelimit (command, "\t\r\n", ' ')), " ", -1);
  g_autoptr (GHashTable) modules = NULL;
  const char *program;

  if (words[0] == NULL || words[0][0] == '-')
    return NULL;
  modules = list_modules (profile);
  if (is_launcher (words[0]) || !could_be_program (words[0]))
    program = find_confirmed (profile, modules, command, words)
                  ?: find_attached (profile, words) ?: find_by_position (words);
  else
    program = find_leading_module (modules, command) ?: words[0];
  return program != NULL ? g_strdup (cg_path_get_base (program)) : NULL;
}

char *
cg_describe_command (const CgProfile *profile)
{
  const char *command = cg_profile_string (profile, profile->command);
  g_auto (GStrv) words = g_strsplit (command ?: "", " ", -1);
  g_autofree char *program =
      words[0] != NULL && is_launcher (words[0]) ? cg_describe_program (profile) : NULL;

  if (program == NULL)
    return g_strdup (command);
  for (GStrv word = words; *word != NULL; word++)
    if (g_str_equal (cg_path_get_base (*word), program))
      return g_strjoinv (" ", word);
  return g_steal_pointer (&program);
}
