/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/pages/cg-pages.h"

#include "app/views/calls/cg-calls-page.h"
#include "app/views/chart/cg-chart-view.h"
#include "app/views/flame/cg-flame-view.h"
#include "app/views/sizes/cg-sizes-view.h"
#include "app/views/summary/cg-summary-view.h"
#include "app/views/tree/cg-tree-view.h"
#include "app/widgets/cg-widgets.h"

static const struct
{
  const char *title;
  const char *icon;
  CgPage first_page;
} tabs[CG_N_TABS] = {
  { N_ ("Summary"), "cg-summary-symbolic", CG_PAGE_SUMMARY },
  { N_ ("Bottom-Up"), "cg-bottom-up-symbolic", CG_PAGE_BOTTOM_UP },
  { N_ ("Top-Down"), "cg-top-down-symbolic", CG_PAGE_TOP_DOWN },
  { N_ ("Caller/Callee"), "cg-caller-callee-symbolic", CG_PAGE_CALLS },
  { N_ ("Flame Graph"), "cg-flame-graph-symbolic", CG_PAGE_FLAME_GRAPH },
};

static const struct
{
  const char *mode_title;
  GType (*get_type) (void); /* NULL where the tab's first page shows this one too */
} pages[CG_N_PAGES] = {
  { N_ ("Overview"), cg_summary_view_get_type },
  { N_ ("Sizes"), cg_sizes_view_get_type },
  { N_ ("Bottom-Up"), cg_tree_view_get_type },
  { N_ ("Top-Down"), cg_tree_view_get_type },
  { N_ ("Calls"), cg_calls_page_get_type },
  { N_ ("Code") },
  { N_ ("Graph") },
  { N_ ("Top-Down"), cg_flame_view_get_type },
  { N_ ("Bottom-Up"), cg_flame_view_get_type },
  { N_ ("Chart"), cg_chart_view_get_type },
};

struct _CgPages
{
  CgView parent_instance;

  AdwViewStack *stack;
  GtkWidget *veil; /* dims results that are about to be replaced */
  GtkWidget *empty;
  GtkLabel *empty_title;
  GtkWidget *clear_button;
  GtkStack *tabs[CG_N_TABS];
  CgPage last_pages[CG_N_TABS];
};

G_DEFINE_FINAL_TYPE (CgPages, cg_pages, CG_TYPE_VIEW)

guint
cg_page_get_tab (CgPage page)
{
  guint tab = CG_N_TABS - 1;

  while (tabs[tab].first_page > page)
    tab--;
  return tab;
}

const char *
cg_page_get_mode_title (CgPage page)
{
  return _ (pages[page].mode_title);
}

AdwViewStack *
cg_pages_get_stack (CgPages *self)
{
  return self->stack;
}

void
cg_pages_show_tab (CgPages *self, guint tab)
{
  CgModels *models = cg_view_get_models (self);

  if (models != NULL && cg_document_get_aggregate (models->document) != NULL && tab < CG_N_TABS
      && tab != cg_page_get_tab (cg_navigation_get_page (models->navigation)))
    cg_navigation_show (models->navigation,
                        cg_navigation_has_page (models->navigation, self->last_pages[tab])
                            ? self->last_pages[tab]
                            : tabs[tab].first_page);
}

static void
on_tab_changed (CgPages *self)
{
  for (guint tab = 0; tab < CG_N_TABS && gtk_widget_get_mapped (GTK_WIDGET (self)); tab++)
    if (adw_view_stack_get_visible_child (self->stack) == GTK_WIDGET (self->tabs[tab]))
      cg_pages_show_tab (self, tab);
}

static void
show_page (CgPages *self, CgPage page)
{
  guint tab = cg_page_get_tab (page);
  CgPage holder = pages[page].get_type != NULL ? page : tabs[tab].first_page;
  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;
  gboolean moves =
      page != self->last_pages[tab]
      || adw_view_stack_get_visible_child (self->stack) != GTK_WIDGET (self->tabs[tab]);

  self->last_pages[tab] = page;
  if (gtk_stack_get_child_by_name (self->tabs[tab], cg_page_get_name (holder)) == NULL)
    gtk_stack_add_named (self->tabs[tab], g_object_new (pages[holder].get_type (), NULL),
                         cg_page_get_name (holder));
  gtk_stack_set_visible_child_name (self->tabs[tab], cg_page_get_name (holder));
  adw_view_stack_set_visible_child (self->stack, GTK_WIDGET (self->tabs[tab]));
  if (had_focus && moves)
    cg_view_command (GTK_WIDGET (self->stack), CG_COMMAND_FOCUS);
}

static void
cg_pages_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgPages *self = CG_PAGES (view);

  if (cg_navigation_get_page (models->navigation) != CG_PAGE_SUMMARY)
    cg_document_prepare_names (models->document);
  if (changes & CG_CHANGE_PAGE)
    show_page (self, cg_navigation_get_page (models->navigation));
  /* Hidden pages are dropped, since each would keep the previous profile in memory. */
  for (guint tab = 0; tab < CG_N_TABS && (changes & CG_CHANGE_PROFILE_SET); tab++)
    cg_stack_remove_hidden (self->tabs[tab]);
  if (changes & CG_CHANGE_DATA)
    {
      const CgAggregate *aggregate = cg_document_get_aggregate (models->document);
      gboolean is_filtered = cg_query_is_partial (aggregate->query);

      gtk_widget_set_visible (self->empty, cg_aggregate_is_empty (aggregate));
      gtk_widget_set_visible (self->clear_button, is_filtered);
      gtk_label_set_text (self->empty_title, is_filtered ? _ ("The Filters Leave Nothing")
                                                         : _ ("The Profile Is Empty"));
    }
  gtk_widget_set_visible (
      self->veil,
      cg_document_get_pipeline (models->document) != NULL
          && (cg_document_get_status (models->document) == CG_STATUS_LOADING
              || !cg_query_equal (cg_navigation_get_query (models->navigation),
                                  cg_document_get_aggregate (models->document)->query)));
}

static void
cg_pages_class_init (CgPagesClass *class)
{
  CG_VIEW_CLASS (class)->update = cg_pages_update;
  cg_view_class_set_template (class, "views/pages/cg-pages");
  CG_BIND (class, CgPages, stack);
  CG_BIND (class, CgPages, veil);
  CG_BIND (class, CgPages, empty);
  CG_BIND (class, CgPages, empty_title);
  CG_BIND (class, CgPages, clear_button);
  CG_BIND_CALLBACK (class, on_tab_changed);
}

static void
cg_pages_init (CgPages *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint tab = 0; tab < CG_N_TABS; tab++)
    {
      self->tabs[tab] =
          g_object_new (GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
      self->last_pages[tab] = tabs[tab].first_page;
      adw_view_stack_add_titled_with_icon (self->stack, GTK_WIDGET (self->tabs[tab]),
                                           cg_page_get_name (tabs[tab].first_page),
                                           _ (tabs[tab].title), tabs[tab].icon);
    }
}
