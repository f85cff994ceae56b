/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A stable sort that can be cancelled, and that is quick on rows that are nearly in order. It is
 * inline so that the comparison is too. Any thread may call it. */
#pragma once

#include "base/cg-memory.h"

typedef gboolean (*CgTimedIsBefore) (gconstpointer rows, guint32 a, guint32 b);

/* Returns the indices of @n rows in sorted order, which the caller frees, or NULL if it is
 * cancelled. */
G_ALWAYS_INLINE static inline guint32 *
cg_timed_order (gconstpointer rows, gsize n, CgTimedIsBefore is_before, GCancellable *cancellable)
{
  g_autofree guint32 *order = cg_bulk_new (guint32, n);
  g_autofree guint32 *left = cg_bulk_new (guint32, n);
  gsize n_steps = 0;

  for (gsize i = 0; i < n; i++)
    order[i] = i;
  for (gsize width = 1; width < n; width *= 2)
    for (gsize middle = width; middle < n; middle += 2 * width)
      {
        gsize end = MIN (middle + width, n);
        gsize to = middle - width;

        if (cg_is_cancelled_at (cancellable, ++n_steps))
          return NULL;
        if (!is_before (rows, order[middle], order[middle - 1]))
          continue;
        memcpy (left, order + to, width * sizeof *order);
        for (gsize l = 0, r = middle; l < width; to++)
          {
            order[to] = r < end && is_before (rows, order[r], left[l]) ? order[r++] : left[l++];
            if (cg_is_cancelled_at (cancellable, ++n_steps))
              return NULL;
          }
      }
  return g_steal_pointer (&order);
}
