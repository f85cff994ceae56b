/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/cg-snapshots.h"

GArray *
cg_snapshots_list (const CgProfile *profile)
{
  GArray *moments = g_array_new (FALSE, FALSE, sizeof (CgMoment));
  const CgSnapshot *snapshots = profile->snapshots.data;

  for (gsize i = 0; i < profile->dumps.len; i++)
    g_array_append_vals (
        moments, &(CgMoment){ i + 1, profile->dumps.data[i].time, profile->dumps.data[i].total },
        1);
  /* The snapshots of several files were taken at different moments. */
  for (gsize i = 0; i < profile->snapshots.len && profile->paths->len == 1; i++)
    if (snapshots[i].shares_end > (i > 0 ? snapshots[i - 1].shares_end : 0))
      g_array_append_vals (moments, &(CgMoment){ i, snapshots[i].time, snapshots[i].total }, 1);
  return moments;
}

gboolean
cg_snapshots_check (const CgProfile *profile, guint32 number, GError **error)
{
  g_autoptr (GArray) moments = NULL;
  g_autoptr (GString) numbers = NULL;

  if (number == CG_NONE)
    return TRUE;
  moments = cg_snapshots_list (profile);
  numbers = g_string_new (NULL);
  for (guint i = 0; i < moments->len; i++)
    {
      if (g_array_index (moments, CgMoment, i).number == number)
        return TRUE;
      g_string_append_printf (numbers, "%s%u", i > 0 ? ", " : "",
                              g_array_index (moments, CgMoment, i).number);
    }
  if (moments->len == 0)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("Only a series and a single Massif file have snapshots to choose from"));
  return cg_fail (error, CG_ERROR_USAGE,
                  _ ("There is no snapshot %u with stacks; the profile has %s"), number,
                  numbers->str);
}
