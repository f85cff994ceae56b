/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Allocation of bulk arrays, and a watch on the memory that is left. Any thread may call these.
 * The caller frees each array with g_free(). */
#pragma once

#include "base/cg-cancel.h"

/* As g_realloc_n(), and asks for huge pages where the block is large: page faults are otherwise a
 * third of the time that a large profile takes to load. @block has @n_before elements, and does not
 * shrink. */
gpointer cg_bulk_realloc (gpointer block, gsize n_before, gsize n, gsize size);

/* Returns an array of @n elements with each byte set to @byte. It is never NULL, even if @n is
 * 0. */
gpointer cg_bulk_filled (gsize n, gsize size, int byte);

/* Returns @n slots of a hash table, with all bits set. The thread's watch keeps room for it to
 * double. */
gpointer cg_bulk_new_table (gsize n, gsize size);

/* Returns a copy of an array of @n elements, or NULL if @array is NULL. */
gpointer cg_bulk_copy (gconstpointer array, gsize n, gsize size);

#define cg_bulk_new(type, n) ((type *) cg_bulk_realloc (NULL, 0, (n), sizeof (type)))
#define cg_bulk_new0(type, n) ((type *) cg_bulk_filled ((n), sizeof (type), 0))
/* Returns an array of @n ids that are all CG_NONE. */
#define cg_bulk_new_ids(n) ((guint32 *) cg_bulk_filled ((n), sizeof (guint32), 0xff))

/* Appends to a string that grows with a file. If there is no memory for that, it cancels the
 * watched work, leaves the string as it is and returns FALSE. */
gboolean cg_bulk_append (GString *bytes, const char *data, gsize length);

/* Frees a NULL-terminated list of columns, and each column in it. @columns may be NULL. */
void cg_columns_free (gint64 **columns);

#define CG_HUGE_PAGE_SIZE (2 << 20)

/* Says that @size bytes of a bulk allocation will soon be written. Another thread then has the
 * kernel provide their pages, which takes longer than filling them. */
void cg_memory_prepare (gconstpointer start, gsize size);

/* As cg_bulk_new(), followed by cg_memory_prepare() for the whole array. */
#define cg_bulk_new_prepared(type, n) ((type *) cg_bulk_prepared ((n), sizeof (type)))
gpointer cg_bulk_prepared (gsize n, gsize size);

/* Call this first in main(), before any thread starts. */
void cg_memory_adapt_to_limits (void);

/* How much memory must stay free, in percent of what the work has taken. */
typedef enum
{
  CG_MARGIN_TO_STOP = 50, /* for work whose result is used only under another watch */
  CG_MARGIN_TO_USE = 100, /* for work from whose result tables and drawings are made */
} CgMemoryMargin;

/* No allocation here returns failure. Instead, work that a file can make arbitrarily large runs
 * under a watch. The watch cancels the work as soon as the free memory is less than a margin, which
 * leaves room to wind down. */
typedef struct
{
  GCancellable *cancellable; /* The work must check this. It follows the caller's. */

  /* Private. */
  CgCancelLink link;
  guint64 first_resident;
  gsize n_unchecked; /* bytes announced since the last check */
  gsize check_interval;
  gsize largest_table;
  guint margin_percent;
  const char *cause; /* why the watch cancelled the work, or NULL */
} CgMemoryWatch;

/* Starts a watch on the calling thread, which must not have one yet and must also end it.
 * @cancellable may be NULL. */
void cg_memory_watch_begin (CgMemoryWatch *watch, CgMemoryMargin margin, GCancellable *cancellable);

/* Ends the watch. If memory ran short, this returns FALSE and sets @error to say so, replacing
 * any error that it holds already. */
gboolean cg_memory_watch_end (CgMemoryWatch *watch, GError **error);

/* Tells the thread's watch, if any, that an array of @n elements is about to be allocated. Bulk
 * allocations do this themselves. Code that allocates much in other ways should call it now and
 * then with an estimate. */
void cg_memory_announce (gsize n, gsize size);

/* A watch counts what its work has taken from its first check on. Call this before another thread
 * joins in the work, so that what that one takes until then counts too. */
void cg_memory_count_from_here (void);

/* Whether the thread's watch has found memory short. Ask this in a step that could allocate much
 * before it next checks the cancellable. */
gboolean cg_memory_is_short (void);

/* Announces an array that may be too large for the margin, and tells whether it can be allocated.
 * If not, the watched work has been cancelled. */
gboolean cg_memory_can_take (gsize n, gsize size);

/* The same for columns of 64-bit numbers, and sets @error if there is no room. Ask before making a
 * column for each metric: a file decides how many those are, so no margin covers them. */
gboolean cg_columns_can_take (gsize n_columns, gsize n_rows, GError **error);

/* If @ended, the watch of a thread that helped, found memory short, so does this thread's. */
void cg_memory_take_over (const CgMemoryWatch *ended);
