/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/containers/cg-vec.h"

/* From this size on, the C library moves an array without copying it. Smaller steps are then cheap,
 * and leave less unused room to count against a limit on addresses. */
#define LARGE_SIZE (32 << 20)

gpointer
cg_vec_grow (gpointer data, gsize *capacity, gsize wanted, gsize element_size)
{
  gsize n_before = *capacity;
  gsize step = *capacity * element_size < LARGE_SIZE ? *capacity : *capacity / 4;

  *capacity = MAX (wanted, MAX (*capacity + step, 8));
  return cg_bulk_realloc (data, n_before, *capacity, element_size);
}

CgIds
cg_ids_count_to (gsize n)
{
  CgIds ids = { 0 };

  for (gsize id = 0; id < n; id++)
    cg_vec_push (&ids, id);
  return ids;
}

void
cg_ids_reverse (CgIds *ids)
{
  for (gsize i = 0; i < ids->len / 2; i++)
    {
      guint32 first = ids->data[i];

      ids->data[i] = ids->data[ids->len - 1 - i];
      ids->data[ids->len - 1 - i] = first;
    }
}

void
cg_ids_assign (CgIds *ids, const CgIds *source)
{
  if (source == NULL)
    ids->len = 0;
  else if (source != ids)
    cg_vec_copy (ids, source);
}

gboolean
cg_ids_equal (const CgIds *a, const CgIds *b)
{
  return a->len == b->len
         && (a->len == 0 || memcmp (a->data, b->data, a->len * sizeof *a->data) == 0);
}
