/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-excerpt.h"
#include "app/widgets/table/cg-table-private.h"
#include "base/cg-escape.h"

#define MAX_COPIED_ROWS 10000
#define MAX_COPIED_DEPTH 100

/* Copying rows */

static void
append_text (GString *out, const char *text, guint depth)
{
  gboolean looks_like_formula = *text != '\0' && strchr ("=+-@\"", *text) != NULL;
  int n_blanks = 2 * MIN (depth, MAX_COPIED_DEPTH);

  /* A leading blank keeps a spreadsheet from running the text. */
  if (n_blanks == 0 && looks_like_formula)
    n_blanks = 1;
  g_string_append_printf (out, "%*s", n_blanks, "");
  cg_escape_controls (out, text);
}

/* Names are whole and numbers have every digit, for a spreadsheet or a script. */
static void
append_exact_cell (GString *out, const CgOutlineItem *row, CgColumn column)
{
  if (column.measure == CG_MEASURE_NAME)
    {
      g_autofree char *name = cg_row_set_dup_name (row->rows, row->row);

      append_text (out, name, row->depth);
    }
  else if (column.measure == CG_MEASURE_MODULE)
    append_text (out, cg_row_get_module (row) ?: "", 0);
  else if (column.measure <= CG_MEASURE_CALLS)
    cg_append_number (out, cg_row_set_get (row->rows, row->row, (CgValue) column.measure,
                                           column.side, column.metric));
  else
    cg_append_real (out, cg_column_get_real (column, row->rows, row->row), "");
}

/* As on screen, for a bug report. */
static void
append_shown_cell (GString *out, const CgTable *self, const CgOutlineItem *row,
                   const CgTableColumn *shown)
{
  CgColumn column = cg_table_column_resolve (shown, self->cells->metric);
  g_autofree char *text = cg_cell_context_dup_text (self->cells, row, column, CG_STYLE_PLAIN);
  g_autofree char *percent = text != NULL && shown->has_percent
                                 ? cg_cell_context_dup_percent (self->cells, row, column)
                                 : NULL;

  if (column.measure >= CG_MEASURE_NAME)
    append_text (out, text ?: "", column.measure == CG_MEASURE_NAME ? row->depth : 0);
  else
    g_string_append (out, text ?: "–");
  if (percent != NULL && *percent != '\0')
    g_string_append_printf (out, " (%s)", percent);
}

static void
append_row (const CgTable *self, GString *out, const CgOutlineItem *row, gboolean is_exact)
{
  for (gsize i = 0; i < self->columns.len; i++)
    {
      if (is_exact)
        append_exact_cell (out, row,
                           cg_table_column_resolve (&self->columns.data[i], self->cells->metric));
      else
        append_shown_cell (out, self, row, &self->columns.data[i]);
      g_string_append_c (out, i + 1 < self->columns.len ? '\t' : '\n');
    }
}

static char *
dup_column_title (const CgTable *self, guint index)
{
  return cg_table_column_dup_title (&self->columns.data[index], cg_table_get_shown (self),
                                    self->cells->metric);
}

/* Copies the column titles and the selected rows, with tabs between the cells. */
static void
copy_rows (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  CgTable *self = data;
  const GtkBitset *selected = cg_table_get_marks (self)->selected;
  guint n_copied = MIN (gtk_bitset_get_size (selected), MAX_COPIED_ROWS);
  g_autoptr (GString) text = g_string_new (NULL);

  if (n_copied == 0)
    return;
  for (guint i = 0; i < self->columns.len; i++)
    {
      g_autofree char *title = dup_column_title (self, i);

      append_text (text, title, 0);
      g_string_append_c (text, i + 1 < self->columns.len ? '\t' : '\n');
    }
  for (guint i = 0; i < n_copied; i++)
    append_row (self, text, cg_row_model_get_row (self->model, gtk_bitset_get_nth (selected, i)),
                g_str_equal (g_action_get_name (G_ACTION (action)), "copy-exact"));

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text->str);
  if (n_copied < gtk_bitset_get_size (selected))
    cg_document_tell (self->cells->models->document,
                      _ ("Copied the first %u rows; Export writes them all"), n_copied);
  else
    cg_document_tell (self->cells->models->document,
                      g_dngettext (GETTEXT_PACKAGE, "Copied %u row", "Copied %u rows", n_copied),
                      n_copied);
}

/* Sorting */

/* A column's title takes no focus, so the keyboard sorts through the context menu. */
static void
sort_by (GSimpleAction *action, GVariant *index, gpointer data)
{
  CgTable *self = data;
  g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (
      gtk_column_view_get_columns (self->view), g_variant_get_uint32 (index));

  if (column != NULL)
    gtk_column_view_sort_by_column (self->view, column,
                                    self->is_ascending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
}

/* The menu */

static void
add_column_items (CgTable *self, GMenu *menu)
{
  g_autoptr (GMenu) sorting = g_menu_new ();
  g_autoptr (GMenuModel) columns =
      cg_table_columns_new_menu (cg_table_get_shown (self), G_ACTION_MAP (self->actions));

  for (guint i = 0; i < self->columns.len; i++)
    {
      g_autofree char *title = dup_column_title (self, i);
      g_autofree char *label = cg_excerpt_for_menu (title);
      g_autofree char *action = g_strdup_printf ("table.sort(uint32 %u)", i);

      g_menu_append (sorting, label, action);
    }
  g_menu_append_submenu (menu, _ ("Sort _By"), G_MENU_MODEL (sorting));
  if (self->role != CG_TABLE_SIDE && g_menu_model_get_n_items (columns) > 0)
    g_menu_append_submenu (menu, _ ("C_olumns"), columns);
}

static void
add_copy_name_item (GMenu *menu, const CgOutlineItem *row)
{
  g_autofree char *name = cg_row_set_dup_name (row->rows, row->row);
  g_autofree char *escaped = cg_escape_controls_dup (name);
  g_autoptr (GMenuItem) item = g_menu_item_new (_ ("Copy _Name"), NULL);

  g_menu_item_set_action_and_target_value (
      item, "win.copy-text", g_variant_new_take_string (g_utf8_make_valid (escaped, -1)));
  g_menu_append_item (menu, item);
}

void
cg_table_open_menu (CgTable *self, guint32 position, GtkWidget *widget, double x, double y)
{
  CgModels *models = cg_view_get_models (self);
  gboolean is_selected = gtk_bitset_contains (cg_table_get_marks (self)->selected, position);
  g_autoptr (GMenu) menu = g_menu_new ();
  const CgOutlineItem *row;
  gboolean is_function;

  /* The menu is for this row. Other rows that are selected with it stay selected. */
  cg_table_focus_row (self, position);
  gtk_selection_model_select_item (GTK_SELECTION_MODEL (self->model), position, !is_selected);
  row = cg_row_model_get_row (self->model, position);
  is_function =
      cg_row_is_function (row) && cg_document_is_about (models->document, row->rows->aggregate);

  if (!is_function)
    add_copy_name_item (menu, row);
  /* A side table is about to show other rows, since the selection moves to this function. */
  if (!is_function || self->role != CG_TABLE_SIDE)
    {
      g_menu_append (menu, _ ("Copy _Rows"), "table.copy");
      g_menu_append (menu, _ ("Copy Exact _Values"), "table.copy-exact");
    }
  add_column_items (self, menu);

  /* The items for a function act on the window's selection. A group, a cycle, a source line or a
   * row of a profile that was just closed cannot be that function, so its menu goes without them.
   */
  if (!is_function)
    {
      cg_view_pop_up_menu (CG_VIEW (self), widget, x, y, G_MENU_MODEL (menu));
      return;
    }
  if (self->role == CG_TABLE_SIDE)
    {
      CgViewState *view_state = cg_navigation_edit (models->navigation);

      cg_view_state_select (view_state, cg_row_get_function (row));
      cg_navigation_go (models->navigation, view_state);
    }
  cg_view_open_menu (CG_VIEW (self), widget, x, y, G_MENU_MODEL (menu));
}

void
cg_table_menu_init (CgTable *self)
{
  static const GActionEntry actions[] = { { "copy", copy_rows },
                                          { "copy-exact", copy_rows },
                                          { "sort", sort_by, "u" } };

  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), actions, G_N_ELEMENTS (actions),
                                   self);
}
