/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/sidebar/cg-sidebar.h"

#include "analysis/query/cg-tracks.h"
#include "analysis/rows/cg-column.h"
#include "app/state/cg-excerpt.h"
#include "app/views/sidebar/cg-sidebar-plots.h"
#include "app/views/sidebar/cg-sidebar-sum.h"
#include "app/widgets/cg-text-bin.h"
#include "app/widgets/cg-widgets.h"
#include "app/widgets/drawing/cg-name-label.h"
#include "base/cg-text.h"

/* Two numbers of more characters would leave too little room for the name of their metric. */
#define LONGEST_NUMBER 9
#define MAX_METRICS 14
#define MAX_FRAMES 40

struct _CgSidebar
{
  CgView parent_instance;

  GtkStack *stack;
  GtkWidget *placeholder;
  GtkWidget *content;
  GtkLabel *name;
  GtkLabel *place;
  GtkLabel *full_name;
  GtkButton *note;
  GtkGrid *costs;
  GtkBox *plots;
  GtkBox *calls;
  GtkBox *sum;
  GtkLabel *stack_title;
  GtkLabel *stack_subtitle;
  GtkWidget *heavier;
  GtkWidget *lighter;
  GtkWidget *truncation;
  GtkListBox *frames;
  int n_rows;        /* of `costs` */
  CgIds shown_stack; /* outermost first; it ends with the function in the top row */
  guint32 n_stacks;  /* that there are to step through */
  guint source;
};

G_DEFINE_FINAL_TYPE (CgSidebar, cg_sidebar, CG_TYPE_VIEW)

static void
show_identity (CgSidebar *self, const CgModels *models)
{
  const CgAggregate *aggregate = cg_document_get_aggregate (models->document);
  const CgDetails *details = cg_navigation_get_details (models->navigation);
  const CgFunctionInfo *function = cg_aggregate_get_function (aggregate, details->function);
  g_autofree char *name = cg_document_dup_name (models->document, aggregate, details->function);
  g_autofree char *full_name = cg_excerpt (function->name, CG_EXCERPT_NAME);
  g_autoptr (GString) place = g_string_new (cg_path_get_base (details->line.file));

  if (details->line.line > 0)
    g_string_append_printf (place, ":%u", details->line.line);
  if (function->module != NULL)
    g_string_append (g_string_append (place, place->len > 0 ? " · " : ""),
                     cg_path_get_base (function->module));
  cg_label_set_wrapped_name (self->name, name);
  cg_label_set_excerpt (self->place, place->str);
  gtk_widget_set_visible (GTK_WIDGET (self->place), place->len > 0);
  cg_label_set_wrapped_name (self->full_name, full_name);
  gtk_widget_set_visible (GTK_WIDGET (self->full_name),
                          !g_str_equal (name, full_name)
                              && !(function->flags & CG_FUNCTION_PLACEHOLDER));
}

static void
show_note (CgSidebar *self, const CgModels *models)
{
  const CgNote *note =
      cg_notebook_find (models->notebook, cg_navigation_get_details (models->navigation)->function);
  GtkWidget *label = note != NULL ? cg_note_label_new (note->text) : NULL;

  /* The label must not widen the sidebar. */
  if (label != NULL)
    gtk_label_set_max_width_chars (GTK_LABEL (label), 10);
  gtk_button_set_child (self->note, label);
  gtk_widget_set_visible (GTK_WIDGET (self->note), note != NULL);
}

static void
add_heading (CgSidebar *self, const char *title, const char *first, const char *second)
{
  const char *const texts[] = { title, first, second };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      GtkWidget *label = cg_label_new (texts[i], "caption-heading dim-label",
                                       i == 0 ? CG_LABEL_SHRINKS : CG_LABEL_NUMBER);

      gtk_widget_set_margin_top (label, self->n_rows > 0 ? 9 : 0);
      gtk_grid_attach (self->costs, label, i, self->n_rows, 1, 1);
    }
  self->n_rows++;
}

static void
add_row (CgSidebar *self, const CgModels *models, const char *title, CgMeasure first,
         CgMeasure second, guint metric)
{
  CgStyle style = cg_document_get_style (models->document);
  const CgDetails *details = cg_navigation_get_details (models->navigation);
  const char *classes =
      first == CG_MEASURE_SELF && metric == cg_navigation_get_metric (models->navigation)
          ? "heading"
          : NULL;

  gtk_grid_attach (self->costs, cg_label_new (title, classes, CG_LABEL_SHRINKS), 0, self->n_rows, 1,
                   1);
  for (guint i = first == second; i < 2; i++)
    {
      CgColumn column = { i == 0 ? first : second, CG_NET, metric };
      g_autofree char *exact =
          cg_column_format (column, details->rows, details->row, CG_STYLE_EXACT);
      g_autofree char *text = cg_column_format (column, details->rows, details->row, style);
      GtkWidget *label;

      if (text != NULL && g_utf8_strlen (text, -1) > LONGEST_NUMBER)
        {
          g_free (text);
          text = cg_column_format (column, details->rows, details->row, style | CG_STYLE_COMPACT);
        }
      label = cg_label_new (text ?: "–", text != NULL ? classes : "dim-label", CG_LABEL_NUMBER);
      gtk_widget_set_tooltip_text (label, exact);
      gtk_grid_attach (self->costs, label, i + 1, self->n_rows, 1, 1);
    }
  self->n_rows++;
}

static void
show_costs (CgSidebar *self, const CgModels *models)
{
  const CgAggregate *aggregate = cg_document_get_aggregate (models->document);
  guint chosen_metric = cg_navigation_get_metric (models->navigation);
  static const char *const statistics[] = { N_ ("Min"), N_ ("Max"), N_ ("Mean"), N_ ("Deviation") };
  const CgDetails *details = cg_navigation_get_details (models->navigation);

  cg_widget_remove_children (self->costs);
  self->n_rows = 0;
  if (details->row == CG_NONE)
    {
      gtk_grid_attach (
          self->costs,
          cg_label_new (_ ("The filters leave nothing of it"), "dim-label", CG_LABEL_SHRINKS), 0, 0,
          1, 1);
      return;
    }
  add_heading (self, details->is_path ? _ ("On this path") : _ ("On all paths"), _ ("Self"),
               _ ("Total"));
  for (guint metric = 0; metric < aggregate->metrics.list.len; metric++)
    if (metric < MAX_METRICS || metric == chosen_metric)
      add_row (self, models, cg_metric_get_title (cg_aggregate_get_metric (aggregate, metric)),
               CG_MEASURE_SELF, CG_MEASURE_INCLUSIVE, metric);
  if (details->rows->has_calls)
    add_row (self, models, _ ("Calls"), CG_MEASURE_CALLS, CG_MEASURE_CALLS, 0);
  if (details->rows->has_calls && !aggregate->has_stats)
    add_row (self, models, _ ("Per Call"), CG_MEASURE_PER_CALL, CG_MEASURE_PER_CALL, chosen_metric);

  if (cg_measure_is_known_of_blocks (CG_MEASURE_BLOCK_SIZE, details->rows))
    add_heading (self, _ ("Each block"), NULL, _ ("Mean"));
  for (CgMeasure measure = CG_MEASURE_BLOCK_SIZE; measure < CG_MEASURE_NAME; measure++)
    if (cg_measure_is_known_of_blocks (measure, details->rows))
      add_row (self, models, cg_measure_get_block_title (measure, aggregate), measure, measure, 0);

  if (cg_row_set_get_stats (details->rows, details->row, CG_AFTER) == NULL)
    return;
  add_heading (self, _ ("Each call"), _ ("Self"), _ ("Duration"));
  for (guint i = 0; i < G_N_ELEMENTS (statistics); i++)
    add_row (self, models, _ (statistics[i]), CG_MEASURE_SELF_MIN + i, CG_MEASURE_MIN + i, 0);
}

static void
add_call (CgSidebar *self, const CgModels *models, const char *title, const char *action,
          CgCallPlace place)
{
  g_autofree char *thread = cg_track_get_title (
      cg_document_get_aggregate (models->document)->sides[0].profile, place.track);
  g_autofree char *time = cg_units_format (&cg_time_metric, place.start, CG_STYLE_PLAIN);
  GtkWidget *labels =
      cg_box_new (GTK_ORIENTATION_VERTICAL, 0, cg_label_new (title, "body", CG_LABEL_SHRINKS),
                  cg_label_take (g_strdup_printf (_ ("At %s in %s"), time, thread),
                                 "caption dim-label", CG_LABEL_SHRINKS),
                  NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "has-frame", FALSE, "child",
                    cg_box_new (GTK_ORIENTATION_HORIZONTAL, 6, labels,
                                gtk_image_new_from_icon_name ("go-next-symbolic"), NULL),
                    NULL);

  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), action);
  cg_widget_set_label (button, title);
  gtk_box_append (self->calls, button);
}

static void
show_calls (CgSidebar *self, const CgModels *models)
{
  const CgDetails *details = cg_navigation_get_details (models->navigation);
  const CgCallStats *stats =
      details->row != CG_NONE ? cg_row_set_get_stats (details->rows, details->row, CG_AFTER) : NULL;

  cg_widget_remove_children (self->calls);
  gtk_widget_set_visible (GTK_WIDGET (self->calls), stats != NULL);
  if (stats != NULL)
    add_call (self, models, _ ("Go to Longest Call"), "win.show-call::longest", stats->longest);
  if (stats != NULL && stats->count > 1)
    add_call (self, models, _ ("Go to Shortest Call"), "win.show-call::shortest", stats->shortest);
}

static void
show_stack_heading (CgSidebar *self, const CgModels *models, gboolean is_partial)
{
  const CgDetails *details = cg_navigation_get_details (models->navigation);
  const CgAggregate *aggregate = details->rows->aggregate;
  CgStackChoice choice = details->stack_choice;
  g_autofree char *n_stacks = cg_units_format (&cg_count_metric, choice.n_stacks, CG_STYLE_PLAIN);
  g_autofree char *title =
      choice.n_stacks > 1
          ? g_strdup_printf (_ ("Stack %u of %s"), choice.rank + 1, n_stacks)
          : g_strdup (cg_aggregate_has_stacks (aggregate) ? _ ("Stack")
                                                          : _ ("Heaviest Stack (estimated)"));
  g_autofree char *cost =
      cg_units_format (cg_aggregate_get_metric (aggregate, details->metric), details->stack_cost,
                       cg_document_get_style (models->document)
                           | (cg_aggregate_is_comparison (aggregate) ? CG_STYLE_SIGNED : 0));
  g_autofree char *subtitle =
      is_partial ? g_strdup_printf (_ ("%s, shown in part"), cost) : g_strdup (cost);

  self->n_stacks = choice.n_stacks;
  gtk_label_set_text (self->stack_title, title);
  gtk_label_set_text (self->stack_subtitle, subtitle);
  gtk_widget_set_visible (GTK_WIDGET (self->stack_subtitle), choice.leaf != CG_NONE);
  gtk_widget_set_visible (self->heavier, choice.n_stacks > 1);
  gtk_widget_set_visible (self->lighter, choice.n_stacks > 1);
  gtk_widget_set_visible (self->truncation, details->is_stack_truncated);
}

/* The steps wrap around, so that neither button ever loses the focus by being disabled. */
static void
on_step (CgSidebar *self, GtkWidget *button)
{
  CgNavigation *navigation = cg_view_get_models (self)->navigation;
  CgViewState *view_state = cg_navigation_edit (navigation);
  guint32 *rank = &view_state->selection.stack_rank;
  guint32 n_stacks = MAX (self->n_stacks, 1);

  *rank = (MIN (*rank, n_stacks - 1) + (button == self->lighter ? 1 : n_stacks - 1)) % n_stacks;
  cg_navigation_shift (navigation, view_state);
}

/* Lists the stack innermost first, as a debugger does. The row widgets are reused, since most
 * selections change few of them. */
static void
show_stack (CgSidebar *self, const CgModels *models)
{
  const CgDetails *details = cg_navigation_get_details (models->navigation);
  const CgAggregate *aggregate = cg_document_get_aggregate (models->document);
  CgIds *stack = &self->shown_stack;
  gsize selected_depth = 0;
  gsize n_hidden;

  cg_ids_assign (stack, &details->stack);
  while (selected_depth < stack->len && stack->data[selected_depth] != details->function)
    selected_depth++;
  stack->len = MIN (stack->len, MAX (selected_depth + MAX_FRAMES / 2, MAX_FRAMES));
  n_hidden = details->stack.len - MIN (stack->len, MAX_FRAMES);

  for (gsize i = 0; i < MAX_FRAMES; i++)
    {
      GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->frames, i);
      g_autofree char *name =
          i < stack->len
              ? cg_document_dup_name (models->document, aggregate, stack->data[stack->len - 1 - i])
              : NULL;

      if (row == NULL && name == NULL)
        break;
      if (row == NULL)
        gtk_list_box_append (self->frames, g_object_new (CG_TYPE_NAME_LABEL, NULL));
      row = gtk_list_box_get_row_at_index (self->frames, i);
      gtk_widget_set_visible (GTK_WIDGET (row), name != NULL);
      if (name == NULL)
        continue;
      cg_name_label_set (CG_NAME_LABEL (gtk_list_box_row_get_child (row)), name,
                         stack->data[stack->len - 1 - i] == details->function);
      cg_widget_set_label (row, name);
    }
  show_stack_heading (self, models, n_hidden > 0);
}

static void
on_frame_activated (CgSidebar *self, GtkListBoxRow *row)
{
  CgModels *models = cg_view_get_models (self);
  CgViewState *view_state;

  if (cg_navigation_get_details (models->navigation) == NULL || self->source != 0)
    return;
  view_state = cg_navigation_edit (models->navigation);
  cg_view_state_select (
      view_state,
      self->shown_stack.data[self->shown_stack.len - 1 - gtk_list_box_row_get_index (row)]);
  cg_ids_assign (&view_state->selection.path, &self->shown_stack);
  view_state->selection.path.len -= gtk_list_box_row_get_index (row);
  view_state->selection.direction = CG_TOP_DOWN;
  cg_navigation_go (models->navigation, view_state);
}

static gboolean
show_details (gpointer data)
{
  CgSidebar *self = data;
  const CgModels *models = cg_view_get_models (self);

  self->source = 0;
  if (cg_navigation_get_details (models->navigation) == NULL)
    return G_SOURCE_REMOVE;
  gtk_stack_set_visible_child (self->stack, self->content);
  show_identity (self, models);
  show_note (self, models);
  show_costs (self, models);
  cg_sidebar_plots_fill (self->plots, cg_navigation_get_details (models->navigation),
                         cg_document_get_style (models->document));
  show_calls (self, models);
  show_stack (self, models);
  return G_SOURCE_REMOVE;
}

static void
cg_sidebar_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgSidebar *self = CG_SIDEBAR (view);

  if (changes & (CG_CHANGE_SUM | CG_CHANGE_LOOKS | CG_CHANGE_METRIC))
    cg_sidebar_sum_fill (self->sum, models);
  if (cg_navigation_get_selection (models->navigation)->function == CG_NONE)
    gtk_stack_set_visible_child (self->stack, self->placeholder);
  /* The sidebar updates a little later, so that it does not delay the page's next frame. */
  else if ((changes & (CG_CHANGE_DETAILS | CG_CHANGE_LOOKS | CG_CHANGE_NOTES)) && self->source == 0)
    self->source = g_timeout_add_full (G_PRIORITY_LOW, 20, show_details, self, NULL);
}

static void
cg_sidebar_dispose (GObject *object)
{
  g_clear_handle_id (&CG_SIDEBAR (object)->source, g_source_remove);
  cg_vec_clear (&CG_SIDEBAR (object)->shown_stack);
  G_OBJECT_CLASS (cg_sidebar_parent_class)->dispose (object);
}

static void
cg_sidebar_class_init (CgSidebarClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_sidebar_dispose;
  CG_VIEW_CLASS (class)->update = cg_sidebar_update;
  g_type_ensure (CG_TYPE_TEXT_BIN);
  cg_view_class_set_template (class, "views/sidebar/cg-sidebar");
  CG_BIND (class, CgSidebar, stack);
  CG_BIND (class, CgSidebar, placeholder);
  CG_BIND (class, CgSidebar, content);
  CG_BIND (class, CgSidebar, name);
  CG_BIND (class, CgSidebar, place);
  CG_BIND (class, CgSidebar, full_name);
  CG_BIND (class, CgSidebar, note);
  CG_BIND (class, CgSidebar, costs);
  CG_BIND (class, CgSidebar, plots);
  CG_BIND (class, CgSidebar, calls);
  CG_BIND (class, CgSidebar, stack_title);
  CG_BIND (class, CgSidebar, frames);
  CG_BIND (class, CgSidebar, sum);
  CG_BIND (class, CgSidebar, stack_subtitle);
  CG_BIND (class, CgSidebar, heavier);
  CG_BIND (class, CgSidebar, lighter);
  CG_BIND (class, CgSidebar, truncation);
  CG_BIND_CALLBACK (class, on_step);
  CG_BIND_CALLBACK (class, on_frame_activated);
}

static void
cg_sidebar_init (CgSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
