/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The main loop has little to do while the first file loads, and too much once it has. So what the
 * first page needs whatever the file holds is done meanwhile, a step at a time. */

#include "app/widgets/cg-widgets.h"
#include "app/widgets/drawing/cg-rank-label.h"
#include "app/widgets/drawing/cg-sentence-label.h"
#include "app/window/cg-window-private.h"

/* Each of these style classes has a font of its own, which takes milliseconds to find and open. */
static const char *const font_classes[] = { "caption", "caption-heading", "title-3" };

static void
lay_out (GtkWidget *widget)
{
  gtk_widget_measure (widget, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
}

/* Takes @sample, which is floating. It is gone again before it could be seen. */
static void
rehearse (CgWindow *self, GtkWidget *sample)
{
  gtk_box_append (GTK_BOX (self->blank), sample);
  lay_out (sample);
  gtk_box_remove (GTK_BOX (self->blank), sample);
}

static void
open_fonts (CgWindow *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (font_classes); i++)
    rehearse (self, cg_label_new ("0 a", font_classes[i], CG_LABEL_NUMBER));
}

static void
open_drawn_fonts (CgWindow *self)
{
  rehearse (self, cg_rank_label_new ((const char *[]){ "", "", "0 a", "0 a" }));
  rehearse (self, cg_sentence_label_new ("a b", "a"));
}

static void
load_row_classes (CgWindow *self)
{
  g_object_unref (g_object_ref_sink (adw_expander_row_new ()));
}

static void
lay_out_profile (CgWindow *self)
{
  lay_out (self->profile);
}

/* The page itself is not built early: GTK would then animate its scroll bar when it appears. */
static void (*const steps[]) (CgWindow *self) = {
  open_fonts,
  open_drawn_fonts,
  load_row_classes,
  lay_out_profile,
};

static gboolean
take_step (gpointer data)
{
  CgWindow *self = data;

  if (self->n_warm_up_steps < G_N_ELEMENTS (steps)
      && cg_document_get_aggregate (self->models->document) == NULL)
    {
      steps[self->n_warm_up_steps++](self);
      return G_SOURCE_CONTINUE;
    }
  self->n_warm_up_steps = G_N_ELEMENTS (steps);
  self->warm_up_source = 0;
  return G_SOURCE_REMOVE;
}

void
cg_window_warm_up (CgWindow *self)
{
  if (self->n_warm_up_steps == 0 && self->warm_up_source == 0)
    self->warm_up_source = g_idle_add (take_step, self);
}
