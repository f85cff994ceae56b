/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Focus keeps the part of each row's cost that lies on stacks with a marked function. That part
 * is "held" if the marked function is the row's own or one of its callers, and "bound" if the
 * cost has yet to reach a marked function among the callees.
 *
 * One pass from the callers to the callees finds the held costs, and one pass back finds the
 * bound ones. Both divide costs in whole numbers, so what enters a function still equals what
 * leaves it. */

#include "analysis/call-graph/cg-graph-focus.h"

#include "analysis/call-graph/cg-graph-draft.h"
#include "analysis/call-graph/cg-sharing.h"
#include "base/cg-cancel.h"

#include <math.h>

typedef unsigned __int128 Sum;

typedef struct
{
  CgGraphDraft draft;
  const guint8 *marked;
  guint8 *is_held; /* by function: it is marked, or lies below a marked member of its cycle */
  CgIds leaving;   /* the rows of the current unit, without the calls within it */
  CgIds entering;  /* the calls into that unit */

  /* The rest is about the current metric. */
  const gint64 *costs;
  gint64 *held; /* by row */
  gint64 *bound;
  guint64 *unit_rests;  /* what enters a unit and is not held yet */
  guint64 *unit_bounds; /* how much of that is bound for a member */
} Focus;

static guint64
get_positive_cost (const Focus *self, guint32 row)
{
  return MAX (self->costs[row], 0);
}

static guint64
get_unheld_cost (const Focus *self, guint32 row)
{
  return get_positive_cost (self, row) - MAX (self->held[row], 0);
}

static guint64
clamp_sum (Sum sum)
{
  return MIN (sum, G_MAXINT64);
}

static void
list_rows (Focus *self, guint32 unit)
{
  const CgGraphDraft *draft = &self->draft;

  self->leaving.len = self->entering.len = 0;
  for (guint32 i = draft->graph->first_member[unit]; i < draft->graph->first_member[unit + 1]; i++)
    {
      CG_FOR_EACH_OWN_ROW (row, draft, draft->order[i])
        if (!cg_graph_draft_is_inner (draft, row))
          cg_vec_push (&self->leaving, row);
      CG_FOR_EACH_ENTERING_ROW (row, draft, draft->order[i])
        if (!cg_graph_draft_is_inner (draft, row))
          cg_vec_push (&self->entering, row);
    }
}

static void
unroll (Focus *self, guint32 unit, CgIds *roots)
{
  CgGraphDraft *draft = &self->draft;
  const CgCallGraph *graph = draft->graph;
  double cost;

  roots->len = 0;
  for (guint32 i = graph->first_member[unit]; i < graph->first_member[unit + 1]; i++)
    if (cg_graph_draft_is_entry (draft, graph->members[i], &cost))
      cg_vec_push (roots, graph->members[i]);
  if (roots->len == 0)
    cg_vec_push (roots, graph->members[graph->first_member[unit]]);
  cg_graph_draft_unroll (draft, unit, roots);

  for (guint32 i = graph->first_member[unit]; i < graph->first_member[unit + 1]; i++)
    {
      CgFunctionId member = draft->order[i];
      guint32 parent_row = draft->parent_rows[member];

      self->is_held[member] =
          self->marked[member]
          || (parent_row != CG_NONE && self->is_held[draft->rows.data[parent_row].function]);
      /* A marked member is sure to be on all stacks through its cycle only if it is the cycle's
       * one entry. Otherwise the result is a guess. */
      if (self->marked[member] && (parent_row != CG_NONE || roots->len > 1))
        draft->is_estimated = TRUE;
    }
}

/* Adds @amount to the held costs of the unit's rows, in proportion to what each has not held
 * yet. */
static void
hold (Focus *self, guint64 amount)
{
  CgSharing sharing = { 0 };

  for (gsize i = 0; i < self->leaving.len; i++)
    sharing.whole += get_unheld_cost (self, self->leaving.data[i]);
  sharing.amount = MIN (amount, sharing.whole);
  for (gsize i = 0; i < self->leaving.len; i++)
    self->held[self->leaving.data[i]] +=
        cg_sharing_take (&sharing, get_unheld_cost (self, self->leaving.data[i]));
  self->draft.is_estimated |= sharing.has_guessed;
}

/* A negative cost cannot be divided in proportion. It is held whole if most of its unit's cost
 * is held, or if the row's function is held or its callee is marked. */
static void
hold_negative_costs (Focus *self, gboolean is_mostly_held)
{
  for (gsize i = 0; i < self->leaving.len; i++)
    {
      guint32 row = self->leaving.data[i];
      const CgLineCost *line = &self->draft.rows.data[row];

      if (self->costs[row] >= 0)
        continue;
      self->draft.is_estimated = TRUE;
      if (is_mostly_held || self->is_held[line->function]
          || (line->callee != CG_NONE && self->marked[line->callee]))
        self->held[row] = self->costs[row];
    }
}

/* Finds the held costs of a unit's rows. All its callers must have been done already. */
static void
find_held (Focus *self, guint32 unit)
{
  const CgLineCost *rows = self->draft.rows.data;
  Sum weight = 0;
  Sum from_above = 0;
  Sum direct = 0;     /* the cost of calls that go straight to a marked member */
  Sum of_members = 0; /* what marked members hold apart from `from_above` */
  gboolean has_marked_member = FALSE;

  for (gsize i = 0; i < self->entering.len; i++)
    {
      guint32 row = self->entering.data[i];

      from_above += MAX (self->held[row], 0);
      if (self->marked[rows[row].callee])
        direct += self->bound[row] = get_unheld_cost (self, row);
    }
  for (gsize i = 0; i < self->leaving.len; i++)
    {
      weight += get_positive_cost (self, self->leaving.data[i]);
      has_marked_member |= self->is_held[rows[self->leaving.data[i]].function];
    }

  for (gsize i = 0; i < self->leaving.len && has_marked_member; i++)
    if (self->is_held[rows[self->leaving.data[i]].function])
      of_members += self->held[self->leaving.data[i]] =
          get_positive_cost (self, self->leaving.data[i]);
  from_above = MIN (from_above, weight);
  direct = MIN (direct, weight - from_above);
  if (weight > 0)
    {
      /* The marked members take their proportion of what came from above. */
      Sum overlap =
          MIN ((Sum) clamp_sum (from_above) * clamp_sum (of_members) / weight, of_members);

      of_members -= overlap;
      hold (self,
            clamp_sum (from_above - overlap + (direct > of_members ? direct - of_members : 0)));
    }
  hold_negative_costs (self, from_above * 2 > weight);

  self->unit_rests[unit] = clamp_sum (weight - from_above - direct);
  self->unit_bounds[unit] = of_members > direct ? clamp_sum (of_members - direct) : 0;
}

/* Finds the bound costs of the calls into a unit. All its callees must have been done already.
 * Any bound cost that no call takes belongs to stacks that start in the unit. */
static void
find_bound (Focus *self, guint32 unit)
{
  const CgLineCost *rows = self->draft.rows.data;
  Sum amount = self->unit_bounds[unit];
  CgSharing sharing = { 0 };

  for (gsize i = 0; i < self->leaving.len; i++)
    amount += self->bound[self->leaving.data[i]];
  for (gsize i = 0; i < self->entering.len; i++)
    if (!self->marked[rows[self->entering.data[i]].callee])
      sharing.whole += get_unheld_cost (self, self->entering.data[i]);
  sharing.whole = MAX (sharing.whole, self->unit_rests[unit]);
  sharing.amount = clamp_sum (MIN (amount, sharing.whole));
  for (gsize i = 0; i < self->entering.len; i++)
    if (!self->marked[rows[self->entering.data[i]].callee])
      self->bound[self->entering.data[i]] =
          cg_sharing_take (&sharing, get_unheld_cost (self, self->entering.data[i]));
  self->draft.is_estimated |= sharing.has_guessed;
}

/* Replaces the draft's costs in one metric, and returns those that it had. */
static gint64 *
filter_metric (Focus *self, guint metric, gboolean excludes, GCancellable *cancellable)
{
  CgGraphDraft *draft = &self->draft;
  guint32 n_units = draft->graph->n_units;
  gint64 *costs = draft->costs[metric];
  g_autofree gint64 *bound = self->bound = cg_bulk_new0 (gint64, draft->rows.len);
  g_autofree guint64 *rests = cg_bulk_new0 (guint64, n_units);
  g_autofree guint64 *bounds = cg_bulk_new0 (guint64, n_units);

  self->unit_rests = rests;
  self->unit_bounds = bounds;
  self->costs = costs;
  draft->costs[metric] = self->held = cg_bulk_new0 (gint64, draft->rows.len);
  for (guint32 unit = n_units; unit-- > 0 && !cg_is_cancelled_at (cancellable, unit);)
    {
      list_rows (self, unit);
      find_held (self, unit);
    }
  for (guint32 unit = 0; unit < n_units && !cg_is_cancelled_at (cancellable, unit); unit++)
    {
      list_rows (self, unit);
      find_bound (self, unit);
    }
  for (gsize row = 0; row < draft->rows.len; row++)
    {
      gint64 kept = self->held[row] + bound[row];

      self->held[row] = excludes ? costs[row] - kept : kept;
    }
  return costs;
}

static gboolean
has_cost (const CgGraphDraft *draft, guint32 row)
{
  for (guint metric = 0; metric < draft->graph->n_metrics; metric++)
    if (draft->costs[metric][row] != 0)
      return TRUE;
  return FALSE;
}

/* Returns, for each function, the fraction of its cost in the first metric that the filter left.
 * It is -1 if none of the function's rows has a cost left in any metric. */
static double *
measure_functions (const CgGraphDraft *draft, const gint64 *old_costs)
{
  double *shares = cg_bulk_new (double, draft->graph->n_functions);

  for (CgFunctionId function = 0; function < draft->graph->n_functions; function++)
    {
      gboolean is_left = FALSE;
      double before = 0;
      double after = 0;

      CG_FOR_EACH_OWN_ROW (row, draft, function)
        {
          is_left |= has_cost (draft, row);
          before += fabs ((double) old_costs[row]);
          after += cg_graph_draft_is_inner (draft, row) ? 0 : fabs ((double) draft->costs[0][row]);
        }
      shares[function] = !is_left ? -1 : before > 0 ? after / before : 1;
    }
  return shares;
}

/* Makes the table of the rows that are left. Call counts shrink in proportion to the cost. */
static CgLineCosts *
collect_rows (const CgGraphDraft *draft, const gint64 *old_costs)
{
  CgLineCosts *table = g_new0 (CgLineCosts, 1);
  g_autofree double *shares = measure_functions (draft, old_costs);
  g_autofree gint64 *costs = g_new (gint64, draft->graph->n_metrics);

  for (guint32 row = 0; row < draft->rows.len; row++)
    {
      CgLineCost line = draft->rows.data[row];
      gint64 calls = draft->calls.data[row];
      double share = old_costs[row] != 0 ? (double) draft->costs[0][row] / old_costs[row]
                                         : shares[line.function];

      if (cg_graph_draft_is_inner (draft, row)
              ? shares[line.function] < 0 || shares[line.callee] < 0
              : !has_cost (draft, row))
        continue;
      for (guint metric = 0; metric < draft->graph->n_metrics; metric++)
        costs[metric] = draft->costs[metric][row];
      if (calls > 0 && share < 1)
        calls = MAX (llround (calls * share), 1);
      cg_graph_draft_emit (draft, table, line, calls, costs);
    }
  return table;
}

CgCallGraph *
cg_graph_focus (const CgCallGraph *graph, const guint8 *marked, gboolean excludes,
                GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *is_held = cg_bulk_new0 (guint8, graph->n_functions);
  g_autofree gint64 *old_costs = NULL;
  g_auto (CgIds) roots = { 0 };
  Focus self = { .marked = marked, .is_held = is_held };
  CgCallGraph *result;

  if (!cg_graph_draft_init (&self.draft, graph, error))
    return NULL;
  for (guint32 unit = 0; unit < graph->n_units; unit++)
    unroll (&self, unit, &roots);
  old_costs = filter_metric (&self, 0, excludes, cancellable);
  for (guint metric = 1; metric < graph->n_metrics; metric++)
    g_free (filter_metric (&self, metric, excludes, cancellable));

  /* If the filter breaks a cycle, the calls within it become ordinary ones, and need a cost. */
  cg_graph_draft_sum_forest (&self.draft);
  result = cg_graph_draft_finish (&self.draft, collect_rows (&self.draft, old_costs), cancellable,
                                  error);
  cg_graph_draft_clear (&self.draft);
  cg_vec_clear (&self.leaving);
  cg_vec_clear (&self.entering);
  return result;
}
