/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The base class of every part of the window that shows the models. A view is told of changes only
 * while it is on screen, and catches up on the rest when it appears, so a hidden page costs
 * nothing. Only the main loop may use it. */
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

  /* Receives all changes since the last call. It is called only while the document has an
   * aggregate, unless `works_without_data` is set. */
  void (*update) (CgView *view, CgModels *models, CgChanges changes);
  gboolean works_without_data;

  /* These return whether the view handled the request, and may be NULL. A request that it does not
   * handle goes on to the views inside it. */
  gboolean (*obey) (CgView *view, CgViewCommand command);
  gboolean (*get_listing) (CgView *view, CgListing *listing);
};

/* Makes @models those of all views in @root. It takes no reference, so call it again with NULL
 * before the models are freed. */
void cg_view_provide_models (GtkWidget *root, CgModels *models);

/* Returns the models of the window that @widget is in, without adding a reference. It returns NULL
 * if the widget is not in a window yet. */
CgModels *cg_view_get_models (gpointer widget);

/* These ask the views on screen at and below @widget, in order, until one answers. They return
 * FALSE if none does. A listing borrows its rows from the view. */
gboolean cg_view_command (GtkWidget *widget, CgViewCommand command);
gboolean cg_view_get_listing (GtkWidget *widget, CgListing *listing);

/* The first widget of a type on screen at or below @widget, or NULL. */
gpointer cg_view_find (GtkWidget *widget, GType type);

/* Opens the context menu of the selected function at a point of @widget. @extra, which may be NULL,
 * becomes its last section. A click must open it when the button is released, since a widget that
 * never sees the release looks pressed for good. */
void cg_view_open_menu (CgView *view, GtkWidget *widget, double x, double y, GMenuModel *extra);

/* Opens a menu with only the items of @model, for something that cannot be the selection. */
void cg_view_pop_up_menu (CgView *view, GtkWidget *widget, double x, double y, GMenuModel *model);

static inline gboolean
cg_is_menu_key (guint key, GdkModifierType modifiers)
{
  return key == GDK_KEY_Menu || (key == GDK_KEY_F10 && (modifiers & GDK_SHIFT_MASK));
}

/* Sets the template of a widget class to the resource NAME.ui. Call it from the class's init
 * function. */
void cg_view_class_set_template (gpointer class, const char *name);

#define CG_BIND(class, Type, member)                                                               \
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (class), Type, member)
#define CG_BIND_CALLBACK(class, callback)                                                          \
  gtk_widget_class_bind_template_callback (GTK_WIDGET_CLASS (class), callback)
#define CG_RESOURCE_PREFIX "/io/github/callgrove/Callgrove/"
