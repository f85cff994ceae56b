/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/summary/cg-summary-findings.h"

#include "app/state/cg-excerpt.h"
#include "app/widgets/cg-view.h"
#include "app/widgets/cg-widgets.h"
#include "app/widgets/drawing/cg-rank-label.h"
#include "app/widgets/drawing/cg-sentence-label.h"
#include "report/cg-describe-finding.h"

#define FINDING_KEY "cg-finding"

/* Where each kind has its evidence. With a focus, the drawing is of that function alone. */
static const struct
{
  CgPage page;
  gboolean focuses;
  gboolean opens_timeline;
} evidence[CG_N_FINDING_KINDS] = {
  [CG_FINDING_LEAK] = { CG_PAGE_CALLS },
  [CG_FINDING_GROWTH] = { CG_PAGE_CALLS, TRUE, TRUE },
  [CG_FINDING_PEAK] = { CG_PAGE_CALLS, FALSE, TRUE },
  [CG_FINDING_CHURN] = { CG_PAGE_CALLS },
  [CG_FINDING_REGROWTH] = { CG_PAGE_SIZES, TRUE },
  [CG_FINDING_UNUSED] = { CG_PAGE_CALLS },
  [CG_FINDING_HOT] = { CG_PAGE_SOURCE },
  [CG_FINDING_WAIT] = { CG_PAGE_CALLS },
};

/* Returns where the user would be with the finding's function selected, or NULL if the finding is
 * of files that are no longer open. */
static CgViewState *
select_finding (const CgModels *models, const CgAggregate *aggregate, const CgFinding *finding)
{
  CgViewState *view_state;

  if (finding == NULL || !cg_document_is_about (models->document, aggregate))
    return NULL;
  view_state = cg_navigation_edit (models->navigation);
  cg_view_state_select (view_state, finding->function);
  cg_view_state_set_metric (view_state, cg_aggregate_get_metric (aggregate, finding->metric)->name);
  return view_state;
}

static void
show_evidence (GtkListBox *list, GtkListBoxRow *row, const CgAggregate *aggregate)
{
  CgModels *models = cg_view_get_models (list);
  const CgFinding *finding = g_object_get_data (G_OBJECT (row), FINDING_KEY);
  CgViewState *view_state = select_finding (models, aggregate, finding);
  g_autoptr (CgFunctionKey) key = NULL;

  if (view_state == NULL)
    return;
  view_state->page = evidence[finding->kind].page;
  if (!cg_navigation_has_page (models->navigation, view_state->page)
      || (view_state->page == CG_PAGE_SOURCE && finding->line.line == 0))
    view_state->page = CG_PAGE_CALLS;
  key = cg_profile_set_dup_key (aggregate->profile_set, finding->function);
  if (evidence[finding->kind].focuses)
    cg_query_add_function_filter (view_state->query, CG_FILTER_FOCUS, key);
  /* What has grown may be freed at exit, and would then have no cost in the tables. */
  if (finding->time > 0 && !cg_aggregate_is_comparison (aggregate))
    view_state->query->ranges[CG_AFTER] = (CgRange){ 0, finding->time };
  if (evidence[finding->kind].opens_timeline)
    gtk_widget_activate_action (GTK_WIDGET (list), "win.open-timeline", NULL);
  cg_navigation_go (models->navigation, view_state);
}

static gboolean
open_menu (GtkWidget *row, const CgAggregate *aggregate, double x, double y)
{
  CgModels *models = cg_view_get_models (row);
  CgViewState *view_state =
      select_finding (models, aggregate, g_object_get_data (G_OBJECT (row), FINDING_KEY));

  if (view_state == NULL)
    return FALSE;
  cg_navigation_go (models->navigation, view_state);
  cg_view_open_menu (CG_VIEW (gtk_widget_get_ancestor (row, CG_TYPE_VIEW)), row, x, y, NULL);
  return TRUE;
}

static void
on_right_click (GtkEventController *click, int n_presses, double x, double y,
                const CgAggregate *aggregate)
{
  open_menu (gtk_event_controller_get_widget (click), aggregate, x, y);
}

static gboolean
on_key (GtkEventController *keys, guint key, guint code, GdkModifierType modifiers,
        const CgAggregate *aggregate)
{
  GtkWidget *row = gtk_event_controller_get_widget (keys);

  return cg_is_menu_key (key, modifiers)
         && open_menu (row, aggregate, gtk_widget_get_width (row) / 3.0,
                       gtk_widget_get_height (row));
}

static GtkWidget *
make_row (const CgFindings *findings, const CgFinding *finding, GtkWidget *content,
          const char *label)
{
  g_autofree char *name = cg_excerpt_for_tooltip (
      cg_aggregate_get_function (findings->aggregate, finding->function)->name);
  g_autofree char *tip = g_strconcat (
      name, "\n\n",
      _ ("The amount includes the libraries that it calls, but not your other functions."), NULL);
  GtkWidget *row = cg_rank_row_new (content, label, tip);
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_box_append (GTK_BOX (content), gtk_image_new_from_icon_name ("go-next-symbolic"));
  g_object_set_data (G_OBJECT (row), FINDING_KEY, (gpointer) finding);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  g_signal_connect (click, "released", G_CALLBACK (on_right_click), findings->aggregate);
  gtk_widget_add_controller (row, GTK_EVENT_CONTROLLER (click));
  g_signal_connect (keys, "key-pressed", G_CALLBACK (on_key), findings->aggregate);
  gtk_widget_add_controller (row, keys);
  return row;
}

static char *
name_function (const CgModels *models, const CgSummary *summary, const CgFinding *finding)
{
  return cg_document_dup_name_among (models->document, summary->names, summary->findings->aggregate,
                                     finding->function);
}

static GtkWidget *
make_tag (const char *text, const char *classes)
{
  GtkWidget *tag = cg_label_new (text, classes, CG_LABEL_PLAIN);

  gtk_widget_set_valign (tag, GTK_ALIGN_CENTER);
  gtk_label_set_xalign (GTK_LABEL (tag), 0.5F);
  return tag;
}

static GtkWidget *
make_texts (GtkWidget *title, const char *place)
{
  GtkWidget *texts = cg_box_new (
      GTK_ORIENTATION_VERTICAL, 0, title,
      *place != '\0' ? cg_label_new (place, "caption dim-label", CG_LABEL_SHRINKS) : NULL, NULL);

  gtk_widget_set_hexpand (texts, TRUE);
  gtk_widget_set_valign (texts, GTK_ALIGN_CENTER);
  return texts;
}

static GtkWidget *
make_finding_row (const CgModels *models, const CgSummary *summary, const CgFinding *finding,
                  GtkSizeGroup *tags)
{
  const CgFindings *findings = summary->findings;
  CgStyle style = cg_document_get_style (models->document);
  const char *kind = cg_describe_finding_kind (finding->kind);
  const char *status = cg_describe_finding_status (finding->status);
  g_autofree char *name = name_function (models, summary, finding);
  g_autofree char *sentence = cg_describe_finding (findings->aggregate, finding, name, style);
  g_autofree char *place = cg_describe_finding_place (findings->aggregate, finding, style);
  g_autofree char *label = g_strjoin (", ", kind, sentence, place, status, NULL);
  GtkWidget *tag = make_tag (kind, "tag caption-heading");
  GtkWidget *title = cg_sentence_label_new (sentence, name);

  cg_widget_set_class (title, "dim-label", finding->status == CG_FINDING_GONE);
  gtk_size_group_add_widget (tags, tag);
  return make_row (findings, finding,
                   cg_box_new (GTK_ORIENTATION_HORIZONTAL, 12, tag, make_texts (title, place),
                               status != NULL ? make_tag (status, finding->status == CG_FINDING_NEW
                                                                      ? "heading grew"
                                                                      : "heading shrank")
                                              : NULL,
                               NULL),
                   label);
}

static GtkListBox *
add_list (GtkBox *box, const CgFindings *findings, const char *title)
{
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  gtk_widget_add_css_class (list, "boxed-list");
  cg_widget_set_label (list, title);
  g_signal_connect (list, "row-activated", G_CALLBACK (show_evidence), findings->aggregate);
  gtk_box_append (box, list);
  return GTK_LIST_BOX (list);
}

void
cg_summary_findings_fill (GtkBox *box, const CgSummary *summary, const CgModels *models)
{
  const CgFindings *findings = summary->findings;
  const CgProfile *profile = findings->aggregate->sides[0].profile;
  g_autoptr (GtkSizeGroup) tags = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);
  GtkListBox *list;

  cg_widget_remove_children (box);
  list = add_list (box, findings, _ ("Findings"));
  for (gsize i = 0; i < summary->leading_findings.len; i++)
    gtk_list_box_append (
        list, make_finding_row (models, summary,
                                &findings->list.data[summary->leading_findings.data[i]], tags));
  if (summary->leading_findings.len == 0)
    gtk_list_box_append (list, cg_note_row_new (_ ("Nothing stands out."), "note"));
  if (profile->caveat != CG_NO_STRING)
    gtk_box_append (box, cg_label_new (cg_profile_string (profile, profile->caveat),
                                       "caption dim-label", CG_LABEL_WRAPS));
}

static GtkWidget *
make_growth_row (const CgModels *models, const CgSummary *summary, const CgFinding *finding)
{
  const CgFindings *findings = summary->findings;
  CgStyle style = cg_document_get_style (models->document);
  g_autofree char *name = name_function (models, summary, finding);
  g_autofree char *place = cg_describe_finding_place (findings->aggregate, finding, style);
  g_autofree char *rate = cg_describe_growth_rate (findings->aggregate, finding, style);
  g_autofree char *amount =
      cg_units_format (cg_aggregate_get_metric (findings->aggregate, finding->metric),
                       finding->amounts[CG_AFTER], style);
  /* Translators: the amount that something grows to. */
  g_autofree char *reach = g_strdup_printf (_ ("to %s"), amount);
  g_autofree char *label = g_strjoin (", ", name, place, reach, rate, NULL);
  GtkWidget *content =
      cg_rank_label_new ((const char *[]){ name, place, rate ?: reach, rate != NULL ? reach : "" });

  return make_row (findings, finding, cg_box_new (GTK_ORIENTATION_HORIZONTAL, 12, content, NULL),
                   label);
}

void
cg_summary_growth_fill (GtkBox *box, const CgSummary *summary, const CgModels *models)
{
  const CgFindings *findings = summary->findings;
  GtkListBox *list;

  cg_widget_remove_children (box);
  gtk_box_append (box, cg_label_new (_ ("Keeps Growing"), "heading", CG_LABEL_SHRINKS));
  list = add_list (box, findings, _ ("Keeps Growing"));
  for (gsize i = 0; i < findings->list.len; i++)
    if (findings->list.data[i].kind == CG_FINDING_GROWTH
        && findings->list.data[i].status != CG_FINDING_GONE)
      gtk_list_box_append (list, make_growth_row (models, summary, &findings->list.data[i]));
  gtk_widget_set_visible (GTK_WIDGET (box), gtk_list_box_get_row_at_index (list, 0) != NULL);
}
