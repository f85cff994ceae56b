/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/summary/cg-summary-ranks.h"

#include "analysis/aggregate/cg-share.h"
#include "analysis/profile-set/cg-names.h"
#include "app/state/cg-excerpt.h"
#include "app/views/summary/cg-summary-cards.h"
#include "app/widgets/cg-widgets.h"
#include "app/widgets/drawing/cg-rank-label.h"
#include "base/cg-text.h"
#include "report/cg-describe-runs.h"
#include "report/cg-describe.h"

static char *
describe_origin (const CgAggregate *aggregate, const CgRank *rank)
{
  const CgFunctionInfo *function = cg_aggregate_get_function (aggregate, rank->function);
  g_autofree char *via =
      rank->via != CG_NONE ? cg_names_dup (NULL, aggregate->profile_set, rank->via) : NULL;
  g_autofree char *text =
      via != NULL ? g_strdup_printf (_ ("via %s"), via)
                  : g_strdup (cg_path_get_base (function->file ?: function->module) ?: "");
  g_autofree char *with_cause = *text != '\0'
                                    ? g_strjoin (" · ", text, cg_describe_cause (rank), NULL)
                                    : g_strdup (cg_describe_cause (rank) ?: "");

  return cg_excerpt (with_cause, CG_EXCERPT_NAME);
}

static GtkWidget *
make_row (const CgModels *models, const CgSummary *summary, guint metric_index, const CgRank *rank)
{
  const CgAggregate *aggregate = summary->functions->aggregate;
  CgStyle style = cg_document_get_style (models->document);
  const CgMetric *metric = cg_aggregate_get_metric (aggregate, metric_index);
  gboolean compares = cg_aggregate_is_comparison (aggregate);
  gint64 before = rank->costs[CG_BEFORE], after = rank->costs[CG_AFTER];
  g_autofree char *name =
      cg_document_dup_name_among (models->document, summary->names, aggregate, rank->function);
  g_autofree char *origin = describe_origin (aggregate, rank);
  g_autofree char *figure = compares ? cg_change_format (metric, before, after, style)
                                     : cg_units_format (metric, after, style);
  g_autofree char *share =
      compares ? cg_change_describe_sides (metric, before, after, &rank->judgement, style)
               : cg_share_format (aggregate, metric_index, after, CG_STYLE_PLAIN);
  g_autofree char *label = g_strjoin (", ", name, origin, figure, share, NULL);
  g_autofree char *tip =
      cg_excerpt_for_tooltip (cg_aggregate_get_function (aggregate, rank->function)->name);
  GtkWidget *content = cg_rank_label_new ((const char *[]){ name, origin, figure, share });

  if (compares)
    cg_rank_label_set_change (CG_RANK_LABEL (content), before, after);
  return cg_rank_row_new (content, label, tip);
}

static GtkWidget *
make_empty_row (const CgAggregate *aggregate, const CgSummaryList *list)
{
  gboolean has_noise =
      list->kind != CG_RANK_LARGEST
      && (cg_aggregate_has_runs (aggregate) || aggregate->sample_weights[list->metric] > 0);

  return cg_note_row_new (has_noise ? _ ("None beyond noise") : C_ ("functions", "None"),
                          "dim-label note");
}

void
cg_summary_ranks_fill (GtkListBox *box, const CgSummary *summary, const CgSummaryList *list,
                       const CgModels *models)
{
  for (guint i = 0; i < list->ranks->len; i++)
    gtk_list_box_append (
        box, make_row (models, summary, list->metric, &g_array_index (list->ranks, CgRank, i)));
  if (list->ranks->len == 0)
    gtk_list_box_append (box, make_empty_row (summary->functions->aggregate, list));
}
