/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Allocation of bulk arrays, and a watch on the memory that is left. Free them with g_free(). */
#pragma once

#include "base/cg-cancel.h"

/* As g_realloc_n(), and asks for huge pages where the block is large: page faults are otherwise a
 * third of the time that a large profile takes to load. */
gpointer cg_bulk_realloc (gpointer block, gsize n, gsize size);

/* An array of @n elements, each byte set to @byte. Never NULL. */
gpointer cg_bulk_filled (gsize n, gsize size, int byte);

#define cg_bulk_new(type, n) ((type *) cg_bulk_realloc (NULL, (n), sizeof (type)))
#define cg_bulk_new0(type, n) ((type *) cg_bulk_filled ((n), sizeof (type), 0))
/* All CG_NONE. */
#define cg_bulk_new_ids(n) ((guint32 *) cg_bulk_filled ((n), sizeof (guint32), 0xff))

/* Frees a list of columns that ends with NULL, and the columns. */
void cg_columns_free (gint64 **columns);

/* No allocation here fails. Instead, work that a file can make arbitrarily large runs under a
 * watch, which cancels it while there is still room to wind down: as soon as the memory that it has
 * taken could not be had once more. A thread has one watch at a time. */
typedef struct
{
  GCancellable *cancellable; /* for the work to heed; follows the caller's */

  /* Private. */
  CgCancelLink link;
  guint64 first_resident;
  gsize n_unchecked; /* bytes */
  const char *cause; /* once it has cancelled the work */
} CgMemoryWatch;

/* @cancellable may be NULL. */
void cg_memory_watch_begin (CgMemoryWatch *watch, GCancellable *cancellable);

/* If memory ran short, this returns FALSE and makes that the @error, in place of any other. */
gboolean cg_memory_watch_end (CgMemoryWatch *watch, GError **error);

/* Tells the thread's watch, if any, that an array of @n elements is about to be taken. Each bulk
 * allocation does so; other work should now and then, with an estimate. */
void cg_memory_announce (gsize n, gsize size);

/* For a step that could take much memory before it next heeds the cancellable. */
gboolean cg_memory_is_short (void);
