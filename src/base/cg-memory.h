/* Allocation of bulk arrays. Free them with g_free(). */
#pragma once

#include "base/cg-base.h"

/* As g_realloc_n(), and asks for huge pages where the block is large: page faults are otherwise a
 * third of the time that a large profile takes to load. */
gpointer cg_bulk_realloc (gpointer block, gsize n, gsize size);

/* An array of @n elements, each byte set to @byte. Never NULL. */
gpointer cg_bulk_filled (gsize n, gsize size, int byte);

#define cg_bulk_new(type, n) ((type *) cg_bulk_realloc (NULL, (n), sizeof (type)))
#define cg_bulk_new0(type, n) ((type *) cg_bulk_filled ((n), sizeof (type), 0))
#define cg_bulk_new_ids(n)                                                                         \
  ((guint32 *) cg_bulk_filled ((n), sizeof (guint32), 0xff)) /* CG_NONE                            \
                                                              */

/* Frees a list of columns that ends with NULL, and the columns. */
void cg_columns_free (gint64 **columns);
