/* SPDX-License-Identifier: GPL-3.0-or-later */

/* GTK keeps three positions of a list private: the row that anchors scrolling, the row that arrow
 * keys start from, and the row where a Shift selection starts. GTK 4.8 has no calls to set them, so
 * this file does it through the actions of the list inside the column view. */

#include "app/widgets/table/cg-table-private.h"

/* How many rows are brought into view beyond the cursor, to show that the list goes on. */
#define ROWS_BEYOND_CURSOR 3

static GtkWidget *
get_list (CgTable *self)
{
  return gtk_widget_get_last_child (GTK_WIDGET (self->view));
}

static GtkAdjustment *
get_scroll (CgTable *self)
{
  return gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));
}

static gboolean
has_focus (CgTable *self)
{
  return gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;
}

static gboolean
is_laid_out (CgTable *self)
{
  return self->layout_tick == 0 && self->layout_source == 0;
}

/* Before its first layout, the list divides by a height of zero when it scrolls, and its rows then
 * stay blank. */
static gboolean
can_scroll (CgTable *self)
{
  return cg_row_model_count_listed (self->model) > 0
         && gtk_adjustment_get_page_size (get_scroll (self)) > 0;
}

/* Makes a row the one that GTK scrolls by, and in GTK 4.8 also the one that arrow keys start from.
 * A row in view stays where it is, and one that is not laid out yet goes to the top. The rows that
 * get widgets by this have no height until the next layout, so a second move before that makes the
 * list jump. */
static void
anchor_at (CgTable *self, guint32 position)
{
  if (can_scroll (self))
    gtk_widget_activate_action (get_list (self), "list.scroll-to-item", "u",
                                MIN (position, cg_row_model_count_listed (self->model) - 1));
}

static void
start_ranges_at (CgTable *self, guint32 position)
{
  cg_row_model_lock_selection (self->model, TRUE);
  gtk_widget_activate_action (get_list (self), "list.select-item", "(ubb)", position, FALSE, FALSE);
  cg_row_model_lock_selection (self->model, FALSE);
}

static gboolean
has_focus_at (CgTable *self, guint32 position)
{
  CgCell *cell = cg_cell_context_find (self->cells, position);

  return has_focus (self) && cell != NULL
         && gtk_widget_get_focus_child (get_list (self)) == cg_cell_get_row_widget (cell);
}

/* GTK anchors by itself at a row that gains the focus. */
static void
grab_focus_at (CgTable *self, guint32 position)
{
  CgCell *cell;

  if (has_focus_at (self, position) || cg_cell_context_find (self->cells, position) == NULL)
    anchor_at (self, position);
  cell = can_scroll (self) ? cg_cell_context_find (self->cells, position) : NULL;
  if (cell != NULL)
    gtk_widget_grab_focus (cg_cell_get_row_widget (cell));
}

/* A scroll position that shows a row: the present one if it can, or else the top of the list, or
 * one that is near the present one. */
static double
find_scroll_value (CgTable *self, guint32 position, double row_height)
{
  double value = gtk_adjustment_get_value (get_scroll (self));
  double top = position * row_height;
  double margin = ROWS_BEYOND_CURSOR * row_height;
  double least = top + row_height + margin - gtk_adjustment_get_page_size (get_scroll (self));

  if (value > top)
    value = least > 0 ? top - margin : 0;
  return MIN (MAX (value, least), top);
}

/* All rows are equally high. This is 0 before any of them is laid out. */
static double
get_row_height (CgTable *self)
{
  graphene_rect_t bounds;

  for (GtkWidget *row = gtk_widget_get_first_child (get_list (self)); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    if (gtk_widget_get_height (row) > 0 && gtk_widget_compute_bounds (row, row, &bounds))
      return bounds.size.height;
  return 0;
}

/* A table without a cursor shows its first row. */
static guint32
get_row_to_show (CgTable *self)
{
  guint32 cursor = cg_table_get_marks (self)->cursor;

  return cursor != CG_NONE ? cursor : 0;
}

/* Returns whether the list has moved. */
static gboolean
scroll_to (CgTable *self, guint32 position)
{
  double old_value = gtk_adjustment_get_value (get_scroll (self));

  gtk_adjustment_set_value (get_scroll (self),
                            find_scroll_value (self, position, get_row_height (self)));
  return gtk_adjustment_get_value (get_scroll (self)) != old_value;
}

static void wait_for_layout (CgTable *self);

static void
show_cursor_now (CgTable *self)
{
  guint32 position = get_row_to_show (self);
  guint32 current = cg_table_get_marks (self)->current;

  if (!self->wants_scroll || position >= cg_row_model_count_listed (self->model)
      || !can_scroll (self) || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  /* The scroll position means nothing while rows wait for their layout. */
  if (is_laid_out (self) && !self->has_scrolled && scroll_to (self, position))
    {
      self->has_scrolled = TRUE;
      wait_for_layout (self);
      return;
    }
  if (self->wants_focus)
    grab_focus_at (self, position);
  else
    anchor_at (self, position);
  if (current < cg_row_model_count_listed (self->model))
    start_ranges_at (self, current);
  self->wants_scroll = self->wants_focus = self->has_scrolled = FALSE;
}

static gboolean
on_laid_out (gpointer data)
{
  CgTable *self = data;

  self->layout_source = 0;
  show_cursor_now (self);
  return G_SOURCE_REMOVE;
}

/* A frame's tick comes before its layout. Scrolling far is slow, and so is done between frames. */
static gboolean
on_tick (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  CgTable *self = CG_TABLE (widget);

  self->layout_tick = 0;
  self->layout_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, on_laid_out, self, NULL);
  return G_SOURCE_REMOVE;
}

/* Styling and measuring new rows takes as long as painting them. Done before the frame, it leaves a
 * moment for input between the two. */
static gboolean
measure_rows (gpointer data)
{
  CgTable *self = data;

  self->measure_source = 0;
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_widget_measure (GTK_WIDGET (self->view), GTK_ORIENTATION_VERTICAL, -1, NULL, NULL, NULL,
                        NULL);
  return G_SOURCE_REMOVE;
}

static void
wait_for_layout (CgTable *self)
{
  if (self->measure_source == 0)
    self->measure_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, measure_rows, self, NULL);
  g_clear_handle_id (&self->layout_source, g_source_remove);
  if (self->layout_tick == 0)
    self->layout_tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), on_tick, NULL, NULL);
}

void
cg_table_show_cursor (CgTable *self, gboolean takes_focus)
{
  self->wants_scroll = TRUE;
  self->has_scrolled = FALSE;
  self->wants_focus |= takes_focus || has_focus (self);
  if (is_laid_out (self))
    show_cursor_now (self);
}

void
cg_table_flush_cursor (CgTable *self)
{
  /* End and Ctrl+A must reach the rows that are still to be listed. */
  cg_row_model_list_all (self->model);
  show_cursor_now (self);
}

guint32
cg_table_read_cursor (CgTable *self)
{
  GtkWidget *focused_row = gtk_widget_get_focus_child (get_list (self));
  CgCell *cell = focused_row != NULL ? cg_cell_context_find_in (self->cells, focused_row) : NULL;

  /* While the focus has yet to move to the cursor, the row that has it is stale. */
  if (self->wants_focus)
    return cg_table_get_marks (self)->cursor;
  if (!has_focus (self))
    cg_row_model_set_cursor (self->model, cg_table_get_marks (self)->current);
  else if (cell != NULL)
    cg_row_model_set_cursor (self->model, cg_cell_get_position (cell));
  return cg_table_get_marks (self)->cursor;
}

void
cg_table_focus_row (CgTable *self, guint32 position)
{
  cg_row_model_set_cursor (self->model, position);
  grab_focus_at (self, position);
}

void
cg_table_replace_rows (CgTable *self, CgOutline *outline, CgRowMarks marks)
{
  double row_height = get_row_height (self);
  gboolean had_focus = has_focus (self);
  guint32 position;
  guint32 top_row = 0;
  guint n_listed;

  cg_row_model_begin_replacing (self->model, outline, marks);
  wait_for_layout (self);
  n_listed = cg_row_model_count_listed (self->model);
  position = get_row_to_show (self);
  if (position < n_listed && row_height > 0)
    top_row = find_scroll_value (self, position, row_height) / row_height;

  /* This moves the widgets over to the new rows. None may be left on the blanks that follow. */
  anchor_at (self, MIN (top_row, n_listed - MIN (n_listed, CG_ROWS_WITH_WIDGETS)));
  cg_row_model_end_replacing (self->model);

  /* This makes the next frame look nearly right. The exact position can be set only after that
   * frame's layout. */
  if (had_focus)
    grab_focus_at (self, position < n_listed ? position : 0);
  anchor_at (self, top_row);
  self->wants_focus = n_listed > 0 && (self->wants_focus || had_focus);
  cg_table_show_cursor (self, FALSE);
}

/* A screen reader, or the closing of a row, can pick a row that does not have the focus. */
static void
on_picked (CgTable *self)
{
  guint32 current = cg_table_get_marks (self)->current;

  if (has_focus (self) && !has_focus_at (self, current))
    grab_focus_at (self, current);
  start_ranges_at (self, current);
}

void
cg_table_cursor_init (CgTable *self)
{
  /* Rows that were added to a hidden table are laid out only once it shows. */
  g_signal_connect (self, "map", G_CALLBACK (wait_for_layout), NULL);
  g_signal_connect_object (self->model, "items-changed", G_CALLBACK (wait_for_layout), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->model, "picked", G_CALLBACK (on_picked), self, G_CONNECT_SWAPPED);
}
