/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The statistics of runs, against printed tables and examples that were worked out step by step. */

#include "analysis/statistics/cg-student.h"
#include "analysis/statistics/cg-verdict.h"

#include <math.h>

#define COSTS(...)                                                                                 \
  (const double[]) { __VA_ARGS__ }

static void
test_student_agrees_with_the_tables (void)
{
  const struct
  {
    guint freedom;
    double chance;
    double bound;
  } rows[] = {
    { 1, 0.05, 12.706 },  { 2, 0.05, 4.303 },  { 3, 0.01, 5.841 },    { 8, 0.05, 2.306 },
    { 12, 0.001, 4.318 }, { 29, 0.05, 2.045 }, { 1000, 0.05, 1.962 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_assert_cmpfloat_with_epsilon (cg_student_get_bound (rows[i].chance, rows[i].freedom),
                                      rows[i].bound, 0.001);
      g_assert_cmpfloat_with_epsilon (cg_student_get_chance (-rows[i].bound, rows[i].freedom),
                                      rows[i].chance, rows[i].chance / 100);
    }
}

/* The bounds are 0.01, 0.02, 0.03, 0.04 and 0.05. The third chance keeps its own, and takes the
 * second along. */
static void
test_the_discovery_threshold_is_the_last_bound_kept (void)
{
  double some[] = { 0.5, 0.025, 0.001, 0.028, 0.045 };
  double none[] = { 0.5, 0.2, 0.3, 0.4, 0.6 };

  g_assert_cmpfloat_with_epsilon (cg_find_discovery_threshold (some, 5, 0.05), 0.03, 1e-12);
  g_assert_cmpfloat_with_epsilon (cg_find_discovery_threshold (none, 5, 0.05), 0.01, 1e-12);
}

static CgJudgement
judge (CgNoise noise, const double *after, const double *before)
{
  cg_noise_set_bounds (&noise, 6, 0.05);
  return cg_judge (&noise, &(CgRunCosts){ { after, before }, { 3, 3 } });
}

/* The runs vary less than counting does, so the variance is 1 / 125. The error is the root of 2/3
 * of that, 0.07303, and ln (150.5 / 100.5) is 0.40381. With 8 degrees of freedom the margin is
 * 0.16841, so the newer mean lies between 150.5 * exp (∓0.16841) - 0.5, which are 126.67 and
 * 177.60. */
static void
test_a_sampled_change (void)
{
  CgJudgement result =
      judge ((CgNoise){ 1000, 1, .prior_freedom = 4 }, COSTS (149, 150, 151), COSTS (99, 100, 101));

  g_assert_cmpint (result.verdict, ==, CG_VERDICT_CHANGED);
  g_assert_cmpfloat_with_epsilon (result.statistic, 5.529, 0.001);
  g_assert_cmpfloat_with_epsilon (result.low, 26.67, 0.01);
  g_assert_cmpfloat_with_epsilon (result.high, 77.60, 0.01);
}

/* Both variances are 100, so the error is 8.165 and the margin 2.776 times that. The effect is one
 * standard deviation, and 9 runs a side give 2.121 against the bound 2.120. */
static void
test_negative_costs_are_compared_as_they_are (void)
{
  CgJudgement result = judge ((CgNoise){ 100 }, COSTS (0, 10, 20), COSTS (-10, 0, 10));

  g_assert_cmpint (result.verdict, ==, CG_VERDICT_UNCLEAR);
  g_assert_cmpfloat_with_epsilon (result.low, -12.67, 0.01);
  g_assert_cmpfloat_with_epsilon (result.high, 32.67, 0.01);
  g_assert_cmpuint (cg_judgement_count_runs_needed (&result, (const guint[]){ 3, 3 }), ==, 9);
}

static void
test_a_change_must_be_large_enough_to_matter (void)
{
  const CgNoise exact = { 10000, .is_exact = TRUE };

  g_assert_cmpint (judge (exact, COSTS (1050, 1050, 1050), COSTS (1000, 1000, 1000)).verdict, ==,
                   CG_VERDICT_CHANGED);
  g_assert_cmpint (judge (exact, COSTS (1049, 1049, 1049), COSTS (1000, 1000, 1000)).verdict, ==,
                   CG_VERDICT_UNCHANGED);
  g_assert_cmpint (judge (exact, COSTS (10, 10, 10), COSTS (1, 1, 1)).verdict, ==,
                   CG_VERDICT_UNCHANGED);
  g_assert_cmpint (judge (exact, COSTS (10, 10, 10), COSTS (0, 0, 0)).verdict, ==,
                   CG_VERDICT_CHANGED);
}

static void
test_counting_explains_small_differences (void)
{
  g_assert_true (cg_is_within_counting_noise (6, 1, 1));
  g_assert_false (cg_is_within_counting_noise (7, 1, 1));
  g_assert_true (cg_is_within_counting_noise (6000, 1000, 1000));
}

static void
test_an_outlier_is_far_from_close_fellows (void)
{
  g_assert_cmpuint (cg_find_outlier (COSTS (100, 102, 160, 98), 4), ==, 2);
  g_assert_cmpuint (cg_find_outlier (COSTS (100, 100, 105, 100), 4), ==, CG_NONE);
  g_assert_cmpuint (cg_find_outlier (COSTS (100, 130, 160, 70), 4), ==, CG_NONE);
  g_assert_cmpuint (cg_find_outlier (COSTS (100, 102, 160), 3), ==, CG_NONE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/statistics/student-agrees-with-the-tables",
                   test_student_agrees_with_the_tables);
  g_test_add_func ("/statistics/the-discovery-threshold-is-the-last-bound-kept",
                   test_the_discovery_threshold_is_the_last_bound_kept);
  g_test_add_func ("/statistics/a-sampled-change", test_a_sampled_change);
  g_test_add_func ("/statistics/negative-costs-are-compared-as-they-are",
                   test_negative_costs_are_compared_as_they_are);
  g_test_add_func ("/statistics/a-change-must-be-large-enough-to-matter",
                   test_a_change_must_be_large_enough_to_matter);
  g_test_add_func ("/statistics/counting-explains-small-differences",
                   test_counting_explains_small_differences);
  g_test_add_func ("/statistics/an-outlier-is-far-from-close-fellows",
                   test_an_outlier_is_far_from_close_fellows);
  return g_test_run ();
}
