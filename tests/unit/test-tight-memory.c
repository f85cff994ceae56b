/* SPDX-License-Identifier: GPL-3.0-or-later */

/* However much address space is left, an aggregate is either made or refused. An allocation that
 * outgrows the memory watch's margin ends the process only at some limits, so these try many. */

#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "report/cg-listing.h"
#include "unit/cg-test-engine.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#define LEAST_ROOM (48 << 20)
#define ROOM_STEP (16 << 20)
#define GREATEST_ROOM (1 << 30)
#define REFUSAL "there is not enough memory for a profile this large"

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

/* Raises the limit until the aggregate fits, and leaves it there. @before may be NULL. */
static CgAggregate *
merge_at_least_limit (CgProfile *after, CgProfile *before, const CgQuery *query)
{
  g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (after, before, NULL, NULL, NULL);
  CgAggregate *aggregate = NULL;
  guint n_refusals = 0;

  for (rlim_t room = LEAST_ROOM; aggregate == NULL && room < GREATEST_ROOM; room += ROOM_STEP)
    {
      g_autoptr (GError) error = NULL;

      leave_room (room);
      aggregate = cg_aggregate_new (profile_set, query, NULL, &error);
      if (aggregate != NULL)
        break;
      g_assert_cmpstr (error->message, ==, REFUSAL);
      n_refusals++;
    }
  g_assert_nonnull (aggregate);
  g_assert_cmpuint (n_refusals, >, 0);
  return aggregate;
}

static void
assert_is_refused_until_it_fits (CgProfile *after, CgProfile *before, const CgQuery *query)
{
  cg_aggregate_unref (merge_at_least_limit (after, before, query));
  leave_room (GREATEST_ROOM);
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

/* One stack goes through many functions and back to its first, and each of 200 events has one
 * sample of it or of that first function. */
static CgProfile *
load_deep_stack_of_many_events (guint n_functions)
{
  g_autoptr (GString) text = g_string_new ("program 1 1.0: 1 event0:\n");

  for (guint i = 0; i <= n_functions; i++)
    g_string_append_printf (text, "\t%x f%u (/program)\n", i + 1, i % n_functions);
  for (guint i = 1; i < 200; i++)
    g_string_append_printf (text, "\nprogram 1 1.0: 1 event%u:\n\t1 f0 (/program)\n", i);
  return cg_test_load (g_string_append_c (text, '\n')->str, -1);
}

static void
test_tables_of_many_metrics (void)
{
  g_autoptr (CgProfile) profile = load_deep_stack_of_many_events (40000);
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = merge_at_least_limit (profile, NULL, query);
  g_autoptr (CgRowSet) functions = cg_function_table_new (aggregate, NULL);
  guint32 row = cg_row_set_find (functions, cg_test_function (aggregate, "f0"));

  g_assert_cmpuint (cg_aggregate_get_cycle_graph (aggregate, CG_AFTER)->n_edges, ==, 40000);
  for (guint metric = 0; metric < aggregate->metrics.n_real; metric++)
    for (CgValue value = CG_SELF; value <= CG_INCLUSIVE; value++)
      g_assert_cmpint (cg_row_set_get (functions, row, value, CG_AFTER, metric), ==,
                       cg_aggregate_get_total (aggregate, CG_AFTER, metric));
  leave_room (GREATEST_ROOM);
}

static void
test_listing_of_a_deep_tree (void)
{
  g_autoptr (CgProfile) profile = load_deep_stack_of_many_events (40000);
  g_autoptr (CgAggregate) aggregate = cg_test_merge (profile, NULL, NULL);
  g_autoptr (CgRowSet) roots = cg_top_down_new (aggregate, NULL);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_auto (CgOutput) output;

  cg_output_init (&output, stream, NULL);
  leave_room (256 << 20);
  cg_listing_write_csv (&(CgListing){ roots, cg_order_by_cost (0), TRUE }, &output);
  leave_room (GREATEST_ROOM);
  g_assert_nonnull (output.error);
  g_assert_cmpstr (output.error->message, ==, REFUSAL);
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
  g_test_add_func ("/tight-memory/tables-of-many-metrics", test_tables_of_many_metrics);
  g_test_add_func ("/tight-memory/listing-of-a-deep-tree", test_listing_of_a_deep_tree);
  return g_test_run ();
}
