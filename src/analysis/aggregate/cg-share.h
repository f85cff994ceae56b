/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Costs as percentages of the total. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"
#include "model/cg-units.h"

/* What counts as 100%: the total, with its sign. Changes are measured against the size of the
 * larger side's. */
gint64 cg_share_get_total (const CgAggregate *aggregate, guint metric);

/* A cost that equals the total reads 100%. Where costs have both signs, as in a range of a heap, a
 * share can therefore be negative or above 100%. Of a total of zero, the text is empty. */
char *cg_share_format (const CgAggregate *aggregate, guint metric, gint64 cost, CgStyle style);
