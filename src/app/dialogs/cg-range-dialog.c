/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/dialogs/cg-dialogs.h"

#include <langinfo.h>

/* The locale's decimal sign will do as well as a point. An empty field leaves @time as it is. */
static gboolean
read_time (GtkWindow *dialog, const char *id, gint64 *time, GError **error)
{
  g_autoptr (GString) text = g_string_new (gtk_editable_get_text (cg_dialog_get (dialog, id)));

  g_string_replace (text, nl_langinfo (RADIXCHAR), ".", 1);
  return text->len == 0 || cg_units_parse_time (text->str, time, error);
}

static gboolean
read_range (GtkWindow *dialog, CgRange *range, GError **error)
{
  *range = CG_WHOLE_RANGE;
  if (!read_time (dialog, "from", &range->from, error)
      || !read_time (dialog, "until", &range->until, error))
    return FALSE;
  return range->from < range->until
         || cg_fail (error, CG_ERROR_USAGE, _ ("The time range ends before it begins"));
}

static void
check (GtkWindow *dialog)
{
  g_autoptr (GError) error = NULL;
  CgRange range;

  read_range (dialog, &range, &error);
  cg_dialog_set_trouble (dialog, error);
}

static void
apply (GtkWindow *dialog)
{
  CgRange range;

  if (!read_range (dialog, &range, NULL))
    return;
  cg_navigation_set_range (cg_dialog_get_models (dialog)->navigation, range);
  if (gtk_check_button_get_active (cg_dialog_get (dialog, "as_base")))
    gtk_widget_activate_action (GTK_WIDGET (gtk_window_get_transient_for (dialog)),
                                "win.compare-ranges", NULL);
}

/* Shows the time with every digit, so that applying the dialog unedited leaves the range as it
 * is. */
static void
show_time (GtkWindow *dialog, const char *id, gint64 time)
{
  gint64 unit = time >= 1000000000 ? 1000000000 : 1000000;
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "%" G_GINT64_FORMAT ".%0*" G_GINT64_FORMAT, time / unit,
                   unit > 1000000 ? 9 : 6, time % unit);
  while (text->str[text->len - 1] == '0')
    g_string_truncate (text, text->len - 1);
  g_string_truncate (text, text->len - (text->str[text->len - 1] == '.'));
  g_string_replace (text, ".", nl_langinfo (RADIXCHAR), 1);
  gtk_editable_set_text (
      cg_dialog_get (dialog, id),
      time < G_MAXINT64 ? g_string_append (text, unit > 1000000 ? "s" : "ms")->str : "");
  g_signal_connect_swapped (cg_dialog_get (dialog, id), "changed", G_CALLBACK (check), dialog);
}

void
cg_range_dialog_show (GtkWindow *parent)
{
  GtkWindow *dialog = cg_dialog_new (parent, "cg-range-dialog");
  const CgModels *models = cg_dialog_get_models (dialog);
  CgRange range = cg_navigation_get_range (models->navigation);

  cg_dialog_add_responses (dialog, _ ("_Apply"));
  show_time (dialog, "from", range.from);
  show_time (dialog, "until", range.until);
  gtk_widget_set_visible (cg_dialog_get (dialog, "as_base"),
                          !cg_sources_is_comparison (cg_document_get_sources (models->document)));
  g_signal_connect (dialog, "response::apply", G_CALLBACK (apply), NULL);
  gtk_window_present (dialog);
  gtk_widget_grab_focus (cg_dialog_get (dialog, "from"));
}
