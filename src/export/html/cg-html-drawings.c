/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/layout/cg-flame.h"
#include "analysis/layout/cg-timeline.h"
#include "analysis/profile-set/cg-names.h"
#include "export/html/cg-html-parts.h"
#include "report/cg-describe.h"
#include "report/cg-palette.h"

/* The flame graph comes last, and gets at most this part of the room that is left. */
#define FLAME_SHARE 0.6
#define FINEST_BOX 0.0002
#define COARSEST_BOX 0.02
#define TIMELINE_HEIGHT 100

static const CgScheme light = { FALSE }, dark = { TRUE };

/* The timeline */

static void
put_series (GString *out, const CgSeries *series, double least, double most, const char *class)
{
  double zero = TIMELINE_HEIGHT * most / (most - least);

  g_string_append_printf (out, "<path class=\"%s\" d=\"M0 ", class);
  cg_html_put_number (out, zero, 1);
  for (guint i = 0; i < CG_SERIES_POINTS; i++)
    {
      cg_html_put_number (g_string_append_c (out, 'V'),
                          zero - TIMELINE_HEIGHT * series->points[i] / (most - least), 1);
      g_string_append (out, "h1");
    }
  cg_html_put_number (g_string_append_c (out, 'V'), zero, 1);
  g_string_append (out, "\"/>");
}

void
cg_html_write_timeline (const CgHtmlReport *report)
{
  CgAggregate *aggregate = report->aggregate;
  const CgMetric *metric = cg_aggregate_get_metric (aggregate, report->metric);
  g_autoptr (CgTimeline) timeline =
      cg_timeline_is_possible (aggregate)
          ? cg_timeline_new (aggregate, report->metric, CG_WHOLE_RANGE, report->cancellable)
          : NULL;
  GString *out = report->out;
  g_autofree char *top = NULL;
  double least = 0, most = 0;

  for (CgSide side = 0; timeline != NULL && side < aggregate->n_sides; side++)
    for (guint i = 0; i < CG_SERIES_POINTS; i++)
      {
        least = MIN (least, timeline->totals[side].points[i]);
        most = MAX (most, timeline->totals[side].points[i]);
      }
  if (timeline == NULL || most == least)
    return;
  top = cg_units_format_real (metric, most, CG_STYLE_PLAIN);
  cg_html_take_element (out, "h2", g_strdup (_ ("Timeline")));
  cg_html_take_element (
      out, "p class=dim",
      g_strdup_printf (timeline->is_level ? _ ("%s, up to %s.") : _ ("%s, up to %s in each step."),
                       cg_metric_get_title (metric), top));
  g_string_append_printf (
      out, "<svg class=\"card timeline\" viewBox=\"0 0 %d %d\" preserveAspectRatio=none role=img>",
      CG_SERIES_POINTS, TIMELINE_HEIGHT);
  cg_html_take_element (out, "title", g_strdup (_ ("Timeline")));
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    put_series (out, &timeline->totals[side], least, most, side == CG_AFTER ? "after" : "before");
  g_string_append (out, "</svg>\n<p class=\"dim axis\"><span>0</span>");
  if (cg_aggregate_is_comparison (aggregate))
    cg_html_take_element (out, "span", g_strdup (_ ("The area is after, and the line before.")));
  cg_html_take_element (out, "span",
                        cg_units_format (&(CgMetric){ .unit = timeline->clock, .scale = 1 },
                                         timeline->length, CG_STYLE_PLAIN));
  g_string_append (out, "</p>\n");
}

/* The flame graph. A box is a link to an empty anchor of its own. While that anchor is the page's
 * target, a rule gives the box's edges to the graph, which places all boxes relative to them. So it
 * zooms without a script, and the browser's Back button undoes that. */

typedef struct
{
  GString *rules;
  GString *anchors;
  GString *boxes;
  CgSystemCode *system;
  gsize budget;
} Drawing;

static void
put_box (Drawing *self, const CgFlame *flame, guint index)
{
  const CgFlameBox *box = &flame->boxes.data[index];
  CgFunctionId function = cg_flame_box_get_function (box);
  g_autofree char *name = cg_names_dup (NULL, flame->aggregate->profile_set, function);
  g_autofree char *cost = cg_describe_row (box->rows, box->row, flame->metric, CG_STYLE_PLAIN);
  GString *out = self->boxes;

  g_string_append_printf (self->anchors, "<i id=z%u></i>", index);
  g_string_append_printf (self->rules, "#z%u:target~.flame{--from:", index);
  cg_html_put_number (self->rules, box->left, 6);
  cg_html_put_number (g_string_append (self->rules, ";--to:"), box->right, 6);
  g_string_append (self->rules, "}");

  g_string_append_printf (out, "<a href=#z%u style=\"--d:%u;--l:", index, box->depth);
  cg_html_put_number (out, box->left, 6);
  cg_html_put_number (g_string_append (out, ";--r:"), box->right, 6);
  cg_color_append (g_string_append (out, ";--c:"),
                   cg_palette_row (light, self->system, box->rows, box->row, flame->metric));
  cg_color_append (g_string_append (out, ";--k:"),
                   cg_palette_row (dark, self->system, box->rows, box->row, flame->metric));
  cg_html_put_text (g_string_append (out, "\" title=\""), name);
  cg_html_put_text (g_string_append (out, "&#10;"), cost);
  cg_html_put_text (g_string_append (out, "\">"), name);
  g_string_append (out, "</a>\n");
}

/* Returns how many levels are drawn, and whether that is all of them. */
static gboolean
draw (Drawing *self, const CgFlame *flame, guint *n_depths)
{
  g_string_truncate (self->rules, 0);
  g_string_truncate (self->anchors, 0);
  g_string_truncate (self->boxes, 0);
  for (guint i = 0; i < flame->boxes.len; i++)
    {
      if (self->rules->len + self->anchors->len + self->boxes->len > self->budget)
        return FALSE;
      if (flame->boxes.data[i].rows == NULL)
        continue;
      put_box (self, flame, i);
      *n_depths = flame->boxes.data[i].depth + 1;
    }
  return !flame->is_shortened;
}

void
cg_html_write_flame_graph (const CgHtmlReport *report, CgRowSet *top_down)
{
  g_autoptr (GString) rules = g_string_new (NULL);
  g_autoptr (GString) anchors = g_string_new (NULL);
  g_autoptr (GString) boxes = g_string_new (NULL);
  g_autoptr (CgSystemCode) system =
      cg_system_code_new (report->aggregate->profile_set, report->aggregate->query);
  Drawing self = { rules, anchors, boxes, system,
                   (CG_HTML_MAX_SIZE - MIN (report->out->len, CG_HTML_MAX_SIZE)) * FLAME_SHARE };
  gboolean is_whole = FALSE;
  GString *out = report->out;
  guint n_depths = 0;

  for (guint coarseness = 1; !is_whole && coarseness * FINEST_BOX < COARSEST_BOX; coarseness *= 2)
    {
      g_autoptr (CgFlame) flame = cg_flame_new (top_down, report->metric, &(CgIds){ 0 },
                                                coarseness * FINEST_BOX, report->cancellable);

      if (g_cancellable_is_cancelled (report->cancellable))
        return;
      is_whole = draw (&self, flame, &n_depths);
    }
  if (n_depths == 0)
    return;
  cg_html_take_element (out, "h2", g_strdup (_ ("Flame Graph")));
  cg_html_put_text (g_string_append (out, "<p class=dim>"),
                    _ ("Callers are above what they call. Click a box to zoom in."));
  if (cg_aggregate_is_comparison (report->aggregate))
    cg_html_put_text (g_string_append_c (out, ' '), _ ("Orange has grown, and blue has shrunk."));
  if (top_down->is_estimated)
    cg_html_put_text (g_string_append_c (out, ' '),
                      _ ("The profile has no stacks, so this is an estimate."));
  if (!is_whole)
    cg_html_put_text (g_string_append_c (out, ' '),
                      _ ("Only the outer levels fit into the report."));
  cg_html_take_element (g_string_append_c (out, ' '), "a href=#all", g_strdup (_ ("Show All")));
  g_string_append_printf (out,
                          "</p>\n<style>%s</style>\n<div class=\"card graph\"><i "
                          "id=all></i>%s\n<div class=flame style=--depths:%u>\n%s</div></div>\n",
                          rules->str, anchors->str, n_depths, boxes->str);
}
