/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/drawing/cg-name-label.h"

#include "app/state/cg-excerpt.h"
#include "app/widgets/cg-widgets.h"
#include "app/widgets/drawing/cg-painter.h"

struct _CgNameLabel
{
  GtkWidget parent_instance;

  char *name;
  gboolean is_bold;
};

G_DEFINE_FINAL_TYPE (CgNameLabel, cg_name_label, GTK_TYPE_WIDGET)

void
cg_name_label_set (CgNameLabel *self, const char *name, gboolean is_bold)
{
  g_free (self->name);
  self->name = g_strdup (name);
  self->is_bold = is_bold;
  cg_widget_set_label (self, name);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

const char *
cg_name_label_get_name (CgNameLabel *self)
{
  return self->name ?: "";
}

static void
cg_name_label_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  CgNameLabel *self = CG_NAME_LABEL (widget);
  CgPainter painter = cg_painter_new (widget, snapshot);

  cg_paint_text (&painter, cg_name_label_get_name (self),
                 CG_TEXT_NAME | (self->is_bold ? CG_TEXT_BOLD : 0)
                     | (gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL ? CG_TEXT_END : 0),
                 painter.text, 0, 0, painter.width, painter.height);
}

static void
cg_name_label_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                       int *natural, int *minimum_baseline, int *natural_baseline)
{
  *minimum = *natural =
      orientation == GTK_ORIENTATION_VERTICAL ? (int) cg_painter_new (widget, NULL).line_height : 0;
}

static gboolean
cg_name_label_query_tooltip (GtkWidget *widget, int x, int y, gboolean is_keyboard,
                             GtkTooltip *tooltip)
{
  g_autofree char *text = cg_excerpt_for_tooltip (cg_name_label_get_name (CG_NAME_LABEL (widget)));

  gtk_tooltip_set_text (tooltip, text);
  return *text != '\0';
}

static void
cg_name_label_finalize (GObject *object)
{
  g_free (CG_NAME_LABEL (object)->name);
  G_OBJECT_CLASS (cg_name_label_parent_class)->finalize (object);
}

static void
cg_name_label_class_init (CgNameLabelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = cg_name_label_finalize;
  widget_class->snapshot = cg_name_label_snapshot;
  widget_class->measure = cg_name_label_measure;
  widget_class->query_tooltip = cg_name_label_query_tooltip;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
cg_name_label_init (CgNameLabel *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_widget_set_hexpand (GTK_WIDGET (self), TRUE);
}
