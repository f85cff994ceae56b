/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/table/cg-row-model.h"

#include "jobs/cg-job.h"

/* One step fills a screen, and steps are about a frame apart. */
#define ROWS_PER_STEP 36
#define STEP_MS 20

/* An outline, with what the outside has seen of it. */
typedef struct
{
  CgOutline *outline; /* It may be NULL. */
  guint n_listed;
  GHashTable *items; /* Weak references to the items that someone holds, by position. */
} RowList;

struct _CgRowModel
{
  GObject parent_instance;

  RowList rows;
  guint n_blanks; /* They follow `rows` in the list. */
  CgRowMarks marks;
  gboolean is_selection_locked;
  guint revision;
  guint step_source;
};

static guint picked_signal;

/* Items */

static void
forget_item (gpointer items, GObject *item)
{
  g_hash_table_remove (items, GUINT_TO_POINTER (cg_row_item_get_position ((CgRowItem *) item)));
}

/* A list must return the same item for a row for as long as anyone holds that item. */
static CgRowItem *
row_list_ref_item (RowList *list, guint32 position)
{
  CgRowItem *item;

  if (position >= list->n_listed)
    return NULL;
  item = g_hash_table_lookup (list->items, GUINT_TO_POINTER (position));
  if (item != NULL)
    return g_object_ref (item);
  item = cg_row_item_new (&list->outline->items.data[position], position);
  g_hash_table_insert (list->items, GUINT_TO_POINTER (position), item);
  g_object_weak_ref (G_OBJECT (item), forget_item, list->items);
  return item;
}

/* Where a row is after others were removed or added at @start. It is CG_NONE if the row was among
 * those removed. */
static guint32
shift_position (guint32 position, guint32 start, guint n_removed, guint n_added)
{
  if (position == CG_NONE || position < start)
    return position;
  return position - start < n_removed ? CG_NONE : position - n_removed + n_added;
}

static void
row_list_shift_items (RowList *list, guint32 start, guint n_removed, guint n_added)
{
  g_autoptr (GList) items = g_hash_table_get_values (list->items);

  g_hash_table_remove_all (list->items);
  for (GList *link = items; link != NULL; link = link->next)
    {
      guint32 position =
          shift_position (cg_row_item_get_position (link->data), start, n_removed, n_added);

      cg_row_item_set_position (link->data, position);
      if (position != CG_NONE)
        g_hash_table_insert (list->items, GUINT_TO_POINTER (position), link->data);
      else
        g_object_weak_unref (link->data, forget_item, list->items);
    }
}

static guint
row_list_count (const RowList *list)
{
  return list->outline != NULL ? list->outline->items.len : 0;
}

static void
row_list_clear (RowList *list)
{
  row_list_shift_items (list, 0, row_list_count (list), 0);
  g_clear_pointer (&list->items, g_hash_table_unref);
  cg_job_clear (&list->outline, cg_outline_free);
  list->n_listed = 0;
}

/* GListModel */

static GType
get_item_type (GListModel *model)
{
  return CG_TYPE_ROW_ITEM;
}

static guint
get_n_items (GListModel *model)
{
  return CG_ROW_MODEL (model)->rows.n_listed + CG_ROW_MODEL (model)->n_blanks;
}

static gpointer
get_item (GListModel *model, guint position)
{
  CgRowModel *self = CG_ROW_MODEL (model);

  if (position < self->rows.n_listed)
    return row_list_ref_item (&self->rows, position);
  return position < get_n_items (model) ? cg_row_item_new_blank () : NULL;
}

static void
list_model_init (GListModelInterface *interface)
{
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_n_items;
  interface->get_item = get_item;
}

/* GtkSelectionModel */

static gboolean
is_selected (GtkSelectionModel *model, guint position)
{
  CgRowModel *self = CG_ROW_MODEL (model);

  return position < self->rows.n_listed && gtk_bitset_contains (self->marks.selected, position);
}

/* Returns a copy of @positions without the rows that are not listed. */
static GtkBitset *
copy_listed (const CgRowModel *self, const GtkBitset *positions)
{
  GtkBitset *listed = gtk_bitset_new_range (0, self->rows.n_listed);

  gtk_bitset_intersect (listed, positions);
  return listed;
}

static GtkBitset *
get_selection_in_range (GtkSelectionModel *model, guint position, guint n_items)
{
  return copy_listed (CG_ROW_MODEL (model), CG_ROW_MODEL (model)->marks.selected);
}

/* Takes @selected. */
static void
replace_selection (CgRowModel *self, GtkBitset *selected)
{
  g_autoptr (GtkBitset) changes = self->marks.selected;
  g_autoptr (GtkBitset) listed_changes = NULL;
  guint first;

  self->marks.selected = selected;
  self->revision++;
  gtk_bitset_difference (changes, selected);
  listed_changes = copy_listed (self, changes);
  if (gtk_bitset_is_empty (listed_changes))
    return;
  first = gtk_bitset_get_minimum (listed_changes);
  gtk_selection_model_selection_changed (GTK_SELECTION_MODEL (self), first,
                                         gtk_bitset_get_maximum (listed_changes) - first + 1);
}

static gboolean
set_selection (GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask)
{
  CgRowModel *self = CG_ROW_MODEL (model);
  g_autoptr (GtkBitset) added = NULL;
  GtkBitset *result;

  if (self->is_selection_locked)
    return TRUE;
  added = copy_listed (self, selected);
  gtk_bitset_intersect (added, mask);
  result = gtk_bitset_copy (self->marks.selected);
  gtk_bitset_subtract (result, mask);
  gtk_bitset_union (result, added);
  replace_selection (self, result);
  if (gtk_bitset_get_size (added) == 1)
    {
      self->marks.current = self->marks.cursor = gtk_bitset_get_minimum (added);
      g_signal_emit (self, picked_signal, 0);
    }
  return TRUE;
}

static void
selection_model_init (GtkSelectionModelInterface *interface)
{
  interface->is_selected = is_selected;
  interface->get_selection_in_range = get_selection_in_range;
  interface->set_selection = set_selection;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (CgRowModel, cg_row_model, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init)
                                   G_IMPLEMENT_INTERFACE (GTK_TYPE_SELECTION_MODEL,
                                                          selection_model_init))

/* Listing in steps */

/* Tells GTK of one change. The outline, the items and the marks must already agree with it. */
static void
report_splice (CgRowModel *self, guint32 start, guint n_removed, guint n_added)
{
  self->rows.n_listed = self->rows.n_listed - n_removed + n_added;
  if (n_removed > 0 || n_added > 0)
    g_list_model_items_changed (G_LIST_MODEL (self), start, n_removed, n_added);
}

/* How many rows can be listed in one frame, if @n_listed_before rows were listed until now. */
static guint
count_affordable (const CgRowModel *self, guint n_listed_before)
{
  if (n_listed_before + ROWS_PER_STEP >= CG_ROWS_WITH_WIDGETS)
    return row_list_count (&self->rows);
  return MIN (row_list_count (&self->rows), n_listed_before + ROWS_PER_STEP);
}

/* Only a list that has all its widgets moves them to new rows. A shorter one makes more. */
static gboolean
has_all_widgets (const CgRowModel *self)
{
  return self->rows.n_listed + self->n_blanks >= CG_ROWS_WITH_WIDGETS;
}

/* Removes all blanks but @n_kept. */
static void
drop_blanks (CgRowModel *self, guint n_kept)
{
  guint n_dropped = self->n_blanks - MIN (n_kept, self->n_blanks);

  self->n_blanks -= n_dropped;
  if (n_dropped > 0)
    g_list_model_items_changed (G_LIST_MODEL (self), self->rows.n_listed + self->n_blanks,
                                n_dropped, 0);
}

/* Removes the blanks that have no widgets, and up to @n_more others. */
static void
drop_some_blanks (CgRowModel *self, guint n_more)
{
  guint n_with_widgets =
      MIN (self->n_blanks, CG_ROWS_WITH_WIDGETS - MIN (self->rows.n_listed, CG_ROWS_WITH_WIDGETS));

  drop_blanks (self, n_with_widgets - MIN (n_with_widgets, n_more));
}

static gboolean
has_steps_left (const CgRowModel *self)
{
  return self->rows.n_listed < row_list_count (&self->rows) || self->n_blanks > 0;
}

void
cg_row_model_list_all (CgRowModel *self)
{
  g_clear_handle_id (&self->step_source, g_source_remove);
  report_splice (self, self->rows.n_listed, 0, row_list_count (&self->rows) - self->rows.n_listed);
  drop_blanks (self, 0);
}

static gboolean
take_step (gpointer data)
{
  CgRowModel *self = data;
  guint n_listed = self->rows.n_listed;

  report_splice (self, n_listed, 0, count_affordable (self, n_listed) - n_listed);
  /* While rows are still to come, they may take over the blanks' widgets. */
  drop_some_blanks (self, self->rows.n_listed == n_listed ? ROWS_PER_STEP : 0);
  if (has_steps_left (self))
    return G_SOURCE_CONTINUE;
  self->step_source = 0;
  return G_SOURCE_REMOVE;
}

static void
schedule_steps (CgRowModel *self)
{
  if (has_steps_left (self) && self->step_source == 0)
    self->step_source = g_timeout_add_full (cg_priority_take_turn (G_PRIORITY_DEFAULT_IDLE),
                                            STEP_MS, take_step, self, NULL);
}

/* Changing the rows */

/* Takes @outline. The items of its first @n_kept places get their rows from it, and the others
 * leave. */
static void
row_list_refill (RowList *list, CgOutline *outline, guint n_kept)
{
  GHashTableIter items;
  gpointer item;

  row_list_shift_items (list, n_kept, row_list_count (list), 0);
  g_hash_table_iter_init (&items, list->items);
  while (outline != NULL && g_hash_table_iter_next (&items, NULL, &item))
    cg_row_item_set_row (item, &outline->items.data[cg_row_item_get_position (item)]);
  cg_job_clear (&list->outline, cg_outline_free);
  list->outline = outline;
  list->n_listed = n_kept;
}

void
cg_row_model_begin_replacing (CgRowModel *self, CgOutline *outline, CgRowMarks marks)
{
  guint n_places = get_n_items (G_LIST_MODEL (self));
  guint n_kept = outline != NULL ? MIN (self->rows.n_listed, outline->items.len) : 0;
  guint n_reached = marks.cursor != CG_NONE ? MIN (marks.cursor, n_places) : 0;

  row_list_refill (&self->rows, outline, n_kept);
  self->n_blanks = n_places - n_kept;
  cg_row_marks_clear (&self->marks);
  self->marks = marks;
  self->revision++;
  if (n_places > 0)
    gtk_selection_model_selection_changed (GTK_SELECTION_MODEL (self), 0, n_places);
  report_splice (self, n_kept, 0,
                 (has_all_widgets (self) ? row_list_count (&self->rows)
                                         : MAX (count_affordable (self, n_reached), n_kept))
                     - n_kept);
}

void
cg_row_model_end_replacing (CgRowModel *self)
{
  /* A few blanks are dropped at once, so that a short list keeps its length. */
  drop_some_blanks (self, self->n_blanks <= ROWS_PER_STEP ? ROWS_PER_STEP : 0);
  schedule_steps (self);
}

/* Brings the items and the marks up to date after the row at @position has opened or closed. */
static void
follow_toggle (CgRowModel *self, guint32 position, guint n_removed, guint n_added)
{
  CgRowItem *item = g_hash_table_lookup (self->rows.items, GUINT_TO_POINTER (position));
  guint32 start = position + 1;

  row_list_shift_items (&self->rows, start, n_removed, n_added);
  gtk_bitset_splice (self->marks.selected, start, n_removed, n_added);
  self->marks.current = shift_position (self->marks.current, start, n_removed, n_added);
  self->marks.cursor = shift_position (self->marks.cursor, start, n_removed, n_added);
  self->revision++;
  if (item != NULL)
    cg_row_item_set_open (item, self->rows.outline->items.data[position].is_open);
}

void
cg_row_model_open (CgRowModel *self, guint32 position, CgOutline *below)
{
  guint32 start = position + 1;
  guint n_listed = self->rows.n_listed;
  guint n_added = below->items.len;
  gboolean needs_many_widgets =
      MIN (n_listed + n_added, CG_ROWS_WITH_WIDGETS) > n_listed + 2 * ROWS_PER_STEP;

  cg_outline_open (self->rows.outline, position, below);
  follow_toggle (self, position, 0, n_added);
  /* If the new rows come in steps, those after them leave the list until their turn comes. */
  if (start <= n_listed && needs_many_widgets)
    report_splice (self, start, n_listed - start, ROWS_PER_STEP);
  else if (start <= n_listed)
    report_splice (self, start, 0, n_added);
  schedule_steps (self);
}

/* GTK would drop the widgets of all removed rows, and make new ones for those that move up. With
 * many, all rows from @start on turn into blanks instead, and the rows that stay are put before
 * them. */
static void
report_closing (CgRowModel *self, guint32 start, guint n_removed)
{
  guint n_following = self->rows.n_listed - start - n_removed;

  if (n_removed <= ROWS_PER_STEP)
    {
      report_splice (self, start, n_removed, 0);
      return;
    }
  row_list_shift_items (&self->rows, start, n_following, 0);
  self->n_blanks += n_removed + n_following;
  self->rows.n_listed = start;
  report_splice (self, start, 0,
                 has_all_widgets (self) ? n_following : MIN (n_following, ROWS_PER_STEP));
  drop_some_blanks (self, 0);
  schedule_steps (self);
}

void
cg_row_model_close (CgRowModel *self, guint32 position)
{
  guint32 start = position + 1;
  guint n_removed = cg_outline_count_below (self->rows.outline, position);
  CgRowMarks before = self->marks;

  cg_outline_close (self->rows.outline, position);
  follow_toggle (self, position, n_removed, 0);
  if (before.cursor != CG_NONE && self->marks.cursor == CG_NONE)
    self->marks.cursor = position;
  if (start < self->rows.n_listed)
    report_closing (self, start, MIN (n_removed, self->rows.n_listed - start));
  if (before.current != CG_NONE && self->marks.current == CG_NONE)
    gtk_selection_model_select_item (GTK_SELECTION_MODEL (self), position, FALSE);
}

/* Changing the marks */

void
cg_row_model_select_only (CgRowModel *self, guint32 position)
{
  self->marks.current = self->marks.cursor = position;
  replace_selection (self, cg_row_marks_new (position).selected);
}

void
cg_row_model_set_cursor (CgRowModel *self, guint32 position)
{
  if (position != self->marks.cursor)
    self->revision++;
  self->marks.cursor = position;
}

void
cg_row_model_lock_selection (CgRowModel *self, gboolean is_locked)
{
  self->is_selection_locked = is_locked;
}

/* Reading */

const CgOutline *
cg_row_model_get_outline (CgRowModel *self)
{
  return self->rows.outline;
}

const CgOutlineItem *
cg_row_model_get_row (CgRowModel *self, guint32 position)
{
  return position < row_list_count (&self->rows) ? &self->rows.outline->items.data[position] : NULL;
}

const CgRowMarks *
cg_row_model_get_marks (CgRowModel *self)
{
  return &self->marks;
}

guint
cg_row_model_count_listed (CgRowModel *self)
{
  return self->rows.n_listed;
}

guint
cg_row_model_get_revision (CgRowModel *self)
{
  return self->revision;
}

/* Creation and destruction */

static void
cg_row_model_finalize (GObject *object)
{
  CgRowModel *self = CG_ROW_MODEL (object);

  g_clear_handle_id (&self->step_source, g_source_remove);
  row_list_clear (&self->rows);
  cg_row_marks_clear (&self->marks);
  G_OBJECT_CLASS (cg_row_model_parent_class)->finalize (object);
}

static void
cg_row_model_class_init (CgRowModelClass *class)
{
  G_OBJECT_CLASS (class)->finalize = cg_row_model_finalize;
  picked_signal = g_signal_new ("picked", CG_TYPE_ROW_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void
cg_row_model_init (CgRowModel *self)
{
  self->rows.items = g_hash_table_new (NULL, NULL);
  self->marks = cg_row_marks_new (CG_NONE);
}

CgRowModel *
cg_row_model_new (void)
{
  return g_object_new (CG_TYPE_ROW_MODEL, NULL);
}
