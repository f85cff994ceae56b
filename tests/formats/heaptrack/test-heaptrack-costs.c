/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The five metrics of a heaptrack file, under suppressions, in ranges and in comparisons. */
#include "analysis/query/cg-suppressions.h"
#include "analysis/rows/tables/cg-callers-callees.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/trees/cg-bottom-up.h"
#include "formats/heaptrack/cg-test-heap.h"

static void
test_temporary_is_freed_by_the_next_event (void)
{
  cg_test_heap_assert (HEAD "+ 0\nc 5\nR 1\ns x\nt 1 0\n- 0\n", NULL, "main;f 1 1 16 16 0\n", "");
  cg_test_heap_assert (HEAD "+ 0\n+ 1\n- 1\n- 0\n", NULL,
                       "main;f 1 0 16 16 0\nmain;g 1 1 10 10 0\n", "");
  cg_test_heap_assert (HEAD "+ 0\n+ 1\n- 0\n+ 0\n+ 0\n- 0\n- 0\n- 1\n", NULL,
                       "main;f 3 1 48 32 0\nmain;g 1 0 10 10 0\n", "");
  cg_test_heap_assert (HEAD "a 0 1\n+ 2\n", NULL, "main 1 0 0 0 0\n", "");
}

static void
test_peak_is_the_share_at_the_first_maximum (void)
{
  /* f has its own maximum of 32 earlier. */
  cg_test_heap_assert (HEAD "+ 0\n+ 0\n- 0\n+ 1\n+ 1\n- 0\n", NULL,
                       "main;f 2 1 32 16 0\nmain;g 2 0 20 20 20\n", "");
  /* A tie, within a tick and in a later one. */
  cg_test_heap_assert (HEAD "a 10 3\n+ 0\n- 0\n+ 2\n- 2\nc a\n+ 2\n", NULL,
                       "main;f 1 1 16 16 0\nmain;g 2 1 32 0 16\n", "");
}

static void
test_recursion_counts_once (void)
{
  /* main;f;f;f allocates 8 bytes, and main;f 16. */
  g_autoptr (CgProfile) profile = cg_test_load (HEAD "t 2 2\nt 2 4\na 8 5\n+ 0\n+ 2\n", -1);
  g_autoptr (CgAggregate) aggregate = cg_test_heap_merge (profile, NULL, NULL);
  g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);
  g_autoptr (CgRowSet) roots = cg_bottom_up_new (aggregate, NULL);
  g_autoptr (CgRowSet) callees =
      cg_callers_callees_new (aggregate, roots->functions[0], CG_TOP_DOWN, NULL);
  g_autofree char *folded = cg_test_heap_fold (aggregate);
  guint leaked = cg_metrics_find (&aggregate->metrics, "leaked");

  g_assert_cmpstr (folded, ==, "main;f 1 0 16 16 16\nmain;f;f;f 1 0 8 8 8\n");
  g_assert_cmpuint (roots->n, ==, 1);
  g_assert_cmpint (cg_row_set_get (table, cg_row_set_find (table, roots->functions[0]),
                                   CG_INCLUSIVE, CG_NET, leaked),
                   ==, 24);
  g_assert_cmpuint (callees->n, ==, 1);
  g_assert_cmpint (cg_row_set_get (callees, 0, CG_INCLUSIVE, CG_NET, leaked), ==, 8);
  g_assert_false (aggregate->has_calls);
}

static void
assert_range (gint64 from, gint64 until, const char *stacks)
{
  g_autoptr (CgQuery) query = cg_query_new ();

  query->ranges[CG_AFTER] = (CgRange){ from * MS, until * MS };
  /* The clock that goes back to 5 is ignored. */
  cg_test_heap_assert (HEAD "+ 0\nc a\n- 0\nc 5\n+ 1\n+ 1\nc 14\n- 1\nc 1e\n", query, stacks, "");
}

static void
test_range_holds_changes (void)
{
  assert_range (0, 10, "main;f 1 0 16 16 16\n");
  assert_range (0, 11, "main;f 1 1 16 0 0\nmain;g 2 0 20 20 20\n");
  assert_range (10, 20, "main;f 0 0 0 -16 -16\nmain;g 2 0 20 20 20\n");
  assert_range (11, 31, "main;g 0 0 0 0 -10\n");
  assert_range (1, 10, "");
}

static void
test_patterns_match_as_in_leak_sanitizer (void)
{
  static const struct
  {
    const char *pattern, *text;
    gboolean matches;
  } cases[] = {
    { "log", "open_log_file", TRUE }, { "Log", "open_log", FALSE },
    { "^open", "open_log", TRUE },    { "^log", "open_log", FALSE },
    { "log$", "open_log", TRUE },     { "log$", "log_to_log", FALSE },
    { "log$rest", "open_log", TRUE }, { "log*$", "log_to_log", TRUE },
    { "^o*_*g$", "open_log", TRUE },  { "log*open", "open_log", FALSE },
    { "ab*bc", "abc", FALSE },        { "o.en", "open", FALSE },
    { "o?en", "open", FALSE },        { "*", "open", TRUE },
    { "^a$b", "^a$b", TRUE },         { "^*log", "open_log", TRUE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    if (cg_suppression_matches (cases[i].pattern, cases[i].text) != cases[i].matches)
      g_error ("%s on %s", cases[i].pattern, cases[i].text);
}

static void
assert_suppressed (const char *rules, gint64 leaked, guint n_warnings)
{
  /* _start calls main, which calls a mangled function through nameless code and operator new. */
  static const char text[] =
      "v 10200 2\n" DEFINITIONS
      "s _start\ns _Z4growv\ns /lib/pool.so\ns pool.c\ns operator new(unsigned long)\n"
      "i 1 1 6\ni 2 1\ni 3 8 7 9 1\ni 4 1 a\nt 4 0\nt 1 4\nt 5 5\nt 7 6\nt 6 7\na 8 8\n+ 0\n";
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autofree char *stacks =
      g_strdup_printf ("main;<unresolved function>;grow() 1 0 8 8 %d\n", (int) leaked);

  cg_suppressions_parse (cg_text_of (rules), "rules", query->suppressions, warnings);
  cg_test_heap_assert (text, query, stacks, "");
  g_assert_cmpuint (warnings->len, ==, n_warnings);
}

static void
test_rules_see_names_files_and_modules (void)
{
  assert_suppressed ("leak:^main$", 0, 0);
  assert_suppressed ("leak:pool.c", 0, 0);
  assert_suppressed ("leak:/lib/*.so", 0, 0);
  assert_suppressed ("leak:_Z4grow", 0, 0);
  assert_suppressed ("leak:_start", 0, 0);
  assert_suppressed ("leak:operator new", 8, 0);
  assert_suppressed ("leak:unresolved", 8, 0);
  assert_suppressed ("# leak:main\n\nleak:\n", 8, 0);
  assert_suppressed ("race:main\r\n  leak:main$ \r\n", 0, 1);
}

static void
test_three_sets_of_rules_apply_together (void)
{
  static const char text[] = "v 10400 3\nS 3 # x\nS 8 leak:^f$\ns 1 f\ns 1 g\ns d g_thread_self\ni "
                             "1 0 1\ni 2 0 2\ni 3 0 3\n"
                             "t 1 0\nt 2 0\nt 3 0\na 1 1\na 2 2\na 4 3\n+ 0\n+ 1\n+ 2\n";
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = NULL;
  gint64 removed[CG_SUPPRESSION_BUILTIN + 1] = { 0 };

  g_ptr_array_add (query->suppressions, g_strdup ("^g$"));
  aggregate = cg_test_heap_merge (profile, NULL, query);
  g_assert_cmpint (
      cg_aggregate_get_total (aggregate, CG_NET, cg_metrics_find (&aggregate->metrics, "leaked")),
      ==, 0);
  for (guint i = 0; i < aggregate->sides[0].stack_costs.suppressions->len; i++)
    {
      const CgSuppression *rule =
          &g_array_index (aggregate->sides[0].stack_costs.suppressions, CgSuppression, i);

      removed[rule->origin] += rule->bytes;
    }
  g_assert_cmpint (removed[CG_SUPPRESSION_EMBEDDED], ==, 1);
  g_assert_cmpint (removed[CG_SUPPRESSION_USER], ==, 2);
  g_assert_cmpint (removed[CG_SUPPRESSION_BUILTIN], ==, 4);

  query->ignores_builtin_suppressions = TRUE;
  cg_test_heap_assert (text, query, "f 1 0 1 1 0\ng 1 0 2 2 0\ng_thread_self 1 0 4 4 4\n", "");
  query->ignores_embedded_suppressions = TRUE;
  cg_test_heap_assert (text, query, "f 1 0 1 1 1\ng 1 0 2 2 0\ng_thread_self 1 0 4 4 4\n", "");
}

/* Both stacks are suppressed, so no total shows how large they are. */
static void
test_suppressed_bytes_must_fit (void)
{
  g_autoptr (CgProfile) profile =
      cg_test_load ("v 10200 2\nS leak:main\n" DEFINITIONS
                    "a 7fffffffffffffff 2\na 7fffffffffffffff 3\n- 0\nc 1\n+ 1\n",
                    -1);
  g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (profile, NULL, NULL, NULL, NULL);
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (GError) error = NULL;

  g_assert_null (cg_aggregate_new (profile_set, query, NULL, &error));
  g_assert_cmpstr (error->message, ==, "A sum of costs does not fit into 64 bits");
}

static void
test_each_side_of_a_comparison_stands_alone (void)
{
  /* Other numbers, addresses and lines, and a rule that only the base has. */
  g_autoptr (CgProfile) base =
      cg_test_load ("v 10200 2\nS leak:^g$\ns g\ns f\ns main\ns /app\ni 1 4 1\ni 2 4 2\ni 3 4 3\n"
                    "t 3 0\nt 1 1\nt 2 1\na a 2\na 10 3\n+ 0\n+ 1\n",
                    -1);
  g_autoptr (CgProfile) profile = cg_test_load (HEAD "+ 0\n+ 1\n", -1);
  g_autoptr (CgAggregate) aggregate = cg_test_heap_merge (profile, base, NULL);
  g_autofree char *folded = cg_test_heap_fold (aggregate);

  g_assert_cmpstr (folded, ==, "main;g 0 0 0 0 10\n");
}

#define N_FUNCTIONS 6

typedef struct
{
  guint kind;
  gboolean is_free;
  gint64 time;
} Event;

static guint
get_size (guint kind)
{
  return kind * 7 % 5;
}

/* Kind k belongs to the function k % N_FUNCTIONS. The sizes are small, so that maxima often tie. */
static GString *
make_definitions (guint n_kinds)
{
  GString *text = g_string_new ("v 10200 2\n");

  for (guint i = 1; i <= N_FUNCTIONS; i++)
    g_string_append_printf (text, "s f%u\ni 1 0 %x\nt %x 0\n", i - 1, i, i);
  for (guint kind = 0; kind < n_kinds; kind++)
    g_string_append_printf (text, "a %x %x\n", get_size (kind), kind % N_FUNCTIONS + 1);
  return text;
}

static char *
make_recording (GRand *dice, Event *events, guint n_events)
{
  guint n_kinds = g_rand_int_range (dice, 1, g_rand_boolean (dice) ? 8 : 5000);
  guint events_per_tick = g_rand_boolean (dice) ? 5 : 700;
  GString *text = make_definitions (n_kinds);
  g_auto (CgIds) live = { NULL };
  guint time = 0;

  for (Event *event = events; event < events + n_events; event++)
    {
      while (g_rand_int_range (dice, 0, events_per_tick) == 0)
        g_string_append_printf (text, "c %x\n", time += g_rand_int_range (dice, 0, 3));
      *event = (Event){ g_rand_int_range (dice, 0, n_kinds), live.len > 0 && g_rand_boolean (dice),
                        time * MS };
      if (event->is_free)
        {
          gsize block =
              g_rand_boolean (dice) ? live.len - 1 : (gsize) g_rand_int_range (dice, 0, live.len);

          event->kind = live.data[block];
          live.data[block] = live.data[--live.len];
        }
      else
        cg_vec_push (&live, event->kind);
      g_string_append_printf (text, "%c %x\n", event->is_free ? '-' : '+', event->kind);
    }
  return g_string_free (text, FALSE);
}

/* Copies every function's live bytes at each new maximum. */
static char *
replay_naively (const Event *events, guint n_events, CgRange range, gint64 *peak_time)
{
  int costs[N_FUNCTIONS][CG_HEAP_N_METRICS] = { 0 };
  GString *stacks = g_string_new (NULL);
  const Event *previous = NULL;
  int level = 0, peak = 0;

  for (const Event *event = events; event < events + n_events; event++)
    {
      int *own = costs[event->kind % N_FUNCTIONS];
      int change = (event->is_free ? -1 : 1) * (int) get_size (event->kind);

      if (event->time < range.from || event->time >= range.until)
        continue;
      own[CG_HEAP_ALLOCATIONS] += !event->is_free;
      own[CG_HEAP_ALLOCATED] += MAX (change, 0);
      own[CG_HEAP_TEMPORARY] +=
          event->is_free && previous != NULL && !previous->is_free && previous->kind == event->kind;
      own[CG_HEAP_LEAKED] += change;
      previous = event;
      level += change;
      if (level <= peak)
        continue;
      peak = level;
      *peak_time = event->time;
      for (guint i = 0; i < N_FUNCTIONS; i++)
        costs[i][CG_HEAP_PEAK] = costs[i][CG_HEAP_LEAKED];
    }
  for (guint i = 0; i < N_FUNCTIONS; i++)
    if ((costs[i][0] | costs[i][1] | costs[i][2] | costs[i][3] | costs[i][4]) != 0)
      g_string_append_printf (stacks, "f%u %d %d %d %d %d\n", i, costs[i][0], costs[i][1],
                              costs[i][2], costs[i][3], costs[i][4]);
  return g_string_free (stacks, FALSE);
}

/* Returns the number of warnings. */
static guint
assert_equals_replay (CgProfile *profile, const CgQuery *query, const Event *events, guint n_events)
{
  gint64 peak_time = -1;
  g_autofree char *expected =
      replay_naively (events, n_events, query->ranges[CG_AFTER], &peak_time);
  g_autoptr (CgAggregate) aggregate = cg_test_heap_merge (profile, NULL, query);
  g_autofree char *folded = cg_test_heap_fold (aggregate);

  g_assert_cmpstr (folded, ==, expected);
  g_assert_cmpint (aggregate->sides[0].stack_costs.peak_time, ==, peak_time);
  return aggregate->warnings->len;
}

static void
test_costs_equal_those_of_a_naive_replay (void)
{
  for (guint seed = 0; seed < 120; seed++)
    {
      g_autoptr (GRand) dice = g_rand_new_with_seed (seed);
      /* The longest span several chunks of the input. */
      guint n_events = seed % 40 == 0 ? 150000 : g_rand_int_range (dice, 1, 3000);
      g_autofree Event *events = g_new (Event, n_events);
      g_autofree char *text = make_recording (dice, events, n_events);
      g_autoptr (CgProfile) profile = cg_test_load (text, -1);
      g_autoptr (CgQuery) query = cg_query_new ();

      for (guint round = 0; round < 8; round++)
        {
          gint32 length = profile->duration / MS;
          gint32 from = g_rand_int_range (dice, 0, length);

          assert_equals_replay (profile, query, events, n_events);
          query->ranges[CG_AFTER] =
              (CgRange){ from * MS, g_rand_int_range (dice, from + 1, length + 1) * MS };
        }
    }
}

/* Ticks of 1 to 3 ms with a few events each, and now and then none for seconds. */
static char *
make_long_recording (GRand *dice, Event *events, guint n_events)
{
  GString *text = make_definitions (7);
  guint time = 0;

  for (Event *event = events; event < events + n_events; event++)
    {
      while (g_rand_boolean (dice))
        {
          time += g_rand_int_range (dice, 0, 5000) > 0 ? g_rand_int_range (dice, 1, 4) : 3000;
          g_string_append_printf (text, "c %x\n", time);
        }
      *event = (Event){ g_rand_int_range (dice, 0, 7), g_rand_boolean (dice), time * MS };
      g_string_append_printf (text, "%c %x\n", event->is_free ? '-' : '+', event->kind);
    }
  return g_string_free (text, FALSE);
}

static void
test_long_recording_is_exact_in_whole_steps (void)
{
  const guint n_events = 1200000;
  g_autoptr (GRand) dice = g_rand_new_with_seed (3);
  g_autofree Event *events = g_new (Event, n_events);
  g_autofree char *text = make_long_recording (dice, events, n_events);
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);
  const CgHeap *heap = profile->heaps->pdata[0];
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) rounded = NULL;

  g_assert_cmpint (heap->step, ==, 15625000);
  g_assert_cmpuint (heap->entries.len + heap->ticks.len * sizeof (CgHeapTick), <=, 16 << 20);
  for (guint round = 0; round < 40; round++)
    {
      gint64 from = g_rand_int_range (dice, 0, profile->duration / heap->step);

      g_assert_cmpuint (assert_equals_replay (profile, query, events, n_events), ==, 0);
      query->ranges[CG_AFTER] =
          (CgRange){ from * heap->step, (from + (1 << round % 16)) * heap->step };
    }

  query->ranges[CG_AFTER] = (CgRange){ 10 * MS, G_MAXINT64 };
  rounded = cg_test_heap_merge (profile, NULL, query);
  g_assert_cmpuint (rounded->warnings->len, ==, 1);
  g_assert_true (g_pattern_match_simple ("*steps of 15.6?ms*", rounded->warnings->pdata[0]));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/heaptrack/temporary-is-freed-by-the-next-event",
                   test_temporary_is_freed_by_the_next_event);
  g_test_add_func ("/heaptrack/peak-is-the-share-at-the-first-maximum",
                   test_peak_is_the_share_at_the_first_maximum);
  g_test_add_func ("/heaptrack/recursion-counts-once", test_recursion_counts_once);
  g_test_add_func ("/heaptrack/range-holds-changes", test_range_holds_changes);
  g_test_add_func ("/heaptrack/patterns-match-as-in-leak-sanitizer",
                   test_patterns_match_as_in_leak_sanitizer);
  g_test_add_func ("/heaptrack/rules-see-names-files-and-modules",
                   test_rules_see_names_files_and_modules);
  g_test_add_func ("/heaptrack/three-sets-of-rules-apply-together",
                   test_three_sets_of_rules_apply_together);
  g_test_add_func ("/heaptrack/each-side-of-a-comparison-stands-alone",
                   test_each_side_of_a_comparison_stands_alone);
  g_test_add_func ("/heaptrack/costs-equal-those-of-a-naive-replay",
                   test_costs_equal_those_of_a_naive_replay);
  g_test_add_func ("/heaptrack/long-recording-is-exact-in-whole-steps",
                   test_long_recording_is_exact_in_whole_steps);
  g_test_add_func ("/heaptrack/suppressed-bytes-must-fit", test_suppressed_bytes_must_fit);
  return g_test_run ();
}
