/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The lines of a comparison. */

#include "analysis/code/cg-line-table.h"
#include "analysis/code/cg-lines.h"
#include "analysis/code/cg-stack-lines.h"
#include "code/cg-test-code.h"

#define HEAD "events: Ir\nfl=a.c\nfn=f\n"
#define CALL(name, line, cost)                                                                     \
  "cfl=b.c\ncfn=" name "\ncalls=1 1\n" #line " " #cost "\nfl=b.c\nfn=" name "\n1 " #cost           \
  "\nfl=a.c\nfn=f\n"

/* @expected has "BEFORE>AFTER" for each line of f, with 0 for a side that lacks it. */
static void
assert_pairs (const char *before, const char *after, const char *expected)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text (after, before, NULL);
  g_autoptr (CgRowSet) lines =
      cg_lines_new (aggregate, cg_test_function (aggregate, "f"), NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint32 row = 0; row < lines->n; row++)
    g_string_append_printf (text, "%s%u>%u", row > 0 ? " " : "", lines->lines[row].before_line,
                            lines->flags[row] & CG_ROW_AFTER ? lines->lines[row].line : 0);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_a_line_that_moved_and_grew_is_one (void)
{
  assert_pairs (HEAD "24 1800\n", HEAD "30 2300\n", "24>30");
  assert_pairs (HEAD "10 1\n12 5\n15 9\n", HEAD "16 2\n18 6\n21 10\n", "10>16 12>18 15>21");
}

static void
test_an_edit_within_the_function_splits_the_shift (void)
{
  assert_pairs (HEAD "10 3\n11 4\n" CALL ("g", 12, 50) CALL ("h", 13, 60),
                HEAD "10 3\n11 4\n12 7\n13 8\n" CALL ("g", 14, 51) CALL ("h", 15, 61),
                "10>10 11>11 0>12 12>14 0>13 13>15");
  assert_pairs (HEAD "10 3\n" CALL ("g", 11, 50) CALL ("h", 12, 60),
                HEAD "10 3\n" CALL ("h", 11, 61), "12>11 10>10 11>0");
}

static void
test_lines_of_one_build_stay_apart (void)
{
  /* The function below has not moved, so neither has this one. */
  assert_pairs (HEAD "24 18\nfn=main\n50 1\n", HEAD "30 23\nfn=main\n50 1\n", "0>30 24>0");
  assert_pairs (HEAD "10 5\n11 6\n14 1\n", HEAD "10 4\n11 7\n17 1\n", "10>10 11>11 0>17 14>0");
  assert_pairs (HEAD CALL ("g", 24, 5), HEAD CALL ("h", 30, 6), "0>30 24>0");
}

static void
test_two_texts_make_a_diff (void)
{
  g_autoptr (CgAggregate) aggregate = NULL;
  g_autoptr (CgAnnotation) annotation = NULL;

  cg_test_shell (
      "mkdir old new;"
      "printf 'f () {\\n  a (1);\\n  leak ();\\n  b ();\\n  c ();\\n  d (1);\\n}\\n' >old/a.c;"
      "printf '// note\\nf () {\\n  a (1);\\n    b ();\\n  e ();\\n  c ();\\n  d (2);\\n}\\n' "
      ">new/a.c;"
      "printf 'events: Ir\\nfl=%s/old/a.c\\nfn=f\\n2 10\\n3 500\\n4 20\\n5 30\\n6 40\\n' \"$PWD\" "
      ">before;"
      "printf 'events: Ir\\nfl=%s/new/a.c\\nfn=f\\n3 10\\n4 25\\n5 7\\n7 80\\n' \"$PWD\" >after");
  aggregate = cg_test_open ("after", "before", NULL);
  annotation = cg_test_annotate (aggregate, "f", NULL);
  g_assert_true (annotation->is_diff);
  cg_test_assert_text (cg_test_dump_source (annotation),
                       "+1 0 // note\n3 0 a (1);\n-3 -500 fixed leak ();\n4 5 b ();\n+5 7 e ();\n6 "
                       "-30 fixed c ();\n-6 0 d (1);\n+7 40 d (2);\n");
}

static void
test_a_kept_copy_serves_the_base (void)
{
  g_autoptr (CgAggregate) aggregate = NULL;
  g_autoptr (CgAnnotation) alone = NULL;
  g_autoptr (CgAnnotation) diff = NULL;

  cg_test_build_mill ("cc -O0 -gdwarf-4");
  cg_test_shell (
      "export QT_QPA_PLATFORM=none; heaptrack -o first ./mill; mkdir kept; cp mill.c kept;"
      "sed -i -e '5i /* 1 */\\n/* 2 */\\n/* 3 */\\n/* 4 */\\n/* 5 */\\n/* 6 */' -e 's/5000/5500/' "
      "mill.c;"
      "cc -O0 -gdwarf-4 -o mill \"$PWD/mill.c\"; heaptrack -o second ./mill");
  aggregate = cg_test_open ("second.zst", "first.zst", NULL);
  alone = cg_test_annotate (aggregate, "store", NULL);
  cg_test_assert_text (cg_test_dump_source (alone), "45 500 kept = malloc (5500);\n");
  diff = cg_test_annotate (aggregate, "store", "kept");
  cg_test_assert_text (
      cg_test_dump_source (diff),
      "+5 0 /* 1 */\n+6 0 /* 2 */\n+7 0 /* 3 */\n+8 0 /* 4 */\n+9 0 /* 5 */\n+10 0 /* 6 */\n"
      "-39 0 kept = malloc (5000);\n+45 500 kept = malloc (5500);\n");
}

static void
test_stacks_and_functions_have_lines (void)
{
  const char *const profiles[] = {
    HEAD CALL ("g", 5, 1) CALL ("g", 7, 9),
    "v 10400 3\ns 1 m\ns 1 f\ns 3 a.c\ns 1 g\ns 3 b.c\ni 10 1 2 3 5\ni 20 1 2 3 7\ni 30 1 4 5 1\nt "
    "1 0\nt 2 0\nt 3 1\nt 3 2\na 1 3\na 9 4\n+ 0\n+ 1\n",
  };

  for (guint i = 0; i < G_N_ELEMENTS (profiles); i++)
    {
      g_autoptr (CgAggregate) aggregate = cg_test_merge_text (profiles[i], NULL, NULL);
      g_auto (CgIds) path = cg_test_path (aggregate, "f;g");
      g_autofree CgLine *lines =
          cg_stack_lines_find (aggregate, &path, aggregate->metrics.preferred);
      g_autoptr (CgLineTable) table =
          cg_line_table_new (aggregate, aggregate->metrics.preferred, NULL);

      cg_test_assert_text (g_strdup_printf ("%s:%u %s:%u", lines[0].file, lines[0].line,
                                            lines[1].file, lines[1].line),
                           "a.c:7 b.c:1");
      cg_test_assert_text (cg_line_table_dup_place (table, path.data[0]), "a.c:7");
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/line-pairing/a-line-that-moved-and-grew-is-one",
                   test_a_line_that_moved_and_grew_is_one);
  g_test_add_func ("/line-pairing/an-edit-within-the-function-splits-the-shift",
                   test_an_edit_within_the_function_splits_the_shift);
  g_test_add_func ("/line-pairing/lines-of-one-build-stay-apart",
                   test_lines_of_one_build_stay_apart);
  g_test_add_func ("/line-pairing/two-texts-make-a-diff", test_two_texts_make_a_diff);
  g_test_add_func ("/line-pairing/a-kept-copy-serves-the-base", test_a_kept_copy_serves_the_base);
  g_test_add_func ("/line-pairing/stacks-and-functions-have-lines",
                   test_stacks_and_functions_have_lines);
  return g_test_run ();
}
