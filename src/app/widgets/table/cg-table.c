/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/cg-widgets.h"
#include "app/widgets/table/cg-table-private.h"

G_DEFINE_FINAL_TYPE (CgTable, cg_table, CG_TYPE_VIEW)

CgOrder
cg_table_get_order (const CgTable *self, guint metric)
{
  CgColumn column = cg_table_column_resolve (&(CgTableColumn){ self->sort_column }, metric);

  return (CgOrder){ column, self->is_ascending };
}

/* Moves to the window's new selection. Returns FALSE if that needs a new outline. */
static gboolean
move_to_selection (CgTable *self)
{
  guint32 position;

  if (cg_table_get_shown (self) != self->roots || cg_table_is_rebuilding (self))
    return FALSE;
  position = cg_table_find_selection (self, cg_row_model_get_outline (self->model));
  if (position == CG_NONE)
    return FALSE;
  self->is_selection_new = FALSE;
  cg_row_model_select_only (self->model, position);
  cg_table_show_cursor (self, FALSE);
  return TRUE;
}

static void
cg_table_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgTable *self = CG_TABLE (view);
  CgRowSet *shown = cg_table_get_shown (self);
  gboolean follows_window = self->role != CG_TABLE_SIDE;
  gboolean needs_rebuild = (changes & CG_CHANGE_METRIC)
                           || (follows_window && (changes & CG_CHANGE_SEARCH))
                           || (shown != self->roots && !cg_table_is_rebuilding (self));

  if (follows_window && (changes & CG_CHANGE_SELECTION) && !self->is_publishing)
    {
      self->is_selection_new = TRUE;
      if (!needs_rebuild && self->roots != NULL)
        needs_rebuild = !move_to_selection (self);
    }
  self->is_search_new |= (changes & CG_CHANGE_SEARCH) != 0;
  if (needs_rebuild)
    cg_table_rebuild (self);
  if (changes & CG_CHANGE_COLUMNS)
    cg_table_header_renew_columns (self);
  if ((changes & CG_CHANGE_LOOKS) || (!follows_window && (changes & CG_CHANGE_SEARCH)))
    cg_cell_context_refresh (self->cells);
}

static gboolean
move_to_hit (CgTable *self, int step)
{
  const CgOutline *outline = cg_row_model_get_outline (self->model);
  guint32 current = cg_table_get_marks (self)->current;
  guint32 hit;

  if (outline == NULL)
    return FALSE;
  hit = cg_table_find_hit (self, outline, current != CG_NONE ? (gint64) current + step : 0, step);
  if (hit != CG_NONE)
    cg_table_move_to (self, hit);
  return TRUE;
}

static gboolean
cg_table_obey (CgView *view, CgViewCommand command)
{
  CgTable *self = CG_TABLE (view);

  switch (command)
    {
    case CG_COMMAND_FOCUS:
      cg_table_show_cursor (self, TRUE);
      return TRUE;
    case CG_COMMAND_NEXT_HIT:
      return move_to_hit (self, 1);
    case CG_COMMAND_PREVIOUS_HIT:
      return move_to_hit (self, -1);
    default:
      return FALSE;
    }
}

static gboolean
cg_table_get_listing (CgView *view, CgListing *listing)
{
  CgTable *self = CG_TABLE (view);
  CgRowSet *shown = cg_table_get_shown (self);

  if (shown != NULL)
    *listing = (CgListing){ shown, cg_table_get_order (self, self->cells->metric),
                            self->cells->is_tree && shown->lines == NULL };
  return shown != NULL;
}

void
cg_table_set_rows (CgTable *self, CgRowSet *rows)
{
  if (rows == self->roots)
    return;
  cg_job_cancel (&self->outline_job);
  self->is_rebuild_due = FALSE;
  cg_job_clear (&self->roots, cg_row_set_unref);
  self->roots = rows != NULL ? cg_row_set_ref (rows) : NULL;
  if (rows == NULL)
    {
      cg_table_cancel_openings (self);
      cg_table_replace_rows (self, NULL, cg_row_marks_new (CG_NONE));
    }
  else if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    cg_table_rebuild (self);
}

static void
cg_table_map (GtkWidget *widget)
{
  gtk_widget_set_visible (adw_bin_get_child (ADW_BIN (widget)), TRUE);
  GTK_WIDGET_CLASS (cg_table_parent_class)->map (widget);
  cg_table_update (CG_VIEW (widget), cg_view_get_models (widget), 0);
}

/* Whenever the focus moves, GTK checks the style of every widget in the window. That includes the
 * thousands of cells on other pages, unless those are invisible too. The focus must have left by
 * then: GTK 4.8 leaks a page if a part of it that has the focus is hidden right after it. */
static gboolean
hide_cells (gpointer table)
{
  CG_TABLE (table)->hiding_source = 0;
  if (!gtk_widget_get_mapped (table) && gtk_widget_get_focus_child (table) == NULL)
    gtk_widget_set_visible (adw_bin_get_child (table), FALSE);
  return G_SOURCE_REMOVE;
}

static void
hide_cells_if_off_screen (CgTable *self)
{
  if (self->hiding_source == 0 && !gtk_widget_get_mapped (GTK_WIDGET (self)))
    self->hiding_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, hide_cells, self, NULL);
}

void
cg_table_set_role (CgTable *self, CgTableRole role)
{
  self->role = role;
}

void
cg_table_fit_height (CgTable *self)
{
  gtk_scrolled_window_set_propagate_natural_height (
      GTK_SCROLLED_WINDOW (gtk_widget_get_parent (GTK_WIDGET (self->view))), TRUE);
}

void
cg_table_set_metric (CgTable *self, guint metric)
{
  gboolean has_changed = metric != self->fixed_metric;

  self->fixed_metric = metric;
  if (has_changed && gtk_widget_get_mapped (GTK_WIDGET (self))
      && (self->roots == NULL || metric == CG_CHOSEN_METRIC
          || metric < self->roots->aggregate->metrics.list.len))
    cg_table_rebuild (self);
}

void
cg_table_set_texts (CgTable *self, const char *title, const char *when_empty)
{
  g_free (self->title);
  g_free (self->when_empty);
  self->title = g_strdup (title);
  self->when_empty = g_strdup (when_empty);
  cg_widget_set_label (self->view, title);
}

CgRowModel *
cg_table_get_model (CgTable *self)
{
  return self->model;
}

GtkColumnView *
cg_table_get_column_view (CgTable *self)
{
  return self->view;
}

static void
cg_table_dispose (GObject *object)
{
  CgTable *self = CG_TABLE (object);

  cg_job_cancel (&self->outline_job);
  cg_job_cancel (&self->columns_job);
  cg_table_cancel_openings (self);
  g_clear_handle_id (&self->width_source, g_source_remove);
  g_clear_handle_id (&self->layout_source, g_source_remove);
  g_clear_handle_id (&self->measure_source, g_source_remove);
  cg_cell_context_pause (self->cells);
  self->is_setting_header = TRUE;
  G_OBJECT_CLASS (cg_table_parent_class)->dispose (object);
  /* Disposing of the children can change the table's state, and so start this anew. */
  g_clear_handle_id (&self->hiding_source, g_source_remove);
}

static void
cg_table_finalize (GObject *object)
{
  CgTable *self = CG_TABLE (object);

  cg_job_clear (&self->roots, cg_row_set_unref);
  cg_cell_context_unref (self->cells);
  g_object_unref (self->model);
  g_object_unref (self->actions);
  cg_trie_clear (&self->open_before_search);
  cg_vec_clear (&self->columns);
  g_free (self->title);
  g_free (self->when_empty);
  G_OBJECT_CLASS (cg_table_parent_class)->finalize (object);
}

static void
cg_table_class_init (CgTableClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_table_dispose;
  G_OBJECT_CLASS (class)->finalize = cg_table_finalize;
  GTK_WIDGET_CLASS (class)->map = cg_table_map;
  CG_VIEW_CLASS (class)->update = cg_table_update;
  CG_VIEW_CLASS (class)->obey = cg_table_obey;
  CG_VIEW_CLASS (class)->get_listing = cg_table_get_listing;
  cg_view_class_set_template (class, "widgets/table/cg-table");
  CG_BIND (class, CgTable, view);
  CG_BIND (class, CgTable, empty_label);
}

static void
cg_table_init (CgTable *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->role = CG_TABLE_SIDE;
  self->fixed_metric = CG_CHOSEN_METRIC;
  self->model = cg_row_model_new ();
  self->cells = cg_cell_context_new ();
  self->cells->model = self->model;
  self->actions = g_simple_action_group_new ();
  gtk_widget_insert_action_group (GTK_WIDGET (self), "table", G_ACTION_GROUP (self->actions));
  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (self->model));
  g_signal_connect_object (self->model, "picked", G_CALLBACK (cg_table_publish_current), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->view, "activate", G_CALLBACK (cg_table_activate), self);
  g_signal_connect_after (self, "unmap", G_CALLBACK (hide_cells_if_off_screen), NULL);
  g_signal_connect (self, "state-flags-changed", G_CALLBACK (hide_cells_if_off_screen), NULL);
  cg_table_cursor_init (self);
  cg_table_header_init (self);
  cg_table_menu_init (self);
  cg_table_input_init (self);
  cg_table_sum_init (self);
}
