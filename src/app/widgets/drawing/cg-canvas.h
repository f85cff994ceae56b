/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The widget of every drawing: one focus stop that paints what is visible and reports input. It can
 * scroll inside a GtkScrolledWindow. Its owner is the view around it, which must outlive it. */
#pragma once

#include "app/widgets/drawing/cg-painter.h"

#define CG_TYPE_CANVAS (cg_canvas_get_type ())
G_DECLARE_FINAL_TYPE (CgCanvas, cg_canvas, CG, CANVAS, GtkWidget)

typedef struct
{
  double start_x;
  double start_y;
  double x;
  double y;
  double step_x; /* since the last report */
  double step_y;
  gboolean is_shifted;
  gboolean has_ended;
} CgDrag;

/* Points are the widget's own, whatever is scrolled away. All but `draw` may be NULL. */
typedef struct
{
  void (*draw) (gpointer owner, const CgPainter *painter);
  void (*resize) (gpointer owner);
  /* A click that was no drag. Returns whether it selected something for the context menu. */
  gboolean (*click) (gpointer owner, double x, double y, int n_presses);
  void (*hover) (gpointer owner, double x, double y); /* x is negative once the pointer has left */
  void (*drag) (gpointer owner, const CgDrag *drag);
  void (*zoom) (gpointer owner, double factor, double x, double y);
  void (*pan) (gpointer owner, double pixels); /* scrolling sideways */
  gboolean (*key) (gpointer owner, guint key, gboolean is_shifted);
  char *(*describe) (gpointer owner, double x, double y); /* a tooltip, or NULL */
  /* Whether the keyboard is on the selected function. Only then does the Menu key open its menu. */
  gboolean (*is_on_selection) (gpointer owner);
} CgCanvasHandlers;

void cg_canvas_set_handlers (CgCanvas *canvas, const CgCanvasHandlers *handlers, gpointer owner);

/* The size of all that can be scrolled to; 0 for no more than what shows. */
void cg_canvas_set_extent (CgCanvas *canvas, double width, double height);
double cg_canvas_get_scroll (CgCanvas *canvas, GtkOrientation orientation);
void cg_canvas_set_scroll (CgCanvas *canvas, GtkOrientation orientation, double position);

/* Scrolls as little as it takes to show from @start to @end of the extent. */
void cg_canvas_reveal (CgCanvas *canvas, GtkOrientation orientation, double start, double end);

/* What it shows now, on the view's background. */
GBytes *cg_canvas_render_png (CgCanvas *canvas);
