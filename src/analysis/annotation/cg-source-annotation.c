/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/annotation/cg-source-annotation.h"

#include "analysis/code/cg-lines.h"
#include "analysis/source/cg-text-diff.h"
#include "base/cg-text.h"

/* A file with more lines than this is shown only around the lines that have a cost. */
#define MAX_WHOLE_FILE 1500
#define CONTEXT 40
#define INLINED_CONTEXT 2

/* A line that may be shown. */
typedef struct
{
  guint64 order; /* twice the number of the text's line; one less for what stands just above that */
  guint32 number;
  guint32 row; /* CG_NONE if it has no cost */
  guint flags;
  const char *text;
} Item;

/* One file, on both sides. */
typedef struct
{
  CgAnnotation *annotation;
  const guint32 *rows;
  gsize n_rows;
  CgSide side; /* whose text is shown; the base only if the newer side has no line here */
  const char *files[2];
  CgSource sources[2];
  guint32 *moved; /* from cg_text_diff(), or NULL */
  CG_VEC (Item) items;
  guint32 *item_of_line[2]; /* by side, for the lines of its text */
} File;

static void
push_text_item (File *self, CgSide side, guint32 number, guint64 order, guint flags)
{
  self->item_of_line[side][number] = self->items.len;
  cg_vec_push (&self->items, (Item){ order, number, CG_NONE, flags,
                                     self->sources[side].text->lines[number - 1] });
}

/* Lists the older lines from *@older on that are not the same as the newer line @number, and
 * returns whether one of them is. */
static gboolean
push_removed (File *self, guint32 *older, guint32 number)
{
  const CgSourceText *before = self->sources[CG_BEFORE].text, *after = self->sources[CG_AFTER].text;

  for (; *older <= before->n_lines && self->moved[*older] <= number; ++*older)
    {
      if (self->moved[*older] == number
          && !cg_text_diff_is_edited (before->lines[*older - 1], after->lines[number - 1]))
        {
          ++*older;
          return TRUE;
        }
      push_text_item (self, CG_BEFORE, *older, (guint64) number * 2 - 1, CG_ENTRY_REMOVED);
    }
  return FALSE;
}

static void
list_text (File *self)
{
  const CgSourceText *text = self->sources[self->side].text;
  guint32 older = 1;

  self->item_of_line[self->side] = cg_bulk_new_ids (text->n_lines + 1);
  if (self->moved != NULL)
    self->item_of_line[CG_BEFORE] = cg_bulk_new_ids (self->sources[CG_BEFORE].text->n_lines + 1);
  for (guint32 number = 1; number <= text->n_lines; number++)
    {
      gboolean is_added = self->moved != NULL && !push_removed (self, &older, number);

      push_text_item (self, self->side, number, (guint64) number * 2,
                      is_added ? CG_ENTRY_ADDED : 0);
    }
  if (self->moved != NULL)
    push_removed (self, &older, text->n_lines + 1);
}

/* The item that holds the text of a row, or CG_NONE. A line that is only in the base stands beside
 * the newer text only where it is known to be in it. */
static guint32
find_item (const File *self, guint32 row)
{
  CgSide side = cg_row_set_get_side (self->annotation->rows, row);
  const CgSource *source = &self->sources[side];
  gint64 number = self->annotation->rows->lines[row].line + source->shift;

  if (self->item_of_line[self->side] == NULL
      || cg_source_get_line (source, self->annotation->rows->lines[row].line) == NULL)
    return CG_NONE;
  if (side == self->side)
    return self->item_of_line[side][number];
  if (self->moved != NULL)
    return self->moved[number] != 0 ? self->item_of_line[CG_AFTER][self->moved[number]]
                                    : self->item_of_line[CG_BEFORE][number];
  return source->state != CG_SOURCE_DOUBTFUL && number <= self->sources[self->side].text->n_lines
             ? self->item_of_line[self->side][number]
             : CG_NONE;
}

static int
compare_items (const void *first, const void *second)
{
  const Item *a = first, *b = second;

  return CG_COMPARE (a->order, b->order) ?: CG_COMPARE (a->number, b->number);
}

/* The rows of the shown side come first, so they keep their lines if one of the base claims the
 * same. */
static void
place_rows (File *self)
{
  const CgRowSet *lines = self->annotation->rows;
  gint64 shift = self->sources[self->side].shift;

  for (gsize i = 0; i < self->n_rows; i++)
    {
      guint32 row = self->rows[i];
      guint32 item = find_item (self, row);
      gboolean is_removed = cg_row_set_get_side (lines, row) != self->side;
      guint64 number = MAX (lines->lines[row].line + shift, 1);

      if (item != CG_NONE && self->items.data[item].row == CG_NONE)
        self->items.data[item].row = row;
      else
        cg_vec_push (&self->items,
                     (Item){ number * 2 - is_removed, is_removed ? lines->lines[row].line : number,
                             row, is_removed ? CG_ENTRY_REMOVED : 0 });
    }
  if (self->items.len > 1)
    qsort (self->items.data, self->items.len, sizeof (Item), compare_items);
}

static void
add_item (File *self, const Item *item)
{
  CgEntry *entry = cg_annotation_add (self->annotation, CG_ENTRY_LINE, item->text, item->number);

  entry->flags = item->flags;
  if (!(item->flags & CG_ENTRY_REMOVED))
    {
      entry->file = self->files[self->side];
      entry->line = item->number - self->sources[self->side].shift;
    }
  if (item->row != CG_NONE)
    cg_annotation_add_costs (self->annotation, item->row, TRUE);
}

/* Adds the items that are within @context of one that has a cost. */
static void
add_items (File *self, gsize context)
{
  gsize next = 0;

  for (gsize i = 0; i < self->items.len; i++)
    {
      gsize from = MAX (next, i - MIN (i, context));

      if (self->items.data[i].row == CG_NONE)
        continue;
      if (from > next && (next > 0 || context > INLINED_CONTEXT))
        cg_annotation_add (self->annotation, CG_ENTRY_GAP, NULL, 0);
      for (next = from; next < MIN (i + context + 1, self->items.len); next++)
        add_item (self, &self->items.data[next]);
    }
}

static void
read_sources (File *self, CgFunctionId function, const CgCodeSearch *search,
              GCancellable *cancellable)
{
  CgRowSet *lines = self->annotation->rows;
  const CgSource *after = &self->sources[CG_AFTER], *before = &self->sources[CG_BEFORE];

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      for (gsize i = 0; i < self->n_rows && self->files[side] == NULL; i++)
        if (lines->flags[self->rows[i]] & 1 << side)
          self->files[side] = cg_line_on_side (lines->lines[self->rows[i]], side).file;
      if (self->files[side] != NULL)
        self->sources[side] =
            cg_source_check (lines, function, side, self->files[side], search, cancellable);
    }
  self->side = self->files[CG_AFTER] != NULL ? CG_AFTER : CG_BEFORE;
  if (cg_source_is_usable (after) && cg_source_is_usable (before)
      && !g_bytes_equal (after->text->bytes, before->text->bytes))
    self->moved = cg_text_diff (before->text, after->text);
}

static void
add_file (File *self, gboolean is_main)
{
  CgAnnotation *annotation = self->annotation;
  const CgSource *source = &self->sources[self->side];
  gsize heading = annotation->entries.len;

  if (cg_source_is_usable (source))
    list_text (self);
  place_rows (self);
  if (is_main)
    {
      annotation->file = self->files[self->side];
      annotation->path = source->text != NULL ? g_strdup (source->text->path) : NULL;
      annotation->state = source->state;
      annotation->shift = source->shift;
      annotation->is_diff = self->moved != NULL;
    }
  else
    cg_annotation_add (annotation, CG_ENTRY_SECTION, self->files[self->side], 0);
  add_items (self, !is_main                            ? INLINED_CONTEXT
                   : self->items.len <= MAX_WHOLE_FILE ? MAX_WHOLE_FILE
                                                       : CONTEXT);
  cg_annotation_fold (annotation, heading + !is_main);
  if (!is_main)
    cg_annotation_close_heading (annotation, heading);
}

static void
file_clear (File *self)
{
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      cg_source_clear (&self->sources[side]);
      g_free (self->item_of_line[side]);
    }
  g_free (self->moved);
  cg_vec_clear (&self->items);
}

/* The lines of the base belong with the newer file of their name, although its folder may differ.
 */
static GHashTable *
name_files (const CgRowSet *lines)
{
  GHashTable *newer_files = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint32 row = 0; row < lines->n; row++)
    if (lines->lines[row].file != NULL && (lines->flags[row] & CG_ROW_AFTER))
      g_hash_table_insert (newer_files, (char *) cg_path_get_base (lines->lines[row].file),
                           (char *) lines->lines[row].file);
  return newer_files;
}

typedef struct
{
  const char **files; /* by row */
  const char *main_file;
} Sorting;

static int
compare_rows (const void *a, const void *b, void *data)
{
  const Sorting *sorting = data;
  guint32 first_row = *(const guint32 *) a, second_row = *(const guint32 *) b;
  const char *first = sorting->files[first_row], *second = sorting->files[second_row];

  if (first == second)
    return CG_COMPARE (first_row, second_row);
  return CG_COMPARE (first != sorting->main_file, second != sorting->main_file)
             ?: strcmp (first, second);
}

CgAnnotation *
cg_source_annotation_new (CgRowSet *lines, CgFunctionId function, const CgIds *metrics,
                          const CgCodeSearch *search, GCancellable *cancellable)
{
  CgAnnotation *self = cg_annotation_new (lines, metrics, CG_NET);
  const char *own_file = cg_aggregate_get_function (lines->aggregate, function)->file;
  guint32 hottest = cg_lines_find_hottest (lines, CG_NET, metrics->data[0]);
  g_autoptr (GHashTable) newer_files = name_files (lines);
  g_autofree const char **files = cg_bulk_new0 (const char *, lines->n);
  Sorting sorting = { files };
  g_auto (CgIds) rows = { 0 };

  for (guint32 row = 0; row < lines->n; row++)
    {
      const char *file = lines->lines[row].file;

      if (file == NULL || lines->lines[row].line == 0)
        continue;
      files[row] = lines->flags[row] & CG_ROW_AFTER ? file : g_hash_table_lookup (newer_files, cg_path_get_base (file)) ?: file;
      cg_vec_push (&rows, row);
      if (g_strcmp0 (files[row], own_file) == 0)
        sorting.main_file = files[row];
    }
  if (rows.len == 0)
    return self;
  sorting.main_file = sorting.main_file ?: files[hottest];
  qsort_r (rows.data, rows.len, sizeof *rows.data, compare_rows, &sorting);

  for (gsize first = 0, end = 1; first < rows.len && !g_cancellable_is_cancelled (cancellable);
       end++)
    if (end == rows.len || files[rows.data[end]] != files[rows.data[first]])
      {
        File file = { self, rows.data + first, end - first };

        read_sources (&file, function, search, cancellable);
        add_file (&file, first == 0);
        file_clear (&file);
        first = end;
      }
  cg_annotation_mark_hottest (self);
  return self;
}
