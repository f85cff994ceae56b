/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-kept-costs.h"

#include "analysis/aggregate/cg-stack-costs.h"
#include "analysis/query/cg-suppressions.h"

typedef struct
{
  CgStackCosts stack_costs;
  CgQuery *query; /* for its suppressions */
} Kept;

static void
kept_free (gpointer data)
{
  g_autofree Kept *kept = data;

  cg_stack_costs_clear (&kept->stack_costs);
  cg_query_free (kept->query);
}

static gboolean
is_whole_recording (const CgAggregateSide *side_data)
{
  return cg_range_is_whole (side_data->range) && side_data->snapshot == CG_NONE
         && side_data->heaps == side_data->profile->heaps;
}

/* Copies all but the `costs`. */
static CgStackCosts
borrow (const CgStackCosts *lender, const CgProfile *profile)
{
  return (CgStackCosts){ lender->costs,
                         cg_bulk_copy (lender->is_used, profile->stacks.len, sizeof (guint8)),
                         lender->peak_time,
                         cg_suppressions_copy_report (lender->suppressions),
                         g_ptr_array_copy (lender->warnings, cg_copy_string, NULL),
                         .borrows_costs = TRUE };
}

void
cg_kept_costs_offer (CgStackCosts *stack_costs, const CgAggregate *aggregate, CgSide side)
{
  CgProfileSet *profile_set = aggregate->profile_set;
  CgSide source = cg_aggregate_get_source (aggregate, side);
  Kept *kept;

  if (!is_whole_recording (&aggregate->sides[side]))
    return;
  kept = g_new (Kept, 1);
  *kept = (Kept){ *stack_costs, cg_query_copy (aggregate->query) };
  if (g_atomic_pointer_compare_and_exchange (&profile_set->whole_costs[source], NULL, kept))
    {
      profile_set->free_whole_costs[source] = kept_free;
      *stack_costs = borrow (&kept->stack_costs, aggregate->sides[side].profile);
      return;
    }
  cg_query_free (kept->query);
  g_free (kept);
}

gboolean
cg_kept_costs_borrow (CgStackCosts *stack_costs, const CgAggregate *aggregate, CgSide side)
{
  const Kept *kept = g_atomic_pointer_get (
      &aggregate->profile_set->whole_costs[cg_aggregate_get_source (aggregate, side)]);

  if (kept == NULL || !is_whole_recording (&aggregate->sides[side])
      || !cg_query_suppresses_alike (kept->query, aggregate->query))
    return FALSE;
  *stack_costs = borrow (&kept->stack_costs, aggregate->sides[side].profile);
  return TRUE;
}
