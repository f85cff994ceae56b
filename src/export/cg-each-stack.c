#include "export/cg-each-stack.h"

#include "analysis/cg-estimate.h"
#include "analysis/cg-stacks.h"

typedef struct
{
  CgMerged *merged;
  CgStackFunc visit;
  gpointer data;
  CgExportedStack stack;
  gboolean is_stopped;
} Walk;

static void
set_frame (Walk *self, gsize depth, CgFunctionId function)
{
  self->stack.n_shared = MIN (self->stack.n_shared, depth);
  self->stack.path.len = depth;
  cg_vec_push (&self->stack.path, function);
}

static void
emit (Walk *self)
{
  gboolean has_cost = FALSE;

  for (guint metric = 0; metric < self->merged->metrics.list.len; metric++)
    has_cost |=
        self->stack.costs[CG_AFTER][metric] != 0 || self->stack.costs[CG_BEFORE][metric] != 0;
  if (!has_cost || self->is_stopped)
    return;
  self->is_stopped = !self->visit (&self->stack, self->data);
  self->stack.n_shared = self->stack.path.len;
}

static void
walk_stacks (Walk *self)
{
  const CgStacks *stacks = self->merged->stacks;
  g_auto (CgIds) ends = { 0 };

  for (guint32 node = 0; node < stacks->n_nodes && !self->is_stopped; node++)
    {
      while (ends.len > 0 && cg_vec_last (&ends) <= node)
        ends.len--;
      set_frame (self, ends.len, stacks->functions[node]);
      cg_vec_push (&ends, stacks->ends[node]);
      if (stacks->first_leaves[node + 1] == stacks->first_leaves[node])
        continue;
      for (CgSide side = 0; side < self->merged->n_sides; side++)
        for (guint metric = 0; metric < self->merged->metrics.list.len; metric++)
          self->stack.costs[side][metric] =
              cg_stacks_get_leaf_cost (self->merged, side, metric, stacks->first_leaves[node]);
      emit (self);
    }
}

typedef struct
{
  CgRows *rows;
  guint32 next;
  gint64 *rest; /* by side and metric: the parent's cost that has not been written yet */
} Level;

/* Writing what is left of each row last makes up for rounding too, so the totals are exact. */
static void
walk_estimate (Walk *self, guint cut_metric)
{
  CgMerged *merged = self->merged;
  gsize n_metrics = merged->metrics.list.len;
  double least = MAX (CG_ESTIMATE_CUT_OFF * cg_merged_get_whole (merged, CG_NET, cut_metric), 1);
  CG_VEC (Level) levels = { 0 };

  cg_vec_push (&levels, (Level){ cg_top_down_new (merged), 0, g_new (gint64, 2 * n_metrics) });
  for (gsize i = 0; i < 2 * n_metrics; i++)
    levels.data[0].rest[i] = cg_merged_get_total (merged, i / n_metrics, i % n_metrics);

  while (levels.len > 0)
    {
      Level *level = &cg_vec_last (&levels);
      guint32 row = level->next++;
      gboolean has_children;
      gint64 *rest;

      if (row >= level->rows->n || self->is_stopped)
        {
          set_frame (self, levels.len - 1, CG_NONE);
          memcpy (self->stack.costs[CG_AFTER], level->rest, 2 * n_metrics * sizeof (gint64));
          emit (self);
          cg_rows_unref (level->rows);
          g_free (level->rest);
          levels.len--;
          continue;
        }
      if (level->rows->is_estimated && cg_rows_get_spans (level->rows, cut_metric)[row] < least)
        continue;

      has_children = (level->rows->flags[row] & CG_ROW_HAS_CHILDREN) != 0;
      rest = g_new (gint64, 2 * n_metrics);
      for (gsize i = 0; i < 2 * n_metrics; i++)
        {
          gint64 inclusive =
              cg_rows_get (level->rows, row, CG_INCLUSIVE, i / n_metrics, i % n_metrics);
          gint64 own = cg_rows_get (level->rows, row, CG_SELF, i / n_metrics, i % n_metrics);

          self->stack.costs[CG_AFTER][i] = own;
          rest[i] = inclusive - own;
          level->rest[i] -= has_children ? inclusive : own;
        }
      set_frame (self, levels.len - 1, level->rows->functions[row]);
      emit (self);
      if (has_children)
        {
          CgRows *children = cg_rows_expand (level->rows, row);

          cg_vec_push (&levels, (Level){ children, 0, rest });
        }
      else
        g_free (rest);
    }
  cg_vec_clear (&levels);
}

void
cg_each_stack (const CgExport *export, CgStackFunc visit, gpointer data)
{
  gsize n_metrics = export->merged->metrics.list.len;
  g_autofree gint64 *costs = g_new0 (gint64, 2 * n_metrics);
  Walk self = { export->merged, visit, data, { .costs = { costs, costs + n_metrics } } };

  if (export->merged->is_graph)
    walk_estimate (&self, export->metric);
  else
    walk_stacks (&self);
  cg_vec_clear (&self.stack.path);
}
