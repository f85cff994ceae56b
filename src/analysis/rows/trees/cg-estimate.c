/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/trees/cg-estimate.h"

#include "analysis/rows/cg-search.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/trees/cg-drift.h"
#include "base/containers/cg-map.h"

#include <math.h>

/* What all levels of one tree share. Reference counted. */
typedef struct
{
  CgDirection direction;
  guint n_sides;
  guint n_metrics;
  CgAggregate *aggregate; /* Each level holds a reference. */
  guint8
      *is_entered[2]; /* bottom-up, by side and cycle: whether a call with a cost leads into it */
  CgDrift drift;      /* in a comparison */
} Tree;

/* One side of one row. In a top-down tree its amounts are fractions of its unit's weight, and in
 * a bottom-up tree they are costs. */
typedef struct
{
  CgCycleLayout *layout; /* top-down, within a cycle that was entered further up; else NULL */
  guint32 position;
} Branch;

typedef CG_VEC (Branch) Branches;
typedef CG_VEC (double) Amounts;

typedef struct
{
  CgRowSet rows;
  Tree *tree;
  Branches branches; /* n_sides for each row */
  Amounts amounts;   /* n_metrics for each branch */
  gboolean is_root;
} Level;

/* A level that is still being built. */
typedef struct
{
  Tree *tree;
  CgMap rows;
  guint32 *root_rows; /* by function; the roots are so many that this takes the place of `rows` */
  CgIds functions;
  CgIds flags;
  Branches branches;
  Amounts amounts;
} Draft;

static const CgRowSetClass level_class;

/* Returns the number of the function's branch on that side. */
static gsize
draft_branch (Draft *draft, CgFunctionId function, CgSide side)
{
  guint32 row = draft->root_rows != NULL
                    ? MIN (draft->root_rows[function], draft->functions.len)
                    : cg_map_intern (&draft->rows, function, draft->functions.len);

  if (row == draft->functions.len)
    {
      if (draft->root_rows != NULL)
        draft->root_rows[function] = row;
      cg_vec_push (&draft->functions, function);
      cg_vec_push (&draft->flags, 0);
      cg_vec_extend (&draft->branches, draft->functions.len * draft->tree->n_sides, 0);
      cg_vec_extend (&draft->amounts, draft->branches.len * draft->tree->n_metrics, 0);
    }
  draft->flags.data[row] |= 1 << side;
  return (gsize) row * draft->tree->n_sides + side;
}

static double *
draft_amounts (Draft *draft, CgFunctionId function, CgSide side)
{
  gsize branch = draft_branch (draft, function, side);

  return draft->amounts.data + branch * draft->tree->n_metrics;
}

/* The roots of a bottom-up tree do without this, and so are shown sooner. */
static const CgCostFlow *
get_cost_flow (const Tree *tree, CgSide side)
{
  return &cg_aggregate_get_cost_flows (tree->aggregate)[side];
}

static guint8 *
find_entered_cycles (const CgCallGraph *graph)
{
  guint8 *is_entered = cg_bulk_new0 (guint8, graph->n_units);

  for (CgFunctionId function = 0; function < graph->n_functions; function++)
    if (cg_call_graph_is_in_cycle (graph, function))
      for (guint32 at = graph->first_in[function]; at < graph->first_in[function + 1]; at++)
        for (guint metric = 0; metric < graph->n_metrics; metric++)
          is_entered[graph->units[function]] |= graph->edge_costs[metric][graph->in_edges[at]] > 0;
  return is_entered;
}

static gboolean
branch_continues (const Tree *tree, CgSide side, CgFunctionId function, const Branch *branch)
{
  const CgCallGraph *graph = tree->aggregate->graphs[side];

  if (branch->layout != NULL
      && branch->layout->first_children[branch->position + 1]
             > branch->layout->first_children[branch->position])
    return TRUE;
  if (branch->layout == NULL && cg_call_graph_is_in_cycle (graph, function))
    return tree->direction == CG_TOP_DOWN || tree->is_entered[side][graph->units[function]];
  if (tree->direction == CG_BOTTOM_UP)
    {
      guint32 n_callers = graph->first_in[function + 1] - graph->first_in[function];

      return n_callers > 1
             || (n_callers == 1
                 && !cg_call_graph_is_inner (graph, graph->in_edges[graph->first_in[function]]));
    }
  for (guint32 edge = graph->first_out[function]; edge < graph->first_out[function + 1]; edge++)
    if (!cg_call_graph_is_inner (graph, edge))
      return TRUE;
  return FALSE;
}

static double
divide (double amount, double weight)
{
  return weight > 0 ? amount / weight : 0;
}

/* See cg-drift.h. Within a cycle, only the members beneath the row count. */
static double
get_drift (const Level *level, guint32 row, guint metric)
{
  const Tree *tree = level->tree;
  const CgCostFlow *after = get_cost_flow (tree, CG_AFTER);
  const Branch *branch = &level->branches.data[(gsize) row * tree->n_sides + CG_AFTER];
  CgFunctionId function = level->rows.functions[row];
  gsize at = (gsize) branch->position * tree->n_metrics + metric;

  if (branch->layout == NULL)
    return tree->drift.of_units[(gsize) after->graph->units[function] * tree->n_metrics + metric];
  return MIN (divide (branch->layout->extra[at] * cg_cost_flow_get_weight (after, function, metric),
                      branch->layout->inclusive[at]),
              CG_DRIFT_MAX);
}

static double
get_moved (CgRowSet *rows, guint32 row, guint metric)
{
  gint64 kept = MIN (cg_row_set_get (rows, row, CG_INCLUSIVE, CG_AFTER, metric),
                     cg_row_set_get (rows, row, CG_INCLUSIVE, CG_BEFORE, metric));

  if (kept <= 0 || !(rows->flags[row] & CG_ROW_HAS_CHILDREN))
    return 0;
  return round (kept * get_drift ((Level *) rows, row, metric));
}

/* A row whose own cost is unchanged stays listed if cost moved beneath it. */
static void
mark_moves (CgRowSet *rows)
{
  for (guint32 row = 0; row < rows->n; row++)
    for (guint metric = 0;
         metric < rows->aggregate->metrics.n_real && !(rows->flags[row] & CG_ROW_CHANGED); metric++)
      if (get_moved (rows, row, metric) > 0)
        rows->flags[row] |= CG_ROW_CHANGED;
}

static CgRowSet *
draft_finish (Draft *draft, CgAggregate *aggregate, gboolean is_root)
{
  Level *level = cg_row_set_new (&level_class, aggregate, draft->functions.len);
  Tree *tree = draft->tree;

  g_assert (level->rows.n == 0
            || (draft->functions.data != NULL && draft->flags.data != NULL
                && draft->branches.data != NULL));
  level->tree = g_atomic_rc_box_acquire (tree);
  level->branches = draft->branches;
  level->amounts = draft->amounts;
  level->is_root = is_root;
  level->rows.has_calls = FALSE;
  level->rows.is_estimated = TRUE;
  for (guint32 row = 0; row < level->rows.n; row++)
    {
      CgFunctionId function = level->rows.functions[row] = draft->functions.data[row];

      level->rows.flags[row] = draft->flags.data[row];
      for (CgSide side = 0; side < tree->n_sides; side++)
        {
          if (!(level->rows.flags[row] & 1 << side))
            continue;
          if (branch_continues (tree, side, function,
                                &level->branches.data[row * tree->n_sides + side]))
            level->rows.flags[row] |= CG_ROW_HAS_CHILDREN;
          if (cg_call_graph_is_in_cycle (tree->aggregate->graphs[side], function))
            level->rows.flags[row] |= CG_ROW_IN_CYCLE;
        }
    }
  cg_row_set_mark_changes (&level->rows, NULL);
  if (cg_aggregate_is_comparison (aggregate))
    mark_moves (&level->rows);

  cg_map_clear (&draft->rows);
  g_free (draft->root_rows);
  cg_vec_clear (&draft->functions);
  cg_vec_clear (&draft->flags);
  return &level->rows;
}

static void
add_callees (Draft *draft, CgSide side, CgFunctionId function, const Branch *branch,
             const double *shares)
{
  const CgCostFlow *cost_flow = get_cost_flow (draft->tree, side);
  const CgCallGraph *graph = cost_flow->graph;
  const double *drifts = side == CG_AFTER ? draft->tree->drift.of_functions : NULL;

  if (cg_call_graph_is_in_cycle (graph, function))
    {
      CgCycleLayout *layout = branch->layout != NULL
                                  ? g_atomic_rc_box_acquire (branch->layout)
                                  : cg_cycle_layout_new (cost_flow, function, drifts);

      for (guint32 position = layout->first_children[branch->position];
           position < layout->first_children[branch->position + 1]; position++)
        {
          gsize child = draft_branch (draft, layout->members[position], side);

          draft->branches.data[child] = (Branch){ g_atomic_rc_box_acquire (layout), position };
          memcpy (draft->amounts.data + child * cost_flow->n_metrics, shares,
                  cost_flow->n_metrics * sizeof *shares);
        }
      cg_cycle_layout_unref (layout);
    }

  for (guint32 edge = graph->first_out[function]; edge < graph->first_out[function + 1]; edge++)
    {
      double *child = cg_call_graph_is_inner (graph, edge)
                          ? NULL
                          : draft_amounts (draft, graph->callees[edge], side);

      for (guint metric = 0; metric < cost_flow->n_metrics && child != NULL; metric++)
        child[metric] = divide (shares[metric] * cg_cost_flow_get_flow (cost_flow, edge, metric),
                                cg_cost_flow_get_weight (cost_flow, graph->callees[edge], metric));
    }
}

/* A cycle is crossed in one step, from any member to the callers of all. */
static void
add_callers (Draft *draft, CgSide side, CgFunctionId function, const double *amounts)
{
  const CgCostFlow *cost_flow = get_cost_flow (draft->tree, side);
  const CgCallGraph *graph = cost_flow->graph;
  guint32 unit = graph->units[function];

  for (guint32 i = graph->first_member[unit]; i < graph->first_member[unit + 1]; i++)
    for (guint32 at = graph->first_in[graph->members[i]];
         at < graph->first_in[graph->members[i] + 1]; at++)
      {
        guint32 edge = graph->in_edges[at];
        double *child = cg_call_graph_is_inner (graph, edge)
                            ? NULL
                            : draft_amounts (draft, graph->callers[edge], side);

        for (guint metric = 0; metric < cost_flow->n_metrics && child != NULL; metric++)
          child[metric] +=
              divide (amounts[metric] * cg_cost_flow_get_flow (cost_flow, edge, metric),
                      cg_cost_flow_get_weight (cost_flow, function, metric));
      }
}

static CgRowSet *
expand (CgRowSet *rows, guint32 row)
{
  const Level *level = (Level *) rows;
  Draft draft = { level->tree };

  for (CgSide side = 0; side < level->tree->n_sides; side++)
    {
      gsize branch = (gsize) row * level->tree->n_sides + side;
      const double *amounts = level->amounts.data + branch * level->tree->n_metrics;

      if (!(level->rows.flags[row] & 1 << side))
        continue;
      if (level->tree->direction == CG_TOP_DOWN)
        add_callees (&draft, side, level->rows.functions[row], &level->branches.data[branch],
                     amounts);
      else
        add_callers (&draft, side, level->rows.functions[row], amounts);
    }
  return draft_finish (&draft, level->rows.aggregate, FALSE);
}

static gint64
round_cost (double cost)
{
  return llround (MIN (cost, 9.2e18));
}

static void
fill (CgRowSet *rows, CgValue value, CgSide side, guint metric, gint64 *column)
{
  const Level *level = (Level *) rows;
  const CgCallGraph *graph = rows->aggregate->graphs[side];
  const CgCostFlow *cost_flow =
      level->tree->direction == CG_TOP_DOWN ? get_cost_flow (level->tree, side) : NULL;

  for (guint32 row = 0; row < rows->n; row++)
    {
      gsize at = (gsize) row * level->tree->n_sides + side;
      const Branch *branch = &level->branches.data[at];
      double amount = level->amounts.data[at * graph->n_metrics + metric];
      gint64 self = graph->self[metric][rows->functions[row]];

      if (cost_flow == NULL)
        column[row] = level->is_root ? self : value == CG_INCLUSIVE ? round_cost (amount) : 0;
      else if (value == CG_SELF)
        column[row] = round_cost (amount * MAX (self, 0));
      else if (branch->layout != NULL)
        column[row] = round_cost (
            amount
            * branch->layout->inclusive[(gsize) branch->position * graph->n_metrics + metric]);
      else
        column[row] =
            round_cost (amount * cg_cost_flow_get_weight (cost_flow, rows->functions[row], metric));
    }
}

static gboolean
leads_to (CgRowSet *rows, guint32 row, const CgSearch *search)
{
  return search->reach[rows->functions[row]]
         & (((Level *) rows)->tree->direction == CG_TOP_DOWN ? CG_HIT_BELOW : CG_HIT_ABOVE);
}

static void
tree_clear (gpointer data)
{
  Tree *tree = data;

  for (CgSide side = 0; side < tree->n_sides; side++)
    g_free (tree->is_entered[side]);
  cg_drift_clear (&tree->drift);
}

static void
clear (CgRowSet *rows)
{
  Level *level = (Level *) rows;

  for (gsize i = 0; i < level->branches.len; i++)
    g_clear_pointer (&level->branches.data[i].layout, cg_cycle_layout_unref);
  cg_vec_clear (&level->branches);
  cg_vec_clear (&level->amounts);
  g_atomic_rc_box_release_full (level->tree, tree_clear);
}

static const CgRowSetClass level_class = { .size = sizeof (Level),
                                           .fill = fill,
                                           .get_moved = get_moved,
                                           .expand = expand,
                                           .leads_to = leads_to,
                                           .clear = clear };

static void
add_top_roots (Draft *draft, CgAggregate *aggregate, CgSide side)
{
  const CgCostFlow *cost_flow = get_cost_flow (draft->tree, side);

  for (guint32 unit = 0; unit < cost_flow->graph->n_units; unit++)
    for (guint metric = 0; metric < cost_flow->n_metrics; metric++)
      {
        double amount = cg_cost_flow_get_root (cost_flow, unit, metric);
        CgFunctionId entry = amount > 0 ? cg_call_graph_find_heaviest_member (
                                 cost_flow->graph, aggregate->profile_set, unit, metric)
                                        : CG_NONE;

        if (entry != CG_NONE)
          draft_amounts (draft, entry, side)[metric] =
              amount / cg_cost_flow_get_weight (cost_flow, entry, metric);
      }
}

static void
add_bottom_roots (Draft *draft, CgSide side)
{
  const CgCallGraph *graph = draft->tree->aggregate->graphs[side];

  for (CgFunctionId function = 0; function < graph->n_functions; function++)
    for (guint metric = 0; metric < draft->tree->n_metrics; metric++)
      if (graph->self[metric][function] != 0)
        draft_amounts (draft, function, side)[metric] = MAX (graph->self[metric][function], 0);
}

CgRowSet *
cg_estimate_new (CgAggregate *aggregate, CgDirection direction, GCancellable *cancellable)
{
  Draft draft = { NULL };
  CgRowSet *roots;

  /* Without calls there is nothing to estimate: each function is a root. */
  if (!cg_aggregate_has_estimated_trees (aggregate))
    return cg_function_table_new (aggregate, cancellable);

  draft.root_rows = cg_bulk_new_ids (aggregate->profile_set->functions.len);
  draft.tree = g_atomic_rc_box_new0 (Tree);
  *draft.tree = (Tree){ direction, aggregate->n_sides, aggregate->n_columns, aggregate };
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      if (direction == CG_BOTTOM_UP)
        draft.tree->is_entered[side] = find_entered_cycles (aggregate->graphs[side]);
      if (g_cancellable_is_cancelled (cancellable))
        continue;
      if (direction == CG_TOP_DOWN)
        add_top_roots (&draft, aggregate, side);
      else
        add_bottom_roots (&draft, side);
    }
  if (cg_aggregate_is_comparison (aggregate) && draft.functions.len > 0)
    cg_drift_init (&draft.tree->drift, cg_aggregate_get_cost_flows (aggregate), direction);
  roots = draft_finish (&draft, aggregate, TRUE);
  g_atomic_rc_box_release_full (draft.tree, tree_clear);
  return roots;
}
