/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "barn.h"

#define POINTS                                                                                     \
  "'pps':[{'tb':100,'tbk':2,'mb':90,'gb':40,'eb':10,'acc':[-8,1],'fs':[1,3,4]},\n"                 \
  "{'fs':[2,3,4],'tb':20,'tbk':1,'gb':20,'eb':0},\n"                                               \
  "{'tb':7,'tbk':1,'fs':[4,1]},{'tb':3,'tbk':1,'fs':[1,2]},{'tb':0,'tbk':0,'fs':[5]}]"
#define FRAMES                                                                                     \
  "'ftbl':['[root]','0x1: malloc (in /usr/libexec/vgpreload_dhat-amd64-linux.so)',\n"              \
  "'0x2: operator new(unsigned long) (vg_replace_malloc.c:422)',\n"                                \
  "'0x3: grow (src/tree.rs:5:17)','0x4: main (in /bin/tree)','0x5: idle (?\?\?:0:0)']"

static const char heap[] =
    "{'dhatFileVersion':2,'mode':'heap','cmd':'./tree'," POINTS "," FRAMES "}";
static const char allocated[] = "<unresolved function> 3\nmain;grow 120\nmalloc;main 7\n";

static void
test_charges_the_callers_of_the_allocator (void)
{
  g_autofree char *json = cg_test_json (heap);
  g_autoptr (CgProfile) profile = cg_test_load (json, -1);

  g_assert_cmpstr (profile->format, ==, "dhat");
  g_assert_cmpstr (cg_profile_string (profile, profile->command), ==, "./tree");
  g_assert_cmpstr (profile->metrics.data[profile->default_metric].name, ==, "peak");
  cg_test_assert_stacks (profile, "allocations",
                         "<unresolved function> 1\nmain;grow 3\nmalloc;main 1\n");
  cg_test_assert_stacks (profile, "peak", "main;grow 60\n");
  cg_test_assert_stacks (profile, "leaked", "main;grow 10\n");
  cg_test_assert_symbols (profile, "main|/bin/tree|-:0\n"
                                   "grow|-|src/tree.rs:5\n"
                                   "malloc|/usr/libexec/vgpreload_dhat-amd64-linux.so|-:0\n"
                                   "<unresolved function>|-|-:0\n");
  cg_test_assert_robust_text (json, "allocated", allocated);
}

static void
test_takes_keys_in_any_order (void)
{
  g_autoptr (CgProfile) profile = cg_test_load_json ("{" FRAMES "," POINTS ",'dhatFileVersion':2}");

  cg_test_assert_stacks (profile, "allocated", allocated);
}

static void
test_has_two_metrics_without_lifetimes (void)
{
  g_autoptr (CgProfile) profile = cg_test_load_json (
      "{'dhatFileVersion':2,'mode':'ad-hoc','bklt':false," POINTS "," FRAMES "}");

  g_assert_cmpuint (profile->metrics.len, ==, 2);
  g_assert_cmpstr (profile->metrics.data[profile->default_metric].name, ==, "allocated");
  g_assert_cmpint (profile->metrics.data[profile->default_metric].unit, ==, CG_UNIT_COUNT);
  cg_test_assert_stacks (profile, "allocated", allocated);
}

static void
test_keeps_costs_whose_names_are_cut_off (void)
{
  g_autofree char *json = cg_test_json (heap);
  g_autoptr (CgProfile) profile = cg_test_load (json, strstr (json, "main (in") - json);

  cg_test_assert_stacks (profile, "peak", "<unresolved function>;grow 60\n");
  cg_test_assert_warnings (profile, "*cut off*");
  cg_test_assert_refused (json, strstr (json, "ftbl") - json, "*cut off*");
}

static void
test_refuses_damage (void)
{
  cg_test_assert_json_refused ("{'dhatFileVersion':3}", "*version 3*");
  cg_test_assert_json_refused ("{'dhatFileVersion':2,'pps':[{'tb':1,'fs':[6]}]," FRAMES "}",
                               "*stack 1*no frame 6");
  cg_test_assert_json_refused ("{'dhatFileVersion':2,'pps':[{'tb':-1}]}", "*negative");
  cg_test_assert_json_refused ("{'dhatFileVersion':2,'pps':[{'tb':9e18},{'tb':9e18}]}", "*64 bits");
}

static void
test_reads_what_valgrind_writes (void)
{
  g_autofree char *path = cg_test_scratch_path ("barn.json");
  g_autoptr (CgProfile) profile = NULL;

  if (!barn_build ("valgrind"))
    return;
  g_free (cg_test_run ("valgrind", "--tool=dhat", "--dhat-out-file=barn.json", "./barn", NULL));
  profile = cg_test_load_file (path);
  cg_test_assert_stacks (profile, "allocations", "main;borrow 2\nmain;stock 3\n");
  cg_test_assert_stacks (profile, "allocated", "main;borrow 10000\nmain;stock 3000\n");
  cg_test_assert_stacks (profile, "peak", "main;borrow 5000\nmain;stock 3000\n");
  cg_test_assert_stacks (profile, "leaked", "main;stock 3000\n");
}

static void
test_charges_the_callers_of_the_rust_allocator (void)
{
#define RUST(mode)                                                                                 \
  "{'dhatFileVersion':2,'mode':'" mode "','pps':[{'tb':8,'fs':[1,2,3,4,5]},{'tb':1,'fs':[5,3]}],"  \
  "'ftbl':['[root]','0x1: dhat::Alloc::grow (lib.rs:1:1)','0x2: __rg_realloc (a.rs:2:1)',"         \
  "'0x3: alloc::alloc::realloc (alloc.rs:3:1)','0x4: alloc::raw_vec::finish (raw_vec.rs:4:1)',"    \
  "'0x5: barn::fill (a.rs:5:1)']}"
  g_autoptr (CgProfile) crate = cg_test_load_json (RUST ("rust-heap"));
  g_autoptr (CgProfile) valgrind = cg_test_load_json (RUST ("heap"));

  cg_test_assert_stacks (
      crate, "allocated",
      "alloc::alloc::realloc;barn::fill 1\nbarn::fill;alloc::raw_vec::finish 8\n");
  g_assert_cmpuint (valgrind->functions.len, ==, 5);
}

static void
test_notices_every_cut_in_the_names (void)
{
  g_autofree char *json = cg_test_json (heap);

  for (gsize size = strstr (json, "0x1") - json; size < strlen (json); size++)
    {
      g_autoptr (CgProfile) profile = cg_test_load (json, size);

      cg_test_assert_gaps (profile, "cut");
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/dhat/charges-the-callers-of-the-allocator",
                   test_charges_the_callers_of_the_allocator);
  g_test_add_func ("/dhat/takes-keys-in-any-order", test_takes_keys_in_any_order);
  g_test_add_func ("/dhat/has-two-metrics-without-lifetimes",
                   test_has_two_metrics_without_lifetimes);
  g_test_add_func ("/dhat/keeps-costs-whose-names-are-cut-off",
                   test_keeps_costs_whose_names_are_cut_off);
  g_test_add_func ("/dhat/refuses-damage", test_refuses_damage);
  g_test_add_func ("/dhat/reads-what-valgrind-writes", test_reads_what_valgrind_writes);
  g_test_add_func ("/dhat/charges-the-callers-of-the-rust-allocator",
                   test_charges_the_callers_of_the_rust_allocator);
  g_test_add_func ("/dhat/notices-every-cut-in-the-names", test_notices_every_cut_in_the_names);
  return g_test_run ();
}
