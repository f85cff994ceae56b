/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each export of the real callgrove-cli, read by the program that it is meant for. */

#include "report/cg-describe.h"
#include "shell.h"
#include "unit/cg-test-engine.h"

typedef struct
{
  const char *name;
  const char *arguments;
  const char *total;
  const char *selves; /* sorted lines of "function,self cost", without zeros */
  const char *drawn;  /* the total in the title of a drawing */
} Case;

static const Case cases[] = {
  { "stacks", "old", "100", "lex,10\nparse,30\nprint,60\n", "Samples 100" },
  { "recursion", "deep", "7", "a,5\nb,2\n", "Samples 7" },
  { "graph", "graph", "100", "even,60\nmain,10\nodd,30\n", "Instructions 100" },
  { "comparison", "--base old new", "20", "parse,20\nprint,-60\nsort,60\n", "100 → 120" },
  { "scaled", "--base old double --normalize", "0", "parse,40\nprint,-40\n", "200, unchanged" },
  { "two-graphs", "--base graph grown", "5", "even,-60\nmain,95\nodd,-30\n", "100 → 105" },
  { "filters", "old --exclude print --hide lex", "40", "parse,40\n", "Samples 40" },
  { "part", "parts --part 2", "7", "g,7\n", "Instructions 7" },
  { "range", "timed --from 4us --until 8us", "4000", "draw,3000\nmain,1000\n", "Duration 4.00" },
};

/* Each of these prints the sorted lines of "function,self cost" that are not zero. A Callgrind
 * comparison has the costs after and before, and all else has one cost or the change. */
#define READ_AGAIN                                                                                 \
  "cli functions out --format csv | awk -F, 'NR == 1 { both = /_before/ } "                        \
  "NR > 1 && (net = $4 - both * $5) { print $1 \",\" net }' | sort"
#define PPROF "go tool pprof -symbolize=none -unit=ns -nodefraction=0 "
#define PPROF_SELVES                                                                               \
  PPROF "-top out 2>log | awk '$2 ~ /%$/ && $1 + 0 { print $6 \",\" $1 + 0 }' | sort"
#define ANNOTATED_SELVES                                                                           \
  "callgrind_annotate --auto=no --threshold=100 --show-percs=no out | tr -d , | grep -v callees "  \
  "| "                                                                                             \
  "sed -En 's/^ *([0-9.]+) +([0-9.]*) .*:([a-z]+) .*/\\3 \\1 \\2/p' | "                            \
  "awk '$2 - $3 { print $1 \",\" $2 - $3 }' | sort"

/* Exports to the file `out`, and runs @consumer. */
static void
assert_consumed (const Case *example, const char *kind, const char *consumer, const char *expected)
{
  g_autofree char *command =
      g_strdup_printf ("cli export --to %s -o out %s; %s", kind, example->arguments, consumer);

  shell_assert_prints (command, expected);
}

static void
test_same_costs (gconstpointer data)
{
  static const char *const readable[] = { "folded", "pprof", "callgrind" };
  const Case *example = data;
  g_autofree char *total = g_strconcat (example->total, "\n", NULL);
  g_autofree char *svg =
      g_strconcat ("rsvg-convert out >png; grep -c 'bold.*", example->drawn, "' out", NULL);
  g_autofree char *dot =
      g_strconcat ("dot -Tsvg out >picture; grep -c '^  label=.*", example->drawn, "' out", NULL);

  for (guint i = 0; i < G_N_ELEMENTS (readable); i++)
    assert_consumed (example, readable[i], READ_AGAIN, example->selves);
  assert_consumed (example, "pprof", PPROF_SELVES, example->selves);
  assert_consumed (example, "callgrind", ANNOTATED_SELVES, example->selves);
  assert_consumed (example, "sqlite",
                   "sqlite3 -csv out 'SELECT name, self - ifnull(base_self, 0) AS net FROM "
                   "function_table WHERE net ORDER BY name'",
                   example->selves);
  shell_assert_prints (
      "sqlite3 out 'PRAGMA foreign_key_check; SELECT total - ifnull(base_total, 0) FROM metrics'",
      total);
  assert_consumed (example, "svg", svg, "1\n");
  assert_consumed (example, "dot", dot, "1\n");
}

static void
test_sqlite_holds_lines (void)
{
  shell_assert_prints ("printf 'events: Ir\\nfl=a.c\\nfn=f\\n3 10\\n7 5\\n3 1\\n' >lined; "
                       "cli export --to sqlite -o out lined; "
                       "sqlite3 out 'SELECT file, line, self FROM line_costs ORDER BY line'",
                       "a.c|3|11\na.c|7|5\n");
}

static void
test_sqlite_holds_stacks_and_edges (void)
{
  shell_assert_prints (
      "cli export --to sqlite -o out deep; sqlite3 out 'PRAGMA user_version; SELECT caller, "
      "callee, cost FROM edge_table ORDER BY caller; SELECT n.id, sum(c.self) FROM nodes n JOIN "
      "node_costs c ON c.node BETWEEN n.id AND n.last_descendant GROUP BY n.id'",
      "1\n"
      "a|b|7\n"
      "b|a|7\n"
      "0|7\n"
      "1|7\n"
      "2|7\n"
      "3|2\n");
}

static void
test_names_stay_text (void)
{
  shell_assert_prints ("cli export odd -o out --to folded; cat out",
                       "=a<&\">'；b␊c\\N|*&lt；\\ 1000\n");
  shell_assert_prints (
      "cli export odd -o out --to pprof; cli functions out --format csv | tail -n +2",
      "\"'=a<&\"\">';b\n"
      "c\\N|*&lt;\\\",,,1000,1000\n");
  shell_assert_prints (
      "go tool pprof -symbolize=none -raw out 2>log | grep -cF -e '=a<&\">' -e 'c\\N|*&lt;\\'",
      "2\n");
  shell_assert_prints ("cli export odd -o out --to callgrind; callgrind_annotate out | sed -En "
                       "'s/.*[?]:(.*) .[?]+.$/\\1/p'",
                       "=a<&\">';b␊c\\N|*&lt;\\\n");
  shell_assert_prints (
      "cli export odd -o out --to sqlite; sqlite3 out 'SELECT name FROM functions'",
      "=a<&\">';b\n"
      "c\\N|*&lt;\\\n");
  shell_assert_prints (
      "cli export odd -o out --to svg; rsvg-convert out >png; sed -n 's/^<g><title>//p' out",
      "=a&lt;&amp;&quot;&gt;&apos;;b␊c\\N|*&amp;lt;\\\n");
  shell_assert_prints (
      "cli export odd -o out --to dot; dot -Tsvg out | sed -En 's/.*xlink:title=\"(.*)\">/\\1/p'",
      "=a&lt;&amp;&quot;&gt;&#39;;b␊c\\N|*&amp;lt;\\\n");
}

static void
test_names_are_not_taken_for_syntax (void)
{
  shell_assert_prints (
      "cli export --to folded -o - numbered | cli functions - --format csv | tail -n +2",
      "frame\u00a01,,,4000,4000\n");
  shell_assert_prints ("cli export --to callgrind -o - blank | cli functions - --format csv | tail "
                       "-n +2 | cut -d, -f1-5",
                       "?\?\?,,,4000,4000\n");
  shell_assert_prints (
      "echo '7; 40' | cli export --to folded -o - - | cli functions - --format csv | tail -n +2",
      "7,,,40,40\n");
}

static void
test_call_counts_are_not_invented (void)
{
  shell_assert_prints ("cli export --to callgrind -o - old | grep ^calls= | uniq", "calls=0 0\n");
  shell_assert_prints ("cli export --to callgrind -o - --base grown graph | grep ^calls= | uniq",
                       "calls=0 0\n");
  shell_assert_prints ("cli export --to callgrind -o - timed | grep -e ^desc: -e ^calls=",
                       "calls=1 0\ncalls=1 0\n");
  /* A call that spans two dumps is counted in the first. */
  shell_write ("open", "events: Ir\nfn=main\ncfn=f\ncalls=1 1\n2 5\nfn=f\n1 5\n"
                       "events: Ir\nfn=main\ncfn=f\ncalls=0 1\n2 7\nfn=f\n1 7\n");
  shell_assert_prints ("cli export --to callgrind -o - open | grep -A1 ^calls=",
                       "calls=1 0\n2 12\n");
  shell_assert_prints ("cli export --to callgrind -o - open --part 2 | grep -A1 ^calls=",
                       "calls=0 0\n2 7\n");
}

static void
test_called_root_keeps_its_cost (void)
{
  shell_write ("twice", "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":5,\"name\":\"main\"},"
                        "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":1,\"dur\":2,\"name\":\"draw\"},"
                        "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":6,\"dur\":4,\"name\":\"draw\"}]");
  shell_assert_prints ("cli export --to callgrind -o out twice; callgrind_annotate --inclusive=yes "
                       "--threshold=100 out | awk '/:draw/ { print $1 }'",
                       "6,000\n");
}

static void
test_comparison_has_both_sides (void)
{
  shell_assert_prints ("cli export --to callgrind -o out --base old new; "
                       "grep -e ^events: -e ^totals: -e ' -[0-9]' out",
                       "events: samples_after samples_before\ntotals: 120 100\n");
  shell_assert_prints ("cli export --to pprof -o out --base old new; " PPROF
                       "-top out 2>log | grep -o 'for .*'",
                       "for 20ns, 20.00% of 100ns total\n");
}

static void
test_negative_costs_are_refused (void)
{
  shell_write ("signed", "events: Time Memory\nfn=f\n1 5 -3\nfn=g\n1 2 8\n");
  shell_assert_prints ("echo kept >out; for kind in folded pprof callgrind; do for to in out -; do "
                       "cli export --to $kind --metric Memory -o $to signed 2>log || "
                       "echo $? $(grep -c 'Memory.* has negative costs' log) $(cat out); "
                       "done; done | uniq -c | tr -s ' '",
                       " 6 2 1 kept\n");
  shell_assert_ends ("printf 'f -1\\ng 4\\n' | cli export --to folded -o - -", 2,
                     "*negative costs*");
  shell_assert_ends ("cli export --to callgrind -o out signed; grep -e ^events: -e ^totals: out", 0,
                     "*Memory* was left out*\nevents: Time\ntotals: 7\n");
  shell_assert_ends ("cli export --to pprof -o out signed; cli functions out --format csv", 0,
                     "*Memory* was left out*_Time\nf,,,5,5\ng,,,2,2\n");
}

/* Thirty layers of two functions that both call the next two have a billion stacks, and their
 * costs are too small to divide evenly. */
static void
test_estimated_stacks_keep_every_cost (void)
{
  g_autoptr (GString) text = g_string_new ("events: Ir\n");

  for (int layer = 0; layer < 30; layer++)
    for (int i = 0; i < 2; i++)
      {
        g_string_append_printf (text, "fn=f%d_%d\n1 %d\n", layer, i, 2000);
        for (int k = 0; k < 2 && layer < 29; k++)
          g_string_append_printf (text, "cfn=f%d_%d\ncalls=1 1\n2 %d\n", layer + 1, k,
                                  (29 - layer) * 1000 + (i == k ? 7 : -7));
      }
  shell_write ("layers", text->str);
  shell_assert_prints (
      "costs () { cli functions $1 --format csv | sed 1d | cut -d, -f1,4,5 | sort; }; "
      "for kind in folded pprof; do cli export --to $kind -o out layers; "
      "diff <(costs layers) <(costs out); costs out | wc -l; done",
      "60\n60\n");
}

static void
test_estimated_stacks_are_in_proportion (void)
{
  shell_write ("common", "events: Ir\nfn=a\ncfn=c\ncalls=1 1\n1 300000\nfn=b\ncfn=c\ncalls=1 1\n"
                         "1 100000\nfn=c\n1 80000\ncfn=d\ncalls=1 1\n1 320000\nfn=d\n1 320000\n");
  shell_assert_prints ("cli export --to folded -o - common | grep -v '^#' | sort",
                       "a;c 60000\na;c;d 240000\nb;c 20000\nb;c;d 80000\n");
}

static void
test_pprof_has_program_and_lines (void)
{
  shell_write ("loaded", "cmd: ./app --fast\nevents: Ir\n"
                         "ob=/lib/ld-linux.so.2\nfl=rtld.c\nfn=start\n3 1\n"
                         "cob=/bin/app\ncfi=a.c\ncfn=main\ncalls=1 1\n4 60\n"
                         "ob=/bin/app\nfl=a.c\nfn=main\n7 10\n8 20\nfi=a.h\n2 30\n");
  shell_assert_prints ("cli export --to pprof -o out loaded; " PPROF "-top -lines out 2>log | "
                       "awk '/^File/; $3 ~ /[0-9]%$/ { print $1 + 0, $4 + 0, $6, $7 }'",
                       "File: app\n"
                       "30 30 main a.h:2\n"
                       "20 20 main a.c:8\n"
                       "10 10 main a.c:7\n"
                       "1 1 start rtld.c:3\n"
                       "0 60 start rtld.c:4\n");
  /* Now the profile has stacks and no command. */
  shell_assert_prints (
      "cli export --to pprof --hide start -o again out; " PPROF
      "-top -lines again 2>log | awk '/^File/; $3 ~ /[0-9]%$/ { print $1 + 0, $6, $7 }'",
      "File: app\n"
      "30 main a.h:2\n"
      "20 main a.c:8\n"
      "10 main a.c:7\n"
      "1 start rtld.c\n");
}

static void
test_program_is_named_alone (void)
{
  static const char *const commands[][2] = {
    { "./app --token=SECRET", "app" },
    { "  /usr/bin/python3 tool.py SECRET", "python3" },
    { "/opt/My Tools/the app SECRET", "the app" },
    { "env KEY=SECRET other SECRET", "other" },
    { "KEY=SECRET other", "other" },
    { "env KEY=a SECRET nice -n 5 /opt/My Tools/the app", "the app" },
    { "/usr/bin/perf record -e cycles -o SECRET -- ./other SECRET", "other" },
    { "/usr/bin/perf record -g sudo -u SECRET other", NULL },
    { "--token SECRET", NULL },
    { "", NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *text = g_strdup_printf (
          "creator: test\ncmd: %s\nevents: Ir\nob=/opt/My Tools/the app\nfn=f\n1 5\n",
          commands[i][0]);
      g_autoptr (CgProfile) profile = cg_test_load (text, -1);
      g_autofree char *program = cg_describe_program (profile);

      g_assert_cmpstr (program, ==, commands[i][1]);
    }
}

static void
test_arguments_stay_out (void)
{
  shell_assert_prints (
      "(echo 'cmd: ./app --token=SECRET'; cat graph) >secret; "
      "cli info secret | grep -c SECRET; "
      "for kind in folded pprof callgrind sqlite svg dot; do "
      "cli export --to $kind -o out secret; zcat -f out | grep -ac SECRET || true; "
      "done | uniq",
      "1\n0\n");
}

static void
test_warnings_travel (void)
{
  shell_assert_prints (
      "head -n 7 graph >cut; for kind in folded pprof callgrind sqlite svg dot; do "
      "cli export --to $kind -o $kind cut 2>log; done; "
      "for read in 'cat folded' '" PPROF "-comments pprof' "
      "'callgrind_annotate callgrind' 'sqlite3 sqlite .dump' 'cat svg' "
      "'dot -Tsvg dot'; do $read 2>log | grep -c 'cut off'; done | uniq",
      "1\n");
}

static void
test_no_control_character_gets_out (void)
{
  shell_write ("controls", "main;a\033[2J\xc2\x9b\x7f\a"
                           "b\xff 5\n");
  shell_assert_prints (
      "for kind in folded callgrind svg dot; do cli export --to $kind -o - controls | "
      "grep -o 'a␛[^b]*b.' | sort -u; done | uniq -c | tr -s ' '",
      " 4 a␛[2J\ufffd\ufffd␇b\ufffd\n");
}

/* Each of the small functions has a mean of a third. */
static void
test_runs_keep_their_means (void)
{
  shell_assert_prints (
      "for run in 1 2 3; do for n in 1 2 3 4 5 6; do echo \"main;f$run$n 1\"; done "
      ">thin$run; cp graph graph$run; done",
      "");
  shell_assert_prints ("for kind in callgrind pprof; do cli export --to $kind -o - --runs thin? | "
                       "cli info --format csv - | tail -n 1 | cut -d, -f3; done",
                       "6\n6\n");
  shell_assert_prints ("cli export --to callgrind -o - --runs graph? | grep ^calls= | sort",
                       "calls=1 0\ncalls=2 0\ncalls=3 0\n");
}

static void
test_lines_of_a_graph_and_of_stacks_are_compared (void)
{
  shell_assert_prints (
      "cli export --to pprof -o stacks grown; cli export --to sqlite -o out --base graph stacks;"
      "sqlite3 out 'SELECT line, self, base_self FROM line_costs ORDER BY line'",
      "1|105|10\n5|0|60\n9|0|30\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  shell_write_profiles ();
  shell_write ("double", "main;parse 100\n"
                         "main;parse;lex 20\n"
                         "main;print 80\n");
  shell_write ("deep", "a;b;a 5\n"
                       "a;b;a;b 2\n");
  shell_write ("graph", "events: Ir\n"
                        "ob=app\n"
                        "fl=a.c\n"
                        "fn=main\n"
                        "1 10\n"
                        "cfn=even\n"
                        "calls=1 5\n"
                        "2 90\n"
                        "fn=even\n"
                        "5 60\n"
                        "cfn=odd\n"
                        "calls=3 9\n"
                        "6 200\n"
                        "fn=odd\n"
                        "9 30\n"
                        "cfn=even\n"
                        "calls=2 5\n"
                        "9 150\n");
  shell_write ("grown", "events: Ir\n"
                        "ob=app\n"
                        "fl=a.c\n"
                        "fn=main\n"
                        "1 105\n");
  shell_write ("parts", "part: 1\n"
                        "events: Ir\n"
                        "fn=f\n"
                        "1 5\n"
                        "totals: 5\n"
                        "part: 2\n"
                        "events: Ir\n"
                        "fn=g\n"
                        "1 7\n"
                        "totals: 7\n");
  shell_write ("numbered",
               "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":4,\"name\":\"frame 1\"}]");
  shell_write ("blank", "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":4,\"name\":\" \"}]");

  g_test_add_func ("/exports/sqlite-holds-stacks-and-edges", test_sqlite_holds_stacks_and_edges);
  g_test_add_func ("/exports/names-stay-text", test_names_stay_text);
  g_test_add_func ("/exports/names-are-not-taken-for-syntax", test_names_are_not_taken_for_syntax);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/exports/same-costs/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_same_costs);
    }
  g_test_add_func ("/exports/call-counts-are-not-invented", test_call_counts_are_not_invented);
  g_test_add_func ("/exports/called-root-keeps-its-cost", test_called_root_keeps_its_cost);
  g_test_add_func ("/exports/comparison-has-both-sides", test_comparison_has_both_sides);
  g_test_add_func ("/exports/negative-costs-are-refused", test_negative_costs_are_refused);
  g_test_add_func ("/exports/estimated-stacks-keep-every-cost",
                   test_estimated_stacks_keep_every_cost);
  g_test_add_func ("/exports/estimated-stacks-are-in-proportion",
                   test_estimated_stacks_are_in_proportion);
  g_test_add_func ("/exports/pprof-has-program-and-lines", test_pprof_has_program_and_lines);
  g_test_add_func ("/exports/program-is-named-alone", test_program_is_named_alone);
  g_test_add_func ("/exports/arguments-stay-out", test_arguments_stay_out);
  g_test_add_func ("/exports/warnings-travel", test_warnings_travel);
  g_test_add_func ("/exports/no-control-character-gets-out", test_no_control_character_gets_out);
  g_test_add_func ("/exports/sqlite-holds-lines", test_sqlite_holds_lines);
  g_test_add_func ("/exports/runs-keep-their-means", test_runs_keep_their_means);
  g_test_add_func ("/exports/lines-of-a-graph-and-of-stacks-are-compared",
                   test_lines_of_a_graph_and_of_stacks_are_compared);
  return g_test_run ();
}
