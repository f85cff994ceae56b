/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/window/cg-quick-start.h"

#include <gtk/gtk.h>

static gboolean has_set_debug;
static gboolean has_set_theme;

static gboolean
set_if_absent (const char *variable, const char *value)
{
  return g_getenv (variable) == NULL && g_setenv (variable, value, FALSE);
}

void
cg_quick_start_prepare (void)
{
  /* On X11, GTK 4.8 loads the graphics driver even when it has been told to draw without it, which
   * takes a third of its start. */
  if (gtk_get_minor_version () < 14 && g_strcmp0 (g_getenv ("GSK_RENDERER"), "cairo") == 0)
    has_set_debug = set_if_absent ("GDK_DEBUG", "gl-disable");

  /* GTK parses a whole theme, which libadwaita then replaces by this empty one. From 4.18 on, GTK
   * must be started by the application, which leaves no moment to remove the variable. */
  if (gtk_get_minor_version () < 18)
    has_set_theme = set_if_absent ("GTK_THEME", "Adwaita-empty");
}

void
cg_quick_start_finish (void)
{
  if (!has_set_debug && !has_set_theme)
    return;
  gtk_init ();
  /* The theme is loaded together with the settings. */
  gtk_settings_get_default ();

  if (has_set_debug)
    g_unsetenv ("GDK_DEBUG");
  /* If libadwaita saw this variable, it would leave out its own styles. */
  if (has_set_theme)
    g_unsetenv ("GTK_THEME");
}
