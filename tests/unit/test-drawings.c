/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The layouts behind the flame graph, the chart, the timeline, the histogram, the summary and the
 * call graph. */

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/code/cg-lines.h"
#include "analysis/findings/cg-ranking.h"
#include "analysis/layout/cg-chart.h"
#include "analysis/layout/cg-flame.h"
#include "analysis/layout/cg-histogram.h"
#include "analysis/layout/cg-timeline.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/trees/cg-bottom-up.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "tools/cg-graph-layout.h"
#include "unit/cg-test-engine.h"

#define CALLS "1 main 0 600; 1 f 100 300; 1 g 150 200; 1 f 400 420; 2 h 200 260"

static const char *
name_of (const CgAggregate *aggregate, CgFunctionId function)
{
  return function != CG_NONE ? cg_aggregate_get_function (aggregate, function)->name : "-";
}

static CgAggregate *
merge_calls (const char *calls, const CgQuery *query)
{
  g_autofree char *json = cg_test_trace (calls);

  return cg_test_merge_text (json, NULL, query);
}

/* Boxes read "DEPTH NAME LEFT-RIGHT", in percent. */
static void
assert_flame (CgRowSet *roots, const char *zoom, double min_width, const char *expected)
{
  g_auto (CgIds) path = cg_test_path (roots->aggregate, zoom);
  g_autoptr (CgFlame) flame = cg_flame_new (roots, 0, &path, min_width, NULL);
  GString *text = g_string_new (NULL);

  g_assert_false (flame->is_shortened);
  for (guint32 i = 0; i < flame->boxes.len; i++)
    {
      const CgFlameBox *box = &flame->boxes.data[i];

      g_string_append_printf (text, "%u %s %.0f-%.0f;", box->depth,
                              name_of (roots->aggregate, cg_flame_box_get_function (box)),
                              box->left * 100, box->right * 100);
      g_assert_cmpuint (cg_flame_find_at (flame, box->depth, (box->left + box->right) / 2), ==, i);
      cg_flame_get_path (flame, i, &path);
      g_assert_cmpuint (cg_flame_find_path (flame, &path), ==, i);
    }
  cg_test_assert_text (g_string_free (text, FALSE), expected);
}

static void
test_flame_puts_the_heaviest_left (void)
{
  g_autoptr (CgAggregate) aggregate =
      cg_test_merge_text ("m 14\nm;a 20\nm;b;c 30\nm;b 30\nm;x 3\nm;y 3\n", NULL, NULL);
  g_autoptr (CgRowSet) roots = cg_top_down_new (aggregate, NULL);

  assert_flame (roots, "", 0.05, "0 m 0-100;1 b 0-60;1 a 60-80;1 - 80-86;2 c 0-30;");
  assert_flame (roots, "m;b", 0.05, "0 m 0-100;1 b 0-100;2 c 0-50;");
  assert_flame (roots, "m;a;c", 0.05, "0 m 0-100;1 a 0-100;");
}

static void
test_flame_keeps_removed_code (void)
{
  g_autoptr (CgAggregate) aggregate =
      cg_test_merge_text ("m;kept 50\nm;new 20\n", "m;kept 10\nm;gone 30\n", NULL);
  g_autoptr (CgRowSet) roots = cg_top_down_new (aggregate, NULL);

  assert_flame (roots, "", 0.01, "0 m 0-100;1 kept 0-50;1 gone 50-80;1 new 80-100;");
}

/* Takes @aggregate. */
static void
assert_chart (CgAggregate *aggregate, const char *expected)
{
  g_autoptr (CgChart) chart = cg_chart_new (aggregate, NULL);
  GString *text = g_string_new (NULL);

  for (gsize lane = 0; lane < chart->lanes.len; lane++)
    {
      g_string_append_printf (text, "%s:", chart->lanes.data[lane].title);
      for (gsize depth = 0; depth < chart->lanes.data[lane].rows.len; depth++)
        {
          const CgChartRow *row = &chart->lanes.data[lane].rows.data[depth];

          for (gsize i = 0; i < row->len; i++)
            g_string_append_printf (
                text, " %s %d-%d",
                name_of (aggregate, aggregate->call_tree->functions[row->data[i].node]),
                (int) row->data[i].start, (int) row->data[i].end);
          g_string_append_c (text, ';');
        }
    }
  cg_test_assert_text (g_string_free (text, FALSE), expected);
  cg_aggregate_unref (aggregate);
}

static void
test_chart_follows_the_query (void)
{
  g_autoptr (CgQuery) query = cg_query_new ();

  assert_chart (merge_calls (CALLS, NULL),
                "Thread 1: main 0-600; f 100-300 f 400-420; g 150-200;Thread 2: h 200-260;");
  query->ranges[CG_AFTER] = (CgRange){ 260, 410 };
  assert_chart (merge_calls (CALLS, query), "Thread 1: main 260-410; f 260-300 f 400-410;");
  cg_query_clear_filters (query);
  cg_query_add_filter (query, CG_FILTER_HIDE, CG_MATCH_NAME, "main");
  assert_chart (merge_calls (CALLS, query), "Thread 1: main 0-100 f 100-300 main 300-400 f 400-420 "
                                            "main 420-600; g 150-200;Thread 2: h 200-260;");
}

static void
test_chart_joins_samples (void)
{
  static const struct
  {
    gint64 time;
    const char *stack;
  } samples[] = {
    { 20, "mb" }, { 0, "ma" }, { 10, "ma" }, { 30, "m" }, { 100, "mb" }, { 110, "mb" }
  };
  CgBuilder *builder = cg_builder_new ();
  g_autoptr (CgProfile) profile = NULL;

  cg_builder_standard_metric (builder, CG_ROLE_SAMPLE_COUNT);
  cg_builder_note_time (builder, 120);
  for (guint i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      CgSiteId site = CG_NONE;

      for (const char *name = samples[i].stack; *name != '\0'; name++)
        site = cg_builder_site (
            builder, site,
            cg_builder_symbol_frame (
                builder, &(CgSymbol){ cg_builder_function (
                             builder, cg_builder_string (builder, name, 1), 0, 0, 0) }));
      cg_builder_add_sample_cost (
          builder,
          cg_builder_append_sample (
              builder, cg_builder_stack (builder, site, cg_builder_only_track (builder)),
              samples[i].time),
          0, 1);
    }
  profile = cg_test_finish (builder);
  assert_chart (cg_test_merge (profile, NULL, NULL),
                "Main Thread: m 0-40 m 100-120; a 0-20 b 20-30 b 100-120;");
}

static void
test_chart_merges_short_calls (void)
{
  CgChartCall calls[] = { { 0, 1 }, { 2, 3 }, { 4, 5 }, { 6, 100 }, { 200, 201 }, { 300, 400 } };
  const CgChartRow row = { calls, G_N_ELEMENTS (calls) };
  GString *text = g_string_new (NULL);
  CgChartBox box;

  for (gsize next = 0; cg_chart_row_next_box (&row, &next, 250, 10, &box);)
    g_string_append_printf (text, "%d-%d%s ", (int) box.start, (int) box.end,
                            box.is_run ? "*" : "");
  cg_test_assert_text (g_string_free (text, FALSE), "0-5* 6-100 200-201 ");
  g_assert_cmpuint (cg_chart_row_find (&row, 50), ==, 3);
  g_assert_cmpuint (cg_chart_row_find (&row, 401), ==, 6);
}

static void
test_chart_run_shows_what_it_holds (void)
{
  CgChartCall calls[100];
  const CgChartRow row = { calls, G_N_ELEMENTS (calls) };
  GString *text = g_string_new (NULL);
  CgChartBox box;

  for (gint64 i = 0; i < (gint64) G_N_ELEMENTS (calls); i++)
    calls[i] = (CgChartCall){ 2 * i, 2 * i + 1, i == 10 ? 9 : i < 60 ? 7 : 8 };
  for (gsize next = 0; cg_chart_row_next_box (&row, &next, 1000, 10, &box);)
    g_string_append_printf (text, "%d-%d:%u ", (int) box.start, (int) box.end, box.node);
  cg_test_assert_text (g_string_free (text, FALSE), "0-119:7 120-199:8 ");
}

static void
assert_area (const CgSeries *series, double expected)
{
  double sum = 0;

  for (guint point = 0; point < CG_SERIES_POINTS; point++)
    sum += series->points[point];
  g_assert_cmpfloat_with_epsilon (sum, expected, 1e-6);
}

static void
test_timeline_names_the_holders (void)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (cg_test_heap, NULL, NULL);
  g_autoptr (CgTimeline) levels = cg_timeline_new (aggregate, CG_HEAP_PEAK, CG_WHOLE_RANGE, NULL);
  g_autoptr (CgTimeline) rates =
      cg_timeline_new (aggregate, CG_HEAP_ALLOCATED, CG_WHOLE_RANGE, NULL);
  g_autofree CgSeries *share = cg_timeline_new_share (
      aggregate, CG_HEAP_PEAK, CG_WHOLE_RANGE, cg_test_function (aggregate, "std::alloc"), NULL);

  g_assert_true (levels->is_level && !levels->has_lanes);
  g_assert_cmpint (levels->length, ==, 30000000);
  g_assert_cmpfloat (levels->totals[0].points[100], ==, 100);
  g_assert_cmpfloat (levels->totals[0].points[300], ==, 2100);
  g_assert_cmpfloat (levels->totals[0].points[599], ==, 100);
  g_assert_cmpint (levels->peak_time / 1000000, ==, 10);
  g_assert_cmpuint (levels->bands.len, ==, 2);
  g_assert_cmpstr (name_of (aggregate, levels->bands.data[0].function), ==, "churn");
  g_assert_cmpstr (name_of (aggregate, levels->bands.data[1].function), ==, "keep");
  g_assert_cmpfloat (cg_series_get_max (&levels->resident), ==, 8192);
  assert_area (share, 100 * CG_SERIES_POINTS);
  assert_area (&rates->totals[0], 2100);
}

static CgTimeline *
draw_formula (const char *definition)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = NULL;

  g_ptr_array_add (query->formulas, g_strdup (definition));
  aggregate = cg_test_merge_text (cg_test_heap, NULL, query);
  return cg_timeline_new (aggregate, aggregate->metrics.list.len - 1, CG_WHOLE_RANGE, NULL);
}

static void
test_formula_is_drawn_as_its_terms (void)
{
  g_autoptr (CgTimeline) level = draw_formula ("twice=2 leaked");
  g_autoptr (CgTimeline) rate = draw_formula ("leaked_in_name_only=2 allocated");
  g_autoptr (CgTimeline) freed = draw_formula ("freed=allocated - leaked");
  g_autoptr (CgTimeline) signs = draw_formula ("mixed=2 leaked - allocated");

  g_assert_true (level->is_level);
  g_assert_cmpfloat (level->totals[0].points[300], ==, 4200);
  g_assert_false (rate->is_level);
  assert_area (&rate->totals[0], 4200);
  g_assert_true (freed->is_level);
  g_assert_cmpfloat (freed->totals[0].points[300], ==, 0);
  g_assert_cmpfloat (freed->totals[0].points[599], ==, 2000);
  g_assert_cmpuint (freed->bands.len, ==, 1);
  g_assert_cmpuint (signs->bands.len, ==, 0);
}

#define SNAPSHOT(time, bytes, kind)                                                                \
  "snapshot=0\ntime=" #time "\nmem_heap_B=" #bytes                                                 \
  "\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=" kind "\n"

/* clang-format off */
static const char massif[] =
  "desc: (none)\ncmd: app\ntime_unit: ms\n"
  SNAPSHOT (0, 200, "empty")
  SNAPSHOT (100, 1000, "peak")
  "n2: 1000 (heap allocation functions) malloc\n"
  " n0: 900 0x1: early (a.c:1)\n"
  " n0: 100 0x2: steady (a.c:2)\n"
  SNAPSHOT (200, 600, "empty")
  SNAPSHOT (600, 500, "empty");
/* clang-format on */

static void
test_snapshots_without_stacks_blame_nobody (void)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (massif, NULL, NULL);
  g_autoptr (CgAggregate) compared = cg_test_merge_text (massif, massif, NULL);
  g_autoptr (CgTimeline) timeline = cg_timeline_new (aggregate, 0, CG_WHOLE_RANGE, NULL);
  g_autoptr (CgTimeline) both = cg_timeline_new (compared, 0, CG_WHOLE_RANGE, NULL);
  g_autofree CgSeries *share = cg_timeline_new_share (aggregate, 0, CG_WHOLE_RANGE,
                                                      cg_test_function (aggregate, "early"), NULL);
  g_autoptr (CgAggregate) focused = NULL;
  g_autoptr (CgTimeline) narrow = NULL;

  g_assert_cmpuint (timeline->bands.len, ==, 3);
  assert_area (&timeline->bands.data[0].series, 900 * 100);
  assert_area (share, 900 * 100);
  g_assert_true (timeline->bands.data[2].is_unknown);
  g_assert_cmpfloat (timeline->bands.data[2].series.points[50], ==, 200);
  g_assert_cmpfloat (timeline->bands.data[2].series.points[150], ==, 0);
  g_assert_cmpfloat (timeline->bands.data[2].series.points[300], ==, 600);
  g_assert_cmpfloat (timeline->totals[0].points[300], ==, 600);
  g_assert_cmpfloat (both->totals[CG_BEFORE].points[300], ==, 600);

  cg_query_add_filter (query, CG_FILTER_FOCUS, CG_MATCH_NAME, "steady");
  focused = cg_test_merge_text (massif, NULL, query);
  narrow = cg_timeline_new (focused, 0, CG_WHOLE_RANGE, NULL);
  assert_area (&narrow->totals[0], 100 * 100);
}

static void
test_timeline_has_a_lane_for_each_thread (void)
{
  g_autoptr (CgAggregate) aggregate = merge_calls (CALLS, NULL);
  g_autoptr (CgTimeline) timeline = cg_timeline_new (aggregate, 0, CG_WHOLE_RANGE, NULL);
  g_autofree CgSeries *share =
      cg_timeline_new_share (aggregate, 0, CG_WHOLE_RANGE, cg_test_function (aggregate, "f"), NULL);

  g_assert_true (timeline->has_lanes);
  g_assert_cmpuint (timeline->bands.len, ==, 2);
  g_assert_cmpstr (timeline->bands.data[1].title, ==, "Thread 2");
  assert_area (&timeline->bands.data[1].series, 60);
  assert_area (&timeline->totals[0], 660);
  assert_area (share, 220);
  g_assert_cmpfloat (share->points[160], ==, 1);
  g_assert_cmpfloat (share->points[350], ==, 0);
}

static void
test_timeline_of_a_span (void)
{
  g_autoptr (CgAggregate) heap = cg_test_merge_text (cg_test_heap, NULL, NULL);
  g_autoptr (CgTimeline) quiet =
      cg_timeline_new (heap, CG_HEAP_PEAK, (CgRange){ 2000000, 8000000 }, NULL);
  g_autoptr (CgAggregate) calls = merge_calls ("1 f 0 1000; 1 f 4000 5000", NULL);
  g_autoptr (CgTimeline) middle = cg_timeline_new (calls, 0, (CgRange){ 700, 4100 }, NULL);

  g_assert_cmpfloat (quiet->totals[CG_AFTER].points[0], ==, 100);
  g_assert_cmpfloat (cg_series_get_max (&quiet->totals[CG_AFTER]), ==, 100);
  g_assert_cmpuint (quiet->bands.len, ==, 1);
  g_assert_cmpuint (quiet->bands.data[0].function, ==, cg_test_function (heap, "keep"));
  assert_area (&middle->totals[CG_AFTER], 400);
}

static void
test_histogram_of_sizes (void)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (cg_test_heap, NULL, NULL);
  g_autoptr (CgHistogram) histogram = cg_histogram_new (aggregate, CG_HEAP_ALLOCATED, NULL);
  g_autoptr (CgHistogram) leaks = cg_histogram_new (aggregate, CG_HEAP_LEAKED, NULL);
  CgOrder order = cg_order_by_cost (histogram->metric);

  g_assert_cmpint (histogram->least, ==, 65);
  g_assert_cmpuint (histogram->bars.len, ==, 4);
  g_assert_cmpint (histogram->bars.data[3].most, ==, 1024);
  g_assert_cmpfloat (histogram->bars.data[3].amounts[CG_AFTER], ==, 2000);
  g_assert_cmpuint (leaks->bars.len, ==, 1);
  g_assert_cmpfloat (leaks->bars.data[0].amounts[CG_AFTER], ==, 100);
  cg_test_assert_ordered (cg_row_set_ref (histogram->bars.data[0].functions), &order, "keep 100/0");
  cg_test_assert_ordered (cg_row_set_ref (histogram->bars.data[1].functions), &order, "");
  cg_test_assert_ordered (cg_row_set_ref (histogram->bars.data[3].functions), &order,
                          "churn 2000/0");
}

static void
test_histogram_of_durations (void)
{
  g_autoptr (CgAggregate) aggregate = merge_calls (CALLS, NULL);
  g_autoptr (CgHistogram) histogram = cg_histogram_new (aggregate, 0, NULL);
  g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);
  const CgCallStats *stats = cg_row_set_get_stats (
      table, cg_row_set_find (table, cg_test_function (aggregate, "f")), CG_AFTER);

  g_assert_cmpint (histogram->least, ==, 11);
  g_assert_cmpuint (histogram->bars.len, ==, 4);
  g_assert_cmpint (histogram->bars.data[1].most, ==, 100);
  cg_test_assert_rows (cg_row_set_ref (histogram->bars.data[1].functions), "h 60/0 g 50/0");
  g_assert_cmpint (stats->longest.start, ==, 100);
  g_assert_cmpint (stats->shortest.start, ==, 400);
}

/* Ranks read "NAME VIA CHANGE". */
static void
assert_ranks (CgAggregate *aggregate, CgRankKind kind, const char *within, const char *expected)
{
  g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);
  g_autoptr (CgRanker) ranker = cg_ranker_new (table);
  g_autoptr (GArray) ranks =
      cg_ranker_rank (ranker, aggregate->metrics.preferred, kind,
                      within != NULL ? cg_test_function (aggregate, within) : CG_NONE, 2);
  GString *text = g_string_new (NULL);

  for (const CgRank *rank = (CgRank *) ranks->data; rank < (CgRank *) ranks->data + ranks->len;
       rank++)
    g_string_append_printf (text, "%s %s %d;", name_of (aggregate, rank->function),
                            name_of (aggregate, rank->via), (int) rank->costs[CG_NET]);
  cg_test_assert_text (g_string_free (text, FALSE), expected);
}

static void
test_ranking_names_own_code (void)
{
  g_autoptr (CgAggregate) heap = cg_test_merge_text (cg_test_heap, NULL, NULL);
  g_autoptr (CgAggregate) aggregate =
      cg_test_merge_text ("p;f;std::sort;std::swap 50\nq;f;std::find 20\np;g 5\np;h 6\n",
                          "p;f;std::sort 10\np;g 99\n", NULL);

  assert_ranks (heap, CG_RANK_LARGEST, NULL, "churn - 2000;keep std::alloc 100;");
  assert_ranks (aggregate, CG_RANK_LARGEST, NULL, "g - -94;f std::sort 60;");
  assert_ranks (aggregate, CG_RANK_INCREASES, NULL, "f std::sort 60;h - 6;");
  assert_ranks (aggregate, CG_RANK_DECREASES, NULL, "g - -94;");
  assert_ranks (aggregate, CG_RANK_INCREASES, "q", "f std::find 20;");
}

static CgSubgraph *
find_subgraph (const char *centre, CgSubgraphLimits limits)
{
  g_autoptr (CgAggregate) aggregate =
      cg_test_merge_text ("r;m;c;a;b 600\nr;m;c;d 300\nr;m;c;tiny 1\nr;m;e 50\n", NULL, NULL);
  g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);

  return cg_subgraph_new (table, centre != NULL ? cg_test_function (aggregate, centre) : CG_NONE, 0,
                          limits, NULL);
}

static void
assert_edges (const char *centre, CgSubgraphLimits limits, const char *expected)
{
  g_autoptr (CgSubgraph) graph = find_subgraph (centre, limits);
  const CgAggregate *aggregate = graph->functions->aggregate;
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < graph->edges.len; i++)
    g_string_append_printf (
        text, "%s>%s %d;",
        name_of (aggregate, cg_subgraph_get_function (graph, graph->edges.data[i].caller)),
        name_of (aggregate, cg_subgraph_get_function (graph, graph->edges.data[i].callee)),
        (int) graph->edges.data[i].cost);
  cg_test_assert_text (g_string_free (text, FALSE), expected);
}

static void
test_subgraph_keeps_its_limits (void)
{
  assert_edges ("c", (CgSubgraphLimits){ 1, 0.01, 60 }, "c>a 600;c>d 300;m>c 901;");
  assert_edges ("c", (CgSubgraphLimits){ 2, 0.5, 60 }, "c>a 600;m>c 901;r>m 951;a>b 600;");
  assert_edges ("c", (CgSubgraphLimits){ 2, 0, 2 }, "m>c 901;");
  assert_edges (NULL, (CgSubgraphLimits){ 2, 0.9, 60 }, "r>m 951;m>c 901;");
}

static void
test_graphviz_puts_callers_above (void)
{
  g_autofree char *dot = g_find_program_in_path ("dot");
  g_autoptr (GError) error = NULL;
  g_autoptr (CgGraphLayout) layout = cg_graph_layout_new (
      find_subgraph ("c", (CgSubgraphLimits){ 2, 0, 60 }), (CgPoint){ 120, 40 }, NULL, &error);

  if (dot == NULL)
    {
      g_test_skip (error->message);
      return;
    }
  g_assert_no_error (error);
  g_assert_cmpuint (layout->subgraph->edges.len, ==, 6);
  for (gsize i = 0; i < layout->subgraph->edges.len; i++)
    {
      CgPoint from = layout->centres[layout->subgraph->edges.data[i].caller];
      CgPoint to = layout->centres[layout->subgraph->edges.data[i].callee];

      g_assert_cmpfloat (from.y + 40, <, to.y);
      g_assert_cmpfloat (to.x + 59, <=, layout->size.x);
      g_assert_true (from.y < layout->labels[i].y && layout->labels[i].y < to.y);
      g_assert_cmpuint (layout->curves[i].len % 3, ==, 1);
      g_assert_cmpfloat_with_epsilon (layout->curves[i].data[0].y, from.y, 22);
    }
}

static void
test_missing_graphviz_is_named (void)
{
  g_autofree char *path = g_strdup (g_getenv ("PATH"));
  g_autofree char *empty = cg_test_scratch_path (".");
  g_autoptr (GError) error = NULL;

  g_setenv ("PATH", empty, TRUE);
  g_assert_null (cg_graph_layout_new (find_subgraph ("c", (CgSubgraphLimits){ 1, 0, 60 }),
                                      (CgPoint){ 120, 40 }, NULL, &error));
  g_setenv ("PATH", path, TRUE);
  g_assert_nonnull (strstr (error->message, "Install Graphviz"));
}

static void
test_chart_of_folded_recursion_has_no_overlap (void)
{
  g_autofree char *trace = cg_test_trace ("1 a 0 100; 1 b 10 90; 1 a 20 60; 1 c 30 40");
  g_autoptr (CgQuery) query = cg_query_new ();

  query->collapses_recursion = TRUE;
  assert_chart (cg_test_merge_text (trace, NULL, query),
                "Thread 1: a 0-100; b 10-20 c 30-40 b 60-90;");
}

static void
test_cancelled_work_stops (void)
{
  g_autofree char *trace = cg_test_trace ("1 a 0 100; 1 b 10 90");
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (trace, NULL, NULL);
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();
  g_autoptr (CgChart) chart = NULL;
  g_autoptr (CgTimeline) timeline = NULL;
  g_autoptr (CgHistogram) histogram = NULL;
  g_autoptr (CgRowSet) lines = NULL;
  g_autoptr (CgRowSet) roots = NULL;

  g_cancellable_cancel (cancelled);
  chart = cg_chart_new (aggregate, cancelled);
  timeline = cg_timeline_new (aggregate, 0, CG_WHOLE_RANGE, cancelled);
  histogram = cg_histogram_new (aggregate, 0, cancelled);
  lines = cg_lines_new (aggregate, 0, NULL, cancelled);
  roots = cg_bottom_up_new (aggregate, cancelled);
  g_assert_cmpuint (chart->lanes.len, ==, 0);
  g_assert_cmpuint (timeline->bands.len, ==, 0);
  g_assert_cmpuint (histogram->bars.len, ==, 0);
  g_assert_cmpuint (lines->n, ==, 0);
  g_assert_cmpuint (roots->n, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/drawings/flame-puts-the-heaviest-left", test_flame_puts_the_heaviest_left);
  g_test_add_func ("/drawings/flame-keeps-removed-code", test_flame_keeps_removed_code);
  g_test_add_func ("/drawings/chart-follows-the-query", test_chart_follows_the_query);
  g_test_add_func ("/drawings/chart-joins-samples", test_chart_joins_samples);
  g_test_add_func ("/drawings/chart-merges-short-calls", test_chart_merges_short_calls);
  g_test_add_func ("/drawings/timeline-names-the-holders", test_timeline_names_the_holders);
  g_test_add_func ("/drawings/formula-is-drawn-as-its-terms", test_formula_is_drawn_as_its_terms);
  g_test_add_func ("/drawings/snapshots-without-stacks-blame-nobody",
                   test_snapshots_without_stacks_blame_nobody);
  g_test_add_func ("/drawings/timeline-has-a-lane-for-each-thread",
                   test_timeline_has_a_lane_for_each_thread);
  g_test_add_func ("/drawings/histogram-of-sizes", test_histogram_of_sizes);
  g_test_add_func ("/drawings/histogram-of-durations", test_histogram_of_durations);
  g_test_add_func ("/drawings/ranking-names-own-code", test_ranking_names_own_code);
  g_test_add_func ("/drawings/neighbourhood-keeps-its-limits", test_subgraph_keeps_its_limits);
  g_test_add_func ("/drawings/graphviz-puts-callers-above", test_graphviz_puts_callers_above);
  g_test_add_func ("/drawings/missing-graphviz-is-named", test_missing_graphviz_is_named);
  g_test_add_func ("/drawings/chart-of-folded-recursion-has-no-overlap",
                   test_chart_of_folded_recursion_has_no_overlap);
  g_test_add_func ("/drawings/cancelled-work-stops", test_cancelled_work_stops);
  g_test_add_func ("/drawings/timeline-of-a-span", test_timeline_of_a_span);
  g_test_add_func ("/drawings/chart-run-shows-what-it-holds", test_chart_run_shows_what_it_holds);
  return g_test_run ();
}
