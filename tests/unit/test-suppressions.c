/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Suppressions in the formats that are not heaptrack's, and the reach of the built-in ones. */
#include "analysis/query/cg-suppressions.h"
#include "unit/cg-test-engine.h"

#define LOADER "/lib/ld-linux-x86-64.so.2 "
#define LIBC "/lib/libc.so.6 "
#define GLIB "/lib/libglib-2.0.so.0 "
#define APP "/app "

/* A profile with one stack, of frames given as "MODULE FUNCTION", which leaks 2 blocks of 25 bytes.
 * The costs are a sample's if @is_timed, as in a Perfetto trace, and else have no time. */
static CgProfile *
make_leak (const char *const *frames, gboolean is_timed)
{
  CgBuilder *builder = cg_builder_new ();
  const guint metrics[] = { cg_builder_standard_metric (builder, CG_ROLE_LEAKED_BYTES),
                            cg_builder_standard_metric (builder, CG_ROLE_LEAKED_COUNT),
                            cg_builder_standard_metric (builder, CG_ROLE_ALLOCATED_BYTES) };
  const gint64 costs[] = { 50, 2, 50 };
  CgSiteId site = CG_NONE;
  CgStackId stack;

  for (guint i = 0; frames[i] != NULL; i++)
    {
      const char *blank = strchr (frames[i], ' ');
      CgSymbol symbol = { cg_builder_function (
          builder, cg_builder_string (builder, blank + 1, -1),
          cg_builder_string (builder, frames[i], blank - frames[i]), CG_NO_STRING, CG_NO_STRING) };

      site = cg_builder_site (builder, site, cg_builder_symbol_frame (builder, &symbol));
    }
  stack = cg_builder_stack (builder, site, cg_builder_only_track (builder));
  if (is_timed)
    cg_builder_append_sample (builder, stack, 0);
  for (guint i = 0; i < G_N_ELEMENTS (metrics); i++)
    if (is_timed)
      cg_builder_add_sample_cost (builder, 0, metrics[i], costs[i]);
    else
      cg_builder_add_cost (builder, stack, metrics[i], costs[i]);
  return cg_test_finish (builder);
}

static void
assert_suppressed (gboolean is_suppressed, const char *rule, const char *const *frames)
{
  for (gboolean is_timed = FALSE; is_timed <= TRUE; is_timed++)
    {
      g_autoptr (CgProfile) profile = make_leak (frames, is_timed);
      g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (profile, NULL, NULL, NULL, NULL);
      g_autoptr (CgQuery) query = cg_query_new ();
      g_autoptr (CgAggregate) aggregate = NULL;

      if (rule != NULL)
        g_ptr_array_add (query->suppressions, g_strdup (rule));
      aggregate = cg_aggregate_new (profile_set, query, NULL, NULL);
      g_assert_cmpint (cg_aggregate_get_total (aggregate, CG_NET, 0), ==, is_suppressed ? 0 : 50);
      g_assert_cmpint (cg_aggregate_get_total (aggregate, CG_NET, 1), ==, is_suppressed ? 0 : 2);
      g_assert_cmpint (cg_aggregate_get_total (aggregate, CG_NET, 2), ==, 50);
      g_assert_cmpint (cg_suppressions_sum_bytes (aggregate->sides[0].stack_costs.suppressions), ==,
                       is_suppressed ? 50 : 0);
    }
}

#define STACK(...) ((const char *const[]){ APP "main", __VA_ARGS__, NULL })

static void
test_rules_apply_to_every_leak_metric (void)
{
  assert_suppressed (TRUE, "^cache$", STACK (APP "cache", LIBC "strdup"));
  assert_suppressed (FALSE, "^other$", STACK (APP "cache", LIBC "strdup"));
}

static void
test_runtime_keeps_its_own_blocks (void)
{
  assert_suppressed (
      TRUE, NULL,
      STACK (LOADER "dl_open_worker", LIBC "_dl_catch_exception", LOADER "_dl_new_object"));
  assert_suppressed (TRUE, NULL, STACK (LIBC "tzset_internal.part.0", LIBC "strdup"));
  assert_suppressed (TRUE, NULL, STACK (GLIB "g_main_context_default", GLIB "g_main_context_new"));
  /* A constructor may load another library in turn. */
  assert_suppressed (
      TRUE, NULL,
      STACK (LOADER "dl_open_worker", LOADER "call_init", "/a.so setup", LOADER "dl_open_worker"));
}

static void
test_code_that_the_runtime_calls_is_not_hidden (void)
{
  assert_suppressed (FALSE, NULL,
                     STACK (LOADER "dl_open_worker", LOADER "_dl_init", "/plugin.so setup"));
  assert_suppressed (FALSE, NULL, STACK (LOADER "dl_open_worker", LOADER "call_init", " unloaded"));
  assert_suppressed (FALSE, NULL,
                     STACK (LOADER "dl_open_worker", "/plugin.so setup", LIBC "strdup"));
}

static void
test_look_alikes_are_not_hidden (void)
{
  assert_suppressed (FALSE, NULL, STACK (GLIB "g_main_context_new"));
  assert_suppressed (FALSE, NULL, STACK (APP "log_thread_self"));
  assert_suppressed (FALSE, NULL, STACK (APP "tzset_internal_cache"));
}

static void
test_each_query_has_its_own_rules (void)
{
  g_autoptr (CgProfile) profile = make_leak (STACK (APP "cache", LIBC "strdup"), FALSE);
  g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (profile, NULL, NULL, NULL, NULL);
  const char *const rules[] = { "^cache$", "^other$", "^cache$", "^strdup$" };

  /* The profile set keeps the costs of the first, which only the third may use. */
  for (guint i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      g_autoptr (CgQuery) query = cg_query_new ();
      g_autoptr (CgAggregate) aggregate = NULL;
      const CgSuppression *rule;

      g_ptr_array_add (query->suppressions, g_strdup (rules[i]));
      aggregate = cg_aggregate_new (profile_set, query, NULL, NULL);
      rule = &g_array_index (aggregate->sides[0].stack_costs.suppressions, CgSuppression, 0);
      g_assert_cmpstr (rule->pattern, ==, rules[i]);
      g_assert_cmpint (rule->bytes, ==, i == 1 ? 0 : 50);
      g_assert_cmpint (cg_aggregate_get_total (aggregate, CG_NET, 0), ==, i == 1 ? 50 : 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/suppressions/rules-apply-to-every-leak-metric",
                   test_rules_apply_to_every_leak_metric);
  g_test_add_func ("/suppressions/runtime-keeps-its-own-blocks", test_runtime_keeps_its_own_blocks);
  g_test_add_func ("/suppressions/code-that-the-runtime-calls-is-not-hidden",
                   test_code_that_the_runtime_calls_is_not_hidden);
  g_test_add_func ("/suppressions/look-alikes-are-not-hidden", test_look_alikes_are_not_hidden);
  g_test_add_func ("/suppressions/each-query-has-its-own-rules", test_each_query_has_its_own_rules);
  return g_test_run ();
}
