/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/window/cg-application.h"
#include "app/window/cg-quick-start.h"

/* GTK starts once in a process, so this is the only test here. */
static void
test_leaves_no_trace (void)
{
  g_autoptr (AdwApplication) application = cg_application_new ();
  g_autoptr (GtkWidget) label = NULL;
  GdkRGBA color;

  cg_quick_start_finish ();
  g_assert_null (g_getenv ("GTK_THEME"));
  g_assert_null (g_getenv ("GDK_DEBUG"));

  /* Only libadwaita's own styles define this colour. */
  g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
  label = g_object_ref_sink (gtk_label_new (NULL));
  g_assert_true (gtk_style_context_lookup_color (gtk_widget_get_style_context (label),
                                                 "headerbar_bg_color", &color));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_unsetenv ("GTK_THEME");
  g_unsetenv ("GDK_DEBUG");
  cg_quick_start_prepare ();
  g_test_add_func ("/quick-start/leaves-no-trace", test_leaves_no_trace);
  return g_test_run ();
}
