#include "base/cg-read-ahead.h"
#include "cg-test-calls.h"

/* The traces here have ' for ", to be easier on the eye. */
static char *
quote (const char *text)
{
  return g_strdelimit (g_strdup (text), "'", '"');
}

static CgProfile *
load (const char *text)
{
  g_autofree char *json = quote (text);

  return cg_test_load (json, -1);
}

/* With a space before each colon, no member takes the reader's short cut. */
static void
assert_gives (const char *text, const char *calls, const char *warnings)
{
  g_autoptr (GString) spaced = g_string_new (text);

  g_string_replace (spaced, "':", "' :", 0);
  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (CgProfile) profile = load (i == 0 ? text : spaced->str);

      g_assert_cmpstr (profile->format, ==, "trace-event");
      cg_test_assert_calls (profile, calls);
      cg_test_assert_warnings (profile, warnings);
    }
}

static void
assert_refused (const char *text, const char *pattern)
{
  g_autofree char *json = quote (text);

  cg_test_assert_refused (json, -1, pattern);
}

#define F "{'ph':'X','name':'f','ts':0,'dur':1}"
#define F_CALL "f 0-1000\n"

static void
test_both_forms_are_read (void)
{
  assert_gives ("[" F "]", F_CALL, "");
  assert_gives ("[{}," F "]", F_CALL, "");
  assert_gives ("{'other':{'traceEvents':[1]},'displayTimeUnit':'ns','traceEvents':[" F "],'z':[]}",
                F_CALL, "");
  assert_gives ("\xef\xbb\xbf\r\n\r\n[\r\n" F "\r\n]\r\n\r\n", F_CALL, "");
}

static void
test_the_events_may_follow_a_long_value (void)
{
  g_autofree char *text =
      g_strdup_printf ("{'system':'%*s','traceEvents':[" F "]}", 8 * CG_CHUNK_SIZE, "");

  assert_gives (text, F_CALL, "");
}

static void
test_a_bare_array_need_not_be_closed (void)
{
  assert_gives ("[" F, F_CALL, "");
  assert_gives ("[" F ",\n", F_CALL, "");
  assert_gives ("[" F ",\n]", F_CALL, "");
}

static void
test_a_cut_keeps_the_whole_events (void)
{
  assert_gives ("[" F ",{", F_CALL, "*cut off*");
  assert_gives ("[" F ",{'ph':'X','name':'g','ts':5,'dur':12", F_CALL, "*cut off*");
  assert_gives ("{'traceEvents':[" F ",", F_CALL, "*cut off*");
  assert_gives ("{'traceEvents':[" F "],'metadata':{'a", F_CALL, "*cut off*");
  assert_refused ("[{'ph':'X','ts':1", "*cut off*no timed calls*");
}

static void
test_bad_json_is_an_error (void)
{
  assert_refused ("[\n" F ",\n" F ",\n{'ts':12,5,'ph':'B'}]",
                  "input: line 4: expected a JSON key*");
  assert_refused ("[" F F "]", "input: byte 37: expected “,” or “]”*");
  assert_refused ("[" F "]x", "*more text follows*");
  assert_refused ("[{'ph':'B','ts':01}]", "*malformed*");
  assert_refused ("[{'ph':'B','ts':1.}]", "*malformed*");
  assert_refused ("[{'ph':'B','ts':1,'pid':01}]", "*malformed*");
  assert_refused ("[{'ph':'B','ts':1,}]", "*expected a JSON key*");
  assert_refused ("{'traceEvents':7}", "*expected a JSON array");
}

static void
test_other_json_is_no_trace (void)
{
  assert_refused ("[1,2]", "*not a profile*");
  assert_refused ("[{'a':{'ph':1}}]", "*not a profile*");
  assert_refused ("{'a':{'traceEvents':[]}}", "*not a profile*");
}

static void
test_a_trace_without_calls_is_an_error (void)
{
  assert_refused ("[]", "*no timed calls*");
  assert_refused ("[\n", "*no timed calls*");
  assert_refused ("{'traceEvents':[{'ph':'C','ts':1},{'ph':'E','ts':2}]}", "*no timed calls*");
}

static void
test_other_phases_count_nowhere (void)
{
  assert_gives ("[{'ph':'i','ts':-5},{'ph':'b','ts':-4},{'ph':'e'},{'ph':'BB','ts':0},{'ts':-3},"
                "{'ph':'M','ts':-9}," F "]",
                F_CALL, "");
}

static void
test_keys_come_in_any_order_and_args_do_not_count (void)
{
  assert_gives ("[{'dur':1,'args':{'ts':7,'ph':'B','name':'g','a':[{'dur':2}]},'cat':'c','tdur':9,"
                "'ts':0,'tts':4,'name':'f','ph':'X'}]",
                F_CALL, "");
}

static void
test_times_come_from_their_digits (void)
{
  assert_gives ("[{'ph':'X','name':'f','ts':1719400000123456.789,'dur':0.0015},"
                "{'ph':'X','name':'g','ts':1.719400000123457e15,'dur':'2.5'},"
                "{'ph':'X','name':'h','ts':'1719400000123460.0004','dur':1.25}]",
                "f 0-2\ng 211-2711\nh 3211-4461\n", "");
  assert_gives ("[{'ph':'B','name':'f','ts':-0.0025},{'ph':'E','ts':0}]", "f 0-3\n", "");
  assert_refused ("[{'ph':'B','ts':-9e15},{'ph':'E','ts':9e15}]", "*64 bits*");
}

static void
test_unusable_events_are_left_out (void)
{
  assert_gives (
      "[" F ",\n{'ph':'B'},\n{'ph':'E','ts':'soon'},\n{'ph':'X','ts':null,'dur':1},\n"
      "{'ph':'B','ts':9999999999999999},\n"
      "{'ph':'X','ts':1},\n{'ph':'X','ts':1,'dur':-1},\n{'ph':'X','ts':9e15,'dur':9e15},\n7]",
      F_CALL,
      "input: line 2: *“ts”* (and 3 more times)\n"
      "input: line 6: *“dur”* (and 2 more times)\n"
      "input: line 9: *no object*");
}

static void
test_names_are_unescaped (void)
{
  assert_gives ("[{'ph':'B','name':'\\u00e9\\'','ts':0},{'ph':'B','name':'_Z1fv','ts':0},"
                "{'ph':'B','name':null,'ts':0},{'ph':'B','name':1.5,'ts':0},"
                "{'ph':'B','name':'\xff','ts':0},{'ph':'E','name':'é\\'','ts':0}]",
                "é\" 0-0\n.f() 0-0\n..[unnamed] 0-0\n...1.5 0-0\n....\uFFFD 0-0\n", "*still open*");
}

static void
test_similar_names_stay_apart (void)
{
  assert_gives (
      "[{'ph':'X','name':'same-head1same-middle-and-same-tail','ts':0,'dur':0},"
      "{'ph':'X','name':'same-head2same-middle-and-same-tail','ts':0,'dur':0}]",
      "same-head1same-middle-and-same-tail 0-0\nsame-head2same-middle-and-same-tail 0-0\n", "");
}

static void
test_threads_are_compared_as_text_and_labelled (void)
{
  g_autoptr (CgProfile) profile = load (
      "[{'ph':'B','name':'f','ts':0,'pid':7},{'ph':'E','ts':1,'pid':'7','tid':7},"
      "{'ph':'X','name':'g','ts':0,'dur':1,'tid':7},"
      "{'ph':'X','name':'h','ts':0,'dur':1,'pid':7,'tid':'stream 2'},"
      "{'args':{'name':'demo'},'ph':'M','name':'process_name','pid':7},"
      "{'ph':'M','name':'thread_name','pid':7,'tid':7,'args':{'name':'ui','a':{'name':'no'}}},"
      "{'ph':'M','name':'thread_name','tid':7},"
      "{'ph':'M','name':'thread_name','pid':7,'tid':9,'args':{'name':'idle'}}]");

  cg_test_assert_calls (profile, "f 0-1000\ng 0-1000\nh 0-1000\n");
  cg_test_assert_tracks (profile, "7/7 demo/ui\n0/7 /\n7/stream 2 demo/\n");
}

static void
test_the_sums_of_clang_are_dropped (void)
{
  assert_gives ("[{'ph':'X','name':'Total Parse','ts':0,'dur':9,'args':{'count':1,'avg ms':0}},"
                "{'ph':'X','name':'Total Recall','ts':0,'dur':1,'args':{'count':1}},"
                "{'ph':'X','name':'f','ts':1,'dur':1,'args':{'avg ms':0}}]",
                "Total Recall 0-1000\nf 1000-2000\n", "");
}

static void
test_an_event_may_straddle_two_chunks (void)
{
  const char *events = "{'ts':12.345,'ph':'B','pid':765,'name':'function'},\n"
                       "{'ts': 23.5, 'ph': 'E', 'pid': 765, 'name': 'function'}]";

  for (gsize i = 0; i <= strlen (events); i++)
    {
      g_autofree char *text =
          g_strdup_printf ("[{'ph':'i'},\n%*s%s", (int) (CG_CHUNK_SIZE - 13 - i), "", events);
      g_autoptr (CgProfile) profile = load (text);

      cg_test_assert_calls (profile, "function 0-11155\n");
      cg_test_assert_warnings (profile, "");
    }
}

static void
test_damage_is_survived (void)
{
  g_autofree char *text =
      quote ("{'traceEvents':[{'ph':'B','name':'a\\u00e9','ts':1.5,'pid':1,'tid':'t'},\n" F ",\n"
             "{'ph':'X','name':'g','ts':2e0,'dur':'3','args':{'a':[true,null]}},\n"
             "{'ph':'E','ts':9,'pid':1,'tid':'t'},\n"
             "{'ph':'M','name':'thread_name','args':{'name':'ui'}}]}");

  cg_test_assert_survives_damage (text, -1);
}

static void
test_uftrace_is_read (void)
{
  g_autofree char *source = cg_test_source_path ("formats/timed/garden.c");
  g_autofree char *json = NULL;
  g_autoptr (CgProfile) profile = NULL;

  g_free (cg_test_run ("cc", "-pg", "-pthread", "-o", "garden", source, NULL));
  g_free (cg_test_run ("uftrace", "record", "--no-event", "--no-libcall", "./garden", "3", NULL));
  json = cg_test_run ("uftrace", "dump", "--chrome", NULL);
  profile = cg_test_load (json, -1);
  cg_test_assert_garden (profile);
}

static void
test_clang_is_read (void)
{
  g_autofree char *source = cg_test_source_path ("formats/timed/garden.c");
  g_autofree char *path = cg_test_scratch_path ("garden.json");
  g_autoptr (CgProfile) profile = NULL;

  g_free (cg_test_run ("clang", "-ftime-trace", "-ftime-trace-granularity=0", "-c", "-o",
                       "garden.o", source, NULL));
  profile = cg_test_load_file (path);
  cg_test_assert_nested (profile);
  g_assert_cmpuint (profile->tracks.len, ==, 1);
  g_assert_cmpuint (cg_test_count_calls (profile, NULL, "ExecuteCompiler"), ==, 1);
  g_assert_cmpuint (cg_test_count_calls (profile, "ExecuteCompiler", "Backend"), ==, 1);
  g_assert_cmpuint (cg_test_count_calls (profile, NULL, "Total Backend"), ==, 0);
}

static void
test_end_of_preemption_closes_nothing (void)
{
  g_autoptr (CgProfile) profile =
      cg_test_load ("[{\"ph\":\"B\",\"ts\":0,\"name\":\"work\"},"
                    "{\"ph\":\"E\",\"ts\":1,\"name\":\"linux:schedule\"},"
                    "{\"ph\":\"E\",\"ts\":5,\"name\":\"work\"}]",
                    -1);

  cg_test_assert_stacks (profile, "duration", "work 5000\n");
}

static void
test_fault_before_the_events_is_named (void)
{
  cg_test_assert_refused ("{\"a\":NaN,\"traceEvents\":[]}", -1,
                          "input: byte 5: expected a JSON value");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/trace-event/both-forms-are-read", test_both_forms_are_read);
  g_test_add_func ("/trace-event/the-events-may-follow-a-long-value",
                   test_the_events_may_follow_a_long_value);
  g_test_add_func ("/trace-event/a-bare-array-need-not-be-closed",
                   test_a_bare_array_need_not_be_closed);
  g_test_add_func ("/trace-event/a-cut-keeps-the-whole-events", test_a_cut_keeps_the_whole_events);
  g_test_add_func ("/trace-event/bad-json-is-an-error", test_bad_json_is_an_error);
  g_test_add_func ("/trace-event/other-json-is-no-trace", test_other_json_is_no_trace);
  g_test_add_func ("/trace-event/a-trace-without-calls-is-an-error",
                   test_a_trace_without_calls_is_an_error);
  g_test_add_func ("/trace-event/other-phases-count-nowhere", test_other_phases_count_nowhere);
  g_test_add_func ("/trace-event/keys-come-in-any-order-and-args-do-not-count",
                   test_keys_come_in_any_order_and_args_do_not_count);
  g_test_add_func ("/trace-event/times-come-from-their-digits", test_times_come_from_their_digits);
  g_test_add_func ("/trace-event/unusable-events-are-left-out", test_unusable_events_are_left_out);
  g_test_add_func ("/trace-event/names-are-unescaped", test_names_are_unescaped);
  g_test_add_func ("/trace-event/similar-names-stay-apart", test_similar_names_stay_apart);
  g_test_add_func ("/trace-event/threads-are-compared-as-text-and-labelled",
                   test_threads_are_compared_as_text_and_labelled);
  g_test_add_func ("/trace-event/the-sums-of-clang-are-dropped",
                   test_the_sums_of_clang_are_dropped);
  g_test_add_func ("/trace-event/an-event-may-straddle-two-chunks",
                   test_an_event_may_straddle_two_chunks);
  g_test_add_func ("/trace-event/damage-is-survived", test_damage_is_survived);
  g_test_add_func ("/trace-event/uftrace-is-read", test_uftrace_is_read);
  g_test_add_func ("/trace-event/clang-is-read", test_clang_is_read);
  g_test_add_func ("/trace-event/end-of-preemption-closes-nothing",
                   test_end_of_preemption_closes_nothing);
  g_test_add_func ("/trace-event/fault-before-the-events-is-named",
                   test_fault_before_the_events_is_named);
  return g_test_run ();
}
