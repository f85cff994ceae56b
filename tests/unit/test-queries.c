/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Formulas, and queries that do not suit a profile. */

#include "analysis/query/cg-query-variant.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "support/cg-test-samples.h"
#include "unit/cg-test-engine.h"

#define CACHE                                                                                      \
  "events: Ir I1mr D1mr D1mw cpu-clock Time_(10ns)\nevent: Two = 2 Ir + Absent\nfn=a\n0 100 1 2 "  \
  "3 7 5\nfn=b\n0 10 0 0 20 0 1\n"

static gint64
get_total (const CgAggregate *aggregate, const char *name)
{
  g_assert_cmpuint (cg_metrics_find (&aggregate->metrics, name), !=, CG_NONE);
  return cg_aggregate_get_total (aggregate, CG_NET, cg_metrics_find (&aggregate->metrics, name));
}

static void
assert_refused (const char *text, const CgQuery *query, const char *pattern)
{
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);
  g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (profile, NULL, NULL, NULL, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_null (cg_aggregate_new (profile_set, query, NULL, &error));
  if (!g_pattern_match_simple (pattern, error->message))
    g_error ("\"%s\" does not match \"%s\"", error->message, pattern);
}

static void
test_presets_follow_the_events (void)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (CACHE, NULL, NULL);

  g_assert_cmpint (get_total (aggregate, "Two"), ==, 220);
  g_assert_cmpint (get_total (aggregate, "L1m"), ==, 26);
  g_assert_cmpint (get_total (aggregate, "CEst"), ==, 370);
  g_assert_cmpuint (cg_metrics_find (&aggregate->metrics, "LLm"), ==, CG_NONE);
}

static void
test_formulas_are_summed (void)
{
  static const struct
  {
    const char *formula;
    gint64 total;
  } cases[] = {
    { "x=Ir", 110 },           { " x = -Ir + 2 * D1mw ", -64 }, { "x=3L1m-Two", -142 },
    { "x=cpu-clock-I1mr", 6 }, { "x=2 Time_(10ns)", 12 },       { "x=Ir-Ir", 0 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (CgQuery) query = cg_query_new ();
      g_autoptr (CgAggregate) aggregate = NULL;

      g_ptr_array_add (query->formulas, g_strdup (cases[i].formula));
      aggregate = cg_test_merge_text (CACHE, NULL, query);
      g_assert_cmpint (get_total (aggregate, "x"), ==, cases[i].total);
    }
}

static void
test_difference_is_measured_by_its_sizes (void)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = NULL;

  /* 85 in one function and -90 in the other. */
  g_ptr_array_add (query->formulas, g_strdup ("L1m=Ir-5 D1mw"));
  aggregate = cg_test_merge_text (CACHE, NULL, query);
  g_assert_cmpint (get_total (aggregate, "L1m"), ==, -5);
  g_assert_cmpint (
      cg_aggregate_get_whole (aggregate, CG_NET, cg_metrics_find (&aggregate->metrics, "L1m")), ==,
      175);
}

static void
test_formula_keeps_a_common_unit (void)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = NULL;

  g_ptr_array_add (query->formulas, g_strdup ("freed=allocated-leaked"));
  g_ptr_array_add (query->formulas, g_strdup ("mixed=freed+allocations"));
  aggregate = cg_test_merge_text (cg_test_heap, NULL, query);
  g_assert_cmpint (get_total (aggregate, "mixed"), ==, 2003);
  g_assert_cmpint (cg_aggregate_get_metric (aggregate, 5)->unit, ==, CG_UNIT_BYTES);
  g_assert_cmpint (cg_aggregate_get_metric (aggregate, 6)->unit, ==, CG_UNIT_COUNT);
}

static void
test_bad_formula_names_the_cause (void)
{
  static const char *const cases[][2] = {
    { "Ir+Dr", "*needs a name and a formula*" },
    { "=Ir", "*needs a name and a formula*" },
    { "Ir=D1mr", "The profile measures “Ir” itself*" },
    { "x=", "*character 1: expected the name of a metric" },
    { "x=Ir +", "*character 5: expected the name of a metric" },
    { "x=Ir + Drr", "Formula “Ir + Drr”, character 6: there is no metric “Drr”" },
    { "x=x", "*there is no metric “x”" },
    { "x=Ir*2", "*character 3: expected + or -; a factor goes before its metric" },
    { "x=1.5 Ir", "*character 2: a factor must be a whole number" },
    { "x=99999999999999999999 Ir", "*the factor is too large" },
    { "x=9223372036854775807 Two", "*the factor is too large" },
    { "x=9223372036854775807 Ir", "*does not fit into 64 bits" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (CgQuery) query = cg_query_new ();

      g_ptr_array_add (query->formulas, g_strdup (cases[i][0]));
      assert_refused (CACHE, query, cases[i][1]);
    }
}

static void
test_unsuitable_filter_is_refused (void)
{
  g_autoptr (CgQuery) query = cg_query_new ();

  query->ranges[CG_AFTER].until = 5;
  assert_refused ("a;b 1\n", query, "*holds no times*");
  query->ranges[CG_AFTER].from = 5;
  assert_refused (cg_test_heap, query, "*ends before it begins");
  cg_query_clear_filters (query);
  cg_query_add_filter (query, CG_FILTER_FOCUS, CG_MATCH_PATTERN, "a(");
  assert_refused (CACHE, query, "*a(*");
  assert_refused ("a;b 1\n", query, "*a(*");
  cg_query_clear_filters (query);
  cg_query_add_filter (query, CG_FILTER_THREAD, CG_MATCH_NAME, "7");
  assert_refused ("a;b 1\n", query, "The profile has no thread “7”");
}

static void
test_levels_are_changes_in_a_range (void)
{
  static const char *const titles[][3] = { { "peak", "Peak", "Peak Growth" },
                                           { "leaked", "Leaked", "Net Change" },
                                           { "leaked_allocations", "Leaked Allocations",
                                             "Net Allocations" } };
  CgBuilder *builder = cg_builder_new ();
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (CgQuery) query = cg_query_new ();

  cg_builder_append_heap (builder);
  cg_builder_standard_metric (builder, CG_ROLE_LEAKED_COUNT);
  profile = cg_test_finish (builder);
  query->ranges[CG_BEFORE].from = 1;
  for (query->side = CG_AFTER; query->side <= CG_BEFORE; query->side++)
    {
      g_autoptr (CgAggregate) aggregate = cg_test_merge (profile, profile, query);

      for (guint i = 0; i < G_N_ELEMENTS (titles); i++)
        g_assert_cmpstr (
            cg_aggregate_get_metric (aggregate, cg_metrics_find (&aggregate->metrics, titles[i][0]))
                ->title,
            ==, titles[i][1 + query->side]);
    }
}

static void
test_unknown_term_of_a_file_warns (void)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (
      "events: A\nevent: Early = A + Late\nevent: Late = 3 A\nfn=f\n1 5\n", NULL, NULL);

  g_assert_cmpint (get_total (aggregate, "Early"), ==, 5);
  g_assert_cmpint (get_total (aggregate, "Late"), ==, 15);
  g_assert_cmpuint (aggregate->warnings->len, ==, 1);
  g_assert_true (g_pattern_match_simple ("*count as 0*“Early”*no metric “Late”",
                                         aggregate->warnings->pdata[0]));
}

static void
test_a_formula_converts_the_scales_of_its_terms (void)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = NULL;

  g_ptr_array_add (query->formulas, g_strdup ("both=a(ms)+b(ns)"));
  aggregate = cg_test_merge_text ("events: a(ms) b(ns)\nfn=f\n0 2 5\n", NULL, query);
  g_assert_cmpint (get_total (aggregate, "both"), ==, 2000005);
  g_assert_cmpstr (cg_metric_get_unit_name (&cg_vec_last (&aggregate->metrics.list)), ==,
                   "nanoseconds");
}

static void
test_a_query_survives_being_a_variant (void)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgQuery) copy = NULL;
  g_autoptr (GVariant) packed = NULL;
  g_autoptr (GVariant) parsed = NULL;
  g_autoptr (GVariant) later = g_variant_ref_sink (g_variant_new_parsed ("(uint32 2, @a{sv} {})"));
  g_autofree char *text = NULL;

  query->ranges[CG_BEFORE] = (CgRange){ 5, 9 };
  query->side = CG_BEFORE;
  query->collapses_recursion = query->normalizes = TRUE;
  g_ptr_array_add (query->formulas, g_strdup ("x=2 Ir"));
  cg_query_add_filter (query, CG_FILTER_THREAD, CG_MATCH_NAME, "not UTF-8: \xff");
  cg_query_add_function_filter (query, CG_FILTER_HIDE,
                                &(CgFunctionKey){ "f", "/lib/a.so", NULL, "a.js:1:2" });
  packed = g_variant_ref_sink (cg_query_to_variant (query));
  text = g_variant_print (packed, TRUE);
  parsed = g_variant_parse (NULL, text, NULL, NULL, NULL);
  copy = cg_query_from_variant (parsed);
  g_assert_true (cg_query_equal (query, copy));
  g_assert_null (cg_query_from_variant (later));
}

static void
test_indirect_recursion_is_collapsed (void)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = NULL;

  query->collapses_recursion = TRUE;
  aggregate = cg_test_merge_text ("m;a;b;a;b;c 4\nm;a;b;a;c 2\nm;a;a;b 1\n", NULL, query);
  cg_test_assert_rows (cg_top_down_new (aggregate, NULL), "m 7/0 (a 7/0 (b 5/1 (c 4/4) c 2/2))");
}

/* One sample that waits from 100 to 500, in a recording that starts at 0. */
static CgProfile *
make_wait (void)
{
  CgBuilder *builder = cg_builder_new ();
  guint count = cg_builder_standard_metric (builder, CG_ROLE_SAMPLE_COUNT);
  guint duration = cg_builder_standard_metric (builder, CG_ROLE_DURATION);
  CgSymbol symbol = { cg_builder_function (builder, cg_builder_string (builder, "wait", -1), 0, 0,
                                           0) };
  CgSiteId site = cg_builder_site (builder, CG_NONE, cg_builder_symbol_frame (builder, &symbol));
  guint32 sample = cg_builder_append_sample (
      builder, cg_builder_stack (builder, site, cg_builder_only_track (builder)), 100);

  cg_builder_note_time (builder, 0);
  cg_builder_end_sample (builder, sample, 500);
  cg_builder_add_sample_cost (builder, sample, count, 1);
  cg_builder_add_sample_cost (builder, sample, duration, 400);
  return cg_test_finish (builder);
}

static void
test_a_range_cuts_the_time_of_an_interval (void)
{
  static const struct
  {
    CgRange range;
    gint64 count, duration;
  } cases[] = { { { 0, 100 }, 0, 0 },
                { { 0, 250 }, 1, 150 },
                { { 250, G_MAXINT64 }, 0, 250 },
                { { 200, 300 }, 0, 100 } };
  g_autoptr (CgProfile) profile = make_wait ();

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (CgQuery) query = cg_query_new ();
      g_autoptr (CgAggregate) aggregate = NULL;

      query->ranges[CG_AFTER] = cases[i].range;
      aggregate = cg_test_merge (profile, NULL, query);
      g_assert_cmpint (get_total (aggregate, "samples"), ==, cases[i].count);
      g_assert_cmpint (get_total (aggregate, "duration"), ==, cases[i].duration);
    }
}

static void
test_range_cuts_a_speedscope_span (void)
{
  g_autofree char *json = cg_test_json (
      "{'shared':{'frames':[{'name':'a'},{'name':'b'}]},'profiles':[{'type':'sampled','unit':"
      "'nanoseconds','samples':[[0],[1]],'weights':[10,1]}],"
      "'$schema':'https://www.speedscope.app/file-format-schema.json'}");
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = NULL;

  query->ranges[CG_AFTER] = (CgRange){ 5, 11 };
  aggregate = cg_test_merge_text (json, NULL, query);
  g_assert_cmpint (cg_aggregate_get_total (aggregate, CG_AFTER, 0), ==, 6);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/queries/presets-follow-the-events", test_presets_follow_the_events);
  g_test_add_func ("/queries/formulas-are-summed", test_formulas_are_summed);
  g_test_add_func ("/queries/difference-is-measured-by-its-sizes",
                   test_difference_is_measured_by_its_sizes);
  g_test_add_func ("/queries/formula-keeps-a-common-unit", test_formula_keeps_a_common_unit);
  g_test_add_func ("/queries/bad-formula-names-the-cause", test_bad_formula_names_the_cause);
  g_test_add_func ("/queries/unsuitable-filter-is-refused", test_unsuitable_filter_is_refused);
  g_test_add_func ("/queries/levels-are-changes-in-a-range", test_levels_are_changes_in_a_range);
  g_test_add_func ("/queries/unknown-term-of-a-file-warns", test_unknown_term_of_a_file_warns);
  g_test_add_func ("/queries/a-formula-converts-the-scales-of-its-terms",
                   test_a_formula_converts_the_scales_of_its_terms);
  g_test_add_func ("/queries/a-query-survives-being-a-variant",
                   test_a_query_survives_being_a_variant);
  g_test_add_func ("/queries/indirect-recursion-is-collapsed",
                   test_indirect_recursion_is_collapsed);
  g_test_add_func ("/queries/a-range-cuts-the-time-of-an-interval",
                   test_a_range_cuts_the_time_of_an_interval);
  g_test_add_func ("/queries/range-cuts-a-speedscope-span", test_range_cuts_a_speedscope_span);
  return g_test_run ();
}
