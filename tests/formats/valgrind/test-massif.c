/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "barn.h"

#define HEADER(unit) "desc: --depth=9\ncmd: ./tree -v\ntime_unit: " unit "\n"
#define SNAPSHOT(time, bytes, kind)                                                                \
  "#-----------\nsnapshot=0\n#-----------\ntime=" #time "\nmem_heap_B=" #bytes                     \
  "\nmem_heap_extra_B=8\nmem_stacks_B=16\nheap_tree=" kind "\n"
#define TOP(n, bytes) "n" #n ": " #bytes " (heap allocation functions) malloc/new/new[], etc.\n"
#define SINGLE(time, bytes, kind, name)                                                            \
  SNAPSHOT (time, bytes, kind) TOP (1, bytes) " n0: " #bytes " 0x1: " name " (a.c:1)\n"

/* clang-format off */
static const char tree[] =
  HEADER ("i")
  SNAPSHOT (0, 0, "empty")
  SNAPSHOT (70, 1000, "peak") TOP (4, 1000)
  " n3: 700 0x10: grow (tree.c:5)\n"
  "  n0: 400 0x20: main (tree.c:20)\n"
  "  n0: 250 0x28: main (tree.c:21)\n"
  "  n0: 50 in 1 place, below massif's threshold (1.00%)\n"
  " n0: 200 0x30: ??? (in /lib/libx.so)\n"
  " n0: 0 0x40: freed (tree.c:9)\n"
  " n0: 100 in 3 places, all below massif's threshold (1.00%)\n"
  SINGLE (90, 995, "detailed", "late");
/* clang-format on */
static const char tree_stacks[] =
    "<below threshold> 100\n<unresolved function> 200\ngrow 50\nmain;grow 650\n";

static void
test_charges_the_marked_peak (void)
{
  g_autoptr (CgProfile) profile = cg_test_load (tree, -1);

  g_assert_cmpstr (profile->format, ==, "massif");
  g_assert_cmpstr (cg_profile_string (profile, profile->command), ==, "./tree -v");
  cg_test_assert_stacks (profile, "peak", tree_stacks);
  cg_test_assert_warnings (profile, "");
  cg_test_assert_robust_text (tree, "peak", tree_stacks);
}

static void
test_keeps_every_snapshot (void)
{
  g_autoptr (CgProfile) profile = cg_test_load (tree, -1);
  const CgSnapshot expected[] = { { 0, 0, 0 }, { 70, 1000, 5 }, { 90, 995, 6 } };

  g_assert_cmpint (profile->snapshot_clock, ==, CG_UNIT_COUNT);
  g_assert_cmpuint (profile->snapshots.len, ==, G_N_ELEMENTS (expected));
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    g_assert_cmpmem (&profile->snapshots.data[i], offsetof (CgSnapshot, run), &expected[i],
                     offsetof (CgSnapshot, run));
  g_assert_cmpint (profile->snapshot_shares.data[5].bytes, ==, 995);
}

static void
test_takes_the_first_largest_tree_if_none_is_marked (void)
{
  /* clang-format off */
  g_autoptr (CgProfile) profile = cg_test_load (
    HEADER ("ms")
    SINGLE (1, 5, "detailed", "small")
    SINGLE (2, 7, "detailed", "first")
    SINGLE (3, 7, "detailed", "second")
    SNAPSHOT (4, 7, "empty"), -1);
  /* clang-format on */
  g_autoptr (CgProfile) treeless = cg_test_load (HEADER ("B") SNAPSHOT (4, 9, "empty"), -1);

  cg_test_assert_stacks (profile, "peak", "first 7\n");
  g_assert_cmpint (profile->snapshots.data[3].time, ==, 4000000);
  g_assert_cmpint (treeless->snapshot_clock, ==, CG_UNIT_BYTES);
  cg_test_assert_stacks (treeless, "peak", "<not recorded> 9\n");
  cg_test_assert_gaps (treeless, "lost");
}

static void
test_takes_the_unit_from_a_late_header (void)
{
  g_autoptr (CgProfile) profile =
      cg_test_load (SNAPSHOT (0.29, 0, "empty") "desc: x\ncmd: sh -c a\n# b\ntime_unit: s\n", -1);

  g_assert_cmpint (profile->snapshot_clock, ==, CG_UNIT_NANOSECONDS);
  g_assert_cmpint (profile->snapshots.data[0].time, ==, 290000000);
  g_assert_cmpstr (cg_profile_string (profile, profile->command), ==, "sh -c a\n# b");
}

static void
test_takes_the_location_from_the_end (void)
{
  /* clang-format off */
  g_autoptr (CgProfile) profile = cg_test_load (
    HEADER ("i") SNAPSHOT (1, 7, "peak") TOP (7, 7)
    " n0: 1 0x1: (below main) (libc-start.c:58)\n"
    " n0: 1 0x2: (below main)\n"
    " n0: 1 0x3: a::f(void (*)(int)) (in /opt/x (2)/lib.so)\n"
    " n0: 1 0x4: g<void (int)> (int)\n"
    " n0: 1 0x5: _Z4betav (/bin/b)\n"
    " n0: 1 0x6: ???\n"
    " n0: 1 0x7: ??? (?\?\?)\n", -1);
  /* clang-format on */

  cg_test_assert_symbols (profile, "(below main)|-|libc-start.c:58\n"
                                   "(below main)|-|-:0\n"
                                   "a::f(void (*)(int))|/opt/x (2)/lib.so|-:0\n"
                                   "g<void (int)> (int)|-|-:0\n"
                                   "beta()|/bin/b|-:0\n"
                                   "<unresolved function>|-|-:0\n");
  g_assert_cmpuint (profile->functions.len, ==, 5);
}

static void
test_drops_a_snapshot_that_is_cut_off (void)
{
  g_autoptr (CgProfile) without_newline = cg_test_load (tree, sizeof tree - 2);

  g_assert_cmpuint (without_newline->snapshots.len, ==, 3);
  cg_test_assert_warnings (without_newline, "*cut off*");
  for (gsize size = g_strrstr (tree, "snapshot=") - tree; size < sizeof tree - 2; size++)
    {
      g_autoptr (CgProfile) profile = cg_test_load (tree, size);

      g_assert_cmpuint (profile->snapshots.len, ==, 2);
      g_assert_cmpuint (profile->snapshot_shares.len, ==, 5);
      cg_test_assert_stacks (profile, "peak", tree_stacks);
      cg_test_assert_warnings (profile, "*cut off*");
    }
}

static void
test_refuses_damage (void)
{
  cg_test_assert_refused (HEADER ("i") SNAPSHOT (1, 5, "peak") TOP (1, 5) " n0: 6 0x1: f\n", -1,
                          "*line 13*more bytes*");
  cg_test_assert_refused (HEADER ("i") SNAPSHOT (1, 5, "peak")
                              TOP (2, 5) " n0: 5 0x1: f\nsnapshot=1\n",
                          -1, "*line 14*next node*");
  cg_test_assert_refused (HEADER ("i") SNAPSHOT (2, 0, "empty") SNAPSHOT (1, 0, "empty"), -1,
                          "*snapshot 1*goes back*");
  cg_test_assert_refused (HEADER ("i") SNAPSHOT (1, x, "empty"), -1, "*line 8*bytes*");
  cg_test_assert_refused (HEADER ("ms") SNAPSHOT (1, 0, "detailed") "n0: 0 curB : Bytes\n", -1,
                          "*execution tree*");
  cg_test_assert_refused (HEADER ("h"), -1, "*line 3*time unit*");
  cg_test_assert_refused (HEADER ("i") HEADER ("i"), -1, "*line 5*second recording*");
}

static void
test_reads_what_valgrind_writes (void)
{
  g_autofree char *path = cg_test_scratch_path ("barn.massif");
  g_autoptr (CgProfile) profile = NULL;

  if (!barn_build ("valgrind"))
    return;
  g_free (
      cg_test_run ("valgrind", "--tool=massif", "--massif-out-file=barn.massif", "./barn", NULL));
  profile = cg_test_load_file (path);
  cg_test_assert_stacks (profile, "peak", "main;borrow 5000\nmain;stock 3000\n");
  cg_test_assert_warnings (profile, "");
  g_assert_cmpint (cg_vec_last (&profile->snapshots).total, ==, 3000);
}

static void
assert_peak (const char *text, const char *stacks, const char *gaps)
{
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);

  cg_test_assert_stacks (profile, "peak", stacks);
  cg_test_assert_gaps (profile, gaps);
}

static void
test_takes_the_largest_tree (void)
{
#define MARKED HEADER ("i") SINGLE (1, 1000, "peak", "marked")
  assert_peak (MARKED SINGLE (2, 1001, "detailed", "late"), "late 1001\n", "");
  assert_peak (MARKED SINGLE (2, 1000, "detailed", "late"), "marked 1000\n", "");
  assert_peak (HEADER ("i") SINGLE (1, 7, "detailed", "early") SINGLE (2, 7, "peak", "marked"),
               "marked 7\n", "");
}

static void
test_counts_growth_after_the_last_tree (void)
{
  assert_peak (MARKED SNAPSHOT (2, 1010, "empty"), "marked 1000\n", "");
  assert_peak (MARKED SNAPSHOT (2, 1011, "empty"), "<not recorded> 11\nmarked 1000\n", "lost");
}

static void
test_notices_cuts_between_snapshots (void)
{
#define SHRINKING SINGLE (1, 9, "detailed", "f") SNAPSHOT (2, 5, "empty")
  assert_peak (HEADER ("i"), "", "cut");
  assert_peak (MARKED "#-----------\n", "marked 1000\n", "cut");
  assert_peak (MARKED "#-", "marked 1000\n", "cut");
  assert_peak (HEADER ("i") SHRINKING, "f 9\n", "cut");
  assert_peak (HEADER ("s") SHRINKING, "f 9\n", "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/massif/charges-the-marked-peak", test_charges_the_marked_peak);
  g_test_add_func ("/massif/keeps-every-snapshot", test_keeps_every_snapshot);
  g_test_add_func ("/massif/takes-the-first-largest-tree-if-none-is-marked",
                   test_takes_the_first_largest_tree_if_none_is_marked);
  g_test_add_func ("/massif/takes-the-unit-from-a-late-header",
                   test_takes_the_unit_from_a_late_header);
  g_test_add_func ("/massif/takes-the-location-from-the-end", test_takes_the_location_from_the_end);
  g_test_add_func ("/massif/drops-a-snapshot-that-is-cut-off",
                   test_drops_a_snapshot_that_is_cut_off);
  g_test_add_func ("/massif/refuses-damage", test_refuses_damage);
  g_test_add_func ("/massif/reads-what-valgrind-writes", test_reads_what_valgrind_writes);
  g_test_add_func ("/massif/takes-the-largest-tree", test_takes_the_largest_tree);
  g_test_add_func ("/massif/counts-growth-after-the-last-tree",
                   test_counts_growth_after_the_last_tree);
  g_test_add_func ("/massif/notices-cuts-between-snapshots", test_notices_cuts_between_snapshots);
  return g_test_run ();
}
