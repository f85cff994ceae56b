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
    "'threads':[" THREAD ("'stack':[0],'weight':[0.25],'weightType':'tracing-ms'") "]}");
  /* clang-format on */

  cg_test_assert_stacks (profile, "samples", "main 1\n");
  cg_test_assert_warnings (profile, "*version 71*tracing-ms*");
}

static void
test_keeps_the_whole_threads_of_a_cut_file (void)
{
  /* clang-format off */
  g_autoptr (CgProfile) profile = cg_test_load_json (
    "{" META (49) "," LIBS ",'threads':[" THREAD ("'stack':[0]") ",{'samples':{'stack':[0,");
  /* clang-format on */

  cg_test_assert_stacks (profile, "samples", "main 1\n");
  cg_test_assert_warnings (profile, "*cut off*");
  cg_test_assert_json_refused ("{" META (70) ",'threads':[{'samples':{'stack':[0]}}],'sha",
                               "*cut off*");
}

static void
test_refuses_damage_and_raw_profiles (void)
{
  cg_test_assert_json_refused (
      "{'meta':{'interval':1},'threads':[{'samples':{'data':[[0]]},'stringTable':[]}]}",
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
  return g_test_run ();
}
