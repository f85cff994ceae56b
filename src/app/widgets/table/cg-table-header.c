/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/drawing/cg-painter.h"
#include "app/widgets/table/cg-table-private.h"

#define DEFAULT_SORT ((CgColumn){ CG_MEASURE_INCLUSIVE, CG_NET, CG_CHOSEN_METRIC })
#define COLUMN_KEY "cg-column"
#define TABLE_KEY "cg-table"

static gboolean
columns_equal (CgColumn a, CgColumn b)
{
  return a.measure == b.measure && a.side == b.side && a.metric == b.metric;
}

static const CgTableColumn *
get_spec (gpointer column)
{
  return g_object_get_data (column, COLUMN_KEY);
}

/* GTK 4.8 does not tell which column it sorts by. So each column's sorter notes that it was asked,
 * and the sign that comes back through the view's sorter is the direction. */
static int
note_column (gconstpointer a, gconstpointer b, gpointer column)
{
  ((CgTable *) g_object_get_data (column, TABLE_KEY))->asked_column = get_spec (column);
  return CG_COMPARE ((guintptr) a, (guintptr) b);
}

/* Returns the column that shows the sort arrow, or NULL. */
static const CgTableColumn *
read_arrow (CgTable *self, gboolean *is_ascending)
{
  GtkSorter *sorter = gtk_column_view_get_sorter (self->view);

  self->asked_column = NULL;
  *is_ascending = gtk_sorter_compare (sorter, (gpointer) MIN ((guintptr) self, (guintptr) sorter),
                                      (gpointer) MAX ((guintptr) self, (guintptr) sorter))
                  == GTK_ORDERING_SMALLER;
  return self->asked_column;
}

static void
on_sorter_changed (CgTable *self)
{
  gboolean is_ascending;
  const CgTableColumn *clicked = self->is_setting_header ? NULL : read_arrow (self, &is_ascending);

  if (clicked == NULL)
    return;
  /* A first click on a number should bring the largest to the top, and GTK starts ascending. */
  self->is_ascending = columns_equal (self->sort_column, clicked->column)
                           ? is_ascending
                           : clicked->column.measure >= CG_MEASURE_NAME;
  self->sort_column = clicked->column;
  cg_table_rebuild (self);
}

static GtkColumnViewColumn *
column_new (CgTable *self, const CgTableColumn *spec)
{
  GtkColumnViewColumn *column =
      gtk_column_view_column_new (NULL, cg_cell_factory_new (self->cells, spec));
  g_autoptr (GtkCustomSorter) sorter = gtk_custom_sorter_new (note_column, column, NULL);

  g_object_set_data_full (G_OBJECT (column), COLUMN_KEY, g_memdup2 (spec, sizeof *spec), g_free);
  g_object_set_data (G_OBJECT (column), TABLE_KEY, self);
  gtk_column_view_column_set_sorter (column, GTK_SORTER (sorter));
  gtk_column_view_column_set_expand (column, spec->width == 0);
  gtk_column_view_column_set_resizable (column, spec->width > 0);
  return column;
}

static gboolean
specs_match (const CgTableColumn *a, const CgTableColumn *b)
{
  return columns_equal (a->column, b->column) && a->has_percent == b->has_percent;
}

/* Making a column's cells is slow, so the leading columns that have not changed are kept. GTK 4.8
 * puts the cells of an inserted column last in their rows, so columns are only ever replaced from
 * the end. */
static void
replace_columns (CgTable *self, const CgTableColumns *specs)
{
  GListModel *columns = gtk_column_view_get_columns (self->view);
  guint n_kept = 0;

  while (n_kept < MIN (specs->len, self->columns.len)
         && specs_match (&specs->data[n_kept], &self->columns.data[n_kept]))
    n_kept++;
  if (n_kept < self->columns.len)
    gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);
  for (guint i = self->columns.len; i-- > n_kept;)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, i);

      gtk_column_view_remove_column (self->view, column);
    }
  for (guint i = n_kept; i < specs->len; i++)
    {
      g_autoptr (GtkColumnViewColumn) column = column_new (self, &specs->data[i]);

      gtk_column_view_append_column (self->view, column);
    }
}

/* Titles stand over their numbers, which are on the right in every language. */
static void
align_titles (CgTable *self)
{
  GtkWidget *header = gtk_widget_get_first_child (GTK_WIDGET (self->view));
  GtkAlign right =
      gtk_widget_get_direction (header) == GTK_TEXT_DIR_RTL ? GTK_ALIGN_START : GTK_ALIGN_END;
  guint i = 0;

  for (GtkWidget *title = gtk_widget_get_first_child (header);
       title != NULL && i < self->columns.len; title = gtk_widget_get_next_sibling (title))
    gtk_widget_set_halign (
        gtk_widget_get_first_child (title),
        self->columns.data[i++].column.measure >= CG_MEASURE_NAME ? GTK_ALIGN_START : right);
}

/* @column may be NULL. Any change to a title has GTK measure all cells of its column again, so an
 * arrow that is right is left alone. */
static void
place_arrow (CgTable *self, GtkColumnViewColumn *column)
{
  gboolean is_ascending;

  if (column != NULL && read_arrow (self, &is_ascending) == get_spec (column)
      && is_ascending == self->is_ascending)
    return;
  gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);
  if (column != NULL)
    gtk_column_view_sort_by_column (self->view, column,
                                    self->is_ascending ? GTK_SORT_ASCENDING : GTK_SORT_DESCENDING);
}

void
cg_table_header_update (CgTable *self, CgRowSet *rows, guint metric)
{
  float character_width = cg_painter_new (GTK_WIDGET (self), NULL).character_width;
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  CgTableColumns specs =
      cg_table_columns_choose (rows, self->role, metric, width / character_width);
  g_autoptr (GMenuModel) menu = self->role != CG_TABLE_SIDE
                                    ? cg_table_columns_new_menu (rows, G_ACTION_MAP (self->actions))
                                    : NULL;
  g_autoptr (GtkColumnViewColumn) sorted = NULL;

  self->is_setting_header = TRUE;
  self->width = width;
  replace_columns (self, &specs);
  for (guint i = 0; i < specs.len; i++)
    {
      g_autoptr (GtkColumnViewColumn) column =
          g_list_model_get_item (gtk_column_view_get_columns (self->view), i);
      g_autofree char *title = cg_table_column_dup_title (&specs.data[i], rows, metric);
      gboolean is_new = i >= self->columns.len
                        || !specs_match (&specs.data[i], &self->columns.data[i])
                        || gtk_column_view_column_get_fixed_width (column) < 0;

      gtk_column_view_column_set_title (
          column,
          i == 0 && self->role == CG_TABLE_SIDE && self->title != NULL ? self->title : title);
      gtk_column_view_column_set_header_menu (
          column, menu != NULL && g_menu_model_get_n_items (menu) > 0 ? menu : NULL);
      if (is_new || specs.data[i].width != self->columns.data[i].width)
        gtk_column_view_column_set_fixed_width (column,
                                                MAX (specs.data[i].width, 8) * character_width);
      if (columns_equal (specs.data[i].column, self->sort_column))
        g_set_object (&sorted, column);
    }
  place_arrow (self, sorted);
  cg_vec_clear (&self->columns);
  self->columns = specs;
  align_titles (self);
  self->is_setting_header = FALSE;
}

gboolean
cg_table_header_drop_lost_sort (CgTable *self, guint metric)
{
  CgTableColumns columns = cg_table_columns_choose (self->roots, self->role, metric, G_MAXUINT);
  gboolean is_lost = !columns_equal (self->sort_column, DEFAULT_SORT);

  for (gsize i = 0; i < columns.len; i++)
    is_lost = is_lost && !columns_equal (columns.data[i].column, self->sort_column);
  cg_vec_clear (&columns);
  if (is_lost)
    {
      self->sort_column = DEFAULT_SORT;
      self->is_ascending = FALSE;
    }
  return is_lost;
}

/* Showing other columns */

typedef struct
{
  CgTableRequest common;
  GPtrArray *levels;
} Request;

static void
request_clear (gpointer data)
{
  Request *request = data;

  cg_table_request_clear (&request->common);
  g_ptr_array_unref (request->levels);
}

static gpointer
prepare_columns (gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;

  cg_table_request_prepare_columns (&request->common, request->levels);
  return cg_row_set_ref (request->common.rows);
}

static void
show_columns (gpointer owner, gpointer result, const GError *error)
{
  CgTable *self = owner;

  if (cg_table_get_shown (self) != NULL)
    cg_table_header_update (self, cg_table_get_shown (self), self->cells->metric);
  cg_job_discard (result, (GDestroyNotify) cg_row_set_unref);
}

static const CgJobKind job = { prepare_columns, request_clear, (GDestroyNotify) cg_row_set_unref,
                               show_columns };

void
cg_table_header_renew_columns (CgTable *self)
{
  CgRowSet *shown = cg_table_get_shown (self);
  Request request;

  if (shown == NULL)
    return;
  if (shown == self->roots && cg_table_header_drop_lost_sort (self, self->cells->metric))
    cg_table_rebuild (self);
  request = (Request){ cg_table_request_new (self, shown, self->cells->metric),
                       cg_outline_ref_levels (cg_row_model_get_outline (self->model)) };
  cg_job_start (&self->columns_job, &job, self, &request);
}

/* Following the width */

static gboolean
refit (gpointer data)
{
  CgTable *self = data;

  self->width_source = 0;
  if (cg_table_get_shown (self) != NULL && gtk_widget_get_width (GTK_WIDGET (self)) != self->width)
    cg_table_header_update (self, cg_table_get_shown (self), self->cells->metric);
  return G_SOURCE_REMOVE;
}

/* This is called during layout, when columns must not change, so the work waits for an idle
 * moment. */
static void
on_width_changed (CgTable *self)
{
  if (self->width_source == 0 && !self->is_setting_header)
    self->width_source =
        g_idle_add_full (cg_priority_take_turn (G_PRIORITY_DEFAULT_IDLE), refit, self, NULL);
}

void
cg_table_header_init (CgTable *self)
{
  self->sort_column = DEFAULT_SORT;
  g_signal_connect_object (gtk_column_view_get_sorter (self->view), "changed",
                           G_CALLBACK (on_sorter_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self->view)),
                           "notify::page-size", G_CALLBACK (on_width_changed), self,
                           G_CONNECT_SWAPPED);
}
