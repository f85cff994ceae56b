/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/findings/cg-attribution.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/profile-set/cg-system-code.h"

typedef gboolean (*FunctionTest) (gpointer data, CgFunctionId function);

gboolean
cg_attribution_is_of_memory (const CgAggregate *aggregate)
{
  for (guint metric = 0; metric < aggregate->metrics.n_real; metric++)
    if (cg_aggregate_get_metric (aggregate, metric)->unit == CG_UNIT_BYTES)
      return TRUE;
  return FALSE;
}

static gboolean
owns_time (gpointer system, CgFunctionId function)
{
  return !cg_system_code_holds (system, function);
}

static gboolean
owns_memory (gpointer system, CgFunctionId function)
{
  return !cg_system_code_allocates_for_others (system, function);
}

static gboolean
is_this (gpointer wanted, CgFunctionId function)
{
  return function == *(CgFunctionId *) wanted;
}

static FunctionTest
choose_test (const CgAggregate *aggregate)
{
  return cg_attribution_is_of_memory (aggregate) ? owns_memory : owns_time;
}

guint32 *
cg_attribution_find_nodes (const CgAggregate *aggregate)
{
  const CgCallTree *call_tree = aggregate->call_tree;
  g_autoptr (CgSystemCode) system = cg_system_code_new (aggregate->profile_set, aggregate->query);
  FunctionTest can_own = choose_test (aggregate);
  guint32 *owners = cg_bulk_new (guint32, call_tree->n_nodes);

  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    owners[node] = can_own (system, call_tree->functions[node]) ? node
                   : call_tree->parents[node] != CG_NONE        ? owners[call_tree->parents[node]]
                                                                : CG_NONE;
  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    if (owners[node] == CG_NONE)
      owners[node] = node;
  return owners;
}

/* For each kept stack, the innermost shown symbol whose function is_wanted() accepts. */
static guint32 *
find_innermost (const CgAggregate *aggregate, const CgAggregateSide *side_data,
                FunctionTest is_wanted, gpointer data)
{
  const guint32 inherit = CG_NONE - 1;
  const CgProfile *profile = cg_aggregate_side_get_shown (side_data);
  g_autofree guint32 *by_frame = cg_bulk_new (guint32, profile->frames.len);
  g_autofree guint32 *by_site = cg_bulk_new (guint32, profile->sites.len);
  guint32 *by_stack = cg_bulk_new (guint32, profile->stacks.len);

  for (CgFrameId frame = 0; frame < profile->frames.len; frame++)
    {
      by_frame[frame] = inherit;
      CG_FOR_EACH_SYMBOL (symbol, profile, &profile->frames.data[frame])
        {
          if (cg_symbol_is_shown (aggregate, side_data, symbol)
              && is_wanted (data, side_data->joined[symbol->function]))
            by_frame[frame] = symbol - profile->symbols.data;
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

/* The innermost symbol that is shown, or CG_NONE. It is nearly always in the first frame, and else
 * within a few, so the search gives up early. */
static guint32
find_leaf_symbol (const CgAggregate *aggregate, const CgAggregateSide *side_data, CgStackId stack)
{
  const guint max_frames = 16;
  const CgProfile *profile = cg_aggregate_side_get_shown (side_data);
  CgSiteId site = profile->stacks.data[stack].site;

  for (guint i = 0; i < max_frames && site != CG_NONE; i++, site = profile->sites.data[site].parent)
    {
      const CgFrame *frame = &profile->frames.data[profile->sites.data[site].frame];

      for (guint32 symbol = frame->first_symbol + frame->n_symbols; symbol-- > frame->first_symbol;)
        if (cg_symbol_is_shown (aggregate, side_data, &profile->symbols.data[symbol]))
          return symbol;
    }
  return CG_NONE;
}

guint32 *
cg_attribution_find_symbols (const CgAggregate *aggregate, CgSide side)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];
  g_autoptr (CgSystemCode) system = cg_system_code_new (aggregate->profile_set, aggregate->query);
  guint32 *symbols = find_innermost (aggregate, side_data, choose_test (aggregate), system);

  for (CgStackId i = 0; i < side_data->profile->stacks.len; i++)
    if (symbols[i] == CG_NONE && side_data->kept_stacks[i])
      symbols[i] = find_leaf_symbol (aggregate, side_data, i);
  return symbols;
}

CgFunctionId *
cg_attribution_find_for_stacks (const CgAggregate *aggregate, CgSide side)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];
  const CgProfile *profile = cg_aggregate_side_get_shown (side_data);
  guint32 *owners = cg_attribution_find_symbols (aggregate, side);

  for (CgStackId i = 0; i < profile->stacks.len; i++)
    if (owners[i] != CG_NONE)
      owners[i] = side_data->joined[profile->symbols.data[owners[i]].function];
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
