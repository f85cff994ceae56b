/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/window/bars/cg-filter-bar.h"

#include "app/state/cg-excerpt.h"
#include "app/views/pages/cg-pages.h"
#include "app/widgets/cg-widgets.h"
#include "app/window/bars/cg-chips.h"
#include "app/window/bars/cg-track-menu.h"
#include "report/cg-describe.h"

struct _CgFilterBar
{
  CgView parent_instance;

  GtkWidget *files_holder;
  GtkLabel *files;
  GtkDropDown *metric;
  GtkStringList *metric_titles;
  GtkWidget *list_chip;
  GtkMenuButton *list_button;
  GtkBox *filter_list;
  GtkBox *chips;
  GtkSpinner *spinner;
  GtkLabel *share;
  GtkWidget *estimated;
  GtkBox *modes;
  GtkWidget *mode_buttons[CG_N_PAGES];
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (CgFilterBar, cg_filter_bar, CG_TYPE_VIEW)

static char *
title_metric (const CgMetric *metric)
{
  g_autofree char *title = cg_excerpt (cg_metric_get_title (metric), CG_EXCERPT_TITLE);
  /* Formulas use the short names of Callgrind's events, so those show too. */
  gboolean is_event = metric->title != NULL && g_ascii_isupper (metric->name[0])
                      && strlen (metric->name) <= 6
                      && g_ascii_strcasecmp (metric->name, metric->title) != 0;
  g_autofree char *text =
      is_event ? g_strdup_printf ("%s (%s)", title, metric->name) : g_strdup (title);
  const char *unit = metric->unit == CG_UNIT_BYTES         ? _ ("bytes")
                     : metric->unit == CG_UNIT_NANOSECONDS ? _ ("time")
                                                           : NULL;
  /* A metric that Callgrove does not know has no description, and its name says little without the
   * unit. */
  g_autofree char *whole = unit != NULL && metric->description == NULL
                               ? g_strdup_printf ("%s · %s", text, unit)
                               : g_strdup (text);

  return cg_excerpt (whole, CG_EXCERPT_NAME);
}

static void
show_metrics (CgFilterBar *self, const CgModels *models)
{
  const CgAggregate *aggregate = cg_document_get_aggregate (models->document);
  g_autoptr (GPtrArray) titles = g_ptr_array_new_null_terminated (8, g_free, TRUE);
  guint n_old = g_list_model_get_n_items (G_LIST_MODEL (self->metric_titles));
  gboolean are_same;

  for (guint i = 0; i < aggregate->metrics.list.len; i++)
    g_ptr_array_add (titles, title_metric (cg_aggregate_get_metric (aggregate, i)));
  g_ptr_array_add (titles, g_strdup (_ ("New Formula…")));
  are_same = n_old == titles->len;
  for (guint i = 0; i < n_old && are_same; i++)
    are_same = g_str_equal (gtk_string_list_get_string (self->metric_titles, i), titles->pdata[i]);

  self->is_updating = TRUE;
  if (!are_same)
    gtk_string_list_splice (self->metric_titles, 0, n_old, (const char *const *) titles->pdata);
  gtk_drop_down_set_selected (self->metric, cg_navigation_get_metric (models->navigation));
  self->is_updating = FALSE;
}

static void
on_metric_chosen (CgFilterBar *self)
{
  CgModels *models = cg_view_get_models (self);
  const CgAggregate *aggregate =
      models != NULL ? cg_document_get_aggregate (models->document) : NULL;
  guint chosen = gtk_drop_down_get_selected (self->metric);

  if (self->is_updating || aggregate == NULL)
    return;
  if (chosen < aggregate->metrics.list.len)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.metric", "s",
                                cg_aggregate_get_metric (aggregate, chosen)->name);
  else
    {
      show_metrics (self, models);
      gtk_widget_activate_action (GTK_WIDGET (self), "win.new-formula", NULL);
    }
}

static void
show_chips (CgFilterBar *self, const CgModels *models)
{
  guint n_listed = cg_chips_fill_list (self->filter_list, models);
  g_autofree char *text = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%u filter", "%u filters", n_listed), n_listed);

  if (n_listed == 0)
    gtk_menu_button_popdown (self->list_button);
  gtk_menu_button_set_label (self->list_button, text);
  gtk_widget_set_visible (self->list_chip, n_listed > 0);
  cg_chips_fill (self->chips, models);
}

static void
show_share (CgFilterBar *self, const CgModels *models)
{
  const CgAggregate *aggregate = cg_document_get_aggregate (models->document);
  guint metric = cg_navigation_get_metric (models->navigation);
  gboolean is_partial = cg_query_is_partial (aggregate->query)
                        && !cg_aggregate_is_comparison (aggregate)
                        && cg_document_get_whole_total (models->document, metric) != 0;
  g_autofree char *percent = cg_units_format_percent (
      cg_aggregate_get_total (aggregate, CG_AFTER, metric),
      cg_document_get_whole_total (models->document, metric), CG_STYLE_PLAIN);
  g_autofree char *text = g_strdup_printf (_ ("%s of total"), percent);

  gtk_label_set_text (self->share, text);
  gtk_widget_set_visible (GTK_WIDGET (self->share), is_partial);
}

static void
show_modes (CgFilterBar *self, const CgModels *models)
{
  const CgAggregate *aggregate = cg_document_get_aggregate (models->document);
  CgPage current = cg_navigation_get_page (models->navigation);
  guint n_modes = 0;

  for (CgPage page = 0; page < CG_N_PAGES; page++)
    n_modes += cg_navigation_has_page (models->navigation, page)
               && cg_page_get_tab (page) == cg_page_get_tab (current);
  for (CgPage page = 0; page < CG_N_PAGES; page++)
    gtk_widget_set_visible (self->mode_buttons[page],
                            n_modes > 1 && cg_navigation_has_page (models->navigation, page)
                                && cg_page_get_tab (page) == cg_page_get_tab (current));
  gtk_button_set_label (GTK_BUTTON (self->mode_buttons[CG_PAGE_SIZES]),
                        aggregate->has_stats ? _ ("Durations") : _ ("Sizes"));
  gtk_widget_set_visible (self->estimated,
                          cg_aggregate_has_estimated_trees (aggregate)
                              && (current == CG_PAGE_BOTTOM_UP || current == CG_PAGE_TOP_DOWN
                                  || current >= CG_PAGE_FLAME_GRAPH));
}

static void
cg_filter_bar_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgFilterBar *self = CG_FILTER_BAR (view);

  if (changes & CG_CHANGE_PROFILE_SET)
    {
      g_autofree char *files =
          cg_describe_files (cg_document_get_profile_set (models->document)->profiles[CG_AFTER]);

      cg_label_set_excerpt (self->files, files);
      gtk_widget_set_visible (
          GTK_WIDGET (self->files),
          !cg_sources_is_comparison (cg_document_get_sources (models->document)));
    }
  if (changes & (CG_CHANGE_DATA | CG_CHANGE_METRIC))
    show_metrics (self, models);
  if (changes & (CG_CHANGE_DATA | CG_CHANGE_METRIC | CG_CHANGE_STATUS))
    show_share (self, models);
  if (changes & (CG_CHANGE_QUERY | CG_CHANGE_LOOKS))
    show_chips (self, models);
  if (changes & CG_CHANGE_PAGE)
    show_modes (self, models);
  gtk_widget_set_visible (GTK_WIDGET (self->spinner),
                          cg_document_get_status (models->document) == CG_STATUS_LOADING);
  gtk_spinner_set_spinning (self->spinner,
                            cg_document_get_status (models->document) == CG_STATUS_LOADING);
}

void
cg_filter_bar_open_metrics (CgFilterBar *self)
{
  gtk_widget_activate (GTK_WIDGET (self->metric));
}

void
cg_filter_bar_stand_in_for_title (CgFilterBar *self, AdwViewSwitcherTitle *title)
{
  g_object_bind_property (title, "title-visible", self->files_holder, "visible",
                          G_BINDING_SYNC_CREATE | G_BINDING_INVERT_BOOLEAN);
}

static void
cg_filter_bar_class_init (CgFilterBarClass *class)
{
  CG_VIEW_CLASS (class)->update = cg_filter_bar_update;
  g_type_ensure (CG_TYPE_TRACK_MENU);
  cg_view_class_set_template (class, "window/bars/cg-filter-bar");
  CG_BIND (class, CgFilterBar, files_holder);
  CG_BIND (class, CgFilterBar, files);
  CG_BIND (class, CgFilterBar, metric);
  CG_BIND (class, CgFilterBar, metric_titles);
  CG_BIND (class, CgFilterBar, list_chip);
  CG_BIND (class, CgFilterBar, list_button);
  CG_BIND (class, CgFilterBar, filter_list);
  CG_BIND (class, CgFilterBar, chips);
  CG_BIND (class, CgFilterBar, spinner);
  CG_BIND (class, CgFilterBar, share);
  CG_BIND (class, CgFilterBar, estimated);
  CG_BIND (class, CgFilterBar, modes);
  CG_BIND_CALLBACK (class, on_metric_chosen);
}

static void
cg_filter_bar_init (CgFilterBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  cg_widget_name_inner_control (self->metric, _ ("Metric"));

  for (CgPage page = 0; page < CG_N_PAGES; page++)
    {
      self->mode_buttons[page] =
          g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", cg_page_get_mode_title (page), "visible",
                        FALSE, "action-target", g_variant_new_string (cg_page_get_name (page)),
                        "action-name", "win.show", NULL);
      gtk_box_append (self->modes, self->mode_buttons[page]);
    }
}
