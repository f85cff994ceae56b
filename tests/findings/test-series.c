/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Dumps of one process, and Massif's snapshots. */

#include "export/shell.h"
#include "formats/pprof/cg-test-wire.h"

/* A Go heap dump in which main.remember holds @held and main.scratch @scratch bytes. */
static void
write_dump (const char *name, guint second, guint held, guint scratch)
{
  g_autofree char *notation = g_strdup_printf (
      "6'' 6'inuse_space' 6'bytes' 6'main.remember' 6'main.scratch' 1{1:1 2:2} 9:%u000000000 "
      "5{1:1 2:3} 5{1:2 2:4} 4{1:1 4{1:1}} 4{1:2 4{1:2}} 2{1[1] 2[%u]} 2{1[2] 2[%u]}",
      second, held, scratch);
  g_autoptr (GString) bytes = cg_test_wire_encode (notation);
  g_autofree char *path = cg_test_scratch_path (name);

  g_assert_true (g_file_set_contents (path, bytes->str, (gssize) bytes->len, NULL));
}

static void
write_dumps (void)
{
  write_dump ("a", 1020, 25000000, 0);
  write_dump ("b", 1000, 8000000, 0);
  write_dump ("c", 1010, 17000000, 300000);
}

#define TOTAL(arguments) "cli info --format csv " arguments " | tail -n 1 | cut -d, -f3"

static void
test_a_series_costs_what_its_last_dump_does (void)
{
  write_dumps ();
  shell_assert_prints (TOTAL ("--series a b c"), "25000000\n");
  shell_assert_prints (TOTAL ("--sum a b c"), "50300000\n");
  shell_assert_ends ("cli info --series a b c", 0,
                     "*1   8.0?MB  b\n*2  17.3?MB  c\n*3  25.0?MB  a\n");
}

static void
test_any_dump_is_browsed_and_compared (void)
{
  write_dumps ();
  shell_assert_prints (TOTAL ("--series a b c --snapshot 2"), "17300000\n");
  shell_assert_prints ("cli functions --format csv --series a b c --snapshot 2 --base-snapshot 1 | "
                       "tail -n +2 | cut -d, -f1,4",
                       "main.remember,9000000\nmain.scratch,300000\n");
  shell_assert_prints (TOTAL ("--series a b c --from 15s"), "7700000\n");
  shell_assert_prints (TOTAL ("--series a b c --from 15s --still-held"), "8000000\n");
  shell_assert_ends ("cli info --series a b c --snapshot 4", 2, "*the profile has 1, 2, 3\n");
  shell_assert_ends ("cli info a --snapshot 1", 2, "*Only a series*");
}

static void
test_a_series_shows_growth_and_no_leak (void)
{
  write_dumps ();
  shell_assert_prints ("cli findings --format csv --series a b c | tail -n +2 | cut -d, -f1,2,7",
                       "growth,main.remember,25000000\npeak,main.remember,25000000\n");
  shell_assert_ends ("cli findings --series a b c", 0, "*at 85?.??kB per second*");
  write_dump ("a", 1020, 17000000, 0);
  shell_assert_prints ("cli findings --format csv --series a b c | tail -n +2 | cut -d, -f1",
                       "peak\n");
}

static void
test_dumps_without_dates_go_by_their_numbers (void)
{
  shell_write ("heap.9", "f 9\n");
  shell_write ("heap.10", "f 10\n");
  shell_write ("first", "f 1\n");
  shell_assert_prints (TOTAL ("--series heap.10 heap.9"), "10\n");
  shell_assert_prints (TOTAL ("--series heap.9 first"), "1\n");
  shell_assert_ends ("cli info --series heap.9 first", 0, "*hold no dates*");
}

static void
test_other_files_are_no_series (void)
{
  shell_write_profiles ();
  shell_write ("graph", "events: Ir\nfn=f\n1 1\n");
  shell_assert_ends ("cli info --series timed timed", 2, "*timeline of its own*");
  shell_assert_ends ("cli info --series graph graph", 2, "*holds no stacks*");
  shell_assert_ends ("cli info --series --runs old new", 2, "*Choose one of*");
}

static void
test_massif_snapshots_are_browsed_and_compared (void)
{
  shell_write (
      "massif",
      "cmd: x\ntime_unit: i\n"
      "snapshot=0\ntime=0\nmem_heap_B=0\nheap_tree=empty\n"
      "snapshot=1\ntime=5\nmem_heap_B=90\nheap_tree=peak\nn1: 90 (heap)\n n0: 90 0x1: f (a.c:1)\n"
      "snapshot=2\ntime=9\nmem_heap_B=40\nheap_tree=detailed\nn1: 40 (heap)\n n0: 40 0x2: g "
      "(a.c:2)\n");
  shell_assert_prints (
      "cli functions --format csv --snapshot 2 massif | tail -n +2 | cut -d, -f1,4", "g,40\n");
  shell_assert_prints ("cli functions --format csv --snapshot 2 --base-snapshot 1 massif | tail -n "
                       "+2 | cut -d, -f1,4",
                       "f,-90\ng,40\n");
  shell_assert_ends ("cli info --snapshot 0 massif", 2, "*the profile has 1, 2\n");
}

static void
test_a_series_is_not_called_a_sum (void)
{
  write_dumps ();
  shell_assert_ends ("cli functions --series a b c", 0, "*The series of: *");
  shell_assert_ends ("cli export --to html -o - --series a b c --snapshot 2", 0, "*Dump 2*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/series/a-series-costs-what-its-last-dump-does",
                   test_a_series_costs_what_its_last_dump_does);
  g_test_add_func ("/series/any-dump-is-browsed-and-compared",
                   test_any_dump_is_browsed_and_compared);
  g_test_add_func ("/series/a-series-shows-growth-and-no-leak",
                   test_a_series_shows_growth_and_no_leak);
  g_test_add_func ("/series/dumps-without-dates-go-by-their-numbers",
                   test_dumps_without_dates_go_by_their_numbers);
  g_test_add_func ("/series/other-files-are-no-series", test_other_files_are_no_series);
  g_test_add_func ("/series/massif-snapshots-are-browsed-and-compared",
                   test_massif_snapshots_are_browsed_and_compared);
  g_test_add_func ("/series/a-series-is-not-called-a-sum", test_a_series_is_not_called_a_sum);
  return g_test_run ();
}
