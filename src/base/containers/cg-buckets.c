/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/containers/cg-buckets.h"

#include "base/cg-memory.h"

guint32 *
cg_buckets_sort (const guint32 *keys, guint32 n_items, guint32 n_keys, guint32 **starts)
{
  guint32 *ends = *starts = cg_bulk_new0 (guint32, (gsize) n_keys + 1);
  guint32 *items;

  for (guint32 i = 0; i < n_items; i++)
    if (keys[i] != CG_NONE)
      ends[keys[i]]++;
  for (guint32 key = 0; key < n_keys; key++)
    ends[key + 1] += ends[key];

  /* Filling each bucket from the back turns its end into its start. */
  items = cg_bulk_new (guint32, ends[n_keys]);
  for (guint32 i = n_items; i-- > 0;)
    if (keys[i] != CG_NONE)
      items[--ends[keys[i]]] = i;
  return items;
}
