#include "support/cg-test-walk.h"

typedef struct
{
  CgRows *rows;
  CgIds sorted;
  gsize next;
} Level;

void
cg_order_walk (const CgOrder *order, CgRows *roots, CgWalkFunc visit, gpointer data)
{
  CG_VEC (Level) path = { 0 };
  CgWalkStep step = CG_WALK_DESCEND;

  cg_vec_push (&path, (Level){ cg_rows_ref (roots), cg_order_sort (order, roots) });
  while (path.len > 0)
    {
      Level *level = &cg_vec_last (&path);
      guint32 row;

      if (step == CG_WALK_STOP || level->next == level->sorted.len)
        {
          cg_rows_unref (level->rows);
          cg_vec_clear (&level->sorted);
          path.len--;
          continue;
        }

      row = level->sorted.data[level->next++];
      step = visit (level->rows, row, path.len - 1, data);
      if (step == CG_WALK_DESCEND && (level->rows->flags[row] & CG_ROW_HAS_CHILDREN))
        {
          CgRows *children = cg_rows_expand (level->rows, row);

          cg_vec_push (&path, (Level){ children, cg_order_sort (order, children) });
        }
    }
  cg_vec_clear (&path);
}
