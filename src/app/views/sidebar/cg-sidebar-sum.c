/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/sidebar/cg-sidebar-sum.h"

#include "app/widgets/cg-widgets.h"

#define MAX_METRICS 6

static void
add_value (GtkGrid *grid, const CgModels *models, const gint64 *costs, guint metric, int column,
           int row)
{
  const CgAggregate *aggregate = cg_navigation_get_sum (models->navigation)->aggregate;
  const CgMetric *shown = cg_aggregate_get_metric (aggregate, metric);
  CgStyle style = cg_document_get_style (models->document)
                  | (cg_aggregate_is_comparison (aggregate) ? CG_STYLE_SIGNED : 0);
  gint64 cost = costs != NULL ? costs[metric] : 0;
  g_autofree char *exact = cg_units_format (shown, cost, style | CG_STYLE_EXACT);
  GtkWidget *label =
      cost != 0 ? cg_label_take (
          cg_units_format (shown, cost,
                           style | (cg_magnitude (cost) >= 10000000 ? CG_STYLE_COMPACT : 0)),
          NULL, CG_LABEL_NUMBER)
                : cg_label_new ("–", "dim-label", CG_LABEL_NUMBER);

  gtk_widget_set_tooltip_text (
      label, costs != NULL ? exact : _ ("A call graph cannot tell how these functions overlap"));
  gtk_grid_attach (grid, label, column, row, 1, 1);
}

void
cg_sidebar_sum_fill (GtkBox *box, const CgModels *models)
{
  const CgRowSum *sum = cg_navigation_get_sum (models->navigation);
  const char *const titles[] = { sum != NULL && sum->is_of_paths ? _ ("On these paths")
                                                                 : _ ("Each stack once"),
                                 _ ("Self"), _ ("Total") };
  GtkGrid *grid;
  int row = 1;

  cg_widget_remove_children (box);
  gtk_widget_set_visible (GTK_WIDGET (box), sum != NULL);
  if (sum == NULL)
    return;
  grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 3, NULL);
  for (int i = 0; i < (int) G_N_ELEMENTS (titles); i++)
    gtk_grid_attach (grid,
                     cg_label_new (titles[i], "caption-heading dim-label",
                                   i == 0 ? CG_LABEL_SHRINKS : CG_LABEL_NUMBER),
                     i, 0, 1, 1);
  for (guint metric = 0; metric < sum->aggregate->metrics.list.len; metric++)
    if (metric < MAX_METRICS || metric == cg_navigation_get_metric (models->navigation))
      {
        gtk_grid_attach (
            grid,
            cg_label_new (cg_metric_get_title (cg_aggregate_get_metric (sum->aggregate, metric)),
                          NULL, CG_LABEL_SHRINKS),
            0, row, 1, 1);
        add_value (grid, models, sum->self_costs, metric, 1, row);
        add_value (grid, models, sum->inclusive_costs, metric, 2, row++);
      }
  gtk_box_append (box,
                  cg_label_take (g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u Row Selected",
                                                               "%u Rows Selected", sum->n_rows),
                                                  sum->n_rows),
                                 "heading", CG_LABEL_SHRINKS));
  gtk_box_append (box, GTK_WIDGET (grid));
}
