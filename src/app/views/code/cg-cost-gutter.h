/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The gutter of a code pane. It shows each entry's costs, its number, the arrows of jumps, and
 * whether it can be unfolded. Only the main loop may use it. */
#pragma once

#include "analysis/annotation/cg-annotation.h"
#include "app/widgets/drawing/cg-painter.h"
#include "model/cg-units.h"

#include <gtksourceview/gtksource.h>

/* What the text buffer shows. The pane owns it. */
typedef struct
{
  CgAnnotation *annotation; /* may be NULL */
  CgIds entries;            /* the index of the entry on each line of the buffer */
  guint8 *is_open;          /* by entry */
  CgStyle style;
} CgShownCode;

#define CG_TYPE_COST_GUTTER (cg_cost_gutter_get_type ())
G_DECLARE_FINAL_TYPE (CgCostGutter, cg_cost_gutter, CG, COST_GUTTER, GtkSourceGutterRenderer)

/* Returns a floating reference. The gutter borrows @code until it is detached. */
CgCostGutter *cg_cost_gutter_new (const CgShownCode *code);

/* GTK can keep a text view for a while after its window has let go of it, and still measure it. */
void cg_cost_gutter_detach (CgCostGutter *gutter);

/* Paints the titles of the gutter's columns, in a widget above it. */
void cg_cost_gutter_paint_titles (CgCostGutter *gutter, const CgPainter *painter);

/* An entry's exact costs with their metrics, a line each; or NULL if it has none. The caller frees
 * it. */
char *cg_shown_code_describe_costs (const CgShownCode *code, const CgEntry *entry);

/* Returns the entry on a line of the buffer, or NULL past the end. The annotation owns it. */
static inline const CgEntry *
cg_shown_code_get (const CgShownCode *code, guint line)
{
  return code->annotation != NULL && line < code->entries.len
             ? &code->annotation->entries.data[code->entries.data[line]]
             : NULL;
}
