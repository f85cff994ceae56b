/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The real callgrove-cli, run by a shell in a folder of small profiles. */

#include "unit/cg-test-engine.h"

#include <sys/wait.h>

#define CLI "\"$CG_TEST_CLI\" "

#define NO_WARNINGS "\n \"warnings\": []}\n"

static const char *const files[][2] = {
  { "old", "main;parse 30\nmain;parse;lex 10\nmain;print 60\n" },
  { "new", "main;parse 50\nmain;parse;lex 10\nmain;sort 40\n" },
  { "graph",
    "events: Ir\nob=app\nfl=a.c\nfn=main\n1 10\ncfn=even\ncalls=1 5\n2 90\n"
    "fn=even\n5 60\ncfn=odd\ncalls=3 9\n6 200\nfn=odd\n9 30\ncfn=even\ncalls=2 5\n9 150\n" },
  { "twins",
    "events: Ir\nob=/x/a.so\nfn=init\n1 1\nob=/x/b.so\nfn=init\n2 2\nfn=V<int>::get(int)\n3 4\n" },
  { "hostile", "main;\033[2J\033]0\007x 2\nmain;=cmd(\"a\",b) 1\n" },
  { "controls",
    "events: Ir\xc2\x9b\033[2J\ncmd: \033]0;x\a\nob=\033c\nfl=\xc2\x9d\nfn=\xc2\x90z\n1 5\n" },
  { "heap", cg_test_heap },
  { "leaks", "leak:keep\n" },
  { "cut", "events: Ir\nfn=f\n1 5\ncfn=g\ncalls=1 1\n" },
  { "empty", "" },
};

static void
assert_matches (const char *command, const char *text, const char *pattern)
{
  if (!g_pattern_match_simple (pattern, text))
    g_error ("%s printed\n%s\nand not\n%s", command, text, pattern);
}

/* @output and @complaint are globs. */
static void
assert_ends (const char *command, int status, const char *output, const char *complaint)
{
  g_autofree char *folder = cg_test_scratch_path (".");
  g_autofree char *out = NULL;
  g_autofree char *err = NULL;
  int wait_status;

  g_assert_true (g_spawn_sync (folder, (char *[]){ "/bin/sh", "-c", (char *) command, NULL }, NULL,
                               0, NULL, NULL, &out, &err, &wait_status, NULL));
  assert_matches (command, err, complaint);
  assert_matches (command, out, output);
  g_assert_true (WIFEXITED (wait_status));
  g_assert_cmpint (WEXITSTATUS (wait_status), ==, status);
}

static void
assert_prints (const char *command, const char *output)
{
  assert_ends (command, 0, output, "");
}

static void
write_file (const char *name, const char *text)
{
  g_autofree char *path = cg_test_scratch_path (name);

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static void
test_info (void)
{
  assert_prints (CLI "info graph", "Format  Callgrind\n"
                                   "\n"
                                   "Ir  100  Machine instructions that were executed.\n");
  assert_prints (CLI "info graph --format json",
                 "{\"format\": \"callgrind\",\n"
                 " \"command\": null,\n"
                 " \"metrics\": [\n"
                 "  {\"name\": \"Ir\", \"unit\": \"count\", \"total\": 100}],\n"
                 " \"default_metric\": \"Ir\",\n"
                 " \"threads\": [],\n"
                 " \"processes\": [],\n"
                 " \"heaps\": [],\n"
                 " \"parts\": [\n"
                 "  {\"id\": \"1\", \"name\": null, \"total\": {\"Ir\": 100}}],\n"
                 " \"labels\": [],\n"
                 " \"suppressions\": [],\n"
                 " \"missing_binaries\": [],\n"
                 " \"warnings\": []}\n");
  assert_prints (CLI "info graph --format csv", "metric,unit,total\n"
                                                "Ir,count,100\n");
}

static void
test_functions (void)
{
  assert_prints (CLI "functions graph",
                 "Instructions       %  Self      %  Calls  Function      Module\n"
                 "         100  100.0%    10  10.0%      –  main          app\n"
                 "          60   60.0%    60  60.0%      3  even [cycle]  app\n"
                 "          30   30.0%    30  30.0%      3  odd [cycle]   app\n");
  assert_prints (
      CLI "functions graph --format json",
      "{\"functions\": [\n"
      "  {\"name\": \"main\", \"module\": \"app\", \"file\": \"a.c\", \"self\": {\"Ir\": "
      "10}, \"inclusive\": {\"Ir\": 100}, \"calls\": 0},\n"
      "  {\"name\": \"even\", \"module\": \"app\", \"file\": \"a.c\", \"in_cycle\": "
      "true, \"self\": {\"Ir\": 60}, \"inclusive\": {\"Ir\": 60}, \"calls\": 3},\n"
      "  {\"name\": \"odd\", \"module\": \"app\", \"file\": \"a.c\", \"in_cycle\": true, "
      "\"self\": {\"Ir\": 30}, \"inclusive\": {\"Ir\": 30}, \"calls\": 3}"
      "]," NO_WARNINGS);
  assert_prints (CLI "functions graph --format csv",
                 "name,module,file,self_Ir,inclusive_Ir,calls,in_cycle\n"
                 "main,app,a.c,10,100,0,false\n"
                 "even,app,a.c,60,60,3,true\n"
                 "odd,app,a.c,30,30,3,true\n");
}

static void
test_neighbours (void)
{
  assert_prints (CLI "callers even graph", "Instructions      %  Calls  Function     Module\n"
                                           "          90  90.0%      1  main         app\n"
                                           "           –             2  odd [cycle]  app\n");
  assert_prints (
      CLI "callers even graph --format json",
      "{\"callers\": [\n"
      "  {\"name\": \"main\", \"module\": \"app\", \"file\": \"a.c\", \"cost\": {\"Ir\": "
      "90}, \"calls\": 1},\n"
      "  {\"name\": \"odd\", \"module\": \"app\", \"file\": \"a.c\", \"in_cycle\": true, "
      "\"inner\": true, \"cost\": {\"Ir\": 0}, \"calls\": 2}"
      "]," NO_WARNINGS);
  assert_prints (CLI "callers even graph --format csv",
                 "name,module,file,cost_Ir,calls,in_cycle,inner\n"
                 "main,app,a.c,90,1,false,false\n"
                 "odd,app,a.c,0,2,true,true\n");
  assert_prints (CLI "callees main old", "Samples      %  Function  Module\n"
                                         "     60  60.0%  print\n"
                                         "     40  40.0%  parse\n");
  assert_prints (
      CLI "callees main old --format json",
      "{\"callees\": [\n"
      "  {\"name\": \"print\", \"module\": null, \"file\": null, \"cost\": {\"samples\": 60}},\n"
      "  {\"name\": \"parse\", \"module\": null, \"file\": null, \"cost\": {\"samples\": 40}}"
      "]," NO_WARNINGS);
  assert_prints (CLI "callees main old --format csv", "name,module,file,cost_samples\n"
                                                      "print,,,60\n"
                                                      "parse,,,40\n");
}

static void
test_lines (void)
{
  assert_prints (CLI "lines main graph", "Instructions      %  Self      %  Line\n"
                                         "          90  90.0%     –         a.c:2\n"
                                         "          10  10.0%    10  10.0%  a.c:1\n");
  assert_prints (CLI "lines main graph --format json",
                 "{\"lines\": [\n"
                 "  {\"file\": \"a.c\", \"line\": 2, \"text\": null, \"self\": {\"Ir\": 0}, "
                 "\"inclusive\": {\"Ir\": 90}},\n"
                 "  {\"file\": \"a.c\", \"line\": 1, \"text\": null, \"self\": {\"Ir\": 10}, "
                 "\"inclusive\": {\"Ir\": 10}}"
                 "]," NO_WARNINGS);
  assert_prints (CLI "lines main graph --format csv", "file,line,self_Ir,inclusive_Ir\n"
                                                      "a.c,2,0,90\n"
                                                      "a.c,1,10,10\n");
}

static void
test_trees (void)
{
  assert_prints (CLI "top-down --depth 2 graph",
                 "Instructions       %  Self      %  Function        Module\n"
                 "         100  100.0%    10  10.0%  main            app\n"
                 "          90   90.0%    60  60.0%    even [cycle]  app\n"
                 "\n"
                 "Levels after 2 are left out; --depth sets another bound.\n"
                 "This tree is estimated: the profile holds callers and callees, but no stacks.\n");
  assert_prints (
      CLI "top-down --depth 2 graph --format json",
      "{\"estimated\": true,\n \"nodes\": [\n"
      "  {\"id\": 0, \"parent\": null, \"name\": \"main\", \"module\": \"app\", \"file\": \"a.c\", "
      "\"self\": {\"Ir\": 10}, \"inclusive\": {\"Ir\": 100}},\n"
      "  {\"id\": 1, \"parent\": 0, \"name\": \"even\", \"module\": \"app\", \"file\": \"a.c\", "
      "\"in_cycle\": true, \"self\": {\"Ir\": 60}, \"inclusive\": {\"Ir\": 90}}"
      "],\n"
      " \"cut_off\": {\"metric\": \"Ir\", \"amount\": 1, \"percent\": 0.01, \"of\": \"total\"},\n"
      " \"left_out\": {\"below_cut_off\": 0, \"past_limit\": 0, \"unopened\": 1}," NO_WARNINGS);
  assert_prints (
      CLI "top-down --depth 2 graph --format csv",
      "id,parent,name,module,file,self_Ir,inclusive_Ir,estimated,children_below_cut_off\n"
      "0,,main,app,a.c,10,100,true,0\n"
      "1,0,even,app,a.c,60,90,true,0\n");
  assert_prints (CLI "bottom-up --focus lex old",
                 "Samples       %  Self       %  Function  Module\n"
                 "     10  100.0%    10  100.0%  lex\n"
                 "     10  100.0%     –            parse\n"
                 "     10  100.0%     –              main\n");
  assert_prints (CLI "bottom-up --focus lex old --format json",
                 "{\"nodes\": [\n"
                 "  {\"id\": 0, \"parent\": null, \"name\": \"lex\", \"module\": null, \"file\": "
                 "null, \"self\": {\"samples\": 10}, \"inclusive\": {\"samples\": 10}},\n"
                 "  {\"id\": 1, \"parent\": 0, \"name\": \"parse\", \"module\": null, \"file\": "
                 "null, \"self\": {\"samples\": 0}, \"inclusive\": {\"samples\": 10}},\n"
                 "  {\"id\": 2, \"parent\": 1, \"name\": \"main\", \"module\": null, \"file\": "
                 "null, \"self\": {\"samples\": 0}, \"inclusive\": {\"samples\": 10}}"
                 "]," NO_WARNINGS);
  assert_prints (CLI "bottom-up --focus lex old --format csv",
                 "id,parent,name,module,file,self_samples,inclusive_samples\n"
                 "0,,lex,,,10,10\n"
                 "1,0,parse,,,0,10\n"
                 "2,1,main,,,0,10\n");
}

static void
test_cycles (void)
{
  assert_prints (CLI "cycles graph",
                 "Instructions      %  Self      %  Calls  Function                Module\n"
                 "          90  90.0%    90  90.0%      1  Cycle: even and 1 more\n"
                 "          60  60.0%    60  60.0%      3    even [cycle]          app\n"
                 "          30  30.0%    30  30.0%      3    odd [cycle]           app\n");
  assert_prints (CLI "cycles graph --format json",
                 "{\"cycles\": [\n"
                 "  {\"members\": [\"even\", \"odd\"], \"self\": {\"Ir\": 90}, \"inclusive\": "
                 "{\"Ir\": 90}, \"calls\": 1}"
                 "]," NO_WARNINGS);
  assert_prints (CLI "cycles graph --format csv", "name,module,file,self_Ir,inclusive_Ir,calls\n"
                                                  "Cycle: even and 1 more,,,90,90,1\n");
}

static void
test_comparison (void)
{
  assert_prints (CLI "info --base old new",
                 "Format  Folded stacks\n"
                 "\n"
                 "samples  100  →  100  0  0.0%  How often the profiler found the program there.\n"
                 "\nOne run a side cannot show how much runs vary.\n");
  assert_prints (CLI "top-down --base old --exclude sort new",
                 "Before  After  Change        %  Self  Function        Module\n"
                 "   100     60     −40   −40.0%     –  main\n"
                 "    60      –     −60  −100.0%   −60    print [gone]\n"
                 "    40     60     +20   +50.0%   +20    parse\n"
                 "\nOne run a side cannot show how much runs vary.\n");
  assert_prints (
      CLI "functions --base old --limit 1 new --format json",
      "{\"functions\": [\n"
      "  {\"name\": \"print\", \"module\": null, \"file\": null, \"self\": {\"samples\": "
      "-60}, \"inclusive\": {\"samples\": -60}, \"before\": {\"self\": {\"samples\": "
      "60}, \"inclusive\": {\"samples\": 60}}, \"after\": {\"self\": {\"samples\": 0}, "
      "\"inclusive\": {\"samples\": 0}}}"
      "],\n"
      " \"left_out\": {\"below_cut_off\": 0, \"past_limit\": 2, \"unopened\": 0}," NO_WARNINGS);
  assert_prints (CLI "functions --base old --limit 1 new --format csv",
                 "name,module,file,self_samples,inclusive_samples,before_self_samples,before_"
                 "inclusive_samples,after_self_samples,after_inclusive_samples\n"
                 "print,,,-60,-60,60,60,0,0\n");
}

static void
test_standard_input (void)
{
  assert_prints ("gzip <old | " CLI "info --format csv -",
                 "metric,unit,total\nsamples,count,100\n");
  assert_ends (CLI "info - --base - <old", 2, "", "*only once\n");
}

static void
test_files_are_summed (void)
{
  assert_prints (CLI "info old --format=csv new old", "*\nsamples,count,300\n");
  assert_ends (CLI "info --format csv empty old", 0, "*,100\n", "*warning: empty: *");
  assert_ends (CLI "info old graph", 1, "",
               "*no metric in common: old has samples, and graph has Ir\n");
}

static void
test_options_change_the_numbers (void)
{
  assert_prints (CLI "info --format csv --focus '^par' --exclude lex old", "*\nsamples,count,30\n");
  assert_prints (CLI "info --format csv --define 'x=3 samples' old", "*\nx,count,300\n");
  assert_prints (CLI "info --format csv --from 5ms --until 15ms heap",
                 "*\npeak,bytes,2000\nleaked,bytes,2000\n");
  assert_prints (CLI "info --format csv --base-until 5ms --from 5ms heap",
                 "*\nallocations,count,1,1,2\n*");
  assert_prints (CLI "info --format csv --suppressions leaks heap", "*\nleaked,bytes,0\n");
  assert_prints (CLI "info --format csv --thread 2 calls", "*\nduration,nanoseconds,500\n");
  assert_prints (CLI "callees keep --hide-system heap", "There are none.\n");
  assert_prints (CLI "functions --base old --normalize --sum old old", "Nothing changed.\n");
}

static void
test_pruning_is_announced (void)
{
  assert_prints (CLI "functions many", "*\n25 of 20001 rows; --limit 0 shows all.\n");
  assert_prints (CLI "top-down many",
                 "*  main\n\n20000 rows below 200 (1% of the total) are left out; *");
  assert_prints (CLI "functions --limit 2 many", "*\n2 of 20001 rows; --limit 0 shows all.\n");
  assert_prints (CLI "bottom-up many", "*  f24\n\n25 of 20000 roots; *");
  assert_prints (CLI "top-down --limit 1 old", "*  main\n\nThe first 1 row; *");
  assert_prints (CLI "functions --format csv many | wc -l", "*20002\n");
  assert_prints (CLI "functions --format csv --limit 3 many | wc -l", "*4\n");
  assert_prints (CLI "top-down --format csv --depth 1 old | wc -l", "*2\n");
  assert_prints (CLI "functions --base old --min-percent 90 new", "All rows are too small*");
  assert_prints (CLI "functions --focus nothing old", "The filters leave nothing.\n");
}

static void
test_text_trees_are_bounded (void)
{
  /* Fifty functions end one stack of 1,000 frames, and each costs twice as much after. */
  assert_prints ("for cost in 1 2; do for end in $(seq 50); do "
                 "echo \"$(seq -s ';' -f f%g 1000);end$end $cost\"; done >deep$cost; done",
                 "");
  assert_prints (CLI "bottom-up deep2 --base deep1 | wc -l", "505\n");
  assert_prints (CLI "bottom-up deep2 --base deep1", "*  end50\n*\nLevels after 10 are left out*");
  assert_prints (CLI "top-down deep2", "*\nLevels after 500 are left out*");
  assert_prints (CLI "top-down deep2 --depth 1001 | wc -l", "1051\n");
}

static void
test_estimated_cut_off_is_announced (void)
{
  write_file ("lopsided",
              "events: Ir\nfn=main\n1 1000000\ncfn=tiny\ncalls=1 1\n1 5\nfn=tiny\n1 5\n");
  assert_prints (CLI "bottom-up --limit 0 lopsided",
                 "*  tiny\n\n1 row below 101 (0.01% of the total) is left out; *");
  assert_prints (CLI "bottom-up --format json lopsided",
                 "*\"tiny\"*\"children_below_cut_off\": 1}]*\"amount\": 101,*"
                 "\"left_out\": {\"below_cut_off\": 1,*");
  assert_ends (CLI "bottom-up --format csv lopsided", 0, "*\n1,,tiny,,,5,5,true,1\n",
               "callgrove-cli: note: 1 row below 101 *");
  assert_prints (CLI "bottom-up --format csv --min-percent 0 lopsided",
                 "*\n2,1,main,,,0,5,true,0\n");
}

static void
test_every_listing_has_the_warnings (void)
{
  static const char *const commands[] = {
    "functions", "callers f", "callees f", "lines f", "top-down", "bottom-up", "cycles",
  };

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *command = g_strconcat (CLI, commands[i], " --format json cut", NULL);

      assert_ends (command, 0, "*\"warnings\": [\"cut: *\"]}\n", "*warning: cut: *");
    }
}

static void
test_total_reads_100_percent (void)
{
  write_file ("signs", "events: B\nfn=main\n1 50\ncfn=f\ncalls=1 1\n1 -40\nfn=f\n1 -40\n");
  assert_prints (CLI "functions signs", "* −400.0%*  f\n 10   100.0%*  main\n");
}

static void
test_function_is_looked_up (void)
{
  assert_ends (CLI "callers p old", 2, "", "*“p” fits 2 functions*\n  parse\n  print\n");
  assert_ends (CLI "callers absent old", 2, "", "*No function fits “absent”\n");
  assert_ends (CLI "lines init twins", 2, "", "*\n  init  /x/a.so\n  init  /x/b.so\n");
  assert_prints (CLI "lines init --module b.so twins", "*  ?:2\n");
  assert_prints (CLI "lines 'V<…>::get' twins", "*  ?:3\n");
  assert_prints (CLI "callers le old", "*  parse\n");
}

static void
test_exit_status (void)
{
  static const char *const misuses[] = {
    "",
    "frobnicate old",
    "functions",
    "callers old",
    "functions --frobnicate old",
    "functions --format xml old",
    "functions --metric absent old",
    "functions --limit -1 old",
    "functions --from 5 heap",
    "functions --from 1s old",
    "functions --focus '(' old",
    "functions --hide '(' graph",
    "functions --define x=y old",
    "functions --normalize old",
    "functions --thread 9 calls",
  };

  for (guint i = 0; i < G_N_ELEMENTS (misuses); i++)
    {
      g_autofree char *command = g_strconcat (CLI, misuses[i], NULL);

      assert_ends (command, 2, "", "callgrove-cli: ?*\n");
    }
  assert_ends (CLI "info absent", 1, "", "callgrove-cli: absent: ?*\n");
  assert_ends (CLI "info old --base absent", 1, "", "callgrove-cli: absent: ?*\n");
  assert_ends (CLI "info empty", 1, "", "callgrove-cli: empty: ?*\n");
  assert_ends (CLI "info heap --suppressions absent", 1, "", "callgrove-cli: absent: ?*\n");
  assert_ends (CLI "info --format json cut", 0, "*\"warnings\": [\"cut: *",
               "callgrove-cli: warning: cut: *");
  assert_prints (CLI "--help", "*bottom-up*--base*");
  assert_prints (CLI "--version", "callgrove-cli " CG_VERSION "\n");
}

static void
test_closed_pipe_is_no_error (void)
{
  assert_ends ("{ " CLI "functions --format json many; echo $? >&2; } | head -c 5", 0, "{\"fun",
               "0\n");
}

static void
test_full_disk_is_an_error (void)
{
  assert_ends (CLI "info old >/dev/full", 1, "", "*No space left on device\n");
  assert_ends (CLI "top-down --format json many >/dev/full", 1, "", "*No space left on device\n");
}

static void
test_names_stay_text (void)
{
  assert_prints (CLI "functions hostile", "*  ␛[2J␛]0␇x\n*");
  assert_prints (CLI "functions --format json hostile",
                 "*\"\\u001b[2J\\u001b]0\\u0007x\"*\"=cmd(\\\"a\\\",b)\"*");
  assert_prints (CLI "functions --format csv hostile", "*␛[2J␛]0␇x,*\"'=cmd(\"\"a\"\",b)\",*");
  assert_ends (CLI "callers '' hostile", 2, "", "*\n  ␛[2J␛]0␇x\n*");
  assert_ends (CLI "info 'a\nb\033c'", 1, "", "callgrove-cli: a␊b␛c: *");
  assert_ends ("cp cut 'a\nb\033c'; " CLI "info 'a\nb\033c'", 0, "*", "*warning: a␊b␛c: *");
  assert_ends (CLI "info controls --metric x", 2, "", "*Ir\ufffd␛[2J*");
  assert_prints (
      "for format in text json csv; do for command in info functions top-down 'lines z'; do " CLI
      "$command --format $format controls; done; done >all; "
      "for format in text json csv markdown; do " CLI "check controls --base controls "
      "--max-increase \"$(sed -n 's/^events: //p' controls)=0\" --format $format; done >>all; "
      "grep -c 2J all; grep -cP '[\\x00-\\x1f\\x7f-\\x9f]' all || :",
      "??\n0\n");
}

#define GERMAN "LOCPATH=. LC_ALL=comma LANGUAGE=de TEXTDOMAINDIR=. " CLI

static void
test_only_text_follows_the_locale (void)
{
  static const char *const commands[] = {
    "info heap --suppressions leaks",
    "info calls",
    "info cut",
    "functions calls",
    "bottom-up heap",
    "top-down graph",
    "cycles graph",
    "lines main graph",
    "callers even graph",
    "functions --base old --normalize new",
    "check --base old new --max-increase parse:samples=0.5%",
  };

  if (!g_file_test ("/usr/share/i18n/locales/de_DE", G_FILE_TEST_EXISTS))
    {
      g_test_skip ("the sources of the locales are not installed");
      return;
    }
  assert_prints ("localedef -i de_DE -f UTF-8 ./comma && mkdir -p de/LC_MESSAGES && "
                 "msgfmt -o de/LC_MESSAGES/callgrove.mo \"$CG_TEST_SOURCES/../po/de.po\"",
                 "");
  assert_prints (GERMAN "functions graph", "* Funktion *");
  assert_ends (GERMAN "info cut", 0, "*", "*Warnung*");
  assert_prints (GERMAN "functions --min-percent 99.5 many", "* 20.000  100,0*% *");
  assert_prints (GERMAN "functions --format json --until 0.9us --min-percent 0.5 calls",
                 "*\"mean\": 150.5,*");
  assert_prints (GERMAN "functions --format csv calls", "*,150.5,*");

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *script = g_strdup_printf (
          "for format in json csv; do " CLI "%s --format $format >plain 2>log; " GERMAN
          "%s --format $format >german 2>log; test -s plain && cmp plain german || exit; done",
          commands[i], commands[i]);

      assert_prints (script, "");
    }
}

static void
test_paths_may_hold_any_character (void)
{
  assert_prints ("mkdir 'ö 目' && cp old 'ö 目/é \xff' && for locale in C C.UTF-8; do export "
                 "LC_ALL=$locale; " CLI "export 'ö 目/é \xff' --to sqlite -o 'ö 目/?a b' && " CLI
                 "export 'ö 目/é \xff' --to folded -o 'ö 目/ü x' && " CLI
                 "info 'ö 目/ü x' --format csv; done",
                 "*,100\n*,100\n");
}

static void
write_runs (void)
{
  assert_prints ("mkdir -p base slow wild; for n in 0 1 2; do echo \"main;f 100$n\" >base/$n; echo "
                 "\"main;f 150$n\" >slow/$n; echo \"main;f $((800 + 400 * n))\" >wild/$n; done",
                 "");
}

static void
test_several_files_are_runs_or_parts (void)
{
  write_runs ();
  assert_ends (CLI "info slow/* --base base/0", 2, "", "*3 and 1 files*--runs*--sum*");
  assert_ends (CLI "info slow/* --runs --sum", 2, "", "*one of --runs, --sum and --series*");
  assert_prints (CLI "info slow/* --base base/0 --sum --format csv",
                 "*samples,count,3503,1000,4503\n");
  assert_prints (CLI "info slow/* --base base/0 --runs --format csv",
                 "*samples,count,501,1000,1501\n");
  assert_prints (CLI "info slow --format json",
                 "*\"total\": 1501, \"spread\": [1500, 1502]*\"are\": \"runs\"*\"slow/2\"*");
  assert_prints (CLI "functions slow --base base --format json",
                 "*\"verdict\": {\"self\": {\"samples\": \"changed\"}, \"inclusive\": "
                 "{\"samples\": \"changed\"}}, \"interval\": {\"self\": {\"samples\": [4*");
  assert_prints (CLI "functions slow --base base",
                 "*Interval*Verdict*changed*Slower by 50% (*), 3 runs against 3.\nBefore, the mean "
                 "of: base/0, base/1, base/2\nAfter*");
  assert_prints ("(echo 'v 10400 2'; echo 'X app'; tail -n +2 heap) >app.heap", "");
  assert_ends (CLI "info app.heap app.heap", 2, "", "*memory in use of one program*--runs*--sum*");
}

static void
test_the_gate_tells_change_from_noise (void)
{
  write_runs ();
  assert_prints (CLI "check slow --base base --max-increase samples=60%", "Passed*interval +*");
  assert_ends (CLI "check slow --base base --max-increase samples=5%", 3, "FAILED*+500  f, +*", "");
  assert_ends (CLI "check wild --base base --max-increase samples=5%", 4,
               "UNCLEAR*about * a side would.*", "");
  assert_ends (CLI "check wild --base base --max-increase f:samples=5% --format json", 4,
               "*\"verdict\": \"unclear\"*\"undecided\": true*\"runs_needed\"*", "");
  assert_ends (CLI "check wild --base base --max-increase samples=5% --format markdown", 4,
               "*needs more runs*- Before, the mean of*", "");
  assert_ends (CLI "check slow/0 --base base/0 --runs --max-increase samples=5%", 4,
               "*record more of them*", "");
}

static void
test_the_gate_tells_namesakes_apart (void)
{
  write_file ("sums",
              "events: Ir\nfl=m.h\nfn=Matrix<int>::sum()\n7 50\nfn=Matrix<float>::sum()\n9 30\n");
  assert_ends (CLI "check sums --base twins --max-increase Ir=0", 3,
               "*+50  Matrix<int>::sum  m.h:7\n*+30  Matrix<float>::sum  m.h:9\n*", "");
}

int
main (int argc, char **argv)
{
  g_autofree char *calls = cg_test_trace ("1 main 0 1000; 1 f 100 200; 1 f 300 501; 2 g 0 500");
  g_autoptr (GString) many = g_string_new (NULL);

  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    write_file (files[i][0], files[i][1]);
  for (guint i = 0; i < 20000; i++)
    g_string_append_printf (many, "main;f%u 1\n", i);
  write_file ("many", many->str);
  write_file ("calls", calls);

  g_test_add_func ("/cli/info", test_info);
  g_test_add_func ("/cli/functions", test_functions);
  g_test_add_func ("/cli/neighbours", test_neighbours);
  g_test_add_func ("/cli/lines", test_lines);
  g_test_add_func ("/cli/trees", test_trees);
  g_test_add_func ("/cli/cycles", test_cycles);
  g_test_add_func ("/cli/comparison", test_comparison);
  g_test_add_func ("/cli/standard-input", test_standard_input);
  g_test_add_func ("/cli/files-are-summed", test_files_are_summed);
  g_test_add_func ("/cli/options-change-the-numbers", test_options_change_the_numbers);
  g_test_add_func ("/cli/pruning-is-announced", test_pruning_is_announced);
  g_test_add_func ("/cli/text-trees-are-bounded", test_text_trees_are_bounded);
  g_test_add_func ("/cli/estimated-cut-off-is-announced", test_estimated_cut_off_is_announced);
  g_test_add_func ("/cli/every-listing-has-the-warnings", test_every_listing_has_the_warnings);
  g_test_add_func ("/cli/total-reads-100-percent", test_total_reads_100_percent);
  g_test_add_func ("/cli/function-is-looked-up", test_function_is_looked_up);
  g_test_add_func ("/cli/exit-status", test_exit_status);
  g_test_add_func ("/cli/closed-pipe-is-no-error", test_closed_pipe_is_no_error);
  g_test_add_func ("/cli/full-disk-is-an-error", test_full_disk_is_an_error);
  g_test_add_func ("/cli/names-stay-text", test_names_stay_text);
  g_test_add_func ("/cli/only-text-follows-the-locale", test_only_text_follows_the_locale);
  g_test_add_func ("/cli/paths-may-hold-any-character", test_paths_may_hold_any_character);
  g_test_add_func ("/cli/several-files-are-runs-or-parts", test_several_files_are_runs_or_parts);
  g_test_add_func ("/cli/the-gate-tells-change-from-noise", test_the_gate_tells_change_from_noise);
  g_test_add_func ("/cli/the-gate-tells-namesakes-apart", test_the_gate_tells_namesakes_apart);
  return g_test_run ();
}
