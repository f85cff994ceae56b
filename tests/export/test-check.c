/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The regression gate of the real callgrove-cli. */

#include "shell.h"

#define CHECK "cli check --base old new --max-increase "

static void
test_limits_are_exact (void)
{
  shell_assert_ends (CHECK "samples=20%", 0,
                     "Passed  samples  100 → 120, +20 (+20.0%); the limit is 20%\n");
  shell_assert_ends (CHECK "samples=19.999%", 3, "FAILED*");
  shell_assert_ends (CHECK "samples=20", 0, "Passed*");
  shell_assert_ends (CHECK "samples=19", 3, "FAILED*");
  shell_assert_ends ("cli check --base new old --max-increase samples=0", 0, "Passed*");
}

static void
test_amounts_have_units (void)
{
  shell_assert_ends ("cli check timed --base-until 4us --from 4us --max-increase duration=2us", 0,
                     "Passed*");
  shell_assert_ends ("cli check timed --base-until 4us --from 4us --max-increase duration=1999ns",
                     3, "FAILED*");
  shell_assert_ends (CHECK "samples=2MB", 2, "*“2MB” is not a count*");
}

static void
test_one_function (void)
{
  shell_assert_ends (CHECK "parse:samples=50%", 0, "Passed  parse: samples  40 → 60, *");
  shell_assert_ends (CHECK "parse:samples=19", 3,
                     "FAILED  parse: samples  40 → 60, +20 (+50.0%); the limit is 19\n"
                     "\n"
                     "  Functions that grew most:\n"
                     "    +20  parse\n"
                     "\n"
                     "  Stacks that grew most:\n"
                     "    +20  main → parse\n"
                     "\n");
  shell_assert_ends ("cli check --base old scoped --max-increase ns::get:samples=4", 3,
                     "FAILED  ns::get: samples  0 → 5*");
}

static void
test_text_names_the_causes (void)
{
  shell_assert_ends (CHECK "samples=5%", 3,
                     "FAILED  samples  100 → 120, +20 (+20.0%); the limit is 5%\n"
                     "\n"
                     "  Functions that grew most:\n"
                     "    +60  sort\n"
                     "    +20  parse\n"
                     "\n"
                     "  Stacks that grew most:\n"
                     "    +60  main → sort\n"
                     "    +20  main → parse\n"
                     "\n");
  shell_assert_ends ("cli check --base fast slow --max-increase Ir=1", 3,
                     "FAILED*Functions that grew most:\n"
                     "    +2  f\n"
                     "\n");
}

static void
test_several_limits (void)
{
  shell_assert_ends (
      CHECK "lex:samples=0 --max-increase samples=5% --max-increase parse:samples=20 --format csv",
      3,
      "metric,function,before,after,change,allowed,passed\n"
      "samples,lex,10,10,0,0,true\n"
      "samples,,100,120,20,5,false\n"
      "samples,parse,40,60,20,20,true\n");
}

static void
test_json (void)
{
  shell_assert_ends (
      CHECK "parse:samples=5% --max-increase samples=20 --format json", 3,
      "{\"passed\": false,\n"
      " \"checks\": [\n"
      "  {\"limit\": \"parse:samples=5%\", \"metric\": \"samples\", \"function\": \"parse\", "
      "\"before\": 40, \"after\": 60, \"change\": 20, \"allowed\": 2, \"passed\": false, "
      "\"functions\": [\n"
      "    {\"name\": \"parse\", \"module\": null, \"via\": null, \"file\": null, \"line\": 0, "
      "\"cause\": null, \"before\": 30, \"after\": 50, "
      "\"change\": 20}], \"stacks\": [\n"
      "    {\"path\": [\"main\", \"parse\"], \"lines\": [null, null], \"before\": 30, \"after\": "
      "50, \"change\": 20}]},\n"
      "  {\"limit\": \"samples=20\", \"metric\": \"samples\", \"function\": null, \"before\": 100, "
      "\"after\": 120, \"change\": 20, \"allowed\": 20, \"passed\": true, "
      "\"functions\": [], \"stacks\": []}],\n"
      " \"suppressed\": {\"before\": 0, \"after\": 0},\n"
      " \"warnings\": []}\n");
}

static void
test_markdown (void)
{
  shell_assert_prints (CHECK
                       "samples=5% --max-increase parse:samples=20 --format markdown || echo $?",
                       "### Profile check failed\n"
                       "\n"
                       "| | Metric | Change | Limit |\n"
                       "|---|---|---|---|\n"
                       "| **Failed** | samples | 100 → 120, +20 (+20.0%) | 5% |\n"
                       "| Passed | parse: samples | 40 → 60, +20 (+50.0%) | 20 |\n"
                       "\n"
                       "#### samples\n"
                       "\n"
                       "Functions that grew most:\n"
                       "- +60  sort\n"
                       "- +20  parse\n"
                       "\n"
                       "Stacks that grew most:\n"
                       "- +60  main → sort\n"
                       "- +20  main → parse\n"
                       "3\n");
}

static void
test_names_stay_text (void)
{
  shell_assert_prints ("(cli check --base timed odd --max-increase =a:duration=0 --format markdown "
                       "|| true) | sed -n 's/^#### //p'",
                       "=a\\<…\\>';b␊c\\\\N\\|\\*\\&lt;\\\\: duration\n");
  shell_assert_prints (
      "(cli check --base timed odd --max-increase =a:duration=0 --format csv || true) | tail -n +2",
      "duration,\"'=a<&\"\">';b\n"
      "c\\N|*&lt;\\\",0,1000,1000,0,false\n");
}

static void
test_base_of_zero (void)
{
  shell_assert_ends (CHECK "sort:samples=1000%", 3, "FAILED  sort: samples  0 → 60, new*");
  shell_assert_ends (CHECK "sort:samples=60", 0, "Passed*");
  shell_assert_ends ("cli check --base zero new --max-increase samples=1000%", 3,
                     "FAILED  samples  0 → 120, new*");
}

static void
test_nothing_passes_by_accident (void)
{
  shell_assert_ends (CHECK "peak=5%", 2, "*no metric “peak”; the profile has samples\n");
  shell_assert_ends (CHECK "parse:peak=5%", 2, "*no metric “peak”*");
  shell_assert_ends (CHECK "absent:samples=5%", 2, "*No function fits “absent”\n");
  shell_assert_ends (CHECK "samples", 2, "*is not a limit*");
  shell_assert_ends (CHECK "samples=-5%", 2, "*is not a percentage*");
  shell_assert_ends (CHECK "samples=5% --focus absent", 1, "*nothing to check\n");
  shell_assert_ends ("cli check --base old new", 2, "*at least one --max-increase*");
}

static void
test_scaled_totals_are_refused (void)
{
  shell_assert_ends (CHECK "samples=0 --normalize", 2, "*could never fail*");
  shell_assert_ends (CHECK "parse:samples=11 --normalize", 3, "FAILED  parse: samples  48 → 60*");
}

static void
test_cut_side_is_not_judged (void)
{
  shell_write ("cut", "main;parse 30\nmain;par");
  shell_assert_ends ("cli check --base old cut --max-increase samples=0", 1,
                     "*too incomplete to judge:\n  cut: the file is cut off*--allow-incomplete*");
  shell_assert_ends ("cli check --base cut old --max-increase samples=0", 1, "*too incomplete*");
  shell_assert_ends ("cli check --base old cut --max-increase samples=0 --allow-incomplete", 0,
                     "*warning: cut: the file is cut off*Passed*");
  shell_assert_ends ("cli info old --allow-incomplete", 2, "*belongs to the command “check”\n");
}

static void
test_empty_file_in_a_sum_is_a_cut (void)
{
  shell_write ("run", "");
  shell_write ("run-01", "main 1\n");
  shell_assert_ends ("cli check --base old old run --max-increase samples=0", 1,
                     "*too incomplete*");
  /* It is what a recorder leaves beside the files of threads. */
  shell_assert_ends ("cli check --base old run run-01 --max-increase samples=0", 0, "*Passed*");
}

static void
test_warnings_are_in_the_report (void)
{
  shell_write ("a|b", "main;parse 30\nmain;par");
  shell_assert_ends ("cli check --base old 'a|b' --max-increase samples=0 --allow-incomplete "
                     "--format json 2>/dev/null",
                     0, "*\"warnings\": [\"a|b: the file is cut off*\"]}\n");
  shell_assert_ends ("cli check --base old 'a|b' --max-increase samples=0 --allow-incomplete "
                     "--format markdown 2>/dev/null",
                     0, "*#### Warnings\n\n- a\\|b\\: the file is cut off*\n");
}

static void
test_suppressed_bytes_are_reported (void)
{
  shell_write ("leak", "{\"dhatFileVersion\":2,\"mode\":\"heap\",\"bklt\":true,\"bkacc\":false,"
                       "\"pps\":[{\"tb\":900,\"tbk\":1,\"gb\":900,\"eb\":900,\"fs\":[1]}],"
                       "\"ftbl\":[\"[root]\",\"0x1: cache (a.c:1)\"]}");
  shell_write ("rules", "leak:cache\n");
  shell_assert_ends ("cli check --sum --base leak leak leak --max-increase leaked=0", 3, "FAILED*");
  shell_assert_ends (
      "cli check --sum --base leak leak leak --max-increase leaked=0 --suppressions rules", 0,
      "Passed*\nSuppressed leaks, which are not counted: 900\u00a0B → 1.8\u00a0kB\n*");
  shell_assert_ends ("cli check --sum --base leak leak leak --max-increase leaked=0 --suppressions "
                     "rules --format json",
                     0, "*\"suppressed\": {\"before\": 900, \"after\": 1800}*");
  shell_assert_ends ("cli info old --suppressions rules", 0, "*the suppressions do nothing*");
}

static void
test_growth_inside_a_cycle_does_not_pass (void)
{
  shell_assert_prints (
      "cycle () { printf 'events: Ir\\nfn=main\\ncfn=parse\\ncalls=1 1\\n1 %s\\nfn=parse\\n1 100\\n"
      "cfn=helper\\ncalls=1 1\\n1 %s\\nfn=helper\\n1 %s\\ncfn=parse\\ncalls=1 1\\n1 50\\n' "
      "$(($1 + 100)) $(($1 + 50)) $1; }; cycle 100 >small; cycle 102 >alike; cycle 9000 >large",
      "");
  shell_assert_ends ("cli check --base small large --max-increase parse:Ir=5%", 1,
                     "*is in a cycle*");
  shell_assert_ends ("cli check --base small alike --max-increase parse:Ir=5%", 0, "Passed*");
  shell_assert_ends ("cli check --base small large --max-increase main:Ir=5%", 3, "FAILED*");
}

static void
test_means_are_judged_before_rounding (void)
{
  shell_assert_prints ("for name in a b c; do echo f 10 >ten.$name; echo f 11 >eleven.$name; done",
                       "");
  shell_assert_ends ("cli check --runs --base ten.a --base ten.b --base eleven.a "
                     "ten.c eleven.b eleven.c --max-increase samples=5%",
                     0, "Passed*10 → 11*10.333 → 10.667 before rounding*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  shell_write_profiles ();
  shell_write ("zero", "main 0\n");
  shell_write ("scoped", "main;ns::get 5\n");
  shell_write ("slow", "events: Ir\n"
                       "fn=f\n"
                       "1 12\n");
  shell_write ("fast", "events: Ir\n"
                       "fn=f\n"
                       "1 10\n");

  g_test_add_func ("/check/limits-are-exact", test_limits_are_exact);
  g_test_add_func ("/check/amounts-have-units", test_amounts_have_units);
  g_test_add_func ("/check/one-function", test_one_function);
  g_test_add_func ("/check/text-names-the-causes", test_text_names_the_causes);
  g_test_add_func ("/check/several-limits", test_several_limits);
  g_test_add_func ("/check/json", test_json);
  g_test_add_func ("/check/markdown", test_markdown);
  g_test_add_func ("/check/names-stay-text", test_names_stay_text);
  g_test_add_func ("/check/base-of-zero", test_base_of_zero);
  g_test_add_func ("/check/nothing-passes-by-accident", test_nothing_passes_by_accident);
  g_test_add_func ("/check/scaled-totals-are-refused", test_scaled_totals_are_refused);
  g_test_add_func ("/check/cut-side-is-not-judged", test_cut_side_is_not_judged);
  g_test_add_func ("/check/empty-file-in-a-sum-is-a-cut", test_empty_file_in_a_sum_is_a_cut);
  g_test_add_func ("/check/warnings-are-in-the-report", test_warnings_are_in_the_report);
  g_test_add_func ("/check/suppressed-bytes-are-reported", test_suppressed_bytes_are_reported);
  g_test_add_func ("/check/growth-inside-a-cycle-does-not-pass",
                   test_growth_inside_a_cycle_does_not_pass);
  g_test_add_func ("/check/means-are-judged-before-rounding",
                   test_means_are_judged_before_rounding);
  return g_test_run ();
}
