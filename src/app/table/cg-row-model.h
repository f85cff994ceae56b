/* The list and selection model of a table.
 *
 * Its items are blanks: a cell draws whatever the outline has at its position. A new outline
 * therefore changes only the length of the list, and GTK rebuilds no row for a sort or a search. */
#pragma once

#include "analysis/cg-outline.h"

#include <gtk/gtk.h>

#define CG_TYPE_ROW_MODEL (cg_row_model_get_type ())
G_DECLARE_FINAL_TYPE (CgRowModel, cg_row_model, CG, ROW_MODEL, GObject)

struct _CgRowModel
{
  GObject parent_instance;

  CgOutline *outline; /* may be NULL */
  guint n_announced;  /* the list may lag behind a longer outline for a few frames */
  guint step_source;
  GHashTable *blanks;  /* by position: the items that someone holds */
  GtkBitset *selected; /* of the outline, so it may reach past the list */
  guint32 current;     /* the selected row that was picked last, or CG_NONE */
};

/* Its signal "picked" says that the user changed `current`, and "filled" that the list has caught
 * up. */
CgRowModel *cg_row_model_new (void);

/* Takes @outline, and selects nothing. */
void cg_row_model_set_outline (CgRowModel *model, CgOutline *outline);

/* To be called after the outline was changed in place. */
void cg_row_model_announce (CgRowModel *model);

/* Selects one row, or with CG_NONE none, without "picked". */
void cg_row_model_set_current (CgRowModel *model, guint32 position);

/* NULL past the end. */
static inline const CgOutlineItem *
cg_row_model_get (const CgRowModel *model, guint32 position)
{
  return model->outline != NULL && position < model->outline->items.len
             ? &model->outline->items.data[position]
             : NULL;
}
