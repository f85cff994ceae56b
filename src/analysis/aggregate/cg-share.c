/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-share.h"

gint64
cg_share_get_total (const CgAggregate *aggregate, guint metric)
{
  if (!cg_aggregate_is_comparison (aggregate))
    return cg_aggregate_get_total (aggregate, CG_NET, metric);
  return MAX (cg_magnitude (cg_aggregate_get_total (aggregate, CG_AFTER, metric)),
              cg_magnitude (cg_aggregate_get_total (aggregate, CG_BEFORE, metric)));
}

char *
cg_share_format (const CgAggregate *aggregate, guint metric, gint64 cost, CgStyle style)
{
  gint64 total = cg_share_get_total (aggregate, metric);

  return cg_units_format_percent (total < 0 ? -cost : cost, total, style);
}
