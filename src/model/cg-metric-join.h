/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The one rule by which the metrics of two profiles meet, in sums and in comparisons alike.
 *
 * Two recorded metrics are the same if they have one name and one unit. Where their scales differ,
 * as milliseconds and nanoseconds do, both are brought to the coarsest scale that loses nothing. */
#pragma once

#include "model/cg-profile.h"

typedef enum
{
  CG_JOIN_SHARED,
  CG_JOIN_MISSING,    /* the other profile did not record it */
  CG_JOIN_OTHER_UNIT, /* it did, in a unit that does not convert */
} CgJoin;

/* How a recorded metric of one profile stands to those of @other. */
CgJoin cg_metric_join (const CgMetric *metric, const CgProfile *other);

/* Fails, naming the metrics of each, if two profiles share none. */
gboolean cg_metric_join_check (const CgProfile *first, const CgProfile *second, GError **error);

/* Brings the shared metrics of a profile that is still being built to the common scale. A cost that
 * leaves 64 bits is noted in its table. */
void cg_metric_join_convert (CgProfile *profile, const CgProfile *other);

/* The same for a frozen profile. Returns a new reference, to @profile itself where nothing has to
 * change; all ids stay as they are. Fails if a cost leaves 64 bits. */
CgProfile *cg_metric_join_dup_converted (CgProfile *profile, const CgProfile *other,
                                         GError **error);
