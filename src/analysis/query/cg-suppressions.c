/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/cg-suppressions.h"

#include "analysis/query/cg-runtime-leaks.h"
#include "base/io/cg-input.h"
#include "model/cg-units.h"

gboolean
cg_suppression_matches (const char *pattern, const char *text)
{
  gboolean is_anchored = *pattern == '^';
  const char *piece = pattern + is_anchored;
  const char *end = piece + strcspn (piece, "$");
  const char *rest = text;

  if (g_str_equal (pattern, text))
    return TRUE;

  /* Each piece between asterisks matches at its first occurrence, with no backtracking. */
  for (;; piece++, is_anchored = FALSE)
    {
      gsize length = strcspn (piece, "*$");
      const char *found = memmem (rest, strlen (rest), piece, length);

      if (found == NULL || (is_anchored && found != text))
        return FALSE;
      rest = found + length;
      piece += length;
      if (piece == end)
        return *end != '$' || *rest == '\0' || (end > pattern && end[-1] == '*');
    }
}

void
cg_suppressions_parse (CgText text, const char *name, GPtrArray *patterns, GPtrArray *warnings)
{
  const gsize prefix_length = strlen ("leak:");
  guint first_bad = 0;
  guint n_bad = 0;
  CgText line;

  for (guint number = 1; cg_text_next_line (&text, &line); number++)
    {
      line = cg_text_strip (line);
      if (cg_text_has_prefix (line, "leak:"))
        {
          if (line.length > prefix_length)
            g_ptr_array_add (patterns, g_utf8_make_valid (line.data + prefix_length,
                                                          line.length - prefix_length));
        }
      else if (line.length > 0 && line.data[0] != '#' && n_bad++ == 0)
        first_bad = number;
    }
  if (n_bad > 0)
    g_ptr_array_add (
        warnings,
        g_strdup_printf (
            g_dngettext (GETTEXT_PACKAGE,
                         "%s: line %u: skipped %u line that does not begin with “leak:”",
                         "%s: line %u: skipped %u lines that do not begin with “leak:”", n_bad),
            name, first_bad, n_bad));
}

gboolean
cg_suppressions_read (const char *path, GPtrArray *patterns, GPtrArray *warnings, GError **error)
{
  g_autoptr (CgInput) input = cg_input_open (path, NULL, NULL, error);
  g_autofree char *name = g_filename_display_name (path);

  if (input != NULL)
    cg_input_need (input, G_MAXSIZE);
  if (input == NULL || !cg_input_check (input, error))
    {
      g_prefix_error (error, "%s: ", name);
      return FALSE;
    }
  if (memchr (input->pos, '\n', cg_input_available (input)) == NULL
      && memchr (input->pos, '\r', cg_input_available (input)) != NULL)
    return cg_fail (
        error, CG_ERROR_FAILED, "%s: %s", name,
        _ ("its lines end with a lone carriage return; save it with LF or CRLF line ends"));
  cg_suppressions_parse (cg_text_between (input->pos, input->end), name, patterns, warnings);
  return TRUE;
}

static void
suppression_clear (gpointer suppression)
{
  g_free (((CgSuppression *) suppression)->pattern);
}

GArray *
cg_suppressions_new_report (void)
{
  GArray *report = g_array_new (FALSE, FALSE, sizeof (CgSuppression));

  g_array_set_clear_func (report, suppression_clear);
  return report;
}

/* A match is the index in `rules` of the first rule that matches, plus 1. */
#define NOT_ASKED 0
#define NO_MATCH CG_NONE

typedef struct
{
  guint32 match; /* of the user's and the recording's rules, on any frame so far */
  CgRuntimeLeak runtime;
} SiteState;

/* A frame nearly always leads from the same state to the same state, so its last step is kept. Both
 * are numbers of states. */
typedef struct
{
  guint32 from;
  guint32 to;
} Step;

/* State 0 stands for NOT_ASKED. */
#define FIRST_STATE 1

struct _CgSuppressor
{
  const CgProfile *profile;
  GArray *report;
  CgIds rules;         /* the indices in the report of the user's and the recording's rules */
  CgIds runtime_rules; /* the indices in the report of the built-in rules */
  guint32 *string_matches;
  CG_VEC (SiteState) states;
  guint32 *site_states; /* Very few differ, so these are indices in `states`. */
  Step *frame_steps;
  CgIds path;
};

/* Returns the rule's index in the report. The rule may be there already, from another heap of a
 * sum. */
static guint32
add_to_report (GArray *report, guint n_known, const char *pattern, CgSuppressionOrigin origin)
{
  for (guint i = 0; i < n_known; i++)
    if (g_array_index (report, CgSuppression, i).origin == origin
        && g_str_equal (g_array_index (report, CgSuppression, i).pattern, pattern))
      return i;
  g_array_append_vals (report, &(CgSuppression){ g_strdup (pattern), origin }, 1);
  return report->len - 1;
}

static void
add_rules (CgSuppressor *self, const GPtrArray *patterns, CgSuppressionOrigin origin)
{
  guint n_known = self->report->len;

  for (guint i = 0; i < patterns->len; i++)
    cg_vec_push (&self->rules, add_to_report (self->report, n_known, patterns->pdata[i], origin));
}

static void
add_embedded_rules (CgSuppressor *self, const GPtrArray *lines, GPtrArray *warnings)
{
  g_autoptr (GPtrArray) patterns = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < lines->len; i++)
    g_string_append_printf (text, "%s\n", (const char *) lines->pdata[i]);
  cg_suppressions_parse ((CgText){ text->str, text->len }, _ ("The recording’s own suppressions"),
                         patterns, warnings);
  add_rules (self, patterns, CG_SUPPRESSION_EMBEDDED);
}

CgSuppressor *
cg_suppressor_new (const CgProfile *profile, const CgQuery *query, const GPtrArray *embedded,
                   GArray *report, GPtrArray *warnings)
{
  CgSuppressor *self = g_new0 (CgSuppressor, 1);

  self->profile = profile;
  self->report = report;
  self->string_matches = g_new0 (guint32, profile->strings.texts.len);
  /* Few sites lead to a leak, and calloc() leaves the pages of the others untouched. */
  cg_memory_announce (profile->sites.len, sizeof (guint32));
  self->site_states = g_new0 (guint32, profile->sites.len);
  self->frame_steps = cg_bulk_new0 (Step, profile->frames.len);
  cg_vec_push (&self->states, (SiteState){ NOT_ASKED });
  cg_vec_push (&self->states, (SiteState){ NO_MATCH });
  add_rules (self, query->suppressions, CG_SUPPRESSION_USER);
  if (embedded != NULL && !query->ignores_embedded_suppressions)
    add_embedded_rules (self, embedded, warnings);
  for (guint i = 0; i < cg_runtime_leaks_count_rules () && !query->ignores_builtin_suppressions;
       i++)
    cg_vec_push (
        &self->runtime_rules,
        add_to_report (report, report->len, cg_runtime_leaks_get_name (i), CG_SUPPRESSION_BUILTIN));
  return self;
}

void
cg_suppressor_free (CgSuppressor *self)
{
  cg_vec_clear (&self->rules);
  cg_vec_clear (&self->runtime_rules);
  cg_vec_clear (&self->path);
  g_free (self->string_matches);
  cg_vec_clear (&self->states);
  g_free (self->site_states);
  g_free (self->frame_steps);
  g_free (self);
}

static guint32
match_string (CgSuppressor *self, CgStringId id)
{
  const char *text = cg_profile_string (self->profile, id);
  guint32 *match = &self->string_matches[id];

  if (*match != NOT_ASKED)
    return *match;
  *match = NO_MATCH;
  if (text == NULL)
    return *match;
  for (guint32 i = 0; i < self->rules.len && *match == NO_MATCH; i++)
    if (cg_suppression_matches (
            g_array_index (self->report, CgSuppression, self->rules.data[i]).pattern, text))
      *match = i + 1;
  return *match;
}

static SiteState
enter_frame (CgSuppressor *self, SiteState state, const CgFrame *frame)
{
  CG_FOR_EACH_SYMBOL (symbol, self->profile, frame)
    {
      const CgFunction *function = &self->profile->functions.data[symbol->function];
      CgStringId name = function->mangled != CG_NO_STRING ? function->mangled : function->name;
      const CgStringId texts[] = { function->flags & CG_FUNCTION_PLACEHOLDER ? CG_NO_STRING : name,
                                   function->module, symbol->file };

      if (symbol->flags & CG_SYMBOL_SKIPPED)
        continue;
      for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
        {
          guint32 match = match_string (self, texts[i]);

          state.match = MIN (state.match, match);
        }
      if (self->runtime_rules.len > 0)
        state.runtime = cg_runtime_leaks_enter (state.runtime, self->profile, symbol->function);
    }
  return state;
}

static inline guint32
take_step (CgSuppressor *self, guint32 from, CgFrameId frame)
{
  Step *step = &self->frame_steps[frame];
  SiteState state;

  if (G_LIKELY (step->from == from))
    return step->to;
  state = enter_frame (self, self->states.data[from], &self->profile->frames.data[frame]);
  *step = (Step){ from, from };
  if (memcmp (&state, &self->states.data[from], sizeof state) != 0)
    {
      step->to = self->states.len;
      cg_vec_push (&self->states, state);
    }
  return step->to;
}

/* The rule that removes the stacks that end at @site, or NULL. */
static CgSuppression *
find_rule (CgSuppressor *self, CgSiteId site)
{
  const CgSite *sites = self->profile->sites.data;
  guint32 number;
  SiteState state;

  for (; site != CG_NONE && self->site_states[site] == NOT_ASKED; site = sites[site].parent)
    cg_vec_push (&self->path, site);
  number = site != CG_NONE ? self->site_states[site] : FIRST_STATE;
  while (self->path.len > 0)
    {
      site = self->path.data[--self->path.len];
      number = self->site_states[site] = take_step (self, number, sites[site].frame);
    }

  state = self->states.data[number];
  if (state.match != NO_MATCH)
    return &g_array_index (self->report, CgSuppression, self->rules.data[state.match - 1]);
  if (state.runtime.rule != 0)
    return &g_array_index (self->report, CgSuppression,
                           self->runtime_rules.data[state.runtime.rule - 1]);
  return NULL;
}

gboolean
cg_suppressor_apply (CgSuppressor *self, const CgMetric *metric, CgNumbers costs)
{
  unsigned __int128 removed = 0; /* every cost counted as positive, which bounds any sum of them */

  for (guint i = 0; i < self->report->len; i++)
    removed += cg_magnitude (g_array_index (self->report, CgSuppression, i).bytes);
  for (CgStackId stack = 0; stack < costs.len && self->rules.len + self->runtime_rules.len > 0;
       stack++)
    {
      CgSuppression *rule =
          costs.data[stack] != 0 ? find_rule (self, self->profile->stacks.data[stack].site) : NULL;

      if (rule == NULL)
        continue;
      if (metric->role == CG_ROLE_LEAKED_BYTES)
        {
          removed += (unsigned __int128) cg_magnitude (costs.data[stack]) * metric->scale;
          if (removed > G_MAXINT64)
            return FALSE;
          rule->bytes += costs.data[stack] * metric->scale;
        }
      costs.data[stack] = 0;
    }
  return TRUE;
}

GArray *
cg_suppressions_copy_report (const GArray *report)
{
  GArray *copy = cg_suppressions_new_report ();

  g_array_append_vals (copy, report->data, report->len);
  for (guint i = 0; i < copy->len; i++)
    g_array_index (copy, CgSuppression, i).pattern =
        g_strdup (g_array_index (report, CgSuppression, i).pattern);
  return copy;
}

gint64
cg_suppressions_sum_bytes (const GArray *report)
{
  gint64 sum = 0;

  for (guint i = 0; report != NULL && i < report->len; i++)
    sum += g_array_index (report, CgSuppression, i).bytes;
  return sum;
}
