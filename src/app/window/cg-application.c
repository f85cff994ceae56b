/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/window/cg-application.h"

#include "app/window/cg-window.h"

#include <gtksourceview/gtksource.h>

static const char *const accelerators[][4] = {
  { "win.open", "<Control>o" },
  { "win.compare", "<Control>d" },
  { "win.reload", "<Control>r" },
  { "win.record", "<Shift>F5" },
  { "win.record-again", "F5" },
  { "win.save", "<Control>s" },
  { "win.add-note", "<Control>i" },
  { "win.export", "<Control>e" },
  { "win.search", "<Control>f" },
  { "win.find::next", "<Control>g" },
  { "win.find::previous", "<Shift><Control>g" },
  { "win.tab(0)", "<Alt>1" },
  { "win.tab(1)", "<Alt>2" },
  { "win.tab(2)", "<Alt>3" },
  { "win.tab(3)", "<Alt>4" },
  { "win.tab(4)", "<Alt>5" },
  { "win.choose-metric", "<Control>m" },
  { "win.timeline", "<Control>t" },
  { "win.sidebar", "F9" },
  { "win.show-in::source", "<Control>u" },
  { "win.zoom::in", "<Control>plus", "<Control>equal" },
  { "win.zoom::out", "<Control>minus" },
  { "win.zoom::fit", "<Control>0" },
  { "win.preferences", "<Control>comma" },
  { "win.shortcuts", "<Control>question" },
  { "win.help", "F1" },
  { "app.new-window", "<Control>n" },
  { "window.close", "<Control>w" },
  { "app.quit", "<Control>q" },
};

static void
new_window (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  gtk_window_present (GTK_WINDOW (cg_window_new (application)));
}

static void
quit (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (application));

  for (GList *window = windows; window != NULL; window = window->next)
    gtk_window_close (window->data);
}

/* libadwaita turns transitions off for 250 ms whenever it loads a style, also at the start. Turning
 * them on again restyles every widget, just as the first profile appears. So this ends the pause
 * while there is little to restyle. It does nothing if libadwaita has no such timer. */
static void
end_pause_of_transitions (void)
{
  GSource *timer = g_main_context_find_source_by_user_data (
      NULL, adw_style_manager_get_for_display (gdk_display_get_default ()));

  if (timer != NULL)
    g_source_set_ready_time (timer, 0);
}

static void
on_startup (GtkApplication *application)
{
  static const GActionEntry actions[] = { { "new-window", new_window }, { "quit", quit } };
  gboolean is_mirrored = gtk_widget_get_default_direction () == GTK_TEXT_DIR_RTL;

  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   application);
  for (guint i = 0; i < G_N_ELEMENTS (accelerators); i++)
    gtk_application_set_accels_for_action (application, accelerators[i][0], &accelerators[i][1]);
  gtk_application_set_accels_for_action (
      application, "win.back",
      (const char *[]){ is_mirrored ? "<Alt>Right" : "<Alt>Left", "Back", NULL });
  gtk_application_set_accels_for_action (
      application, "win.forward",
      (const char *[]){ is_mirrored ? "<Alt>Left" : "<Alt>Right", "Forward", NULL });
  gtk_window_set_default_icon_name (CG_APP_ID);
  /* This adds icons and styles. Done later, it would have every widget look up its own again. */
  gtk_source_init ();
  end_pause_of_transitions ();
}

AdwApplication *
cg_application_new (void)
{
  AdwApplication *application = adw_application_new (CG_APP_ID, G_APPLICATION_NON_UNIQUE);

  g_set_application_name (_ ("Callgrove"));
  g_signal_connect (application, "startup", G_CALLBACK (on_startup), NULL);
  return application;
}
