/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/profile-set/cg-code-survey.h"

#include "analysis/profile-set/cg-profile-set.h"
#include "base/cg-text.h"
#include "base/containers/cg-map.h"
#include "symbols/names/cg-short-name.h"

#define MIN_WORD_LENGTH 3
#define MAX_WORDS 64
/* A launcher script has only its top level before it enters the package. */
#define MAX_LAUNCHER_FUNCTIONS 1

static gboolean
has_any (const char *text, const char *const *parts, gboolean (*has) (const char *, const char *))
{
  for (; *parts != NULL; parts++)
    if (has (text, *parts))
      return TRUE;
  return FALSE;
}

static gboolean
contains (const char *text, const char *part)
{
  return strstr (text, part) != NULL;
}

gboolean
cg_file_is_dependency (const char *file)
{
  static const char *const folders[] = { "site-packages/",
                                         "dist-packages/",
                                         "node_modules/",
                                         ".cargo/registry/",
                                         ".cargo/git/",
                                         "/pkg/mod/",
                                         NULL };

  return has_any (file, folders, contains);
}

gboolean
cg_file_is_python_library (const char *file)
{
  return g_str_has_prefix (file, "<frozen ")
         || (contains (file, "/lib/python3") && g_str_has_suffix (file, ".py")
             && !cg_file_is_dependency (file));
}

static gboolean
is_script (const char *file)
{
  static const char *const endings[] = { ".py", ".js",  ".mjs",  ".cjs", ".ts",
                                         ".rb", ".php", ".java", NULL };

  return has_any (file, endings, g_str_has_suffix);
}

/* Whether @name is @word with at most "lib" before it, and no letter after it. */
static gboolean
is_named_after (const char *name, const char *word)
{
  gsize length = strlen (word);

  if (g_str_has_prefix (name, "lib"))
    name += strlen ("lib");
  return g_ascii_strncasecmp (name, word, length) == 0 && !g_ascii_isalpha (name[length]);
}

gboolean
cg_module_is_interpreter (const char *module)
{
  static const char *const words[] = { "python", "node", "nodejs", "ruby",
                                       "php",    "java", "jvm",    NULL };

  return has_any (cg_path_get_base (module), words, is_named_after)
         || contains (module, "/lib-dynload/");
}

gboolean
cg_code_survey_owns_module (const CgCodeSurvey *survey, const char *module)
{
  /* GCC's runtime is named after the compiler, but comes with every program. */
  if (contains (module, "libgcc_s"))
    return FALSE;
  for (const char *slash = strchr (module, '/'); slash != NULL; slash = strchr (slash + 1, '/'))
    for (guint i = 0; i < survey->program_words->len; i++)
      if (is_named_after (slash + 1, survey->program_words->pdata[i]))
        return TRUE;
  return FALSE;
}

static void
add_word (CgCodeSurvey *survey, const char *name)
{
  static const char *const too_common[] = { "lib", "bin", "usr", "opt", "local", "share", NULL };
  g_autofree char *word = NULL;
  gsize length = 0;

  while (g_ascii_isalpha (name[length]))
    length++;
  word = g_ascii_strdown (name, length);
  if (length >= MIN_WORD_LENGTH && survey->program_words->len < MAX_WORDS
      && !g_strv_contains (too_common, word))
    g_ptr_array_add (survey->program_words, g_steal_pointer (&word));
}

/* A program that the user has built says nothing about the system's libraries by its name. */
static void
note_module (CgCodeSurvey *survey, const char *module)
{
  g_auto (GStrv) parts = NULL;

  survey->has_scripts |= g_str_equal (module, "[jit]") || cg_is_jit_module (module);
  if ((!g_str_has_prefix (module, "/usr/") && !g_str_has_prefix (module, "/bin/"))
      || contains (cg_path_get_base (module), ".so") || contains (module, "/valgrind/"))
    return;
  add_word (survey, cg_path_get_base (module));
  parts = g_strsplit (module, "/", 5);
  if (g_strv_length (parts) == 5 && g_str_has_prefix (parts[2], "lib")
      && !contains (parts[3], "-linux-"))
    add_word (survey, parts[3]);
}

/* Only a name's first byte was prefetched, and the C library's comparisons read further. So that
 * byte is tested first. */
static gboolean
is_of_go (const char *name)
{
  return (name[0] == 'r' && g_str_has_prefix (name, "runtime."))
         || (name[0] == 'm' && g_str_equal (name, "main.main"));
}

static gboolean
is_idle (const CgFunctionInfo *function)
{
  if (g_str_equal (function->name, "do_idle"))
    return function->module != NULL
           && (contains (function->module, "kernel") || contains (function->module, "vmlinux"));
  return g_str_equal (function->name, "(idle)") || g_str_equal (function->name, "do_idle_[k]");
}

typedef enum
{
  FILE_OTHER,
  FILE_DEPENDENCY,
  FILE_PACKAGED_LANGUAGE, /* the user's, in a language that has a package manager */
} FileKind;

static FileKind
note_file (CgCodeSurvey *survey, const char *file)
{
  survey->has_scripts |= is_script (file);
  if (cg_file_is_dependency (file))
    return FILE_DEPENDENCY;
  if (cg_file_is_python_library (file) || g_str_has_prefix (file, "node:")
      || g_str_has_prefix (file, "/rustc/"))
    return FILE_OTHER;
  return is_script (file) || g_str_has_suffix (file, ".rs") || g_str_has_suffix (file, ".go")
             ? FILE_PACKAGED_LANGUAGE
             : FILE_OTHER;
}

/* A profile keeps each text once, so modules and files that have been seen are known by their
 * address. */
void
cg_code_survey_init (CgCodeSurvey *survey, const CgProfileSet *profile_set)
{
  g_auto (CgMap) modules = { 0 };
  g_auto (CgMap) files = { 0 };
  gsize counts[FILE_PACKAGED_LANGUAGE + 1] = { 0 };

  *survey = (CgCodeSurvey){ g_ptr_array_new_with_free_func (g_free) };
  for (CgFunctionId id = 0; id < profile_set->functions.len; id++)
    {
      const CgFunctionInfo *function = cg_profile_set_get_function (profile_set, id);
      guint32 kind =
          function->file != NULL ? cg_map_get (&files, (guintptr) function->file) : FILE_OTHER;

      /* The names lie all over the memory, and waiting for each would take most of the time. */
      __builtin_prefetch (
          cg_profile_set_get_function (profile_set, MIN (id + 16, profile_set->functions.len - 1))
              ->name);
      if (function->module != NULL
          && cg_map_intern (&modules, (guintptr) function->module, id) == id)
        note_module (survey, function->module);
      if (kind == CG_NONE)
        kind =
            cg_map_intern (&files, (guintptr) function->file, note_file (survey, function->file));
      counts[kind]++;
      survey->has_modules |= function->module != NULL;
      survey->is_go |= is_of_go (function->name);
      if (is_idle (function))
        cg_vec_push (&survey->idle_functions, id);
    }
  survey->lives_in_dependencies = counts[FILE_DEPENDENCY] > counts[FILE_PACKAGED_LANGUAGE]
                                  && counts[FILE_PACKAGED_LANGUAGE] <= MAX_LAUNCHER_FUNCTIONS;
}

void
cg_code_survey_clear (CgCodeSurvey *survey)
{
  g_clear_pointer (&survey->program_words, g_ptr_array_unref);
  cg_vec_clear (&survey->idle_functions);
}
