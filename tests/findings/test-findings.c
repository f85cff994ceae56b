/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each kind of finding has a planted fault and a look-alike, which must not be reported. */

#include "export/shell.h"

/* Prints "KIND NAME MARK" for each finding, where MARK is the comment on its line of the program.
 */
#define LIST_MARKED(arguments)                                                                     \
  "cli findings --format csv " arguments                                                           \
  " | tail -n +2 | sort | while IFS=, read -r kind name rest; do "                                 \
  "line=$(echo \"$rest\" | sed 's/.*attic.cpp,//; s/,.*//'); "                                     \
  "echo \"$kind $(echo \"$name\" | tr -d '\"' | cut -d'(' -f1) $(sed -n \"${line}s/.*\\/\\/ "      \
  "//p\" attic.cpp)\"; done"

#define LIST(arguments) "cli findings --format csv " arguments " | tail -n +2 | cut -d, -f1,2,7"

static void
record_attic (void)
{
  shell_assert_prints (
      "test -f attic || { cp \"$CG_TEST_SOURCES/findings/programs/attic.cpp\" .; "
      "c++ -O0 -gdwarf-4 -o attic attic.cpp; for mode in faulty sound deep crash; do "
      "QT_QPA_PLATFORM=none heaptrack -o $mode ./attic $mode >log 2>&1 || true; mv $mode.* $mode; "
      "done; }",
      "");
}

static void
test_heaptrack_shows_five_kinds (void)
{
  record_attic ();
  shell_assert_prints (LIST_MARKED ("faulty"), "churn label churn\n"
                                               "growth remember growth\n"
                                               "leak lose leak\n"
                                               "peak spike peak\n"
                                               "regrowth collect regrowth\n");
  shell_assert_ends (
      "cli findings faulty", 0,
      "*lose allocates 40.0?kB that is never freed.\n*attic.cpp:* via checked_alloc\n*");
  shell_assert_ends ("cli findings faulty", 0,
                     "*collect allocates 524.3?kB in 17 blocks that it outgrows and replaces.*");
  shell_assert_ends ("cli findings --format json faulty", 0,
                     "*\"growth\"*\"metric\": \"leaked\", \"amount\": 1202940, \"per_second\": *");
}

static void
test_look_alikes_are_no_findings (void)
{
  record_attic ();
  shell_assert_prints (
      "cli findings sound",
      "Nothing stands out.\n\nheaptrack leaves out the processes that a program forks.\n");
}

static void
test_a_comparison_says_what_is_new_and_gone (void)
{
  record_attic ();
  shell_assert_prints (
      "cli findings --format json faulty --base sound | grep -c '\"status\": \"new\"'", "5\n");
  shell_assert_prints (
      "cli findings --format json sound --base faulty | grep -c '\"status\": \"gone\"'", "5\n");
  shell_assert_prints (
      "cli findings --format json faulty --base faulty | grep -c '\"status\": \"stays\"'", "5\n");
}

static void
test_mending_one_function_makes_no_other_new (void)
{
  shell_write ("before", "main;slow 950\nmain;other 50\n");
  shell_write ("after", "main;other 50\n");
  shell_assert_prints (
      "cli findings --format csv after --base before | tail -n +2 | cut -d, -f2,9-",
      "slow,gone,950,0\nother,stays,50,50\n");
}

static void
test_dhat_shows_unused_blocks (void)
{
  record_attic ();
  shell_assert_prints (
      "valgrind -q --tool=dhat --dhat-out-file=dhat ./attic faulty >log 2>&1; " LIST_MARKED (
          "dhat"),
      "churn label churn\nleak lose leak\npeak spike peak\nunused touch unused\n");
  shell_assert_ends ("cli findings dhat", 0,
                     "*touch allocates 524.3?kB, but only 512?B is read or written.*");
}

static void
test_massif_shows_growth (void)
{
  g_autoptr (GString) text = g_string_new ("desc: x\ncmd: x\ntime_unit: ms\n");

  for (guint i = 1; i <= 9; i++)
    g_string_append_printf (
        text,
        "snapshot=%u\ntime=%u\nmem_heap_B=%u\nheap_tree=detailed\nn2: %u (heap)\n"
        " n0: %u 0x1: grows (a.c:3)\n n0: %u 0x2: levels_off (a.c:9)\n",
        i - 1, i * 1000, (i + MIN (i, 3)) * 40000, (i + MIN (i, 3)) * 40000, i * 40000,
        MIN (i, 3) * 40000);
  shell_write ("massif", text->str);
  shell_assert_prints (LIST ("massif"), "growth,grows,360000\n");
  shell_assert_ends ("cli findings massif", 0, "*at 40.??kB per second.\n*a.c:3\n");
}

static void
test_an_abnormal_exit_is_said (void)
{
  record_attic ();
  shell_assert_ends (
      "cli findings crash", 0,
      "*did not exit normally*lend still held 40.0?kB when the program ended abnormally.*");
  shell_assert_prints ("cli info deep | grep -c normally || true", "0\n");
}

static void
test_truncated_stacks_are_marked (void)
{
  record_attic ();
  shell_assert_prints (
      "cli top-down --depth 1 --format json deep | grep truncated | cut -d'\"' -f8", "descend\n");
  shell_assert_prints ("cli top-down --format json faulty | grep -c truncated || true", "0\n");
}

static void
test_hot_functions_own_their_libraries (void)
{
  g_autoptr (GString) flat = g_string_new (NULL);

  shell_write (
      "hot",
      "main;sort_all;std::sort;std::swap 60\nmain;a 9\nmain;b 9\nmain;c 9\nmain;d 9\nmain 4\n");
  shell_assert_prints (LIST ("hot"), "hot,sort_all,60\n");
  for (guint i = 0; i < 20; i++)
    g_string_append_printf (flat, "main;run;step_%c 50\n", 'a' + i);
  shell_write ("flat", flat->str);
  shell_write ("few", "main;f 5\n");
  shell_assert_prints ("cli findings flat; cli findings few",
                       "Nothing stands out.\nNothing stands out.\n");
}

static void
test_a_call_graph_has_hot_lines (void)
{
  shell_write ("graph",
               "events: Ir\nfl=a.c\nfn=main\n1 1\ncfn=work\ncalls=1 1\n2 "
               "90\ncfn=std::sort\ncalls=1 1\n3 200\n"
               "fn=work\n7 10\ncfn=__memcpy\ncalls=1 1\n8 80\nfn=__memcpy\n1 80\n"
               "fn=std::sort\n1 5\ncfn=order\ncalls=1 1\n1 195\nfn=order\n20 15\n21 180\n");
  shell_assert_prints ("cli findings --format csv graph | tail -n +2 | cut -d, -f2,5,7",
                       "order,21,195\nwork,8,90\n");
}

static void
test_idle_time_is_no_cost (void)
{
  shell_write ("idle", "(idle) 980\nmain;work 20\n");
  shell_assert_ends ("cli findings idle", 0, "Hot  work takes 100.0% of the total (Samples: 20).*");
  shell_assert_prints (
      "cli info --format csv idle | tail -n 1; cli info --format csv --hide-idle idle | tail -n 1",
      "samples,count,1000\nsamples,count,20\n");
}

static void
test_waits_are_found (void)
{
  g_autofree char *verdict = cg_test_run (
      "sh", "-c",
      "perf record -N -e context-switches:k -o probe.data true >&2 && echo allowed || true", NULL);

  if (verdict[0] == '\0')
    {
      g_test_skip ("perf is not installed, or the kernel does not let it record context switches");
      return;
    }
  shell_write ("nap.c", "#include <unistd.h>\nvoid doze (void) { usleep (400000); }\nvoid blink "
                        "(void) { usleep (1000); }\nint main (void) { blink (); doze (); }\n");
  shell_assert_prints (
      "cc -g -o nap nap.c; perf record -q -N -m 1024 -e cpu-clock -e context-switches/period=1/ "
      "--switch-events --call-graph dwarf -o nap.data ./nap; "
      "cli findings --format csv nap.data 2>log | grep ^wait | cut -d, -f1,2,5,6",
      "wait,doze,2,blocked\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/findings/heaptrack-shows-five-kinds", test_heaptrack_shows_five_kinds);
  g_test_add_func ("/findings/look-alikes-are-no-findings", test_look_alikes_are_no_findings);
  g_test_add_func ("/findings/a-comparison-says-what-is-new-and-gone",
                   test_a_comparison_says_what_is_new_and_gone);
  g_test_add_func ("/findings/mending-one-function-makes-no-other-new",
                   test_mending_one_function_makes_no_other_new);
  g_test_add_func ("/findings/dhat-shows-unused-blocks", test_dhat_shows_unused_blocks);
  g_test_add_func ("/findings/massif-shows-growth", test_massif_shows_growth);
  g_test_add_func ("/findings/an-abnormal-exit-is-said", test_an_abnormal_exit_is_said);
  g_test_add_func ("/findings/truncated-stacks-are-marked", test_truncated_stacks_are_marked);
  g_test_add_func ("/findings/hot-functions-own-their-libraries",
                   test_hot_functions_own_their_libraries);
  g_test_add_func ("/findings/a-call-graph-has-hot-lines", test_a_call_graph_has_hot_lines);
  g_test_add_func ("/findings/idle-time-is-no-cost", test_idle_time_is_no_cost);
  g_test_add_func ("/findings/waits-are-found", test_waits_are_found);
  return g_test_run ();
}
