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

/* A node that owns the nodes after it up to its end, unless a better one comes between. */
typedef struct
{
  guint32 node;
  guint32 end;
  Claim claim;
  CgOwner owner;
} Claimant;

CgOwner *
cg_attribution_find_for_leaves (const CgAggregate *aggregate)
{
  const CgCallTree *tree = aggregate->call_tree;
  const guint8 *claims = get_claims (aggregate);
  CgOwner *owners = cg_bulk_new (CgOwner, tree->n_leaves + 1);
  CG_VEC (Claimant) outer = { 0 };
  Claimant best = { CG_NONE, tree->n_nodes, CLAIM_NONE, { CG_NONE, CG_NONE } };

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      CgFunctionId function = tree->functions[node];

      while (node >= best.end && outer.len > 0)
        best = outer.data[--outer.len];
      /* Without a claim above it, each node stands in as its own owner. */
      if (claims[function] >= best.claim)
        {
          if (tree->ends[node] < best.end)
            cg_vec_push (&outer, best);
          best = (Claimant){ node, tree->ends[node], claims[function], { function, CG_NONE } };
        }
      else if (tree->parents[node] == best.node)
        best.owner.via = function;
      /* What an inner node writes here, the next leaf overwrites. That is quicker than asking. */
      owners[tree->first_leaves[node]] = best.owner;
    }
  cg_vec_clear (&outer);
  return owners;
}

/* What the frames of one side claim. Owners are symbols here. */
typedef struct
{
  const CgProfile *profile;
  guint32 *owners;
  guint8 *is_root; /* The frames outside it do not count. */
} FrameClaims;

static void
judge_frames (FrameClaims *frames, const CgAggregate *aggregate, const CgAggregateSide *side_data,
              const guint8 *claims)
{
  const CgProfile *profile = frames->profile;

  for (CgFrameId frame = 0; frame < profile->frames.len; frame++)
    CG_FOR_EACH_SYMBOL (symbol, profile, &profile->frames.data[frame])
      {
        if (symbol->flags & CG_SYMBOL_ROOT)
          {
            frames->is_root[frame] = TRUE;
            frames->owners[frame] = CG_NONE;
          }
        if (cg_symbol_is_shown (aggregate, side_data, symbol))
          frames->owners[frame] = choose_owner (
              frames->owners[frame], make_owner (symbol - profile->symbols.data,
                                                 claims[side_data->joined[symbol->function]]));
      }
}

/* Goes outwards from @site until a frame has a full claim, and adds the frames to @n_steps. */
static guint32
climb_to_owner (const FrameClaims *frames, CgSiteId site, gsize *n_steps)
{
  guint32 owner = CG_NONE;

  for (; site != CG_NONE && (owner & WEAK); ++*n_steps)
    {
      CgSite at = frames->profile->sites.data[site];

      owner = choose_owner (frames->owners[at.frame], owner);
      site = frames->is_root[at.frame] ? CG_NONE : at.parent;
    }
  return owner;
}

static guint32 *
find_owners_of_sites (const FrameClaims *frames)
{
  guint32 *owners = cg_bulk_new (guint32, frames->profile->sites.len);

  for (CgSiteId i = 0; i < frames->profile->sites.len; i++)
    {
      CgSite site = frames->profile->sites.data[i];

      owners[i] = choose_owner (
          site.parent != CG_NONE && !frames->is_root[site.frame] ? owners[site.parent] : CG_NONE,
          frames->owners[site.frame]);
    }
  return owners;
}

/* For each kept stack, the shown symbol that has the best claim, or CG_NONE.
 *
 * That is mostly a few frames from the stack's end, so climbing to it spares a table of all the
 * sites. But stacks share their outer frames. If the climbs have taken as many steps as there are
 * sites, the table is made after all, which keeps the time linear. */
static guint32 *
find_claimants (const CgAggregate *aggregate, const CgAggregateSide *side_data,
                const guint8 *claims)
{
  const CgProfile *profile = cg_aggregate_side_get_shown (side_data);
  g_autofree guint32 *by_frame = cg_bulk_new_ids (profile->frames.len);
  g_autofree guint8 *is_root = cg_bulk_new0 (guint8, profile->frames.len);
  g_autofree guint32 *by_site = NULL;
  guint32 *by_stack = cg_bulk_new (guint32, profile->stacks.len);
  FrameClaims frames = { profile, by_frame, is_root };
  gsize n_steps = 0;

  judge_frames (&frames, aggregate, side_data, claims);
  for (CgStackId i = 0; i < profile->stacks.len; i++)
    {
      CgSiteId site = profile->stacks.data[i].site;
      guint32 owner = CG_NONE;

      if (by_site == NULL && n_steps > profile->sites.len)
        by_site = find_owners_of_sites (&frames);
      if (side_data->kept_stacks[i])
        owner = by_site != NULL ? by_site[site] : climb_to_owner (&frames, site, &n_steps);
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
