#include "export/cg-listing.h"

#include <math.h>

typedef struct
{
  const CgListing *listing;
  CgListedFunc visit;
  gpointer data;
  CgNumbers ancestors;
  gint64 n_listed;
} Lister;

static CgWalkStep
list_row (CgRows *rows, guint32 row, guint32 depth, gpointer data)
{
  Lister *self = data;
  CgListed listed = { rows, row, depth, self->n_listed++,
                      depth > 0 ? self->ancestors.data[depth - 1] : -1 };

  self->ancestors.len = depth;
  cg_vec_push (&self->ancestors, listed.id);
  if (!self->visit (&listed, self->data) || (guint64) self->n_listed == self->listing->max_rows)
    return CG_WALK_STOP;
  return self->listing->is_tree && depth + 1 != self->listing->max_depth ? CG_WALK_DESCEND
                                                                         : CG_WALK_SKIP;
}

void
cg_listing_each (const CgListing *listing, CgListedFunc visit, gpointer data)
{
  Lister self = { listing, visit, data };

  cg_order_walk (&listing->order, listing->rows, list_row, &self);
  cg_vec_clear (&self.ancestors);
}

void
cg_append_real (GString *out, double number, const char *none)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (out, isfinite (number) ? g_ascii_dtostr (text, sizeof text, number) : none);
}
