/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows the guide, which is built into the program. The guide keeps to the subset of Markdown that
 * this file reads: headings, paragraphs, lists, pictures, bold and code. */

#include "app/dialogs/cg-dialogs.h"
#include "app/widgets/cg-widgets.h"

static char *
to_markup (const char *paragraph)
{
  static const char *const rules[][2] = {
    { "\\n(?![-0-9]\\.? )\\s*", " " },       { "(?m)^- ", "• " },
    { "\\*\\*(.+?)\\*\\*", "<b>\\1</b>" },   { "`(.+?)`", "<tt>\\1</tt>" },
    { "\\[([^\\]]+)\\]\\([^)]+\\)", "\\1" },
  };
  char *markup = g_markup_escape_text (paragraph, -1);

  for (guint i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      g_autoptr (GRegex) regex = g_regex_new (rules[i][0], 0, 0, NULL);
      g_autofree char *old = markup;

      markup = g_regex_replace (regex, old, -1, 0, rules[i][1], 0, NULL);
    }
  return markup;
}

static GtkWidget *
make_paragraph (const char *paragraph)
{
  gsize level = strspn (paragraph, "#");
  g_autofree char *markup = to_markup (paragraph + level + (level > 0));
  GtkWidget *label = cg_label_new (NULL,
                                   level == 0   ? "body"
                                   : level == 1 ? "title-1"
                                                : "title-3",
                                   CG_LABEL_WRAPS);

  gtk_label_set_markup (GTK_LABEL (label), markup);
  gtk_widget_set_margin_top (label, level > 1 ? 12 : 0);
  return label;
}

void
cg_help_show (GtkWindow *parent)
{
  GtkWindow *dialog = cg_dialog_new (parent, "cg-help");
  g_autoptr (GBytes) guide = g_resources_lookup_data (CG_RESOURCE_PREFIX "guide.md", 0, NULL);
  g_auto (GStrv) paragraphs = g_strsplit (g_bytes_get_data (guide, NULL), "\n\n", -1);

  /* The pictures are left out, since they only show the window that the user already has open. */
  for (guint i = 0; paragraphs[i] != NULL; i++)
    if (!g_str_has_prefix (paragraphs[i], "!["))
      gtk_box_append (cg_dialog_get (dialog, "text"), make_paragraph (g_strstrip (paragraphs[i])));
  gtk_window_present (dialog);
}
