/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Adds up what each stack of a profile costs. This is done once for an aggregate, which keeps
 * the result. Any thread may call these. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

/* @aggregate must already have its query, its metrics, and the side's range and kept stacks. If
 * a sum overflows 64 bits, the result has `costs.has_overflowed` set. The caller clears the
 * result. */
CgStackCosts cg_stack_costs_sum (const CgAggregate *aggregate, CgSide side,
                                 GCancellable *cancellable);
void cg_stack_costs_clear (CgStackCosts *stack_costs);

/* Returns a byte for each site of the side's shown profile, which says whether a used stack
 * passes through it. The caller frees it. */
guint8 *cg_stack_costs_find_sites (const CgAggregateSide *side_data);

/* Sets @cut to the part of @call that lies in @range, and returns FALSE if there is none. A call
 * of no length counts if its moment is in the range. */
static inline gboolean
cg_call_cut (const CgCall *call, CgRange range, CgRange *cut)
{
  *cut = (CgRange){ MAX (call->start, range.from), MIN (call->end, range.until) };
  return call->start == call->end ? call->start >= range.from && call->start < range.until
                                  : cut->from < cut->until;
}
