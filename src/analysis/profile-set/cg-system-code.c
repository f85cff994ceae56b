/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/profile-set/cg-system-code.h"

#include "base/containers/cg-map.h"
#include "symbols/names/cg-name-roles.h"
#include "symbols/names/cg-short-name.h"

#define MINE_PREFIX "mine "
#define SYSTEM_PREFIX "system "

typedef enum
{
  FIELD_MODULE,
  FIELD_FILE,
  FIELD_NAME,
  N_FIELDS
} Field;

typedef enum
{
  UNKNOWN,
  OWN,
  WRAPPER,
  SYSTEM,
  CORRECTED_TO_OWN,
  CORRECTED_TO_SYSTEM,
} Answer;

typedef struct
{
  GPatternSpec *glob;
  char first; /* what a match must start with, or 0 */
  gboolean is_usual;
} Rule;

struct _CgSystemCode
{
  const CgProfileSet *profile_set;
  CG_VEC (Rule) rules[N_FIELDS];
  GHashTable *corrected_modules; /* of Answer */
  GHashTable *corrected_functions;
  CgMap known[FIELD_NAME]; /* the answers for modules and files, by the address of their text */
  guint8 *answers;         /* by function */
};

static void
add_rule (CgSystemCode *self, const char *rule)
{
  static const char *const prefixes[N_FIELDS] = { "module:", "file:", "name:" };

  for (Field field = 0; field < N_FIELDS; field++)
    if (g_str_has_prefix (rule, prefixes[field]))
      {
        const char *glob = rule + strlen (prefixes[field]);

        cg_vec_push (&self->rules[field],
                     (Rule){ g_pattern_spec_new (glob), strchr ("*?", *glob) == NULL ? *glob : '\0',
                             g_strv_contains (cg_system_code_usual_rules, rule) });
      }
}

/* Returns what a correction is about, as "module:PATH"; or NULL if it is malformed. */
static const char *
get_subject (const char *correction)
{
  if (!g_str_has_prefix (correction, MINE_PREFIX) && !g_str_has_prefix (correction, SYSTEM_PREFIX))
    return NULL;
  return strchr (correction, ' ') + 1;
}

static void
add_correction (CgSystemCode *self, const char *correction)
{
  const char *subject = get_subject (correction) ?: "";
  Answer answer =
      g_str_has_prefix (correction, MINE_PREFIX) ? CORRECTED_TO_OWN : CORRECTED_TO_SYSTEM;

  if (g_str_has_prefix (subject, "module:"))
    g_hash_table_insert (self->corrected_modules, strchr (subject, ':') + 1,
                         GUINT_TO_POINTER (answer));
  else if (g_str_has_prefix (subject, "function:"))
    g_hash_table_insert (self->corrected_functions, strchr (subject, ':') + 1,
                         GUINT_TO_POINTER (answer));
}

CgSystemCode *
cg_system_code_new (const CgProfileSet *profile_set, const CgQuery *query)
{
  const char *const *rules =
      (const char *const *) query->system_rules ?: cg_system_code_usual_rules;
  CgSystemCode *self = g_new0 (CgSystemCode, 1);

  self->profile_set = profile_set;
  self->answers = cg_bulk_new0 (guint8, profile_set->functions.len);
  self->corrected_modules = g_hash_table_new (g_str_hash, g_str_equal);
  self->corrected_functions = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; rules[i] != NULL; i++)
    add_rule (self, rules[i]);
  for (guint i = 0; query->code_corrections != NULL && query->code_corrections[i] != NULL; i++)
    add_correction (self, query->code_corrections[i]);
  return self;
}

void
cg_system_code_free (CgSystemCode *self)
{
  for (Field field = 0; field < N_FIELDS; field++)
    {
      for (gsize i = 0; i < self->rules[field].len; i++)
        g_pattern_spec_free (self->rules[field].data[i].glob);
      cg_vec_clear (&self->rules[field]);
    }
  cg_map_clear (&self->known[FIELD_MODULE]);
  cg_map_clear (&self->known[FIELD_FILE]);
  g_hash_table_unref (self->corrected_modules);
  g_hash_table_unref (self->corrected_functions);
  g_free (self->answers);
  g_free (self);
}

/* What the survey has found to be the user's is spared the usual rules, but not the user's own. */
static Answer
apply_rules (const CgSystemCode *self, Field field, const char *text, gboolean is_spared)
{
  for (gsize i = 0; i < self->rules[field].len; i++)
    {
      const Rule *rule = &self->rules[field].data[i];

      if ((rule->first == '\0' || rule->first == *text) && !(is_spared && rule->is_usual)
          && g_pattern_spec_match_string (rule->glob, text))
        return SYSTEM;
    }
  return OWN;
}

static Answer
judge_module (const CgSystemCode *self, const char *module)
{
  const CgCodeSurvey *survey = &self->profile_set->survey;
  Answer corrected = GPOINTER_TO_UINT (g_hash_table_lookup (self->corrected_modules, module));

  if (corrected != UNKNOWN)
    return corrected;
  if (survey->has_scripts && cg_module_is_interpreter (module))
    return SYSTEM;
  return apply_rules (self, FIELD_MODULE, module,
                      g_str_equal (module, "[jit]") || cg_code_survey_owns_module (survey, module));
}

static Answer
judge_file (const CgSystemCode *self, const char *file)
{
  gboolean is_dependency = cg_file_is_dependency (file);

  if (cg_file_is_python_library (file)
      || (is_dependency && !self->profile_set->survey.lives_in_dependencies))
    return SYSTEM;
  return apply_rules (self, FIELD_FILE, file, is_dependency);
}

static Answer
recall (CgSystemCode *self, Field field, const char *text)
{
  guint32 answer = text != NULL ? cg_map_get (&self->known[field], (guintptr) text) : OWN;

  if (answer == CG_NONE)
    answer =
        cg_map_intern (&self->known[field], (guintptr) text,
                       field == FIELD_MODULE ? judge_module (self, text) : judge_file (self, text));
  return answer;
}

static Answer
judge_name (const CgSystemCode *self, const char *whole_name)
{
  g_autofree char *name = cg_short_name (whole_name, CG_NAME_SHORTEST);

  if (apply_rules (self, FIELD_NAME, name, FALSE) == SYSTEM
      || (self->profile_set->survey.is_go && cg_name_is_in_go_library (name)))
    return SYSTEM;
  return cg_name_is_allocation_wrapper (name) ? WRAPPER : OWN;
}

/* Where scripts are sampled, a function that has no place is built into their engine. */
static gboolean
is_built_in (const CgProfileSet *profile_set, const CgFunctionInfo *function)
{
  return profile_set->survey.has_scripts && function->file == NULL && function->module == NULL
         && profile_set->profiles[CG_AFTER]->calls.len == 0;
}

static Answer
judge (CgSystemCode *self, const CgFunctionInfo *function)
{
  Answer by_module = recall (self, FIELD_MODULE, function->module);
  Answer corrected =
      g_hash_table_size (self->corrected_functions) > 0
          ? GPOINTER_TO_UINT (g_hash_table_lookup (self->corrected_functions, function->name))
          : UNKNOWN;

  if (corrected != UNKNOWN)
    return corrected;
  /* The commands that come with Go have their source beside its library. */
  if (self->profile_set->survey.is_go && g_str_has_prefix (function->name, "main.")
      && by_module != CORRECTED_TO_SYSTEM)
    return judge_name (self, function->name);
  /* The standard library's templates are the system's in the user's modules too. */
  if (by_module == SYSTEM || by_module == CORRECTED_TO_SYSTEM
      || recall (self, FIELD_FILE, function->file) == SYSTEM
      || is_built_in (self->profile_set, function))
    return SYSTEM;
  return judge_name (self, function->name);
}

static Answer
get_answer (CgSystemCode *self, CgFunctionId function)
{
  if (self->answers[function] == UNKNOWN)
    self->answers[function] =
        judge (self, cg_profile_set_get_function (self->profile_set, function));
  return self->answers[function];
}

gboolean
cg_system_code_holds (CgSystemCode *self, CgFunctionId function)
{
  return get_answer (self, function) == SYSTEM
         || get_answer (self, function) == CORRECTED_TO_SYSTEM;
}

gboolean
cg_system_code_allocates_for_others (CgSystemCode *self, CgFunctionId function)
{
  return get_answer (self, function) == WRAPPER || cg_system_code_holds (self, function);
}

GStrv
cg_system_code_correct (GStrv corrections, const CgFunctionInfo *function, gboolean is_for_module,
                        gboolean is_mine)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *added =
      g_strconcat (is_mine ? MINE_PREFIX : SYSTEM_PREFIX, is_for_module ? "module:" : "function:",
                   is_for_module ? function->module : function->name, NULL);

  for (guint i = 0; corrections != NULL && corrections[i] != NULL; i++)
    if (g_strcmp0 (get_subject (corrections[i]), get_subject (added)) != 0)
      g_strv_builder_add (builder, corrections[i]);
  g_strv_builder_add (builder, added);
  return g_strv_builder_end (builder);
}
