/* Focus, Exclude and Charge to Caller, worked out for the functions and stacks of merged data. */
#pragma once

#include "analysis/cg-merged.h"

/* Sets `hidden`, and each side's `kept_stacks`. Warns of a function or module that is not there,
 * and fails on a bad regular expression. */
gboolean cg_function_filters_apply (CgMerged *merged, GError **error);

/* Whether a symbol of a profile is a frame of its own, and not charged to its caller. */
static inline gboolean
cg_symbol_is_shown (const CgMerged *merged, const CgPart *part, const CgSymbol *symbol)
{
  return !(symbol->flags
           & (CG_SYMBOL_SKIPPED | (merged->query->merges_inlined ? CG_SYMBOL_INLINED : 0)))
         && (merged->hidden == NULL || !merged->hidden[part->joined[symbol->function]]);
}
