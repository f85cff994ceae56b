/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/io/cg-read-ahead.h"
#include "cg-test-calls.h"
#include "support/cg-test-samples.h"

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

static void
assert_gaps (const char *text, const char *gaps)
{
  g_autoptr (CgProfile) profile = load (text);

  cg_test_assert_gaps (profile, gaps);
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
             "{'ph':'E','ts':9,'pid':1,'tid':'t','args':{'a':-inf,'b':'c:\\u'}},\n"
             "{'ph':'b','ts':1,'name':'Source','cat':'Source','id2':{'local':1}},\n"
             "{'ph':'e','ts':2,'name':'Source','cat':'Source'},\n"
             "{'ph':'P','name':'ProfileChunk','args':{'data':{'timeDeltas':[1],'cpuProfile':"
             "{'samples':[2],'nodes':[{'id':1},{'id':2,'parent':1}]}}}},\n"
             "{'ph':'M','name':'thread_name','args':{'name':'ui'}}],\n"
             "'samples':[{'ts':1,'sf':2}],'stackFrames':{'1':{},'2':{'name':'h','parent':1}}}");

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
  cg_test_assert_refused ("{\"a\":None,\"traceEvents\":[]}", -1,
                          "input: byte 5: expected a JSON value");
}

static void
test_what_hand_written_json_gets_wrong_is_let_through (void)
{
  const char *numbers =
      "{'a':NaN,'traceEvents':[{'args':{'a':[inf,-Infinity,+nan,nan,-1,null]}}," F "]}";

  assert_gives (numbers, F_CALL, "*“inf” or “nan” is not JSON* (and 4 more times)");
  assert_gaps (numbers, "");
  assert_gives ("[" F ",{'ph':'X','ts':2,'dur':-inf}]", F_CALL, "*JSON*no usable “dur”*");
  assert_gives ("[{'name':'c:\\users\\x\\u12\\\\\\u0041','ph':'X','ts':0,'dur':1}]",
                "c:\\users\\x\\u12\\A 0-1000\n", "*JSON*backslash* (and 2 more times)");
  assert_gives ("[{'name':'a\tb\x01','ph':'X','ts':0,'dur':1}]", "a\tb\x01 0-1000\n",
                "*JSON*control character*");
  assert_gives ("[" F ",{'args':{'a':-in", F_CALL, "input: the file is cut off*then");
  assert_refused ("[" F ",{'name':'a\nb'}]", "*JSON*line break*");
  assert_refused ("[" F ",{'a':info}]", "*in the JSON");
}

static void
test_bad_json_after_the_events_ends_the_file (void)
{
  const char *command = "{'traceEvents':[" F "],\n'metadata':{'command':'sh -c 'ls''}}";
  const char *two_traces = "{'traceEvents':[" F "]}\n{'traceEvents':[" F "]}";

  assert_gives (command, F_CALL, "input: line 2: *JSON*all there");
  assert_gaps (command, "");
  assert_gives (two_traces, F_CALL, "input: line 2: *JSON*lost");
  assert_gaps (two_traces, "lost");
  assert_gaps ("{'traceEvents':[" F "],'samples':[{'sf':1,'ts':?}]}", "lost");
  assert_refused ("{'traceEvents':[" F ",?]}", "*expected a JSON value");
}

static void
test_a_damaged_start_is_bad_json (void)
{
  assert_refused ("[," F "]", "input: byte 1: expected a JSON value");
  assert_refused ("[\n{x:1,'ph' : 'B'}]", "input: line 2: expected a JSON key*");
  assert_refused (F "\n" F "\n", "input: line 2: more text follows the end of the JSON");
}

static void
test_only_missing_costs_are_gaps (void)
{
  assert_gaps ("[" F ",\n", "");
  assert_gaps ("[" F ",{'ph':'B','ts':0}]", "");
  assert_gaps ("[" F ",{'ph':'B','ts':0},\n", "cut");
  assert_gaps ("{'traceEvents':[" F "]", "cut");
  assert_gaps ("[" F ",{'ph':'E','ts':2}]", "lost");
  assert_gaps ("[" F ",{'ph':'E','ts':2,'name':'linux:schedule'}]", "");
  assert_gaps ("[" F ",{'ph':'X','ts':2}]", "lost");
}

static void
test_cpu_time_stands_in_for_a_missing_duration (void)
{
  assert_gives (
      "[{'ph':'X','name':'f','ts':0,'tdur':7},{'ph':'X','name':'g','ts':1,'tdur':1,'dur':2}]",
      "f 0-7000\n.g 1000-3000\n", "*“tdur” instead");
}

#define TWINS "{'ph':'X','name':'f','ts':0,'dur':1},{'ph':'X','name':'g','ts':0,'dur':1}"

static void
test_clang_writes_the_outer_of_equal_calls_last (void)
{
  assert_gives ("{'traceEvents':[" TWINS "]}", "f 0-1000\n.g 0-1000\n", "");
  assert_gives ("{'traceEvents':[" TWINS "],'beginningOfTime':1}", "g 0-1000\n.f 0-1000\n", "");
}

#define SOURCE(phase, time)                                                                        \
  "{'cat':'Source','name':'Source','ph':'" #phase "','id':0,'ts':" #time "}"

static void
test_the_headers_of_clang_are_calls (void)
{
  /* clang-format off */
  assert_gives ("[" SOURCE (b, 2) "," SOURCE (e, 3) "," SOURCE (b, 1) "," SOURCE (e, 6) ","
                "{'ph':'X','name':'Parse','ts':4,'dur':3},{'ph':'X','name':'All','ts':0,'dur':9}]",
                "All 0-9000\n.Source 1000-6000\n..Source 2000-3000\n..Parse 4000-6000\n", "");
  /* clang-format on */
  assert_gaps ("[" F "," SOURCE (b, 2) "]", "lost");
  assert_gaps ("[" F "," SOURCE (e, 2) "]", "lost");
}

#define ASYNC_SPANS                                                                                \
  "{'ph':'b','name':'get','cat':'net','id':1,'ts':0,'tid':1},"                                     \
  "{'ph':'b','name':'put','cat':'net','id2':{'local':'0x2'},'ts':1},"                              \
  "{'ph':'b','name':'open','cat':'disk','id':1,'ts':1},"                                           \
  "{'ph':'b','name':'dns','cat':'net','id':'1','ts':2,'tid':2},"                                   \
  "{'ph':'e','name':'dns','cat':'net','id':1,'ts':3},"                                             \
  "{'ph':'e','name':'get','cat':'net','id':1,'ts':4},"                                             \
  "{'ph':'e','name':'open','cat':'disk','id':1,'ts':5},"                                           \
  "{'ph':'e','name':'put','cat':'net','id2':{'local':'0x2'},'ts':6}"

static void
test_async_spans_count_only_by_themselves (void)
{
  g_autoptr (CgProfile) alone = load ("[" ASYNC_SPANS "]");

  cg_test_assert_calls (alone, "get 0-4000\n.dns 2000-3000\nput 1000-6000\nopen 1000-5000\n");
  cg_test_assert_tracks (alone, "0/net #1 /\n0/net #0x2 /\n0/disk #1 /\n");
  cg_test_assert_warnings (alone, "");
  assert_gives ("[" ASYNC_SPANS "," F "]", F_CALL, "");
  assert_gives ("{'traceEvents':[" ASYNC_SPANS "],'samples':[{'ts':0}]}", "", "");
}

static const char *
get_default_metric (const CgProfile *profile)
{
  return profile->metrics.data[profile->default_metric].name;
}

#define PROFILE(process)                                                                           \
  "{'args':{'data':{'startTime':10}},'id':'0x1','name':'Profile','ph':'P','pid':" #process         \
  ",'tid':5,'ts':11}"
#define CHUNK(process, nodes, samples, deltas)                                                     \
  "{'args':{'data':{'cpuProfile':{'nodes':[" nodes "],'samples':[" samples                         \
  "]},'timeDeltas':[" deltas "]}},"                                                                \
  "'id':'0x1','name':'ProfileChunk','ph':'P','pid':" #process ",'tid':6,'ts':50}"
#define ROOT "{'id':1,'callFrame':{'functionName':'(root)'}}"
#define NODE(id, parent, name)                                                                     \
  ",{'id':" #id ",'parent':" #parent ",'callFrame':{'functionName':'" #name "'}}"

static void
test_profile_chunks_give_samples (void)
{
  /* clang-format off */
  g_autoptr (CgProfile) profile = load (
    "[{'args':{'data':{'cpuProfile':7,'startTime':{},'timeDeltas':1}},'ph':'X','name':'task','ts':0,'dur':99,'pid':1,'tid':5},"
    CHUNK (1, ROOT NODE (2, 1, run), "2", "1") "," PROFILE (1) "," PROFILE (2) ","
    CHUNK (2, ROOT NODE (2, 1, wait), "2", "20") ","
    CHUNK (1, "{'id':9}" NODE (3, 2, draw), "3,3", "4,-1") ","
    "{'id':'0x1','name':'ProfileChunk','ph':'P','pid':1}]");
  /* clang-format on */

  cg_test_assert_stacks (profile, "samples", "run 1\nrun;draw 2\nwait 1\n");
  cg_test_assert_stacks (profile, "duration", "task 99000\n");
  cg_test_assert_sample_times (profile, "5@11000 5@15000 5@15000 5@30000");
  cg_test_assert_warnings (profile, "");
  g_assert_cmpstr (get_default_metric (profile), ==, "duration");
}

static void
test_missing_profile_chunks_are_a_loss (void)
{
  assert_gaps ("[" PROFILE (1) "," CHUNK (1, ROOT NODE (2, 1, f), "7,2,8", "1,1,1") "]", "lost:2");
  assert_gaps ("[" CHUNK (1, ROOT NODE (2, 1, f), "2", "1") "]", "lost");
  assert_gaps ("[" F "," PROFILE (1) "," CHUNK (1, ROOT NODE (2, 2, f), "2", "1") "]", "lost:1");
}

static void
test_samples_beside_the_events_are_read (void)
{
  g_autoptr (CgProfile) profile = load (
      "{'stackFrames':{'b':{'name':'draw','parent':1},'1':{'name':'run'}},'traceEvents':[],"
      "'samples':[{'ts':'5','pid':3,'tid':4,'sf':'b','weight':'3'},{'ts':6,'pid':3,'sf':1}]}");
  g_autoptr (CgProfile) damaged =
      load ("{'traceEvents':[],'samples':[{'sf':1},{'ts':1,'sf':2},{'ts':1,'sf':3,'weight':2}],"
            "'stackFrames':{'2':{'name':'f','parent':9},'3':{'parent':3}}}");

  cg_test_assert_stacks (profile, "samples", "run 1\nrun;draw 3\n");
  cg_test_assert_stacks (profile, "duration", "");
  cg_test_assert_sample_times (profile, "4@0 3@1000");
  cg_test_assert_warnings (profile, "");
  g_assert_cmpstr (get_default_metric (profile), ==, "samples");
  cg_test_assert_stacks (damaged, "samples", "[unknown];f 1\n");
  cg_test_assert_gaps (damaged, "lost lost:2");
}

static void
test_the_samples_of_node_are_read (void)
{
  g_autofree char *path = cg_test_scratch_path ("node_trace.1.log");
  g_autofree char *stacks = NULL;
  g_autoptr (CgProfile) profile = NULL;

  g_free (cg_test_run ("node", "--no-opt", "--cpu-prof", "--trace-event-categories",
                       "disabled-by-default-v8.cpu_profiler", "--eval",
                       "function spin () { for (let x = 0; x < 5e7; x++); } spin ()", NULL));
  profile = cg_test_load_file (path);
  stacks = cg_test_fold (profile, "samples");
  g_assert_nonnull (strstr (stacks, ";spin "));
  cg_test_assert_warnings (profile, "");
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
  g_test_add_func ("/trace-event/what-hand-written-json-gets-wrong-is-let-through",
                   test_what_hand_written_json_gets_wrong_is_let_through);
  g_test_add_func ("/trace-event/bad-json-after-the-events-ends-the-file",
                   test_bad_json_after_the_events_ends_the_file);
  g_test_add_func ("/trace-event/a-damaged-start-is-bad-json", test_a_damaged_start_is_bad_json);
  g_test_add_func ("/trace-event/only-missing-costs-are-gaps", test_only_missing_costs_are_gaps);
  g_test_add_func ("/trace-event/cpu-time-stands-in-for-a-missing-duration",
                   test_cpu_time_stands_in_for_a_missing_duration);
  g_test_add_func ("/trace-event/clang-writes-the-outer-of-equal-calls-last",
                   test_clang_writes_the_outer_of_equal_calls_last);
  g_test_add_func ("/trace-event/the-headers-of-clang-are-calls",
                   test_the_headers_of_clang_are_calls);
  g_test_add_func ("/trace-event/async-spans-count-only-by-themselves",
                   test_async_spans_count_only_by_themselves);
  g_test_add_func ("/trace-event/profile-chunks-give-samples", test_profile_chunks_give_samples);
  g_test_add_func ("/trace-event/missing-profile-chunks-are-a-loss",
                   test_missing_profile_chunks_are_a_loss);
  g_test_add_func ("/trace-event/samples-beside-the-events-are-read",
                   test_samples_beside_the_events_are_read);
  g_test_add_func ("/trace-event/the-samples-of-node-are-read", test_the_samples_of_node_are_read);
  return g_test_run ();
}
