/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Focus, Exclude and Charge to Caller, worked out for the functions and stacks of aggregate. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

/* Sets `hidden`, and each side's `kept_stacks`. Warns of a function or module that is not there,
 * and fails on a bad regular expression. */
gboolean cg_function_filters_apply (CgAggregate *aggregate, GError **error);

/* Whether a symbol of a profile is a frame of its own, and not charged to its caller. */
static inline gboolean
cg_symbol_is_shown (const CgAggregate *aggregate, const CgAggregateSide *side_data,
                    const CgSymbol *symbol)
{
  return !(symbol->flags
           & (CG_SYMBOL_SKIPPED | (aggregate->query->merges_inlined ? CG_SYMBOL_INLINED : 0)))
         && (aggregate->hidden == NULL || !aggregate->hidden[side_data->joined[symbol->function]]);
}
