/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The gutter of the source view. It shows each line's cost, its number, and an arrow if the line
 * can be unfolded. Only the main loop may use it. */
#pragma once

#include "analysis/code/cg-annotation.h"
#include "model/cg-units.h"

#include <gtksourceview/gtksource.h>

/* What the text buffer shows. The source view owns it. */
typedef struct
{
  CgAnnotation *annotation; /* may be NULL */
  CgIds entries;            /* the index of the entry on each line of the buffer */
  guint8 *is_open;          /* by entry */
  CgStyle style;
} CgSourceText;

#define CG_TYPE_COST_GUTTER (cg_cost_gutter_get_type ())
G_DECLARE_FINAL_TYPE (CgCostGutter, cg_cost_gutter, CG, COST_GUTTER, GtkSourceGutterRenderer)

/* Returns a floating reference. @text must outlive the gutter. */
GtkSourceGutterRenderer *cg_cost_gutter_new (const CgSourceText *text);

/* Returns the entry on a line of the buffer, or NULL past the end. The annotation owns it. */
static inline const CgEntry *
cg_source_text_get (const CgSourceText *text, guint line)
{
  return line < text->entries.len ? &text->annotation->entries.data[text->entries.data[line]]
                                  : NULL;
}
