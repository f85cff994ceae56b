/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-track-totals.h"
#include "analysis/findings/cg-ranking.h"
#include "analysis/query/cg-snapshots.h"
#include "analysis/query/cg-suppressions.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "base/cg-escape.h"
#include "base/json/cg-json-writer.h"
#include "report/cg-describe-runs.h"
#include "report/cg-describe.h"
#include "report/cg-grid.h"
#include "report/cg-report.h"

static const struct
{
  const char *key;
  const char *title;
} track_lists[] = {
  [CG_FILTER_THREAD] = { "threads", N_ ("Threads") },
  [CG_FILTER_PROCESS] = { "processes", N_ ("Processes") },
  [CG_FILTER_HEAP] = { "heaps", N_ ("Heaps") },
  [CG_FILTER_PART] = { "parts", N_ ("Parts") },
  [CG_FILTER_LABEL] = { "labels", N_ ("Labels") },
};

static guint
count_suppressions (const CgAggregateSide *side_data)
{
  return side_data->stack_costs.suppressions->len;
}

/* An array of CgUnnamed, of which the caller wants those that are missing. */
static GArray *
list_unnamed (const CgReport *report)
{
  g_autoptr (CgRowSet) functions = NULL;

  if (report->aggregate->sides[0].profile->missing_binaries.len == 0)
    return g_array_new (FALSE, FALSE, sizeof (CgUnnamed));
  functions = cg_function_table_new (report->aggregate, NULL);
  return cg_ranking_list_unnamed (functions, report->metric);
}

/* JSON */

static void
write_json_missing_binaries (CgJsonWriter *json, const CgReport *report)
{
  g_autoptr (GArray) list = list_unnamed (report);

  cg_json_begin_array (json, "missing_binaries");
  for (guint i = 0; i < list->len; i++)
    {
      const CgUnnamed *unnamed = &g_array_index (list, CgUnnamed, i);

      if (unnamed->missing == NULL)
        continue;
      cg_json_begin_object (json, NULL);
      cg_json_write_string (json, "path", unnamed->module);
      cg_json_write_string (json, "reason",
                            unnamed->missing->is_other_build ? "other-build" : "not-found");
      cg_json_write_integer (json, "self", (gint64) unnamed->cost);
      cg_json_end_object (json);
    }
  cg_json_end_array (json);
}

static void
write_json_snapshots (CgJsonWriter *json, const CgProfile *profile)
{
  g_autoptr (GArray) moments = cg_snapshots_list (profile);

  if (moments->len == 0)
    return;
  cg_json_begin_array (json, "snapshots");
  for (guint i = 0; i < moments->len; i++)
    {
      const CgMoment *moment = &g_array_index (moments, CgMoment, i);

      cg_json_begin_object (json, NULL);
      cg_json_write_integer (json, "number", moment->number);
      cg_json_write_integer (json, "time", moment->time);
      cg_json_write_integer (json, "total", moment->total);
      cg_json_end_object (json);
    }
  cg_json_end_array (json);
}

static void
write_json_runs (CgJsonWriter *json, const CgAggregate *aggregate, guint metric)
{
  g_auto (CgRunValues) totals = cg_runs_collect_totals (aggregate, metric);
  CgJudgement judgement = cg_runs_judge_total (aggregate, metric);

  if (!cg_aggregate_is_comparison (aggregate))
    {
      cg_json_write_spread (json, "spread", &totals.runs);
      return;
    }
  cg_json_write_verdict (json, "verdict", &judgement);
  cg_json_write_interval (json, "interval", &judgement);
}

static void
write_json_metrics (CgJsonWriter *json, const CgAggregate *aggregate)
{
  cg_json_begin_array (json, "metrics");
  for (guint i = 0; i < aggregate->metrics.list.len; i++)
    {
      const CgMetric *metric = cg_aggregate_get_metric (aggregate, i);

      cg_json_begin_object (json, NULL);
      cg_json_write_string (json, "name", metric->name);
      cg_json_write_string (json, "unit", cg_metric_get_unit_name (metric));
      cg_json_write_integer (json, "total", cg_aggregate_get_total (aggregate, CG_NET, i));
      if (cg_aggregate_is_comparison (aggregate))
        {
          cg_json_write_integer (json, "before", cg_aggregate_get_total (aggregate, CG_BEFORE, i));
          cg_json_write_integer (json, "after", cg_aggregate_get_total (aggregate, CG_AFTER, i));
        }
      if (cg_aggregate_has_runs (aggregate))
        write_json_runs (json, aggregate, i);
      if (metric->formula != NULL)
        cg_json_write_string (json, "formula", metric->formula);
      cg_json_end_object (json);
    }
  cg_json_end_array (json);
  cg_json_write_string (json, "default_metric",
                        cg_aggregate_get_metric (aggregate, aggregate->metrics.preferred)->name);
}

/* If a track is a dump, its name says what triggered the dump and is not its thread's name. */
static CgStringId
get_track_group_name (const CgTrack *track, CgFilterKind kind)
{
  if (kind == CG_FILTER_PART || (kind == CG_FILTER_THREAD && track->part == 0))
    return track->name;
  return kind == CG_FILTER_PROCESS ? track->process_name : CG_NO_STRING;
}

static void
write_json_track_groups (CgJsonWriter *json, const CgAggregate *aggregate, CgFilterKind kind,
                         const GArray *list)
{
  const CgProfile *profile = aggregate->sides[0].profile;

  cg_json_begin_array (json, track_lists[kind].key);
  for (guint i = 0; i < list->len; i++)
    {
      const CgTrackGroup *group = &g_array_index (list, CgTrackGroup, i);
      CgStringId name = get_track_group_name (&profile->tracks.data[group->track], kind);

      cg_json_begin_object (json, NULL);
      cg_json_write_string (json, "id", group->key);
      cg_json_write_string (json, "name", cg_profile_string (profile, name));
      cg_json_begin_object (json, "total");
      for (guint metric = 0; metric < aggregate->metrics.list.len; metric++)
        cg_json_write_integer (json, cg_aggregate_get_metric (aggregate, metric)->name,
                               cg_track_group_get_total (group, &aggregate->metrics, metric));
      cg_json_end_object (json);
      cg_json_end_object (json);
    }
  cg_json_end_array (json);
}

static void
write_json_suppressions (CgJsonWriter *json, const CgAggregateSide *side_data)
{
  static const char *const origins[] = { "user", "embedded", "builtin" };

  cg_json_begin_array (json, "suppressions");
  for (guint i = 0; i < count_suppressions (side_data); i++)
    {
      const CgSuppression *rule =
          &g_array_index (side_data->stack_costs.suppressions, CgSuppression, i);

      cg_json_begin_object (json, NULL);
      cg_json_write_string (json, "pattern", rule->pattern);
      cg_json_write_string (json, "origin", origins[rule->origin]);
      cg_json_write_integer (json, "leaked", rule->bytes);
      cg_json_end_object (json);
    }
  cg_json_end_array (json);
}

static void
write_json_pairings (CgJsonWriter *json, const char *key, const CgPairing *pairings,
                     gsize n_pairings)
{
  cg_json_begin_array (json, key);
  for (gsize i = 0; i < n_pairings; i++)
    {
      cg_json_begin_object (json, NULL);
      cg_json_write_string (json, "before", pairings[i].before);
      cg_json_write_string (json, "after", pairings[i].after);
      cg_json_end_object (json);
    }
  cg_json_end_array (json);
}

static void
write_json (const CgReport *report, const CgTrackTotals *track_totals)
{
  const CgProfileSet *profile_set = report->aggregate->profile_set;
  const CgAggregateSide *side_data = &report->aggregate->sides[0];
  CgJsonWriter json = cg_json_writer_begin (report->output->buffer);

  cg_json_begin_object (&json, NULL);
  cg_json_write_string (&json, "format", side_data->profile->format);
  cg_json_write_string (&json, "command",
                        cg_profile_string (side_data->profile, side_data->profile->command));
  if (cg_profile_has_times (side_data->profile))
    cg_json_write_integer (&json, "duration", side_data->profile->duration);
  if (side_data->stack_costs.peak_time >= 0)
    cg_json_write_integer (&json, "peak_time", side_data->stack_costs.peak_time);
  write_json_metrics (&json, report->aggregate);
  for (CgFilterKind kind = CG_FILTER_THREAD; kind <= CG_FILTER_LABEL; kind++)
    write_json_track_groups (&json, report->aggregate, kind, track_totals->lists[kind]);
  write_json_suppressions (&json, side_data);
  write_json_missing_binaries (&json, report);
  write_json_snapshots (&json, report->aggregate->sides[0].profile);
  if (cg_aggregate_is_comparison (report->aggregate))
    {
      write_json_pairings (&json, "paired_modules", profile_set->paired_modules.data,
                           profile_set->paired_modules.len);
      write_json_pairings (&json, "paired_functions", profile_set->paired_functions.data,
                           profile_set->paired_functions.len);
    }
  cg_json_write_files (&json, report->aggregate);
  cg_json_write_strings (&json, "warnings", report->warnings);
  cg_json_end_object (&json);
}

/* CSV */

static void
write_csv (const CgReport *report)
{
  const CgAggregate *aggregate = report->aggregate;
  GString *out = report->output->buffer;

  g_string_append (out, cg_aggregate_is_comparison (aggregate) ? "metric,unit,total,before,after\n"
                                                               : "metric,unit,total\n");
  for (guint i = 0; i < aggregate->metrics.list.len; i++)
    {
      cg_escape_csv (out, cg_aggregate_get_metric (aggregate, i)->name);
      g_string_append_printf (out, ",%s",
                              cg_metric_get_unit_name (cg_aggregate_get_metric (aggregate, i)));
      for (int side = CG_NET; side >= (cg_aggregate_is_comparison (aggregate) ? CG_AFTER : CG_NET);
           side--)
        cg_append_number (g_string_append_c (out, ','),
                          cg_aggregate_get_total (aggregate, side, i));
      g_string_append_c (out, '\n');
    }
}

/* Text */

static void
add_fact (CgGrid *grid, const char *label, char *value)
{
  if (value == NULL)
    return;
  cg_grid_add (grid, label);
  cg_grid_take (grid, value);
}

static void
write_facts (const CgReport *report)
{
  const CgAggregateSide *side_data = &report->aggregate->sides[0];
  const CgProfile *profile = side_data->profile;
  g_autoptr (CgGrid) grid = cg_grid_new ("ll");

  add_fact (grid, _ ("Format"), g_strdup (profile->format_title));
  add_fact (grid, _ ("Command"), g_strdup (cg_profile_string (profile, profile->command)));
  add_fact (grid, _ ("Duration"),
            cg_profile_has_times (profile)
                ? cg_units_format (&cg_time_metric, profile->duration, CG_STYLE_PLAIN)
                : NULL);
  add_fact (grid, _ ("Time of the peak"),
            side_data->stack_costs.peak_time >= 0 ? cg_units_format (
                &cg_time_metric, side_data->stack_costs.peak_time, CG_STYLE_PLAIN)
                                                  : NULL);
  add_fact (grid, _ ("Note"), g_strdup (cg_profile_string (profile, profile->caveat)));
  for (gsize i = 0; i < profile->facts.len; i++)
    add_fact (grid, cg_profile_string (profile, profile->facts.data[i].label),
              g_strdup (cg_profile_string (profile, profile->facts.data[i].value)));
  cg_grid_write (grid, report->output);
}

/* With runs, what they show of a total takes the place of the metric's description. */
static char *
describe_total (const CgAggregate *aggregate, guint index)
{
  const CgMetric *metric = cg_aggregate_get_metric (aggregate, index);
  g_auto (CgRunValues) totals = { 0 };
  g_autofree char *interval = NULL;
  CgJudgement judgement;

  if (!cg_aggregate_has_runs (aggregate))
    return g_strdup (metric->description ?: metric->formula ?: metric->title);
  totals = cg_runs_collect_totals (aggregate, index);
  if (!cg_aggregate_is_comparison (aggregate))
    return cg_describe_spread (metric, &totals.runs, CG_AFTER, CG_STYLE_PLAIN);
  judgement = cg_runs_judge_total (aggregate, index);
  interval = cg_describe_interval (metric, &judgement);
  return g_strjoin (", ", cg_describe_verdict (judgement.verdict ?: CG_VERDICT_UNCLEAR), interval,
                    NULL);
}

static void
write_totals (const CgReport *report)
{
  const CgAggregate *aggregate = report->aggregate;
  gboolean compares = cg_aggregate_is_comparison (aggregate);
  g_autoptr (CgGrid) grid = cg_grid_new (compares ? "lrlrrrl" : "lrl");

  for (guint i = 0; i < aggregate->metrics.list.len; i++)
    {
      const CgMetric *metric = cg_aggregate_get_metric (aggregate, i);

      cg_grid_add (grid, metric->name);
      if (compares)
        {
          cg_grid_take (grid,
                        cg_units_format (metric, cg_aggregate_get_total (aggregate, CG_BEFORE, i),
                                         CG_STYLE_PLAIN));
          cg_grid_add (grid, "→");
        }
      cg_grid_take (grid, cg_units_format (metric, cg_aggregate_get_total (aggregate, CG_AFTER, i),
                                           CG_STYLE_PLAIN));
      if (compares)
        {
          cg_grid_take (grid,
                        cg_units_format (metric, cg_aggregate_get_total (aggregate, CG_NET, i),
                                         CG_STYLE_SIGNED));
          cg_grid_take (grid,
                        cg_units_format_percent (cg_aggregate_get_total (aggregate, CG_NET, i),
                                                 cg_aggregate_get_total (aggregate, CG_BEFORE, i),
                                                 CG_STYLE_SIGNED));
        }
      cg_grid_take (grid, describe_total (aggregate, i));
    }
  g_string_append_c (report->output->buffer, '\n');
  cg_grid_write (grid, report->output);
  if (cg_aggregate_is_empty (aggregate))
    g_string_append_printf (report->output->buffer, "\n%s\n",
                            cg_query_is_partial (aggregate->query)
                                ? _ ("The filters leave nothing.")
                                : _ ("The profile is empty."));
}

static void
write_section (const CgReport *report, const char *title, CgGrid *grid, gboolean has_rows)
{
  if (has_rows)
    {
      g_string_append_printf (report->output->buffer, "\n%s\n", title);
      cg_grid_write (grid, report->output);
    }
  cg_grid_free (grid);
}

static void
write_track_groups (const CgReport *report, CgFilterKind kind, const GArray *list)
{
  CgGrid *grid = cg_grid_new ("lrl");

  for (guint i = 0; i < list->len; i++)
    {
      const CgTrackGroup *group = &g_array_index (list, CgTrackGroup, i);

      cg_grid_take (grid, g_strconcat ("  ", group->key, NULL));
      cg_grid_take (grid,
                    cg_units_format (cg_aggregate_get_metric (report->aggregate, report->metric),
                                     cg_track_group_get_total (group, &report->aggregate->metrics,
                                                               report->metric),
                                     CG_STYLE_PLAIN));
      cg_grid_add (grid, g_str_equal (group->title, group->key) ? NULL : group->title);
    }
  write_section (report, _ (track_lists[kind].title), grid, list->len > 1);
}

static void
write_suppressions (const CgReport *report)
{
  const CgAggregateSide *side_data = &report->aggregate->sides[0];
  CgGrid *grid = cg_grid_new ("lr");
  gboolean has_rows = FALSE;

  for (guint i = 0; i < count_suppressions (side_data); i++)
    {
      const CgSuppression *rule =
          &g_array_index (side_data->stack_costs.suppressions, CgSuppression, i);

      if (rule->bytes == 0 && rule->origin != CG_SUPPRESSION_USER)
        continue;
      cg_grid_take (grid, g_strconcat ("  leak:", rule->pattern, NULL));
      cg_grid_take (grid, cg_units_format (&cg_bytes_metric, rule->bytes, CG_STYLE_PLAIN));
      has_rows = TRUE;
    }
  write_section (report, _ ("Suppressed leaks"), grid, has_rows);
}

static void
write_missing_binaries (const CgReport *report)
{
  g_autoptr (GArray) list = list_unnamed (report);
  gint64 whole = cg_aggregate_get_whole (report->aggregate, CG_AFTER, report->metric);
  CgGrid *grid = cg_grid_new ("lrl");

  for (guint i = 0; i < list->len; i++)
    {
      const CgUnnamed *unnamed = &g_array_index (list, CgUnnamed, i);

      if (unnamed->missing == NULL)
        continue;
      cg_grid_take (grid, g_strconcat ("  ", unnamed->module, NULL));
      cg_grid_take (grid, cg_units_format_percent (unnamed->cost, whole, CG_STYLE_PLAIN));
      cg_grid_add (grid, cg_describe_missing_binary (unnamed->missing));
    }
  write_section (report, _ ("Missing binaries; --binaries names a folder that has them"), grid,
                 list->len > 0);
}

static void
write_pairings (const CgReport *report, const char *title, const CgPairing *pairings,
                gsize n_pairings)
{
  CgGrid *grid = cg_grid_new ("ll");

  for (gsize i = 0; i < n_pairings; i++)
    {
      cg_grid_take (grid, g_strconcat ("  ", pairings[i].before, NULL));
      cg_grid_take (grid, g_strconcat ("→ ", pairings[i].after, NULL));
    }
  write_section (report, title, grid, n_pairings > 0);
}

static void
write_snapshots (const CgReport *report)
{
  const CgProfile *profile = report->aggregate->sides[0].profile;
  g_autoptr (GArray) moments = cg_snapshots_list (profile);
  CgGrid *grid = cg_grid_new ("rrl");

  for (guint i = 0; i < moments->len; i++)
    {
      const CgMoment *moment = &g_array_index (moments, CgMoment, i);

      cg_grid_take (grid, g_strdup_printf ("%u", moment->number));
      cg_grid_take (grid, cg_units_format (&profile->metrics.data[profile->default_metric],
                                           moment->total, CG_STYLE_PLAIN));
      cg_grid_take (grid,
                    profile->dumps.len > 0 ? cg_profile_dup_run_name (profile, i, TRUE) : NULL);
    }
  write_section (report, _ ("Snapshots; --snapshot chooses one"), grid, moments->len > 0);
}

void
cg_report_write_info (const CgReport *report)
{
  const CgProfileSet *profile_set = report->aggregate->profile_set;
  g_autoptr (CgTrackTotals) track_totals = cg_track_totals_new (report->aggregate);

  if (report->format == CG_REPORT_JSON)
    write_json (report, track_totals);
  else if (report->format == CG_REPORT_CSV)
    write_csv (report);
  else
    {
      write_facts (report);
      write_totals (report);
      cg_report_write_runs (report, TRUE);
      for (CgFilterKind kind = CG_FILTER_THREAD; kind <= CG_FILTER_LABEL; kind++)
        write_track_groups (report, kind, track_totals->lists[kind]);
      write_suppressions (report);
      write_missing_binaries (report);
      write_snapshots (report);
      write_pairings (report, _ ("Modules taken as the same"), profile_set->paired_modules.data,
                      profile_set->paired_modules.len);
      write_pairings (report, _ ("Functions taken as the same"), profile_set->paired_functions.data,
                      profile_set->paired_functions.len);
    }
}
