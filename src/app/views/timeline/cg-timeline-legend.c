/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/timeline/cg-timeline-legend.h"

#include "app/state/cg-excerpt.h"
#include "app/widgets/cg-widgets.h"
#include "symbols/names/cg-fit-name.h"

#define LEGEND_LENGTH 34

char *
cg_timeline_legend_name_band (const CgTimeline *timeline, const CgModels *models, guint band)
{
  return cg_excerpt (timeline->bands.data[band].title, CG_EXCERPT_NAME)
             ?: cg_document_dup_name (models->document, timeline->aggregate,
                                      timeline->bands.data[band].function);
}

/* Takes @name. */
static void
add_row (GtkListBox *list, const char *sign, GdkRGBA color, char *name, gboolean selects)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  GtkWidget *swatch = cg_label_new (sign, NULL, CG_LABEL_PLAIN);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "activatable", selects, "focusable",
                                 selects, "tooltip-text", name, NULL);

  pango_attr_list_insert (attributes, pango_attr_foreground_new (color.red * G_MAXUINT16,
                                                                 color.green * G_MAXUINT16,
                                                                 color.blue * G_MAXUINT16));
  gtk_label_set_attributes (GTK_LABEL (swatch), attributes);
  cg_widget_set_label (row, name);
  gtk_list_box_row_set_child (
      GTK_LIST_BOX_ROW (row),
      cg_box_new (GTK_ORIENTATION_HORIZONTAL, 6, swatch,
                  cg_label_take (cg_fit_name (name, LEGEND_LENGTH), "caption", CG_LABEL_SHRINKS),
                  NULL));
  g_free (name);
  gtk_list_box_append (list, row);
}

static char *
describe_resident (const CgTimelineDrawing *drawing)
{
  const CgTimeline *timeline = drawing->timeline;
  g_autofree char *most =
      cg_units_format (&cg_bytes_metric, cg_series_get_max (&timeline->resident), drawing->style);

  return g_strdup_printf (cg_timeline_drawing_scales_resident_apart (timeline)
                              ? _ ("Resident, own scale to %s")
                              : _ ("Resident, up to %s"),
                          most);
}

void
cg_timeline_legend_fill (GtkListBox *list, const CgTimelineDrawing *drawing, const CgModels *models)
{
  static const GdkRGBA grey = { 0.55F, 0.55F, 0.55F, 1 };
  const CgTimeline *timeline = drawing->timeline;
  CgScheme scheme = cg_painter_new (GTK_WIDGET (list), NULL).scheme;

  cg_widget_remove_children (list);
  if (cg_aggregate_is_comparison (timeline->aggregate))
    {
      add_row (list, "━", grey, g_strdup (_ ("Before")), FALSE);
      add_row (list, "■", grey, g_strdup (_ ("After")), FALSE);
      return;
    }
  for (guint band = 0; band < timeline->bands.len; band++)
    add_row (list, "■", cg_timeline_drawing_get_color (timeline, scheme, band),
             cg_timeline_legend_name_band (timeline, models, band),
             timeline->bands.data[band].function != CG_NONE);
  if (timeline->has_resident)
    add_row (list, "━", grey, describe_resident (drawing), FALSE);
}
