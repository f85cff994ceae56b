/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/window/bars/cg-search-bar.h"

#include "analysis/aggregate/cg-share.h"

struct _CgSearchBar
{
  CgView parent_instance;

  GtkSearchBar *bar;
  GtkEditable *entry;
  GtkToggleButton *regex_button;
  GtkLabel *result;
};

G_DEFINE_FINAL_TYPE (CgSearchBar, cg_search_bar, CG_TYPE_VIEW)

static void
search (CgSearchBar *self)
{
  CgModels *models = cg_view_get_models (self);

  if (models != NULL)
    cg_search_model_set_text (
        models->search,
        gtk_search_bar_get_search_mode (self->bar) ? gtk_editable_get_text (self->entry) : "",
        gtk_toggle_button_get_active (self->regex_button));
}

static void
focus_page (CgSearchBar *self)
{
  cg_view_command (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self))), CG_COMMAND_FOCUS);
}

void
cg_search_bar_set_button (CgSearchBar *self, GtkWidget *toggle_button)
{
  g_object_bind_property (self->bar, "search-mode-enabled", toggle_button, "active",
                          G_BINDING_BIDIRECTIONAL);
}

void
cg_search_bar_open (CgSearchBar *self)
{
  gtk_search_bar_set_search_mode (self->bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}

gboolean
cg_search_bar_close (CgSearchBar *self)
{
  if (!gtk_search_bar_get_search_mode (self->bar))
    return FALSE;
  gtk_search_bar_set_search_mode (self->bar, FALSE);
  focus_page (self);
  return TRUE;
}

static char *
describe_search (const CgModels *models)
{
  guint metric = cg_navigation_get_metric (models->navigation);
  const CgSearch *search = cg_search_model_get_result (models->search);
  g_autofree char *count = NULL;
  g_autofree char *cost = NULL;

  if (search == NULL)
    return g_strdup (cg_search_model_is_invalid (models->search) ? _ ("Not a regular expression")
                                                                 : "");
  if (search->n_hits == 0)
    return g_strdup (_ ("No functions"));
  count = cg_units_format (&cg_count_metric, search->n_hits, CG_STYLE_PLAIN);
  if (cg_aggregate_is_comparison (search->aggregate)
      || cg_share_get_total (search->aggregate, metric) == 0)
    cost = cg_units_format (cg_navigation_describe_metric (models->navigation),
                            cg_search_get_cost (search, CG_NET, metric),
                            cg_document_get_style (models->document) | CG_STYLE_SIGNED);
  else
    cost = cg_share_format (search->aggregate, metric, cg_search_get_cost (search, CG_NET, metric),
                            CG_STYLE_PLAIN);
  if (!cg_aggregate_has_stacks (search->aggregate))
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s function, %s self",
                                         "%s functions, %s self", search->n_hits),
                            count, cost);
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%s function, %s", "%s functions, %s", search->n_hits), count,
      cost);
}

static void
cg_search_bar_update (CgView *view, CgModels *models, CgChanges changes)
{
  if (changes & (CG_CHANGE_SEARCH | CG_CHANGE_METRIC | CG_CHANGE_LOOKS))
    {
      g_autofree char *text = describe_search (models);

      gtk_label_set_text (CG_SEARCH_BAR (view)->result, text);
    }
}

static void
cg_search_bar_class_init (CgSearchBarClass *class)
{
  CG_VIEW_CLASS (class)->update = cg_search_bar_update;
  cg_view_class_set_template (class, "window/bars/cg-search-bar");
  CG_BIND (class, CgSearchBar, bar);
  CG_BIND (class, CgSearchBar, entry);
  CG_BIND (class, CgSearchBar, regex_button);
  CG_BIND (class, CgSearchBar, result);
  CG_BIND_CALLBACK (class, search);
  CG_BIND_CALLBACK (class, focus_page);
}

static void
cg_search_bar_init (CgSearchBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_bar_connect_entry (self->bar, self->entry);
}
