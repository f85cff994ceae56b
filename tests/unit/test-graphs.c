/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Profiles that hold only callers and callees. */

#include "analysis/aggregate/cg-track-totals.h"
#include "analysis/code/cg-lines.h"
#include "analysis/profile-set/cg-names.h"
#include "analysis/rows/tables/cg-callers-callees.h"
#include "analysis/rows/tables/cg-cycles.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/trees/cg-bottom-up.h"
#include "analysis/rows/trees/cg-paths.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "unit/cg-test-engine.h"

#define N 7
#define N_SEEDS 300

/* Functions are letters. The costs need not agree with each other, as those of real files do not.
 */
typedef struct
{
  gint64 self[N];
  gint64 total;
  gint64 counts[N][N];
  gint64 costs[N][N];
  gboolean reaches[N][N];
} Graph;

static CgFunctionId
add_function (CgBuilder *builder, guint index)
{
  return cg_builder_function (builder, cg_builder_string (builder, (char[]){ 'a' + index }, 1),
                              CG_NO_STRING, CG_NO_STRING, CG_NO_STRING);
}

/* The model holds the part @chosen, or with 0 both. */
static CgProfile *
generate (Graph *graph, guint32 seed, guint32 chosen)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (seed);
  CgBuilder *builder = cg_builder_new ();
  guint n_places = 2 * N + g_rand_int_range (dice, 1, 16);

  cg_builder_set_evidence (builder, CG_EVIDENCE_CALL_GRAPH);
  cg_builder_metric (builder, &(CgMetric){ "Ir", .unit = CG_UNIT_COUNT });
  for (guint i = 0; i < N; i++)
    add_function (builder, i);
  for (guint i = 0; i < n_places; i++)
    {
      guint32 part = 1 + i % 2;
      guint caller = i < 2 * N ? i / 2 : (guint) g_rand_int_range (dice, 0, N);
      guint callee = i < 2 * N ? CG_NONE : (guint) g_rand_int_range (dice, 0, N);
      gint64 cost = g_rand_int_range (dice, 1000, callee == CG_NONE ? 100000 : 600000);
      guint32 place = cg_builder_line_cost (
          builder, &(CgLineCost){ caller, callee, CG_NO_STRING, g_rand_int_range (dice, 1, 4),
                                  cg_builder_track (builder, &(CgTrack){ .part = part }) });

      cg_builder_add_line_cost_value (builder, place, 0, cost);
      cg_builder_add_line_cost_calls (builder, place, callee != CG_NONE ? i : 0);
      if (chosen != 0 && part != chosen)
        continue;
      *(callee == CG_NONE ? &graph->self[caller] : &graph->costs[caller][callee]) += cost;
      *(callee == CG_NONE ? &graph->total : &graph->counts[caller][callee]) +=
          callee == CG_NONE ? cost : i;
    }
  for (guint i = 0; i < N * N; i++)
    graph->reaches[i / N][i % N] = i / N == i % N || graph->counts[i / N][i % N] > 0;
  for (guint via = 0; via < N; via++)
    for (guint i = 0; i < N * N; i++)
      graph->reaches[i / N][i % N] |= graph->reaches[i / N][via] && graph->reaches[via][i % N];
  return cg_test_finish (builder);
}

static gboolean
is_inner (const Graph *graph, guint a, guint b)
{
  return graph->reaches[a][b] && graph->reaches[b][a];
}

static gint64
sum_inclusive (const Graph *graph, guint function)
{
  gint64 sum = graph->self[function];

  for (guint callee = 0; callee < N; callee++)
    sum += is_inner (graph, function, callee) ? 0 : graph->costs[function][callee];
  return sum;
}

static gint64
get (CgRowSet *rows, CgFunctionId function, CgValue value)
{
  guint32 row = cg_row_set_find (rows, function);

  return row != CG_NONE ? cg_row_set_get (rows, row, value, CG_NET, 0) : 0;
}

static gint64
sum_column (CgRowSet *rows, CgValue value)
{
  gint64 sum = 0;

  for (guint32 row = 0; row < rows->n; row++)
    sum += cg_row_set_get (rows, row, value, CG_NET, 0);
  return sum;
}

static void
check_function (const Graph *graph, CgRowSet *table, guint function)
{
  g_autoptr (CgRowSet) callers =
      cg_callers_callees_new (table->aggregate, function, CG_BOTTOM_UP, NULL);
  g_autoptr (CgRowSet) callees =
      cg_callers_callees_new (table->aggregate, function, CG_TOP_DOWN, NULL);
  g_autoptr (CgRowSet) lines = cg_lines_new (table->aggregate, function, NULL, NULL);
  gint64 calls = 0;

  for (guint other = 0; other < N; other++)
    {
      gboolean is_outer = !is_inner (graph, function, other);

      calls += graph->counts[other][function];
      g_assert_cmpint (get (callers, other, CG_CALLS), ==, graph->counts[other][function]);
      g_assert_cmpint (get (callees, other, CG_CALLS), ==, graph->counts[function][other]);
      g_assert_cmpint (get (callers, other, CG_INCLUSIVE), ==,
                       is_outer * MIN (graph->costs[other][function], graph->total));
      g_assert_cmpint (get (callees, other, CG_INCLUSIVE), ==,
                       is_outer * MIN (graph->costs[function][other], graph->total));
      if (graph->counts[function][other] > 0)
        g_assert_cmpint (!(callees->flags[cg_row_set_find (callees, other)] & CG_ROW_NO_TOTAL), ==,
                         is_outer);
    }
  g_assert_cmpint (get (table, function, CG_SELF), ==, graph->self[function]);
  g_assert_cmpint (get (table, function, CG_INCLUSIVE), ==,
                   MIN (sum_inclusive (graph, function), graph->total));
  g_assert_cmpint (get (table, function, CG_CALLS), ==, calls);
  g_assert_cmpint (sum_column (lines, CG_SELF), ==, graph->self[function]);
  if (sum_inclusive (graph, function) <= graph->total)
    g_assert_cmpint (sum_column (lines, CG_INCLUSIVE), ==, sum_inclusive (graph, function));
}

static void
check_cycles (const Graph *graph, CgRowSet *table)
{
  g_autoptr (CgRowSet) cycles = cg_cycles_new (table, 0);
  guint32 n_in_cycles = 0;

  for (guint32 row = 0; row < cycles->n; row++)
    {
      CgFunctionId heaviest = cycles->functions[row];
      g_autoptr (CgRowSet) members = cg_row_set_expand (cycles, row);
      g_autoptr (CgRowSet) ways_in =
          cg_cycle_callers_callees_new (table->aggregate, heaviest, CG_BOTTOM_UP, NULL);
      gint64 inclusive = 0, calls = 0;

      for (guint member = 0; member < N; member++)
        {
          g_assert_cmpint (cg_row_set_find (members, member) != CG_NONE, ==,
                           is_inner (graph, heaviest, member));
          g_assert_cmpint (get (members, member, CG_INCLUSIVE), <=,
                           get (members, heaviest, CG_INCLUSIVE));
          if (!is_inner (graph, heaviest, member))
            continue;
          inclusive += sum_inclusive (graph, member);
          for (guint caller = 0; caller < N; caller++)
            calls += is_inner (graph, caller, member) ? 0 : graph->counts[caller][member];
        }
      g_assert_cmpint (get (cycles, heaviest, CG_SELF), ==, sum_column (members, CG_SELF));
      g_assert_cmpint (get (cycles, heaviest, CG_INCLUSIVE), ==, MIN (inclusive, graph->total));
      g_assert_cmpint (get (cycles, heaviest, CG_CALLS), ==, calls);
      g_assert_cmpint (sum_column (ways_in, CG_CALLS), ==, calls);
      n_in_cycles += members->n;
    }
  for (guint function = 0; function < N; function++)
    {
      gboolean is_member = FALSE;

      for (guint other = 0; other < N; other++)
        is_member |= other != function && is_inner (graph, function, other);
      g_assert_cmpint ((table->flags[cg_row_set_find (table, function)] & CG_ROW_IN_CYCLE) != 0, ==,
                       is_member);
      n_in_cycles -= is_member;
    }
  g_assert_cmpuint (n_in_cycles, ==, 0);
}

static void
test_tables_are_exact (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      Graph graph = { { 0 } };
      g_autoptr (CgProfile) profile = generate (&graph, seed, seed % 3);
      g_autoptr (CgQuery) query = cg_query_new ();
      g_autoptr (CgAggregate) aggregate = NULL;
      g_autoptr (CgRowSet) table = NULL;

      if (seed % 3 != 0)
        cg_query_add_filter (query, CG_FILTER_PART, CG_MATCH_NAME, seed % 3 == 1 ? "1" : "2");
      aggregate = cg_test_merge (profile, NULL, query);
      table = cg_function_table_new (aggregate, NULL);
      g_assert_cmpint (cg_aggregate_get_total (aggregate, CG_NET, 0), ==, graph.total);
      for (guint function = 0; function < N; function++)
        check_function (&graph, table, function);
      check_cycles (&graph, table);
    }
}

/* Adds each row's self cost to its function's. Every figure is rounded by itself. */
static CgWalkStep
check_estimate (CgRowSet *rows, guint32 row, guint32 depth, gpointer selves)
{
  g_autoptr (CgRowSet) children =
      rows->flags[row] & CG_ROW_HAS_CHILDREN ? cg_row_set_expand (rows, row) : NULL;
  gint64 rest = cg_row_set_get (rows, row, CG_INCLUSIVE, CG_NET, 0)
                - (children != NULL ? sum_column (children, CG_INCLUSIVE) : 0);

  g_assert_true (children == NULL || children->n > 0);
  g_assert_cmpint (rest, >=, -N);
  if (selves != NULL)
    {
      g_assert_cmpint (ABS (rest - cg_row_set_get (rows, row, CG_SELF, CG_NET, 0)), <=, N);
      ((gint64 *) selves)[rows->functions[row]] += cg_row_set_get (rows, row, CG_SELF, CG_NET, 0);
    }
  return CG_WALK_DESCEND;
}

static void
test_estimates_add_up (void)
{
  const CgOrder all = cg_order_by_cost (0);

  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      Graph graph = { { 0 } };
      g_autoptr (CgProfile) profile = generate (&graph, seed, 0);
      g_autoptr (CgAggregate) aggregate = cg_test_merge (profile, NULL, NULL);
      g_autoptr (CgRowSet) top_down = cg_top_down_new (aggregate, NULL);
      g_autoptr (CgRowSet) bottom_up = cg_bottom_up_new (aggregate, NULL);
      gint64 selves[N] = { 0 };

      g_assert_true (top_down->is_estimated && bottom_up->is_estimated);
      g_assert_cmpint (ABS (sum_column (top_down, CG_INCLUSIVE) - graph.total), <=, N);
      cg_order_walk (&all, top_down, check_estimate, selves);
      cg_order_walk (&all, bottom_up, check_estimate, NULL);
      for (guint function = 0; function < N; function++)
        {
          g_assert_cmpint (ABS (selves[function] - graph.self[function]), <=, N * N);
          g_assert_cmpint (get (bottom_up, function, CG_INCLUSIVE), ==, graph.self[function]);
        }
    }
}

static void
test_comparison_subtracts_finished_costs (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      Graph graphs[2] = { { { 0 } } };
      g_autoptr (CgProfile) after = generate (&graphs[0], seed, 0);
      g_autoptr (CgProfile) before = generate (&graphs[1], seed + seed % 2, 0);
      g_autoptr (CgAggregate) aggregate = cg_test_merge (after, before, NULL);
      g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);

      for (guint i = 0; i < N; i++)
        g_assert_cmpint (get (table, i, CG_INCLUSIVE), ==,
                         MIN (sum_inclusive (&graphs[0], i), graphs[0].total)
                             - MIN (sum_inclusive (&graphs[1], i), graphs[1].total));
      if (seed % 2 == 0)
        {
          cg_test_assert_rows (cg_cycles_new (table, 0), "");
          cg_test_assert_rows (cg_top_down_new (aggregate, NULL), "");
          cg_test_assert_rows (cg_bottom_up_new (aggregate, NULL), "");
        }
    }
}

#define CALL(callee, cost) "cfn=" callee "\ncalls=1 0\n0 " #cost "\n"
#define DIAMOND(event, left, right)                                                                \
  "events: " event "\nfn=main\n0 10\n" CALL ("left", 40)                                           \
      CALL ("right", 50) "fn=left\n0 " #left                                                       \
                         "\n" CALL ("leaf", 20) "fn=right\n0 " #right                              \
                                                "\n" CALL ("leaf", 40) "fn=leaf\n0 60\n"

static void
test_shared_callee_is_divided (void)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (DIAMOND ("Ir", 20, 10), NULL, NULL);
  g_autoptr (CgRowSet) roots = cg_top_down_new (aggregate, NULL);
  g_auto (CgIds) path = { 0 };

  cg_test_assert_rows (cg_row_set_ref (roots),
                       "main 100/10 (right 50/10 (leaf 40/40) left 40/20 (leaf 20/20))");
  cg_test_assert_rows (cg_bottom_up_new (aggregate, NULL),
                       "leaf 60/60 (right 40/0 (main 40/0) left 20/0 (main 20/0)) left 20/20 (main "
                       "20/0) main 10/10 right 10/10 (main 10/0)");
  cg_paths_find_stack (roots, cg_test_function (aggregate, "right"), &(CgIds){ 0 }, 0, 0, &path,
                       NULL);
  cg_test_assert_path (aggregate, &path, "main;right;leaf");
}

/* Every function of a level calls both of the next, so the estimated tree has 2^20 rows that are
 * heavier than "light". */
static void
test_a_light_function_is_found (void)
{
  const guint n_levels = 20;
  const guint64 half = G_GUINT64_CONSTANT (1) << 40;
  g_autoptr (GString) text = g_string_new ("events: Ir\n");
  g_autoptr (CgAggregate) aggregate = NULL;
  g_autoptr (CgRowSet) roots = NULL;
  g_auto (CgIds) path = { 0 };

  for (guint level = 0; level < n_levels; level++)
    for (guint i = 0; i < 4; i++)
      g_string_append_printf (text, "fn=%c%u\ncfn=%c%u\ncalls=1 0\n0 %" G_GUINT64_FORMAT "\n",
                              'a' + i / 2, level, 'a' + i % 2, level + 1, half);
  for (guint i = 0; i < 2; i++)
    g_string_append_printf (text, "fn=%c%u\n0 %" G_GUINT64_FORMAT "\ncfn=light\ncalls=1 0\n0 %u\n",
                            'a' + i, n_levels, 2 * half - (i + 1), i + 1);
  aggregate = cg_test_merge_text (g_string_append (text, "fn=light\n0 3\n")->str, NULL, NULL);
  roots = cg_top_down_new (aggregate, NULL);

  g_assert_false (
      cg_paths_find_in_tree (roots, cg_test_function (aggregate, "light"), 0, &path, NULL));
  g_assert_cmpuint (path.len, ==, n_levels + 2);
  g_assert_cmpuint (cg_vec_last (&path), ==, cg_test_function (aggregate, "light"));

  cg_paths_find_stack (roots, cg_test_function (aggregate, "light"), &(CgIds){ 0 }, 0, 0, &path,
                       NULL);
  g_assert_cmpuint (path.len, ==, n_levels + 2);
  g_assert_cmpuint (cg_row_set_find (roots, path.data[0]), !=, CG_NONE);
  g_assert_cmpuint (path.data[n_levels], ==, cg_test_function (aggregate, "b20"));
  g_assert_cmpuint (path.data[n_levels + 1], ==, cg_test_function (aggregate, "light"));
}

static void
test_moved_cost_keeps_its_caller (void)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (
      "events: Ir\nfn=main\n" CALL ("a", 30) CALL ("b", 10) "fn=a\n0 30\nfn=b\n0 10\n",
      "events: Ir\nfn=main\n" CALL ("a", 10) CALL ("b", 30) "fn=a\n0 10\nfn=b\n0 30\n", NULL);

  cg_test_assert_rows (cg_top_down_new (aggregate, NULL), "main 0/0 (a 20/20 b -20/-20)");
}

static void
test_stacks_against_a_graph (void)
{
  const char *stacks =
      "main 10\nmain;left 25\nmain;left;leaf 20\nmain;right 10\nmain;right;leaf 40\n";
  g_autoptr (CgAggregate) aggregate =
      cg_test_merge_text (stacks, DIAMOND ("samples", 20, 10), NULL);
  g_autoptr (CgAggregate) swapped = cg_test_merge_text (DIAMOND ("samples", 20, 10), stacks, NULL);
  g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);

  g_assert_true (cg_aggregate_has_estimated_trees (aggregate));
  g_assert_cmpint (get (table, cg_test_function (aggregate, "main"), CG_INCLUSIVE), ==, 5);
  g_assert_cmpint (get (table, cg_test_function (aggregate, "leaf"), CG_INCLUSIVE), ==, 0);
  cg_test_assert_rows (cg_top_down_new (aggregate, NULL), "main 5/0 (left 5/5)");
  cg_test_assert_rows (cg_bottom_up_new (swapped, NULL), "left -5/-5 (main -5/0)");
}

static void
test_parts_are_listed_whatever_is_chosen (void)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = NULL;
  g_autoptr (CgTrackTotals) choices = NULL;
  const CgTrackGroup *parts;

  cg_query_add_filter (query, CG_FILTER_PART, CG_MATCH_NAME, "2");
  aggregate = cg_test_merge_text (
      "part: 1\n" DIAMOND ("Ir", 20, 10) "part: 2\nevents: Ir\nfn=late\n0 7\n", NULL, query);
  choices = cg_track_totals_new (aggregate);
  parts = (CgTrackGroup *) choices->lists[CG_FILTER_PART]->data;
  cg_test_assert_rows (cg_top_down_new (aggregate, NULL), "late 7/7");
  g_assert_cmpuint (choices->lists[CG_FILTER_PART]->len, ==, 2);
  g_assert_cmpstr (parts[0].title, ==, "Part 1");
  g_assert_cmpint (parts[0].totals[0], ==, 100);
  g_assert_cmpint (parts[1].totals[0], ==, 7);
}

static void
test_200_events (void)
{
  g_autoptr (GString) text = g_string_new ("events:");
  g_autoptr (GString) costs = g_string_new ("0");
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = NULL;
  CgOrder order = cg_order_by_cost (199);

  for (guint i = 1; i <= 200; i++)
    {
      g_string_append_printf (text, " e%u", i);
      g_string_append_printf (costs, " %u", i);
    }
  g_string_append_printf (text, "\nfn=main\n%s\ncfn=f\ncalls=1 0\n%s\nfn=f\n%s\n", costs->str,
                          costs->str, costs->str);
  g_ptr_array_add (query->formulas, g_strdup ("mix=e1+10*e20-e200+e2"));
  aggregate = cg_test_merge_text (text->str, NULL, query);
  cg_test_assert_ordered (cg_top_down_new (aggregate, NULL), &order, "main 400/200 (f 200/200)");
  order.column.metric = cg_metrics_find (&aggregate->metrics, "mix");
  cg_test_assert_ordered (cg_function_table_new (aggregate, NULL), &order, "main 6/3 f 3/3");
}

static void
test_bare_address_reads_with_its_module (void)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (
      "events: Ir\nob=/lib/libfoo.so\nfn=0x0000000000001a2b\n1 1\n", NULL, NULL);

  cg_test_assert_text (cg_names_dup (NULL, aggregate->profile_set, 0), "libfoo.so+0x1a2b");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/graphs/tables-are-exact", test_tables_are_exact);
  g_test_add_func ("/graphs/estimates-add-up", test_estimates_add_up);
  g_test_add_func ("/graphs/comparison-subtracts-finished-costs",
                   test_comparison_subtracts_finished_costs);
  g_test_add_func ("/graphs/shared-callee-is-divided", test_shared_callee_is_divided);
  g_test_add_func ("/graphs/a-light-function-is-found", test_a_light_function_is_found);
  g_test_add_func ("/graphs/moved-cost-keeps-its-caller", test_moved_cost_keeps_its_caller);
  g_test_add_func ("/graphs/stacks-against-a-graph", test_stacks_against_a_graph);
  g_test_add_func ("/graphs/parts-are-listed-whatever-is-chosen",
                   test_parts_are_listed_whatever_is_chosen);
  g_test_add_func ("/graphs/200-events", test_200_events);
  g_test_add_func ("/graphs/bare-address-reads-with-its-module",
                   test_bare_address_reads_with_its_module);
  return g_test_run ();
}
