/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/call-graph/cg-graph-lines.h"

/* Some producers leave out a callee's module or file, which makes it look like another function.
 * So a callee that has no lines of its own is taken to be the function of the same name that has
 * some, if there is exactly one. */
static CgFunctionId *
find_aliases (const CgProfile *profile, const CgFunctionId *joined)
{
  const guint32 several = CG_NONE - 1;
  CgFunctionId *aliases = cg_bulk_new_ids (profile->functions.len);
  g_autofree CgFunctionId *owners = cg_bulk_new_ids (profile->strings.texts.len);

  for (gsize i = 0; i < profile->line_costs.rows.len; i++)
    aliases[profile->line_costs.rows.data[i].function] =
        joined[profile->line_costs.rows.data[i].function];
  for (CgFunctionId i = 0; i < profile->functions.len; i++)
    {
      CgFunctionId *owner = &owners[profile->functions.data[i].name];

      if (aliases[i] != CG_NONE)
        *owner = *owner == CG_NONE ? aliases[i] : several;
    }
  for (CgFunctionId i = 0; i < profile->functions.len; i++)
    if (aliases[i] == CG_NONE)
      aliases[i] = owners[profile->functions.data[i].name] < several
                       ? owners[profile->functions.data[i].name]
                       : joined[i];
  return aliases;
}

CgGraphLines
cg_graph_lines_of_profile (const CgProfile *profile, const CgFunctionId *joined,
                           const guint *columns, guint n_real, const guint8 *chosen_tracks)
{
  return (CgGraphLines){ &profile->line_costs, find_aliases (profile, joined), columns,
                         chosen_tracks,        profile->tracks.data,           n_real };
}

void
cg_graph_lines_clear (CgGraphLines *lines)
{
  g_free (lines->function_ids);
  if (lines->own_table != NULL)
    cg_line_costs_clear (lines->own_table);
  g_free (lines->own_table);
  *lines = (CgGraphLines){ NULL };
}
