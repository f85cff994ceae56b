#include "analysis/cg-share.h"

gint64
cg_share_get_total (const CgMerged *merged, guint metric)
{
  if (!cg_merged_is_comparison (merged))
    return cg_merged_get_total (merged, CG_NET, metric);
  return MAX (cg_magnitude (cg_merged_get_total (merged, CG_AFTER, metric)),
              cg_magnitude (cg_merged_get_total (merged, CG_BEFORE, metric)));
}

char *
cg_share_format (const CgMerged *merged, guint metric, gint64 cost, CgStyle style)
{
  gint64 total = cg_share_get_total (merged, metric);

  return cg_units_format_percent (total < 0 ? -cost : cost, total, style);
}
