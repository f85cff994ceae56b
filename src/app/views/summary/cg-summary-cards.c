/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/summary/cg-summary-cards.h"

#include "app/state/cg-excerpt.h"
#include "app/widgets/cg-widgets.h"
#include "report/cg-describe-runs.h"
#include "report/cg-describe.h"

/* With more than MAX_CARDS metrics, the cards become a compact list, which shows at most
 * MAX_LISTED_METRICS. */
#define MAX_CARDS 6
#define MAX_LISTED_METRICS 48
/* More cards than this would cut their titles, or leave one alone in a second row. */
#define MAX_CARDS_IN_ONE_ROW 5

char *
cg_change_format (const CgMetric *metric, gint64 before, gint64 after, CgStyle style)
{
  return after != before ? cg_units_format (metric, after - before, style | CG_STYLE_SIGNED)
                         : g_strdup (_ ("Unchanged"));
}

static GtkWidget *
make_change_label (const CgMetric *metric, gint64 before, gint64 after, CgStyle style,
                   const char *classes)
{
  g_autofree char *all_classes = g_strconcat (classes,
                                              after > before   ? " grew"
                                              : after < before ? " shrank"
                                                               : " dim-label",
                                              NULL);

  return cg_label_take (cg_change_format (metric, before, after, style), all_classes,
                        CG_LABEL_NUMBER);
}

char *
cg_change_describe_sides (const CgMetric *metric, gint64 before, gint64 after,
                          const CgJudgement *judgement, CgStyle style)
{
  g_autofree char *interval = cg_describe_interval (metric, judgement);
  g_autofree char *old = cg_units_format (metric, before, style);
  g_autofree char *new = cg_units_format (metric, after, style);
  g_autofree char *percent = cg_units_format_percent (after - before, before, CG_STYLE_SIGNED);

  if (before == after)
    return g_steal_pointer (&new);
  if (interval == NULL && judgement->verdict == CG_VERDICT_UNCLEAR)
    return g_strdup_printf ("%s → %s", old, new);
  return g_strdup_printf ("%s → %s (%s)", old, new, before != 0 ? interval ?: percent : _ ("new"));
}

/* The line below a card's number. */
static char *
describe_total (const CgAggregate *aggregate, guint index, CgStyle style)
{
  const CgMetric *metric = cg_aggregate_get_metric (aggregate, index);
  g_auto (CgRunValues) totals = { 0 };
  CgJudgement judgement;

  if (cg_aggregate_is_comparison (aggregate))
    {
      judgement = cg_runs_judge_total (aggregate, index);
      return cg_change_describe_sides (metric, cg_aggregate_get_total (aggregate, CG_BEFORE, index),
                                       cg_aggregate_get_total (aggregate, CG_AFTER, index),
                                       &judgement, style);
    }
  if (!cg_aggregate_has_runs (aggregate))
    return cg_excerpt (metric->description ?: metric->formula, CG_EXCERPT_PARAGRAPH);
  totals = cg_runs_collect_totals (aggregate, index);
  return cg_describe_spread (metric, &totals.runs, CG_AFTER, style);
}

static void
add_card (GtkFlowBox *cards, const CgModels *models, guint index, gboolean is_compact)
{
  const CgAggregate *aggregate = cg_document_get_aggregate (models->document);
  CgStyle style = cg_document_get_style (models->document);
  const CgMetric *metric = cg_aggregate_get_metric (aggregate, index);
  gboolean compares = cg_aggregate_is_comparison (aggregate);
  gint64 before = cg_aggregate_get_total (aggregate, CG_BEFORE, index);
  gint64 after = cg_aggregate_get_total (aggregate, CG_AFTER, index);
  /* The word for no change is wider than any figure, and would push a card into a second row. */
  const char *value_class = is_compact                    ? "heading"
                            : compares && before == after ? "title-4"
                                                          : "title-3";
  g_autofree char *name = cg_excerpt (metric->name, CG_EXCERPT_NAME);
  g_autofree char *meaning =
      cg_excerpt (metric->description ?: metric->formula, CG_EXCERPT_PARAGRAPH);
  g_autofree char *exact = compares ? cg_describe_change (metric, before, after, CG_STYLE_EXACT)
                                    : cg_units_format (metric, after, CG_STYLE_EXACT);
  g_autofree char *label = g_strdup_printf ("%s, %s", cg_metric_get_title (metric), exact);
  g_autofree char *tip = g_strconcat (
      name, ": ", exact, meaning != NULL && (is_compact || compares) ? "\n" : NULL, meaning, NULL);
  GtkWidget *value = compares ? make_change_label (metric, before, after, style, value_class)
                              : cg_label_take (cg_units_format (metric, after, style), value_class,
                                               CG_LABEL_NUMBER);
  GtkWidget *box = cg_box_new (
      is_compact ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL, is_compact ? 12 : 3,
      cg_label_new (cg_metric_get_title (metric), is_compact ? NULL : "heading", CG_LABEL_SHRINKS),
      value, NULL);
  GtkWidget *card = g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "child", box, "width-request",
                                  is_compact ? 330 : 100, NULL);

  cg_widget_set_first_tooltip (card, tip);
  gtk_label_set_xalign (GTK_LABEL (value), 0);
  if (compares && cg_verdict_is_quiet (cg_runs_judge_total (aggregate, index).verdict))
    {
      gtk_widget_remove_css_class (value, after > before ? "grew" : "shrank");
      gtk_widget_add_css_class (value, "dim-label");
    }
  if (!is_compact)
    gtk_box_append (GTK_BOX (box),
                    cg_label_take (describe_total (aggregate, index, style), "caption dim-label",
                                   CG_LABEL_WRAPS | (compares ? CG_LABEL_FIGURES : 0)));
  gtk_widget_add_css_class (card, "card");
  gtk_widget_add_css_class (card, "activatable");
  gtk_widget_add_css_class (card, is_compact ? "compact" : "roomy");
  cg_widget_set_label (card, label);
  gtk_flow_box_insert (cards, card, -1);
}

void
cg_summary_cards_fill (GtkFlowBox *cards, const CgModels *models)
{
  guint n_metrics =
      MIN (cg_document_get_aggregate (models->document)->metrics.list.len, MAX_LISTED_METRICS);

  cg_widget_remove_children (cards);
  gtk_flow_box_set_max_children_per_line (cards, n_metrics > MAX_CARDS_IN_ONE_ROW ? 3 : n_metrics);
  for (guint i = 0; i < n_metrics; i++)
    add_card (cards, models, i, n_metrics > MAX_CARDS);
}

void
cg_summary_cards_mark (GtkFlowBox *cards, guint chosen_metric)
{
  GtkFlowBoxChild *card;

  for (guint i = 0; (card = gtk_flow_box_get_child_at_index (cards, i)) != NULL; i++)
    cg_widget_set_class (card, "chosen", i == chosen_metric);
}
