/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/timeline/cg-timeline-labels.h"

#define PADDING 3

void
cg_timeline_labels_add (CgTimelineLabels *labels, const CgPainter *painter, char *text, float x,
                        float y, float height, gboolean is_dim)
{
  float width =
      MIN (cg_painter_measure (painter, text, CG_TEXT_SMALL), painter->width / 2) + 2 * PADDING + 1;
  CgTimelineLabel label = { text,
                            GRAPHENE_RECT_INIT (
                                x + width <= painter->width ? x : x - width - 2 * PADDING, y, width,
                                height),
                            is_dim };

  for (gsize i = 0; i < labels->len; i++)
    if (graphene_rect_intersection (&labels->data[i].box, &label.box, NULL))
      {
        g_free (text);
        return;
      }
  cg_vec_push (labels, label);
}

void
cg_timeline_labels_paint (CgTimelineLabels *labels, const CgPainter *painter)
{
  for (gsize i = 0; i < labels->len; i++)
    {
      const graphene_rect_t *box = &labels->data[i].box;
      float height = MIN (box->size.height, painter->line_height - 4);

      cg_paint_rounded (painter, cg_faded (cg_painter_get_ground (painter), 0.88F), PADDING,
                        box->origin.x, box->origin.y + (box->size.height - height) / 2,
                        box->size.width, height);
      cg_paint_text (painter, labels->data[i].text, CG_TEXT_SMALL,
                     labels->data[i].is_dim ? cg_painter_get_dim (painter) : painter->text,
                     box->origin.x + PADDING, box->origin.y, box->size.width - 2 * PADDING,
                     box->size.height);
      g_free (labels->data[i].text);
    }
  cg_vec_clear (labels);
}
