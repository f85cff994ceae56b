/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/layout/cg-subgraph.h"

#include "analysis/rows/tables/cg-callers-callees.h"

/* Edges lighter than this share of the lightest node that may show would only make a tangle. */
#define MIN_EDGE_SHARE 0.25
#define MAX_EDGES_PER_NODE 4

typedef struct
{
  CgFunctionId function;
  CgDirection direction;
  guint level;
  double weight;
} Candidate;

typedef struct
{
  CgSubgraph *result;
  CgAggregate *aggregate;
  guint32 *function_rows;
  guint32 *function_nodes;
  const gint64 *spans;
  double least;
  CG_VEC (Candidate) candidates;
} Builder;

/* A call within a cycle has no cost, so it is weighed by the function at its far end. */
static double
weigh (const Builder *self, CgRowSet *neighbours, guint32 row)
{
  if (neighbours->flags[row] & CG_ROW_NO_TOTAL)
    return self->spans[self->function_rows[neighbours->functions[row]]];
  return cg_row_set_get_spans (neighbours, self->result->metric)[row];
}

static void
offer_neighbours (Builder *self, Candidate from, GCancellable *cancellable)
{
  g_autoptr (CgRowSet) neighbours =
      cg_callers_callees_new (self->aggregate, from.function, from.direction, cancellable);

  for (guint32 row = 0; row < neighbours->n; row++)
    {
      double weight = weigh (self, neighbours, row);

      if (weight >= self->least || (from.level == 0 && (neighbours->flags[row] & CG_ROW_NO_TOTAL)))
        cg_vec_push (&self->candidates, (Candidate){ neighbours->functions[row], from.direction,
                                                     from.level + 1, MIN (weight, from.weight) });
    }
}

static void
add_node (Builder *self, CgFunctionId function)
{
  self->function_nodes[function] = self->result->nodes.len;
  cg_vec_push (&self->result->nodes,
               (CgGraphNode){ self->function_rows[function],
                              self->aggregate->model->find_cycle (self->aggregate, 0, function) });
}

static void
add_heaviest (Builder *self, CgSubgraphLimits limits, GCancellable *cancellable)
{
  while (self->candidates.len > 0 && self->result->nodes.len < limits.max_nodes
         && !g_cancellable_is_cancelled (cancellable))
    {
      Candidate *best = self->candidates.data;
      Candidate taken;

      for (gsize i = 1; i < self->candidates.len; i++)
        if (self->candidates.data[i].weight > best->weight)
          best = &self->candidates.data[i];
      taken = *best;
      *best = self->candidates.data[--self->candidates.len];
      if (self->function_nodes[taken.function] != CG_NONE)
        continue;
      add_node (self, taken.function);
      if (taken.level < limits.n_levels)
        offer_neighbours (self, taken, cancellable);
    }
}

static int
compare_edges (const void *a, const void *b)
{
  return CG_COMPARE (((const CgGraphEdge *) b)->span, ((const CgGraphEdge *) a)->span);
}

static void
add_edges (Builder *self, GCancellable *cancellable)
{
  CgSubgraph *result = self->result;

  for (guint32 caller = 0; caller < result->nodes.len && !g_cancellable_is_cancelled (cancellable);
       caller++)
    {
      g_autoptr (CgRowSet) callees = cg_callers_callees_new (
          self->aggregate, cg_subgraph_get_function (result, caller), CG_TOP_DOWN, cancellable);

      for (guint32 row = 0; row < callees->n; row++)
        {
          CgGraphEdge edge = {
            caller,
            self->function_nodes[callees->functions[row]],
            cg_row_set_get (callees, row, CG_INCLUSIVE, CG_NET, result->metric),
            cg_row_set_get_spans (callees, result->metric)[row],
            cg_row_set_get (callees, row, CG_CALLS, CG_NET, 0),
            !(callees->flags[row] & CG_ROW_NO_TOTAL),
          };

          if (edge.callee != CG_NONE
              && (!edge.has_cost || edge.span >= self->least * MIN_EDGE_SHARE))
            cg_vec_push (&result->edges, edge);
        }
    }
  if (result->edges.len > result->nodes.len * MAX_EDGES_PER_NODE)
    {
      qsort (result->edges.data, result->edges.len, sizeof (CgGraphEdge), compare_edges);
      result->edges.len = result->nodes.len * MAX_EDGES_PER_NODE;
    }
}

CgSubgraph *
cg_subgraph_new (CgRowSet *functions, CgFunctionId centre, guint metric, CgSubgraphLimits limits,
                 GCancellable *cancellable)
{
  CgAggregate *aggregate = functions->aggregate;
  g_autofree guint32 *function_rows = cg_bulk_new_ids (aggregate->profile_set->functions.len);
  g_autofree guint32 *function_nodes = cg_bulk_new_ids (aggregate->profile_set->functions.len);
  Builder self = { g_new0 (CgSubgraph, 1), aggregate, function_rows, function_nodes,
                   cg_row_set_get_spans (functions, metric) };

  *self.result = (CgSubgraph){ cg_row_set_ref (functions), metric };
  for (guint32 row = 0; row < functions->n; row++)
    function_rows[functions->functions[row]] = row;

  if (centre == CG_NONE)
    {
      self.least = MAX (limits.min_share * cg_aggregate_get_whole (aggregate, CG_NET, metric), 1);
      for (guint32 row = 0; row < functions->n; row++)
        if (self.spans[row] >= self.least)
          cg_vec_push (&self.candidates,
                       (Candidate){ functions->functions[row], .level = limits.n_levels,
                                    .weight = self.spans[row] });
    }
  else if (function_rows[centre] != CG_NONE)
    {
      self.least = limits.min_share * self.spans[function_rows[centre]];
      add_node (&self, centre);
      offer_neighbours (&self, (Candidate){ centre, CG_BOTTOM_UP, 0, G_MAXDOUBLE }, cancellable);
      offer_neighbours (&self, (Candidate){ centre, CG_TOP_DOWN, 0, G_MAXDOUBLE }, cancellable);
    }
  add_heaviest (&self, limits, cancellable);
  add_edges (&self, cancellable);
  cg_vec_clear (&self.candidates);
  return self.result;
}

void
cg_subgraph_free (CgSubgraph *subgraph)
{
  cg_row_set_unref (subgraph->functions);
  cg_vec_clear (&subgraph->nodes);
  cg_vec_clear (&subgraph->edges);
  g_free (subgraph);
}
