/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/drawing/cg-canvas.h"

#include "app/widgets/cg-view.h"

#include <math.h>

#define DRAG_THRESHOLD 4
#define ZOOM_PER_STEP 1.3
#define PIXELS_PER_STEP 48

struct _CgCanvas
{
  GtkWidget parent_instance;

  const CgCanvasHandlers *handlers;
  gpointer owner;
  GtkAdjustment *adjustments[2]; /* by orientation */
  double extent[2];
  int size[2];
  double pointer[2];
  CgDrag drag;
  gboolean is_dragging;
};

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

G_DEFINE_FINAL_TYPE_WITH_CODE (CgCanvas, cg_canvas, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

void
cg_canvas_set_handlers (CgCanvas *self, const CgCanvasHandlers *handlers, gpointer owner)
{
  self->handlers = handlers;
  self->owner = owner;
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), handlers->describe != NULL);
}

/* Scrolling */

static void
configure_adjustments (CgCanvas *self)
{
  for (guint axis = 0; axis < 2; axis++)
    if (self->adjustments[axis] != NULL)
      gtk_adjustment_configure (self->adjustments[axis],
                                gtk_adjustment_get_value (self->adjustments[axis]), 0,
                                MAX (self->extent[axis], self->size[axis]), PIXELS_PER_STEP,
                                self->size[axis] * 0.9, self->size[axis]);
}

void
cg_canvas_set_extent (CgCanvas *self, double width, double height)
{
  self->extent[GTK_ORIENTATION_HORIZONTAL] = width;
  self->extent[GTK_ORIENTATION_VERTICAL] = height;
  configure_adjustments (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

double
cg_canvas_get_scroll (CgCanvas *self, GtkOrientation axis)
{
  return self->adjustments[axis] != NULL
             ? round (gtk_adjustment_get_value (self->adjustments[axis]))
             : 0;
}

void
cg_canvas_set_scroll (CgCanvas *self, GtkOrientation axis, double position)
{
  if (self->adjustments[axis] != NULL)
    gtk_adjustment_set_value (self->adjustments[axis], position);
}

void
cg_canvas_reveal (CgCanvas *self, GtkOrientation axis, double start, double end)
{
  if (self->adjustments[axis] != NULL && self->size[axis] > 0)
    gtk_adjustment_clamp_page (self->adjustments[axis], start, end);
}

static void
cg_canvas_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  CgCanvas *self = CG_CANVAS (object);

  if (id <= PROP_VADJUSTMENT
      && g_set_object (&self->adjustments[id - PROP_HADJUSTMENT], g_value_get_object (value))
      && g_value_get_object (value) != NULL)
    g_signal_connect_object (g_value_get_object (value), "value-changed",
                             G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}

static void
cg_canvas_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, CG_CANVAS (object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

/* Painting */

static void
cg_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  CgCanvas *self = CG_CANVAS (widget);
  gboolean has_changed = width != self->size[0] || height != self->size[1];

  self->size[0] = width;
  self->size[1] = height;
  configure_adjustments (self);
  if (has_changed && self->handlers->resize != NULL)
    self->handlers->resize (self->owner);
}

static void
cg_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  CgCanvas *self = CG_CANVAS (widget);
  CgPainter painter = cg_painter_new (widget, snapshot);

  self->handlers->draw (self->owner, &painter);
}

GBytes *
cg_canvas_render_png (CgCanvas *self)
{
  graphene_rect_t bounds = GRAPHENE_RECT_INIT (0, 0, self->size[0], self->size[1]);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;
  g_autoptr (GdkTexture) texture = NULL;
  GdkRGBA background = { 1, 1, 1, 1 };

  gtk_style_context_lookup_color (gtk_widget_get_style_context (GTK_WIDGET (self)), "view_bg_color",
                                  &background);
  gtk_snapshot_append_color (snapshot, &background, &bounds);
  cg_canvas_snapshot (GTK_WIDGET (self), snapshot);
  node = gtk_snapshot_free_to_node (snapshot);
  texture = gsk_renderer_render_texture (
      gtk_native_get_renderer (gtk_widget_get_native (GTK_WIDGET (self))), node, &bounds);
  return gdk_texture_save_to_png_bytes (texture);
}

/* Input */

static void
on_pressed (CgCanvas *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  self->is_dragging = FALSE;
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
on_released (CgCanvas *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button (gesture);

  if (self->is_dragging || self->handlers->click == NULL)
    return;
  if (button == GDK_BUTTON_PRIMARY)
    self->handlers->click (self->owner, x, y, n_presses);
  else if (button == GDK_BUTTON_SECONDARY && self->handlers->click (self->owner, x, y, 1))
    cg_view_open_menu (self->owner, GTK_WIDGET (self), x, y, NULL);
}

static void
report_drag (CgCanvas *self, double dx, double dy, GtkGestureDrag *gesture, gboolean has_ended)
{
  CgDrag *drag = &self->drag;

  if (self->handlers->drag == NULL || (!self->is_dragging && hypot (dx, dy) < DRAG_THRESHOLD))
    return;
  if (!self->is_dragging)
    {
      gtk_gesture_drag_get_start_point (gesture, &drag->start_x, &drag->start_y);
      drag->x = drag->start_x;
      drag->y = drag->start_y;
      drag->is_shifted =
          (gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture))
           & GDK_SHIFT_MASK)
          != 0;
    }
  self->is_dragging = TRUE;
  *drag = (CgDrag){ drag->start_x,
                    drag->start_y,
                    drag->start_x + dx,
                    drag->start_y + dy,
                    drag->start_x + dx - drag->x,
                    drag->start_y + dy - drag->y,
                    drag->is_shifted,
                    has_ended };
  self->handlers->drag (self->owner, drag);
}

static void
on_drag_update (CgCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  report_drag (self, dx, dy, gesture, FALSE);
}

static void
on_drag_end (CgCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  report_drag (self, dx, dy, gesture, TRUE);
}

static void
on_motion (CgCanvas *self, double x, double y)
{
  self->pointer[0] = x;
  self->pointer[1] = y;
  if (self->handlers->hover != NULL)
    self->handlers->hover (self->owner, x, y);
}

static void
on_leave (CgCanvas *self)
{
  if (self->handlers->hover != NULL && gtk_widget_get_mapped (GTK_WIDGET (self)))
    self->handlers->hover (self->owner, -1, -1);
}

static gboolean
on_scroll (CgCanvas *self, double dx, double dy, GtkEventController *controller)
{
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (controller);
  double steps_per_unit =
      gtk_event_controller_scroll_get_unit (GTK_EVENT_CONTROLLER_SCROLL (controller))
              == GDK_SCROLL_UNIT_WHEEL
          ? 1
          : 1.0 / PIXELS_PER_STEP;

  if ((modifiers & GDK_CONTROL_MASK) && self->handlers->zoom != NULL)
    self->handlers->zoom (self->owner, pow (ZOOM_PER_STEP, -dy * steps_per_unit), self->pointer[0],
                          self->pointer[1]);
  else if (self->handlers->pan != NULL && ((modifiers & GDK_SHIFT_MASK) || fabs (dx) > fabs (dy)))
    self->handlers->pan (self->owner, (dx + dy) * steps_per_unit * PIXELS_PER_STEP);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static gboolean
on_key (CgCanvas *self, guint key, guint code, GdkModifierType modifiers)
{
  if (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  if (cg_is_menu_key (key, modifiers))
    {
      if (self->handlers->is_on_selection != NULL && self->handlers->is_on_selection (self->owner))
        cg_view_open_menu (self->owner, GTK_WIDGET (self), self->size[0] / 3.0, self->size[1] / 3.0,
                           NULL);
      return GDK_EVENT_STOP;
    }
  return self->handlers->key != NULL
         && self->handlers->key (self->owner, key == GDK_KEY_KP_Enter ? GDK_KEY_Return : key,
                                 (modifiers & GDK_SHIFT_MASK) != 0);
}

static gboolean
cg_canvas_query_tooltip (GtkWidget *widget, int x, int y, gboolean is_keyboard, GtkTooltip *tooltip)
{
  CgCanvas *self = CG_CANVAS (widget);
  g_autofree char *text = self->handlers->describe == NULL
                              ? g_strdup (gtk_widget_get_tooltip_text (widget))
                              : self->handlers->describe (self->owner, x, y);

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
cg_canvas_dispose (GObject *object)
{
  g_clear_object (&CG_CANVAS (object)->adjustments[0]);
  g_clear_object (&CG_CANVAS (object)->adjustments[1]);
  G_OBJECT_CLASS (cg_canvas_parent_class)->dispose (object);
}

static void
cg_canvas_class_init (CgCanvasClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  object_class->dispose = cg_canvas_dispose;
  object_class->set_property = cg_canvas_set_property;
  object_class->get_property = cg_canvas_get_property;
  widget_class->size_allocate = cg_canvas_size_allocate;
  widget_class->snapshot = cg_canvas_snapshot;
  widget_class->query_tooltip = cg_canvas_query_tooltip;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  gtk_widget_class_set_css_name (widget_class, "canvas");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static gpointer
add_controller (CgCanvas *self, gpointer controller)
{
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  return controller;
}

static void
cg_canvas_init (CgCanvas *self)
{
  gpointer click = add_controller (self, gtk_gesture_click_new ());
  gpointer drag = add_controller (self, gtk_gesture_drag_new ());
  gpointer motion = add_controller (self, gtk_event_controller_motion_new ());

  /* Time and cost run to the right in every language. */
  gtk_widget_set_direction (GTK_WIDGET (self), GTK_TEXT_DIR_LTR);
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_gesture_single_set_button (click, 0);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (add_controller (self, gtk_event_controller_scroll_new (
                                                      GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES)),
                            "scroll", G_CALLBACK (on_scroll), self);
  g_signal_connect_swapped (add_controller (self, gtk_event_controller_key_new ()), "key-pressed",
                            G_CALLBACK (on_key), self);
}
