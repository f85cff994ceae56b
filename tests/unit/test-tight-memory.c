/* SPDX-License-Identifier: GPL-3.0-or-later */

/* However much address space is left, an aggregate is either made or refused. An allocation that
 * outgrows the memory watch's margin ends the process only at some limits, so these try many. */

#include "unit/cg-test-engine.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#define LEAST_ROOM (48 << 20)
#define ROOM_STEP (16 << 20)
#define GREATEST_ROOM (1 << 30)

static void
leave_room (rlim_t room)
{
  g_autofree char *pages = NULL;
  struct rlimit limit;

  g_assert_true (g_file_get_contents ("/proc/self/statm", &pages, NULL, NULL));
  g_assert_no_errno (getrlimit (RLIMIT_AS, &limit));
  limit.rlim_cur = g_ascii_strtoull (pages, NULL, 10) * getpagesize () + room;
  g_assert_no_errno (setrlimit (RLIMIT_AS, &limit));
}

/* Raises the limit until the aggregate fits. @before may be NULL. */
static void
assert_is_refused_until_it_fits (CgProfile *after, CgProfile *before, const CgQuery *query)
{
  g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (after, before, NULL, NULL, NULL);
  g_autoptr (CgAggregate) aggregate = NULL;
  guint n_refusals = 0;

  for (rlim_t room = LEAST_ROOM; aggregate == NULL && room < GREATEST_ROOM; room += ROOM_STEP)
    {
      g_autoptr (GError) error = NULL;

      leave_room (room);
      aggregate = cg_aggregate_new (profile_set, query, NULL, &error);
      leave_room (GREATEST_ROOM);
      if (aggregate != NULL)
        break;
      g_assert_cmpstr (error->message, ==, "there is not enough memory for a profile this large");
      n_refusals++;
    }
  g_assert_nonnull (aggregate);
  g_assert_cmpuint (n_refusals, >, 0);
}

/* Each call is made by the one before it, and so has a node and statistics of its own. */
static CgProfile *
load_deep_calls (guint n_calls)
{
  g_autoptr (GString) trace = g_string_new ("[");

  for (guint i = 0; i < n_calls; i++)
    g_string_append_printf (trace, "{\"ph\":\"B\",\"ts\":%u,\"name\":\"f%u\"},", i, i % 1000);
  return cg_test_load (g_string_append (trace, "{}]")->str, -1);
}

static void
test_statistics_of_many_nodes (void)
{
  g_autoptr (CgProfile) profile = load_deep_calls (1500000);
  g_autoptr (CgQuery) query = cg_query_new ();

  assert_is_refused_until_it_fits (profile, NULL, query);
}

static void
test_comparison_with_collapsed_recursion (void)
{
  g_autoptr (CgProfile) profile = load_deep_calls (1500000);
  g_autoptr (CgQuery) query = cg_query_new ();

  query->collapses_recursion = TRUE;
  assert_is_refused_until_it_fits (profile, profile, query);
}

/* The profile keeps only the costs that there are, but the tree has a sum of each metric for each
 * leaf. */
static void
test_sums_of_many_metrics (void)
{
  CgBuilder *builder = cg_builder_new ();
  CgStringId name = cg_builder_string (builder, "f", -1);
  CgSymbol symbol = { cg_builder_function (builder, name, CG_NO_STRING, CG_NO_STRING,
                                           CG_NO_STRING) };
  CgFrameId frame = cg_builder_symbol_frame (builder, &symbol);
  CgTrackId track = cg_builder_only_track (builder);
  guint samples = cg_builder_standard_metric (builder, CG_ROLE_SAMPLE_COUNT);
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgProfile) profile = NULL;
  CgSiteId site = CG_NONE;

  for (guint i = 0; i < 100000; i++)
    {
      site = cg_builder_site (builder, site, frame);
      cg_builder_add_cost (builder, cg_builder_stack (builder, site, track), samples, 1);
    }
  for (guint i = 0; i < 200; i++)
    {
      g_autofree char *event = g_strdup_printf ("event%u", i);
      guint metric = cg_builder_metric (builder, &(CgMetric){ .name = event, .scale = 1 });

      cg_builder_add_cost (builder, 0, metric, 1);
    }
  profile = cg_test_finish (builder);
  assert_is_refused_until_it_fits (profile, NULL, query);
}

/* A call graph has each metric for each function and edge, and a filter makes another. */
static void
test_call_graph_of_many_metrics (void)
{
  g_autoptr (GString) text = g_string_new ("events:");
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgProfile) profile = NULL;

  for (guint i = 0; i < 200; i++)
    g_string_append_printf (text, " event%u", i);
  for (guint i = 0; i < 16000; i++)
    g_string_append_printf (text, "\nfn=f%u\n1 1\ncfn=leaf\ncalls=1 1\n1 1", i);
  profile = cg_test_load (g_string_append (text, "\nfn=leaf\n1 16000\n")->str, -1);
  assert_is_refused_until_it_fits (profile, NULL, query);
  cg_query_add_filter (query, CG_FILTER_EXCLUDE, CG_MATCH_NAME, "f1");
  assert_is_refused_until_it_fits (profile, NULL, query);
}

int
main (int argc, char **argv)
{
  leave_room (GREATEST_ROOM);
  cg_memory_adapt_to_limits ();
  /* Freed arrays go back to the kernel, or the next try would have them beyond its limit. */
  mallopt (M_MMAP_THRESHOLD, 128 << 10);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tight-memory/statistics-of-many-nodes", test_statistics_of_many_nodes);
  g_test_add_func ("/tight-memory/comparison-with-collapsed-recursion",
                   test_comparison_with_collapsed_recursion);
  g_test_add_func ("/tight-memory/sums-of-many-metrics", test_sums_of_many_metrics);
  g_test_add_func ("/tight-memory/call-graph-of-many-metrics", test_call_graph_of_many_metrics);
  return g_test_run ();
}
