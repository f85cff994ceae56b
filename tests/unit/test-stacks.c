/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Random samples and timed calls, under random filters, against the naive model. */

#include "analysis/code/cg-lines.h"
#include "analysis/rows/tables/cg-cycles.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/tables/cg-groups.h"
#include "analysis/rows/trees/cg-bottom-up.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "model/cg-sum.h"
#include "unit/naive.h"

#define N_SEEDS 300
#define LENGTH 200

typedef void (*Generator) (Naive *naive, CgBuilder *builder, GRand *dice, CgSide side);

/* Few letters make much recursion, and many make few cycles. */
static NaivePath
extend_path (NaivePath path, GRand *dice, guint n_letters)
{
  gsize depth = strlen (path.names);

  path.names[depth] = 'f' - g_rand_int_range (dice, 0, n_letters);
  path.lines[depth] = '1' + g_rand_boolean (dice);
  return path;
}

static void
add_samples (Naive *naive, CgBuilder *builder, GRand *dice, CgSide side)
{
  CgRange range = naive->query.ranges[side];
  guint n_letters = g_rand_int_range (dice, 2, 7);

  naive->n_real = 2;
  cg_builder_metric (builder, &(CgMetric){ "x", .unit = CG_UNIT_COUNT });
  cg_builder_metric (builder, &(CgMetric){ "y", .unit = CG_UNIT_COUNT });
  for (guint n = g_rand_int_range (dice, 1, 25); n > 0; n--)
    {
      NaivePath path = { "" };
      NaiveStack stack = { side };
      char thread = '1' + g_rand_boolean (dice);
      gint64 time = g_rand_int_range (dice, 0, LENGTH);
      guint32 sample;

      for (guint depth = g_rand_int_range (dice, 1, n_letters + 2); depth > 0; depth--)
        path = extend_path (path, dice, n_letters);
      for (guint i = 0; path.names[i] != '\0'; i++)
        path.inlined[i] = i > 0 && g_rand_int_range (dice, 0, 4) == 0 ? 'i' : '-';
      sample = cg_builder_append_sample (builder, naive_add_stack (builder, &path, thread), time);
      for (guint metric = 0; metric < 2; metric++)
        {
          stack.costs[metric] =
              metric == 0 ? g_rand_int_range (dice, 1, 4) : g_rand_int_range (dice, -5, 9);
          cg_builder_add_sample_cost (builder, sample, metric, stack.costs[metric]);
        }
      if (naive_show (&naive->query, &path, thread, &stack) && time >= range.from
          && time < range.until)
        cg_vec_push (&naive->stacks, stack);
    }
}

typedef struct
{
  NaivePath path;
  CgRange time;
  guint32 caller;
  gint64 next; /* when it may make its next call */

  NaiveStack shown;
  gboolean is_in_range;
  gboolean is_kept;
  gboolean counts;
  guint32 bearer; /* itself, or the caller that a filter charges it to */
  gint64 own_time;
} Call;

typedef CG_VEC (Call) Calls;

static void
roll_calls (Calls *calls, GRand *dice)
{
  guint n_letters = g_rand_int_range (dice, 2, 7);
  guint32 open = CG_NONE;

  for (gint64 next_root = 0; open != CG_NONE || next_root < LENGTH - 20;)
    {
      Call call = { open != CG_NONE ? calls->data[open].path : (NaivePath){ "" }, .caller = open };
      gint64 *next = open != CG_NONE ? &calls->data[open].next : &next_root;
      gint64 limit = open != CG_NONE ? calls->data[open].time.until : LENGTH;

      call.next = call.time.from = *next + g_rand_int_range (dice, 0, 12);
      if (call.time.from >= limit || strlen (call.path.names) == NAIVE_DEPTH)
        {
          g_assert (open != CG_NONE);
          open = calls->data[open].caller;
          continue;
        }
      *next = call.time.until = g_rand_int_range (dice, call.time.from, limit + 1);
      call.path = extend_path (call.path, dice, n_letters);
      open = calls->len;
      cg_vec_push (calls, call);
    }
}

static gboolean
is_all_hidden (const Call *call)
{
  return call->shown.frames.names[0] == '\0';
}

static void
show_calls (Naive *naive, Calls *calls, CgSide side, char thread)
{
  CgRange range = naive->query.ranges[side];

  for (guint32 i = 0; i < calls->len; i++)
    {
      Call *call = &calls->data[i];
      Call *caller = call->caller != CG_NONE ? &calls->data[call->caller] : NULL;
      gint64 length = MIN (call->time.until, range.until) - MAX (call->time.from, range.from);

      call->is_in_range =
          (caller == NULL || caller->is_in_range)
          && (length > 0
              || (call->time.from == call->time.until && call->time.from >= range.from
                  && call->time.from < range.until));
      call->is_kept =
          naive_show (&naive->query, &call->path, thread, &call->shown) && call->is_in_range;
      call->bearer = i;
      for (guint32 at = call->caller; at != CG_NONE; at = calls->data[at].caller)
        if (g_str_equal (calls->data[at].shown.word, call->shown.word))
          call->bearer = at;
      call->own_time = length;
      if (caller != NULL && call->is_in_range)
        caller->own_time -= length;
    }

  for (guint32 i = 0; i < calls->len; i++)
    {
      Call *call = &calls->data[i];

      for (guint32 at = i; at != CG_NONE && call->is_kept; at = calls->data[at].caller)
        if (is_all_hidden (&calls->data[at]) == is_all_hidden (call)
            && g_str_has_prefix (call->shown.word, calls->data[at].shown.word))
          {
            calls->data[at].counts = TRUE;
            calls->data[at].shown.duration += call->own_time;
          }
      if (call->is_kept)
        calls->data[call->bearer].shown.self += call->own_time;
    }

  for (guint32 i = 0; i < calls->len; i++)
    {
      Call *call = &calls->data[i];
      NaiveStack stack = call->shown;

      /* The time goes by each call's own lines, and the statistics by the calls that show. */
      stack.side = side;
      stack.costs[0] = call->is_kept ? call->own_time : 0;
      stack.is_call = call->bearer == i && call->counts;
      stack.is_passage = !call->is_kept;
      if (call->is_kept || stack.is_call)
        cg_vec_push (&naive->stacks, stack);
    }
}

static void
add_calls (Naive *naive, CgBuilder *builder, GRand *dice, CgSide side)
{
  naive->n_real = 1;
  cg_builder_add_call_metric (builder);
  for (const char *thread = "12"; *thread != '\0'; thread++)
    {
      Calls calls = { 0 };

      roll_calls (&calls, dice);
      for (guint32 i = 0; i < calls.len; i++)
        cg_builder_append_call (builder,
                                &(CgCall){ calls.data[i].time.from, calls.data[i].time.until,
                                           naive_add_stack (builder, &calls.data[i].path, *thread),
                                           strlen (calls.data[i].path.names) - 1 });
      show_calls (naive, &calls, side, *thread);
      cg_vec_clear (&calls);
    }
}

static CgProfile *
generate (Naive *naive, Generator add, guint32 seed, CgSide side)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (seed);
  CgBuilder *builder = cg_builder_new ();

  cg_builder_note_time (builder, 0);
  add (naive, builder, dice, side);
  return cg_test_finish (builder);
}

static CgAggregate *
merge_and_check (Naive *naive, CgProfile *after, CgProfile *before)
{
  g_autoptr (CgQuery) query = naive_query_convert (&naive->query);
  g_autoptr (CgQuery) plain = cg_query_new ();
  g_autoptr (CgAggregate) derived = NULL;
  CgAggregate *aggregate;

  if (naive->n_real > 1)
    g_ptr_array_add (query->formulas, g_strdup ("z = 2 x - y"));
  aggregate = cg_test_merge (after, before, query);
  naive_check (naive, aggregate);

  /* Once there has been a tree without a query, later ones are derived from its shape. */
  cg_aggregate_unref (cg_aggregate_new (aggregate->profile_set, plain, NULL, NULL));
  g_assert_nonnull (aggregate->profile_set->tree_shape);
  derived = cg_aggregate_new (aggregate->profile_set, query, NULL, NULL);
  naive_check (naive, derived);
  cg_vec_clear (&naive->stacks);
  return aggregate;
}

static void
test_one_profile (gconstpointer add)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      Naive naive = { naive_query_new (seed, LENGTH), 1 };
      g_autoptr (CgProfile) profile = generate (&naive, add, seed, CG_AFTER);

      cg_aggregate_unref (merge_and_check (&naive, profile, NULL));
    }
}

static void
test_files_pool (gconstpointer add)
{
  for (guint32 seed = 0; seed < N_SEEDS / 3; seed++)
    {
      Naive naive = { naive_query_new (seed, LENGTH), 1 };
      g_autoptr (CgBuilder) builder = cg_builder_new ();
      g_autoptr (CgProfile) sum = NULL;

      for (guint32 file = 0; file < 2; file++)
        {
          g_autoptr (CgProfile) profile = generate (&naive, add, seed + file * N_SEEDS, CG_AFTER);

          g_assert_true (cg_sum_add (builder, profile, NULL, NULL));
        }
      sum = cg_builder_finish (builder, NULL);
      cg_aggregate_unref (merge_and_check (&naive, sum, NULL));
    }
}

static void
test_comparison (gconstpointer add)
{
  for (guint32 seed = 0; seed < N_SEEDS / 2; seed++)
    {
      Naive naive = { naive_query_new (seed, LENGTH), 2 };
      g_autoptr (CgProfile) after = generate (&naive, add, seed, CG_AFTER);
      /* Two ranges of one run have much in common, and two runs little. */
      g_autoptr (CgProfile) before = generate (&naive, add, seed + seed % 2 * N_SEEDS, CG_BEFORE);

      cg_aggregate_unref (merge_and_check (&naive, after, before));
    }
}

static void
test_minus_itself_is_empty (gconstpointer add)
{
  for (guint32 seed = 0; seed < N_SEEDS / 10; seed++)
    {
      Naive naive = { naive_query_new (seed, LENGTH), 2 };
      g_autoptr (CgProfile) after = NULL;
      g_autoptr (CgProfile) before = NULL;
      g_autoptr (CgAggregate) aggregate = NULL;
      g_autoptr (CgRowSet) table = NULL;

      naive.query.ranges[CG_BEFORE] = naive.query.ranges[CG_AFTER];
      after = generate (&naive, add, seed, CG_AFTER);
      before = generate (&naive, add, seed, CG_BEFORE);
      aggregate = merge_and_check (&naive, after, before);
      table = cg_function_table_new (aggregate, NULL);
      cg_test_assert_rows (cg_row_set_ref (table), "");
      cg_test_assert_rows (cg_top_down_new (aggregate, NULL), "");
      cg_test_assert_rows (cg_bottom_up_new (aggregate, NULL), "");
      cg_test_assert_rows (cg_cycles_new (table, 0), "");
      cg_test_assert_rows (cg_groups_new (table, CG_GROUP_MODULE, NULL), "");
      cg_test_assert_rows (cg_lines_new (aggregate, cg_test_function (aggregate, "e"), NULL, NULL),
                           "");
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/samples/one-profile", add_samples, test_one_profile);
  g_test_add_data_func ("/samples/files-pool", add_samples, test_files_pool);
  g_test_add_data_func ("/samples/comparison", add_samples, test_comparison);
  g_test_add_data_func ("/samples/minus-itself-is-empty", add_samples, test_minus_itself_is_empty);
  g_test_add_data_func ("/calls/one-profile", add_calls, test_one_profile);
  g_test_add_data_func ("/calls/files-pool", add_calls, test_files_pool);
  g_test_add_data_func ("/calls/comparison", add_calls, test_comparison);
  g_test_add_data_func ("/calls/minus-itself-is-empty", add_calls, test_minus_itself_is_empty);
  return g_test_run ();
}
