#include "analysis/cg-owners.h"

#include "analysis/cg-function-filters.h"
#include "analysis/cg-stacks.h"
#include "analysis/cg-system-code.h"

guint32 *
cg_owners_find_nodes (const CgMerged *merged)
{
  const CgStacks *stacks = merged->stacks;
  g_autoptr (CgSystemCode) system =
      cg_system_code_new (merged->subject, merged->query->system_rules);
  guint32 *owners = cg_bulk_new (guint32, stacks->n_nodes);

  for (guint32 node = 0; node < stacks->n_nodes; node++)
    owners[node] = !cg_system_code_holds (system, stacks->functions[node]) ? node
                   : stacks->parents[node] != CG_NONE ? owners[stacks->parents[node]]
                                                      : CG_NONE;
  for (guint32 node = 0; node < stacks->n_nodes; node++)
    if (owners[node] == CG_NONE)
      owners[node] = node;
  return owners;
}

/* For each kept stack, the innermost shown function that is_wanted() accepts. */
static CgFunctionId *
find_innermost (const CgMerged *merged, const CgPart *part,
                gboolean (*is_wanted) (CgFunctionId function, gpointer data), gpointer data)
{
  const guint32 inherit = CG_NONE - 1;
  const CgProfile *profile = part->profile;
  g_autofree guint32 *by_frame = cg_bulk_new (guint32, profile->frames.len);
  g_autofree guint32 *by_site = cg_bulk_new (guint32, profile->sites.len);
  CgFunctionId *by_stack = cg_bulk_new (guint32, profile->stacks.len);

  for (CgFrameId frame = 0; frame < profile->frames.len; frame++)
    {
      by_frame[frame] = inherit;
      CG_FOR_EACH_SYMBOL (symbol, profile, &profile->frames.data[frame])
        {
          if (cg_symbol_is_shown (merged, part, symbol)
              && is_wanted (part->joined[symbol->function], data))
            by_frame[frame] = part->joined[symbol->function];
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
    by_stack[i] = part->kept_stacks[i] ? by_site[profile->stacks.data[i].site] : CG_NONE;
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
cg_owners_find_for_stacks (const CgMerged *merged, CgSide side)
{
  const CgPart *part = &merged->sides[side];
  g_autoptr (CgSystemCode) system =
      cg_system_code_new (merged->subject, merged->query->system_rules);
  g_autofree CgFunctionId *innermost = find_innermost (merged, part, is_any, NULL);
  CgFunctionId *owners = find_innermost (merged, part, is_own, system);

  for (CgStackId i = 0; i < part->profile->stacks.len; i++)
    if (owners[i] == CG_NONE)
      owners[i] = innermost[i];
  return owners;
}

guint32 *
cg_owners_mark_holders (const CgMerged *merged, CgSide side, CgFunctionId function)
{
  guint32 *marks = find_innermost (merged, &merged->sides[side], is_this, &function);

  for (CgStackId i = 0; i < merged->sides[side].profile->stacks.len; i++)
    marks[i] = marks[i] != CG_NONE ? 0 : CG_NONE;
  return marks;
}
