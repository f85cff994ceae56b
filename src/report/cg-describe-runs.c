/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "report/cg-describe-runs.h"

#include "model/cg-units.h"

#include <math.h>

/* A profile can have dozens of metrics, and the sentence is to stay short. */
#define MAX_OTHER_METRICS 3

static gint64
to_cost (double value)
{
  return llround (CLAMP (value, -9e18, 9e18));
}

const char *
cg_describe_verdict (CgVerdict verdict)
{
  static const char *const words[] = { NULL, NC_ ("verdict", "changed"),
                                       NC_ ("verdict", "unchanged"), NC_ ("verdict", "unclear") };

  return verdict != CG_VERDICT_NONE ? g_dpgettext2 (GETTEXT_PACKAGE, "verdict", words[verdict])
                                    : NULL;
}

static char *
format_bound (const CgMetric *metric, double change, double before)
{
  return before != 0 ? cg_units_format_percent (to_cost (1e6 * change / fabs (before)), 1000000,
                                                CG_STYLE_SIGNED)
                     : cg_units_format (metric, to_cost (change), CG_STYLE_SIGNED);
}

/* Takes both texts. */
static char *
join_bounds (char *low, char *high)
{
  /* Translators: the two ends of a range, such as "1.20 s to 1.31 s". */
  char *text =
      g_str_equal (low, high) ? g_strdup (low) : g_strdup_printf (_ ("%s to %s"), low, high);

  g_free (low);
  g_free (high);
  return text;
}

char *
cg_describe_interval (const CgMetric *metric, const CgJudgement *judgement)
{
  if (!judgement->has_interval)
    return NULL;
  return join_bounds (format_bound (metric, judgement->low, judgement->means[CG_BEFORE]),
                      format_bound (metric, judgement->high, judgement->means[CG_BEFORE]));
}

static gint64
find_extreme (const CgRunCosts *runs, CgSide side, double (*choose) (double, double))
{
  double extreme = runs->costs[side][0];

  for (guint run = 1; run < runs->n[side]; run++)
    extreme = choose (extreme, runs->costs[side][run]);
  return to_cost (extreme);
}

char *
cg_describe_spread (const CgMetric *metric, const CgRunCosts *runs, CgSide side, CgStyle style)
{
  return join_bounds (cg_units_format (metric, find_extreme (runs, side, fmin), style),
                      cg_units_format (metric, find_extreme (runs, side, fmax), style));
}

/* The outcome */

/* "54% (51 to 57%)", without signs. */
static char *
describe_size (const CgMetric *metric, const CgJudgement *judgement)
{
  double change = fabs (judgement->means[CG_AFTER] - judgement->means[CG_BEFORE]);
  double factor = 100 / fabs (judgement->means[CG_BEFORE]);
  double least = fmin (fabs (judgement->low), fabs (judgement->high)) * factor;
  double most = fmax (fabs (judgement->low), fabs (judgement->high)) * factor;
  int digits = change * factor < 10;

  if (judgement->means[CG_BEFORE] == 0 || change * factor < 0.05)
    return cg_units_format (metric, to_cost (change), CG_STYLE_PLAIN);
  if (least == most)
    return g_strdup_printf (_ ("%.*f%%"), digits, least);
  return g_strdup_printf (_ ("%.*f%% (%.*f to %.*f%%)"), digits, change * factor, digits, least,
                          digits, most);
}

static char *
describe_total_change (const CgMetric *metric, const CgJudgement *judgement, gboolean is_first)
{
  g_autofree char *size = describe_size (metric, judgement);
  gboolean has_grown = judgement->low > 0;

  if (is_first
      && (metric->role == CG_ROLE_CPU_TIME || metric->role == CG_ROLE_DURATION
          || metric->role == CG_ROLE_SAMPLE_COUNT))
    return g_strdup_printf (has_grown ? _ ("Slower by %s") : _ ("Faster by %s"), size);
  /* Translators: a metric and an amount, as in "Peak up by 12% (10 to 14%)". */
  return g_strdup_printf (has_grown ? _ ("%s up by %s") : _ ("%s down by %s"),
                          cg_metric_get_title (metric), size);
}

static char *
describe_no_change (const CgJudgement *judgement)
{
  double most = 100 * fmax (fabs (judgement->low), fabs (judgement->high))
                / fabs (judgement->means[CG_BEFORE]);

  if (judgement->low == 0 && judgement->high == 0)
    return g_strdup (_ ("No change"));
  if (!(most < 100))
    return g_strdup (_ ("Too few runs to tell"));
  return g_strdup_printf (_ ("No change beyond noise; one over %.0f%% would have shown"),
                          ceil (most));
}

/* A count of samples that goes with a sampled time only repeats it. */
static gboolean
repeats (const CgAggregate *aggregate, guint metric, guint first)
{
  return metric == first
         || (cg_aggregate_get_metric (aggregate, metric)->role == CG_ROLE_SAMPLE_COUNT
             && aggregate->sample_weights[first] > 0);
}

static void
append_other_metrics (GString *text, const CgAggregate *aggregate, guint first)
{
  guint n_changed = 0;

  for (guint metric = 0; metric < aggregate->metrics.list.len; metric++)
    {
      CgJudgement judgement = cg_runs_judge_total (aggregate, metric);
      g_autofree char *change = NULL;

      if (repeats (aggregate, metric, first) || judgement.verdict != CG_VERDICT_CHANGED
          || n_changed++ >= MAX_OTHER_METRICS)
        continue;
      change =
          describe_total_change (cg_aggregate_get_metric (aggregate, metric), &judgement, FALSE);
      g_string_append_printf (text, "; %s", change);
    }
  if (n_changed > MAX_OTHER_METRICS)
    g_string_append_printf (g_string_append (text, "; "),
                            g_dngettext (GETTEXT_PACKAGE, "%u more metric changed",
                                         "%u more metrics changed", n_changed - MAX_OTHER_METRICS),
                            n_changed - MAX_OTHER_METRICS);
}

char *
cg_describe_outcome (const CgAggregate *aggregate, guint metric)
{
  guint n_after = aggregate->sides[CG_AFTER].n_runs;
  g_autoptr (GString) text = NULL;
  g_autofree char *first = NULL;
  CgJudgement judgement;

  if (!cg_aggregate_is_comparison (aggregate))
    return NULL;
  if (!cg_aggregate_has_runs (aggregate))
    return aggregate->sample_weights[metric] > 0
               ? g_strdup (_ ("One run a side cannot show how much runs vary"))
               : NULL;
  judgement = cg_runs_judge_total (aggregate, metric);
  if (!judgement.has_interval)
    return g_strdup (_ ("Too few runs to tell"));
  if (aggregate->query->normalizes)
    first = g_strdup (_ ("Scaled to the same total"));
  else if (cg_judgement_is_beyond_noise (&judgement))
    first = describe_total_change (cg_aggregate_get_metric (aggregate, metric), &judgement, TRUE);
  else
    first = describe_no_change (&judgement);
  text = g_string_new (first);
  append_other_metrics (text, aggregate, metric);
  /* Translators: an outcome such as "Faster by 54%", the runs after the change, and those before
   * it. */
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%s, %u run against %u", "%s, %u runs against %u", n_after),
      text->str, n_after, aggregate->sides[CG_BEFORE].n_runs);
}

char *
cg_describe_outlier (const CgAggregate *aggregate, CgSide side, guint metric)
{
  guint run = cg_runs_find_outlier (aggregate, side, metric);
  const CgMetric *shown = cg_aggregate_get_metric (aggregate, metric);
  g_auto (CgRunValues) totals = { 0 };
  g_autofree char *name = NULL;
  g_autofree char *own = NULL;
  g_autofree char *usual = NULL;
  double others = 0;

  if (run == CG_NONE)
    return NULL;
  totals = cg_runs_collect_totals (aggregate, metric);
  for (guint other = 0; other < totals.runs.n[side]; other++)
    others += other != run ? totals.runs.costs[side][other] / (totals.runs.n[side] - 1) : 0;
  name = cg_profile_dup_run_name (aggregate->sides[side].profile, run, TRUE);
  own = cg_units_format (shown, to_cost (totals.runs.costs[side][run]), CG_STYLE_PLAIN);
  usual = cg_units_format (shown, to_cost (others), CG_STYLE_PLAIN);
  return g_strdup_printf (_ ("%s is far from the other runs: %s against their %s"), name, own,
                          usual);
}

const char *
cg_describe_cause (const CgRank *rank)
{
  static const char *const words[][2] = {
    [CG_CAUSE_CALL_COUNT] = { N_ ("fewer calls"), N_ ("more calls") },
    [CG_CAUSE_CALL_COST] = { N_ ("cheaper calls"), N_ ("costlier calls") },
    [CG_CAUSE_BOTH] = { N_ ("fewer and cheaper calls"), N_ ("more and costlier calls") },
  };

  return rank->cause != CG_CAUSE_UNKNOWN ? _ (words[rank->cause][rank->costs[CG_NET] > 0]) : NULL;
}

/* JSON */

void
cg_json_write_verdict (CgJsonWriter *json, const char *key, const CgJudgement *judgement)
{
  cg_json_write_string (json, key, cg_verdict_get_name (judgement->verdict ?: CG_VERDICT_UNCLEAR));
}

static void
write_pair (CgJsonWriter *json, const char *key, gint64 low, gint64 high)
{
  cg_json_begin_array (json, key);
  cg_json_write_integer (json, NULL, low);
  cg_json_write_integer (json, NULL, high);
  cg_json_end_array (json);
}

void
cg_json_write_interval (CgJsonWriter *json, const char *key, const CgJudgement *judgement)
{
  if (judgement->has_interval)
    write_pair (json, key, to_cost (floor (judgement->low)), to_cost (ceil (judgement->high)));
  else
    cg_json_write_null (json, key);
}

void
cg_json_write_spread (CgJsonWriter *json, const char *key, const CgRunCosts *runs)
{
  write_pair (json, key, find_extreme (runs, CG_AFTER, fmin), find_extreme (runs, CG_AFTER, fmax));
}

/* The files of each side */

static gboolean
has_several_files (const CgAggregate *aggregate)
{
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    if (aggregate->sides[side].profile->paths->len > 1)
      return TRUE;
  return cg_aggregate_has_runs (aggregate);
}

static GPtrArray *
list_files (const CgProfile *profile)
{
  GPtrArray *names = g_ptr_array_new_null_terminated (profile->paths->len, g_free, TRUE);

  for (guint i = 0; i < profile->paths->len; i++)
    g_ptr_array_add (names, cg_profile_dup_run_name (profile, i, TRUE));
  return names;
}

typedef enum
{
  KIND_PARTS,
  KIND_RUNS,
  KIND_SERIES,
} Kind;

static const char *const names_of_kinds[] = { "parts", "runs", "series" };

static Kind
get_kind (const CgAggregate *aggregate, CgSide side)
{
  if (cg_aggregate_has_runs (aggregate))
    return KIND_RUNS;
  return aggregate->sides[side].profile->dumps.len > 0 ? KIND_SERIES : KIND_PARTS;
}

void
cg_json_write_files (CgJsonWriter *json, const CgAggregate *aggregate)
{
  if (!has_several_files (aggregate))
    return;
  cg_json_begin_object (json, "files");
  cg_json_write_string (json, "are", names_of_kinds[get_kind (aggregate, 0)]);
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      g_autoptr (GPtrArray) names = list_files (aggregate->sides[side].profile);

      cg_json_write_strings (json, side == CG_AFTER ? "after" : "before", names);
    }
  cg_json_end_object (json);
}

GStrv
cg_describe_sides (const CgAggregate *aggregate)
{
  static const char *const forms[][3] = {
    { N_ ("After, the sum of: %s"), N_ ("Before, the sum of: %s"), N_ ("The sum of: %s") },
    { N_ ("After, the mean of: %s"), N_ ("Before, the mean of: %s"), N_ ("The mean of: %s") },
    { N_ ("After, the series of: %s"), N_ ("Before, the series of: %s"), N_ ("The series of: %s") },
  };
  GStrv lines = g_new0 (char *, 3);

  for (CgSide side = 0; side < aggregate->n_sides && has_several_files (aggregate); side++)
    {
      g_autoptr (GPtrArray) names = list_files (aggregate->sides[side].profile);
      g_autofree char *list = g_strjoinv (", ", (char **) names->pdata);
      GString *line =
          g_string_new (_ (forms[get_kind (aggregate, side)]
                                [cg_aggregate_is_comparison (aggregate) ? side : CG_NET]));

      g_string_replace (line, "%s", list, 1);
      lines[aggregate->n_sides - 1 - side] = g_string_free (line, FALSE);
    }
  return lines;
}
