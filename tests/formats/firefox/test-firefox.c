/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "pond.h"
#include "support/cg-test-samples.h"

#define META(version) "'meta':{'interval':1,'preprocessedProfileVersion':" #version "}"
#define LIBS "'libs':[{'path':'/bin/app','codeId':null}]"
#define TABLES(prefixes, strings)                                                                  \
  "'stackTable':{'frame':[0,1,2],'prefix':[" prefixes "],'length':3},\n"                           \
  "'frameTable':{'func':[0,1,1],'address':[-1,18446744073709551000,7],'line':[null,4,5]},\n"       \
  "'funcTable':{'name':[0,1],'resource':[0,-1],'fileName':[null,2]},\n"                            \
  "'resourceTable':{'lib':[0]},'stringArray':[" strings "]\n"
#define THREAD(samples)                                                                            \
  "{'pid':1,'tid':2," TABLES ("null,0,1", "'main','_Z4betav','b.cc'") ",'samples':{" samples "}}"
#define WITH(threads) "{" META (49) "," LIBS ",'threads':[" threads "]}"

static void
test_reads_tables_of_each_thread (void)
{
  /* clang-format off */
  g_autofree char *json = cg_test_json (
    "{'threads':[{'samples':{'stack':[]}},"
    THREAD ("'stack':[2,null,0],'time':[1.5,2,3],'weight':[1,9,4],'weightType':'samples'") ","
    "{'samples':{'stack':[1,null,1],'timeDeltas':[2,1,0.25],'weight':null},"
    "'pid':'1','tid':'3.1','name':'io'," TABLES ("null,0,1", "'start','poll','c.c'") "}],"
    LIBS "," META (49) "}");
  /* clang-format on */
  g_autoptr (CgProfile) profile = cg_test_load (json, -1);

  g_assert_cmpstr (profile->format, ==, "firefox");
  g_assert_cmpuint (profile->tracks.len, ==, 2);
  g_assert_cmpstr (cg_profile_string (profile, profile->tracks.data[1].name), ==, "io");
  cg_test_assert_symbols (profile, "main|/bin/app|-:0\nbeta()|-|b.cc:4\nbeta()|-|b.cc:5\n"
                                   "start|/bin/app|-:0\npoll|-|c.c:4\n");
  cg_test_assert_sample_times (profile, "2@0 2@1500000 3.1@500000 3.1@1750000");
  cg_test_assert_warnings (profile, "");
  cg_test_assert_robust_text (json, "samples", "main 4\nmain;beta();beta() 1\nstart;poll 2\n");
}

static void
test_reads_shared_tables (void)
{
  /* clang-format off */
  g_autofree char *json = cg_test_json (
    "{" META (70) "," LIBS ",\n"
    "'threads':[{'tid':1,'samples':{'stack':[1,2]}},{'tid':2,'samples':{'stack':[2]}}],\n"
    "'shared':{'stackTable':{'frame':[0,1,2],'prefixOffset':[0,1,2]},\n"
    "'frameTable':{'func':[0,1,2],'lib':[-1,0,0],'inlineDepth':[0,1,0]},\n"
    "'funcTable':{'name':[0,1,3],'source':[null,0,null]},'sources':{'filename':[2]},\n"
    "'stringArray':['main','f','f.c','']}}");
  /* clang-format on */
  g_autoptr (CgProfile) profile = cg_test_load (json, -1);

  cg_test_assert_symbols (profile, "main|-|-:0\nf|/bin/app|f.c:0\n[app]|/bin/app|-:0\n");
  g_assert_cmpuint (profile->symbols.data[1].flags, ==, CG_SYMBOL_INLINED);
  g_assert_cmpuint (profile->sites.len, ==, 3);
  cg_test_assert_robust_text (json, "samples", "main;[app] 2\nmain;f 1\n");
}

static void
test_reads_shared_strings_with_tables_of_a_thread (void)
{
  /* clang-format off */
  g_autoptr (CgProfile) profile = cg_test_load_json (
    "{" META (56) "," LIBS ",'shared':{'stringArray':['a','b','c']},"
    "'threads':[{'samples':{'stack':[1]}," TABLES ("null,0,1", "") "}]}");
  /* clang-format on */

  cg_test_assert_stacks (profile, "samples", "a;b 1\n");
}

static void
test_warns_of_other_weights_and_versions (void)
{
  /* clang-format off */
  g_autoptr (CgProfile) profile = cg_test_load_json (
    "{" META (71) "," LIBS ","
    "'threads':[" THREAD ("'stack':[0],'weight':[0.25],'weightType':'joules'") "]}");
  /* clang-format on */

  cg_test_assert_stacks (profile, "samples", "main 1\n");
  cg_test_assert_warnings (profile, "*version 71*joules*");
  cg_test_assert_gaps (profile, "");
}

static void
test_keeps_the_whole_threads_of_a_cut_file (void)
{
  /* clang-format off */
  g_autoptr (CgProfile) profile = cg_test_load_json (
    "{" META (49) "," LIBS ",'threads':[" THREAD ("'stack':[0]") ",{'samples':{'stack':[0,");
  /* clang-format on */

  cg_test_assert_stacks (profile, "samples", "main 1\n");
  cg_test_assert_gaps (profile, "cut");
  cg_test_assert_json_refused ("{" META (70) ",'threads':[{'samples':{'stack':[0]}}],'sha",
                               "*cut off*");
}

static void
test_refuses_damage_and_raw_profiles (void)
{
  cg_test_assert_json_refused (
      "{'meta':{'interval':1},'threads':[{'samples':{'data':[[0]]},'stringTable':[]}]}",
      "*raw Gecko*");
  cg_test_assert_json_refused ("{'libs':'[]','threads':['{}'],'meta':{'interval':1}}",
                               "*raw Gecko*");
  cg_test_assert_json_refused (WITH (THREAD ("'stack':[0,3]")),
                               "*thread 1, sample 2: 3 *stackTable*");
  cg_test_assert_json_refused (WITH (THREAD ("'stack':[0,1],'time':[1]")), "*differ in length");
  cg_test_assert_json_refused (
      WITH ("{'samples':{'stack':[2]}," TABLES ("null,2,1", "'a','b','c'") "}"), "*stackTable*");
  cg_test_assert_json_refused (WITH ("{'samples':{'stack':[1]}," TABLES ("null,0,1", "'a'") "}"),
                               "*1 *stringArray*");
  cg_test_assert_json_refused ("{" META (49) ",'threads':[" THREAD ("'stack':[0]") "]}", "*libs*");
}

static char *
save (const char *name, const char *text)
{
  g_autofree char *json = cg_test_json (text);
  char *path = cg_test_scratch_path (name);

  g_assert_true (g_file_set_contents (path, json, -1, NULL));
  return path;
}

/* A profile of one sample, at an address of a library, as samply saves it. */
static void
assert_named (const char *name, const char *library, const char *code_id, guint address,
              const char *stacks, const char *warnings)
{
  /* clang-format off */
  g_autofree char *text = g_strdup_printf (
    "{" META (55) ",'libs':[{'path':'%s','debugName':'pond','codeId':'%s'}],"
    "'threads':[{'samples':{'stack':[0]},'stackTable':{'frame':[0],'prefix':[null]},"
    "'frameTable':{'func':[0],'address':[%u]},'funcTable':{'name':[0],'resource':[0]},"
    "'resourceTable':{'lib':[0]},'stringArray':['0xabc']}]}", library, code_id, address);
  /* clang-format on */
  g_autofree char *path = save (name, text);
  g_autoptr (CgProfile) profile = cg_test_load_file (path);

  cg_test_assert_stacks (profile, "samples", stacks);
  cg_test_assert_warnings (profile, warnings);
}

static void
test_names_addresses_from_the_same_build (void)
{
  g_autofree char *pond = pond_build ("pond", "-Wl,-Ttext-segment=0x500000");
  guint drift = pond_locate (pond, "_Z5driftv", NULL) - 0x500000;

  assert_named ("elf.json", pond, POND_BUILD_ID, drift + 1, "drift() 1\n", "");
  assert_named ("elf.json", pond, POND_BUILD_ID, 1, "0xabc 1\n", "*only by their address*");
  assert_named ("elf.json", pond, "abcd", drift, "0xabc 1\n", "*only by their address*");
  assert_named ("elf.json", pond, "", drift, "0xabc 1\n", "*only by their address*");

  g_setenv ("CALLGROVE_LOCAL_SYMBOLS", "0", TRUE);
  assert_named ("elf.json", pond, POND_BUILD_ID, drift, "0xabc 1\n", "*only by their address*");
  g_unsetenv ("CALLGROVE_LOCAL_SYMBOLS");
}

static void
test_names_addresses_from_the_symbols_file (void)
{
  g_free (save ("a.json.syms.json",
                "{'data':[{'debug_name':'pond','code_id':'AB12',"
                "'symbol_table':[{'rva':0,'size':9,'symbol':1},{'rva':16,'size':9,'symbol':0}],"
                "'known_addresses':[[4,0],[20,1],[30,7]]}],'string_table':['dive','swim']}"));
  assert_named ("a.json.gz", "/gone/pond", "ab12", 20, "dive 1\n", "");
  assert_named ("a.json.gz", "/gone/pond", "", 4, "swim 1\n", "");
  assert_named ("a.json.gz", "/gone/pond", "ab12", 30, "0xabc 1\n", "*only by their address*");
  assert_named ("a.json.gz", "/gone/pond", "cd34", 4, "0xabc 1\n", "*only by their address*");

  g_free (save ("b.syms.json", "{'data':7}"));
  assert_named ("b.json", "/gone/pond", "ab12", 4, "0xabc 1\n", "*b.syms.json were not used*");
}

static void
test_gives_times_and_bytes_a_metric (void)
{
  /* clang-format off */
  g_autoptr (CgProfile) times = cg_test_load_json (WITH (THREAD (
    "'stack':[0,0,1],'time':[0,1,2],'weight':[0.25,0.0000005,3],'weightType':'tracing-ms'")));
  g_autoptr (CgProfile) bytes = cg_test_load_json (WITH (THREAD (
    "'weightType':'bytes','stack':[0,1],'weight':[90000000000000,-8]")));
  /* clang-format on */

  cg_test_assert_stacks (times, "duration", "main 250001\nmain;beta() 3000000\n");
  cg_test_assert_stacks (times, "samples", "main 2\nmain;beta() 1\n");
  cg_test_assert_warnings (times, "");
  g_assert_cmpstr (times->metrics.data[times->default_metric].name, ==, "duration");
  cg_test_assert_stacks (bytes, "bytes", "main 90000000000000\nmain;beta() -8\n");
  g_assert_cmpstr (bytes->metrics.data[bytes->default_metric].name, ==, "bytes");
  cg_test_assert_json_refused (
      WITH (THREAD ("'stack':[0],'weight':[1e14],'weightType':'tracing-ms'")), "*64 bits");
}

static void
test_leaves_out_the_copies_by_cpu (void)
{
  /* clang-format off */
  g_autoptr (CgProfile) profile = cg_test_load_json (
    "{" META (66) "," LIBS ",'shared':{" TABLES ("null,0,1", "'a','b','c'") "},'threads':["
    "{'processName':'CPU','pid':0,'samples':{'stack':[0]}},"
    "{'processName':'CPU','pid':'0','samples':{'stack':[0]}},"
    "{'processName':'CPU','pid':7,'samples':{'stack':[1]}},"
    "{'processName':'swapper','pid':0,'samples':{'stack':[1]}}]}");
  /* clang-format on */

  cg_test_assert_stacks (profile, "samples", "a;b 2\n");
  cg_test_assert_warnings (profile, "");
}

static void
test_tells_script_functions_apart_by_their_place (void)
{
  g_autoptr (CgProfile) profile = cg_test_load_json (
      "{" META (55) ",'threads':[{'samples':{'stack':[4]},'stringArray':['run','a.js','b.js'],"
                    "'stackTable':{'frame':[0,1,2,3,4],'prefix':[null,0,1,2,3]},'frameTable':{'"
                    "func':[0,1,2,3,4]},"
                    "'funcTable':{'name':[0,0,0,0,0],'isJS':[true,true,true,true,true],'fileName':["
                    "1,2,1,1,1],"
                    "'lineNumber':[4,4,9,4,4],'columnNumber':[0,0,0,7,0]}}]}");

  g_assert_cmpuint (profile->functions.len, ==, 4);
}

static void
test_reads_the_libraries_of_each_thread (void)
{
  /* clang-format off */
  g_autoptr (CgProfile) profile = cg_test_load_json (
    "{" META (39) ",'threads':["
    "{'libs':[{'path':'/bin/one'}],'samples':{'stack':[0]}," TABLES ("null,0,1", "'a','b','c'") "},"
    "{'libs':[{'path':'/bin/two'}],'samples':{'stack':[0]}," TABLES ("null,0,1", "'a','b','c'") "}]}");
  /* clang-format on */

  cg_test_assert_symbols (profile, "a|/bin/one|-:0\na|/bin/two|-:0\n");
  cg_test_assert_warnings (profile, "*version 39*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/firefox/reads-tables-of-each-thread", test_reads_tables_of_each_thread);
  g_test_add_func ("/firefox/reads-shared-tables", test_reads_shared_tables);
  g_test_add_func ("/firefox/reads-shared-strings-with-tables-of-a-thread",
                   test_reads_shared_strings_with_tables_of_a_thread);
  g_test_add_func ("/firefox/warns-of-other-weights-and-versions",
                   test_warns_of_other_weights_and_versions);
  g_test_add_func ("/firefox/keeps-the-whole-threads-of-a-cut-file",
                   test_keeps_the_whole_threads_of_a_cut_file);
  g_test_add_func ("/firefox/refuses-damage-and-raw-profiles",
                   test_refuses_damage_and_raw_profiles);
  g_test_add_func ("/firefox/names-addresses-from-the-same-build",
                   test_names_addresses_from_the_same_build);
  g_test_add_func ("/firefox/names-addresses-from-the-symbols-file",
                   test_names_addresses_from_the_symbols_file);
  g_test_add_func ("/firefox/gives-times-and-bytes-a-metric", test_gives_times_and_bytes_a_metric);
  g_test_add_func ("/firefox/leaves-out-the-copies-by-cpu", test_leaves_out_the_copies_by_cpu);
  g_test_add_func ("/firefox/tells-script-functions-apart-by-their-place",
                   test_tells_script_functions_apart_by_their_place);
  g_test_add_func ("/firefox/reads-the-libraries-of-each-thread",
                   test_reads_the_libraries_of_each_thread);
  return g_test_run ();
}
