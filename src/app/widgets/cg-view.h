/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A part of the window that shows the models. It hears of changes only while it is on screen, and
 * catches up on the rest when it appears, so a hidden page costs nothing. */
#pragma once

#include "app/state/cg-models.h"
#include "report/cg-listing.h"

#include <adwaita.h>

#define CG_TYPE_VIEW (cg_view_get_type ())
G_DECLARE_DERIVABLE_TYPE (CgView, cg_view, CG, VIEW, AdwBin)

/* What the window's commands ask of the page. */
typedef enum
{
  CG_COMMAND_FOCUS,
  CG_COMMAND_NEXT_HIT,
  CG_COMMAND_PREVIOUS_HIT,
  CG_COMMAND_ZOOM_IN,
  CG_COMMAND_ZOOM_OUT,
  CG_COMMAND_ZOOM_FIT,
} CgViewCommand;

struct _CgViewClass
{
  AdwBinClass parent_class;

  /* Called only while the document has an aggregate, unless `works_without_data`. */
  void (*update) (CgView *view, CgModels *models, CgChanges changes);
  gboolean works_without_data;

  /* These may be NULL. A view without one leaves it to the first view on screen inside it. */
  gboolean (*obey) (CgView *view, CgViewCommand command);
  gboolean (*get_listing) (CgView *view, CgListing *listing);
};

/* Marks @root as the widget whose views show @models. */
void cg_view_provide_models (GtkWidget *root, CgModels *models);

/* Of the window that @widget is in. */
CgModels *cg_view_get_models (gpointer widget);

/* These ask the views on screen at and below @widget, in order, until one answers. */
gboolean cg_view_command (GtkWidget *widget, CgViewCommand command);
gboolean cg_view_get_listing (GtkWidget *widget, CgListing *listing);

/* The first widget of a type on screen at or below @widget, or NULL. */
gpointer cg_view_find (GtkWidget *widget, GType type);

/* Opens the one context menu, for the selection, at a point of @widget. @extra may be NULL. */
void cg_view_open_menu (CgView *view, GtkWidget *widget, double x, double y, GMenuModel *extra);

/* Opens a menu with only the items of @model, for something that cannot be the selection. */
void cg_view_pop_up_menu (CgView *view, GtkWidget *widget, double x, double y, GMenuModel *model);

static inline gboolean
cg_is_menu_key (guint key, GdkModifierType modifiers)
{
  return key == GDK_KEY_Menu || (key == GDK_KEY_F10 && (modifiers & GDK_SHIFT_MASK));
}

/* For a class's init: its template is NAME.ui among the application's resources. */
void cg_view_class_set_template (gpointer class, const char *name);

#define CG_BIND(class, Type, member)                                                               \
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (class), Type, member)
#define CG_BIND_CALLBACK(class, callback)                                                          \
  gtk_widget_class_bind_template_callback (GTK_WIDGET_CLASS (class), callback)
#define CG_RESOURCE_PREFIX "/io/github/callgrove/Callgrove/"
