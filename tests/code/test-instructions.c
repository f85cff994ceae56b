/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Costs by instruction, held to the profilers' own readings of real recordings. */

#include "analysis/annotation/cg-assembly-annotation.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "code/cg-test-code.h"
#include "model/cg-sum.h"

#define CALLGRIND "valgrind -q --tool=callgrind --dump-instr=yes --collect-jumps=yes "

static CgInstructions *
try_listing (CgAggregate *aggregate, const char *function, CgSyntax syntax, GError **error)
{
  return cg_instructions_new (aggregate, cg_test_function (aggregate, function),
                              &(CgCodeSearch){ NULL }, syntax, NULL, error);
}

static CgInstructions *
list (CgAggregate *aggregate, const char *function)
{
  g_autoptr (GError) error = NULL;
  CgInstructions *instructions = try_listing (aggregate, function, CG_SYNTAX_ATT, &error);

  g_assert_no_error (error);
  return instructions;
}

/* The rows that have a cost in the first metric, by address, as lines of "ADDRESS COST". */
static char *
dump_costs (const CgInstructions *instructions, CgValue value)
{
  g_auto (CgIds) rows =
      cg_order_sort (&(CgOrder){ { CG_MEASURE_NAME, CG_NET }, TRUE }, instructions->rows);
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < rows.len; i++)
    if (cg_row_set_get (instructions->rows, rows.data[i], value, CG_NET, 0) != 0)
      g_string_append_printf (text, "%" G_GINT64_MODIFIER "x %" G_GINT64_FORMAT "\n",
                              instructions->rows->lines[rows.data[i]].address,
                              cg_row_set_get (instructions->rows, rows.data[i], value, CG_NET, 0));
  return g_string_free (text, FALSE);
}

static void
assert_adds_up (CgAggregate *aggregate, const char *function)
{
  g_autoptr (CgInstructions) instructions = list (aggregate, function);
  g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);

  for (CgValue value = CG_SELF; value <= CG_INCLUSIVE; value++)
    for (guint metric = 0; metric < aggregate->metrics.list.len; metric++)
      {
        gint64 sum = 0;

        for (guint32 row = 0; row < instructions->rows->n; row++)
          sum += cg_row_set_get (instructions->rows, row, value, CG_NET, metric);
        g_assert_cmpint (
            sum, ==,
            cg_row_set_get (table, cg_row_set_find (table, cg_test_function (aggregate, function)),
                            value, CG_NET, metric));
      }
}

static guint32
find_text (const CgInstructions *instructions, const char *pattern)
{
  for (guint32 row = 0; row < instructions->rows->n; row++)
    if (g_pattern_match_simple (pattern, instructions->rows->texts->pdata[row] ?: ""))
      return row;
  return CG_NONE;
}

static void
test_samples_agree_with_perf_annotate (void)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) merged = NULL;
  g_autoptr (CgAggregate) plain = NULL;
  g_autoptr (CgInstructions) whole = NULL;
  g_autoptr (CgInstructions) outer = NULL;
  g_autoptr (CgInstructions) inlined = NULL;
  g_autofree char *expected = NULL;
  guint32 call;

  cg_test_build_mill ("cc -O1 -g");
  if (!cg_test_record_mill_with_perf ())
    return;
  /* perf knows no inlined functions. */
  query->merges_inlined = TRUE;
  merged = cg_test_open ("perf.data", NULL, query);
  whole = list (merged, "grind");
  expected = cg_test_run (
      "sh", "-c",
      "PERF_CONFIG=/dev/null perf annotate -i perf.data --stdio -n -s grind | awk '$2 == \":\" && "
      "$1 > 0 && $3 ~ /^[0-9a-f]+:$/ { print substr ($3, 1, length ($3) - 1), $1 }'",
      NULL);
  g_assert_cmpstr (expected, !=, "");
  cg_test_assert_text (dump_costs (whole, CG_SELF), expected);
  g_assert_true (whole->is_sampled);

  plain = cg_test_open ("perf.data", NULL, NULL);
  assert_adds_up (plain, "grind");
  assert_adds_up (plain, "main");
  outer = list (plain, "main");
  /* A caller's address lies within its call. */
  call = find_text (outer, "* <grind>");
  g_assert_cmpint (cg_row_set_get (outer->rows, call, CG_INCLUSIVE, CG_NET, 0), >, 20);
  g_assert_cmpstr (outer->facts.data[call].callee, ==, "grind");

  assert_adds_up (plain, "crush");
  inlined = list (plain, "crush");
  g_assert_cmpuint (inlined->rows->n, <, whole->rows->n / 2);
}

static void
test_callgrind_agrees_with_its_own_lines (void)
{
  /* Without compression, each of the function's own cost lines is "0xADDRESS LINE COST". */
  const char *script =
      "awk '/^fn=/ { is_in = $0 == \"fn=grind\" } /^calls=/ { getline; next } is_in && /^0x/ && NF "
      "> 2 { sum[substr ($1, 3)] += $3 } END { for (a in sum) print a, sum[a] }' plain.out | sort";
  const char *const forms[] = { "plain.out", "packed.out", "packed.gz", "windows.out" };
  g_autofree char *expected = NULL;

  cg_test_build_mill ("cc -O1 -gdwarf-4");
  cg_test_shell (
      CALLGRIND
      "--compress-pos=no --compress-strings=no --callgrind-out-file=plain.out ./mill;" CALLGRIND
      "--callgrind-out-file=packed.out ./mill; gzip -c packed.out >packed.gz; { printf "
      "'\\357\\273\\277'; sed 's/$/\\r/' packed.out; } >windows.out");
  expected = cg_test_run ("sh", "-c", script, NULL);
  g_assert_cmpstr (expected, !=, "");
  for (guint i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autoptr (CgAggregate) aggregate = cg_test_open (forms[i], NULL, NULL);
      g_autoptr (CgInstructions) instructions = list (aggregate, "grind");

      cg_test_assert_text (dump_costs (instructions, CG_SELF), expected);
      g_assert_cmpuint (instructions->troubles->len, ==, 0);
      g_assert_cmpuint (find_text (instructions, "* <sieve>"), !=, CG_NONE);
      assert_adds_up (aggregate, "grind");
      assert_adds_up (aggregate, "main");
    }
}

static void
test_loops_jumps_and_inlined_code_are_marked (void)
{
  g_autoptr (CgAggregate) aggregate = NULL;
  g_autoptr (CgInstructions) instructions = NULL;
  g_autoptr (CgAnnotation) annotation = NULL;
  guint n_inlined = 0, n_rare_jumps = 0, n_calls = 0;

  cg_test_build_mill ("cc -O0 -gdwarf-4");
  cg_test_shell (CALLGRIND "--callgrind-out-file=packed.out ./mill");
  aggregate = cg_test_open ("packed.out", NULL, NULL);
  instructions = list (aggregate, "grind");
  annotation = cg_assembly_annotation_new (instructions, &(CgIds){ &(guint32){ 0 }, 1 });
  for (const CgEntry *entry = annotation->entries.data;
       entry < annotation->entries.data + annotation->entries.len; entry++)
    {
      /* What runs more than once is in the loop. */
      if (entry->kind == CG_ENTRY_INSTRUCTION)
        g_assert_cmpuint (entry->loop_depth, ==, cg_annotation_get_cost (annotation, entry, 0) > 1);
      n_inlined += g_strcmp0 (entry->inlined, "crush") == 0;
      n_rare_jumps +=
          entry->n_reached == 1600 && entry->n_taken == 1500 && entry->arrows.starts != 0;
      n_calls += entry->callee == cg_test_function (aggregate, "sieve");
    }
  g_assert_cmpuint (n_inlined, >, 0);
  g_assert_cmpuint (n_rare_jumps, ==, 1);
  g_assert_cmpuint (n_calls, ==, 1);
}

static void
assert_only_addresses (const char *trouble)
{
  g_autoptr (CgAggregate) aggregate = cg_test_open ("packed.out", NULL, NULL);
  g_autoptr (CgInstructions) instructions = list (aggregate, "grind");

  g_assert_cmpuint (find_text (instructions, "?*"), ==, CG_NONE);
  g_assert_true (g_pattern_match_simple (trouble, instructions->troubles->pdata[0]));
  assert_adds_up (aggregate, "grind");
}

static void
test_without_the_code_there_are_still_costs (void)
{
  g_autofree char *path = g_strdup (g_getenv ("PATH"));

  cg_test_build_mill ("cc -O1 -gdwarf-4");
  cg_test_shell (CALLGRIND "--callgrind-out-file=packed.out ./mill");
  g_setenv ("PATH", "/nowhere", TRUE);
  assert_only_addresses ("*Install binutils*");
  g_setenv ("PATH", path, TRUE);

  cg_test_build_mill ("cc -O0 -gdwarf-4");
  assert_only_addresses ("*is not the build*");
  /* The time of the profile no longer gives the rebuild away. */
  cg_test_shell ("touch packed.out");
  assert_only_addresses ("*is not the build*");
  cg_test_shell ("rm mill");
  assert_only_addresses ("*was not found*");
}

static void
test_other_processors_and_syntaxes (void)
{
  const struct
  {
    const char *target;
    CgSyntax syntax;
    const char *text;
  } cases[] = {
    { "aarch64", CG_SYNTAX_INTEL, "bl 0x* <sieve>" },
    { "x86_64", CG_SYNTAX_ATT, "mov %rsp,%rbp" },
    { "x86_64", CG_SYNTAX_INTEL, "mov rbp,rsp" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *script = g_strdup_printf (
          "echo 'static void sieve (void) {} void grind (int n) { while (n--) sieve (); }' | clang "
          "--target=%s-linux-gnu -fuse-ld=lld -nostdlib -shared -xc - -o other.so;"
          "printf 'positions: instr\\nevents: Ir\\nob=%%s\\nfn=grind\\n0x%%s 5\\n' "
          "\"$PWD/other.so\" $(nm other.so | awk '/grind/ { print $1 }') >other.out",
          cases[i].target);
      g_autoptr (CgAggregate) aggregate = NULL;
      g_autoptr (CgInstructions) instructions = NULL;
      g_autoptr (CgAnnotation) annotation = NULL;

      cg_test_shell (script);
      aggregate = cg_test_open ("other.out", NULL, NULL);
      instructions = try_listing (aggregate, "grind", cases[i].syntax, NULL);
      g_assert_cmpuint (find_text (instructions, cases[i].text), !=, CG_NONE);
      annotation = cg_assembly_annotation_new (instructions, &(CgIds){ &(guint32){ 0 }, 1 });
      g_assert_cmpuint (annotation->entries.data[find_text (instructions, "* <sieve>")].loop_depth,
                        ==, 1);
    }
}

/* Other producers carry positions on from one function to the next, and from a call's line. */
static void
test_relative_addresses_parts_and_sums (void)
{
  g_autofree char *path = cg_test_scratch_path ("relative.out");
  g_autoptr (CgBuilder) builder = cg_builder_new ();
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (CgProfile) sum = NULL;
  g_autoptr (CgAggregate) twice = NULL;
  g_autoptr (CgAggregate) part = NULL;
  g_autoptr (CgInstructions) of_sum = NULL;
  g_autoptr (CgInstructions) of_part = NULL;

  g_file_set_contents (path,
                       "positions: instr line\nevents: Ir\nfn=(1) f\n0x10 1 1\n+12 * 2\n+4 * "
                       "3\nfn=(2) g\n+16 +1 4\ncfn=(1)\ncalls=1 0x10 1\n+2 * 6\n+3 * 5\n"
                       "events: Ir\nfn=(2)\n0x30 2 100\n",
                       -1, NULL);
  profile = cg_test_load_file (path);
  g_assert_true (cg_sum_add (builder, profile, NULL, NULL)
                 && cg_sum_add (builder, profile, NULL, NULL));
  sum = cg_builder_finish (builder, NULL);
  twice = cg_test_merge (sum, NULL, NULL);
  of_sum = list (twice, "g");
  cg_test_assert_text (dump_costs (of_sum, CG_INCLUSIVE), "30 208\n32 12\n35 10\n");

  cg_query_add_filter (query, CG_FILTER_PART, CG_MATCH_PATTERN, "2");
  part = cg_test_merge (profile, NULL, query);
  of_part = list (part, "g");
  cg_test_assert_text (dump_costs (of_part, CG_INCLUSIVE), "30 100\n");
}

static void
assert_refused (CgAggregate *taken, const char *pattern)
{
  g_autoptr (CgAggregate) aggregate = taken;
  g_autoptr (GError) error = NULL;

  g_assert_null (try_listing (aggregate, "f", CG_SYNTAX_ATT, &error));
  g_assert_true (g_pattern_match_simple (pattern, error->message));
}

static void
test_what_cannot_be_told_is_refused (void)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  CgAggregate *stale;

  assert_refused (cg_test_merge_text ("events: Ir\nfn=f\n1 5\n", NULL, NULL), "*--dump-instr=yes*");
  assert_refused (cg_test_merge_text ("f 5\n", NULL, NULL), "*no addresses*");
  cg_test_shell ("printf 'positions: instr\\nevents: Ir\\nfn=f\\n0x10 5\\n' >small.out");
  cg_query_add_filter (query, CG_FILTER_FOCUS, CG_MATCH_PATTERN, "f");
  assert_refused (cg_test_open ("small.out", NULL, query), "*Remove the filter*");
  stale = cg_test_open ("small.out", NULL, NULL);
  cg_test_shell ("echo '0x11 1' >>small.out");
  assert_refused (stale, "*Reload it*");
}

/* The padding puts the second function so far on that it is read from the address at its start. */
static void
test_instructions_of_equal_cost_keep_their_addresses (void)
{
  g_autofree char *path = cg_test_scratch_path ("equal.out");
  g_autoptr (GString) text = g_string_new ("positions: instr line\nevents: Ir\nfn=f\n0x10 1 7\n");
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (CgAggregate) aggregate = NULL;
  g_autoptr (CgInstructions) instructions = NULL;

  for (guint i = 0; i < 0x1000; i++)
    g_string_append (text, "+1 * 7\n+2 * 7\n+10 * 7\n+1 * 7\n+1 * 70\n+1 * 70\n");
  g_string_append (text, "+1 * 7x\nfn=g\n+1 * 5\n+2 * 5\n+3 * 5\n");
  g_file_set_contents (path, text->str, -1, NULL);
  profile = cg_test_load_file (path);
  cg_test_assert_warnings (profile, "*line 24581: a line that cannot be read was skipped");
  aggregate = cg_test_merge (profile, NULL, NULL);
  g_assert_cmpint (cg_aggregate_get_total (aggregate, CG_NET, 0), ==, 7 + 0x1000 * 168 + 15);
  instructions = list (aggregate, "g");
  cg_test_assert_text (dump_costs (instructions, CG_INCLUSIVE), "10011 5\n10013 5\n10016 5\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/instructions/samples-agree-with-perf-annotate",
                   test_samples_agree_with_perf_annotate);
  g_test_add_func ("/instructions/callgrind-agrees-with-its-own-lines",
                   test_callgrind_agrees_with_its_own_lines);
  g_test_add_func ("/instructions/loops-jumps-and-inlined-code-are-marked",
                   test_loops_jumps_and_inlined_code_are_marked);
  g_test_add_func ("/instructions/without-the-code-there-are-still-costs",
                   test_without_the_code_there_are_still_costs);
  g_test_add_func ("/instructions/other-processors-and-syntaxes",
                   test_other_processors_and_syntaxes);
  g_test_add_func ("/instructions/relative-addresses-parts-and-sums",
                   test_relative_addresses_parts_and_sums);
  g_test_add_func ("/instructions/what-cannot-be-told-is-refused",
                   test_what_cannot_be_told_is_refused);
  g_test_add_func ("/instructions/instructions-of-equal-cost-keep-their-addresses",
                   test_instructions_of_equal_cost_keep_their_addresses);
  return g_test_run ();
}
