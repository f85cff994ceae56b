/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The lifetimes and sizes of blocks, and what is still held. */

#include "export/shell.h"

/* "brief" has two blocks of 16 bytes that overlap, in the first tick. "kept" has one of 1000 from
 * then to 30 ms, and another from 20 ms to the end at 40 ms. The events are numbered 0 to 6. */
static void
write_heap (void)
{
  shell_write ("heap", "v 10200 2\ns /app\ns main\ns brief\ns kept\ni a0 1 2\ni b0 1 3\ni c0 1 4\n"
                       "t 1 0\nt 2 1\nt 3 1\na 10 2\na 3e8 3\n"
                       "+ 1\n+ 0\n+ 0\n- 0\n- 0\nc 14\n+ 1\nc 1e\n- 1\nc 28\n");
}

#define NAMES(arguments)                                                                           \
  "cli functions --format csv " arguments " | tail -n +2 | cut -d, -f1 | tr '\\n' ' '"

static void
test_mean_lifetimes_are_exact (void)
{
  write_heap ();
  shell_assert_ends ("cli functions --format json heap | grep brief", 0,
                     "*\"lifetime\": {\"nanoseconds\": 0, \"events\": 2}*");
  shell_assert_ends ("cli functions --format json heap | grep kept", 0,
                     "*\"lifetime\": {\"nanoseconds\": 25000000, \"events\": 4}*");
  shell_assert_ends ("cli top-down --format json heap | grep main", 0,
                     "*\"lifetime\": {\"nanoseconds\": 12500000, \"events\": 3}*");
  shell_assert_ends ("cli bottom-up --format json --from 10ms heap | grep main", 0,
                     "*\"lifetime\": {\"nanoseconds\": 25000000, \"events\": 4}*");
}

static void
test_rows_sort_by_their_blocks (void)
{
  write_heap ();
  shell_assert_prints (NAMES ("--sort lifetime heap"), "kept main brief ");
  shell_assert_ends ("cli functions --sort size heap", 0,
                     "*Block Size*Lifetime*Life in Events*1.0?kB*25.0?ms*kept*");
  shell_write ("folded", "a 1\n");
  shell_assert_ends ("cli functions --sort lifetime folded", 2, "*do not tell*");
}

static void
test_blocks_are_filtered (void)
{
  write_heap ();
  shell_assert_prints (NAMES ("--min-size 1kB heap"), "kept main ");
  shell_assert_prints (NAMES ("--max-size 999 heap --metric allocations"), "brief main ");
  shell_assert_prints (NAMES ("--max-lifetime 3 heap --metric allocations"), "brief main ");
  shell_assert_prints (NAMES ("--min-lifetime 10ms heap"), "kept main ");
  shell_assert_ends ("cli info --min-lifetime 1ms --max-lifetime 5 heap", 2,
                     "*both as plain numbers\n");
  shell_assert_ends ("cli info --min-size 2 --max-size 1 heap", 2, "*above the upper one\n");
  shell_write ("folded", "a 1\n");
  shell_assert_ends ("cli info --min-size 2 folded", 2, "*does not tell the sizes*");
}

static void
test_dhat_tells_lifetimes_and_accesses (void)
{
  shell_write ("dhat", "{\"dhatFileVersion\":2,\"mode\":\"heap\",\"bklt\":true,\"bkacc\":true,"
                       "\"tu\":\"instrs\",\"te\":9000,"
                       "\"pps\":[{\"tb\":400,\"tbk\":4,\"tl\":50,\"rb\":7,\"wb\":9,\"fs\":[1]},{"
                       "\"tb\":10,\"tbk\":1,\"tl\":8000,\"fs\":[2]}],"
                       "\"ftbl\":[\"[root]\",\"0x1: f (a.c:1)\",\"0x2: g (a.c:2)\"]}");
  shell_assert_ends ("cli functions --format json dhat | grep '\"f\"'", 0,
                     "*\"read\": 7, \"written\": 9}, \"lifetime\": {\"instructions\": 12.5}*");
  shell_assert_prints (NAMES ("--min-lifetime 13 dhat"), "g ");
  shell_assert_prints (NAMES ("--min-size 100 dhat"), "f ");
  shell_assert_ends ("cli info --min-lifetime 1ms dhat", 2, "*in instructions*");
}

/* In the range, "kept" frees its two old blocks and then allocates one. */
static void
test_a_range_tells_what_is_still_held (void)
{
  shell_write ("swap", "v 10200 2\ns /app\ns kept\ni a0 1 2\nt 1 0\na 64 1\n+ 0\n+ 0\nc a\n- 0\n- "
                       "0\nc 14\n+ 0\nc 1e\n");
  shell_assert_prints ("cli info --format csv --from 5ms swap | grep leaked",
                       "leaked,bytes,-100\n");
  shell_assert_prints ("cli info --format csv --from 5ms --still-held swap | grep leaked",
                       "leaked,bytes,100\n");
  shell_assert_ends ("cli info --still-held swap", 2, "*needs --from or --until\n");
}

static void
test_calls_are_told_apart_by_detail (void)
{
  shell_write ("clang", "[{\"ph\":\"X\",\"ts\":0,\"dur\":90,\"name\":\"Source\",\"args\":{"
                        "\"detail\":\"/usr/include/sstream\"}},"
                        "{\"ph\":\"B\",\"ts\":1,\"name\":\"Source\",\"args\":{\"detail\":\"b.h\"}},"
                        "{\"ph\":\"E\",\"ts\":41,\"name\":\"Source\"},"
                        "{\"ph\":\"b\",\"cat\":\"Source\",\"ts\":100,\"name\":\"Source\",\"args\":{"
                        "\"detail\":\"c.h\"}},"
                        "{\"ph\":\"e\",\"cat\":\"Source\",\"ts\":120,\"name\":\"Source\"},"
                        "{\"ph\":\"X\",\"ts\":200,\"dur\":10,\"name\":\"InstantiateClass\","
                        "\"args\":{\"detail\":\"std::set<int>\"}}]");
  shell_assert_prints (NAMES ("clang"), "Source InstantiateClass ");
  shell_assert_prints (
      NAMES ("--by-detail clang"),
      "Source </usr/include/sstream> Source <b.h> Source <c.h> InstantiateClass <std::set<int>> ");
  shell_assert_ends ("cli functions --by-detail clang", 0,
                     "*Source <sstream>*InstantiateClass <std::set<int>>*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/blocks/mean-lifetimes-are-exact", test_mean_lifetimes_are_exact);
  g_test_add_func ("/blocks/rows-sort-by-their-blocks", test_rows_sort_by_their_blocks);
  g_test_add_func ("/blocks/blocks-are-filtered", test_blocks_are_filtered);
  g_test_add_func ("/blocks/dhat-tells-lifetimes-and-accesses",
                   test_dhat_tells_lifetimes_and_accesses);
  g_test_add_func ("/blocks/a-range-tells-what-is-still-held",
                   test_a_range_tells_what_is_still_held);
  g_test_add_func ("/blocks/calls-are-told-apart-by-detail", test_calls_are_told_apart_by_detail);
  return g_test_run ();
}
