/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shapes on which recursion would overflow the stack, and quadratic work would never end. */

#include "analysis/code/cg-details.h"
#include "analysis/code/cg-lines.h"
#include "analysis/findings/cg-ranking.h"
#include "analysis/layout/cg-chart.h"
#include "analysis/layout/cg-flame.h"
#include "analysis/layout/cg-histogram.h"
#include "analysis/layout/cg-subgraph.h"
#include "analysis/layout/cg-timeline.h"
#include "analysis/profile-set/cg-names.h"
#include "analysis/rows/cg-outline.h"
#include "analysis/rows/tables/cg-cycles.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/tables/cg-groups.h"
#include "analysis/rows/trees/cg-bottom-up.h"
#include "analysis/rows/trees/cg-paths.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "unit/cg-test-engine.h"

#define DEPTH 100000
#define WIDTH 1000000

static CgFunctionId
add_function (CgBuilder *builder, const char *prefix, guint number)
{
  char name[32];

  return cg_builder_function (
      builder,
      cg_builder_string (builder, name, g_snprintf (name, sizeof name, "%s%u", prefix, number)),
      CG_NO_STRING, CG_NO_STRING, CG_NO_STRING);
}

static CgSiteId
add_site (CgBuilder *builder, CgSiteId caller, CgFunctionId function)
{
  return cg_builder_site (builder, caller,
                          cg_builder_symbol_frame (builder, &(CgSymbol){ function, .line = 1 }));
}

static CgSiteId
add_call (CgBuilder *builder, CgSiteId caller, CgFunctionId function, CgCall call)
{
  CgSiteId site = add_site (builder, caller, function);

  call.stack = cg_builder_stack (builder, site, cg_builder_only_track (builder));
  cg_builder_append_call (builder, &call);
  return site;
}

static CgBuilder *
begin_calls (void)
{
  CgBuilder *builder = cg_builder_new ();

  cg_builder_add_call_metric (builder);
  return builder;
}

/* "main0" leads through DEPTH calls of @n_functions system functions to "end0". Each call has 1 ns
 * of its own, and the last @end. */
static CgProfile *
make_chain (guint n_functions, gint64 end)
{
  CgBuilder *builder = begin_calls ();
  CgSiteId site = CG_NONE;

  for (guint32 depth = 0; depth < DEPTH + 2; depth++)
    site = add_call (builder, site,
                     depth == 0      ? add_function (builder, "main", 0)
                     : depth > DEPTH ? add_function (builder, "end", 0)
                                     : add_function (builder, "std::f", depth % n_functions),
                     (CgCall){ depth, DEPTH + 1 + end, .depth = depth });
  return cg_test_finish (builder);
}

static CgWalkStep
count_row (CgRowSet *rows, guint32 row, guint32 depth, gpointer count)
{
  (*(gsize *) count)++;
  return CG_WALK_DESCEND;
}

/* The way to @function is @length rows long. */
static void
check_tree (CgRowSet *roots, CgFunctionId function, gsize length)
{
  g_auto (CgOutlinePlan) plan = { cg_order_by_cost (0), .opens_heaviest = TRUE };
  g_autoptr (CgOutline) outline = NULL;
  g_autoptr (CgFlame) flame = cg_flame_new (roots, 0, &plan.path, 0.001, NULL);
  g_auto (CgIds) path = { 0 };

  g_assert_cmpuint (cg_flame_count_depths (flame), >=, MIN (length, DEPTH / 2));
  cg_paths_find_in_tree (roots, function, 0, &plan.path, NULL);
  g_assert_cmpuint (plan.path.len, ==, length);
  outline = cg_outline_new (roots, &plan, NULL);
  cg_outline_get_path (outline, outline->revealed, &path);
  g_assert_true (cg_ids_equal (&path, &plan.path));
  cg_outline_note_open (outline, &plan.open);
  cg_flame_free (flame);
  flame = cg_flame_new (roots, 0, &path, 0.001, NULL);
  g_assert_cmpuint (flame->n_ancestors, ==, length - 1);
}

static void
check_tables (CgAggregate *aggregate, gsize n_nodes, gsize end_depth)
{
  CgFunctionId end = cg_test_function (aggregate, "end0");
  g_autoptr (CgRowSet) roots = cg_top_down_new (aggregate, NULL);
  g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);
  g_autoptr (CgRowSet) groups = cg_groups_new (table, CG_GROUP_CLASS, NULL);
  g_autoptr (CgRowSet) cycles = cg_cycles_new (table, 0);
  g_autoptr (CgRowSet) lines =
      cg_lines_new (aggregate, cg_test_function (aggregate, "main0"), NULL, NULL);
  g_autoptr (CgSearch) search = cg_search_new (aggregate, "end", FALSE, NULL, NULL);
  g_autoptr (CgRanker) ranker = cg_ranker_new (table);
  g_autoptr (GArray) ranks = cg_ranker_rank (ranker, 0, CG_RANK_LARGEST, end, 5);
  g_autoptr (CgSubgraph) around = cg_subgraph_new (table, cg_test_function (aggregate, "main0"), 0,
                                                   (CgSubgraphLimits){ 2, 0, 10 }, NULL);
  CgOrder order = cg_order_by_cost (0);
  g_auto (CgIds) path = { 0 };
  gsize count = 0;

  cg_order_walk (&order, roots, count_row, &count);
  g_assert_cmpuint (count, ==, n_nodes);
  check_tree (roots, end, end_depth);
  cg_paths_find_stack (roots, end, &(CgIds){ 0 }, 0, 0, &path, NULL);
  g_assert_cmpuint (path.len, ==, end_depth);
  g_assert_cmpuint (groups->n, ==, 2);
  g_assert_cmpuint (cycles->n, <=, 1);
  g_assert_cmpint (cg_row_set_get (lines, 0, CG_INCLUSIVE, CG_NET, 0), ==,
                   cg_aggregate_get_total (aggregate, CG_NET, 0));
  g_assert_cmpuint (search->n_hits, ==, 1);
  g_assert_cmpuint (g_array_index (ranks, CgRank, 0).function, ==, end);
  g_assert_cmpuint (around->nodes.len, >=, 3);
}

static void
check_times (CgAggregate *aggregate, gsize n_calls, gsize n_depths)
{
  g_autoptr (CgChart) chart = cg_chart_new (aggregate, NULL);
  g_autoptr (CgTimeline) timeline = cg_timeline_new (aggregate, 0, CG_WHOLE_RANGE, NULL);
  g_autoptr (CgHistogram) histogram = cg_histogram_new (aggregate, 0, NULL);

  g_assert_cmpuint (chart->lanes.data[0].rows.len, ==, n_depths);
  g_assert_cmpuint (timeline->bands.len, ==, 1);
  for (gsize i = 0; i < histogram->bars.len; i++)
    n_calls -= histogram->bars.data[i].counts[CG_AFTER];
  g_assert_cmpuint (n_calls, ==, 0);
}

static void
test_deep_calls (void)
{
  static const guint n_functions[] = { 2, DEPTH };

  for (guint i = 0; i < G_N_ELEMENTS (n_functions); i++)
    {
      g_autoptr (CgProfile) after = make_chain (n_functions[i], 3 * DEPTH);
      g_autoptr (CgProfile) before = make_chain (n_functions[i], DEPTH);
      g_autoptr (CgAggregate) aggregate = cg_test_merge (after, i == 0 ? NULL : before, NULL);
      g_autoptr (CgRowSet) bottom_up = cg_bottom_up_new (aggregate, NULL);
      g_autoptr (CgFlame) flame = cg_flame_new (bottom_up, 0, &(CgIds){ 0 }, 0.001, NULL);

      check_tables (aggregate, DEPTH + 2, DEPTH + 2);
      check_times (aggregate, DEPTH + 2, DEPTH + 2);
      g_assert_cmpuint (cg_flame_count_depths (flame), ==, DEPTH + 2);
    }
}

/* Each level calls back into the program's own code, so the owner of the costs keeps changing. */
static void
test_deep_callbacks (void)
{
  CgBuilder *builder = begin_calls ();
  CgSiteId site =
      add_call (builder, CG_NONE, add_function (builder, "main", 0), (CgCall){ 0, 2 * DEPTH });
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (CgAggregate) aggregate = NULL;
  g_autoptr (CgRowSet) table = NULL;
  g_autoptr (CgRanker) ranker = NULL;
  g_autoptr (GArray) ranks = NULL;

  cg_builder_metric (builder, &(CgMetric){ "bytes", .unit = CG_UNIT_BYTES });
  for (guint32 depth = 1; depth <= DEPTH; depth++)
    {
      CgCall call = { 2 * depth - 1, 2 * depth, .depth = depth + 1 };
      CgSiteId callback;

      site = add_call (builder, site, add_function (builder, "std::f", 0),
                       (CgCall){ 2 * depth - 2, 2 * DEPTH, .depth = depth });
      callback = add_call (builder, site, add_function (builder, "callback", 0), call);
      call.depth++;
      add_call (builder, callback, add_function (builder, "std::g", 0), call);
    }
  profile = cg_test_finish (builder);
  aggregate = cg_test_merge (profile, NULL, NULL);
  table = cg_function_table_new (aggregate, NULL);
  ranker = cg_ranker_new (table);
  ranks = cg_ranker_rank (ranker, 0, CG_RANK_LARGEST, CG_NONE, 5);
  g_assert_cmpuint (g_array_index (ranks, CgRank, 0).via, ==,
                    cg_test_function (aggregate, "std::f0"));
  g_assert_cmpuint (g_array_index (ranks, CgRank, 1).via, ==,
                    cg_test_function (aggregate, "std::g0"));
}

static void
test_a_million_children (void)
{
  CgBuilder *builder = begin_calls ();
  CgSiteId root =
      add_call (builder, CG_NONE, add_function (builder, "main", 0), (CgCall){ 0, 2 * WIDTH });
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (CgAggregate) aggregate = NULL;
  g_autoptr (CgRowSet) bottom_up = NULL;

  for (guint i = 0; i < WIDTH; i++)
    add_call (builder, root, add_function (builder, "std::f", i), (CgCall){ i, i + 1, .depth = 1 });
  add_call (builder, root, add_function (builder, "end", 0),
            (CgCall){ WIDTH, 3 * WIDTH / 2, .depth = 1 });
  profile = cg_test_finish (builder);
  aggregate = cg_test_merge (profile, NULL, NULL);
  bottom_up = cg_bottom_up_new (aggregate, NULL);
  check_tables (aggregate, WIDTH + 2, 2);
  check_times (aggregate, WIDTH + 2, 2);
  check_tree (bottom_up, cg_test_function (aggregate, "end0"), 1);
}

/* As make_chain(), but a call graph in which "end0" shares its cost with "end1". */
static CgProfile *
make_graph (gboolean is_cycle, gint64 end)
{
  CgBuilder *builder = cg_builder_new ();
  CgFunctionId caller = add_function (builder, "main", 0);
  CgTrackId track = cg_builder_only_track (builder);

  cg_builder_set_evidence (builder, CG_EVIDENCE_CALL_GRAPH);
  cg_builder_metric (builder, &(CgMetric){ "Ir", .unit = CG_UNIT_COUNT });
  for (guint32 depth = 0; depth < DEPTH + 2; depth++)
    {
      CgFunctionId callee = add_function (builder, depth < DEPTH ? "std::f" : "end", depth % DEPTH);
      gint64 cost = depth < DEPTH ? 100 : depth == DEPTH ? end : 100 - end;

      cg_builder_add_line_cost_value (
          builder, cg_builder_line_cost (builder, &(CgLineCost){ caller, callee, .track = track }),
          0, cost);
      cg_builder_add_line_cost_value (
          builder, cg_builder_line_cost (builder, &(CgLineCost){ callee, CG_NONE, .track = track }),
          0, depth < DEPTH ? 0 : cost);
      caller = depth < DEPTH ? callee : caller;
    }
  if (is_cycle)
    cg_builder_line_cost (builder, &(CgLineCost){ caller, 1, .track = track });
  return cg_test_finish (builder);
}

static void
test_deep_call_graph (void)
{
  for (guint i = 0; i < 3; i++)
    {
      g_autoptr (CgProfile) after = make_graph (i == 1, 70);
      g_autoptr (CgProfile) before = i == 2 ? make_graph (FALSE, 40) : NULL;
      g_autoptr (CgAggregate) aggregate = cg_test_merge (after, before, NULL);
      g_autoptr (CgRowSet) roots = cg_top_down_new (aggregate, NULL);
      g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);
      g_autoptr (CgRowSet) cycles = cg_cycles_new (table, 0);
      CgOrder order = cg_order_by_cost (0);
      gsize count = 0;

      cg_order_walk (&order, roots, count_row, &count);
      g_assert_cmpuint (count, ==, DEPTH + 3);
      g_assert_cmpuint (cycles->n, ==, i == 1);
    }
}

static void
test_many_names_alike (void)
{
  CgBuilder *builder = begin_calls ();
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (CgProfileSet) profile_set = NULL;
  g_autoptr (CgNames) names = NULL;

  for (guint i = 0; i < DEPTH; i++)
    {
      g_autofree char *name = g_strdup_printf ("V<%u, int>::f(int)", i);

      cg_builder_function (builder, cg_builder_string (builder, name, -1), CG_NO_STRING,
                           CG_NO_STRING, CG_NO_STRING);
    }
  profile = cg_test_finish (builder);
  profile_set = cg_profile_set_new (profile, NULL, NULL, NULL, NULL);
  names = cg_names_new (profile_set, NULL, NULL);
  cg_test_assert_text (cg_names_dup (names, profile_set, 123), "V<123, …>::f");
}

/* Each of 100 functions ends a stack of DEPTH frames, or one of 2, in turn. */
static CgProfile *
make_alternating_samples (guint n_samples)
{
  CgBuilder *builder = cg_builder_new ();
  guint metric = cg_builder_standard_metric (builder, CG_ROLE_SAMPLE_COUNT);
  CgSiteId callers[2] = { CG_NONE, CG_NONE };

  for (guint32 depth = 1; depth <= DEPTH; depth++)
    callers[depth == DEPTH] =
        add_site (builder, callers[depth == DEPTH], add_function (builder, "f", depth));
  for (guint i = 0; i < n_samples; i++)
    {
      CgSiteId site = add_site (builder, callers[i % 2], add_function (builder, "end", i % 100));
      CgStackId stack = cg_builder_stack (builder, site, cg_builder_only_track (builder));

      cg_builder_add_sample_cost (builder, cg_builder_append_sample (builder, stack, i), metric, 1);
    }
  return cg_test_finish (builder);
}

static void
test_drawings_of_deep_samples_are_bounded (void)
{
  g_autoptr (CgProfile) few = make_alternating_samples (4);
  g_autoptr (CgProfile) many = make_alternating_samples (4000);
  g_autoptr (CgAggregate) few_merged = cg_test_merge (few, NULL, NULL);
  g_autoptr (CgAggregate) aggregate = cg_test_merge (many, NULL, NULL);
  g_autoptr (CgChart) whole = cg_chart_new (few_merged, NULL);
  g_autoptr (CgChart) shortened = cg_chart_new (aggregate, NULL);
  g_autoptr (CgRowSet) roots = cg_bottom_up_new (aggregate, NULL);
  g_autoptr (CgFlame) flame = cg_flame_new (roots, 0, &(CgIds){ 0 }, 0.001, NULL);

  g_assert_cmpuint (whole->lanes.data[0].rows.len, ==, DEPTH);
  g_assert_cmpstr (whole->lanes.data[0].title, ==, "Main Thread");
  g_assert_cmpuint (shortened->lanes.data[0].rows.len, ==, 128);
  g_assert_cmpuint (shortened->lanes.data[0].rows.data[127].len, ==, 2000);
  g_assert_cmpstr (shortened->lanes.data[0].title, ==, "Main Thread, outer levels only");
  g_assert_cmpuint (flame->boxes.len, ==, CG_FLAME_MAX_BOXES);
  g_assert_true (flame->is_shortened);
}

/* Returns a frame of @n_symbols functions, all of which are named @name. */
static CgFrameId
add_inline_chain (CgBuilder *builder, const char *name, guint n_symbols)
{
  g_autofree CgSymbol *symbols = g_new0 (CgSymbol, n_symbols);
  CgFrameId frame = cg_builder_append_frame (builder, CG_NONE, 0);

  for (guint i = 0; i < n_symbols; i++)
    symbols[i].function = cg_builder_function (builder, cg_builder_string (builder, name, -1),
                                               CG_NO_STRING, CG_NO_STRING, CG_NO_STRING);
  cg_builder_set_symbols (builder, frame, symbols, n_symbols);
  return frame;
}

static CgStackId
add_stack (CgBuilder *builder, CgFrameId frame, guint depth, gint64 cost)
{
  CgSiteId site = CG_NONE;
  CgStackId stack;

  for (guint i = 0; i < depth; i++)
    site = cg_builder_site (builder, site, frame);
  stack = cg_builder_stack (builder, site, cg_builder_only_track (builder));
  cg_builder_add_cost (builder, stack, cg_builder_standard_metric (builder, CG_ROLE_SAMPLE_COUNT),
                       cost);
  return stack;
}

/* The stack without a cost stands for a billion nodes. The merge stops in it, and goes on after it.
 */
static void
test_costless_inline_chains_are_left_out (void)
{
  CgBuilder *builder = cg_builder_new ();
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (CgAggregate) aggregate = NULL;

  add_stack (builder, add_inline_chain (builder, "early", 1), 1, 5);
  add_stack (builder, add_inline_chain (builder, "free", 1000), 1000000, 0);
  add_stack (builder, add_inline_chain (builder, "late", 2), 1, 3);
  profile = cg_test_finish (builder);
  aggregate = cg_test_merge (profile, NULL, NULL);
  cg_test_assert_rows (cg_top_down_new (aggregate, NULL), "early 5/5 late 3/0 (late 3/3)");
}

static void
test_only_a_stack_with_cost_marks_truncation (void)
{
  for (gint64 cost = 0; cost <= 1; cost++)
    {
      CgBuilder *builder = cg_builder_new ();
      g_autoptr (CgProfile) profile = NULL;
      g_autoptr (CgAggregate) aggregate = NULL;
      g_autoptr (CgRowSet) functions = NULL;
      g_autoptr (CgRowSet) roots = NULL;
      g_autoptr (CgDetails) details = NULL;

      add_stack (builder, add_inline_chain (builder, "f", 1), 1, 5);
      cg_builder_mark_truncated (builder,
                                 add_stack (builder, add_inline_chain (builder, "f", 1), 1, cost));
      profile = cg_test_finish (builder);
      aggregate = cg_test_merge (profile, NULL, NULL);
      functions = cg_function_table_new (aggregate, NULL);
      roots = cg_top_down_new (aggregate, NULL);
      details = cg_details_new (functions, roots, cg_test_function (aggregate, "f"), &(CgIds){ 0 },
                                0, 0, NULL, NULL);
      g_assert_cmpint (details->is_stack_truncated, ==, cost > 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/extremes/deep-calls", test_deep_calls);
  g_test_add_func ("/extremes/deep-callbacks", test_deep_callbacks);
  g_test_add_func ("/extremes/a-million-children", test_a_million_children);
  g_test_add_func ("/extremes/deep-call-graph", test_deep_call_graph);
  g_test_add_func ("/extremes/many-names-alike", test_many_names_alike);
  g_test_add_func ("/extremes/drawings-of-deep-samples-are-bounded",
                   test_drawings_of_deep_samples_are_bounded);
  g_test_add_func ("/extremes/costless-inline-chains-are-left-out",
                   test_costless_inline_chains_are_left_out);
  g_test_add_func ("/extremes/only-a-stack-with-cost-marks-truncation",
                   test_only_a_stack_with_cost_marks_truncation);
  return g_test_run ();
}
