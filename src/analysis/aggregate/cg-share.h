/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Costs as percentages of the total. Any thread may call these. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"
#include "model/cg-units.h"

/* Returns what counts as 100%: the total, with its sign. In a comparison it is the larger of the
 * two totals' absolute values. */
gint64 cg_share_get_total (const CgAggregate *aggregate, guint metric);

/* Formats @cost as a percentage of the total. Where costs have both signs, as in a range of a
 * heap, it can be negative or above 100%. The text is empty if the total is zero. The caller
 * frees it. */
char *cg_share_format (const CgAggregate *aggregate, guint metric, gint64 cost, CgStyle style);
