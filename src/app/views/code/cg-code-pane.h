/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows one annotation, of source or of assembly, with costs in the gutter. Only the main loop may
 * use it.
 *
 * The signal "place-changed" (gboolean is_scrolled) says that the user has moved the cursor, or has
 * scrolled. */
#pragma once

#include "analysis/annotation/cg-annotation.h"

#include <adwaita.h>

#define CG_TYPE_CODE_PANE (cg_code_pane_get_type ())
G_DECLARE_FINAL_TYPE (CgCodePane, cg_code_pane, CG, CODE_PANE, AdwBin)

/* Where a pane puts its cursor in a new annotation. */
typedef enum
{
  CG_CODE_PLACE_KEPT, /* It is the same code anew, as when a followed file has grown. */
  CG_CODE_PLACE_EXIT, /* The user has come back, and this is the call that they had followed. */
  CG_CODE_PLACE_HOTTEST,
} CgCodePlace;

/* Takes @annotation, which may be NULL. The pane must be in a window. */
CgCodePlace cg_code_pane_set_annotation (CgCodePane *pane, CgAnnotation *annotation);

/* The pane owns these. They may be NULL. */
const CgAnnotation *cg_code_pane_get_annotation (CgCodePane *pane);
const CgEntry *cg_code_pane_get_entry_at_cursor (CgCodePane *pane);

/* Marks the entries that are of the same source line as @other's cursor, and scrolls to them. With
 * @is_scrolled it instead only scrolls, to what @other has in view. */
void cg_code_pane_follow (CgCodePane *pane, CgCodePane *other, gboolean is_scrolled);
