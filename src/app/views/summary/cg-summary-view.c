/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/summary/cg-summary-view.h"

#include "app/state/cg-excerpt.h"
#include "app/state/cg-models.h"
#include "app/views/summary/cg-summary-cards.h"
#include "app/views/summary/cg-summary-findings.h"
#include "app/views/summary/cg-summary-notebook.h"
#include "app/views/summary/cg-summary-notes.h"
#include "app/views/summary/cg-summary-ranks.h"
#include "app/widgets/cg-widgets.h"
#include "report/cg-describe-runs.h"
#include "report/cg-describe.h"

#define CARDS_DELAY_MS 100

struct _CgSummaryView
{
  CgView parent_instance;

  GtkLabel *command;
  GtkLabel *subtitle;
  GtkListBox *notebook;
  GtkListBox *outliers;
  GtkBox *findings;
  GtkBox *growth;
  GtkFlowBox *cards;
  GtkGrid *lists;
  GtkListBox *notes;
  CgSummary *summary;
  CgJobSlot job;
  CgFootnotes *footnotes; /* of `summary`, or NULL while their job runs */
  CgJobSlot footnotes_job;
  gboolean selects_first; /* a clicked card's top function is to be selected once it is known */
  CgStyle style;
  guint n_parts_shown;
  guint part_source;
  guint cards_source; /* while the cards wait for the first findings */
};

G_DEFINE_FINAL_TYPE (CgSummaryView, cg_summary_view, CG_TYPE_VIEW)

static void
show_heading (CgSummaryView *self, const CgAggregate *aggregate, guint metric)
{
  g_autofree char *outcome = cg_describe_outcome (aggregate, metric);
  gboolean leads_with_outcome = cg_runs_are_compared (aggregate);
  const CgAggregateSide *side = &aggregate->sides[0];
  g_autofree char *command =
      cg_describe_command (side->profile) ?: cg_describe_files (side->profile);
  g_autofree char *whole_command =
      cg_excerpt_for_tooltip (cg_profile_string (side->profile, side->profile->command));
  g_autofree char *duration =
      cg_units_format (&cg_time_metric, side->profile->duration, CG_STYLE_PLAIN);
  g_autofree char *peak_time =
      cg_units_format (&cg_time_metric, side->stack_costs.peak_time, CG_STYLE_PLAIN);
  g_autoptr (GString) subtitle = g_string_new (side->profile->format_title);
  guint n_files = cg_profile_count_files (side->profile);

  if (side->profile->dumps.len > 0)
    g_string_append_printf (
        g_string_append (subtitle, " · "),
        g_dngettext (GETTEXT_PACKAGE, "%u dump", "%u dumps", side->profile->dumps.len),
        (guint) side->profile->dumps.len);
  else if (side->profile->duration > 0)
    g_string_append_printf (g_string_append (subtitle, " · "), _ ("ran for %s"), duration);
  if (side->stack_costs.peak_time >= 0)
    g_string_append_printf (g_string_append (subtitle, " · "), _ ("peak at %s"), peak_time);
  if (side->n_runs > 1 && !leads_with_outcome)
    g_string_append_printf (
        g_string_append (subtitle, " · "),
        g_dngettext (GETTEXT_PACKAGE, "the mean of %u run", "the mean of %u runs", side->n_runs),
        side->n_runs);
  if (side->n_runs == 1 && side->profile->dumps.len == 0 && n_files > 1)
    g_string_append_printf (
        g_string_append (subtitle, " · "),
        g_dngettext (GETTEXT_PACKAGE, "the sum of %u file", "the sum of %u files", n_files),
        n_files);
  if (outcome != NULL && !leads_with_outcome)
    g_string_append_printf (subtitle, " · %s", outcome);
  if (leads_with_outcome)
    g_string_printf (subtitle, "%s · %s", side->profile->format_title, command);
  cg_label_set_excerpt (self->command, leads_with_outcome ? outcome : command);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->command), whole_command);
  gtk_label_set_wrap (self->command, leads_with_outcome);
  gtk_label_set_lines (self->command, leads_with_outcome ? 3 : -1);
  cg_label_set_excerpt (self->subtitle, subtitle->str);
}

static void
show_outliers (CgSummaryView *self, const CgAggregate *aggregate, guint metric)
{
  cg_widget_remove_children (self->outliers);
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      g_autofree char *text = cg_describe_outlier (aggregate, side, metric);
      GtkWidget *label, *button, *row;

      if (text == NULL)
        continue;
      label = cg_label_new (text, NULL, CG_LABEL_WRAPS);
      gtk_widget_set_hexpand (label, TRUE);
      button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Leave It Out"), "valign",
                             GTK_ALIGN_CENTER, NULL);
      /* The runs of a saved file cannot be read one by one. */
      gtk_widget_set_visible (button, !aggregate->sides[side].profile->has_repeated_paths);
      /* Where the base is shown alone, it is the aggregate's first side. */
      gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(uu)",
                                        aggregate->query->side == CG_BEFORE ? CG_BEFORE : side,
                                        cg_runs_find_outlier (aggregate, side, metric));
      gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.leave-out-run");
      row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "activatable", FALSE, "css-classes",
                          (const char *[]){ "note", NULL }, "child",
                          cg_box_new (GTK_ORIENTATION_HORIZONTAL, 12, label, button, NULL), NULL);
      cg_widget_set_label (row, gtk_label_get_text (GTK_LABEL (label)));
      gtk_list_box_append (self->outliers, row);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->outliers),
                          gtk_list_box_get_row_at_index (self->outliers, 0) != NULL);
}

static void
select_first (CgSummaryView *self)
{
  for (guint i = 0; i < self->summary->n_lists && self->selects_first; i++)
    if (self->summary->lists[i].ranks->len > 0
        && self->summary->lists[i].metric == self->summary->metric)
      {
        self->selects_first = FALSE;
        cg_navigation_select (cg_view_get_models (self)->navigation,
                              g_array_index (self->summary->lists[i].ranks, CgRank, 0).function,
                              NULL, CG_TOP_DOWN);
      }
  self->selects_first = FALSE;
}

static void
on_card_activated (CgSummaryView *self, GtkFlowBoxChild *card)
{
  CgModels *models = cg_view_get_models (self);
  CgViewState *view_state = cg_navigation_edit (models->navigation);

  cg_view_state_set_metric (view_state,
                            cg_aggregate_get_metric (cg_document_get_aggregate (models->document),
                                                     gtk_flow_box_child_get_index (card))
                                ->name);
  self->selects_first = TRUE;
  cg_navigation_go (models->navigation, view_state);
  if (!cg_job_is_running (&self->job) && self->summary != NULL
      && self->summary->functions->aggregate == cg_document_get_aggregate (models->document))
    select_first (self);
}

/* Lists */

/* Selects the function and the metric of @row, and goes to @page. Returns FALSE if the row stands
 * for no function of the open files. */
static gboolean
follow_row (CgSummaryView *self, GtkListBox *box, GtkListBoxRow *row, CgPage page)
{
  CgModels *models = cg_view_get_models (self);
  const CgSummaryList *list = g_object_get_data (G_OBJECT (box), "cg-list");
  const CgAggregate *aggregate = self->summary->functions->aggregate;
  CgViewState *view_state;

  if (row == NULL || !gtk_list_box_row_get_activatable (row)
      || !cg_document_is_about (models->document, aggregate))
    return FALSE;
  view_state = cg_navigation_edit (models->navigation);
  cg_view_state_select (
      view_state, g_array_index (list->ranks, CgRank, gtk_list_box_row_get_index (row)).function);
  view_state->page = page;
  cg_view_state_set_metric (view_state, cg_aggregate_get_metric (aggregate, list->metric)->name);
  cg_navigation_go (models->navigation, view_state);
  return TRUE;
}

static void
on_row_activated (GtkListBox *box, GtkListBoxRow *row, CgSummaryView *self)
{
  follow_row (self, box, row, CG_PAGE_CALLS);
}

static void
on_row_menu (GtkGesture *gesture, int n_presses, double x, double y, CgSummaryView *self)
{
  GtkWidget *box = gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (gesture));

  if (follow_row (self, GTK_LIST_BOX (box), gtk_list_box_get_row_at_y (GTK_LIST_BOX (box), y),
                  CG_PAGE_SUMMARY))
    cg_view_open_menu (CG_VIEW (self), box, x, y, NULL);
}

static gboolean
on_row_key (GtkEventController *keys, guint key, guint code, GdkModifierType modifiers,
            CgSummaryView *self)
{
  GtkWidget *box = gtk_event_controller_get_widget (keys);
  GtkWidget *row = gtk_widget_get_focus_child (box);

  if (!cg_is_menu_key (key, modifiers)
      || !follow_row (self, GTK_LIST_BOX (box), GTK_LIST_BOX_ROW (row), CG_PAGE_SUMMARY))
    return GDK_EVENT_PROPAGATE;
  cg_view_open_menu (CG_VIEW (self), row, gtk_widget_get_width (row) / 3.0,
                     gtk_widget_get_height (row), NULL);
  return GDK_EVENT_STOP;
}

static GtkWidget *
make_list (CgSummaryView *self, const CgModels *models, const CgSummaryList *list)
{
  const CgAggregate *aggregate = self->summary->functions->aggregate;
  g_autofree char *title = cg_describe_list (aggregate, list);
  GtkWidget *box = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  cg_summary_ranks_fill (GTK_LIST_BOX (box), self->summary, list, models);
  gtk_widget_add_css_class (box, "boxed-list");
  cg_widget_set_label (box, title);
  g_object_set_data (G_OBJECT (box), "cg-list", (gpointer) list);
  g_signal_connect (box, "row-activated", G_CALLBACK (on_row_activated), self);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  g_signal_connect (click, "released", G_CALLBACK (on_row_menu), self);
  gtk_widget_add_controller (box, GTK_EVENT_CONTROLLER (click));
  g_signal_connect (keys, "key-pressed", G_CALLBACK (on_row_key), self);
  gtk_widget_add_controller (box, keys);
  return cg_box_new (GTK_ORIENTATION_VERTICAL, 8, cg_label_new (title, "heading", CG_LABEL_SHRINKS),
                     box, NULL);
}

/* Laying out text is slow. Doing it as each part is made leaves the next frame little to do. */
static void
lay_out (CgSummaryView *self)
{
  GtkWidget *page = gtk_widget_get_parent (GTK_WIDGET (self->lists));
  int least_width;

  gtk_widget_measure (page, GTK_ORIENTATION_HORIZONTAL, -1, &least_width, NULL, NULL, NULL);
  gtk_widget_measure (page, GTK_ORIENTATION_VERTICAL,
                      MAX (least_width, gtk_widget_get_allocated_width (page)
                                            + gtk_widget_get_margin_start (page)
                                            + gtk_widget_get_margin_end (page)),
                      NULL, NULL, NULL, NULL);
}

/* The footnotes come last, once both their job and the other parts are done. */
static void
show_footnotes (CgSummaryView *self)
{
  if (self->footnotes == NULL || self->part_source != 0)
    return;
  cg_summary_notes_fill (self->notes, self->footnotes, cg_view_get_models (self));
  gtk_widget_set_visible (GTK_WIDGET (self->notes), TRUE);
  lay_out (self);
}

/* The page is made a part at a time, with a look at the user's input in between: the findings, each
 * list, then the notes. They all come before the next frame, unless the notes still wait for their
 * job. */
static gboolean
show_next_part (gpointer data)
{
  CgSummaryView *self = data;
  const CgModels *models = cg_view_get_models (self);
  guint part = self->n_parts_shown++;
  guint list = part - 1;

  if (part > self->summary->n_lists)
    {
      self->part_source = 0;
      gtk_widget_set_size_request (GTK_WIDGET (self->lists), -1, -1);
      show_footnotes (self);
      return G_SOURCE_REMOVE;
    }
  if (part > 0)
    gtk_grid_attach (self->lists, make_list (self, models, &self->summary->lists[list]), list % 2,
                     list / 2, 1, 1);
  lay_out (self);
  return G_SOURCE_CONTINUE;
}

static void
show_lists (CgSummaryView *self)
{
  g_clear_handle_id (&self->part_source, g_source_remove);
  /* The page keeps its length meanwhile, and so stays where it was scrolled to. */
  gtk_widget_set_size_request (GTK_WIDGET (self->lists), -1,
                               gtk_widget_get_height (GTK_WIDGET (self->lists)));
  cg_widget_remove_children (self->lists);
  gtk_widget_set_visible (GTK_WIDGET (self->notes), FALSE);
  cg_summary_findings_fill (self->findings, self->summary, cg_view_get_models (self));
  cg_summary_growth_fill (self->growth, self->summary, cg_view_get_models (self));
  self->n_parts_shown = 0;
  self->part_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, show_next_part, self, NULL);
}

static gpointer
run_footnotes (gpointer data, GCancellable *cancellable, GError **error)
{
  return cg_footnotes_new (((CgRequest *) data)->rows, ((CgRequest *) data)->metric);
}

static void
deliver_footnotes (gpointer owner, gpointer footnotes, const GError *error)
{
  CG_SUMMARY_VIEW (owner)->footnotes = footnotes;
  show_footnotes (owner);
}

static const CgJobKind footnotes_job = { run_footnotes, cg_request_clear,
                                         (GDestroyNotify) cg_footnotes_free, deliver_footnotes };

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  return cg_summary_new (((CgRequest *) data)->rows, ((CgRequest *) data)->metric, cancellable);
}

static gboolean
reveal_cards (gpointer data)
{
  CgSummaryView *self = data;

  g_clear_handle_id (&self->cards_source, g_source_remove);
  gtk_widget_set_opacity (GTK_WIDGET (self->cards), 1);
  return G_SOURCE_REMOVE;
}

/* The findings go above the cards, and mostly come a frame or two after them. Cards that were
 * painted meanwhile would be seen to jump. */
static void
hold_back_cards (CgSummaryView *self)
{
  if (self->cards_source != 0)
    return;
  gtk_widget_set_opacity (GTK_WIDGET (self->cards), 0);
  self->cards_source = g_timeout_add (CARDS_DELAY_MS, reveal_cards, self);
}

static void
deliver (gpointer owner, gpointer summary, const GError *error)
{
  CgSummaryView *self = owner;

  cg_job_clear (&self->summary, cg_summary_free);
  cg_job_clear (&self->footnotes, cg_footnotes_free);
  self->summary = summary;
  cg_job_start (
      &self->footnotes_job, &footnotes_job, self,
      (&(CgRequest){ cg_aggregate_ref (self->summary->functions->aggregate),
                     cg_row_set_ref (self->summary->functions), CG_NONE, self->summary->metric }));
  show_lists (self);
  reveal_cards (self);
  if (self->summary->functions->aggregate
      == cg_document_get_aggregate (cg_view_get_models (self)->document))
    select_first (self);
}

static const CgJobKind job = { run, cg_request_clear, (GDestroyNotify) cg_summary_free, deliver };

static void
cg_summary_view_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgSummaryView *self = CG_SUMMARY_VIEW (view);
  CgStyle style = cg_document_get_style (models->document);
  CgRowSet *functions = cg_document_get_rows (models->document, CG_STAGE_FUNCTIONS);

  if ((changes & CG_CHANGE_DATA) || style != self->style)
    {
      gboolean compares = cg_aggregate_is_comparison (cg_document_get_aggregate (models->document));

      if (!compares && gtk_flow_box_get_child_at_index (self->cards, 0) == NULL)
        hold_back_cards (self);
      self->style = style;
      cg_summary_cards_fill (self->cards, models);
      /* A comparison leads with how the totals have changed. */
      gtk_box_reorder_child_after (GTK_BOX (gtk_widget_get_parent (GTK_WIDGET (self->findings))),
                                   GTK_WIDGET (self->findings),
                                   compares ? GTK_WIDGET (self->cards)
                                            : GTK_WIDGET (self->outliers));
    }
  if (changes & (CG_CHANGE_DATA | CG_CHANGE_METRIC))
    {
      show_heading (self, cg_document_get_aggregate (models->document),
                    cg_navigation_get_metric (models->navigation));
      show_outliers (self, cg_document_get_aggregate (models->document),
                     cg_navigation_get_metric (models->navigation));
    }
  if (changes & CG_CHANGE_NOTES)
    cg_summary_notebook_fill (self->notebook, models);
  cg_summary_cards_mark (self->cards, cg_navigation_get_metric (models->navigation));
  if ((changes & (CG_CHANGE_FUNCTIONS | CG_CHANGE_METRIC)) && functions != NULL)
    cg_models_start_job (models, &self->job, &job, self, functions);
  else if ((changes & CG_CHANGE_LOOKS) && self->summary != NULL && !cg_job_is_running (&self->job))
    show_lists (self);
}

static gboolean
cg_summary_view_obey (CgView *view, CgViewCommand command)
{
  GtkFlowBoxChild *card = gtk_flow_box_get_child_at_index (
      CG_SUMMARY_VIEW (view)->cards,
      cg_navigation_get_metric (cg_view_get_models (view)->navigation));

  return command == CG_COMMAND_FOCUS && card != NULL && gtk_widget_grab_focus (GTK_WIDGET (card));
}

static void
cg_summary_view_dispose (GObject *object)
{
  CgSummaryView *self = CG_SUMMARY_VIEW (object);

  cg_job_cancel (&self->job);
  cg_job_cancel (&self->footnotes_job);
  cg_job_clear (&self->footnotes, cg_footnotes_free);
  g_clear_handle_id (&self->part_source, g_source_remove);
  g_clear_handle_id (&self->cards_source, g_source_remove);
  cg_job_clear (&self->summary, cg_summary_free);
  G_OBJECT_CLASS (cg_summary_view_parent_class)->dispose (object);
}

static void
cg_summary_view_class_init (CgSummaryViewClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_summary_view_dispose;
  CG_VIEW_CLASS (class)->update = cg_summary_view_update;
  CG_VIEW_CLASS (class)->obey = cg_summary_view_obey;
  cg_view_class_set_template (class, "views/summary/cg-summary-view");
  CG_BIND (class, CgSummaryView, command);
  CG_BIND (class, CgSummaryView, subtitle);
  CG_BIND (class, CgSummaryView, notebook);
  CG_BIND (class, CgSummaryView, outliers);
  CG_BIND (class, CgSummaryView, findings);
  CG_BIND (class, CgSummaryView, growth);
  CG_BIND (class, CgSummaryView, cards);
  CG_BIND (class, CgSummaryView, lists);
  CG_BIND (class, CgSummaryView, notes);
  CG_BIND_CALLBACK (class, on_card_activated);
}

static void
cg_summary_view_init (CgSummaryView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_visible (GTK_WIDGET (self->notes), FALSE);
}
