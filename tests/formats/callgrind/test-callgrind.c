/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The body of a Callgrind file: names, positions, costs and calls. */

#include "cg-test-places.h"

static const char sample[] = "# callgrind format\n"
                             "creator: callgrind-3.22.0\n"
                             "positions: instr line\n"
                             "event: All = Ir + Dr : Everything\n"
                             "events: Ir Dr\n"
                             "\n"
                             "ob=(1) app\n"
                             "fl=(1) a.c\n"
                             "fn=(1) main\n"
                             "0x10 3 5 1\n"
                             "cob=(2) lib\n"
                             "cfi=(2) b.c\n"
                             "cfn=(2) put\n"
                             "calls=2 0x80 9\n"
                             "+2 +1 40 4\n"
                             "jcnd=1/2 +8 +2\n"
                             "* * \n"
                             "\n"
                             "ob=(2)\n"
                             "fl=(2)\n"
                             "fn=(2)\n"
                             "0x80 9 40 4\n"
                             "totals: 45 5\n";

static const char sample_places[] = "main@a.c!app at a.c:3 = 5 1\n"
                                    "main@a.c!app at a.c:4 calls put@b.c!lib x2 = 40 4\n"
                                    "put@b.c!lib at b.c:9 = 40 4\n";

static void
test_saved_forms_read_alike (void)
{
  const char *const endings[] = { "\n", "\r\n", " \t\n", "\n\n" };

  for (guint i = 0; i < G_N_ELEMENTS (endings); i++)
    {
      g_autoptr (GString) text = g_string_new (sample);

      g_string_replace (text, "\n", endings[i], 0);
      cg_test_assert_graph (text->str, "", sample_places);
      g_string_prepend (text, "\xef\xbb\xbf\n");
      cg_test_assert_graph (text->str, "", sample_places);
      cg_test_assert_graph (g_strchomp (text->str), "*cut off*", sample_places);
    }
}

static void
test_is_recognised_by_its_events_line (void)
{
  g_autofree char *command = g_strnfill (400000, 'x');
  g_autofree char *text =
      g_strconcat ("==== NEW ====\ncmd: ", command, "\nevents: A\nfn=f\n1 2", NULL);

  cg_test_assert_graph (text, "", "f at :1 = 2\n");
  cg_test_assert_refused ("Dear diary,\nevents: none\n", -1, "*not a profile*");
}

static void
test_costs_take_every_spelling (void)
{
  cg_test_assert_graph ("events: A B C\n"
                        "fn=f\n"
                        "1 0x1F\t. -3\n"
                        "2 7\n"
                        "3 1 2 3 4 5\n"
                        "4 9007199254740993 -9223372036854775805\n"
                        "5\n"
                        "2 1 1\n",
                        "",
                        "f at :1 = 31 0 -3\n"
                        "f at :2 = 8 1 0\n"
                        "f at :3 = 1 2 3\n"
                        "f at :4 = 9007199254740993 -9223372036854775805 0\n"
                        "f at :5 = 0 0 0\n");
}

static void
test_ids_stand_for_strings (void)
{
  cg_test_assert_graph ("creator: tool\n"
                        "events: A\n"
                        "fl=(0) a.c\n"
                        "fn=(0) f\n"
                        "1 1\n"
                        "fl=(18446744073709551615) b.c\n"
                        "fn=(0)\n"
                        "1 2\n"
                        "fn=(0) g\n"
                        "1 4\n"
                        "jfi=(7) c.c\n"
                        "jfn=(7) h\n"
                        "fl=(7)\n"
                        "fn=(7)\n"
                        "1 8\n"
                        "fl=(18446744073709551615)\n"
                        "fn=(0)\n"
                        "1 16\n",
                        "",
                        "f@a.c at a.c:1 = 1\n"
                        "f@b.c at b.c:1 = 2\n"
                        "g@b.c at b.c:1 = 20\n"
                        "h@c.c at c.c:1 = 8\n");
}

static void
test_names_are_kept_as_they_are (void)
{
  cg_test_assert_graph ("events: A\n"
                        "1 1\n"
                        "ob=?\?\?\n"
                        "fl=?\?\?\n"
                        "fn=(below main)\n"
                        "1 2\n"
                        "fn=(1)x\n"
                        "1 3\n"
                        "fl=\n"
                        "fn=_Z1fv'2\n"
                        "1 4\n"
                        "fn=\n"
                        "1 5\n"
                        "fn=caf\xe9\n"
                        "1 6\n",
                        "",
                        "(1)x at :1 = 3\n"
                        "(below main) at :1 = 2\n"
                        "?\?\? at :1 = 6\n"
                        "_Z1fv'2 at :1 = 4\n"
                        "caf\xef\xbf\xbd at :1 = 6\n");
}

static void
test_function_needs_a_cost_line_or_a_call (void)
{
  g_autoptr (CgProfile) profile = cg_test_load ("events: A\n"
                                                "fn=bare\n"
                                                "jfn=target\n"
                                                "cfn=uncalled\n"
                                                "fn=free\n"
                                                "3 0\n"
                                                "cfn=leaf\n"
                                                "calls=1 0\n"
                                                "3 0\n",
                                                -1);

  g_assert_cmpuint (profile->functions.len, ==, 2);
  cg_test_assert_line_costs (profile, "free at :3 = 0\nfree at :3 calls leaf x1 = 0\n");
}

static void
test_inlined_code_stays_in_its_function (void)
{
  cg_test_assert_graph ("events: A\n"
                        "fl=a.c\n"
                        "fn=f\n"
                        "1 1\n"
                        "fi=b.h\n"
                        "1 2\n"
                        "cfn=g\n"
                        "calls=1 5\n"
                        "1 4\n"
                        "fe=c.h\n"
                        "1 8\n"
                        "fn=h\n"
                        "1 16\n",
                        "",
                        "f@a.c at a.c:1 = 1\n"
                        "f@a.c at b.h:1 = 2\n"
                        "f@a.c at b.h:1 calls g@b.h x1 = 4\n"
                        "f@a.c at c.h:1 = 8\n"
                        "h@a.c at a.c:1 = 16\n");
}

static void
test_callee_keeps_only_its_name (void)
{
  cg_test_assert_graph ("events: A\n"
                        "ob=app\n"
                        "fl=a.c\n"
                        "fn=f\n"
                        "cob=lib\n"
                        "cfl=b.c\n"
                        "cfn=g\n"
                        "calls=0 1 2 3\n"
                        "1 10\n"
                        "rcalls=2\n"
                        "2 20\n"
                        "calls=0x3 1\n"
                        "2 30\n"
                        "cob=lib\n"
                        "cfi=b.c\n"
                        "fn=h\n"
                        "calls=1 1\n"
                        "3 40\n",
                        "",
                        "f@a.c!app at a.c:1 calls g@b.c!lib x0 = 10\n"
                        "f@a.c!app at a.c:2 calls g@a.c!app x5 = 50\n"
                        "h@a.c!app at a.c:3 calls g@a.c!app x1 = 40\n");
}

#define RELATIVE_LINES                                                                             \
  "events: A\n"                                                                                    \
  "fn=f\n"                                                                                         \
  "+4 1\n"                                                                                         \
  "jump=1 +50\n"                                                                                   \
  "+1\n"                                                                                           \
  "cfn=g\n"                                                                                        \
  "calls=1 +70\n"                                                                                  \
  "+2 9\n"                                                                                         \
  "fn=g\n"                                                                                         \
  "-1 2\n"                                                                                         \
  "* 3\n"

static void
test_positions_are_relative_to_the_last_cost_line (void)
{
  cg_test_assert_graph (RELATIVE_LINES, "",
                        "f at :4 = 1\n"
                        "f at :5 = 0\n"
                        "f at :7 calls g x1 = 9\n"
                        "g at :6 = 5\n");
}

static void
test_calls_by_callgrind_leave_the_base (void)
{
  cg_test_assert_graph ("creator: callgrind-3.19.0\n" RELATIVE_LINES "totals: 6\n", "",
                        "f at :4 = 1\n"
                        "f at :5 = 0\n"
                        "f at :7 calls g x1 = 9\n"
                        "g at :4 = 5\n");
}

static void
test_positions_name_the_columns (void)
{
  cg_test_assert_graph ("positions: instr\nevents: A\nfn=f\n0x40 1\n+4 2\n", "", "f at :0 = 3\n");
  cg_test_assert_graph ("positions: instr bb line\nevents: A\nfn=f\n0x40 7 8 1\n+4 * +1 2\n", "",
                        "f at :8 = 1\nf at :9 = 2\n");
}

static void
test_instructions_add_up_by_line (void)
{
  cg_test_assert_graph ("positions: instr line\n"
                        "events: A\n"
                        "fn=f\n"
                        "0x40 0\n"
                        "+1 0 1\n"
                        "+12 0 2\n"
                        "+123 0 4\n"
                        "+1 * 8\n"
                        "+1 5 16\n"
                        "+1 * 32\n"
                        "+1 * 0x40\n"
                        "+1 0 128\n"
                        "cfn=g\n"
                        "calls=1 0 0\n"
                        "+1 6 1000\n"
                        "+1 * 256\n"
                        "+1 * 1x\n",
                        "input: line 17: a line that cannot be read was skipped",
                        "f at :0 = 143\n"
                        "f at :5 = 112\n"
                        "f at :6 = 256\n"
                        "f at :6 calls g x1 = 1000\n");
}

static void
test_repeated_blocks_share_their_places (void)
{
  g_autoptr (GString) text = g_string_new ("events: A\n");
  g_autoptr (CgProfile) profile = NULL;
  gint64 sum = 0;

  for (guint i = 0; i < 60000; i++)
    g_string_append_printf (text, "fn=f%u\n1 1\ncfn=g\ncalls=1 0 0\n2 1\n", i % 1000);
  profile = cg_test_load (text->str, -1);

  g_assert_cmpuint (profile->line_costs.rows.len, <=, 4000);
  for (gsize i = 0; i < profile->line_costs.rows.len; i++)
    sum += cg_costs_get (&profile->line_costs.values, 0, i);
  g_assert_cmpint (sum, ==, 120000);
}

static void
test_unreadable_lines_change_nothing (void)
{
  cg_test_assert_graph ("events: A B\n"
                        "fn=f\n"
                        "5 1\n"
                        "+9 7 x\n"
                        "what?\n"
                        "colour=red\n"
                        "7 9223372036854775808\n"
                        "cfn=g\n"
                        "calls=many 1\n"
                        "* 500\n"
                        "+1 2\n",
                        "input: line 4: a line that cannot be read was skipped (and 4 more times)",
                        "f at :5 = 1 0\nf at :6 = 2 0\n");
  cg_test_assert_graph ("events: A\nfn=(4)\n1 2\n", "input: line 2: *never defined*",
                        "?\?\? at :1 = 2\n");
  cg_test_assert_graph ("events: A\ncalls=1 1\nfn=f\n1 2\n",
                        "input: line 3: a call without a cost line*", "f at :1 = 2\n");
}

static void
test_costs_need_events (void)
{
  cg_test_assert_refused ("# callgrind format\nfn=f\n1 2\n", -1, "input: line 3: *events:*");
  cg_test_assert_refused ("# callgrind format\nversion: 1\n", -1, "input: *events:*");
}

static void
test_overflow_is_an_error (void)
{
  cg_test_assert_refused ("events: A\n1 9223372036854775807\n1 1\n", -1, "*64 bits*");
  cg_test_assert_refused ("events: A\n1 9223372036854775807\n2 1\n", -1, "*64 bits*");
  cg_test_assert_refused ("positions: instr line\nevents: A\n1 1 9223372036854775807\n+1 * 1\n", -1,
                          "*64 bits*");
}

static void
test_cut_off_file_keeps_its_whole_lines (void)
{
  const char *places = "f at :1 = 2\n";

  cg_test_assert_graph ("creator: callgrind-3.19.0\nevents: A\nfn=f\n1 2\n2 3", "*cut off*",
                        places);
  cg_test_assert_graph ("creator: xdebug 3.2.0\nevents: A\nfn=f\n1 2\n", "*cut off*", places);
  cg_test_assert_graph ("creator: xdebug 3.2.0\nevents: A\nfn=f\n1 2\nsummary: 9\n", "", places);
  cg_test_assert_graph ("events: A\nfn=f\n1 2\ncfn=g\ncalls=1 1\n", "*cut off*", places);
  cg_test_assert_graph ("creator: callgrind-3.19.0\nevents: A\nfn=f\n1 2\ntotals: 2\npart: 2\n",
                        "*cut off*", places);
}

static void
test_survives_damage (void)
{
  cg_test_assert_survives_damage (sample, -1);
}

static const char cachegrind[] = "desc: I1 cache: 64 B\n"
                                 "cmd: ./app\n"
                                 "events: Ir\n"
                                 "fl=/usr/include/c++/vector\n"
                                 "fn=sort\n"
                                 "7 1\n"
                                 "fl=list.h\n"
                                 "fn=sort\n"
                                 "8 2\n"
                                 "fn=front\n"
                                 "3 4\n"
                                 "fl=sort.cc\n"
                                 "fn=sort\n"
                                 "9 8\n"
                                 "summary: 15\n";

static void
test_cachegrind_function_is_its_name (void)
{
  g_autoptr (CgProfile) profile = cg_test_load (cachegrind, -1);

  g_assert_cmpuint (profile->functions.len, ==, 2);
  g_assert_cmpuint (profile->functions.data[0].key, ==, CG_NO_STRING);
  cg_test_assert_graph (cachegrind, "",
                        "front@list.h at list.h:3 = 4\n"
                        "sort@sort.cc at /usr/include/c++/vector:7 = 1\n"
                        "sort@sort.cc at list.h:8 = 2\n"
                        "sort@sort.cc at sort.cc:9 = 8\n");
  cg_test_assert_survives_damage (cachegrind, -1);
}

static void
test_cachegrind_command_may_hold_line_breaks (void)
{
#define SCRIPT "sh -c x=1\n\n2 + 2\nfn=g\nstd::cout"
  g_autoptr (CgProfile) profile =
      cg_test_load ("cmd: " SCRIPT "\nevents: Ir\nfn=f\n1 2\nsummary: 2\n", -1);

  g_assert_cmpstr (cg_profile_string (profile, profile->command), ==, SCRIPT);
  cg_test_assert_warnings (profile, "");
  cg_test_assert_line_costs (profile, "f at :1 = 2\n");
}

static void
assert_gaps (const char *text, gssize length, const char *expected)
{
  g_autoptr (CgProfile) profile = cg_test_load (text, length);

  cg_test_assert_gaps (profile, expected);
}

/* Each cut that leaves @from and the line it is on. */
static void
assert_every_cut_is_noticed (const char *text, const char *from)
{
  assert_gaps (text, -1, "");
  for (gsize size = strchr (strstr (text, from), '\n') + 1 - text; size < strlen (text); size++)
    assert_gaps (text, size, "cut");
}

static void
test_every_cut_is_noticed (void)
{
  assert_every_cut_is_noticed (sample, "events:");
  assert_every_cut_is_noticed (cachegrind, "events:");
  assert_every_cut_is_noticed (strstr (cachegrind, "cmd:"), "events:");
  assert_every_cut_is_noticed ("creator: xdebug 3\nevents: A\nfn=f\n1 25\nsummary: 25\n",
                               "events:");
  cg_test_assert_refused (cachegrind, strlen ("desc: I1 cache: 64"), "*may be cut off");
  cg_test_assert_refused ("version: 1\ncreator: xdebug 3\npart: 1\n", -1, "*may be cut off");
}

static void
test_cuts_between_dumps_are_noticed (void)
{
#define DUMP(trigger) "desc: Trigger: " trigger "\nevents: A\nfn=f\n1 2\ntotals: 2\n"
#define CREATOR "creator: callgrind-3.22.0\n"
  assert_gaps (CREATOR DUMP ("Client Request"), -1, "");
  assert_gaps (CREATOR DUMP ("Client Request") CREATOR DUMP ("Client Request"), -1, "");
  assert_gaps (CREATOR DUMP ("Client Request") DUMP ("Program termination"), -1, "");
  assert_gaps (CREATOR DUMP ("Client Request") DUMP ("Client Request"), -1, "cut");
  assert_gaps (CREATOR DUMP ("Client Request") "desc: I1 cache:\n", -1, "cut");
  assert_gaps ("creator: xdebug 3\nevents: A\n1 2\nsummary: 2\n==== NEW PROFILING FILE ==\n", -1,
               "cut");
}

static void
test_last_newline_is_expected_by_producer (void)
{
  assert_gaps ("creator: yappi\nevents: A\nfn=f\n1 2", -1, "");
  assert_gaps ("creator: yappi\nevents: A\nfn=f\n1 2\nfl=(1", -1, "cut");
  assert_gaps ("events: A\nfn=f\n1 2", -1, "");
  assert_gaps ("events: A\nfn=f\n1 2\nfn=g", -1, "cut");
  assert_gaps ("event: ns : Nanoseconds\nevents: ns\nfn=f\n1 2", -1, "cut");
  assert_gaps ("positions: instr line\nevents: cpu(ms)\nfn=f\n0x1 1 2", -1, "cut");
  assert_gaps ("version: 0.9.6\nevents: Time\nfn=f\n1 2", -1, "cut");
  assert_gaps ("cmd: app\nevents: A\nfn=f\ncfn=g\ncalls=1 1\n1 2", -1, "");
}

static void
test_only_missing_costs_are_gaps (void)
{
  assert_gaps ("events: A\nfn=(4)\n1 2\n", -1, "");
  assert_gaps ("events: A\nfn=f\n1 x\n", -1, "lost");
  assert_gaps ("events: A\nfn=f\n1 2\ntotals: 3\n", -1, "lost");
  assert_gaps ("events: A\nfn=f\n1 2\ntotals: 1\n", -1, "");
}

/* So many functions make the reader look ahead, and their names fill several huge pages. */
static void
test_many_long_names (void)
{
  const guint n_functions = 20000;
  g_autoptr (GString) text = g_string_new ("events: A\n");
  g_autofree gint64 *sums = g_new0 (gint64, n_functions);
  g_autoptr (CgProfile) profile = NULL;

  for (guint i = 0; i < n_functions; i++)
    g_string_append_printf (text, "fn=(%u) %0500u(int)\n1 1\n", n_functions - i, i);
  for (guint i = 0; i < n_functions; i++)
    g_string_append_printf (text, "fn=(%u)\r\n1 %u\r\n", n_functions - i, i);
  g_string_append (text, "fn=(\nfn=()\nfn=(99999999999999999999999)\n# fn=(1\n");
  profile = cg_test_load (text->str, (gssize) text->len);

  g_assert_cmpuint (profile->functions.len, ==, n_functions);
  for (gsize row = 0; row < profile->line_costs.rows.len; row++)
    {
      CgFunctionId function = profile->line_costs.rows.data[row].function;
      g_autofree char *name = g_strdup_printf ("%0500u(int)", function);
      gint64 cost = cg_costs_get (&profile->line_costs.values, 0, row);

      g_assert_cmpstr (cg_profile_string (profile, profile->functions.data[function].name), ==,
                       name);
      sums[function] += cost;
    }
  for (guint i = 0; i < n_functions; i++)
    g_assert_cmpint (sums[i], ==, 1 + i);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/callgrind/saved-forms-read-alike", test_saved_forms_read_alike);
  g_test_add_func ("/callgrind/is-recognised-by-its-events-line",
                   test_is_recognised_by_its_events_line);
  g_test_add_func ("/callgrind/costs-take-every-spelling", test_costs_take_every_spelling);
  g_test_add_func ("/callgrind/ids-stand-for-strings", test_ids_stand_for_strings);
  g_test_add_func ("/callgrind/names-are-kept-as-they-are", test_names_are_kept_as_they_are);
  g_test_add_func ("/callgrind/function-needs-a-cost-line-or-a-call",
                   test_function_needs_a_cost_line_or_a_call);
  g_test_add_func ("/callgrind/inlined-code-stays-in-its-function",
                   test_inlined_code_stays_in_its_function);
  g_test_add_func ("/callgrind/callee-keeps-only-its-name", test_callee_keeps_only_its_name);
  g_test_add_func ("/callgrind/positions-are-relative-to-the-last-cost-line",
                   test_positions_are_relative_to_the_last_cost_line);
  g_test_add_func ("/callgrind/calls-by-callgrind-leave-the-base",
                   test_calls_by_callgrind_leave_the_base);
  g_test_add_func ("/callgrind/positions-name-the-columns", test_positions_name_the_columns);
  g_test_add_func ("/callgrind/instructions-add-up-by-line", test_instructions_add_up_by_line);
  g_test_add_func ("/callgrind/repeated-blocks-share-their-places",
                   test_repeated_blocks_share_their_places);
  g_test_add_func ("/callgrind/unreadable-lines-change-nothing",
                   test_unreadable_lines_change_nothing);
  g_test_add_func ("/callgrind/costs-need-events", test_costs_need_events);
  g_test_add_func ("/callgrind/overflow-is-an-error", test_overflow_is_an_error);
  g_test_add_func ("/callgrind/cut-off-file-keeps-its-whole-lines",
                   test_cut_off_file_keeps_its_whole_lines);
  g_test_add_func ("/callgrind/survives-damage", test_survives_damage);
  g_test_add_func ("/callgrind/cachegrind-function-is-its-name",
                   test_cachegrind_function_is_its_name);
  g_test_add_func ("/callgrind/cachegrind-command-may-hold-line-breaks",
                   test_cachegrind_command_may_hold_line_breaks);
  g_test_add_func ("/callgrind/every-cut-is-noticed", test_every_cut_is_noticed);
  g_test_add_func ("/callgrind/cuts-between-dumps-are-noticed",
                   test_cuts_between_dumps_are_noticed);
  g_test_add_func ("/callgrind/last-newline-is-expected-by-producer",
                   test_last_newline_is_expected_by_producer);
  g_test_add_func ("/callgrind/only-missing-costs-are-gaps", test_only_missing_costs_are_gaps);
  g_test_add_func ("/callgrind/many-long-names", test_many_long_names);
  return g_test_run ();
}
