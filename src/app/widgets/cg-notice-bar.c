/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/cg-notice-bar.h"

#include "app/widgets/cg-widgets.h"
#include "base/cg-base.h"

struct _CgNoticeBar
{
  GtkBox parent_instance;

  GtkWidget *close_button;
};

static void cg_notice_bar_buildable_init (GtkBuildableIface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (CgNoticeBar, cg_notice_bar, GTK_TYPE_BOX,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_BUILDABLE,
                                                      cg_notice_bar_buildable_init))

static guint dismissed_signal;

void
cg_notice_bar_dismiss (CgNoticeBar *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  g_signal_emit (self, dismissed_signal, 0);
}

static void
cg_notice_bar_add_child (GtkBuildable *buildable, GtkBuilder *builder, GObject *child,
                         const char *type)
{
  gtk_widget_insert_before (GTK_WIDGET (child), GTK_WIDGET (buildable),
                            CG_NOTICE_BAR (buildable)->close_button);
}

static void
cg_notice_bar_buildable_init (GtkBuildableIface *iface)
{
  iface->add_child = cg_notice_bar_add_child;
}

static void
cg_notice_bar_class_init (CgNoticeBarClass *class)
{
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (class), GTK_ACCESSIBLE_ROLE_ALERT);
  dismissed_signal = g_signal_new ("dismissed", CG_TYPE_NOTICE_BAR, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
}

static void
cg_notice_bar_init (CgNoticeBar *self)
{
  self->close_button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                     "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_widget_add_css_class (self->close_button, "circular");
  cg_widget_set_tip (self->close_button, _ ("Close"));
  g_signal_connect_swapped (self->close_button, "clicked", G_CALLBACK (cg_notice_bar_dismiss),
                            self);
  gtk_box_append (GTK_BOX (self), self->close_button);
  gtk_box_set_spacing (GTK_BOX (self), 6);
  gtk_widget_add_css_class (GTK_WIDGET (self), "notice-bar");
}
