/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/code/cg-stack-lines.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "base/containers/cg-map.h"
#include "model/cg-units.h"

static CgStackId
find_costliest_stack (const CgAggregate *aggregate, CgSide side, guint32 node, guint metric)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];
  CgStackId costliest = CG_NONE;
  guint64 most = 0;

  for (CgStackId stack = 0; stack < side_data->profile->stacks.len; stack++)
    if (side_data->stack_costs.is_used[stack]
        && aggregate->call_tree->stack_nodes[side][stack] == node)
      {
        guint64 cost = cg_magnitude (cg_aggregate_weigh (
            aggregate, side, metric, real,
            cg_costs_get (&side_data->stack_costs.costs, side_data->columns[real], stack)));

        if (costliest == CG_NONE || cost > most)
          {
            costliest = stack;
            most = cost;
          }
      }
  return costliest;
}

static gboolean
find_in_stacks (const CgAggregate *aggregate, CgSide side, const CgIds *path, guint metric,
                CgLine *lines)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];
  const CgProfile *profile = cg_aggregate_side_get_shown (side_data);
  guint32 node = cg_call_tree_find_node (aggregate->call_tree, path);
  CgStackId stack =
      node != CG_NONE ? find_costliest_stack (aggregate, side, node, metric) : CG_NONE;
  gsize depth = path->len;

  for (CgSiteId site = stack != CG_NONE ? profile->stacks.data[stack].site : CG_NONE;
       site != CG_NONE; site = profile->sites.data[site].parent)
    {
      const CgFrame *frame = &profile->frames.data[profile->sites.data[site].frame];

      for (guint32 i = frame->n_symbols; i-- > 0 && depth > 0;)
        {
          const CgSymbol *symbol = &cg_profile_get_symbols (profile, frame)[i];

          if (cg_symbol_is_shown (aggregate, side_data, symbol)
              && side_data->joined[symbol->function] == path->data[depth - 1])
            lines[--depth] = (CgLine){ cg_profile_string (profile, symbol->file), symbol->line };
        }
    }
  return stack != CG_NONE;
}

static gboolean
find_in_graph (const CgAggregate *aggregate, CgSide side, const CgIds *path, guint metric,
               CgLine *lines)
{
  const CgGraphLines *rows = &aggregate->graphs[side]->lines;
  g_autofree guint64 *most = g_new0 (guint64, path->len);
  g_auto (CgMap) depths = { 0 }; /* by caller and callee */
  gboolean is_found = FALSE;

  for (gsize depth = 0; depth < path->len; depth++)
    cg_map_set (
        &depths,
        cg_pair (path->data[depth], depth + 1 < path->len ? path->data[depth + 1] : CG_NONE),
        depth);
  for (gsize i = 0; i < cg_graph_lines_count (rows); i++)
    {
      CgLineCost row = cg_graph_lines_get (rows, i);
      guint32 depth = cg_map_get (&depths, cg_pair (row.function, row.callee));
      guint64 cost;

      if (depth == CG_NONE || !cg_graph_lines_has (rows, i))
        continue;
      cost = cg_magnitude (cg_aggregate_weigh (aggregate, side, metric, real,
                                               cg_graph_lines_get_cost (rows, i, real)));
      if (cost >= most[depth])
        {
          lines[depth] =
              (CgLine){ cg_profile_string (aggregate->sides[side].profile, row.file), row.line };
          most[depth] = cost;
          is_found = TRUE;
        }
    }
  return is_found;
}

CgLine *
cg_stack_lines_find (const CgAggregate *aggregate, const CgIds *path, guint metric)
{
  CgLine *lines = cg_bulk_new0 (CgLine, path->len);
  gboolean is_found = path->len == 0;

  for (CgSide side = 0; side < aggregate->n_sides && !is_found; side++)
    is_found = aggregate->sides[side].profile->evidence == CG_EVIDENCE_CALL_GRAPH
                   ? find_in_graph (aggregate, side, path, metric, lines)
                   : find_in_stacks (aggregate, side, path, metric, lines);
  return lines;
}
