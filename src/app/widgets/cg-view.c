/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/cg-view.h"

#include "app/widgets/cg-context-menu.h"

#define MODELS_KEY "cg-models"

typedef struct
{
  CgModels *models;
  CgChanges pending;
  GtkWidget *menu;
} CgViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (CgView, cg_view, ADW_TYPE_BIN)

void
cg_view_provide_models (GtkWidget *root, CgModels *models)
{
  g_object_set_data (G_OBJECT (root), MODELS_KEY, models);
}

CgModels *
cg_view_get_models (gpointer widget)
{
  CgViewPrivate *priv = CG_IS_VIEW (widget) ? cg_view_get_instance_private (widget) : NULL;
  GtkRoot *root = gtk_widget_get_root (widget);

  if (priv != NULL && priv->models != NULL)
    return priv->models;
  return root != NULL ? g_object_get_data (G_OBJECT (root), MODELS_KEY) : NULL;
}

static void
catch_up (CgView *view, CgChanges changes)
{
  CgViewPrivate *priv = cg_view_get_instance_private (view);
  CgViewClass *class = CG_VIEW_GET_CLASS (view);

  priv->pending |= changes;
  if (priv->pending == 0 || !gtk_widget_get_mapped (GTK_WIDGET (view))
      || (cg_document_get_aggregate (priv->models->document) == NULL && !class->works_without_data))
    return;
  changes = priv->pending;
  priv->pending = 0;
  class->update (view, priv->models, changes);
}

static void
cg_view_map (GtkWidget *widget)
{
  CgViewPrivate *priv = cg_view_get_instance_private (CG_VIEW (widget));

  GTK_WIDGET_CLASS (cg_view_parent_class)->map (widget);
  if (priv->models == NULL)
    {
      priv->models = cg_models_ref (cg_view_get_models (widget));
      priv->pending = CG_CHANGE_ALL;
      cg_models_observe (priv->models, G_CALLBACK (catch_up), widget);
    }
  catch_up (CG_VIEW (widget), 0);
}

/* GTK 4.8 never frees a menu that is still open when its window is destroyed. */
static void
cg_view_unmap (GtkWidget *widget)
{
  CgViewPrivate *priv = cg_view_get_instance_private (CG_VIEW (widget));

  if (priv->menu != NULL)
    gtk_popover_popdown (GTK_POPOVER (priv->menu));
  GTK_WIDGET_CLASS (cg_view_parent_class)->unmap (widget);
}

static void
cg_view_dispose (GObject *object)
{
  CgViewPrivate *priv = cg_view_get_instance_private (CG_VIEW (object));

  g_clear_pointer (&priv->menu, gtk_widget_unparent);
  if (priv->models != NULL)
    cg_models_stop_observing (priv->models, object);
  G_OBJECT_CLASS (cg_view_parent_class)->dispose (object);
  g_clear_pointer (&priv->models, cg_models_unref);
}

static void
cg_view_class_init (CgViewClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_view_dispose;
  GTK_WIDGET_CLASS (class)->map = cg_view_map;
  GTK_WIDGET_CLASS (class)->unmap = cg_view_unmap;
}

static void
cg_view_init (CgView *view)
{
}

void
cg_view_class_set_template (gpointer class, const char *name)
{
  g_autofree char *path = g_strconcat (CG_RESOURCE_PREFIX, name, ".ui", NULL);

  gtk_widget_class_set_template_from_resource (class, path);
}

/* In libadwaita 1.9, the tab that was just left stays mapped for one more frame. */
static gboolean
is_on_screen (GtkWidget *widget)
{
  GtkWidget *parent = gtk_widget_get_parent (widget);

  return gtk_widget_get_mapped (widget)
         && (!ADW_IS_VIEW_STACK (parent)
             || adw_view_stack_get_visible_child (ADW_VIEW_STACK (parent)) == widget);
}

/* Returns the widget after @widget in a depth-first walk below @top, or NULL. The walk does not
 * enter hidden widgets, nor column views with their many cells. */
static GtkWidget *
get_next_widget (GtkWidget *widget, GtkWidget *top)
{
  GtkWidget *next = is_on_screen (widget) && !GTK_IS_COLUMN_VIEW (widget)
                        ? gtk_widget_get_first_child (widget)
                        : NULL;

  for (; next == NULL && widget != top; widget = gtk_widget_get_parent (widget))
    next = gtk_widget_get_next_sibling (widget);
  return next;
}

static gpointer
find_from (GtkWidget *widget, GtkWidget *top, GType type)
{
  while (widget != NULL && !(G_TYPE_CHECK_INSTANCE_TYPE (widget, type) && is_on_screen (widget)))
    widget = get_next_widget (widget, top);
  return widget;
}

gpointer
cg_view_find (GtkWidget *widget, GType type)
{
  return find_from (widget, widget, type);
}

gboolean
cg_view_command (GtkWidget *widget, CgViewCommand command)
{
  for (CgView *view = cg_view_find (widget, CG_TYPE_VIEW); view != NULL;
       view = find_from (get_next_widget (GTK_WIDGET (view), widget), widget, CG_TYPE_VIEW))
    if (CG_VIEW_GET_CLASS (view)->obey != NULL && CG_VIEW_GET_CLASS (view)->obey (view, command))
      return TRUE;
  return FALSE;
}

gboolean
cg_view_get_listing (GtkWidget *widget, CgListing *listing)
{
  for (CgView *view = cg_view_find (widget, CG_TYPE_VIEW); view != NULL;
       view = find_from (get_next_widget (GTK_WIDGET (view), widget), widget, CG_TYPE_VIEW))
    if (CG_VIEW_GET_CLASS (view)->get_listing != NULL
        && CG_VIEW_GET_CLASS (view)->get_listing (view, listing))
      return TRUE;
  return FALSE;
}

void
cg_view_open_menu (CgView *view, GtkWidget *widget, double x, double y, GMenuModel *extra)
{
  g_autoptr (GMenuModel) model = cg_context_menu_new (cg_view_get_models (view), extra);

  cg_view_pop_up_menu (view, widget, x, y, model);
}

void
cg_view_pop_up_menu (CgView *view, GtkWidget *widget, double x, double y, GMenuModel *model)
{
  CgViewPrivate *priv = cg_view_get_instance_private (view);
  graphene_point_t point;

  if (g_menu_model_get_n_items (model) == 0
      || !gtk_widget_compute_point (widget, GTK_WIDGET (view), &GRAPHENE_POINT_INIT (x, y), &point))
    return;
  g_clear_pointer (&priv->menu, gtk_widget_unparent);
  priv->menu = gtk_popover_menu_new_from_model (model);
  gtk_widget_set_parent (priv->menu, GTK_WIDGET (view));
  gtk_widget_set_halign (priv->menu, GTK_ALIGN_START);
  gtk_popover_set_has_arrow (GTK_POPOVER (priv->menu), FALSE);
  gtk_popover_set_pointing_to (GTK_POPOVER (priv->menu), &(GdkRectangle){ point.x, point.y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (priv->menu));
}
