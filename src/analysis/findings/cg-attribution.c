/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/findings/cg-attribution.h"

#include "analysis/aggregate/cg-aggregate.h"
#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/profile-set/cg-system-code.h"

guint32 *
cg_attribution_find_nodes (const CgAggregate *aggregate)
{
  const CgCallTree *call_tree = aggregate->call_tree;
  g_autoptr (CgSystemCode) system =
      cg_system_code_new (aggregate->profile_set, aggregate->query->system_rules);
  guint32 *owners = cg_bulk_new (guint32, call_tree->n_nodes);

  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    owners[node] = !cg_system_code_holds (system, call_tree->functions[node]) ? node
                   : call_tree->parents[node] != CG_NONE ? owners[call_tree->parents[node]]
                                                         : CG_NONE;
  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    if (owners[node] == CG_NONE)
      owners[node] = node;
  return owners;
}

/* For each kept stack, the innermost shown function that is_wanted() accepts. */
static CgFunctionId *
find_innermost (const CgAggregate *aggregate, const CgAggregateSide *side_data,
                gboolean (*is_wanted) (CgFunctionId function, gpointer data), gpointer data)
{
  const guint32 inherit = CG_NONE - 1;
  const CgProfile *profile = cg_aggregate_side_get_shown (side_data);
  g_autofree guint32 *by_frame = cg_bulk_new (guint32, profile->frames.len);
  g_autofree guint32 *by_site = cg_bulk_new (guint32, profile->sites.len);
  CgFunctionId *by_stack = cg_bulk_new (guint32, profile->stacks.len);

  for (CgFrameId frame = 0; frame < profile->frames.len; frame++)
    {
      by_frame[frame] = inherit;
      CG_FOR_EACH_SYMBOL (symbol, profile, &profile->frames.data[frame])
        {
          if (cg_symbol_is_shown (aggregate, side_data, symbol)
              && is_wanted (side_data->joined[symbol->function], data))
            by_frame[frame] = side_data->joined[symbol->function];
          else if (symbol->flags & CG_SYMBOL_ROOT)
            by_frame[frame] = CG_NONE;
        }
    }
  for (CgSiteId i = 0; i < profile->sites.len; i++)
    {
      CgSite site = profile->sites.data[i];

      by_site[i] = by_frame[site.frame] != inherit ? by_frame[site.frame]
                   : site.parent != CG_NONE        ? by_site[site.parent]
                                                   : CG_NONE;
    }
  for (CgStackId i = 0; i < profile->stacks.len; i++)
    by_stack[i] = side_data->kept_stacks[i] ? by_site[profile->stacks.data[i].site] : CG_NONE;
  return by_stack;
}

static gboolean
is_own (CgFunctionId function, gpointer system)
{
  return !cg_system_code_holds (system, function);
}

static gboolean
is_any (CgFunctionId function, gpointer unused)
{
  return TRUE;
}

static gboolean
is_this (CgFunctionId function, gpointer wanted)
{
  return function == *(CgFunctionId *) wanted;
}

CgFunctionId *
cg_attribution_find_for_stacks (const CgAggregate *aggregate, CgSide side)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];
  g_autoptr (CgSystemCode) system =
      cg_system_code_new (aggregate->profile_set, aggregate->query->system_rules);
  g_autofree CgFunctionId *innermost = find_innermost (aggregate, side_data, is_any, NULL);
  CgFunctionId *owners = find_innermost (aggregate, side_data, is_own, system);

  for (CgStackId i = 0; i < side_data->profile->stacks.len; i++)
    if (owners[i] == CG_NONE)
      owners[i] = innermost[i];
  return owners;
}

guint32 *
cg_attribution_mark_holders (const CgAggregate *aggregate, CgSide side, CgFunctionId function)
{
  guint32 *marks = find_innermost (aggregate, &aggregate->sides[side], is_this, &function);

  for (CgStackId i = 0; i < aggregate->sides[side].profile->stacks.len; i++)
    marks[i] = marks[i] != CG_NONE ? 0 : CG_NONE;
  return marks;
}
