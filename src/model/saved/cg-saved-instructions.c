/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/saved/cg-saved-instructions.h"

#include "model/saved/cg-saved-unpack.h"

/* Unpacking gives strings the ids of the profile. All other ids are still those of the file. */
static void
append_wanted (const CgInstructionFile *file, const CgProfile *profile,
               const CgInstructionCosts *part, const guint8 *is_wanted, CgInstructionCosts *costs)
{
  const guint32 *functions = file->functions.data;

  for (gsize i = 0; i < part->lines.rows.len; i++)
    {
      CgLineCost row = part->lines.rows.data[i];

      row.function = functions[row.function];
      if (!is_wanted[row.function])
        continue;
      row.callee = row.callee != CG_NONE ? functions[row.callee] : CG_NONE;
      row.track = file->tracks.data[row.track];
      for (guint metric = 0; metric < part->lines.values.columns.len; metric++)
        cg_instruction_file_add_cost (file, profile, metric,
                                      cg_costs_get (&part->lines.values, metric, i), costs);
      cg_vec_push (&costs->lines.rows, row);
      cg_vec_push (&costs->lines.calls, part->lines.calls.data[i]);
      cg_vec_push (&costs->addresses, part->addresses.data[i]);
    }
  for (gsize i = 0; i < part->jumps.len; i++)
    {
      CgJumpCount jump = part->jumps.data[i];

      jump.function = functions[jump.function];
      jump.track = file->tracks.data[jump.track];
      if (is_wanted[jump.function])
        cg_vec_push (&costs->jumps, jump);
    }
}

static gboolean
read_part (const CgInstructionFile *file, const CgProfile *profile, GVariant *packed,
           const guint8 *is_wanted, CgInstructionCosts *costs)
{
  g_auto (GVariantDict) section = G_VARIANT_DICT_INIT (packed);
  CgUnpacker unpacker = { { [CG_SAVED_STRINGS] = file->strings.len,
                            [CG_SAVED_METRICS] = file->metrics.len,
                            [CG_SAVED_FUNCTIONS] = file->functions.len,
                            [CG_SAVED_TRACKS] = file->tracks.len },
                          &file->strings };
  CgInstructionCosts part = { 0 };

  cg_unpack_line_costs (&unpacker, &section, &part.lines);
  cg_unpack_tables (&unpacker, &section, cg_saved_instruction_tables, &part);
  unpacker.is_damaged |= part.addresses.len != part.lines.rows.len;
  if (!unpacker.is_damaged)
    append_wanted (file, profile, &part, is_wanted, costs);
  cg_instruction_costs_clear (&part);
  return !unpacker.is_damaged;
}

static gboolean
read_costs (const CgInstructionFile *file, const CgProfile *profile, const guint8 *is_wanted,
            CgInstructionCosts *costs, GCancellable *cancellable, GError **error)
{
  g_autoptr (GVariant) parts =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE ("aa{sv}"), file->index, FALSE));
  gboolean needs_part[CG_N_SAVED_INSTRUCTION_PARTS] = { FALSE };
  gboolean is_sound = g_variant_n_children (parts) == CG_N_SAVED_INSTRUCTION_PARTS;

  for (CgFunctionId id = 0; id < file->functions.len; id++)
    needs_part[cg_saved_get_instruction_part (id, file->functions.len)] |=
        is_wanted[file->functions.data[id]];
  for (gsize i = 0; i < CG_N_SAVED_INSTRUCTION_PARTS && is_sound; i++)
    {
      g_autoptr (GVariant) packed = g_variant_get_child_value (parts, i);

      is_sound = !needs_part[i] || read_part (file, profile, packed, is_wanted, costs);
    }
  return !g_cancellable_set_error_if_cancelled (cancellable, error)
         && (is_sound
             || cg_fail (error, CG_ERROR_FAILED,
                         _ ("The saved costs by instruction are damaged.")));
}

CgInstructionFile *
cg_saved_instructions_new (const CgProfile *profile, GVariant *parts, const CgIds *strings)
{
  /* The bytes are copied, so that the rest of the file need not stay in memory. */
  CgInstructionFile file = { read_costs,
                             g_bytes_new (g_variant_get_data (parts), g_variant_get_size (parts)),
                             .functions = cg_ids_count_to (profile->functions.len),
                             .tracks = cg_ids_count_to (profile->tracks.len) };

  cg_instruction_file_take_metrics (&file, profile);
  cg_ids_assign (&file.strings, strings);
  return g_memdup2 (&file, sizeof file);
}
