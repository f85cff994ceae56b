/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/findings/cg-attribution.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/profile-set/cg-system-code.h"

/* How good an owner a function is. Among equals, the innermost counts. */
typedef enum
{
  CLAIM_NONE,
  CLAIM_WEAK,
  CLAIM_FULL,
} Claim;

/* An owner is an index, with this bit set if its claim is weak. CG_NONE has the bit too. */
#define WEAK (1U << 31)

gboolean
cg_attribution_is_of_memory (const CgAggregate *aggregate)
{
  for (guint metric = 0; metric < aggregate->metrics.n_real; metric++)
    if (cg_aggregate_get_metric (aggregate, metric)->unit == CG_UNIT_BYTES)
      return TRUE;
  return FALSE;
}

/* The wrappers of a stripped program are among its unnamed code, so a caller with a name says more.
 */
static guint8 *
judge_functions (const CgAggregate *aggregate)
{
  g_autoptr (CgSystemCode) system = cg_system_code_new (aggregate->profile_set, aggregate->query);
  gboolean is_of_memory = cg_attribution_is_of_memory (aggregate);
  guint8 *claims = cg_bulk_new (guint8, aggregate->profile_set->functions.len);

  for (CgFunctionId function = 0; function < aggregate->profile_set->functions.len; function++)
    if (cg_system_code_holds (system, function))
      claims[function] = CLAIM_NONE;
    else if (is_of_memory
             && (cg_system_code_allocates_for_others (system, function)
                 || (cg_aggregate_get_function (aggregate, function)->flags
                     & CG_FUNCTION_CATCH_ALL)))
      claims[function] = CLAIM_WEAK;
    else
      claims[function] = CLAIM_FULL;
  return claims;
}

/* Returns the Claim of each function. */
static const guint8 *
get_claims (const CgAggregate *aggregate)
{
  guint8 **slot = (guint8 **) &aggregate->claims;

  if (g_once_init_enter (slot))
    g_once_init_leave (slot, judge_functions (aggregate));
  return *slot;
}

static guint32
make_owner (guint32 index, Claim claim)
{
  return claim == CLAIM_NONE ? CG_NONE : claim == CLAIM_WEAK ? index | WEAK : index;
}

static inline guint32
choose_owner (guint32 outer, guint32 inner)
{
  return !(inner & WEAK) || ((outer & WEAK) && inner != CG_NONE) ? inner : outer;
}

guint32 *
cg_attribution_find_nodes (const CgAggregate *aggregate)
{
  const CgCallTree *call_tree = aggregate->call_tree;
  const guint8 *claims = get_claims (aggregate);
  guint32 *owners = cg_bulk_new (guint32, call_tree->n_nodes);

  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    owners[node] = choose_owner (
        call_tree->parents[node] != CG_NONE ? owners[call_tree->parents[node]] : CG_NONE,
        make_owner (node, claims[call_tree->functions[node]]));
  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    owners[node] = owners[node] != CG_NONE ? owners[node] & ~WEAK : node;
  return owners;
}

/* For each kept stack, the shown symbol that has the best claim, or CG_NONE. */
static guint32 *
find_claimants (const CgAggregate *aggregate, const CgAggregateSide *side_data,
                const guint8 *claims)
{
  const CgProfile *profile = cg_aggregate_side_get_shown (side_data);
  g_autofree guint32 *by_frame = cg_bulk_new_ids (profile->frames.len);
  g_autofree guint8 *is_root = cg_bulk_new0 (guint8, profile->frames.len);
  g_autofree guint32 *by_site = cg_bulk_new (guint32, profile->sites.len);
  guint32 *by_stack = cg_bulk_new (guint32, profile->stacks.len);

  for (CgFrameId frame = 0; frame < profile->frames.len; frame++)
    CG_FOR_EACH_SYMBOL (symbol, profile, &profile->frames.data[frame])
      {
        if (symbol->flags & CG_SYMBOL_ROOT)
          {
            is_root[frame] = TRUE;
            by_frame[frame] = CG_NONE;
          }
        if (cg_symbol_is_shown (aggregate, side_data, symbol))
          by_frame[frame] = choose_owner (by_frame[frame],
                                          make_owner (symbol - profile->symbols.data,
                                                      claims[side_data->joined[symbol->function]]));
      }
  for (CgSiteId i = 0; i < profile->sites.len; i++)
    {
      CgSite site = profile->sites.data[i];

      by_site[i] = choose_owner (
          site.parent != CG_NONE && !is_root[site.frame] ? by_site[site.parent] : CG_NONE,
          by_frame[site.frame]);
    }
  for (CgStackId i = 0; i < profile->stacks.len; i++)
    {
      guint32 owner = side_data->kept_stacks[i] ? by_site[profile->stacks.data[i].site] : CG_NONE;

      by_stack[i] = owner != CG_NONE ? owner & ~WEAK : CG_NONE;
    }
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
  guint32 **slot = (guint32 **) &aggregate->owner_symbols[side];

  if (g_once_init_enter (slot))
    {
      guint32 *symbols = find_claimants (aggregate, side_data, get_claims (aggregate));

      for (CgStackId i = 0; i < side_data->profile->stacks.len; i++)
        if (symbols[i] == CG_NONE && side_data->kept_stacks[i])
          symbols[i] = find_leaf_symbol (aggregate, side_data, i);
      g_once_init_leave (slot, symbols);
    }
  return cg_bulk_copy (*slot, side_data->profile->stacks.len, sizeof **slot);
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
  g_autofree guint8 *claims = cg_bulk_new0 (guint8, aggregate->profile_set->functions.len);
  guint32 *marks;

  claims[function] = CLAIM_FULL;
  marks = find_claimants (aggregate, &aggregate->sides[side], claims);
  for (CgStackId i = 0; i < aggregate->sides[side].profile->stacks.len; i++)
    marks[i] = marks[i] != CG_NONE ? 0 : CG_NONE;
  return marks;
}
