/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which code lies at an address of a perf.data file, and what it is called. */

#include "cg-test-perf.h"

#include <time.h>

static void
write_file (const char *name, const void *data, gssize size)
{
  g_autofree char *path = cg_test_scratch_path (name);

  g_assert_true (g_file_set_contents (path, data, size, NULL));
}

static void
fork_process (CgTestPerf *perf, guint32 child, guint16 flags)
{
  guint64 ids = cg_test_perf_pair (perf, child, perf->pid);

  cg_test_perf_record (perf, PERF_RECORD_FORK, flags, CG_WORDS (ids, ids, 0), NULL);
  perf->pid = perf->tid = child;
}

static void
test_a_mapping_cuts_what_it_overlaps (void)
{
  g_auto (CgTestPerf) perf = cg_test_perf_begin_usual ();
  g_autoptr (CgProfile) profile = NULL;

  cg_test_perf_map (&perf, 0x1000, 0x3000, 0x500, "/none/old");
  cg_test_perf_chain (&perf, CG_WORDS (0x2010));
  cg_test_perf_map (&perf, 0x2000, 0x1000, 0, "/none/new");
  cg_test_perf_chain (&perf, CG_WORDS (0x2010, 0x1011, 0x3011));
  profile = cg_test_perf_load (&perf);
  cg_test_assert_stacks (profile, "samples", "[old] 1\n[old];[old];[new] 1\n");
  g_assert_cmphex (profile->frames.data[1].address, ==, 0x2510);
  g_assert_cmpuint (profile->missing_binaries.len, ==, 2);
}

static void
test_a_child_has_its_parents_code_until_it_executes (void)
{
  g_auto (CgTestPerf) perf = cg_test_perf_begin_usual ();

  cg_test_perf_map (&perf, 0x1000, 0x1000, 0, "/none/parent");
  fork_process (&perf, 8, 0);
  cg_test_perf_map (&perf, 0x2000, 0x1000, 0, "/none/child");
  cg_test_perf_chain (&perf, CG_WORDS (0x2010, 0x1010));
  cg_test_perf_record (&perf, PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC,
                       CG_WORDS (cg_test_perf_pair (&perf, 8, 8)), "other");
  cg_test_perf_chain (&perf, CG_WORDS (0x1010));
  perf.pid = perf.tid = 7;
  cg_test_perf_chain (&perf, CG_WORDS (0x2010, 0x1010));
  fork_process (&perf, 9, PERF_RECORD_MISC_FORK_EXEC);
  cg_test_perf_chain (&perf, CG_WORDS (0x1010));
  cg_test_perf_assert_stacks (&perf, "samples",
                              "[parent];[child] 1\n[parent];[unknown] 1\n[unknown] 2\n");
}

static void
test_the_kernel_is_named_wherever_it_was_loaded (void)
{
  g_auto (CgTestPerf) perf = cg_test_perf_begin_usual ();

  write_file ("kallsyms",
              "a000 T _text\na100 T kthread\na200 t worker\na300 T schedule\na400 t __schedule\n",
              -1);
  cg_test_perf_event (&perf, 2, "context-switches",
                      (struct perf_event_attr){ PERF_TYPE_SOFTWARE,
                                                .config = PERF_COUNT_SW_CONTEXT_SWITCHES,
                                                .sample_type = PERF_SAMPLE_CALLCHAIN });
  cg_test_perf_map (&perf, 0xf000, 0x1000, 0xf000, "[kernel.kallsyms]_text");
  cg_test_perf_record (&perf, PERF_RECORD_KSYMBOL, 0,
                       CG_WORDS (0x20000, 0x100 | (guint64) PERF_RECORD_KSYMBOL_TYPE_BPF << 32),
                       "bpf_prog_count");
  cg_test_perf_chain (&perf, CG_WORDS (KERNEL, 0x20010, 0xf110));
  cg_test_perf_chain (&perf, CG_WORDS (KERNEL, 0xf410, 0xf310, 0xf210, 0xf110));
  cg_test_perf_record (&perf, PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT, NULL, 0, NULL);
  cg_test_perf_record (&perf, PERF_RECORD_SWITCH, 0, NULL, 0, NULL);
  cg_test_perf_assert_stacks (&perf, "samples",
                              "kthread;bpf_prog_count 1\nkthread;worker;schedule;__schedule 1\n");
  cg_test_perf_assert_stacks (&perf, "waiting", "kthread;worker 1\n");
}

static void
test_a_map_names_compiled_code (void)
{
  g_auto (CgTestPerf) perf = cg_test_perf_begin_usual ();

  write_file ("perf-7.map", "1000 100 stale\r\n\n0x1000 0x80 JS:*draw app.js:3\r\n1200 10 last",
              -1);
  cg_test_perf_map (&perf, 0x1000, 0x1000, 0x1000, "//anon");
  fork_process (&perf, 8, 0);
  cg_test_perf_chain (&perf, CG_WORDS (0x1010, 0x1205, 0x1900));
  cg_test_perf_assert_stacks (&perf, "samples", "[anon];last;JS:*draw app.js:3 1\n");
}

static void
test_a_dump_names_code_as_it_was_at_the_time (void)
{
  /* After the header come two loads at one address, and a move of the second. */
  const guint64 dump[] = { 0x14A695444, 40,     0,      0,     0,   (guint64) 64 << 32,     1000, 0,
                           0,           0x1000, 0x100,  1,     'a', (guint64) 64 << 32,     2000, 0,
                           0,           0x1000, 0x100,  2,     'b', (guint64) 64 << 32 | 1, 3000, 0,
                           0,           0x1000, 0x1800, 0x100, 2 };

  write_file ("jit-7.dump", dump, sizeof dump);
  for (gboolean shares_clock = FALSE; shares_clock <= TRUE; shares_clock++)
    {
      g_auto (CgTestPerf) perf = cg_test_perf_begin (FALSE);
      g_autoptr (CgProfile) profile = NULL;

      cg_test_perf_event (
          &perf, 1, "e",
          (struct perf_event_attr){ .use_clockid = shares_clock, .clockid = CLOCK_MONOTONIC });
      cg_test_perf_map (&perf, 0x1000, 0x1000, 0, "//anon");
      cg_test_perf_map (&perf, 0x8000, 0x1000, 0, "/none/jit-7.dump");
      for (perf.time = 1500; perf.time < 4000; perf.time += 1000, perf.period *= 10)
        cg_test_perf_sample (&perf, perf.time < 3000 ? 0x1010 : 0x1810, NULL, 0);
      profile = cg_test_perf_load (&perf);
      cg_test_assert_stacks (profile, "e", shares_clock ? "a 10\nb 1100\n" : "b 1110\n");
      cg_test_assert_warnings (profile, shares_clock ? "" : "*-k mono*");
    }
}

static void
test_a_file_without_an_identity_lends_no_names (void)
{
  g_auto (CgTestPerf) perf = cg_test_perf_begin_usual ();
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autoptr (CgProfile) profile = NULL;

  cg_test_perf_map (&perf, 0, 0x1000000, 0, program);
  for (guint64 address = 0x1000; address < 0x20000; address += 0x1000)
    cg_test_perf_chain (&perf, CG_WORDS (address));
  profile = cg_test_perf_load (&perf);
  cg_test_assert_stacks (profile, "samples", "[test-perf-data-code] 31\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perf-data-code/a-mapping-cuts-what-it-overlaps",
                   test_a_mapping_cuts_what_it_overlaps);
  g_test_add_func ("/perf-data-code/a-child-has-its-parents-code-until-it-executes",
                   test_a_child_has_its_parents_code_until_it_executes);
  g_test_add_func ("/perf-data-code/the-kernel-is-named-wherever-it-was-loaded",
                   test_the_kernel_is_named_wherever_it_was_loaded);
  g_test_add_func ("/perf-data-code/a-map-names-compiled-code", test_a_map_names_compiled_code);
  g_test_add_func ("/perf-data-code/a-dump-names-code-as-it-was-at-the-time",
                   test_a_dump_names_code_as_it_was_at_the_time);
  g_test_add_func ("/perf-data-code/a-file-without-an-identity-lends-no-names",
                   test_a_file_without_an_identity_lends_no_names);
  return g_test_run ();
}
