/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/table/cg-row-marks.h"

#include "app/widgets/table/cg-row-item.h"

typedef enum
{
  MARK_SELECTED = 1 << 0,
  MARK_CURRENT = 1 << 1,
  MARK_CURSOR = 1 << 2,
} MarkFlags;

struct _CgSavedMarks
{
  CG_VEC (CgOutlineItem) rows; /* The marked rows and the open ones, in the outline's order. */
  CG_VEC (guint8) flags;       /* The MarkFlags of each of those rows. */
  GPtrArray *levels;           /* References that keep the rows' data alive. */
};

CgRowMarks
cg_row_marks_new (guint32 position)
{
  GtkBitset *selected = gtk_bitset_new_empty ();

  if (position != CG_NONE)
    gtk_bitset_add (selected, position);
  return (CgRowMarks){ .selected = selected, .current = position, .cursor = position };
}

void
cg_row_marks_clear (CgRowMarks *marks)
{
  g_clear_pointer (&marks->selected, gtk_bitset_unref);
}

/* The position after the last marked row, or 0 if there is none. */
static guint32
find_end (const CgRowMarks *marks)
{
  guint32 end =
      gtk_bitset_is_empty (marks->selected) ? 0 : gtk_bitset_get_maximum (marks->selected) + 1;

  if (marks->current != CG_NONE)
    end = MAX (end, marks->current + 1);
  if (marks->cursor != CG_NONE)
    end = MAX (end, marks->cursor + 1);
  return end;
}

CgSavedMarks *
cg_saved_marks_new (const CgOutline *outline, const CgRowMarks *marks)
{
  CgSavedMarks *saved = g_new0 (CgSavedMarks, 1);
  guint32 end = find_end (marks);
  GtkBitsetIter iter;
  guint next_selected;
  gboolean has_next = gtk_bitset_iter_init_first (&iter, marks->selected, &next_selected);

  saved->levels = cg_outline_ref_levels (outline);
  for (guint32 position = 0; position < end; position++)
    {
      guint8 flags = (position == marks->current ? MARK_CURRENT : 0)
                     | (position == marks->cursor ? MARK_CURSOR : 0);

      if (has_next && position == next_selected)
        {
          flags |= MARK_SELECTED;
          has_next = gtk_bitset_iter_next (&iter, &next_selected);
        }
      /* Every ancestor of a marked row is open, so the open rows complete the paths. */
      if (flags != 0 || outline->items.data[position].is_open)
        {
          cg_vec_push (&saved->rows, outline->items.data[position]);
          cg_vec_push (&saved->flags, flags);
        }
    }
  return saved;
}

void
cg_saved_marks_free (CgSavedMarks *saved)
{
  cg_vec_clear (&saved->rows);
  cg_vec_clear (&saved->flags);
  g_ptr_array_unref (saved->levels);
  g_free (saved);
}

/* Returns a number that tells a row from its siblings, and is the same in every outline. Groups,
 * cycles and lines are known by their names, which @names numbers from the top of the range down,
 * far from any function's id. */
static guint32
get_key (const CgOutlineItem *row, GHashTable *names)
{
  g_autofree char *name = NULL;
  gpointer key;

  if (cg_row_is_function (row))
    return cg_row_get_function (row);
  name = cg_row_set_dup_name (row->rows, row->row);
  key = g_hash_table_lookup (names, name);
  if (key == NULL)
    {
      key = GUINT_TO_POINTER (CG_NONE - 1 - g_hash_table_size (names));
      g_hash_table_insert (names, g_steal_pointer (&name), key);
    }
  return GPOINTER_TO_UINT (key);
}

/* @path holds the trie's node for each ancestor of the row before. This cuts it to the ancestors of
 * @row, and returns the last of them, or CG_NONE for a root. */
static guint32
climb_to_parent (CgIds *path, const CgOutlineItem *row)
{
  path->len = MIN (path->len, row->depth);
  return path->len > 0 ? cg_vec_last (path) : CG_NONE;
}

CgRowMarks
cg_saved_marks_find (const CgSavedMarks *saved, const CgOutline *outline)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree guint8 *node_flags = g_new0 (guint8, saved->rows.len + 1);
  g_auto (CgTrie) paths = { 0 };
  g_auto (CgIds) path = { 0 };
  CgRowMarks marks = cg_row_marks_new (CG_NONE);

  for (gsize i = 0; i < saved->rows.len; i++)
    {
      const CgOutlineItem *row = &saved->rows.data[i];
      guint32 node = cg_trie_child (&paths, climb_to_parent (&path, row), get_key (row, names));

      node_flags[node] |= saved->flags.data[i];
      cg_vec_push (&path, node);
    }

  for (guint32 position = 0; position < outline->items.len; position++)
    {
      const CgOutlineItem *row = &outline->items.data[position];
      guint32 parent = climb_to_parent (&path, row);
      gboolean is_parent_known = path.len == row->depth;
      guint32 node =
          is_parent_known ? cg_trie_find (&paths, parent, get_key (row, names)) : CG_NONE;

      if (node == CG_NONE)
        continue;
      cg_vec_push (&path, node);
      if (node_flags[node] & MARK_SELECTED)
        gtk_bitset_add (marks.selected, position);
      if (node_flags[node] & MARK_CURRENT)
        marks.current = position;
      if (node_flags[node] & MARK_CURSOR)
        marks.cursor = position;
    }
  return marks;
}
