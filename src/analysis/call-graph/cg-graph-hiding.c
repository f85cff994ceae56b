/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Functions are taken from the callees to the callers. A hidden one gathers a list of exits: its
 * own cost, and what goes on to each visible function. Each call to it then takes a share of every
 * exit, in whole numbers, so that nothing is lost or counted twice. */

#include "analysis/call-graph/cg-graph-hiding.h"

#include "analysis/call-graph/cg-graph-draft.h"
#include "analysis/call-graph/cg-sharing.h"
#include "base/cg-cancel.h"

/* Many callers of one hidden function that has many visible callees make a call for each pair. This
 * bounds the number of costs that are worked out for such pairs. */
#define MAX_SHARES 100000000

typedef struct
{
  CgFunctionId callee; /* CG_NONE for the cost that stays in hidden code */
  gint64 calls;
} Exit;

/* The exits of a hidden function are adjacent, and the first is that of its own cost. */
typedef struct
{
  guint32 first;
  guint32 end;
  gint64 calls_left; /* calls to the function that have yet to take their share */
} ExitList;

typedef struct
{
  CgGraphDraft draft;
  const guint8 *hidden;
  guint n_metrics;
  CgLineCosts *table;

  ExitList *lists; /* by function */
  CG_VEC (Exit) exits;
  CgNumbers exit_costs;  /* n_metrics for each exit */
  guint32 *latest_exits; /* by callee */
  CgNumbers shares;      /* what the current call takes; n_metrics for each exit */
  guint64 n_shares;

  /* For each function, the nearest visible one in its cycle, which may be itself; or CG_NONE. */
  CgFunctionId *visible_callers; /* outwards along the forest */
  CgFunctionId *visible_callees; /* inwards along any calls */
} Hider;

/* Cycles */

/* Chooses the member from which to unroll a unit. It prefers one that is called from outside,
 * then one that is visible, and then the one whose calls cost most. */
static CgFunctionId
choose_root (const Hider *self, guint32 unit)
{
  const CgCallGraph *graph = self->draft.graph;
  CgFunctionId root = graph->members[graph->first_member[unit]];
  int best_rank = -1;
  double best_cost = 0;

  for (guint32 i = graph->first_member[unit]; i < graph->first_member[unit + 1]; i++)
    {
      CgFunctionId member = graph->members[i];
      double cost;
      int rank = 2 * cg_graph_draft_is_entry (&self->draft, member, &cost) + !self->hidden[member];

      if (rank > best_rank || (rank == best_rank && cost > best_cost))
        {
          root = member;
          best_rank = rank;
          best_cost = cost;
        }
    }
  return root;
}

static void
find_visible_neighbours (Hider *self)
{
  const CgGraphDraft *draft = &self->draft;
  g_auto (CgIds) queue = { 0 };

  for (guint32 i = 0; i < draft->graph->n_functions; i++)
    {
      CgFunctionId function = draft->order[i];
      guint32 parent_row = draft->parent_rows[function];

      if (!self->hidden[function])
        {
          self->visible_callers[function] = self->visible_callees[function] = function;
          cg_vec_push (&queue, function);
        }
      else if (parent_row != CG_NONE)
        self->visible_callers[function] =
            self->visible_callers[draft->rows.data[parent_row].function];
    }
  for (gsize i = 0; i < queue.len; i++)
    CG_FOR_EACH_ENTERING_ROW (row, draft, queue.data[i])
      {
        CgFunctionId caller = draft->rows.data[row].function;

        if (cg_graph_draft_is_inner (draft, row) && self->visible_callees[caller] == CG_NONE)
          {
            self->visible_callees[caller] = self->visible_callees[queue.data[i]];
            cg_vec_push (&queue, caller);
          }
      }
}

static gboolean
is_back_call (const Hider *self, guint32 row)
{
  return cg_graph_draft_is_inner (&self->draft, row)
         && self->draft.parent_rows[self->draft.rows.data[row].callee] != row;
}

/* The forest has only one root in each cycle, so a call from outside to any other hidden member
 * would find no exits to take its share from. Such a call is redirected to the root if that is
 * hidden, and otherwise to the nearest visible member. */
static void
redirect_entries (Hider *self)
{
  CgGraphDraft *draft = &self->draft;
  const CgCallGraph *graph = draft->graph;

  for (guint32 row = 0; row < draft->rows.len; row++)
    {
      CgFunctionId *callee = &draft->rows.data[row].callee;

      if (*callee == CG_NONE || !self->hidden[*callee])
        continue;
      if (cg_call_graph_is_in_cycle (graph, *callee))
        {
          CgFunctionId root = draft->order[graph->first_member[graph->units[*callee]]];

          draft->is_estimated = TRUE;
          if (!cg_graph_draft_is_inner (draft, row))
            *callee = self->hidden[root] ? root : self->visible_callees[*callee];
        }
      if (!is_back_call (self, row))
        self->lists[*callee].calls_left += MAX (draft->calls.data[row], 0);
    }
}

/* A back call is a call within a cycle that is not part of the forest. It has no cost, and is
 * kept so that the visible members still form a cycle. */
static void
keep_back_call (Hider *self, guint32 row, const gint64 *no_costs)
{
  CgLineCost old = self->draft.rows.data[row];
  CgLineCost line = { self->visible_callers[old.function], self->visible_callees[old.callee],
                      .track = old.track };

  if (line.function == CG_NONE || line.callee == CG_NONE
      || (self->hidden[old.callee] && line.function == line.callee))
    return;
  if (line.function == old.function)
    {
      line.file = old.file;
      line.line = old.line;
    }
  cg_graph_draft_emit (&self->draft, self->table, line,
                       self->hidden[old.callee] ? 0 : self->draft.calls.data[row], no_costs);
}

/* Exits */

static gint64 *
get_exit_costs (const Hider *self, guint32 exit)
{
  return self->exit_costs.data + (gsize) exit * self->n_metrics;
}

static guint32
append_exit (Hider *self, CgFunctionId function, CgFunctionId callee)
{
  cg_vec_push (&self->exits, (Exit){ callee });
  cg_vec_extend (&self->exit_costs, self->exits.len * self->n_metrics, 0);
  self->lists[function].end = self->exits.len;
  return self->exits.len - 1;
}

static gint64
add_saturated (gint64 a, gint64 b)
{
  return CLAMP ((__int128) a + b, -G_MAXINT64, G_MAXINT64);
}

/* Gives a visible function a row, or adds to the exits of a hidden one. */
static void
add_row (Hider *self, CgLineCost line, gint64 calls, const gint64 *costs)
{
  guint32 exit = self->lists[line.function].first;

  if (!self->hidden[line.function])
    {
      cg_graph_draft_emit (&self->draft, self->table, line, calls, costs);
      return;
    }
  if (line.callee != CG_NONE)
    {
      if (self->latest_exits[line.callee] == CG_NONE || self->latest_exits[line.callee] < exit)
        self->latest_exits[line.callee] = append_exit (self, line.function, line.callee);
      exit = self->latest_exits[line.callee];
      self->exits.data[exit].calls = add_saturated (self->exits.data[exit].calls, MAX (calls, 0));
    }
  for (guint metric = 0; metric < self->n_metrics; metric++)
    get_exit_costs (self, exit)[metric] =
        add_saturated (get_exit_costs (self, exit)[metric], costs[metric]);
}

/* Moves @cost from the exits of @list into `shares`. A call that claims more than is there is
 * cut down. Negative costs cannot be shared in proportion, so they go to the exit for self cost. */
static void
take_shares (Hider *self, const ExitList *list, guint metric, gint64 cost)
{
  gint64 *own = &get_exit_costs (self, list->first)[metric];
  gboolean has_negatives = cost < 0;
  CgSharing sharing = { 0 };

  for (guint32 exit = list->first; exit < list->end; exit++)
    {
      has_negatives |= get_exit_costs (self, exit)[metric] < 0;
      sharing.whole += MAX (get_exit_costs (self, exit)[metric], 0);
    }
  sharing.amount = MIN ((guint64) MAX (cost, 0), sharing.whole);
  for (guint32 exit = list->first; exit < list->end; exit++)
    {
      gint64 *left = &get_exit_costs (self, exit)[metric];
      gint64 share = cg_sharing_take (&sharing, MAX (*left, 0));

      self->shares.data[(gsize) (exit - list->first) * self->n_metrics + metric] = share;
      *left -= share;
    }
  if (has_negatives)
    {
      gint64 rest = cost - (gint64) sharing.amount;

      self->shares.data[metric] = add_saturated (self->shares.data[metric], rest);
      *own = add_saturated (*own, -MAX (rest, -G_MAXINT64));
    }
  self->draft.is_estimated |= sharing.has_guessed || has_negatives;
}

/* Replaces a call to a hidden function by its share of that function's exits. */
static void
pass_through (Hider *self, guint32 row)
{
  CgLineCost line = self->draft.rows.data[row];
  ExitList *list = &self->lists[line.callee];
  gint64 row_calls = MAX (self->draft.calls.data[row], 0);

  self->n_shares += (guint64) (list->end - list->first) * self->n_metrics;
  cg_vec_extend (&self->shares, (gsize) (list->end - list->first) * self->n_metrics, 0);
  for (guint metric = 0; metric < self->n_metrics; metric++)
    take_shares (self, list, metric, self->draft.costs[metric][row]);

  for (guint32 exit = list->first; exit < list->end; exit++)
    {
      const gint64 *shares = self->shares.data + (gsize) (exit - list->first) * self->n_metrics;
      gint64 calls = row_calls > 0
                         ? (__int128) self->exits.data[exit].calls * row_calls / list->calls_left
                         : 0;
      gboolean has_cost = FALSE;

      for (guint metric = 0; metric < self->n_metrics; metric++)
        has_cost |= shares[metric] != 0;
      self->exits.data[exit].calls -= calls;
      line.callee = self->exits.data[exit].callee;
      if (has_cost || calls > 0)
        add_row (self, line, calls, shares);
    }
  list->calls_left -= row_calls;
}

static void
add_function (Hider *self, CgFunctionId function, gint64 *costs)
{
  const CgGraphDraft *draft = &self->draft;

  if (self->hidden[function])
    self->lists[function].first = append_exit (self, function, CG_NONE);
  CG_FOR_EACH_OWN_ROW (row, draft, function)
    {
      CgLineCost line = draft->rows.data[row];

      for (guint metric = 0; metric < self->n_metrics; metric++)
        costs[metric] = draft->costs[metric][row];
      if (is_back_call (self, row))
        keep_back_call (self, row, costs);
      else if (line.callee == CG_NONE || !self->hidden[line.callee])
        add_row (self, line, draft->calls.data[row], costs);
      else if (self->n_shares <= MAX_SHARES)
        pass_through (self, row);
    }
}

/* What no caller took stays with the hidden function, as the outermost frame of its stacks. */
static void
keep_uncalled_costs (Hider *self)
{
  for (CgFunctionId function = 0; function < self->draft.graph->n_functions; function++)
    for (guint metric = 0; metric < self->n_metrics && self->lists[function].end > 0; metric++)
      if (get_exit_costs (self, self->lists[function].first)[metric] != 0)
        {
          cg_graph_draft_emit (&self->draft, self->table, (CgLineCost){ function, CG_NONE }, 0,
                               get_exit_costs (self, self->lists[function].first));
          break;
        }
}

static void
hider_clear (Hider *self)
{
  cg_graph_draft_clear (&self->draft);
  if (self->table != NULL)
    cg_line_costs_clear (self->table);
  g_free (self->table);
  g_free (self->lists);
  cg_vec_clear (&self->exits);
  cg_vec_clear (&self->exit_costs);
  g_free (self->latest_exits);
  cg_vec_clear (&self->shares);
  g_free (self->visible_callers);
  g_free (self->visible_callees);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Hider, hider_clear)

CgCallGraph *
cg_graph_hide (const CgCallGraph *graph, const guint8 *hidden, GCancellable *cancellable,
               GError **error)
{
  g_autofree gint64 *costs = g_new0 (gint64, graph->n_metrics);
  g_auto (Hider) self = {
    .hidden = hidden,
    .n_metrics = graph->n_metrics,
    .table = g_new0 (CgLineCosts, 1),
    .lists = cg_bulk_new0 (ExitList, graph->n_functions),
    .latest_exits = cg_bulk_new_ids (graph->n_functions),
    .visible_callers = cg_bulk_new_ids (graph->n_functions),
    .visible_callees = cg_bulk_new_ids (graph->n_functions),
  };

  if (!cg_graph_draft_init (&self.draft, graph, error))
    return NULL;
  for (guint32 unit = 0; unit < graph->n_units; unit++)
    cg_graph_draft_unroll (&self.draft, unit,
                           &(CgIds){ &(CgFunctionId){ choose_root (&self, unit) }, 1 });
  cg_graph_draft_sum_forest (&self.draft);
  find_visible_neighbours (&self);
  redirect_entries (&self);

  for (guint32 unit = 0; unit < graph->n_units && !cg_is_cancelled_at (cancellable, unit); unit++)
    for (guint32 i = graph->first_member[unit + 1]; i-- > graph->first_member[unit];)
      add_function (&self, self.draft.order[i], costs);
  if (self.n_shares > MAX_SHARES)
    {
      cg_fail (error, CG_ERROR_FAILED,
               _ ("Too many calls lead through the hidden functions; hide fewer of them"));
      return NULL;
    }
  keep_uncalled_costs (&self);
  return cg_graph_draft_finish (&self.draft, g_steal_pointer (&self.table), cancellable, error);
}
