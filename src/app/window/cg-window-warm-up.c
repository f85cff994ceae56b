/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The main loop has little to do while the first file loads, and too much once it has. So what the
 * first page needs whatever the file holds is done meanwhile, a step at a time. */

#include "app/window/cg-window-private.h"

/* Each of these style classes has a font of its own, which takes milliseconds to find and open. */
static const char *const font_classes[] = { "caption", "caption-heading", "title-3" };

static void
lay_out (GtkWidget *widget)
{
  gtk_widget_measure (widget, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
}

static void
open_font (CgWindow *self, const char *font_class)
{
  GtkWidget *label = gtk_label_new ("0 a");

  gtk_widget_add_css_class (label, font_class);
  gtk_box_append (GTK_BOX (self->blank), label);
  lay_out (label);
  gtk_box_remove (GTK_BOX (self->blank), label);
}

static gboolean
take_step (gpointer data)
{
  CgWindow *self = data;
  guint step = self->n_warm_up_steps++;

  if (cg_document_get_aggregate (self->models->document) == NULL)
    {
      if (step < G_N_ELEMENTS (font_classes))
        {
          open_font (self, font_classes[step]);
          return G_SOURCE_CONTINUE;
        }
      lay_out (self->profile);
    }
  self->warm_up_source = 0;
  return G_SOURCE_REMOVE;
}

void
cg_window_warm_up (CgWindow *self)
{
  if (self->n_warm_up_steps == 0 && self->warm_up_source == 0)
    self->warm_up_source = g_idle_add (take_step, self);
}
