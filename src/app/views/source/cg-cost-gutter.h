/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The gutter of the source view: each line's cost, its number, and an arrow where it unfolds. */
#pragma once

#include "analysis/code/cg-annotation.h"
#include "model/cg-units.h"

#include <gtksourceview/gtksource.h>

/* What the buffer holds. */
typedef struct
{
  CgAnnotation *annotation; /* may be NULL */
  CgIds entries;            /* of each line of the buffer */
  guint8 *is_open;          /* by entry */
  CgStyle style;
} CgSourceText;

#define CG_TYPE_COST_GUTTER (cg_cost_gutter_get_type ())
G_DECLARE_FINAL_TYPE (CgCostGutter, cg_cost_gutter, CG, COST_GUTTER, GtkSourceGutterRenderer)

/* @text must outlive it. */
GtkSourceGutterRenderer *cg_cost_gutter_new (const CgSourceText *text);

/* NULL past the end. */
static inline const CgEntry *
cg_source_text_get (const CgSourceText *text, guint line)
{
  return line < text->entries.len ? &text->annotation->entries.data[text->entries.data[line]]
                                  : NULL;
}
