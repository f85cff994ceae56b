/* Each export of the real callgrove-cli, read by the program that it is meant for. */

#include "export/cg-export.h"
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
    assert_consumed (
        example, readable[i],
        "cli functions out --format csv | awk -F, 'NR > 1 && $4 { print $1 \",\" $4 }' | sort",
        example->selves);
  assert_consumed (example, "pprof",
                   "go tool pprof -symbolize=none -top -unit=ns out 2>log | awk '$2 ~ /%$/ && $1 + "
                   "0 { print $6 \",\" $1 + 0 }' | sort",
                   example->selves);
  assert_consumed (example, "callgrind",
                   "callgrind_annotate --auto=no --threshold=100 out | tr -d , | sed -En 's/^ "
                   "*(-?[1-9][0-9]*) .*:([a-z]+) .*/\\2,\\1/p' | sort",
                   example->selves);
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
  shell_assert_prints (
      "cli export --to callgrind -o - blank | cli functions - --format csv | tail -n +2",
      "?\?\?,,,4000,4000\n");
  shell_assert_prints (
      "echo '7; 40' | cli export --to folded -o - - | cli functions - --format csv | tail -n +2",
      "7,,,40,40\n");
}

static void
test_failure_spoils_nothing (void)
{
  shell_assert_prints (
      "mkdir full; for kind in folded pprof callgrind sqlite svg dot; do echo kept >full/out; "
      "(ulimit -f 0; cli export --to $kind -o full/out old 2>&1) | grep -c full/out: "
      "|| echo \"$? $(ls -A full) $(cat full/out)\"; done | paste -s -d ' '",
      "1 1 out kept 1 1 out kept 1 1 out kept 1 1 out kept 1 1 out kept 1 1 out kept\n");
  shell_assert_prints ("for kind in folded pprof callgrind svg dot; do for out in - /dev/full; do "
                       "cli export --to $kind -o $out old 2>log >/dev/full || echo $? $(grep -c "
                       "'No space left' log); "
                       "done; done | uniq -c | tr -s ' '",
                       " 10 1 1\n");
  shell_assert_ends ("cli export --to sqlite -o /dev/full old", 1, "*only to a regular file\n");
  shell_assert_ends ("cli export --to svg -o absent/out old", 1,
                     "*absent/out: No such file or directory\n");
}

static void
test_input_is_kept (void)
{
  shell_assert_prints ("cp old copy; ln -s copy soft; ln copy hard", "");
  shell_assert_ends ("cli export --to svg -o copy copy", 1, "*this is the profile that was read*");
  shell_assert_ends ("cli export --to svg -o soft copy", 1, "*this is the profile that was read*");
  shell_assert_ends ("cli export --to svg -o copy soft", 1, "*this is the profile that was read*");
  shell_assert_ends ("cli export --to sqlite -o hard copy", 1,
                     "*this is the profile that was read*");
  shell_assert_ends ("cli export --to svg -o copy - <copy", 1,
                     "*this is the profile that was read*");
  shell_assert_ends ("cli export --to svg -o copy --base copy new", 1,
                     "*this is the profile that was read*");
  shell_assert_ends ("cli export --to svg -o copy new copy", 1,
                     "*this is the profile that was read*");
  shell_assert_prints ("cmp old copy; cmp old soft; cmp old hard", "");
}

static void
test_input_folder_is_kept (void)
{
  g_autoptr (CgProfile) profile = cg_test_load ("main 1\n", -1);
  g_autoptr (CgMerged) merged = cg_test_merge (profile, NULL, NULL);
  g_autofree char *path = cg_test_scratch_path ("trace/cpu/stream");
  g_autoptr (GError) error = NULL;

  shell_assert_prints ("mkdir -p trace/cpu; echo kept >trace/cpu/stream", "");
  g_ptr_array_add (profile->paths, cg_test_scratch_path ("trace"));
  g_assert_false (cg_export_save (cg_export_kinds, &(CgExport){ merged }, path, NULL, &error));
  g_assert_error (error, CG_ERROR, CG_ERROR_FAILED);
  shell_assert_prints ("cat trace/cpu/stream", "kept\n");
}

static void
test_invented_call_counts_are_declared (void)
{
  shell_assert_prints ("cli export --to callgrind -o out old; callgrind_annotate out | grep ^Calls",
                       "Calls: not counted, and written as 1\n");
  shell_assert_prints ("cli export --to callgrind -o - timed | grep -c -e ^desc: -e ^calls=1",
                       "2\n");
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

static void
test_closed_pipe_is_no_error (void)
{
  shell_assert_prints (
      "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; for kind in folded pprof callgrind svg dot; do "
      "cli export --to $kind -o - old >&4; done",
      "");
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
  g_test_add_func ("/exports/failure-spoils-nothing", test_failure_spoils_nothing);
  g_test_add_func ("/exports/input-is-kept", test_input_is_kept);
  g_test_add_func ("/exports/input-folder-is-kept", test_input_folder_is_kept);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/exports/same-costs/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_same_costs);
    }
  g_test_add_func ("/exports/invented-call-counts-are-declared",
                   test_invented_call_counts_are_declared);
  g_test_add_func ("/exports/no-control-character-gets-out", test_no_control_character_gets_out);
  g_test_add_func ("/exports/closed-pipe-is-no-error", test_closed_pipe_is_no_error);
  return g_test_run ();
}
