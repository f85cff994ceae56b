#include "app/cg-excerpt.h"
#include "app/table/cg-table-private.h"
#include "base/cg-escape.h"

#define MAX_COPIED_ROWS 10000

/* A leading blank also keeps a spreadsheet from taking the text for a formula. */
static void
append_text (GString *out, const char *text, guint depth)
{
  gboolean is_risky = *text != '\0' && strchr ("=+-@\"", *text) != NULL;

  g_string_append_printf (out, "%*s", (int) MAX (MIN (depth, 100) * 2, (guint) is_risky), "");
  cg_escape_controls (out, text);
}

/* Tab-separated, with whole names and exact numbers. */
static void
append_row (const CgTable *self, GString *text, const CgOutlineItem *item)
{
  for (gsize i = 0; i < self->columns.len; i++)
    {
      CgColumn column = cg_table_column_resolve (&self->columns.data[i], self->cells->metric);
      CgFunctionId function = item->rows->functions[item->row];

      g_string_append (text, i > 0 ? "\t" : "");
      if (column.measure == CG_MEASURE_NAME)
        {
          g_autofree char *name = cg_rows_dup_name (item->rows, item->row);

          append_text (text, name, item->depth);
        }
      else if (column.measure == CG_MEASURE_MODULE)
        append_text (text,
                     function != CG_NONE
                         ? cg_merged_get_function (item->rows->merged, function)->module ?: ""
                         : "",
                     0);
      else if (column.measure <= CG_MEASURE_CALLS)
        cg_append_number (text, cg_rows_get (item->rows, item->row, (CgValue) column.measure,
                                             column.side, column.metric));
      else
        cg_append_real (text, cg_column_get_real (column, item->rows, item->row), "");
    }
  g_string_append_c (text, '\n');
}

static void
copy_rows (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  CgTable *self = data;
  g_autoptr (GString) text = g_string_new (NULL);
  GtkBitsetIter selected;
  guint position;
  guint n_rows = 0;

  if (cg_table_get_shown (self) == NULL)
    return;
  for (gsize i = 0; i < self->columns.len; i++)
    {
      g_autofree char *title = cg_table_column_dup_title (
          &self->columns.data[i], cg_table_get_shown (self), self->cells->metric);

      append_text (text, title, 0);
      g_string_append_c (text, i + 1 < self->columns.len ? '\t' : '\n');
    }
  for (gboolean has_row = gtk_bitset_iter_init_first (&selected, self->model->selected, &position);
       has_row && n_rows < MAX_COPIED_ROWS && cg_row_model_get (self->model, position) != NULL;
       has_row = gtk_bitset_iter_next (&selected, &position), n_rows++)
    append_row (self, text, cg_row_model_get (self->model, position));

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text->str);
  if (n_rows < gtk_bitset_get_size (self->model->selected))
    cg_state_tell (self->cells->state, _ ("Copied the first %u rows; Export writes them all"),
                   n_rows);
  else
    cg_state_tell (self->cells->state,
                   g_dngettext (GETTEXT_PACKAGE, "Copied %u row", "Copied %u rows", n_rows),
                   n_rows);
}

static void
open_menu (CgTable *self, GtkWidget *widget, double x, double y)
{
  const CgOutlineItem *item = cg_row_model_get (self->model, self->model->current);
  g_autoptr (GMenu) extra = g_menu_new ();
  g_autoptr (GMenu) sorting = g_menu_new ();
  g_autoptr (GMenuModel) columns = NULL;

  if (item == NULL)
    return;
  /* The menu acts on the window's selection, which a side list does not otherwise set. */
  if (self->role == CG_TABLE_SIDE && item->rows->functions[item->row] != CG_NONE
      && cg_state_is_about (self->cells->state, item->rows->merged))
    {
      CgSpot *spot = cg_state_edit (self->cells->state);

      cg_spot_select (spot, item->rows->functions[item->row]);
      cg_state_go (self->cells->state, spot);
    }
  else
    g_menu_append (extra, _ ("Copy _Rows"), "table.copy");

  for (guint i = 0; i < self->columns.len; i++)
    {
      g_autofree char *title = cg_table_column_dup_title (
          &self->columns.data[i], cg_table_get_shown (self), self->cells->metric);
      g_autofree char *label = cg_excerpt_for_menu (title);
      g_autofree char *action = g_strdup_printf ("table.sort(uint32 %u)", i);

      g_menu_append (sorting, label, action);
    }
  g_menu_append_submenu (extra, _ ("Sort _By"), G_MENU_MODEL (sorting));
  columns = cg_table_columns_new_menu (cg_table_get_shown (self), G_ACTION_MAP (self->actions));
  if (self->role != CG_TABLE_SIDE && g_menu_model_get_n_items (columns) > 0)
    g_menu_append_submenu (extra, _ ("C_olumns"), columns);
  cg_view_open_menu (CG_VIEW (self), widget, x, y, G_MENU_MODEL (extra));
}

static void
on_pressed (CgTable *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  GtkWidget *picked = gtk_widget_pick (GTK_WIDGET (self->view), x, y, GTK_PICK_DEFAULT);
  guint32 position =
      picked != NULL && CG_IS_CELL (picked) ? cg_cell_get_position (CG_CELL (picked)) : CG_NONE;
  const CgOutlineItem *item = cg_row_model_get (self->model, position);
  graphene_point_t point;

  if (item == NULL
      || !gtk_widget_compute_point (GTK_WIDGET (self->view), picked, &GRAPHENE_POINT_INIT (x, y),
                                    &point))
    return;
  if (gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) == GDK_BUTTON_SECONDARY)
    {
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      /* The menu is for this row; others that are selected with it stay so. */
      gtk_selection_model_select_item (GTK_SELECTION_MODEL (self->model), position,
                                       !gtk_bitset_contains (self->model->selected, position));
      open_menu (self, GTK_WIDGET (self->view), x, y);
    }
  else if (cg_cell_has_arrow_at (CG_CELL (picked), point.x))
    {
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      cg_table_set_open (self, position, !item->is_open, FALSE);
    }
}

static void
step_sideways (CgTable *self, const CgOutlineItem *item, gboolean is_inwards)
{
  guint32 current = self->model->current;

  if (is_inwards != item->is_open)
    cg_table_set_open (self, current, is_inwards, FALSE);
  else if (is_inwards && cg_outline_count_below (self->model->outline, current) > 0)
    cg_table_move_to (self, current + 1);
  else if (!is_inwards && item->depth > 0)
    cg_table_move_to (self, cg_outline_get_parent (self->model->outline, current));
}

/* GTK would have Tab visit every row; a table is one stop. */
static gboolean
leave (CgTable *self, GtkDirectionType direction)
{
  GtkWidget *root = GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self)));

  gtk_widget_set_can_focus (GTK_WIDGET (self->view), FALSE);
  if (!gtk_widget_child_focus (root, direction))
    gtk_root_set_focus (GTK_ROOT (root), NULL);
  gtk_widget_set_can_focus (GTK_WIDGET (self->view), TRUE);
  return GDK_EVENT_STOP;
}

static gboolean
on_key (CgTable *self, guint key, guint code, GdkModifierType modifiers)
{
  const CgOutlineItem *item = cg_row_model_get (self->model, self->model->current);
  CgCell *cell;

  if (item == NULL || (modifiers & GDK_ALT_MASK)
      || ((modifiers & GDK_CONTROL_MASK) && key != GDK_KEY_c))
    return GDK_EVENT_PROPAGATE;
  if ((modifiers & GDK_CONTROL_MASK) && key == GDK_KEY_c)
    copy_rows (NULL, NULL, self);
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    step_sideways (self, item,
                   (key == GDK_KEY_Right)
                       == (gtk_widget_get_direction (GTK_WIDGET (self)) != GTK_TEXT_DIR_RTL));
  else if (key == GDK_KEY_asterisk || key == GDK_KEY_KP_Multiply)
    cg_table_set_open (self, self->model->current, TRUE, TRUE);
  else if (key == GDK_KEY_Tab || key == GDK_KEY_ISO_Left_Tab)
    return leave (self, key == GDK_KEY_Tab && !(modifiers & GDK_SHIFT_MASK) ? GTK_DIR_TAB_FORWARD
                                                                            : GTK_DIR_TAB_BACKWARD);
  else if (cg_is_menu_key (key, modifiers)
           && (cell = cg_cell_context_find (self->cells, self->model->current)) != NULL)
    open_menu (self, GTK_WIDGET (cell), gtk_widget_get_width (GTK_WIDGET (cell)) / 3.0,
               gtk_widget_get_height (GTK_WIDGET (cell)));
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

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

void
cg_table_input_init (CgTable *self)
{
  static const GActionEntry actions[] = { { "copy", copy_rows }, { "sort", sort_by, "u" } };
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), actions, G_N_ELEMENTS (actions),
                                   self);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (click), GTK_PHASE_CAPTURE);
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self->view), GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (GTK_WIDGET (self->view), keys);
}
