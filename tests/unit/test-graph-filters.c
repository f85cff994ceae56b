/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Focus, Exclude and Charge to Caller for profiles that hold only callers and callees. */

#include "analysis/code/cg-lines.h"
#include "analysis/rows/tables/cg-callers-callees.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "unit/cg-test-engine.h"

#define N_FUNCTIONS 8
#define N_SEEDS 300

/* "a" and "b" both call "copy", which spends a quarter of its cost in "page". */
static const char diamond[] = "events: Ir\nfl=x.c\n"
                              "fn=main\n1 10\ncfn=a\ncalls=1 0\n2 350\ncfn=b\ncalls=1 0\n3 120\n"
                              "fn=a\n10 50\ncfn=copy\ncalls=30 0\n11 300\n"
                              "fn=b\n20 20\ncfn=copy\ncalls=10 0\n21 100\n"
                              "fn=copy\n30 300\ncfn=page\ncalls=8 0\n31 100\n"
                              "fn=page\n40 100\n";

/* "walk" and "visit" call each other through "each". */
static const char cycle[] =
    "events: Ir\n"
    "fn=main\n1 1\ncfn=walk\ncalls=1 0\n1 1110\n"
    "fn=walk\n1 10\ncfn=each\ncalls=5 0\n1 4000\n"
    "fn=each\n1 100\ncfn=visit\ncalls=9 0\n1 3800\n"
    "fn=visit\n1 600\ncfn=walk\ncalls=4 0\n1 2800\ncfn=leaf\ncalls=9 0\n1 400\n"
    "fn=leaf\n1 400\n";

static CgAggregate *
filter (const char *text, CgFilterKind kind, const char *pattern)
{
  g_autoptr (CgQuery) query = cg_query_new ();

  cg_query_add_filter (query, kind, CG_MATCH_PATTERN, pattern);
  return cg_test_merge_text (text, NULL, query);
}

static gint64
get_calls (CgAggregate *aggregate, const char *name)
{
  g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);

  return cg_row_set_get (table, cg_row_set_find (table, cg_test_function (aggregate, name)),
                         CG_CALLS, CG_NET, 0);
}

static void
test_focus_takes_a_callers_share_of_what_it_calls (void)
{
  g_autoptr (CgAggregate) aggregate = filter (diamond, CG_FILTER_FOCUS, "^b$");

  cg_test_assert_rows (cg_top_down_new (aggregate, NULL),
                       "main 120/0 (b 120/20 (copy 100/75 (page 25/25)))");
  g_assert_cmpint (get_calls (aggregate, "page"), ==, 2);
  g_assert_true (aggregate->has_estimated_costs);
  g_assert_cmpuint (aggregate->warnings->len, ==, 1);
}

static void
test_focus_shares_a_callee_among_the_ways_to_it (void)
{
  g_autoptr (CgAggregate) aggregate = filter (diamond, CG_FILTER_FOCUS, "page");

  cg_test_assert_rows (cg_function_table_new (aggregate, NULL),
                       "page 100/100 main 100/0 copy 100/0 a 75/0 b 25/0");
}

static void
test_a_filter_that_needs_no_guess_is_not_an_estimate (void)
{
  g_autoptr (CgAggregate) focused = filter (diamond, CG_FILTER_FOCUS, "copy");
  g_autoptr (CgAggregate) excluded = filter (diamond, CG_FILTER_EXCLUDE, "copy");
  g_autoptr (CgAggregate) hidden = filter (diamond, CG_FILTER_HIDE, "copy|page");

  g_assert_cmpint (cg_aggregate_get_total (focused, CG_NET, 0), ==, 400);
  cg_test_assert_rows (cg_function_table_new (excluded, NULL), "main 80/10 a 50/50 b 20/20");
  cg_test_assert_rows (cg_function_table_new (hidden, NULL), "main 480/10 a 350/350 b 120/120");
  g_assert_false (focused->has_estimated_costs || excluded->has_estimated_costs
                  || hidden->has_estimated_costs);
  g_assert_cmpuint (focused->warnings->len + excluded->warnings->len + hidden->warnings->len, ==,
                    0);
}

static void
test_a_hidden_function_passes_its_callees_to_the_calling_line (void)
{
  g_autoptr (CgAggregate) aggregate = filter (diamond, CG_FILTER_HIDE, "copy");

  cg_test_assert_rows (cg_top_down_new (aggregate, NULL),
                       "main 480/10 (a 350/275 (page 75/75) b 120/95 (page 25/25))");
  cg_test_assert_rows (cg_lines_new (aggregate, cg_test_function (aggregate, "a"), NULL, NULL),
                       "x.c:11 300/225 (page 75/0) x.c:10 50/50");
  g_assert_cmpint (get_calls (aggregate, "page"), ==, 8);
  g_assert_true (aggregate->has_estimated_costs);
}

static void
test_a_hidden_root_keeps_only_its_own_cost (void)
{
  g_autoptr (CgAggregate) aggregate = filter (diamond, CG_FILTER_HIDE, "main|copy|page");

  cg_test_assert_rows (cg_top_down_new (aggregate, NULL), "a 350/350 b 120/120 main 10/10");
}

static void
test_filters_reach_into_a_cycle (void)
{
  g_autoptr (CgAggregate) hidden = filter (cycle, CG_FILTER_HIDE, "each");
  g_autoptr (CgAggregate) excluded = filter (cycle, CG_FILTER_EXCLUDE, "visit");
  g_autoptr (CgAggregate) focused = filter (cycle, CG_FILTER_FOCUS, "visit");

  cg_test_assert_rows (cg_top_down_new (hidden, NULL),
                       "main 1111/1 (walk 1110/110 (visit 1000/600 (leaf 400/400)))");
  cg_test_assert_rows (cg_top_down_new (excluded, NULL), "main 111/1 (walk 110/10 (each 100/100))");
  cg_test_assert_rows (cg_top_down_new (focused, NULL),
                       "main 1000/0 (walk 1000/0 (each 1000/0 (visit 1000/600 (leaf 400/400))))");
  g_assert_cmpint (get_calls (hidden, "visit"), ==, 9);
  g_assert_true (hidden->has_estimated_costs && excluded->has_estimated_costs
                 && focused->has_estimated_costs);
}

/* Random stacks, written both as folded stacks and as the call graph that they make. With
 * @is_tree each function has one caller, and the graph loses nothing. */
static void
generate (guint32 seed, gboolean is_tree, gboolean has_cycles, GString *folded, GString *graph)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (seed);
  int parents[N_FUNCTIONS] = { -1 };

  for (int i = 1; i < N_FUNCTIONS; i++)
    parents[i] = g_rand_int_range (dice, 0, i);
  g_string_append (graph, "events: samples\n");
  for (guint stack = 0; stack < 12; stack++)
    {
      int cost = g_rand_int_range (dice, 1, 1000);
      int function = g_rand_int_range (dice, 0, N_FUNCTIONS);
      g_autoptr (GString) line = g_string_new (NULL);

      g_string_printf (line, "%c %d\n", 'a' + function, cost);
      g_string_append_printf (graph, "fn=%c\n1 %d\n", 'a' + function, cost);
      while (function > 0)
        {
          int caller = is_tree ? parents[function]
                               : g_rand_int_range (dice, 0, has_cycles ? N_FUNCTIONS : function);

          g_string_append_printf (graph, "fn=%c\ncfn=%c\ncalls=1 0\n1 %d\n", 'a' + caller,
                                  'a' + function, cost);
          g_string_prepend_c (g_string_prepend_c (line, ';'), 'a' + caller);
          function = caller;
        }
      g_string_append (folded, line->str);
    }
}

static gint64
get_cost (CgAggregate *aggregate, char letter, CgValue value)
{
  g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);

  for (guint32 row = 0; row < table->n; row++)
    if (cg_aggregate_get_function (aggregate, table->functions[row])->name[0] == letter)
      return cg_row_set_get (table, row, value, CG_NET, 0);
  return 0;
}

static char *
choose_pattern (guint32 seed)
{
  return g_strdup_printf ("[%c%c]", 'a' + seed % N_FUNCTIONS,
                          'a' + seed / N_FUNCTIONS % N_FUNCTIONS);
}

static void
test_a_graph_that_is_a_tree_gives_what_its_stacks_give (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GString) folded = g_string_new (NULL);
      g_autoptr (GString) graph = g_string_new (NULL);
      g_autofree char *pattern = choose_pattern (seed);

      generate (seed, TRUE, FALSE, folded, graph);
      for (CgFilterKind kind = CG_FILTER_FOCUS; kind <= CG_FILTER_HIDE; kind++)
        {
          g_autoptr (CgAggregate) exact = filter (folded->str, kind, pattern);
          g_autoptr (CgAggregate) estimate = filter (graph->str, kind, pattern);

          for (int letter = 'a'; letter < 'a' + N_FUNCTIONS; letter++)
            for (CgValue value = CG_SELF; value <= CG_INCLUSIVE; value++)
              g_assert_cmpint (get_cost (estimate, letter, value), ==,
                               get_cost (exact, letter, value));
        }
    }
}

/* Every function but the root gets from its callers just what it spends. */
static void
assert_is_balanced (CgAggregate *aggregate)
{
  g_autoptr (CgRowSet) roots = cg_top_down_new (aggregate, NULL);

  for (guint32 row = 0; row < roots->n; row++)
    g_assert_cmpstr (cg_aggregate_get_function (aggregate, roots->functions[row])->name, ==, "a");
}

static void
test_no_cost_is_lost_or_counted_twice (void)
{
  for (guint32 seed = 0; seed < 2 * N_SEEDS; seed++)
    {
      g_autoptr (GString) folded = g_string_new (NULL);
      g_autoptr (GString) graph = g_string_new (NULL);
      g_autofree char *pattern = choose_pattern (seed);
      g_autoptr (CgAggregate) whole = NULL;
      g_autoptr (CgAggregate) focused = NULL;
      g_autoptr (CgAggregate) excluded = NULL;
      g_autoptr (CgAggregate) hidden = NULL;
      gboolean has_cycles = seed >= N_SEEDS;

      generate (seed, FALSE, has_cycles, folded, graph);
      whole = cg_test_merge_text (graph->str, NULL, NULL);
      focused = filter (graph->str, CG_FILTER_FOCUS, pattern);
      excluded = filter (graph->str, CG_FILTER_EXCLUDE, pattern);
      hidden = filter (graph->str, CG_FILTER_HIDE, pattern);
      g_assert_cmpint (cg_aggregate_get_total (hidden, CG_NET, 0), ==,
                       cg_aggregate_get_total (whole, CG_NET, 0));
      for (int letter = 'a'; letter < 'a' + N_FUNCTIONS; letter++)
        {
          gboolean is_marked = strchr (pattern, letter) != NULL;

          g_assert_cmpint (get_cost (focused, letter, CG_SELF)
                               + get_cost (excluded, letter, CG_SELF),
                           ==, get_cost (whole, letter, CG_SELF));
          g_assert_cmpint (get_cost (excluded, letter, CG_SELF), >=, 0);
          if (is_marked)
            g_assert_cmpint (get_cost (excluded, letter, CG_INCLUSIVE), ==, 0);
          if (is_marked && letter != 'a')
            g_assert_cmpint (get_cost (hidden, letter, CG_INCLUSIVE), ==, 0);
          if (!has_cycles && !is_marked)
            g_assert_cmpint (get_cost (hidden, letter, CG_INCLUSIVE), ==,
                             get_cost (whole, letter, CG_INCLUSIVE));
        }
      if (!has_cycles)
        {
          assert_is_balanced (focused);
          assert_is_balanced (excluded);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/graph-filters/focus-takes-a-callers-share-of-what-it-calls",
                   test_focus_takes_a_callers_share_of_what_it_calls);
  g_test_add_func ("/graph-filters/focus-shares-a-callee-among-the-ways-to-it",
                   test_focus_shares_a_callee_among_the_ways_to_it);
  g_test_add_func ("/graph-filters/a-filter-that-needs-no-guess-is-not-an-estimate",
                   test_a_filter_that_needs_no_guess_is_not_an_estimate);
  g_test_add_func ("/graph-filters/a-hidden-function-passes-its-callees-to-the-calling-line",
                   test_a_hidden_function_passes_its_callees_to_the_calling_line);
  g_test_add_func ("/graph-filters/a-hidden-root-keeps-only-its-own-cost",
                   test_a_hidden_root_keeps_only_its_own_cost);
  g_test_add_func ("/graph-filters/filters-reach-into-a-cycle", test_filters_reach_into_a_cycle);
  g_test_add_func ("/graph-filters/a-graph-that-is-a-tree-gives-what-its-stacks-give",
                   test_a_graph_that_is_a_tree_gives_what_its_stacks_give);
  g_test_add_func ("/graph-filters/no-cost-is-lost-or-counted-twice",
                   test_no_cost_is_lost_or_counted_twice);
  return g_test_run ();
}
