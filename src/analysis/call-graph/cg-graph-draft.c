/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/call-graph/cg-graph-draft.h"

#include "base/containers/cg-buckets.h"

static void
index_rows (CgGraphDraft *draft)
{
  g_autofree guint32 *keys = cg_bulk_new (guint32, draft->rows.len);

  for (gsize row = 0; row < draft->rows.len; row++)
    keys[row] = draft->rows.data[row].function;
  draft->own =
      cg_buckets_sort (keys, draft->rows.len, draft->graph->n_functions, &draft->first_own);
  for (gsize row = 0; row < draft->rows.len; row++)
    keys[row] = draft->rows.data[row].callee;
  draft->entering =
      cg_buckets_sort (keys, draft->rows.len, draft->graph->n_functions, &draft->first_entering);
}

gboolean
cg_graph_draft_init (CgGraphDraft *draft, const CgCallGraph *graph, GError **error)
{
  const CgGraphLines *lines = &graph->lines;

  /* The table that a filter emits holds the costs again, in lists that may be half empty. */
  if (!cg_columns_can_take (graph->n_metrics, 3 * cg_graph_lines_count (lines), error))
    return FALSE;
  *draft = (CgGraphDraft){ .graph = graph,
                           .costs = g_new0 (gint64 *, graph->n_metrics + 1),
                           .is_estimated = graph->is_estimated,
                           .order = cg_bulk_new (CgFunctionId, graph->n_functions),
                           .parent_rows = cg_bulk_new_ids (graph->n_functions) };
  for (guint metric = 0; metric < graph->n_metrics; metric++)
    draft->costs[metric] = cg_bulk_new0 (gint64, cg_graph_lines_count (lines));
  for (gsize i = 0; i < cg_graph_lines_count (lines); i++)
    {
      guint32 row = draft->rows.len;

      if (!cg_graph_lines_has (lines, i))
        continue;
      cg_vec_push (&draft->rows, cg_graph_lines_get (lines, i));
      cg_vec_push (&draft->calls, cg_graph_lines_get_calls (lines, i));
      for (guint metric = 0; metric < graph->n_metrics && !cg_graph_draft_is_inner (draft, row);
           metric++)
        draft->costs[metric][row] = cg_graph_lines_get_cost (lines, i, metric);
    }
  index_rows (draft);
  return TRUE;
}

void
cg_graph_draft_clear (CgGraphDraft *draft)
{
  cg_vec_clear (&draft->rows);
  cg_vec_clear (&draft->calls);
  cg_columns_free (draft->costs);
  g_free (draft->first_own);
  g_free (draft->own);
  g_free (draft->first_entering);
  g_free (draft->entering);
  g_free (draft->order);
  g_free (draft->parent_rows);
}

gboolean
cg_graph_draft_is_entry (const CgGraphDraft *draft, CgFunctionId function, double *cost)
{
  gboolean is_entry = FALSE;

  *cost = 0;
  CG_FOR_EACH_ENTERING_ROW (row, draft, function)
    if (!cg_graph_draft_is_inner (draft, row))
      {
        is_entry = TRUE;
        *cost += draft->costs[0][row];
      }
  return is_entry;
}

void
cg_graph_draft_unroll (CgGraphDraft *draft, guint32 unit, const CgIds *roots)
{
  const guint32 root_mark = CG_NONE - 1;
  CgFunctionId *order = draft->order + draft->graph->first_member[unit];
  guint32 n_reached = 0;

  for (gsize i = 0; i < roots->len; i++)
    {
      order[n_reached++] = roots->data[i];
      draft->parent_rows[roots->data[i]] = root_mark;
    }
  /* Every member of a cycle can be reached from every other, so this visits them all. */
  for (guint32 i = 0; i < n_reached; i++)
    CG_FOR_EACH_OWN_ROW (row, draft, order[i])
      {
        CgFunctionId callee = draft->rows.data[row].callee;

        if (cg_graph_draft_is_inner (draft, row) && draft->parent_rows[callee] == CG_NONE)
          {
            draft->parent_rows[callee] = row;
            order[n_reached++] = callee;
          }
      }
  for (gsize i = 0; i < roots->len; i++)
    draft->parent_rows[roots->data[i]] = CG_NONE;
}

void
cg_graph_draft_sum_forest (CgGraphDraft *draft)
{
  for (guint32 i = draft->graph->n_functions; i-- > 0;)
    {
      CgFunctionId function = draft->order[i];
      guint32 parent_row = draft->parent_rows[function];

      for (guint metric = 0; metric < draft->graph->n_metrics && parent_row != CG_NONE; metric++)
        {
          __int128 sum = 0;

          CG_FOR_EACH_OWN_ROW (row, draft, function)
            sum += draft->costs[metric][row];
          draft->costs[metric][parent_row] = cg_call_graph_cap (draft->graph, metric, sum);
        }
    }
}

void
cg_graph_draft_emit (const CgGraphDraft *draft, CgLineCosts *table, CgLineCost row, gint64 calls,
                     const gint64 *costs)
{
  for (guint metric = 0; metric < draft->graph->n_metrics; metric++)
    cg_costs_add (&table->values, metric, table->rows.len, costs[metric]);
  cg_vec_push (&table->rows, row);
  cg_vec_push (&table->calls, calls);
}

CgCallGraph *
cg_graph_draft_finish (const CgGraphDraft *draft, CgLineCosts *table, GCancellable *cancellable,
                       GError **error)
{
  CgCallGraph *graph = cg_call_graph_new_from_lines (
      (CgGraphLines){ .table = table, .own_table = table }, draft->graph->n_functions,
      draft->graph->n_metrics, cancellable, error);

  if (graph != NULL)
    {
      graph->is_estimated = draft->is_estimated;
      graph->has_calls = draft->graph->has_calls;
    }
  return graph;
}
