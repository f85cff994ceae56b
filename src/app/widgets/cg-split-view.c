/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/cg-split-view.h"

struct _CgSplitView
{
  AdwBin parent_instance;

  gpointer inner;
  gboolean is_arranging;
};

static void cg_split_view_buildable_init (GtkBuildableIface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (CgSplitView, cg_split_view, ADW_TYPE_BIN,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_BUILDABLE,
                                                      cg_split_view_buildable_init))

static guint dismissed_signal;

#if ADW_CHECK_VERSION(1, 4, 0)

#define SHOWS_SIDEBAR "show-sidebar"
#define SIDEBAR "sidebar"

static gpointer
inner_new (void)
{
  /* The build targets the oldest supported libadwaita, and so warns of any newer API. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  GType type = ADW_TYPE_OVERLAY_SPLIT_VIEW;
  G_GNUC_END_IGNORE_DEPRECATIONS

  return g_object_new (type, "sidebar-position", GTK_PACK_END, "pin-sidebar", TRUE,
                       "min-sidebar-width", (double) CG_SIDEBAR_WIDTH, "max-sidebar-width",
                       (double) CG_SIDEBAR_WIDTH, "enable-show-gesture", FALSE,
                       "enable-hide-gesture", FALSE, NULL);
}

static void
set_overlays (gpointer inner, gboolean overlays)
{
  g_object_set (inner, "collapsed", overlays, NULL);
}

#else

#define SHOWS_SIDEBAR "reveal-flap"
#define SIDEBAR "flap"

static gpointer
inner_new (void)
{
  /* A sliding sidebar would lay the page out anew in every frame. */
  g_autoptr (AdwSpringParams) at_once = adw_spring_params_new (1, 0.001, 100000);

  return g_object_new (ADW_TYPE_FLAP, "flap-position", GTK_PACK_END, "swipe-to-open", FALSE,
                       "swipe-to-close", FALSE, "locked", TRUE, "fold-duration", 0, "reveal-params",
                       at_once, "separator", gtk_separator_new (GTK_ORIENTATION_VERTICAL), NULL);
}

static void
set_overlays (gpointer inner, gboolean overlays)
{
  adw_flap_set_fold_policy (inner,
                            overlays ? ADW_FLAP_FOLD_POLICY_ALWAYS : ADW_FLAP_FOLD_POLICY_AUTO);
}

#endif

void
cg_split_view_arrange (CgSplitView *self, gboolean shows_sidebar, gboolean overlays)
{
  self->is_arranging = TRUE;
  set_overlays (self->inner, overlays);
  g_object_set (self->inner, SHOWS_SIDEBAR, shows_sidebar, NULL);
  self->is_arranging = FALSE;
}

static void
on_sidebar_toggled (CgSplitView *self)
{
  gboolean shows_sidebar;

  g_object_get (self->inner, SHOWS_SIDEBAR, &shows_sidebar, NULL);
  if (!shows_sidebar && !self->is_arranging)
    g_signal_emit (self, dismissed_signal, 0);
}

static void
cg_split_view_add_child (GtkBuildable *buildable, GtkBuilder *builder, GObject *child,
                         const char *type)
{
  gboolean is_sidebar = g_strcmp0 (type, "sidebar") == 0;

  if (is_sidebar)
    gtk_widget_set_size_request (GTK_WIDGET (child), CG_SIDEBAR_WIDTH, -1);
  g_object_set (CG_SPLIT_VIEW (buildable)->inner, is_sidebar ? SIDEBAR : "content", child, NULL);
}

static void
cg_split_view_buildable_init (GtkBuildableIface *iface)
{
  iface->add_child = cg_split_view_add_child;
}

static void
cg_split_view_class_init (CgSplitViewClass *class)
{
  dismissed_signal = g_signal_new ("dismissed", CG_TYPE_SPLIT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
}

static void
cg_split_view_init (CgSplitView *self)
{
  self->inner = inner_new ();
  adw_bin_set_child (ADW_BIN (self), self->inner);
  g_signal_connect_object (self->inner, "notify::" SHOWS_SIDEBAR, G_CALLBACK (on_sidebar_toggled),
                           self, G_CONNECT_SWAPPED);
}
