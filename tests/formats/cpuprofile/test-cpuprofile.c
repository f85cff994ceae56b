/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/cg-format.h"
#include "support/cg-test-samples.h"

extern const CgFormat cg_trace_event_format;

#define NODE(id, name, url, line, links)                                                           \
  "{'id':" #id ",'callFrame':{'functionName':'" name "','url':'" url "','lineNumber':" #line       \
  ",'columnNumber':0},'hitCount':9" links "}\n"
#define ROOT(links) NODE (1, "(root)", "", -1, links)

/* clang-format off */
#define NODES "'nodes':[" \
      NODE (4000000000000, "run", "file:///a/b.js", 7, ",'parent':2") \
  "," ROOT (",'children':[2,3]") \
  "," NODE (2, "", "file:///a/b.js", 0, ",'parent':1,'children':[5]") \
  "," NODE (3, "(idle)", "", -1, ",'children':[6]") \
  "," NODE (5, "run", "file:///a/b.js", 20, "") \
  "," NODE (6, "", "", -1, "") "]"
/* clang-format on */
#define SAMPLES "'samples':[4000000000000,5,3,1,6]"
#define TIMES "'startTime':1000,'endTime':9999,'timeDeltas':[5,10,-4,6,0.5,70]"

static const char recent[] = "{" NODES "," SAMPLES "," TIMES "}";
static const char counts[] =
    "(anonymous b.js:1);run 2\n(idle) 1\n(idle);(anonymous) 1\n[unknown] 1\n";

static void
test_counts_samples_below_the_root (void)
{
  g_autofree char *json = cg_test_json (recent);
  g_autoptr (CgProfile) profile = cg_test_load (json, -1);

  g_assert_cmpstr (profile->format, ==, "cpuprofile");
  g_assert_cmpuint (profile->functions.len, ==, 6);
  cg_test_assert_symbols (profile, "(anonymous b.js:1)|-|file:///a/b.js:1\n"
                                   "run|-|file:///a/b.js:8\nrun|-|file:///a/b.js:21\n"
                                   "(idle)|-|-:0\n[unknown]|-|-:0\n(anonymous)|-|-:0\n");
  cg_test_assert_warnings (profile, "");
  cg_test_assert_robust_text (json, "samples", counts);
}

static void
test_gives_a_sample_the_time_until_the_next (void)
{
  g_autoptr (CgProfile) profile = cg_test_load_json ("{" TIMES "," SAMPLES "," NODES "}");

  g_assert_cmpstr (profile->metrics.data[profile->default_metric].name, ==, "duration");
  cg_test_assert_sample_times (profile, "-@5000 -@15000 -@15000 -@17000 -@17500");
  cg_test_assert_stacks (profile, "duration",
                         "(anonymous b.js:1);run 10000\n(idle) 2000\n[unknown] 500\n");
}

static void
test_reads_the_old_form (void)
{
  g_autofree char *json = cg_test_json (
      "{'head':{'children':[\n"
      "{'children':[{'id':3,'functionName':'f','children':[]}],'id':2,'url':'x/"
      "y.js','lineNumber':4},\n"
      "{'id':4,'functionName':'g'}],'id':1,'functionName':'(root)'},\n"
      "'startTime':0.5,'samples':[3,4,2],'timestamps':[500000,500002,500005,500009]}");
  g_autoptr (CgProfile) profile = cg_test_load (json, -1);

  cg_test_assert_sample_times (profile, "-@0 -@2000 -@5000");
  cg_test_assert_robust_text (json, "duration", "(anonymous y.js:4);f 2000\ng 3000\n");
}

static void
test_reads_a_deep_old_form (void)
{
  g_autoptr (GString) text = g_string_new ("{'samples':[100000],'timestamps':[1],'head':");
  g_autoptr (CgProfile) profile = NULL;

  for (guint id = 1; id <= 100000; id++)
    g_string_append_printf (text, "{'functionName':'f','id':%u,'children':[", id);
  for (guint id = 1; id <= 100000; id++)
    g_string_append (text, "]}");
  profile = cg_test_load_json (g_string_append_c (text, '}')->str);
  g_assert_cmpuint (profile->sites.len, ==, 99999); /* the top is left out by any name */
}

static void
test_keeps_a_node_that_lost_its_parent (void)
{
  g_autoptr (CgProfile) profile =
      cg_test_load_json ("{'samples':[2],'nodes':[" ROOT ("") "," NODE (2, "f", "", 0, "") "]}");

  cg_test_assert_stacks (profile, "samples", "f 1\n");
}

static void
test_counts_samples_that_have_no_time (void)
{
  g_autoptr (CgProfile) timeless = cg_test_load_json ("{" NODES "," SAMPLES "}");
  g_autoptr (CgProfile) short_of_times =
      cg_test_load_json ("{" NODES "," SAMPLES ",'timeDeltas':[5]}");
  g_autoptr (CgProfile) cut = cg_test_load_json ("{" NODES "," SAMPLES ",'timeDeltas':[5,10,3");

  cg_test_assert_stacks (timeless, "samples", counts);
  cg_test_assert_warnings (timeless, "*no time*");
  cg_test_assert_gaps (timeless, "");
  g_assert_false (cg_profile_has_times (timeless));
  g_assert_cmpuint (cg_profile_find_metric (timeless, "duration"), ==, CG_NONE);
  cg_test_assert_gaps (short_of_times, "lost");
  cg_test_assert_gaps (cut, "cut");
  cg_test_assert_stacks (cut, "samples", counts);
  cg_test_assert_stacks (cut, "duration", "(anonymous b.js:1);run 10000\n");
  cg_test_assert_warnings (cut, "*cut off*");
}

static void
test_refuses_damage (void)
{
  cg_test_assert_json_refused ("{" NODES, "*cut off*");
  cg_test_assert_json_refused ("{'nodes':[{'id':1,'callFrame':{},'hitCount':-1}]}", "*negative*");
  cg_test_assert_json_refused ("{" NODES ",'samples':[1,77]}", "*sample 2*no node 77");
  cg_test_assert_json_refused ("{" NODES ",'samples':[2,2],'timeDeltas':[9e15,9e15]}", "*64 bits");
  cg_test_assert_json_refused ("{'samples':[],'nodes':[" ROOT (",'children':[8]") "]}",
                               "*no node 8");
  cg_test_assert_json_refused ("{'samples':[],'nodes':[" ROOT ("") "," ROOT ("") "]}",
                               "*two nodes*");
  cg_test_assert_json_refused ("{'samples':[1],'nodes':[" ROOT (",'parent':1") "]}", "*loop");
  /* clang-format off */
  cg_test_assert_json_refused (
    "{'samples':[],'nodes':[" ROOT (",'children':[2]") "," NODE (2, "f", "", 0, ",'parent':2") "]}",
    "*node 2 has two parents");
  /* clang-format on */
}

static void
test_leaves_similar_formats_alone (void)
{
  /* clang-format off */
  g_autoptr (CgProfile) trace = cg_test_load_json (
    "{" NODES "," SAMPLES ",'traceEvents':["
    "{'ph':'P','args':{" NODES "," TIMES "}},"
    "{'ph':'X','name':'f','ts':0,'dur':1}]}");
  /* clang-format on */

  g_assert_cmpstr (trace->format, ==, cg_trace_event_format.name);
  cg_test_assert_json_refused ("{'snapshot':{},'nodes':[1,2],'samples':[]}", "*not a profile*");
}

static void
test_reads_what_node_writes (void)
{
  static const char script[] = "function spin () { let x = 0; while (x < 2e7) x++; return x; }\n"
                               "function outer () { return spin () + 1; }\n"
                               "outer ();\n";
  static const char count[] = "require ('./spin.json').samples.length";
  g_autofree char *node = g_find_program_in_path ("node");
  g_autofree char *source = cg_test_scratch_path ("spin.js");
  g_autofree char *path = cg_test_scratch_path ("spin.json");
  g_autofree char *stacks = NULL, *n_samples = NULL;
  g_autoptr (CgProfile) profile = NULL;

  if (node == NULL)
    {
      g_test_skip ("node is not installed");
      return;
    }
  g_assert_true (g_file_set_contents (source, script, -1, NULL));
  g_free (cg_test_run (node, "--no-opt", "--cpu-prof", "--cpu-prof-name=spin.json", source, NULL));
  n_samples = cg_test_run (node, "--print", count, NULL);
  profile = cg_test_load_file (path);
  stacks = cg_test_fold (profile, "samples");
  g_assert_nonnull (strstr (stacks, ";(anonymous spin.js:1);outer;spin "));
  g_assert_cmpuint (profile->samples.len, ==, g_ascii_strtoull (n_samples, NULL, 10));
  cg_test_assert_warnings (profile, "");
}

static void
test_counts_hits_where_there_are_no_samples (void)
{
  g_autoptr (CgProfile) listed =
      cg_test_load_json ("{'nodes':[{'id':1,'callFrame':{},'children':[2]}," NODE (
          2, "f", "", 0, "") "],'startTime':5}");
  g_autoptr (CgProfile) nested = cg_test_load_json (
      "{'head':{'functionName':'(root)','children':[{'functionName':'f','hitCount':2,"
      "'children':[{'functionName':'g','hitCount':3}]}]}}");

  cg_test_assert_stacks (listed, "samples", "f 9\n");
  cg_test_assert_warnings (listed, "");
  g_assert_cmpuint (listed->metrics.len, ==, 1);
  g_assert_false (cg_profile_has_times (listed));
  cg_test_assert_stacks (nested, "samples", "f 2\nf;g 3\n");
}

static void
test_divides_samples_among_lines_by_their_ticks (void)
{
  /* clang-format off */
  g_autofree char *json = cg_test_json (
    "{'nodes':[" ROOT (",'children':[2]") ","
    NODE (2, "f", "a.js", 0, ",'positionTicks':[{'line':3,'ticks':30},{'line':5,'ticks':10}]") "],"
    "'samples':[2,2,2,2],'timeDeltas':[1,1,1,1]}");
  /* clang-format on */
  g_autoptr (CgProfile) profile = cg_test_load (json, -1);
  guint n_on_line[6] = { 0 };

  for (gsize i = 0; i < profile->samples.len; i++)
    {
      CgSite site = profile->sites.data[profile->stacks.data[profile->samples.data[i].stack].site];

      n_on_line[cg_profile_get_symbols (profile, &profile->frames.data[site.frame])->line]++;
    }
  g_assert_cmpuint (n_on_line[3], ==, 3);
  g_assert_cmpuint (n_on_line[5], ==, 1);
  g_assert_cmpuint (profile->functions.len, ==, 1);
  cg_test_assert_robust_text (json, "duration", "f 3000\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cpuprofile/counts-samples-below-the-root", test_counts_samples_below_the_root);
  g_test_add_func ("/cpuprofile/gives-a-sample-the-time-until-the-next",
                   test_gives_a_sample_the_time_until_the_next);
  g_test_add_func ("/cpuprofile/reads-the-old-form", test_reads_the_old_form);
  g_test_add_func ("/cpuprofile/reads-a-deep-old-form", test_reads_a_deep_old_form);
  g_test_add_func ("/cpuprofile/counts-samples-that-have-no-time",
                   test_counts_samples_that_have_no_time);
  g_test_add_func ("/cpuprofile/refuses-damage", test_refuses_damage);
  g_test_add_func ("/cpuprofile/leaves-similar-formats-alone", test_leaves_similar_formats_alone);
  g_test_add_func ("/cpuprofile/reads-what-node-writes", test_reads_what_node_writes);
  g_test_add_func ("/cpuprofile/keeps-a-node-that-lost-its-parent",
                   test_keeps_a_node_that_lost_its_parent);
  g_test_add_func ("/cpuprofile/counts-hits-where-there-are-no-samples",
                   test_counts_hits_where_there_are_no_samples);
  g_test_add_func ("/cpuprofile/divides-samples-among-lines-by-their-ticks",
                   test_divides_samples_among_lines_by_their_ticks);
  return g_test_run ();
}
