/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The records of a heaptrack file, and the stacks that they make. */
#include "analysis/code/cg-lines.h"
#include "analysis/rows/cg-column.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "formats/heaptrack/cg-test-heap.h"

#define EVENTS "+ 0\n+ 1\n- 1\n+ 0\n- 0\n"
#define STACKS "main;f 2 1 32 32 16\nmain;g 1 1 10 0 0\n"
#define NEWEST                                                                                     \
  "v 10400 3\nX ./app -v\nI 1000 100\nS 7 leak:zz\ns 4 /app\ns 4 main\ns 1 f\ns 1 g\ns 5 app.c\n"  \
  "i a0 1 2 5 1\ni b0 1 3 5 2\ni c0 1 4 5 3\nt 1 0\nt 2 1\nt 3 1\na 10 2\na a 3\n"                 \
  "+ 0\n+ 1\nc a\nR 5\n- 1\n+ 0\n- 0\nc 14\nR 2\n\n# strings: 5\n# ips: 3\n"
#define ONE_BLOCK(trace) "a 8 " #trace "\n+ 0\n"

static const char *
find_fact (const CgProfile *profile, const char *label)
{
  for (gsize i = 0; i < profile->facts.len; i++)
    if (g_str_equal (cg_profile_string (profile, profile->facts.data[i].label), label))
      return cg_profile_string (profile, profile->facts.data[i].value);
  return NULL;
}

static void
test_all_versions_agree (void)
{
#define POINTERS "+ 10 2 f0\n+ a 3 e0\n- e0\n+ 10 2 d0\n- d0\n"
  cg_test_heap_assert ("X app\n" DEFINITIONS POINTERS, NULL, STACKS, "");
  cg_test_heap_assert (DEFINITIONS POINTERS, NULL, STACKS, "");
  cg_test_heap_assert ("v ffff\n" DEFINITIONS POINTERS, NULL, STACKS, "");
  cg_test_heap_assert ("v 10000\n" DEFINITIONS "a 10 2\na a 3\n" EVENTS, NULL, STACKS, "");
  cg_test_heap_assert ("v 10000 1\n" DEFINITIONS "a 10 2\na a 3\n" EVENTS, NULL, STACKS, "");
  cg_test_heap_assert (HEAD EVENTS, NULL, STACKS, "");
  cg_test_heap_assert (NEWEST, NULL, STACKS, "");
  cg_test_assert_refused ("v 20000 4\n", -1, "input: line 1: this is version 4 *up to version 3");
}

static void
test_version_0_follows_pointers (void)
{
  /* An unknown pointer is no event, so it does not keep a block from being temporary. */
  cg_test_heap_assert (DEFINITIONS "- 99\n+ 10 2 f0\n- 99\n- f0\n- f0\n", NULL,
                       "main;f 1 1 16 16 0\n", "");
  cg_test_heap_assert (DEFINITIONS "+ 10 2 f0\n+ 10 2 e0\n- f0\n", NULL, "main;f 2 0 32 32 16\n",
                       "");
  cg_test_heap_assert (DEFINITIONS "+ 10 2 f0\n+ a 3 f0\n- f0\n", NULL,
                       "main;f 1 0 16 16 16\nmain;g 1 1 10 10 0\n", "");
  cg_test_heap_assert (DEFINITIONS "+ 1 2 ffffffffffffffff\n+ 1 3 1\n- 1\n- ffffffffffffffff\n",
                       NULL, "main;f 1 0 1 1 0\nmain;g 1 1 1 1 0\n", "");
}

static void
test_header_is_described (void)
{
  g_autoptr (CgProfile) profile = cg_test_load (NEWEST "A\n", -1);

  g_assert_cmpstr (profile->format, ==, "heaptrack");
  g_assert_cmpstr (cg_profile_string (profile, profile->command), ==, "./app -v");
  g_assert_cmpstr (find_fact (profile, "Recorded with"), ==, "heaptrack 1.4.0");
  g_assert_true (g_pattern_match_simple ("1.0?MB", find_fact (profile, "System memory")));
  g_assert_true (g_pattern_match_simple ("20.5?kB", find_fact (profile, "Peak resident size")));
  g_assert_cmpstr (find_fact (profile, "Recording"), ==, "Attached to a running process");
  g_assert_cmpint (profile->duration, ==, 21 * MS);
  cg_test_assert_warnings (profile, "");
}

static void
test_command_may_hold_line_breaks (void)
{
#define SCRIPT "python -c \nimport json\n\nx = 1\nX = 2"
  static const char text[] =
      "v 10200 2\nX " SCRIPT "\nI 1000 100\n" DEFINITIONS "a 10 2\na a 3\n" EVENTS;
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);
  g_autofree char *padding = g_strnfill (4200, '#');
  g_autofree char *far =
      g_strconcat ("v 10200 2\nX app\n" DEFINITIONS, padding, "\nI 1000 100\n" ONE_BLOCK (2), NULL);

  g_assert_cmpstr (cg_profile_string (profile, profile->command), ==, SCRIPT);
  cg_test_heap_assert (text, NULL, STACKS, "");
  cg_test_heap_assert (far, NULL, "main;f 1 0 8 8 8\n", "");
  cg_test_heap_assert ("v 10200 2\nX a\nb\nI 1 1\n?\n", NULL, "", "input: line 5: *unknown kind*");
}

static void
test_joined_recordings_are_refused (void)
{
  cg_test_assert_refused (NEWEST NEWEST, -1, "input: line 30: a second recording starts here*");
  cg_test_assert_refused (NEWEST "X other\n", -1, "input: line 30: a second recording*");
  cg_test_assert_refused (HEAD HEAD, -1, "input: line 15: a second recording*");
}

static void
test_inlined_frames_come_innermost_first (void)
{
#define CHAIN DEFINITIONS "i d0 1 4 5 7 3 5 8\nt 4 1\n" ONE_BLOCK (4)
  cg_test_heap_assert ("v 10200 2\n" CHAIN, NULL, "main;f;g 1 0 8 8 8\n", "");
  cg_test_heap_assert ("v 10000 1\n" CHAIN, NULL, "main;g 1 0 8 8 8\n", "");
}

static void
assert_stack_through (const char *name, const char *expected)
{
  /* g calls it and it calls f: once as a frame of its own, and once inlined on both sides. */
  static const char *const forms[] = { "i d0 1 6\nt 3 0\nt 4 4\nt 2 5\n" ONE_BLOCK (6),
                                       "i d0 1 3 0 0 6 0 0 4 0 0\nt 4 0\n" ONE_BLOCK (4) };
  g_autofree char *stacks = g_strconcat (expected, " 1 0 8 8 8\n", NULL);

  for (guint i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autofree char *text =
          g_strconcat ("v 10200 2\n" DEFINITIONS "s ", name, "\n", forms[i], NULL);

      cg_test_heap_assert (text, NULL, stacks, "");
    }
}

static void
test_plain_operator_new_is_removed (void)
{
  assert_stack_through ("operator new(unsigned long)", "g;f");
  assert_stack_through ("operator new[](unsigned long)", "g;f");
  assert_stack_through ("operator new(unsigned int)", "g;f");
  assert_stack_through ("operator new[](unsigned int)", "g;f");
  assert_stack_through ("_Znwm", "g;f");
  assert_stack_through ("operator new(unsigned long, std::align_val_t)",
                        "g;operator new(unsigned long, std::align_val_t);f");
  assert_stack_through ("strdup", "g;strdup;f");
}

static void
test_stack_starts_at_the_innermost_root (void)
{
  assert_stack_through ("main", "main;f");
  assert_stack_through ("__libc_start_main", "__libc_start_main;f");
  assert_stack_through ("__static_initialization_and_destruction_0",
                        "__static_initialization_and_destruction_0;f");
  assert_stack_through ("__libc_start_main_impl", "g;__libc_start_main_impl;f");
  assert_stack_through ("main(int)", "g;main(int);f");
  cg_test_heap_assert ("v 10200 2\n" DEFINITIONS "t 1 2\nt 3 4\n" ONE_BLOCK (5), NULL,
                       "main;g 1 0 8 8 8\n", "");
}

static void
test_names_are_kept_or_demangled (void)
{
  assert_stack_through ("_ZN4barn4fillEi", "g;barn::fill(int);f");
  assert_stack_through ("_$LT$T$GT$::new::h0123456789abcdef",
                        "g;_$LT$T$GT$::new::h0123456789abcdef;f");
  assert_stack_through ("caf\xe9", "g;caf\xef\xbf\xbd;f");
}

static void
test_function_is_name_and_module (void)
{
  /* Two addresses and files of f in /app, f in /lib, and nameless code in /app and in no module. */
  static const char text[] = "v 10200 2\n" DEFINITIONS "s /lib\ns other.c\n"
                             "i d0 1 3 7 9\ni e0 6 3\ni f0 1\ni f1 1 0 0 0\ni f2 0\n"
                             "t 4 1\nt 5 1\nt 6 1\nt 7 1\nt 8 1\nt 0 1\n"
                             "a 1 2\na 2 4\na 4 5\na 8 6\na 10 7\na 20 8\na 40 9\na 80 0\n+ 0\n+ "
                             "1\n+ 2\n+ 3\n+ 4\n+ 5\n+ 6\n+ 7\n";
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);
  g_autoptr (CgAggregate) aggregate = cg_test_heap_merge (profile, NULL, NULL);
  g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);
  g_autoptr (GString) listed = g_string_new (NULL);
  CgOrder order = cg_order_by_cost (cg_metrics_find (&aggregate->metrics, "leaked"));
  g_auto (CgIds) rows = cg_order_sort (&order, table);

  for (gsize i = 0; i < rows.len; i++)
    {
      const CgFunctionInfo *function =
          cg_aggregate_get_function (aggregate, table->functions[rows.data[i]]);

      g_string_append_printf (
          listed, "%s %s %d\n", function->name, function->module != NULL ? function->module : "-",
          (int) cg_row_set_get (table, rows.data[i], CG_INCLUSIVE, CG_NET, order.column.metric));
    }
  g_assert_cmpstr (listed->str, ==,
                   "<unresolved function> - 224\nmain /app 127\n<unresolved function> /app 24\nf "
                   "/lib 4\nf /app 3\n");
}

static void
test_numbers_of_any_width_are_read (void)
{
  cg_test_heap_assert (
      HEAD "+ 0\n+ 01\n- 001\n+ 0000\n+ 00001\n- 000001\n+ 0000001\n- 00000000000000000001\n- 0\n",
      NULL, "main;f 2 0 32 32 16\nmain;g 3 3 30 10 0\n", "");
  cg_test_heap_assert ("v 10200 2\n" DEFINITIONS "a 123456789abcdef 2\n+ 0\n- 0\n", NULL,
                       "main;f 1 1 81985529216486895 81985529216486895 0\n", "");
  cg_test_assert_refused (HEAD "a 8000000000000000 1\n", -1, "*does not fit into 64 bits");
  cg_test_assert_refused (HEAD "a 4000000000000000 1\n+ 2\n+ 2\n", -1,
                          "*does not fit into 64 bits");
}

/* Traces are read by a quick path where their line is short and plain, and by the usual one
 * otherwise. */
static void
test_traces_of_any_width_are_read (void)
{
  for (int frame_width = 1; frame_width <= 10; frame_width++)
    for (int parent_width = 1; parent_width <= 10; parent_width++)
      {
        g_autofree char *text = g_strdup_printf (HEAD "t %0*x %0*x\n" ONE_BLOCK (4) "+ 2\n- 0\n",
                                                 frame_width, 3, parent_width, 2);

        cg_test_heap_assert (text, NULL, "main;f 1 0 16 16 0\nmain;f;g 1 0 8 8 8\n", "");
      }
  for (guint i = 0; i < 5; i++)
    {
      static const char *const damaged[] = { "t 3\n", "t 3 \n", "t 3,2\n", "t g 2\n", "t 3 :\n" };
      g_autofree char *text = g_strconcat (HEAD, damaged[i], "+ 0\n", NULL);

      cg_test_heap_assert (text, NULL, "main;f 1 0 16 16 16\n", "input: line 15: a malformed *");
    }
}

static void
test_saved_forms_agree (void)
{
  g_autoptr (GString) text = g_string_new ("\xef\xbb\xbf\n\n" NEWEST);

  g_string_replace (text, "\n", "\r\n", 0);
  cg_test_heap_assert (text->str, NULL, STACKS, "");
  g_string_replace (text, "\r", "  \r", 0);
  cg_test_heap_assert (text->str, NULL, STACKS, "");
  g_string_replace (text, "\n", "", 0);
  cg_test_assert_refused (text->str, -1, "input: its lines end with a lone carriage return*");
  cg_test_heap_assert (HEAD "+ 0 7\n\n+ 1\n# note\n- 1\nt 1 0 7\na 1 1 7\nc 1 7\n+ 0\n- 0\n# ips",
                       NULL, STACKS, "");
}

static void
test_half_a_line_is_dropped (void)
{
  cg_test_heap_assert (HEAD EVENTS "+ 1", NULL, STACKS, "input: the file is cut off*");
  cg_test_heap_assert (HEAD, NULL, "", "");
}

static void
test_damaged_records_are_skipped (void)
{
  cg_test_heap_assert (HEAD EVENTS "+ 2\n- ffffff\n", NULL, STACKS,
                       "input: line 20: *undefined was skipped (and 1 more time)");
  cg_test_heap_assert (HEAD EVENTS "+ z\n+ 0z\n+\n+0\n+ \n* 0\n, 0\n-\n", NULL, STACKS,
                       "input: line 20: a malformed * (and 5 more times)\ninput: line 25: *unknown "
                       "kind* (and 1 more time)");
}

static void
test_damaged_definitions_keep_their_number (void)
{
  cg_test_heap_assert ("v 10400 3\ns zz\ns 1 f\ni\ni 1 0 2\nt\nt 2 0\na\na 8 2\n+ 1\n", NULL,
                       "f 1 0 8 8 8\n", "input: line 2: a malformed * (and 3 more times)");
  /* A trace that is its own parent, or refers ahead, would make a loop. */
  cg_test_heap_assert (HEAD "t 2 4\nt 9 1\na 8 4\na 8 6\n+ 2\n+ 3\n", NULL,
                       "<unresolved function> 2 0 16 16 16\n",
                       "input: line 15: *undefined* (and 2 more times)");
  cg_test_assert_survives_damage (NEWEST, -1);
  cg_test_assert_survives_damage ("X app\n" DEFINITIONS POINTERS, -1);
  cg_test_assert_survives_damage ("v 10200 2\n" CHAIN, -1);
}

static void
test_real_recording_shows_the_leak (void)
{
  g_autofree char *source = cg_test_source_path ("formats/heaptrack/programs/leaky.c");
  g_autofree char *zstd_path = cg_test_scratch_path ("leaky.heaptrack.zst");
  g_autofree char *gzip_path = cg_test_scratch_path ("leaky.heaptrack.gz");
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (CgAggregate) aggregate = NULL;
  g_autoptr (CgRowSet) table = NULL;
  g_autoptr (CgRowSet) lines = NULL;
  g_autofree char *folded = NULL;
  guint32 row = 0;

  g_free (cg_test_run ("cc", "-g", "-O0", "-o", "leaky", source, NULL));
  /* Without a display to use, the viewer that heaptrack starts at the end gives up at once. */
  g_free (cg_test_run (
      "sh", "-c", "ulimit -c 0; QT_QPA_PLATFORM=none heaptrack -o leaky.heaptrack ./leaky || true",
      NULL));
  profile = cg_test_load_file (g_file_test (zstd_path, G_FILE_TEST_EXISTS) ? zstd_path : gzip_path);
  cg_test_assert_warnings (profile, "");
  aggregate = cg_test_heap_merge (profile, NULL, NULL);
  folded = cg_test_heap_fold (aggregate);
  g_assert_nonnull (strstr (folded, "main;borrow 100 100 6400 0 0\n"));
  g_assert_nonnull (strstr (folded, "main;forget 3 0 3000 3000 3000\n"));

  table = cg_function_table_new (aggregate, NULL);
  while (
      !g_str_equal (cg_aggregate_get_function (aggregate, table->functions[row])->name, "forget"))
    row++;
  lines = cg_lines_new (aggregate, table->functions[row], NULL, NULL);
  g_assert_cmpuint (lines->n, ==, 1);
  g_assert_true (g_str_has_suffix (lines->lines[0].file, "leaky.c"));
  g_assert_cmpuint (lines->lines[0].line, ==, 9);
  g_assert_cmpint (
      cg_row_set_get (lines, 0, CG_SELF, CG_NET, cg_metrics_find (&aggregate->metrics, "leaked")),
      ==, 3000);
}

static void
assert_gaps (const char *text, gssize length, const char *expected)
{
  g_autoptr (CgProfile) profile = cg_test_load (text, length);

  cg_test_assert_gaps (profile, expected);
}

static void
test_recording_needs_its_closing_comments (void)
{
  static const char text[] = NEWEST;

  assert_gaps (text, -1, "");
  for (gsize size = strstr (text, "R 5") + 1 - text; size < strlen (text); size++)
    assert_gaps (text, size, "cut");
  assert_gaps ("v 10200 2\nX app\nI 1000 100\ns /lib/libheaptrack_preload.so\nt 0 0\n", -1, "cut");
  assert_gaps ("v 10200 2\nX app\n", -1, "cut");
  assert_gaps ("v 10200 2\nX app\n# strings: 0\n# ips: 0\n", -1, "");
  /* A converter writes neither these comments nor the recorder's measurements. */
  assert_gaps (HEAD EVENTS, -1, "");
}

static void
test_only_missing_costs_are_gaps (void)
{
  assert_gaps (HEAD EVENTS "+ z\n", -1, "lost");
  assert_gaps (HEAD EVENTS "c z\nR z\n", -1, "");
}

/* Twelve allocations of the first kind, then one of the second with its free, and twelve frees. The
 * byte at @damaged among the events is replaced. Returns the costs and the warnings. */
static char *
read_damaged_run (int n_digits, gsize damaged, char replacement, const char *line_end)
{
  g_autoptr (GString) text = g_string_new (HEAD);
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (CgAggregate) aggregate = NULL;
  g_autofree char *costs = NULL;

  for (guint i = 0; i < 26; i++)
    {
      gsize start = text->len, offset = i * (n_digits + 3);

      g_string_append_printf (text, "%c %0*x%s", i < 13 ? '+' : '-', n_digits, i == 12 || i == 13,
                              line_end);
      if (damaged >= offset && damaged < offset + n_digits + 2)
        text->str[start + damaged - offset] = replacement;
    }
  profile = cg_test_load (text->str, (gssize) text->len);
  aggregate = cg_test_heap_merge (profile, NULL, NULL);
  costs = cg_test_heap_fold (aggregate);
  g_string_assign (text, costs);
  for (guint i = 0; i < profile->warnings->len; i++)
    g_string_append (text, profile->warnings->pdata[i]);
  return g_strdup (text->str);
}

/* Runs of events are read several lines at a time, but lines that end in CRLF are read one by one.
 */
static void
test_damage_in_a_run_of_events_is_found (void)
{
  static const char replacements[] = { '\0', ' ', '!', ',', '/', '2', ':', '`', 'g', 'p', '\xb0' };

  for (int n_digits = 1; n_digits <= 6; n_digits++)
    {
      g_autofree char *whole = read_damaged_run (n_digits, G_MAXSIZE, 0, "\n");

      g_assert_cmpstr (whole, ==, "main;f 12 0 192 192 0\nmain;g 1 1 10 10 0\n");
      for (gsize at = 5 * (n_digits + 3); at < 9 * (gsize) (n_digits + 3); at++)
        for (gsize i = 0; i < sizeof replacements; i++)
          {
            g_autofree char *in_runs = read_damaged_run (n_digits, at, replacements[i], "\n");
            g_autofree char *one_by_one = read_damaged_run (n_digits, at, replacements[i], "\r\n");

            g_assert_cmpstr (in_runs, ==, one_by_one);
          }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/heaptrack/all-versions-agree", test_all_versions_agree);
  g_test_add_func ("/heaptrack/version-0-follows-pointers", test_version_0_follows_pointers);
  g_test_add_func ("/heaptrack/header-is-described", test_header_is_described);
  g_test_add_func ("/heaptrack/command-may-hold-line-breaks", test_command_may_hold_line_breaks);
  g_test_add_func ("/heaptrack/joined-recordings-are-refused", test_joined_recordings_are_refused);
  g_test_add_func ("/heaptrack/inlined-frames-come-innermost-first",
                   test_inlined_frames_come_innermost_first);
  g_test_add_func ("/heaptrack/plain-operator-new-is-removed", test_plain_operator_new_is_removed);
  g_test_add_func ("/heaptrack/stack-starts-at-the-innermost-root",
                   test_stack_starts_at_the_innermost_root);
  g_test_add_func ("/heaptrack/names-are-kept-or-demangled", test_names_are_kept_or_demangled);
  g_test_add_func ("/heaptrack/function-is-name-and-module", test_function_is_name_and_module);
  g_test_add_func ("/heaptrack/numbers-of-any-width-are-read", test_numbers_of_any_width_are_read);
  g_test_add_func ("/heaptrack/traces-of-any-width-are-read", test_traces_of_any_width_are_read);
  g_test_add_func ("/heaptrack/saved-forms-agree", test_saved_forms_agree);
  g_test_add_func ("/heaptrack/half-a-line-is-dropped", test_half_a_line_is_dropped);
  g_test_add_func ("/heaptrack/damaged-records-are-skipped", test_damaged_records_are_skipped);
  g_test_add_func ("/heaptrack/damaged-definitions-keep-their-number",
                   test_damaged_definitions_keep_their_number);
  g_test_add_func ("/heaptrack/real-recording-shows-the-leak", test_real_recording_shows_the_leak);
  g_test_add_func ("/heaptrack/recording-needs-its-closing-comments",
                   test_recording_needs_its_closing_comments);
  g_test_add_func ("/heaptrack/only-missing-costs-are-gaps", test_only_missing_costs_are_gaps);
  g_test_add_func ("/heaptrack/damage-in-a-run-of-events-is-found",
                   test_damage_in_a_run_of_events_is_found);
  return g_test_run ();
}
