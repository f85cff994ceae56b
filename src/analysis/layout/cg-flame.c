/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/layout/cg-flame.h"

static int
compare_spans (const void *a, const void *b, void *spans)
{
  guint32 first = *(const guint32 *) a;
  guint32 second = *(const guint32 *) b;

  return CG_COMPARE (((gint64 *) spans)[second], ((gint64 *) spans)[first])
             ?: CG_COMPARE (first, second);
}

/* Lays @rows out below the box @parent, whose width stands for @span. */
static void
add_children (CgFlame *flame, CgRowSet *rows, guint32 parent, double span, double min_width)
{
  CgFlameBox above =
      parent != CG_NONE ? flame->boxes.data[parent] : (CgFlameBox){ 0, 1, .depth = -1 };
  const gint64 *spans = cg_row_set_get_spans (rows, flame->metric);
  g_auto (CgIds) wide = { 0 };
  double left = above.left;
  guint32 n_narrow = 0;
  double sum = 0;
  double scale;

  g_ptr_array_add (flame->levels, rows);
  for (guint32 row = 0; row < rows->n; row++)
    sum += spans[row];
  /* Estimated children of a comparison can add up to more than their parent. */
  scale = sum > 0 ? (above.right - above.left) / MAX (span, sum) : 0;
  for (guint32 row = 0; row < rows->n; row++)
    if (spans[row] > 0 && spans[row] * scale >= min_width)
      cg_vec_push (&wide, row);
    else
      n_narrow += spans[row] > 0;
  if (wide.len > 1)
    qsort_r (wide.data, wide.len, sizeof *wide.data, compare_spans, (void *) spans);

  for (gsize i = 0; i < wide.len; i++)
    {
      cg_vec_push (&flame->boxes, (CgFlameBox){ left, left + spans[wide.data[i]] * scale, rows,
                                                wide.data[i], parent, above.depth + 1 });
      left = cg_vec_last (&flame->boxes).right;
    }
  if (n_narrow > 0 && above.left + sum * scale - left >= min_width / 2)
    cg_vec_push (&flame->boxes, (CgFlameBox){ left, above.left + sum * scale, NULL, n_narrow,
                                              parent, above.depth + 1 });
}

static void
add_zoomed_path (CgFlame *flame, CgRowSet *roots, const CgIds *zoom)
{
  CgRowSet *rows = cg_row_set_ref (roots);

  for (guint32 depth = 0; rows != NULL; depth++)
    {
      guint32 row = depth < zoom->len ? cg_row_set_find (rows, zoom->data[depth]) : CG_NONE;

      g_ptr_array_add (flame->levels, rows);
      if (row == CG_NONE || cg_row_set_get_spans (rows, flame->metric)[row] == 0)
        break;
      cg_vec_push (&flame->boxes, (CgFlameBox){ 0, 1, rows, row, depth - 1, depth });
      rows = depth + 1 < zoom->len && (rows->flags[row] & CG_ROW_HAS_CHILDREN)
                 ? cg_row_set_expand (rows, row)
                 : NULL;
    }
  flame->n_ancestors = MAX (flame->boxes.len, 1) - 1;
}

CgFlame *
cg_flame_new (CgRowSet *roots, guint metric, const CgIds *zoom, double min_width,
              GCancellable *cancellable)
{
  CgFlame *flame = g_new0 (CgFlame, 1);

  flame->aggregate = roots->aggregate;
  flame->metric = metric;
  flame->levels = g_ptr_array_new_with_free_func ((GDestroyNotify) cg_row_set_unref);
  add_zoomed_path (flame, roots, zoom);
  if (flame->boxes.len == 0)
    add_children (flame, cg_row_set_ref (roots), CG_NONE, 0, min_width);

  for (guint32 i = flame->n_ancestors;
       i < flame->boxes.len && !flame->is_shortened && !g_cancellable_is_cancelled (cancellable);
       i++)
    {
      CgFlameBox box = flame->boxes.data[i];

      if (box.rows == NULL || !(box.rows->flags[box.row] & CG_ROW_HAS_CHILDREN))
        continue;
      flame->is_shortened = flame->boxes.len - flame->n_ancestors >= CG_FLAME_MAX_BOXES;
      if (!flame->is_shortened)
        add_children (flame, cg_row_set_expand (box.rows, box.row), i,
                      cg_row_set_get_spans (box.rows, metric)[box.row], min_width);
    }

  for (guint32 i = 0; i < flame->boxes.len; i++)
    if (flame->boxes.data[i].depth == flame->depth_starts.len)
      cg_vec_push (&flame->depth_starts, i);
  cg_vec_push (&flame->depth_starts, flame->boxes.len);
  return flame;
}

void
cg_flame_free (CgFlame *flame)
{
  cg_vec_clear (&flame->boxes);
  cg_vec_clear (&flame->depth_starts);
  g_ptr_array_unref (flame->levels);
  g_free (flame);
}

guint32
cg_flame_find_at (const CgFlame *flame, guint32 depth, double x)
{
  if (depth >= cg_flame_count_depths (flame))
    return CG_NONE;
  for (guint32 i = flame->depth_starts.data[depth]; i < flame->depth_starts.data[depth + 1]; i++)
    if (x >= flame->boxes.data[i].left && x < flame->boxes.data[i].right)
      return i;
  return CG_NONE;
}

guint32
cg_flame_find_path (const CgFlame *flame, const CgIds *path)
{
  guint32 found = CG_NONE;
  gsize depth = 0;

  for (guint32 i = 0; i < flame->boxes.len && depth < path->len; i++)
    if (flame->boxes.data[i].parent == found
        && cg_flame_box_get_function (&flame->boxes.data[i]) == path->data[depth])
      {
        found = i;
        depth++;
      }
  return depth == path->len ? found : CG_NONE;
}

guint32
cg_flame_find_widest (const CgFlame *flame, CgFunctionId function)
{
  guint32 widest = CG_NONE;
  double most = 0;

  for (guint32 i = 0; i < flame->boxes.len && function != CG_NONE; i++)
    {
      const CgFlameBox *box = &flame->boxes.data[i];

      if (cg_flame_box_get_function (box) == function && box->right - box->left > most)
        {
          widest = i;
          most = box->right - box->left;
        }
    }
  return widest;
}

void
cg_flame_get_path (const CgFlame *flame, guint32 box, CgIds *path)
{
  path->len = 0;
  for (; box != CG_NONE; box = flame->boxes.data[box].parent)
    cg_vec_push (path, cg_flame_box_get_function (&flame->boxes.data[box]));
  cg_ids_reverse (path);
}
