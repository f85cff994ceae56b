/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Callgrove's own file, through the command line. */

#include "shell.h"

static void
build (void)
{
  shell_assert_prints ("rm -rf ./*; cp \"$CG_TEST_SOURCES/export/programs/chores.c\" .; cc -g -O0 "
                       "-o chores \"$PWD/chores.c\"",
                       "");
}

/* Each of @commands answers alike for "original" and for its saved copy, though the program and its
 * source are gone by then. */
static void
assert_same_answers (const char *commands)
{
  g_setenv ("COMMANDS", commands, TRUE);
  shell_assert_prints (
      "answer () { echo \"$COMMANDS\" | tr , '\\n' | while read -r command; do cli $command "
      "--format json profile; done; };"
      "cli export --to callgrove -o saved original; mv original profile; answer > before;"
      "rm -f chores chores.c; mv saved profile; answer > after; diff before after",
      "");
}

static void
test_heap_answers_alike (void)
{
  build ();
  shell_assert_prints ("heaptrack --raw -o heap ./chores 200 >/dev/null; mv heap.raw.zst original",
                       "");
  assert_same_answers (
      "info,findings,functions,top-down,bottom-up --from 10ms --until 30ms,lines "
      "forget,instructions forget,"
      "instructions --syntax intel main,functions --min-size 1000 --sort lifetime");
  shell_assert_ends ("cat after", 0, "*the leak*call*malloc*QWORD PTR*");
}

static void
test_call_graph_answers_alike (void)
{
  build ();
  shell_assert_prints ("valgrind -q --tool=callgrind --dump-instr=yes --collect-jumps=yes "
                       "--cache-sim=yes --callgrind-out-file=original ./chores 3 2>/dev/null",
                       "");
  assert_same_answers ("info,findings,functions,top-down --depth 9,cycles,callers compute,lines "
                       "compute,instructions compute");
}

static void
test_threads_and_ranges_answer_alike (void)
{
  shell_write ("original",
               "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":10,\"name\":\"main\",\"args\":{"
               "\"n\":1}},"
               "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":1,\"dur\":2,\"name\":\"load\"},"
               "{\"ph\":\"X\",\"pid\":1,\"tid\":2,\"ts\":5,\"dur\":4,\"name\":\"draw\"}]");
  assert_same_answers ("info,functions,functions --thread 2,top-down --from 2us --until 6us");
}

static void
test_two_saved_files_give_a_source_diff (void)
{
  build ();
  shell_assert_ends ("cli record --kind heap -o old -- ./chores 100 >log 2>&1;"
                     "sed -i 's|^#include <signal.h>|\\n\\n\\n&|; s|malloc (1000); /. the "
                     "leak|malloc (10); /* less|' chores.c;"
                     "cc -g -O0 -o chores \"$PWD/chores.c\"; cli record --kind heap -o new -- "
                     "./chores 100 >log 2>&1;"
                     "rm chores chores.c; cli export --to html -m leaked --base old -o - new",
                     0, "*<tr class=removed>*the leak*<tr class=added>*less*");
  shell_assert_ends ("cli lines forget -m leaked old", 0, "*chores.c:14*the leak*");
  shell_assert_ends ("cli lines forget -m leaked --base old new", 0, "*−99.0?kB*less*");
}

static void
test_source_can_stay_out (void)
{
  build ();
  shell_assert_ends ("cli record --kind instructions -o with -- ./chores 1 2>log;"
                     "cli export --to callgrove --no-source -o without with; rm chores.c;"
                     "cli lines compute with | grep -c 'the loop'; ! cli lines compute without "
                     "2>&1 | grep 'the loop'",
                     0, "1\n");
  /* A profile can name any file as its source. */
  shell_write ("id_rsa", "secret_one ();\nsecret_two ();\n");
  shell_write ("stranger", "events: Ir\nfl=id_rsa\nfn=f\n2 10\n");
  shell_assert_ends ("cli lines f stranger", 0, "*secret_two*");
  shell_assert_prints ("cli export --to callgrove -o saved stranger; cli export --to html -o "
                       "report stranger; rm id_rsa;"
                       "! cli lines f saved 2>&1 | cat - report | grep secret_",
                       "");
}

static void
test_kinds_are_not_mixed_up (void)
{
  shell_write_profiles ();
  shell_assert_prints ("cli export --to callgrove --runs -o runs old new; cli export --to "
                       "callgrove --sum -o parts old new;"
                       "cli export --to callgrove --series -o series old new",
                       "");
  shell_assert_ends ("cli functions -n 1 runs", 0, "* 110 *main*");
  shell_assert_ends ("cli functions -n 1 parts", 0, "* 220 *main*");
  shell_assert_ends ("cli functions -n 1 --snapshot 1 series", 0, "* 100 *main*");
  shell_assert_ends ("cli functions -n 1 --runs runs old", 0, "* 107 *main*");
  shell_assert_ends ("cli functions runs old", 2, "*holds repeated runs*");
  shell_assert_ends ("cli functions --base parts runs", 2, "*not repeated runs*");
  shell_assert_ends ("cli functions --base old --base new runs", 2, "*Add --runs*");
  shell_assert_ends ("cli export --to callgrove --focus main -o out old", 2, "*holds everything*");
  shell_assert_ends ("cli export --to callgrove -o runs runs", 1, "*the profile that was read*");
}

static void
test_damage_is_named (void)
{
  shell_write_profiles ();
  shell_assert_prints ("cli export --to callgrove -o good old", "");
  shell_assert_ends ("head -c -9 good | cli info -", 1, "*cut off*");
  shell_assert_ends ("sed s/parse/purse/ good | cli info -", 1, "*damaged\n");
  shell_assert_ends ("sed '1s/\\r//' good | cli info -", 1, "*line ends were converted*");
  shell_assert_ends ("cat good good | cli info -", 1, "*joined*");
  shell_assert_ends ("{ head -c 12 good; printf '\\2'; tail -c +14 good; } | cli info -", 1,
                     "*a newer Callgrove*version 2*");
  shell_assert_ends ("gzip < good | cli functions -", 0, "*parse*");
}

/* These were written once, and are never written again. */
static void
test_version_1_still_opens (void)
{
  g_autofree char *folder = cg_test_source_path ("fuzz/inputs/callgrove");

  g_setenv ("OLD", folder, TRUE);
  shell_assert_ends ("cli lines forget -m leaked \"$OLD/version-1-heap\"", 0,
                     "*20.0?kB*chores.c:14*the leak*");
  shell_assert_ends ("cli functions --format csv -m allocations \"$OLD/version-1-heap\"", 0,
                     "*\nforget,*,20,*");
  shell_assert_ends ("cli instructions forget \"$OLD/version-1-heap\"", 0, "*call*malloc*");
  shell_assert_ends ("cli instructions f \"$OLD/version-1-graph\"", 0, "* 7 *0x10*");
  shell_assert_ends ("cli functions --until 2us \"$OLD/version-1-comparison\"", 0,
                     "*load*2 runs against 2*");
}

static void
test_a_saved_base_is_normalized (void)
{
  shell_write_profiles ();
  shell_assert_prints (
      "cli export --to callgrove -o both --base old new; cli functions --normalize "
      "both >saved; cli functions --normalize --base old new | diff - saved",
      "");
  shell_assert_ends ("cli functions --normalize new", 2, "*need --base*");
  shell_assert_ends ("cli export --to callgrove -o out --series old new --snapshot 1", 2,
                     "*holds everything*");
}

static void
test_instructions_keep_their_unit_in_a_sum (void)
{
  shell_assert_prints (
      "for unit in us ns; do printf 'positions: instr line\\nevent: T : Time (%s)\\nevents: T\\n"
      "ob=/x\\nfn=f\\n0x10 1 5\\n' $unit >$unit; done; cli export --to callgrove -o saved us;"
      "for file in us saved; do cli instructions f --format json --sum $file ns 2>&1 | grep -c "
      "5005; "
      "done | uniq",
      "1\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/saved/heap-answers-alike", test_heap_answers_alike);
  g_test_add_func ("/saved/call-graph-answers-alike", test_call_graph_answers_alike);
  g_test_add_func ("/saved/threads-and-ranges-answer-alike", test_threads_and_ranges_answer_alike);
  g_test_add_func ("/saved/two-saved-files-give-a-source-diff",
                   test_two_saved_files_give_a_source_diff);
  g_test_add_func ("/saved/source-can-stay-out", test_source_can_stay_out);
  g_test_add_func ("/saved/kinds-are-not-mixed-up", test_kinds_are_not_mixed_up);
  g_test_add_func ("/saved/damage-is-named", test_damage_is_named);
  g_test_add_func ("/saved/version-1-still-opens", test_version_1_still_opens);
  g_test_add_func ("/saved/a-saved-base-is-normalized", test_a_saved_base_is_normalized);
  g_test_add_func ("/saved/instructions-keep-their-unit-in-a-sum",
                   test_instructions_keep_their_unit_in_a_sum);
  return g_test_run ();
}
