/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Callgrove's own file. It holds the profiles whole, whatever the range and the filters are. */

#include "analysis/annotation/cg-costly-code.h"
#include "export/cg-export.h"
#include "model/saved/cg-saved-check.h"
#include "model/saved/cg-saved.h"

void
cg_export_write_callgrove (const CgExport *export, CgOutput *output)
{
  const CgProfileSet *profile_set = export->aggregate->profile_set;
  CgProfile *const *profiles = profile_set->profiles;
  /* Where two ranges of one profile are compared, only the view tells the sides apart. */
  guint n_sides = profiles[CG_BEFORE] != NULL && profiles[CG_BEFORE] != profiles[CG_AFTER] ? 2 : 1;
  g_auto (GStrv) renames = cg_profile_set_list_renames (profile_set, FALSE, FALSE);
  CgSavedContents contents = { .are_runs = profile_set->are_runs,
                               .renames = renames[0] != NULL ? renames : NULL,
                               .view = export->view ?: profiles[CG_AFTER]->saved_view,
                               .notes = cg_export_get_notes (export) };
  CgKeptCode *code[2] = { NULL };

  /* A file that would not open again is worse than none, since the original may be deleted. */
  for (CgSide side = 0; side < n_sides; side++)
    if (!cg_saved_check_profile (profiles[side]))
      {
        cg_fail (&output->error, CG_ERROR_FAILED,
                 _ ("the profile contradicts itself, and cannot be saved"));
        return;
      }
  for (CgSide side = 0; side < n_sides; side++)
    {
      contents.profiles[side] = profiles[side];
      contents.code[side] = code[side] =
          cg_costly_code_collect (profiles[side], cg_export_get_search (export),
                                  !export->omits_source, output->cancellable);
    }
  cg_saved_write (&contents, output->buffer, export->omissions, output->cancellable);
  for (CgSide side = 0; side < n_sides; side++)
    cg_kept_code_free (code[side]);
}
