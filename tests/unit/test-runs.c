/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Repeated runs: their means and verdicts in every kind of row, and seeded simulations of noise. */

#include "analysis/aggregate/cg-track-totals.h"
#include "analysis/code/cg-durations.h"
#include "analysis/code/cg-lines.h"
#include "analysis/layout/cg-timeline.h"
#include "analysis/rows/cg-row-verdict.h"
#include "analysis/rows/tables/cg-callers-callees.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/trees/cg-bottom-up.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "model/cg-sum.h"
#include "report/cg-describe-runs.h"
#include "unit/cg-test-engine.h"

#include <math.h>

#define TEXTS(...)                                                                                 \
  (const char *const[]) { __VA_ARGS__, NULL }

static CgProfile *
sum_texts (const char *const *texts)
{
  g_autoptr (CgBuilder) sum = cg_builder_new ();

  for (; *texts != NULL; texts++)
    {
      g_autoptr (CgProfile) profile = cg_test_load (*texts, -1);

      g_assert_true (cg_sum_add (sum, profile, NULL, NULL));
    }
  return cg_builder_finish (sum, NULL);
}

/* @query may be NULL. */
static CgAggregate *
compare_runs (const char *const *after, const char *const *before, const CgQuery *query)
{
  g_autoptr (CgProfile) newer = sum_texts (after);
  g_autoptr (CgProfile) base = sum_texts (before);
  g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (newer, base, NULL, NULL, NULL);
  g_autoptr (CgQuery) plain = cg_query_new ();

  profile_set->are_runs = TRUE;
  return cg_aggregate_new (profile_set, query ?: plain, NULL, NULL);
}

/* Takes @taken. Its first row's inclusive cost in each run must be @expected, as "AFTER… /
 * BEFORE…". */
static void
assert_runs (CgRowSet *taken, const char *expected)
{
  g_autoptr (CgRowSet) rows = taken;
  g_auto (CgRunValues) values = cg_row_collect_runs (rows, 0, CG_INCLUSIVE, 0);
  GString *text = g_string_new (NULL);

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    for (guint run = 0; run < values.runs.n[side]; run++)
      g_string_append_printf (text, "%s%.0f",
                              run > 0             ? " "
                              : side == CG_BEFORE ? " / "
                                                  : "",
                              values.runs.costs[side][run]);
  cg_test_assert_text (g_string_free (text, FALSE), expected);
}

static void
assert_every_kind_of_row (CgAggregate *aggregate, const char *expected)
{
  CgFunctionId outer = cg_test_function (aggregate, "main");

  assert_runs (cg_function_table_new (aggregate, NULL), expected);
  assert_runs (cg_top_down_new (aggregate, NULL), expected);
  assert_runs (cg_callers_callees_new (aggregate, outer, CG_TOP_DOWN, NULL), expected);
  assert_runs (cg_lines_new (aggregate, outer, NULL, NULL), expected);
}

static void
test_stacks_are_filtered_before_they_are_judged (void)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = NULL;

  cg_query_add_filter (query, CG_FILTER_EXCLUDE, CG_MATCH_NAME, "idle");
  aggregate = compare_runs (TEXTS ("main;f 10\nmain;idle 900\n", "main;f 21\n"),
                            TEXTS ("main;f 3\n", "main;idle 7\n", "main;f 6\n"), query);
  assert_every_kind_of_row (aggregate, "10 21 / 3 0 6");
  assert_runs (cg_bottom_up_new (aggregate, NULL), "10 21 / 3 0 6");
  g_assert_cmpint (cg_aggregate_get_total (aggregate, CG_AFTER, 0), ==, 16);
  g_assert_cmpint (cg_aggregate_get_total (aggregate, CG_NET, 0), ==, 13);
}

#define GRAPH(calls, cost)                                                                         \
  "events: Ir\nfn=main\ncfn=f\ncalls=" #calls " 5\n2 " #cost "\nfn=f\n5 " #cost "\n"

static void
test_call_graphs_have_runs_too (void)
{
  g_autoptr (CgQuery) query = cg_query_new ();

  for (guint round = 0; round < 2; round++)
    {
      g_autoptr (CgAggregate) aggregate = compare_runs (
          TEXTS (GRAPH (1, 40), GRAPH (1, 50)), TEXTS (GRAPH (1, 10), GRAPH (1, 20)), query);

      assert_every_kind_of_row (aggregate, "40 50 / 10 20");
      cg_query_add_filter (query, CG_FILTER_FOCUS, CG_MATCH_NAME, "f");
    }
}

static void
assert_cause (const char *after, CgCause expected)
{
  g_autoptr (CgAggregate) aggregate =
      compare_runs (TEXTS (after, after, after), TEXTS (GRAPH (10, 100), GRAPH (10, 100)), NULL);
  g_autoptr (CgRowSet) functions = cg_function_table_new (aggregate, NULL);
  g_autoptr (CgRanker) ranker = cg_ranker_new (functions);
  g_autoptr (GArray) ranks = cg_ranker_rank (ranker, 0, CG_RANK_INCREASES, CG_NONE, 5);

  g_assert_cmpuint (ranks->len, ==, 1);
  g_assert_cmpuint (g_array_index (ranks, CgRank, 0).function, ==,
                    cg_test_function (aggregate, "f"));
  g_assert_cmpint (g_array_index (ranks, CgRank, 0).cause, ==, expected);
}

static void
test_an_increase_is_listed_once_with_its_cause (void)
{
  assert_cause (GRAPH (40, 400), CG_CAUSE_CALL_COUNT);
  assert_cause (GRAPH (10, 400), CG_CAUSE_CALL_COST);
  assert_cause (GRAPH (20, 400), CG_CAUSE_BOTH);
}

static void
assert_outcome (const char *const *after, const char *const *before, const char *expected)
{
  g_autoptr (CgAggregate) aggregate = compare_runs (after, before, NULL);

  cg_test_assert_text (cg_describe_outcome (aggregate, 0), expected);
}

static void
test_the_outcome_is_one_sentence (void)
{
  const char *const *base = TEXTS ("f 9990\n", "f 10000\n", "f 10010\n");

  assert_outcome (TEXTS ("f 4590\n", "f 4600\n", "f 4610\n"), base,
                  "Faster by 54% (53 to 55%), 3 runs against 3");
  assert_outcome (base, base,
                  "No change beyond noise; one over 3% would have shown, 3 runs against 3");
  assert_outcome (TEXTS ("f 10\n"), TEXTS ("f 9000\n"), "Too few runs to tell");
  assert_outcome (TEXTS ("events: A B\nfn=f\n1 5 30\n", "events: A B\nfn=f\n1 5 30\n"),
                  TEXTS ("events: A B\nfn=f\n1 5 20\n"),
                  "No change; B up by 50%, 2 runs against 1");
}

static void
test_real_changes_sort_first (void)
{
  g_autoptr (CgAggregate) aggregate = compare_runs (
      TEXTS ("wild 9000\ncalm 2010\n", "wild 100\ncalm 1990\n", "wild 5900\ncalm 2000\n"),
      TEXTS ("wild 2000\ncalm 990\n", "wild 100\ncalm 1000\n", "wild 900\ncalm 1010\n"), NULL);

  cg_test_assert_rows (cg_function_table_new (aggregate, NULL), "calm 1000/1000 wild 4000/4000");
}

static void
test_durations_are_compared_by_quantile (void)
{
  g_autofree char *after = cg_test_trace ("1 f 0 10;1 f 20 30;1 f 40 1040");
  g_autofree char *before = cg_test_trace ("1 f 0 20;1 f 30 60;1 f 70 110");
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (after, before, NULL);
  CgDurations durations = cg_durations_measure (aggregate, cg_test_function (aggregate, "f"), NULL);

  g_assert_cmpint (durations.medians[CG_AFTER], ==, 10);
  g_assert_cmpint (durations.medians[CG_BEFORE], ==, 30);
  g_assert_cmpint (durations.slow_ends[CG_AFTER], ==, 1000);
  g_assert_cmpint (durations.slow_ends[CG_BEFORE], ==, 40);
  g_assert_cmpfloat_with_epsilon (durations.shares[CG_AFTER][0], 2.0 / 3, 1e-9);
  g_assert_cmpfloat_with_epsilon (durations.shares[CG_AFTER][CG_DURATION_BINS - 1], 1.0 / 3, 1e-9);
}

/* Simulations */

static double
roll_normal (GRand *dice)
{
  double radius = sqrt (-2 * log (1 - g_rand_double (dice)));

  return radius * cos (2 * G_PI * g_rand_double (dice));
}

/* Five runs of 100 functions, of which the i-th has 5,000 / i samples. Each run as a whole varies
 * by
 * @drift, and each function by 3% beyond its counting noise. "f8" holds 2.4%, and takes @factor as
 * long. */
static GStrv
simulate (GRand *dice, double drift, double factor)
{
  GStrv texts = g_new0 (char *, 6);

  for (guint run = 0; run < 5; run++)
    {
      double speed = exp (drift * roll_normal (dice));
      GString *text = g_string_new (NULL);

      for (guint i = 1; i <= 100; i++)
        {
          double mean =
              5000.0 / i * speed * exp (0.03 * roll_normal (dice)) * (i == 8 ? factor : 1);

          g_string_append_printf (text, "main;f%u %.0f\n", i,
                                  fmax (mean + sqrt (mean) * roll_normal (dice), 0));
        }
      texts[run] = g_string_free (text, FALSE);
    }
  return texts;
}

/* In how many of 100 comparisons the function @name, or any if that is NULL, is said to have
 * changed. */
static guint
count_findings (double drift, double factor, const char *name)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (16);
  guint n_findings = 0;

  for (guint round = 0; round < 100; round++)
    {
      g_auto (GStrv) after = simulate (dice, drift, factor);
      g_auto (GStrv) before = simulate (dice, drift, 1);
      g_autoptr (CgAggregate) aggregate =
          compare_runs ((const char *const *) after, (const char *const *) before, NULL);
      g_autoptr (CgRowSet) functions = cg_function_table_new (aggregate, NULL);
      gboolean has_found = FALSE;

      for (guint32 row = 0; row < functions->n; row++)
        if (name == NULL || functions->functions[row] == cg_test_function (aggregate, name))
          has_found |= cg_row_judge (functions, row, CG_INCLUSIVE, 0).verdict == CG_VERDICT_CHANGED;
      n_findings += has_found;
    }
  return n_findings;
}

static void
test_noise_seldom_accuses_a_function (void)
{
  g_assert_cmpuint (count_findings (0, 1, NULL), <=, 10);
  g_assert_cmpuint (count_findings (0.1, 1, NULL), <=, 10);
}

static void
test_a_slowdown_is_found (void)
{
  g_assert_cmpuint (count_findings (0, 1.3, "f8"), >=, 90);
  g_assert_cmpuint (count_findings (0.1, 1.3, "f8"), >=, 90);
}

/* One block is held from 1 ms to 10 ms, so the leak that picks the scale is 0. */
static void
test_timeline_shows_the_mean (void)
{
#define HEAP(events) "v 10400 3\ns 4 /app\ns 4 main\ni 10 1 2\nt 1 0\na 3e8 1\nc 1\n" events
  static const char brief[] = HEAP ("+ 0\nc a\n- 0\nc 14\n");
  static const char late[] = HEAP ("c 1e\n+ 0\n- 0\n");
  static const char lasting[] = HEAP ("c 3e8\n");
  g_autoptr (CgAggregate) runs =
      compare_runs (TEXTS (brief, brief), TEXTS (brief, brief, brief), NULL);
  g_autoptr (CgTimeline) mean = cg_timeline_new (runs, CG_HEAP_LEAKED, CG_WHOLE_RANGE, NULL);
  g_autoptr (CgProfile) parts = sum_texts (TEXTS (late, lasting));
  g_autoptr (CgAggregate) sum = cg_test_merge (parts, NULL, NULL);
  g_autoptr (CgTimeline) levels = cg_timeline_new (sum, CG_HEAP_PEAK, CG_WHOLE_RANGE, NULL);

  g_assert_cmpfloat_with_epsilon (cg_series_get_max (&mean->totals[CG_AFTER]), 1000, 1e-6);
  g_assert_cmpfloat_with_epsilon (cg_series_get_max (&mean->totals[CG_BEFORE]), 1000, 1e-6);
  /* What a short process freed at its end is not drawn up to the end of a long one. */
  g_assert_cmpfloat (cg_series_get_max (&levels->totals[CG_AFTER]), ==, 1000);
  g_assert_cmpfloat (levels->totals[CG_AFTER].points[300], ==, 0);
}

static void
test_threads_go_by_their_names (void)
{
#define THREAD(id, length)                                                                         \
  "[{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":" #id                                 \
  ",\"args\":{\"name\":\"worker\"}},"                                                              \
  "{\"ph\":\"X\",\"pid\":1,\"tid\":" #id ",\"ts\":0,\"dur\":" #length ",\"name\":\"f\"}]"
  g_autoptr (CgAggregate) runs =
      compare_runs (TEXTS (THREAD (7, 10), THREAD (8, 20)), TEXTS (THREAD (9, 1)), NULL);
  g_autoptr (CgTrackTotals) totals = cg_track_totals_new (runs);
  const GArray *threads = totals->lists[CG_FILTER_THREAD];

  g_assert_cmpuint (threads->len, ==, 1);
  g_assert_cmpstr (g_array_index (threads, CgTrackGroup, 0).key, ==, "worker");
  g_assert_cmpint (g_array_index (threads, CgTrackGroup, 0).totals[0], ==, 15000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/runs/stacks-are-filtered-before-they-are-judged",
                   test_stacks_are_filtered_before_they_are_judged);
  g_test_add_func ("/runs/call-graphs-have-runs-too", test_call_graphs_have_runs_too);
  g_test_add_func ("/runs/an-increase-is-listed-once-with-its-cause",
                   test_an_increase_is_listed_once_with_its_cause);
  g_test_add_func ("/runs/the-outcome-is-one-sentence", test_the_outcome_is_one_sentence);
  g_test_add_func ("/runs/real-changes-sort-first", test_real_changes_sort_first);
  g_test_add_func ("/runs/durations-are-compared-by-quantile",
                   test_durations_are_compared_by_quantile);
  g_test_add_func ("/runs/noise-seldom-accuses-a-function", test_noise_seldom_accuses_a_function);
  g_test_add_func ("/runs/a-slowdown-is-found", test_a_slowdown_is_found);
  g_test_add_func ("/runs/timeline-shows-the-mean", test_timeline_shows_the_mean);
  g_test_add_func ("/runs/threads-go-by-their-names", test_threads_go_by_their_names);
  return g_test_run ();
}
