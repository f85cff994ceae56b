/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/drawing/cg-sentence-label.h"

#include "app/state/cg-excerpt.h"
#include "app/widgets/cg-widgets.h"
#include "app/widgets/drawing/cg-painter.h"
#include "symbols/names/cg-fit-name.h"

/* Both are in characters. */
#define LEAST_WIDTH 16
#define LEAST_NAME_LENGTH 40
/* Bold letters are about this much wider than others. */
#define BOLD_FACTOR 1.15F

struct _CgSentenceLabel
{
  GtkWidget parent_instance;

  char *sentence;
  char *name;
  gsize name_start; /* in `sentence` */
  PangoLayout *layout;
  int width;    /* that `layout` was made for, or -1 */
  guint serial; /* of the font settings then */
};

G_DEFINE_FINAL_TYPE (CgSentenceLabel, cg_sentence_label, GTK_TYPE_WIDGET)

static void
fill_layout (CgSentenceLabel *self, glong name_length)
{
  g_autofree char *name = cg_fit_name (self->name, MAX (name_length, 2));
  g_autofree char *text = g_strdup_printf ("%.*s%s%s", (int) self->name_start, self->sentence, name,
                                           self->sentence + self->name_start + strlen (self->name));
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoAttribute *bold = pango_attr_weight_new (PANGO_WEIGHT_BOLD);

  bold->start_index = self->name_start;
  bold->end_index = self->name_start + strlen (name);
  pango_attr_list_insert (attributes, bold);
  pango_layout_set_text (self->layout, text, -1);
  pango_layout_set_attributes (self->layout, attributes);
}

static PangoLayout *
lay_out (CgSentenceLabel *self, int width)
{
  guint serial = pango_context_get_serial (pango_layout_get_context (self->layout));
  float room = (float) width / cg_painter_new (GTK_WIDGET (self), NULL).character_width;
  glong whole_length = g_utf8_strlen (self->name, -1);
  glong least = MIN (whole_length, MIN (LEAST_NAME_LENGTH, room / BOLD_FACTOR));
  glong length = MIN (whole_length,
                      room - (float) (g_utf8_strlen (self->sentence, -1) - whole_length) * 0.85F);

  if (width == self->width && serial == self->serial)
    return self->layout;
  self->width = width;
  self->serial = serial;
  pango_layout_set_width (self->layout, width * PANGO_SCALE);
  /* Letters differ in width, so the first try is generous. */
  for (; length >= least; length -= 1 + length / 8)
    {
      fill_layout (self, length);
      if (pango_layout_get_line_count (self->layout) == 1)
        return self->layout;
    }
  fill_layout (self, room / BOLD_FACTOR);
  return self->layout;
}

const char *
cg_sentence_label_get_sentence (CgSentenceLabel *self)
{
  return self->sentence;
}

const char *
cg_sentence_label_get_shown (CgSentenceLabel *self)
{
  return pango_layout_get_text (lay_out (self, gtk_widget_get_width (GTK_WIDGET (self))));
}

static void
cg_sentence_label_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  CgPainter painter = cg_painter_new (widget, snapshot);

  gtk_snapshot_append_layout (
      snapshot, lay_out (CG_SENTENCE_LABEL (widget), gtk_widget_get_width (widget)), &painter.text);
}

static GtkSizeRequestMode
cg_sentence_label_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* Containers ask for the height at several widths, and laying out text is slow. So a GtkLabel,
 * which also does that to find its own width, would stall the frame. */
static void
cg_sentence_label_measure (GtkWidget *widget, GtkOrientation orientation, int for_size,
                           int *minimum, int *natural, int *minimum_baseline, int *natural_baseline)
{
  CgPainter painter = cg_painter_new (widget, NULL);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = LEAST_WIDTH * painter.character_width;
  else if (for_size < 0)
    *minimum = painter.line_height;
  else
    pango_layout_get_pixel_size (lay_out (CG_SENTENCE_LABEL (widget), for_size), NULL, minimum);
  *natural = *minimum;
}

static void
cg_sentence_label_finalize (GObject *object)
{
  CgSentenceLabel *self = CG_SENTENCE_LABEL (object);

  g_free (self->sentence);
  g_free (self->name);
  g_object_unref (self->layout);
  G_OBJECT_CLASS (cg_sentence_label_parent_class)->finalize (object);
}

static void
cg_sentence_label_class_init (CgSentenceLabelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = cg_sentence_label_finalize;
  widget_class->snapshot = cg_sentence_label_snapshot;
  widget_class->get_request_mode = cg_sentence_label_get_request_mode;
  widget_class->measure = cg_sentence_label_measure;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
cg_sentence_label_init (CgSentenceLabel *self)
{
  self->width = -1;
  self->layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  pango_layout_set_wrap (self->layout, PANGO_WRAP_WORD_CHAR);
  /* A sentence that begins with a name still runs in the direction of its language. */
  pango_layout_set_auto_dir (self->layout, FALSE);
}

/* A short name may also be a part of some other word. Returns NULL if it is not there by itself. */
static const char *
find_name (const char *sentence, const char *name)
{
  const char *start = strstr (sentence, name);

  while (start != NULL && *name != '\0'
         && ((start > sentence && g_ascii_isalpha (start[-1]))
             || g_ascii_isalpha (start[strlen (name)])))
    start = strstr (start + 1, name);
  return start;
}

GtkWidget *
cg_sentence_label_new (const char *sentence, const char *name)
{
  CgSentenceLabel *self = g_object_new (CG_TYPE_SENTENCE_LABEL, NULL);
  const char *start;

  self->sentence = cg_excerpt (sentence, CG_EXCERPT_PARAGRAPH);
  start = find_name (self->sentence, name);
  self->name = g_strdup (start != NULL ? name : "");
  self->name_start = start != NULL ? start - self->sentence : 0;
  cg_widget_set_label (self, self->sentence);
  return GTK_WIDGET (self);
}
