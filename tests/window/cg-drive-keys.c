/* SPDX-License-Identifier: GPL-3.0-or-later */

/* GTK 4 has no call to make a key event, and a headless Wayland display has no keyboard. So this
 * takes a key along the path that an event would take, which GTK's focus decides. */

#include "window/cg-drive.h"

static gboolean
is_triggered (GtkShortcutTrigger *trigger, guint key, GdkModifierType modifiers)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  g_ptr_array_add (pending, trigger);
  for (guint i = 0; i < pending->len; i++)
    {
      gpointer next = pending->pdata[i];

      if (GTK_IS_ALTERNATIVE_TRIGGER (next))
        {
          g_ptr_array_add (pending, gtk_alternative_trigger_get_first (next));
          g_ptr_array_add (pending, gtk_alternative_trigger_get_second (next));
        }
      else if (GTK_IS_KEYVAL_TRIGGER (next) && gtk_keyval_trigger_get_keyval (next) == key
               && gtk_keyval_trigger_get_modifiers (next) == modifiers)
        return TRUE;
    }
  return FALSE;
}

static gboolean
offer_to_shortcuts (GListModel *shortcuts, GtkWidget *widget, guint key, GdkModifierType modifiers)
{
  for (guint i = 0; i < g_list_model_get_n_items (shortcuts); i++)
    {
      g_autoptr (GtkShortcut) shortcut = g_list_model_get_item (shortcuts, i);

      if (is_triggered (gtk_shortcut_get_trigger (shortcut), key, modifiers)
          && gtk_shortcut_action_activate (gtk_shortcut_get_action (shortcut),
                                           GTK_SHORTCUT_ACTION_EXCLUSIVE, widget,
                                           gtk_shortcut_get_arguments (shortcut)))
        return TRUE;
    }
  return FALSE;
}

static gboolean
offer_to_widget (GtkWidget *widget, GtkPropagationPhase phase, guint key, GdkModifierType modifiers)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);
  gboolean is_handled = FALSE;

  for (guint i = 0; i < g_list_model_get_n_items (controllers) && !is_handled; i++)
    {
      g_autoptr (GtkEventController) controller = g_list_model_get_item (controllers, i);

      if (gtk_event_controller_get_propagation_phase (controller) != phase)
        continue;
      if (GTK_IS_SHORTCUT_CONTROLLER (controller))
        is_handled = offer_to_shortcuts (G_LIST_MODEL (controller), widget, key, modifiers);
      /* The window's own key controllers need a real event, and only show or hide focus rings. */
      else if (GTK_IS_EVENT_CONTROLLER_KEY (controller) && !GTK_IS_WINDOW (widget))
        g_signal_emit_by_name (controller, "key-pressed", key, 0, modifiers, &is_handled);
    }
  return is_handled;
}

gboolean
cg_drive_send_key (gpointer window, guint key, GdkModifierType modifiers)
{
  g_autoptr (GPtrArray) path = g_ptr_array_new_with_free_func (g_object_unref);

  for (GtkWidget *widget = gtk_root_get_focus (window) ?: window; widget != NULL;
       widget = gtk_widget_get_parent (widget))
    g_ptr_array_add (path, g_object_ref (widget));

  for (guint i = path->len; i-- > 0;)
    if (offer_to_widget (path->pdata[i], GTK_PHASE_CAPTURE, key, modifiers))
      return TRUE;
  if (offer_to_widget (path->pdata[0], GTK_PHASE_TARGET, key, modifiers))
    return TRUE;
  for (guint i = 0; i < path->len; i++)
    if (offer_to_widget (path->pdata[i], GTK_PHASE_BUBBLE, key, modifiers))
      return TRUE;
  return FALSE;
}

static gboolean
contains_focus (GtkWidget *widget)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (widget));

  return focus != NULL && (focus == widget || gtk_widget_is_ancestor (focus, widget));
}

void
cg_drive_key (gpointer widget, guint key, GdkModifierType modifiers)
{
  GtkWidget *table = gtk_widget_get_ancestor (widget, CG_TYPE_TABLE);

  if (!contains_focus (widget))
    {
      /* A table gives the focus to its current row. */
      if (table != NULL)
        cg_view_command (table, CG_COMMAND_FOCUS);
      else
        gtk_widget_grab_focus (widget);
      cg_drive_settle ();
    }
  g_assert_true (contains_focus (widget));
  g_assert_true (cg_drive_send_key (gtk_widget_get_root (widget), key, modifiers));
  cg_drive_settle ();
}
