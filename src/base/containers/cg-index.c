/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/containers/cg-index.h"

#include "base/cg-memory.h"

void
cg_index_grow (CgIndex *index)
{
  g_autofree CgIndexSlot *old = index->slots;
  gsize n_old = old != NULL ? index->mask + 1 : 0;

  index->mask = MAX (n_old * 2, 16) - 1;
  index->slots = cg_bulk_new_table (index->mask + 1, sizeof (CgIndexSlot));
  for (gsize i = 0; i < n_old; i++)
    {
      gsize at = old[i].hash & index->mask;

      if (old[i].row == CG_NONE)
        continue;
      while (index->slots[at].row != CG_NONE)
        at = (at + 1) & index->mask;
      index->slots[at] = old[i];
    }
}

void
cg_index_unshare (CgIndex *index)
{
  index->slots = cg_bulk_copy (index->slots, index->mask + 1, sizeof *index->slots);
}

void
cg_index_clear (CgIndex *index)
{
  g_free (index->slots);
  *index = (CgIndex){ 0 };
}
