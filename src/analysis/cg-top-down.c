#include "analysis/cg-estimate.h"
#include "analysis/cg-search.h"
#include "analysis/cg-stacks.h"

typedef struct
{
  CgRows rows;
  guint32 *nodes;
} Level;

static CgRows *level_new (CgMerged *merged, guint32 first, guint32 end);

static void
fill (CgRows *rows, CgValue value, CgSide side, guint metric, gint64 *column)
{
  const CgStacks *stacks = rows->merged->stacks;
  const gint64 *sums = stacks->sums[side][metric];

  for (guint32 row = 0; row < rows->n; row++)
    {
      guint32 node = ((Level *) rows)->nodes[row];

      column[row] = value == CG_SELF        ? cg_stacks_get_self (stacks, sums, node)
                    : value == CG_INCLUSIVE ? cg_stacks_get_inclusive (stacks, sums, node)
                                            : cg_stacks_get_calls (stacks, side, node);
    }
}

static void
fill_sums (CgRows *rows, const gint64 *sums, gint64 *column)
{
  for (guint32 row = 0; row < rows->n; row++)
    column[row] =
        cg_stacks_get_inclusive (rows->merged->stacks, sums, ((Level *) rows)->nodes[row]);
}

static CgRows *
expand (CgRows *rows, guint32 row)
{
  guint32 node = ((Level *) rows)->nodes[row];

  return level_new (rows->merged, node + 1, rows->merged->stacks->ends[node]);
}

static const CgCallStats *
get_stats (CgRows *rows, guint32 row, CgSide side)
{
  const CgCallStats *stats = rows->merged->stacks->stats[side];

  return stats != NULL ? &stats[((Level *) rows)->nodes[row]] : NULL;
}

static gboolean
leads_to (CgRows *rows, guint32 row, const CgSearch *search)
{
  return search->reach[((Level *) rows)->nodes[row]] & CG_HIT_BELOW;
}

static void
clear (CgRows *rows)
{
  g_free (((Level *) rows)->nodes);
}

static const CgRowsClass level_class = { .size = sizeof (Level),
                                         .fill = fill,
                                         .fill_sums = fill_sums,
                                         .expand = expand,
                                         .get_stats = get_stats,
                                         .leads_to = leads_to,
                                         .clear = clear };

static CgRows *
level_new (CgMerged *merged, guint32 first, guint32 end)
{
  const CgStacks *stacks = merged->stacks;
  CgIds nodes = { 0 };
  Level *level;

  for (guint32 node = first; node < end; node = stacks->ends[node])
    cg_vec_push (&nodes, node);

  level = cg_rows_new (&level_class, merged, nodes.len);
  level->nodes = nodes.data;
  for (guint32 row = 0; row < nodes.len; row++)
    {
      guint32 node = nodes.data[row];

      level->rows.functions[row] = stacks->functions[node];
      level->rows.flags[row] = cg_stacks_get_marks (stacks, node)
                               | (stacks->ends[node] > node + 1 ? CG_ROW_HAS_CHILDREN : 0);
    }
  return &level->rows;
}

CgRows *
cg_top_down_new (CgMerged *merged)
{
  return merged->is_graph ? cg_estimate_new (merged, CG_TOP_DOWN)
                          : level_new (merged, 0, merged->stacks->n_nodes);
}
