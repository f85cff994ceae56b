/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/annotation/cg-assembly-annotation.h"
#include "analysis/annotation/cg-source-annotation.h"
#include "analysis/code/cg-lines.h"
#include "analysis/layout/cg-chart.h"
#include "analysis/layout/cg-histogram.h"
#include "analysis/layout/cg-timeline.h"
#include "analysis/rows/tables/cg-callers-callees.h"
#include "analysis/rows/tables/cg-cycles.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/tables/cg-groups.h"
#include "analysis/rows/trees/cg-bottom-up.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "export/cg-export.h"
#include "fuzz/cg-fuzz.h"
#include "model/cg-dumps.h"
#include "model/cg-sum.h"
#include "report/cg-report.h"

#define MAX_ROWS 40

/* Takes a number below @n from the choice. */
static guint32
pick (guint32 *choice, guint32 n)
{
  *choice = cg_hash_number (*choice + 1);
  return *choice % n;
}

static void
list (CgRowSet *taken_rows, guint metric, gboolean is_tree, CgOutput *output)
{
  g_autoptr (CgRowSet) rows = taken_rows;
  CgListing listing = { rows, cg_order_by_cost (metric), is_tree, 0, MAX_ROWS };

  g_string_truncate (output->buffer, 0);
  /* Only the window has groups, and it writes no JSON. */
  if (metric % 2 == 0 && !(is_tree && rows->labels != NULL))
    cg_listing_write_json (&listing, "rows", output);
  else
    cg_listing_write_csv (&listing, output);
}

static void
annotate (CgAggregate *aggregate, CgFunctionId function, guint metric)
{
  const CgCodeSearch search = { NULL };
  const CgIds metrics = { &metric, 1 };
  g_autoptr (CgRowSet) lines = cg_lines_new (aggregate, function, &search, NULL);
  g_autoptr (CgInstructions) instructions =
      cg_instructions_new (aggregate, function, &search, CG_SYNTAX_ATT, NULL, NULL);

  cg_annotation_free (cg_source_annotation_new (lines, function, &metrics, &search, NULL));
  if (instructions != NULL)
    cg_annotation_free (cg_assembly_annotation_new (instructions, &metrics));
}

static void
list_details (CgAggregate *aggregate, guint metric, guint32 *choice, CgOutput *output)
{
  g_autoptr (CgRowSet) functions = cg_function_table_new (aggregate, NULL);
  CgFunctionId function;

  if (functions->n == 0)
    return;
  function = functions->functions[pick (choice, functions->n)];
  list (cg_callers_callees_new (aggregate, function, pick (choice, 2), NULL), metric, FALSE,
        output);
  list (cg_lines_new (aggregate, function, NULL, NULL), metric, FALSE, output);
  annotate (aggregate, function, metric);
  list (cg_cycles_new (functions, metric), metric, FALSE, output);
  list (cg_groups_new (functions, CG_GROUP_MODULE + pick (choice, 3), NULL), metric, TRUE, output);
}

static void
draw (CgAggregate *aggregate, guint metric)
{
  if (cg_timeline_is_possible (aggregate))
    {
      gint64 length = cg_series_get_length (aggregate->sides[0].profile);

      cg_timeline_free (cg_timeline_new (aggregate, metric, CG_WHOLE_RANGE, NULL));
      cg_timeline_free (
          cg_timeline_new (aggregate, metric, (CgRange){ length / 3, length / 2 + 1 }, NULL));
    }
  if (cg_histogram_is_possible (aggregate))
    cg_histogram_free (cg_histogram_new (aggregate, metric, NULL));
  if (cg_chart_is_possible (aggregate->sides[0].profile))
    cg_chart_free (cg_chart_new (aggregate, NULL));
}

static void export(CgAggregate *aggregate, guint metric, guint32 *choice, CgOutput *output)
{
  CgExport what = { aggregate, metric, pick (choice, 2) };
  const CgExportKind *kind;
  guint n_kinds = 1;

  while (cg_export_kinds[n_kinds].name != NULL)
    n_kinds++;
  kind = &cg_export_kinds[pick (choice, n_kinds)];
  if (kind->write != NULL)
    kind->write (&what, output);
  else
    kind->write_file (&what, ":memory:", NULL, NULL);
  /* Some kinds refuse negative costs. */
  g_clear_error (&output->error);
}

static void
report_findings (CgAggregate *aggregate, CgOutput *output)
{
  g_autoptr (CgFindings) findings = cg_findings_new (aggregate, NULL);

  cg_report_write_findings (
      &(CgReport){ aggregate, .warnings = aggregate->warnings, .output = output }, findings, 0);
}

static void
look_at (CgAggregate *aggregate, guint32 *choice)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  guint metric = pick (choice, aggregate->metrics.list.len);
  g_auto (CgOutput) output = { NULL };

  cg_output_init (&output, stream, NULL);
  report_findings (aggregate, &output);
  switch (pick (choice, 6))
    {
    case 0:
      list (cg_top_down_new (aggregate, NULL), metric, TRUE, &output);
      list (cg_bottom_up_new (aggregate, NULL), metric, TRUE, &output);
      break;
    case 1:
      list (cg_function_table_new (aggregate, NULL), metric, FALSE, &output);
      break;
    case 2:
      list_details (aggregate, metric, choice, &output);
      break;
    case 3:
      draw (aggregate, metric);
      break;
    default:
      export(aggregate, metric, choice, &output);
    }
}

static CgProfile *
add_to_itself (CgProfile *profile, gboolean is_series)
{
  g_autoptr (CgBuilder) sum = cg_builder_new ();

  if (is_series)
    cg_dumps_begin (sum);
  for (guint i = 0; i < 2; i++)
    g_assert_true (cg_sum_add (sum, profile, NULL, NULL));
  if (is_series)
    cg_dumps_finish (sum);
  return cg_builder_finish (sum, NULL);
}

void
cg_fuzz_explore (CgProfile *profile, guint32 choice)
{
  g_autoptr (CgProfile) base =
      pick (&choice, 3) == 0
          ? add_to_itself (profile, cg_dumps_check (profile, NULL) && pick (&choice, 2) == 0)
          : NULL;
  g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (profile, base, NULL, NULL, NULL);
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = NULL;

  if (cg_profile_has_times (profile) && pick (&choice, 3) == 0)
    query->ranges[CG_AFTER] = (CgRange){ profile->duration / 3, profile->duration };
  if (pick (&choice, 4) == 0)
    cg_query_add_filter (query, pick (&choice, CG_FILTER_HIDE + 1), CG_MATCH_PATTERN, "a");
  query->hides_system = pick (&choice, 8) == 0;
  query->merges_inlined = pick (&choice, 8) == 0;
  query->collapses_recursion = pick (&choice, 8) == 0;
  query->counts_held = pick (&choice, 2) == 0;
  query->blocks.least_size = cg_blocks_have_sizes (profile) && pick (&choice, 4) == 0 ? 12 : 0;
  query->normalizes = base != NULL && pick (&choice, 4) == 0;

  if (profile_set != NULL
      && (aggregate = cg_aggregate_new (profile_set, query, NULL, NULL)) != NULL)
    look_at (aggregate, &choice);
}
