/* SPDX-License-Identifier: GPL-3.0-or-later */

/* When a menu closes, GTK gives the keyboard focus to the menu's parent, and after a submenu may
 * leave it in the hidden menu, where no key works. Users expect it back where it was. */

#include "app/window/cg-window-private.h"

static gboolean
is_in_popover (GtkWidget *widget)
{
  return gtk_widget_get_ancestor (widget, GTK_TYPE_POPOVER) != NULL;
}

static void
on_focus_changed (CgWindow *self)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));

  if (focus != NULL && !is_in_popover (focus))
    g_set_weak_pointer (&self->focus_before_menu, focus);
}

static gboolean
on_any_popover_closed (GSignalInvocationHint *hint, guint n_values, const GValue *values,
                       gpointer unused)
{
  GtkWidget *popover = g_value_get_object (&values[0]);
  GtkRoot *root = gtk_widget_get_root (popover);
  CgWindow *self = CG_IS_WINDOW (root) ? CG_WINDOW (root) : NULL;

  if (self != NULL && self->focus_before_menu != NULL
      && !is_in_popover (gtk_widget_get_parent (popover))
      && gtk_widget_get_mapped (self->focus_before_menu))
    gtk_root_set_focus (root, self->focus_before_menu);
  return G_SOURCE_CONTINUE;
}

static void
on_destroy (CgWindow *self)
{
  g_signal_handlers_disconnect_by_func (self, on_focus_changed, NULL);
  g_clear_weak_pointer (&self->focus_before_menu);
}

void
cg_window_focus_init (CgWindow *self)
{
  static gulong hook;

  /* The template has made popovers, so their signal exists. */
  if (hook == 0)
    hook = g_signal_add_emission_hook (g_signal_lookup ("closed", GTK_TYPE_POPOVER), 0,
                                       on_any_popover_closed, NULL, NULL);
  g_signal_connect (self, "notify::focus-widget", G_CALLBACK (on_focus_changed), NULL);
  g_signal_connect (self, "destroy", G_CALLBACK (on_destroy), NULL);
}
