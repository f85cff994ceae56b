/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Adds up what each stack of a profile costs. This is done once for an aggregate, which keeps the
 * result, and is the only step that goes through all the events. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

/* Of @aggregate it needs the query, the metrics, and the side's range and kept stacks. The costs
 * say whether a sum left 64 bits. They are incomplete if it is cancelled. */
CgStackCosts cg_stack_costs_sum (const CgAggregate *aggregate, CgSide side,
                                 GCancellable *cancellable);
void cg_stack_costs_clear (CgStackCosts *stack_costs);

/* A byte for each site that a side shows: whether a used stack passes it. The caller frees it. */
guint8 *cg_stack_costs_find_sites (const CgAggregateSide *side_data);

/* Cuts a call to a range. FALSE if nothing of it is left; a call of no length is still a call. */
static inline gboolean
cg_call_cut (const CgCall *call, CgRange range, CgRange *cut)
{
  *cut = (CgRange){ MAX (call->start, range.from), MIN (call->end, range.until) };
  return call->start == call->end ? call->start >= range.from && call->start < range.until
                                  : cut->from < cut->until;
}
