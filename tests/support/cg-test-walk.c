/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "support/cg-test-walk.h"

typedef struct
{
  CgRowSet *rows;
  CgIds sorted;
  gsize next;
} Level;

void
cg_order_walk (const CgOrder *order, CgRowSet *roots, CgWalkFunc visit, gpointer data)
{
  CG_VEC (Level) path = { 0 };
  CgWalkStep step = CG_WALK_DESCEND;

  cg_vec_push (&path, (Level){ cg_row_set_ref (roots), cg_order_sort (order, roots) });
  while (path.len > 0)
    {
      Level *level = &cg_vec_last (&path);
      guint32 row;

      if (step == CG_WALK_STOP || level->next == level->sorted.len)
        {
          cg_row_set_unref (level->rows);
          cg_vec_clear (&level->sorted);
          path.len--;
          continue;
        }

      row = level->sorted.data[level->next++];
      step = visit (level->rows, row, path.len - 1, data);
      if (step == CG_WALK_DESCEND && (level->rows->flags[row] & CG_ROW_HAS_CHILDREN))
        {
          CgRowSet *children = cg_row_set_expand (level->rows, row);

          cg_vec_push (&path, (Level){ children, cg_order_sort (order, children) });
        }
    }
  cg_vec_clear (&path);
}
