/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The sum of several selected rows, and a function's stacks one by one. */

#include "analysis/rows/cg-row-sum.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/trees/cg-bottom-up.h"
#include "analysis/rows/trees/cg-paths.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "unit/cg-test-engine.h"

#define STACKS "main;a;b 100\nmain;a 20\nmain;c;b 4\nmain;c 1\n"

/* Takes @taken_roots. Picks every row of the two functions, with the heaviest path open. */
static CgRowSum *
sum_rows (CgRowSet *taken_roots, const char *first, const char *second, gboolean is_call_tree)
{
  g_autoptr (CgRowSet) roots = taken_roots;
  g_auto (CgOutlinePlan) plan = { cg_order_by_cost (0), .opens_heaviest = is_call_tree };
  g_autoptr (CgOutline) outline = cg_outline_new (roots, &plan, NULL);
  g_autofree guint8 *is_picked = g_new0 (guint8, outline->items.len);

  for (gsize i = 0; i < outline->items.len; i++)
    {
      CgFunctionId function = outline->items.data[i].rows->functions[outline->items.data[i].row];

      is_picked[i] = function == cg_test_function (roots->aggregate, first)
                     || function == cg_test_function (roots->aggregate, second);
    }
  return cg_row_sum_new (outline->items.data, is_picked, outline->items.len, is_call_tree, NULL);
}

static void
test_each_stack_counts_once (void)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (STACKS, NULL, NULL);
  g_autoptr (CgRowSum) functions =
      sum_rows (cg_function_table_new (aggregate, NULL), "a", "b", FALSE);
  g_autoptr (CgRowSum) nested = sum_rows (cg_top_down_new (aggregate, NULL), "a", "b", TRUE);
  g_autoptr (CgRowSum) siblings = sum_rows (cg_top_down_new (aggregate, NULL), "b", "c", TRUE);
  g_autoptr (CgRowSum) upwards = sum_rows (cg_bottom_up_new (aggregate, NULL), "a", "b", TRUE);

  g_assert_cmpint (functions->inclusive_costs[0], ==, 124);
  g_assert_cmpint (functions->self_costs[0], ==, 124);
  g_assert_cmpint (nested->inclusive_costs[0], ==, 120);
  g_assert_cmpint (siblings->inclusive_costs[0], ==, 105);
  g_assert_cmpint (siblings->self_costs[0], ==, 101);
  g_assert_cmpint (upwards->inclusive_costs[0], ==, 124);
}

static void
test_a_comparison_sums_changes (void)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (STACKS, "main;a;b 130\nmain;c 1\n", NULL);
  g_autoptr (CgRowSum) sum = sum_rows (cg_function_table_new (aggregate, NULL), "a", "b", FALSE);

  g_assert_cmpint (sum->inclusive_costs[0], ==, -6);
}

static void
test_a_call_graph_sums_only_self_costs (void)
{
  g_autoptr (CgAggregate) aggregate =
      cg_test_merge_text ("events: Ir\nfn=a\n1 3\ncfn=b\ncalls=1 1\n1 5\nfn=b\n1 5\n", NULL, NULL);
  g_autoptr (CgRowSum) sum = sum_rows (cg_function_table_new (aggregate, NULL), "a", "b", FALSE);

  g_assert_cmpint (sum->self_costs[0], ==, 8);
  g_assert_null (sum->inclusive_costs);
}

static void
test_stacks_come_by_rank (void)
{
  static const char *const expected[] = { "main;a;b", "main;a", "main;c;b", "main;c", "main;c" };
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (STACKS, NULL, NULL);
  g_autoptr (CgRowSet) roots = cg_top_down_new (aggregate, NULL);
  g_auto (CgIds) path = { 0 };

  for (guint rank = 0; rank < G_N_ELEMENTS (expected); rank++)
    {
      CgStackChoice choice = cg_paths_find_stack (roots, cg_test_function (aggregate, "main"),
                                                  &(CgIds){ 0 }, rank, 0, &path, NULL);

      g_assert_cmpuint (choice.n_stacks, ==, 4);
      cg_test_assert_path (aggregate, &path, expected[rank]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/row-sums/each-stack-counts-once", test_each_stack_counts_once);
  g_test_add_func ("/row-sums/a-comparison-sums-changes", test_a_comparison_sums_changes);
  g_test_add_func ("/row-sums/a-call-graph-sums-only-self-costs",
                   test_a_call_graph_sums_only_self_costs);
  g_test_add_func ("/row-sums/stacks-come-by-rank", test_stacks_come_by_rank);
  return g_test_run ();
}
