/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/table/cg-table-private.h"

static gboolean
is_secondary (GtkGesture *gesture)
{
  return gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture))
         == GDK_BUTTON_SECONDARY;
}

static CgCell *
pick_cell (CgTable *self, double x, double y)
{
  GtkWidget *cell = gtk_widget_pick (GTK_WIDGET (self->view), x, y, GTK_PICK_DEFAULT);

  return CG_IS_CELL (cell) && cg_cell_get_position (CG_CELL (cell)) != CG_NONE ? CG_CELL (cell)
                                                                               : NULL;
}

static void
on_pressed (CgTable *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  CgCell *cell = pick_cell (self, x, y);
  graphene_point_t in_cell;

  if (cell == NULL
      || !gtk_widget_compute_point (GTK_WIDGET (self->view), GTK_WIDGET (cell),
                                    &GRAPHENE_POINT_INIT (x, y), &in_cell))
    return;
  if (is_secondary (gesture))
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  else if (cg_cell_has_arrow_at (cell, in_cell.x))
    {
      guint32 position = cg_cell_get_position (cell);

      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      cg_table_focus_row (self, position);
      cg_table_set_open (self, position, !cg_table_is_open (self, position));
    }
}

static void
on_released (CgTable *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  CgCell *cell = pick_cell (self, x, y);

  if (cell != NULL && is_secondary (gesture))
    cg_table_open_menu (self, cg_cell_get_position (cell), GTK_WIDGET (self->view), x, y);
}

/* Opens a closed row, and goes to the first child of an open one. */
static void
step_inwards (CgTable *self, guint32 position)
{
  if (!cg_table_is_open (self, position))
    cg_table_set_open (self, position, TRUE);
  else if (cg_outline_count_below (cg_row_model_get_outline (self->model), position) > 0)
    cg_table_move_to (self, position + 1);
}

/* Closes an open row, and goes to the parent of a closed one. */
static void
step_outwards (CgTable *self, guint32 position)
{
  if (cg_table_is_open (self, position))
    cg_table_set_open (self, position, FALSE);
  else if (cg_row_model_get_row (self->model, position)->depth > 0)
    cg_table_move_to (self,
                      cg_outline_get_parent (cg_row_model_get_outline (self->model), position));
}

/* GTK would have Tab visit every row, but a table should be one stop. */
static void
move_focus_out (CgTable *self, GtkDirectionType direction)
{
  GtkWidget *root = GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self)));

  gtk_widget_set_can_focus (GTK_WIDGET (self->view), FALSE);
  if (!gtk_widget_child_focus (root, direction))
    gtk_root_set_focus (GTK_ROOT (root), NULL);
  gtk_widget_set_can_focus (GTK_WIDGET (self->view), TRUE);
}

static void
open_menu_by_key (CgTable *self, guint32 position)
{
  GtkWidget *cell = GTK_WIDGET (cg_cell_context_find (self->cells, position));

  if (cell != NULL)
    cg_table_open_menu (self, position, cell, gtk_widget_get_width (cell) / 3.0,
                        gtk_widget_get_height (cell));
}

/* This sees each key before the list does, and leaves moving up and down to the list. */
static gboolean
on_key (CgTable *self, guint key, guint code, GdkModifierType modifiers)
{
  gboolean is_right_to_left = gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL;
  guint32 cursor;

  cg_table_flush_cursor (self);
  cursor = cg_table_read_cursor (self);
  if (cursor == CG_NONE || (modifiers & GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  if (modifiers & GDK_CONTROL_MASK)
    return gdk_keyval_to_lower (key) == GDK_KEY_c
           && gtk_widget_activate_action (
               GTK_WIDGET (self), modifiers & GDK_SHIFT_MASK ? "table.copy-exact" : "table.copy",
               NULL);

  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    {
      cg_table_focus_row (self, cursor);
      if (key == (is_right_to_left ? GDK_KEY_Left : GDK_KEY_Right))
        step_inwards (self, cursor);
      else
        step_outwards (self, cursor);
    }
  else if (key == GDK_KEY_asterisk || key == GDK_KEY_KP_Multiply)
    {
      cg_table_focus_row (self, cursor);
      cg_table_open_heaviest_path (self, cursor);
    }
  else if (key == GDK_KEY_Tab && !(modifiers & GDK_SHIFT_MASK))
    move_focus_out (self, GTK_DIR_TAB_FORWARD);
  else if (key == GDK_KEY_Tab || key == GDK_KEY_ISO_Left_Tab)
    move_focus_out (self, GTK_DIR_TAB_BACKWARD);
  else if (cg_is_menu_key (key, modifiers))
    open_menu_by_key (self, cursor);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

void
cg_table_input_init (CgTable *self)
{
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (click), GTK_PHASE_CAPTURE);
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self->view), GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (GTK_WIDGET (self->view), keys);
}
