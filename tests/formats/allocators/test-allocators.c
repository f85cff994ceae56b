/* SPDX-License-Identifier: GPL-3.0-or-later */

/* jemalloc, gperftools and raw heaptrack, from small texts and from the real profilers. */

#include "formats/allocators/cg-heap-dump.h"
#include "jobs/cg-sources.h"
#include "model/heap/cg-heap-lives.h"
#include "support/cg-test.h"

#define MAPS                                                                                       \
  "MAPPED_LIBRARIES:\n"                                                                            \
  "1000-2000 r-xp 00000000 08:01 7 /nowhere/app\n"                                                 \
  "5000-6000 r-xp 00000000 08:01 8 /nowhere/libjemalloc.so.2\n"

static const char jemalloc[] = "heap_v2/524288\n"
                               "  t*: 9: 9 [0: 0]\n"
                               "@ 0x5010 0x5020 0x1010\n"
                               "  t*: 193: 21616 [0: 0]\n"
                               "  t0: 193: 21616 [0: 0]\n"
                               "@ 0x5010\n"
                               "  t*: 1: 104857600 [0: 0]\n"
                               "\n" MAPS;

static void
shell (const char *script)
{
  g_free (cg_test_run ("sh", "-ec", script, NULL));
}

static CgProfile *
record (const char *script, const char *name)
{
  g_autofree char *path = cg_test_scratch_path (name);

  shell ("cp \"$CG_TEST_SOURCES/formats/allocators/programs/pantry.c\" .; cc -g -O0 -o pantry "
         "pantry.c");
  shell (script);
  return cg_test_load_file (path);
}

static void
assert_holds (const CgProfile *profile, const char *metric, const char *pattern)
{
  g_autofree char *stacks = cg_test_fold (profile, metric);

  if (!g_pattern_match_simple (pattern, stacks))
    g_assert_cmpstr (stacks, ==, pattern);
}

static void
test_jemalloc_is_unsampled (void)
{
  g_autoptr (CgProfile) profile = cg_test_load (jemalloc, -1);

  cg_test_assert_stacks (profile, "inuse_space", "[app] 101198392\n[libjemalloc.so.2] 104857600\n");
  cg_test_assert_stacks (profile, "inuse_objects", "[app] 903557\n[libjemalloc.so.2] 1\n");
  g_assert_cmpuint (cg_profile_find_metric (profile, "alloc_space"), ==, CG_NONE);
  cg_test_assert_warnings (profile, "");
  cg_test_assert_survives_damage (jemalloc, -1);
}

static void
test_cut_dump_warns (void)
{
  g_autoptr (CgProfile) profile =
      cg_test_load ("heap_v2/1\n@ 0x10\n t*: 1: 8 [0: 0]\n@ 0x20 0x3", -1);

  cg_test_assert_stacks (profile, "inuse_space", "[unknown] 8\n");
  cg_test_assert_gaps (profile, "cut");
}

static void
test_dump_with_its_own_names (void)
{
  static const char text[] = "--- symbol\nbinary=server\n"
                             "0x0000000000000010 prof_backtrace\n"
                             "0x000000000000001f operator new(unsigned long)\n"
                             "0x000000000000002f Cursor::operator--()--grow\n"
                             "0x000000000000003f main\n"
                             "---\n--- heap\nheap_v2/1\n"
                             "@ 0x10 0x20 0x30 0x40\n t*: 2: 64 [5: 160]\n";
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);

  cg_test_assert_stacks (profile, "inuse_space", "main;Cursor::operator--();grow 64\n");
  cg_test_assert_stacks (profile, "alloc_objects", "main;Cursor::operator--();grow 5\n");
  cg_test_assert_warnings (profile, "");
}

static void
test_real_jemalloc (void)
{
  g_autoptr (CgProfile) profile =
      record ("MALLOC_CONF=prof:true,prof_final:true,lg_prof_sample:0,prof_prefix:je "
              "LD_PRELOAD=libjemalloc.so.2 ./pantry;"
              "mv je.*.heap je.heap",
              "je.heap");
  g_autoptr (CgProfile) rebuilt = NULL;
  g_autofree char *path = cg_test_scratch_path ("je.heap");

  assert_holds (profile, "inuse_space", "*;main;rotate 4800\n*;main;stock 196608\n*");
  shell ("cc -g -O1 -o pantry pantry.c; touch -d '1 minute' pantry");
  rebuilt = cg_test_load_file (path);
  cg_test_assert_warnings (rebuilt, "*pantry” is not the build that was recorded*");
}

static void
test_numbered_dumps_are_a_series (void)
{
  g_autoptr (CgProfile) first = record ("HEAPPROFILE=tc HEAP_PROFILE_INUSE_INTERVAL=100000 "
                                        "LD_PRELOAD=libtcmalloc.so.4 ./pantry 2>/dev/null",
                                        "tc.0001.heap");
  g_autofree char *one = cg_test_scratch_path ("tc.0001.heap");
  g_autofree char *two = cg_test_scratch_path ("tc.0002.heap");
  g_autoptr (CgProfileSet) both =
      cg_sources_load (&(CgSources){ { (char *[]){ two, one, NULL } } }, NULL, NULL, NULL);

  g_assert_cmpstr (first->format, ==, "gperftools-heap");
  assert_holds (first, "inuse_space", "*;main;stock 131072\n*");
  g_assert_cmpuint (both->profiles[CG_AFTER]->dumps.len, ==, 2);
  assert_holds (both->profiles[CG_AFTER], "inuse_space",
                "*;main;rotate 4800\n*;main;stock 196608\n*");
  assert_holds (both->profiles[CG_AFTER], "alloc_objects", "*;main;rotate 20000\n*");
}

static void
test_cpu_profile_of_32_bits (void)
{
  static const guint32 words[] = { 0, 3, 0, 10000, 0, 7, 3, 0x1010, 0x1010, 0x5001, 0, 1, 0 };
  g_autoptr (GString) file =
      g_string_append (g_string_new_len ((const char *) words, sizeof words), MAPS);
  g_autoptr (CgProfile) profile = cg_test_load (file->str, file->len);

  cg_test_assert_stacks (profile, "cpu", "[libjemalloc.so.2];[app] 70000000\n");
  cg_test_assert_survives_damage (file->str, file->len);
}

static void
test_real_cpu_profile (void)
{
  g_autoptr (CgProfile) profile = record (
      "CPUPROFILE=cpu.prof LD_PRELOAD=libprofiler.so.0 ./pantry 300000000 2>/dev/null", "cpu.prof");

  assert_holds (profile, "samples", "*;main;spin *");
}

/* How many blocks of a size are in kinds whose mean lifetime lies between the limits. */
static guint
count_blocks (const CgProfile *profile, gint64 size, double least_events, double most_events)
{
  const CgHeap *heap = profile->heaps->pdata[0];
  g_autofree CgHeapLife *lives = cg_heap_lives_measure (heap, 0, G_MAXINT64, NULL);
  guint n_blocks = 0;

  for (gsize i = 0; i < heap->kinds.len; i++)
    if (heap->kinds.data[i].size == size && lives[i].mean_events >= least_events
        && lives[i].mean_events <= most_events)
      n_blocks += lives[i].n_allocations;
  return n_blocks;
}

static void
test_raw_heaptrack_tells_lifetimes_apart (void)
{
  g_autoptr (CgProfile) profile =
      record ("heaptrack --raw -o ht ./pantry >/dev/null", "ht.raw.zst");

  g_assert_cmpuint (count_blocks (profile, 48, 1, 1), ==, 19900);
  g_assert_cmpuint (count_blocks (profile, 48, 39000, 41000), ==, 100);
  cg_test_assert_warnings (profile, "");
}

static void
test_raw_heaptrack_refuses_another_build (void)
{
  g_autoptr (CgProfile) profile = record ("heaptrack --raw -o ht ./pantry >/dev/null; cc -g -O2 -o "
                                          "pantry pantry.c; touch -d '1 hour ago' pantry",
                                          "ht.raw.zst");

  cg_test_assert_warnings (profile, "*pantry” is not the build that was recorded*");
}

static void
test_raw_heaptrack_follows_its_modules (void)
{
  static const char text[] =
      "v 10400 3\nx 4 /app\nm 1 -\nm 7 /a b.so 1000 0 100\nt 1010 0\n"
      "+ 8 1 aa\n- bb\nm 1 -\nm 5 /c.so 1000 0 100\nt 1010 0\n+ 10 2 cc\n- cc\nc a\n";
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);
  const CgHeap *heap = profile->heaps->pdata[0];

  g_assert_cmpuint (heap->kinds.len, ==, 2);
  for (guint i = 0; i < 2; i++)
    {
      const CgFrame *frame =
          &profile->frames.data
               [profile->sites.data[profile->stacks.data[heap->kinds.data[i].stack].site].frame];

      g_assert_cmpstr (cg_profile_string (profile, profile->mappings.data[frame->mapping].path), ==,
                       i == 0 ? "/a b.so" : "/c.so");
      g_assert_cmpuint (frame->address, ==, 0x10);
    }
  cg_test_assert_survives_damage (text, -1);
  cg_test_assert_refused ("v 10400 3\nx 4 /app\ns 1 a\n", -1,
                          "input: line 3: raw and interpreted records are mixed*");
}

static void
test_lone_returns_are_named (void)
{
  cg_test_assert_refused ("heap_v2/1\r@ 0x10\r t*: 1: 8 [0: 0]\r", -1, "*lone carriage return*");
  cg_test_assert_refused ("heap profile: 1: 8 [1: 8] @ heapprofile\r1: 8 [1: 8] @ 0x10\r", -1,
                          "*lone carriage return*");
}

static void
test_a_series_goes_past_its_thousandth_dump (void)
{
  g_autofree char *paths = cg_test_run (
      "sh", "-c",
      "for name in p.0999 p.1000 q.4711 q.4712; do printf 'heap profile: 1: 100 [1: 100] @ "
      "heapprofile\\n1: 100 [1: 100] @ 0x1000\\nMAPPED_LIBRARIES:\\n' >$name.heap; echo "
      "\"$PWD/$name.heap\"; done",
      NULL);
  g_auto (GStrv) lines = g_strsplit (paths, "\n", -1);
  g_autoptr (CgProfileSet) dumps = cg_sources_load (
      &(CgSources){ { (char *[]){ lines[0], lines[1], NULL } } }, NULL, NULL, NULL);

  g_assert_cmpuint (dumps->profiles[CG_AFTER]->dumps.len, ==, 2);
  /* These are numbers of processes. */
  g_assert_false (cg_heap_dump_are_series ((const char *[]){ lines[2], lines[3], NULL }));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/allocators/jemalloc-is-unsampled", test_jemalloc_is_unsampled);
  g_test_add_func ("/allocators/cut-dump-warns", test_cut_dump_warns);
  g_test_add_func ("/allocators/dump-with-its-own-names", test_dump_with_its_own_names);
  g_test_add_func ("/allocators/real-jemalloc", test_real_jemalloc);
  g_test_add_func ("/allocators/numbered-dumps-are-a-series", test_numbered_dumps_are_a_series);
  g_test_add_func ("/allocators/cpu-profile-of-32-bits", test_cpu_profile_of_32_bits);
  g_test_add_func ("/allocators/real-cpu-profile", test_real_cpu_profile);
  g_test_add_func ("/allocators/raw-heaptrack-tells-lifetimes-apart",
                   test_raw_heaptrack_tells_lifetimes_apart);
  g_test_add_func ("/allocators/raw-heaptrack-refuses-another-build",
                   test_raw_heaptrack_refuses_another_build);
  g_test_add_func ("/allocators/raw-heaptrack-follows-its-modules",
                   test_raw_heaptrack_follows_its_modules);
  g_test_add_func ("/allocators/lone-returns-are-named", test_lone_returns_are_named);
  g_test_add_func ("/allocators/a-series-goes-past-its-thousandth-dump",
                   test_a_series_goes_past_its_thousandth_dump);
  return g_test_run ();
}
