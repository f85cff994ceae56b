/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/summary/cg-summary-notebook.h"

#include "app/widgets/cg-widgets.h"
#include "report/cg-describe.h"

#define MAX_NOTES_SHOWN 50

static GtkWidget *
make_row (const CgNote *note, guint index, const CgProfile *profile)
{
  g_autofree char *subject = cg_describe_note_subject (note, profile);
  g_autofree char *label = g_strjoin (": ", subject, note->text, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "document-edit-symbolic", "has-frame", FALSE,
                    "valign", GTK_ALIGN_CENTER, "action-target", g_variant_new_uint32 (index),
                    "action-name", "win.edit-note", NULL);
  GtkWidget *texts =
      cg_box_new (GTK_ORIENTATION_VERTICAL, 0, cg_note_label_new (note->text),
                  cg_label_new (subject, "caption dim-label", CG_LABEL_SHRINKS), NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child",
                                 cg_box_new (GTK_ORIENTATION_HORIZONTAL, 12, texts, button, NULL),
                                 "action-target", g_variant_new_uint32 (index), "action-name",
                                 "win.show-note", NULL);

  gtk_widget_add_css_class (row, "rank");
  cg_widget_set_tip (button, _ ("Edit Note"));
  cg_widget_set_label (row, label);
  return row;
}

void
cg_summary_notebook_fill (GtkListBox *list, const CgModels *models)
{
  const GPtrArray *notes = cg_notebook_get_notes (models->notebook);

  cg_widget_remove_children (list);
  for (guint i = 0; i < MIN (notes->len, MAX_NOTES_SHOWN); i++)
    gtk_list_box_append (list,
                         make_row (notes->pdata[i], i,
                                   cg_document_get_aggregate (models->document)->sides[0].profile));
  gtk_widget_set_visible (GTK_WIDGET (list), notes->len > 0);
}
