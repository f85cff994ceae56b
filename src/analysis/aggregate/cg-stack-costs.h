/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What each stack of one profile costs, within a time range and after suppressions. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

typedef struct
{
  CgCosts costs;        /* by the profile's own metrics and stacks */
  guint8 *is_used;      /* the stack passed the filters, and costs something or was called */
  gint64 peak_time;     /* of a heap, or -1 */
  GArray *suppressions; /* of CgSuppression */
  GPtrArray *warnings;
} CgStackCosts;

/* FALSE if a sum leaves 64 bits. */
gboolean cg_stack_costs_init (CgStackCosts *stack_costs, const CgAggregate *aggregate, CgSide side);
void cg_stack_costs_clear (CgStackCosts *stack_costs);

/* A byte for each site: whether a used stack passes it. */
guint8 *cg_stack_costs_find_sites (const CgStackCosts *stack_costs, const CgProfile *profile);

/* Cuts a call to a range. FALSE if nothing of it is left; a call of no length is still a call. */
static inline gboolean
cg_call_cut (const CgCall *call, CgRange range, CgRange *cut)
{
  *cut = (CgRange){ MAX (call->start, range.from), MIN (call->end, range.until) };
  return call->start == call->end ? call->start >= range.from && call->start < range.until
                                  : cut->from < cut->until;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgStackCosts, cg_stack_costs_clear)
