/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-instruction-file.h"

#include "model/cg-profile.h"

void
cg_instruction_file_free (CgInstructionFile *file)
{
  g_bytes_unref (file->index);
  cg_vec_clear (&file->functions);
  cg_vec_clear (&file->strings);
  cg_vec_clear (&file->tracks);
  cg_vec_clear (&file->metrics);
  cg_vec_clear (&file->scales);
  g_free (file);
}

void
cg_instruction_file_take_metrics (CgInstructionFile *file, const CgProfile *profile)
{
  for (guint metric = 0; metric < profile->metrics.len; metric++)
    {
      cg_vec_push (&file->metrics, metric);
      cg_vec_push (&file->scales, profile->metrics.data[metric].scale);
    }
}

void
cg_instruction_file_add_cost (const CgInstructionFile *file, const CgProfile *profile,
                              guint position, gint64 cost, CgInstructionCosts *costs)
{
  guint metric = file->metrics.data[position];
  guint64 factor = file->scales.data[position] / profile->metrics.data[metric].scale;

  cg_costs_add (&costs->lines.values, metric, costs->lines.rows.len, cost * factor);
}
