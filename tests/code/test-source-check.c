/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A program is recorded, edited and rebuilt, and then a fresh copy of the old profile is opened. */

#include "code/cg-test-code.h"

#define SIX_COMMENTS "sed -i '5i /* 1 */\\n/* 2 */\\n/* 3 */\\n/* 4 */\\n/* 5 */\\n/* 6 */' mill.c;"
#define LEAK "kept = malloc (5000);"

static void
assert_source (const char *profile, const char *function, CgSourceState state, const char *pattern)
{
  g_autoptr (CgAggregate) aggregate = cg_test_open (profile, NULL, NULL);
  g_autoptr (CgAnnotation) annotation = cg_test_annotate (aggregate, function, NULL);
  g_autofree char *dump = cg_test_dump_source (annotation);

  if (!g_pattern_match_simple (pattern, dump))
    g_assert_cmpstr (dump, ==, pattern);
  g_assert_cmpint (annotation->state, ==, state);
}

static void
record_heap (void)
{
  cg_test_build_mill ("cc -O0 -gdwarf-4");
  /* heaptrack opens its viewer afterwards, unless Qt cannot start. */
  cg_test_shell ("QT_QPA_PLATFORM=none heaptrack -o heap ./mill");
}

static void
rebuild_and_copy (const char *edit, const char *profile)
{
  g_autofree char *script = g_strdup_printf (
      "%s cc -O0 -gdwarf-4 -o mill \"$PWD/mill.c\"; rm -f copy; cp %s copy", edit, profile);

  cg_test_shell (script);
}

static void
test_a_leak_follows_its_line (void)
{
  record_heap ();
  assert_source ("heap.zst", "store", CG_SOURCE_VERIFIED, "39 5000 " LEAK "\n");
  rebuild_and_copy (SIX_COMMENTS, "heap.zst");
  assert_source ("copy", "store", CG_SOURCE_SHIFTED, "45 5000 " LEAK "\n");
}

/* However many lines are inserted, and wherever, the leak has its own text or none. */
static void
test_a_leak_never_stands_beside_other_text (void)
{
  const char *const places[] = { "5i static int spare;", "19i flour++;", "36i flour++;",
                                 "36i // note" };

  record_heap ();
  for (guint place = 0; place < G_N_ELEMENTS (places); place++)
    for (guint n_lines = 1; n_lines <= 6; n_lines++)
      {
        g_autofree char *edit = g_strdup_printf ("cp \"$CG_TEST_SOURCES/code/programs/mill.c\" .; "
                                                 "for i in $(seq %u); do sed -i '%s' mill.c; done;",
                                                 n_lines, places[place]);
        g_autofree char *moved = g_strdup_printf ("%u 5000 " LEAK "\n", 39 + n_lines);
        g_autoptr (CgAggregate) aggregate = NULL;
        g_autoptr (CgAnnotation) annotation = NULL;

        g_test_message ("%s", edit);
        rebuild_and_copy (edit, "heap.zst");
        aggregate = cg_test_open ("copy", NULL, NULL);
        annotation = cg_test_annotate (aggregate, "store", NULL);
        cg_test_assert_text (cg_test_dump_source (annotation),
                             annotation->state == CG_SOURCE_CHANGED ? "39 5000 \n" : moved);
      }
}

static void
test_counted_lines_follow_their_function (void)
{
  cg_test_build_mill ("cc -O0 -gdwarf-4");
  cg_test_shell ("valgrind -q --tool=callgrind --callgrind-out-file=counts ./mill");
  assert_source ("counts", "store", CG_SOURCE_VERIFIED, "*\n39 * " LEAK "\n*");

  /* Before the rebuild, the old binary's lines show where the function has gone. */
  cg_test_shell (SIX_COMMENTS);
  assert_source ("counts", "store", CG_SOURCE_SHIFTED, "*\n45 * " LEAK "\n*");
  rebuild_and_copy ("", "counts");
  assert_source ("copy", "store", CG_SOURCE_SHIFTED, "*\n45 * " LEAK "\n*");

  rebuild_and_copy ("sed -i 's/^  flour++;/&\\n\\n  flour--;/' mill.c;", "counts");
  assert_source ("copy", "store", CG_SOURCE_CHANGED, "*\n39 * \n*");
}

static void
test_a_checksum_settles_it (void)
{
  cg_test_build_mill ("clang -O1 -gdwarf-5");
  if (!cg_test_record_mill_with_perf ())
    return;
  cg_test_shell ("sed -i 's/$/\\r/' mill.c");
  assert_source ("perf.data", "main", CG_SOURCE_VERIFIED, "46 * grind (*");
  /* No time and no line gives this edit away. */
  cg_test_shell ("sed -i 's/16 == 0/32 == 0/' mill.c; touch -d 2001-01-01 mill.c");
  assert_source ("perf.data", "main", CG_SOURCE_SHIFTED, "46 * grind (*");
  cg_test_shell (
      "sed -i 's/^  grind (.*/  flour = 0;\\n  flour = 1;/' mill.c; touch -d 2001-01-01 mill.c");
  assert_source ("perf.data", "main", CG_SOURCE_CHANGED, "46 * \n");
}

static void
test_the_text_alone_gives_an_edit_away (void)
{
  const struct
  {
    const char *file;
    const char *text;
    CgSourceState state;
  } cases[] = {
    { "a.c", "int\nwork (void) {\n  x (\"/*\");\n}\n", CG_SOURCE_UNVERIFIED },
    { "a.c", "\xef\xbb\xbfint\r\nwork (void) {\r\n  *x = 1; // one\r\n}", CG_SOURCE_UNVERIFIED },
    { "a.c", "int work (void) {\n  /* one\n  two */\n}\n", CG_SOURCE_CHANGED },
    { "a.c", "int work (void) {\n  x ();\n\n}\n", CG_SOURCE_CHANGED },
    { "a.c", "int work (void) { }\n", CG_SOURCE_CHANGED },
    { "a.c", "int rest (void) {\n  if (work ()) { }\n  x ();\n}\nint work (void) {\n  y ();\n}\n",
      CG_SOURCE_CHANGED },
    { "a.js", "const o = {\n  work: function () {\n    x (/[/*]/);\n  } };\nfunction work () { }\n",
      CG_SOURCE_UNVERIFIED },
    { "a.py", "def work():\n  x()\n  y // 2\n", CG_SOURCE_UNVERIFIED },
    { "a.py", "def work():\n  x()\n  # note\n  y()\n", CG_SOURCE_CHANGED },
    { "a.py", "def rest():\n  x()\n  y()\ndef work():\n  z()\n", CG_SOURCE_CHANGED },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = cg_test_scratch_path (cases[i].file);
      g_autofree char *script = g_strdup_printf (
          "printf 'events: Ir\\nfl=%s\\nfn=work\\n3 7\\n' >text.out", cases[i].file);

      g_test_message ("%s", cases[i].text);
      g_assert_true (g_file_set_contents (path, cases[i].text, -1, NULL));
      cg_test_shell (script);
      assert_source ("text.out", "work", cases[i].state,
                     cases[i].state == CG_SOURCE_CHANGED ? "3 7 \n" : "3 7 ?*\n");
    }
}

static void
test_a_newer_file_is_doubted (void)
{
  cg_test_shell ("printf 'events: Ir\\nfl=b.c\\nfn=work\\n2 7\\n' >old.out; touch -d 2001-01-01 "
                 "old.out; printf 'work () {\\nx;\\n}' >b.c");
  assert_source ("old.out", "work", CG_SOURCE_DOUBTFUL, "2 7 x;\n");
}

static void
test_very_long_code_is_folded (void)
{
  g_autoptr (CgAggregate) aggregate = NULL;
  g_autoptr (CgAnnotation) annotation = NULL;
  gint64 sum = 0;
  guint n_folds = 0;

  cg_test_shell ("seq 125000 >long.c; { printf 'events: Ir\\nfl=long.c\\nfn=f\\n'; seq -f '%g 2' "
                 "125000; } >long.out");
  aggregate = cg_test_open ("long.out", NULL, NULL);
  annotation = cg_test_annotate (aggregate, "f", NULL);
  for (gsize i = 0; i < annotation->entries.len;
       i += 1 + annotation->entries.data[i].n_below, n_folds++)
    sum += cg_annotation_get_cost (annotation, &annotation->entries.data[i], 0);
  g_assert_cmpuint (n_folds, ==, 125);
  g_assert_cmpint (sum, ==, 250000);
  g_assert_cmpuint (annotation->largest_number, ==, 125000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/source-check/a-leak-follows-its-line", test_a_leak_follows_its_line);
  g_test_add_func ("/source-check/a-leak-never-stands-beside-other-text",
                   test_a_leak_never_stands_beside_other_text);
  g_test_add_func ("/source-check/counted-lines-follow-their-function",
                   test_counted_lines_follow_their_function);
  g_test_add_func ("/source-check/a-checksum-settles-it", test_a_checksum_settles_it);
  g_test_add_func ("/source-check/the-text-alone-gives-an-edit-away",
                   test_the_text_alone_gives_an_edit_away);
  g_test_add_func ("/source-check/a-newer-file-is-doubted", test_a_newer_file_is_doubted);
  g_test_add_func ("/source-check/very-long-code-is-folded", test_very_long_code_is_folded);
  return g_test_run ();
}
