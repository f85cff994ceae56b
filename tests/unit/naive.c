/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "unit/naive.h"

#include "analysis/code/cg-lines.h"
#include "analysis/rows/cg-search.h"
#include "analysis/rows/tables/cg-callers-callees.h"
#include "analysis/rows/tables/cg-cycles.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/tables/cg-groups.h"
#include "analysis/rows/trees/cg-bottom-up.h"
#include "analysis/rows/trees/cg-deep-bottom-up.h"
#include "analysis/rows/trees/cg-top-down.h"

#include <math.h>

#define N_LETTERS 6
#define WORD(...) ((char[]){ __VA_ARGS__, '\0' })

static const char *const modules[N_LETTERS] = { "/app",    "/app", "/own.so",
                                                "/own.so", NULL,   "/usr/lib/libc.so.6" };

static char
roll_letter (GRand *dice, const char *letters)
{
  return g_rand_int_range (dice, 0, 4) == 0 ? letters[g_rand_int_range (dice, 0, strlen (letters))]
                                            : '\0';
}

NaiveQuery
naive_query_new (guint32 seed, gint64 length)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (seed);
  NaiveQuery query = { .ranges = { CG_WHOLE_RANGE, CG_WHOLE_RANGE } };

  if (seed % 4 == 0)
    return query;
  query.focus[0] = roll_letter (dice, NAIVE_LETTERS);
  query.focus[1] = roll_letter (dice, NAIVE_LETTERS);
  query.exclude = roll_letter (dice, NAIVE_LETTERS);
  query.hide = roll_letter (dice, NAIVE_LETTERS);
  query.thread = roll_letter (dice, "12");
  query.hides_system = roll_letter (dice, "y") != '\0';
  query.merges_inlined = roll_letter (dice, "y") != '\0';
  query.collapses_recursion = roll_letter (dice, "y") != '\0';
  query.normalizes = roll_letter (dice, "y") != '\0';
  for (guint side = 0; side < 2; side++)
    if (g_rand_boolean (dice))
      {
        query.ranges[side].from = g_rand_int_range (dice, 0, length / 2);
        query.ranges[side].until = g_rand_int_range (dice, length / 2, length);
      }
  return query;
}

static void
add_filter (CgQuery *query, CgFilterKind kind, CgMatch match, char letter)
{
  if (letter != '\0')
    cg_query_add_filter (query, kind, match, WORD (letter));
}

CgQuery *
naive_query_convert (const NaiveQuery *naive)
{
  CgQuery *query = cg_query_new ();

  add_filter (query, CG_FILTER_FOCUS, CG_MATCH_NAME, naive->focus[0]);
  add_filter (query, CG_FILTER_FOCUS, CG_MATCH_PATTERN, naive->focus[1]);
  add_filter (query, CG_FILTER_EXCLUDE, CG_MATCH_PATTERN, naive->exclude);
  add_filter (query, CG_FILTER_HIDE, CG_MATCH_NAME, naive->hide);
  add_filter (query, CG_FILTER_THREAD, CG_MATCH_NAME, naive->thread);
  query->hides_system = naive->hides_system;
  query->merges_inlined = naive->merges_inlined;
  query->collapses_recursion = naive->collapses_recursion;
  query->normalizes = naive->normalizes;
  memcpy (query->ranges, naive->ranges, sizeof query->ranges);
  return query;
}

static CgFunctionId
add_function (CgBuilder *builder, char letter)
{
  return cg_builder_function (builder, cg_builder_string (builder, &letter, 1),
                              cg_builder_string (builder, modules[letter - 'a'], -1), CG_NO_STRING,
                              CG_NO_STRING);
}

CgStackId
naive_add_stack (CgBuilder *builder, const NaivePath *path, char thread)
{
  CgSymbol symbols[NAIVE_DEPTH];
  CgSiteId site = CG_NONE;
  CgStackId stack;
  guint64 address = 0;

  for (guint i = 0, n = 0; path->names[i] != '\0'; i++)
    {
      symbols[n++] = (CgSymbol){ add_function (builder, path->names[i]),
                                 cg_builder_string (builder, "x.c", -1), path->lines[i] - '0' };
      address = address << 8 | (path->names[i] & 15) << 4 | (path->lines[i] & 15);
      if (path->inlined[i + 1] != 'i')
        {
          CgFrameId frame = cg_builder_address_frame (builder, CG_NONE, address);

          cg_builder_set_symbols (builder, frame, symbols, n);
          site = cg_builder_site (builder, site, frame);
          address = n = 0;
        }
    }
  stack = cg_builder_stack (
      builder, site,
      cg_builder_track (builder, &(CgTrack){ .thread = cg_builder_string (builder, &thread, 1) }));

  /* Every function and thread exists, whether or not it has a cost. */
  for (const char *letter = NAIVE_LETTERS; *letter != '\0'; letter++)
    add_function (builder, *letter);
  for (const char *id = "12"; *id != '\0'; id++)
    cg_builder_track (builder, &(CgTrack){ .thread = cg_builder_string (builder, id, 1) });
  return stack;
}

gboolean
naive_show (const NaiveQuery *query, const NaivePath *path, char thread, NaiveStack *shown)
{
  guint n = 0;

  for (guint i = 0; path->names[i] != '\0'; i++)
    {
      char name = path->names[i];

      if (name == query->hide || (query->hides_system && name == 'f')
          || (query->merges_inlined && path->inlined[i] == 'i'))
        continue;
      for (guint earlier = 0; earlier < n && query->collapses_recursion; earlier++)
        if (shown->word[earlier] == name)
          n = earlier;
      shown->frames.names[n] = shown->word[n] = name;
      shown->frames.lines[n++] = path->lines[i];
    }
  shown->frames.names[n] = shown->frames.lines[n] = shown->word[n] = '\0';
  if (n == 0)
    shown->word[0] = path->names[0];
  /* strchr() finds the terminator too, so a Focus that is not set holds. */
  return strchr (path->names, query->focus[0]) != NULL
         && strchr (path->names, query->focus[1]) != NULL
         && (query->exclude == '\0' || strchr (path->names, query->exclude) == NULL)
         && (query->thread == '\0' || query->thread == thread);
}

/* Sums */

typedef gboolean (*Test) (const NaiveStack *stack, const char *text);

static gboolean
is (const NaiveStack *stack, const char *text)
{
  return g_str_equal (stack->word, text);
}

static gboolean
begins (const NaiveStack *stack, const char *text)
{
  return g_str_has_prefix (stack->word, text);
}

static gboolean
ends (const NaiveStack *stack, const char *text)
{
  return g_str_has_suffix (stack->word, text);
}

static gboolean
holds (const NaiveStack *stack, const char *text)
{
  return strstr (stack->word, text) != NULL;
}

static gboolean
holds_any (const NaiveStack *stack, const char *text)
{
  return strpbrk (stack->word, text) != NULL;
}

static gboolean
ends_in_any (const NaiveStack *stack, const char *text)
{
  return strchr (text, stack->word[strlen (stack->word) - 1]) != NULL;
}

static gboolean
never (const NaiveStack *stack, const char *text)
{
  return FALSE;
}

/* @text is a function and a line, then maybe a callee, or "$" for the end of the stack. */
static gboolean
passes_line (const NaiveStack *stack, const char *text)
{
  const NaivePath *path = &stack->frames;

  for (guint i = 0; path->names[i] != '\0'; i++)
    if (path->names[i] == text[0] && path->lines[i] == text[1]
        && (text[2] == '\0' || text[2] == (path->names[i + 1] ?: '$')))
      return TRUE;
  return FALSE;
}

static gboolean
ends_on_line (const NaiveStack *stack, const char *text)
{
  return passes_line (stack, WORD (text[0], text[1], '$'));
}

#define EACH(stack, test, text)                                                                    \
  for (const NaiveStack *stack = naive->stacks.data;                                               \
       stack != NULL && stack < naive->stacks.data + naive->stacks.len; stack++)                   \
    if (test (stack, text))

static gint64
sum_raw (const Naive *naive, CgSide side, guint metric, Test test, const char *text)
{
  gint64 sum = 0;

  EACH (stack, test, text)
  sum += stack->side == side ? stack->costs[metric] : 0;
  return sum;
}

static gint64
sum_real (const Naive *naive, CgSide side, guint metric, Test test, const char *text)
{
  gint64 sum = sum_raw (naive, side, metric, test, text);
  gint64 total = sum_raw (naive, side, metric, holds, "");

  if (side == CG_AFTER || !naive->query.normalizes || total == 0)
    return sum;
  return llround ((double) sum * sum_raw (naive, CG_AFTER, metric, holds, "") / total);
}

static gint64
sum_side (const Naive *naive, CgSide side, guint metric, Test test, const char *text)
{
  if (metric < naive->n_real)
    return sum_real (naive, side, metric, test, text);
  return 2 * sum_real (naive, side, 0, test, text) - sum_real (naive, side, 1, test, text);
}

static gint64
sum (const Naive *naive, CgSide side, guint metric, Test test, const char *text)
{
  return (side != CG_BEFORE ? sum_side (naive, CG_AFTER, metric, test, text) : 0)
         + (side != CG_AFTER
                ? sum_side (naive, CG_BEFORE, metric, test, text) * (side == CG_NET ? -1 : 1)
                : 0);
}

static gint64
count_calls (const Naive *naive, CgSide side, Test test, const char *text)
{
  gint64 count = 0;

  EACH (stack, test, text)
  count += stack->side == side && stack->is_call;
  return count;
}

static guint
find_sides (const Naive *naive, Test test, const char *text)
{
  guint sides = 0;

  EACH (stack, test, text)
  sides |= stack->is_passage ? 0 : 1 << stack->side;
  return sides;
}

/* Checks */

/* Returns whether there is such a row. */
static gboolean
check_row (const Naive *naive, CgRowSet *rows, guint32 row, Test self, Test inclusive,
           const char *text)
{
  guint sides = find_sides (naive, inclusive, text);

  g_assert_cmpuint (row != CG_NONE ? rows->flags[row] & (CG_ROW_AFTER | CG_ROW_BEFORE) : 0, ==,
                    sides);
  for (guint metric = 0; metric < rows->aggregate->metrics.list.len && sides != 0; metric++)
    for (CgSide side = CG_AFTER; side <= CG_NET; side++)
      {
        g_assert_cmpint (cg_row_set_get (rows, row, CG_SELF, side, metric), ==,
                         sum (naive, side, metric, self, text));
        g_assert_cmpint (cg_row_set_get (rows, row, CG_INCLUSIVE, side, metric), ==,
                         sum (naive, side, metric, inclusive, text));
      }
  if (sides != 0)
    g_assert_cmpint (cg_row_set_get (rows, row, CG_INCLUSIVE, CG_AFTER, 0), <=,
                     cg_aggregate_get_total (rows->aggregate, CG_AFTER, 0));
  return sides != 0;
}

static void
check_moments (const Naive *naive, CgSide side, Test test, const char *text,
               const CgMoments *moments, gboolean is_self)
{
  gint64 count = count_calls (naive, side, test, text);
  gint64 min = G_MAXINT64, max = 0;
  double total = 0, squares = 0;

  EACH (stack, test, text)
  {
    gint64 time = is_self ? stack->self : stack->duration;

    if (stack->side != side || !stack->is_call)
      continue;
    min = MIN (min, time);
    max = MAX (max, time);
    total += time;
    squares += (double) time * time;
  }
  g_assert_cmpint (moments->min, ==, min);
  g_assert_cmpint (moments->max, ==, max);
  g_assert_cmpfloat_with_epsilon (moments->mean, total / count, 1e-6);
  if (count > 1)
    g_assert_cmpfloat_with_epsilon (cg_moments_get_deviation (moments, count),
                                    sqrt ((squares - total * total / count) / (count - 1)), 1e-4);
  else
    g_assert_true (isnan (cg_moments_get_deviation (moments, count)));
}

static void
check_calls (const Naive *naive, CgRowSet *rows, guint32 row, Test test, const char *text,
             gboolean has_stats)
{
  for (CgSide side = 0; side < naive->n_sides; side++)
    {
      const CgCallStats *stats = cg_row_set_get_stats (rows, row, side);
      gint64 count = count_calls (naive, side, test, text);

      g_assert_cmpint (cg_row_set_get (rows, row, CG_CALLS, side, 0), ==, count);
      g_assert_cmpint (stats != NULL ? stats->count : 0, ==, has_stats ? count : 0);
      if (stats != NULL)
        {
          check_moments (naive, side, test, text, &stats->duration, FALSE);
          check_moments (naive, side, test, text, &stats->self, TRUE);
        }
    }
}

static guint32
find_row (CgRowSet *rows, char letter)
{
  return cg_row_set_find (rows, cg_test_function (rows->aggregate, WORD (letter)));
}

static gboolean
changes (const Naive *naive, Test test, const char *text)
{
  EACH (stack, test, text)
  if (sum (naive, CG_NET, 0, is, stack->word) != 0
      || (naive->n_real > 1 && sum (naive, CG_NET, 1, is, stack->word) != 0)
      || count_calls (naive, CG_AFTER, is, stack->word)
             != count_calls (naive, CG_BEFORE, is, stack->word))
    return TRUE;
  return FALSE;
}

static gboolean
has_passages (const Naive *naive)
{
  EACH (stack, holds, "")
  if (stack->is_passage)
    return TRUE;
  return FALSE;
}

/* Whether "a" is further on in the tree than the row for @word. */
static gboolean
leads_to_a (const Naive *naive, const char *word, CgDirection direction)
{
  EACH (stack, (direction == CG_TOP_DOWN ? begins : ends), word)
  if (!stack->is_passage
      && memchr (stack->word + (direction == CG_TOP_DOWN ? strlen (word) : 0), 'a',
                 strlen (stack->word) - strlen (word))
             != NULL)
    return TRUE;
  return FALSE;
}

static void
check_tree (const Naive *naive, CgRowSet *roots, CgDirection direction)
{
  g_autoptr (CgSearch) search =
      cg_search_new_for_function (roots->aggregate, cg_test_function (roots->aggregate, "a"));
  g_autoptr (GPtrArray) levels = g_ptr_array_new_with_free_func ((GDestroyNotify) cg_row_set_unref);
  g_autoptr (GPtrArray) words = g_ptr_array_new_with_free_func (g_free);
  gboolean is_down = direction == CG_TOP_DOWN;
  gint64 total = 0;

  for (guint32 row = 0; row < roots->n; row++)
    total += cg_row_set_get (roots, row, CG_INCLUSIVE, CG_AFTER, 0);
  g_assert_cmpint (total, ==, cg_aggregate_get_total (roots->aggregate, CG_AFTER, 0));

  g_ptr_array_add (levels, roots);
  g_ptr_array_add (words, g_strdup (""));
  for (guint i = 0; i < levels->len; i++)
    for (const char *letter = NAIVE_LETTERS; *letter != '\0'; letter++)
      {
        CgRowSet *rows = levels->pdata[i];
        g_autofree char *word = is_down ? g_strconcat (words->pdata[i], WORD (*letter), NULL)
                                        : g_strconcat (WORD (*letter), words->pdata[i], NULL);
        guint32 row = find_row (rows, *letter);
        gboolean goes_on = FALSE;

        if (!check_row (naive, rows, row,
                        is_down  ? is
                        : i == 0 ? ends
                                 : never,
                        is_down ? begins : ends, word))
          continue;
        if (is_down || !has_passages (naive))
          {
            check_calls (naive, rows, row, is_down ? is : ends, word, is_down);
            g_assert_cmpint (cg_row_set_is_listed (rows, row) != 0, ==,
                             naive->n_sides == 1 || changes (naive, is_down ? begins : ends, word));
          }
        g_assert_cmpint (cg_search_is_below (search, rows, row) != 0, ==,
                         leads_to_a (naive, word, direction));
        EACH (stack, (is_down ? begins : ends), word)
        goes_on |= !stack->is_passage && !is (stack, word);
        g_assert_cmpint ((rows->flags[row] & CG_ROW_HAS_CHILDREN) != 0, ==, goes_on);
        if (goes_on)
          {
            g_ptr_array_add (levels, cg_row_set_expand (rows, row));
            g_ptr_array_add (words, g_steal_pointer (&word));
          }
      }
}

static void
check_function (const Naive *naive, CgRowSet *table, char letter)
{
  CgFunctionId function = cg_test_function (table->aggregate, WORD (letter));
  g_autoptr (CgRowSet) callers =
      cg_callers_callees_new (table->aggregate, function, CG_BOTTOM_UP, NULL);
  g_autoptr (CgRowSet) callees =
      cg_callers_callees_new (table->aggregate, function, CG_TOP_DOWN, NULL);

  if (check_row (naive, table, find_row (table, letter), ends, holds, WORD (letter)))
    check_calls (naive, table, find_row (table, letter), ends, WORD (letter), TRUE);
  for (const char *other = NAIVE_LETTERS; *other != '\0'; other++)
    {
      if (check_row (naive, callers, find_row (callers, *other), never, holds,
                     WORD (*other, letter)))
        check_calls (naive, callers, find_row (callers, *other), ends, WORD (*other, letter),
                     FALSE);
      if (check_row (naive, callees, find_row (callees, *other), never, holds,
                     WORD (letter, *other)))
        check_calls (naive, callees, find_row (callees, *other), ends, WORD (letter, *other),
                     FALSE);
    }
}

/* A line may have been paired with another number of the base, so each side is checked alone. */
static gboolean
check_line_side (const Naive *naive, CgRowSet *rows, guint32 row, CgSide side, Test self,
                 const char *text)
{
  gboolean is_there = row != CG_NONE && (rows->flags[row] & 1 << side);

  g_assert_cmpint (is_there, ==, find_sides (naive, passes_line, text) >> side & 1);
  for (guint metric = 0; metric < rows->aggregate->metrics.list.len && is_there; metric++)
    {
      g_assert_cmpint (cg_row_set_get (rows, row, CG_SELF, side, metric), ==,
                       sum (naive, side, metric, self, text));
      g_assert_cmpint (cg_row_set_get (rows, row, CG_INCLUSIVE, side, metric), ==,
                       sum (naive, side, metric, passes_line, text));
    }
  return is_there;
}

static void
check_lines (const Naive *naive, CgAggregate *aggregate, char letter)
{
  g_autoptr (CgRowSet) lines =
      cg_lines_new (aggregate, cg_test_function (aggregate, WORD (letter)), NULL, NULL);

  for (CgSide side = 0; side < aggregate->n_sides; side++)
    for (const char *line = "12"; *line != '\0'; line++)
      {
        g_autoptr (CgRowSet) callees = NULL;
        guint32 row = CG_NONE;

        for (guint32 i = 0; i < lines->n; i++)
          if ((lines->flags[i] & 1 << side)
              && cg_line_on_side (lines->lines[i], side).line == (guint) (*line - '0'))
            row = i;
        if (check_line_side (naive, lines, row, side, ends_on_line, WORD (letter, *line))
            && (lines->flags[row] & CG_ROW_HAS_CHILDREN))
          callees = cg_row_set_expand (lines, row);
        for (const char *callee = NAIVE_LETTERS; *callee != '\0'; callee++)
          check_line_side (naive, callees ?: lines,
                           callees != NULL ? find_row (callees, *callee) : CG_NONE, side, never,
                           WORD (letter, *line, *callee));
      }
}

static void
check_groups (const Naive *naive, CgRowSet *table)
{
  static const char *const members[][2] = {
    { "/app", "ab" }, { "/own.so", "cd" }, { "Unknown Module", "e" }, { "/usr/lib/libc.so.6", "f" }
  };
  g_autoptr (CgRowSet) groups = cg_groups_new (table, CG_GROUP_MODULE, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (members); i++)
    {
      g_autoptr (CgRowSet) children = NULL;
      guint row = CG_NONE;

      g_ptr_array_find_with_equal_func (groups->labels, members[i][0], g_str_equal, &row);
      if (check_row (naive, groups, row, ends_in_any, holds_any, members[i][1]))
        children = cg_row_set_expand (groups, row);
      for (const char *letter = members[i][1]; *letter != '\0' && children != NULL; letter++)
        check_row (naive, children, find_row (children, *letter), ends, holds, WORD (*letter));
    }
}

static void
check_cycles (const Naive *naive, CgRowSet *table)
{
  g_autoptr (CgRowSet) cycles = cg_cycles_new (table, 0);
  gboolean reaches[N_LETTERS][N_LETTERS];
  guint n_cycles = 0;

  for (guint i = 0; i < N_LETTERS * N_LETTERS; i++)
    reaches[i / N_LETTERS][i % N_LETTERS] =
        find_sides (naive, holds, WORD ('a' + i / N_LETTERS, 'a' + i % N_LETTERS)) != 0;
  for (guint via = 0; via < N_LETTERS; via++)
    for (guint i = 0; i < N_LETTERS * N_LETTERS; i++)
      reaches[i / N_LETTERS][i % N_LETTERS] |=
          reaches[i / N_LETTERS][via] && reaches[via][i % N_LETTERS];

  for (guint first = 0; first < N_LETTERS; first++)
    {
      char members[N_LETTERS + 1] = "";
      guint32 row = CG_NONE;

      for (guint other = 0; other < N_LETTERS; other++)
        if (reaches[first][other] && reaches[other][first])
          members[strlen (members)] = 'a' + other;
      if (strlen (members) < 2 || members[0] != NAIVE_LETTERS[first])
        continue;
      for (const char *letter = members; *letter != '\0'; letter++)
        row = MIN (row, find_row (cycles, *letter));
      n_cycles += check_row (naive, cycles, row, ends_in_any, holds_any, members);
    }
  g_assert_cmpuint (cycles->n, ==, n_cycles);
}

void
naive_check (const Naive *naive, CgAggregate *aggregate)
{
  g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);
  g_autoptr (CgSearch) search = cg_search_new (aggregate, "^[AC]$", TRUE, NULL, NULL);

  for (guint metric = 0; metric < aggregate->metrics.list.len; metric++)
    for (CgSide side = CG_AFTER; side <= CG_NET; side++)
      {
        g_assert_cmpint (cg_aggregate_get_total (aggregate, side, metric), ==,
                         sum (naive, side, metric, holds, ""));
        g_assert_cmpint (cg_search_get_cost (search, side, metric), ==,
                         sum (naive, side, metric, holds_any, "ac"));
      }
  g_assert_cmpuint (search->n_hits, ==,
                    (find_sides (naive, holds, "a") != 0) + (find_sides (naive, holds, "c") != 0));
  g_assert_cmpint (cg_aggregate_is_empty (aggregate), ==, naive->stacks.len == 0);

  /* No share is above 100%, whatever the signs. */
  for (guint metric = 0; metric < aggregate->metrics.list.len; metric++)
    for (guint32 row = 0; row < table->n; row++)
      g_assert_cmpint (ABS (cg_row_set_get (table, row, CG_INCLUSIVE, CG_AFTER, metric)), <=,
                       cg_aggregate_get_whole (aggregate, CG_AFTER, metric));

  check_tree (naive, cg_top_down_new (aggregate, NULL), CG_TOP_DOWN);
  check_tree (naive, cg_bottom_up_new (aggregate, NULL), CG_BOTTOM_UP);
  check_tree (naive, cg_deep_bottom_up_new (aggregate, NULL), CG_BOTTOM_UP);
  for (const char *letter = NAIVE_LETTERS; *letter != '\0'; letter++)
    {
      check_function (naive, table, *letter);
      check_lines (naive, aggregate, *letter);
    }
  check_groups (naive, table);
  if (naive->n_sides == 1)
    check_cycles (naive, table);
}
