/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The widget of every drawing. It takes the focus as a whole, has its owner paint the visible part,
 * and reports input to that owner. It can scroll inside a GtkScrolledWindow. The owner is the view
 * around it, which must outlive it. Only the main loop may use it. */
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

/* Coordinates are relative to the widget, and do not include the scroll position. All handlers but
 * `draw` may be NULL. */
typedef struct
{
  void (*draw) (gpointer owner, const CgPainter *painter);
  void (*resize) (gpointer owner);
  /* Reports a click that did not become a drag. It returns whether it selected a function, for
   * which a right click then opens the context menu. */
  gboolean (*click) (gpointer owner, double x, double y, int n_presses);
  void (*hover) (gpointer owner, double x, double y); /* x is negative once the pointer has left */
  void (*drag) (gpointer owner, const CgDrag *drag);
  void (*zoom) (gpointer owner, double factor, double x, double y);
  void (*pan) (gpointer owner, double pixels); /* scrolling sideways */
  gboolean (*key) (gpointer owner, guint key, gboolean is_shifted);
  /* A new string for the tooltip, or NULL. */
  char *(*describe) (gpointer owner, double x, double y);
  /* Whether the keyboard is on the selected function. Only then does the Menu key open its menu. */
  gboolean (*is_on_selection) (gpointer owner);
} CgCanvasHandlers;

/* Call this before the canvas is shown. It does not copy @handlers. */
void cg_canvas_set_handlers (CgCanvas *canvas, const CgCanvasHandlers *handlers, gpointer owner);

/* Sets the size of the area that can be scrolled. With 0, that direction does not scroll. */
void cg_canvas_set_extent (CgCanvas *canvas, double width, double height);
double cg_canvas_get_scroll (CgCanvas *canvas, GtkOrientation orientation);
void cg_canvas_set_scroll (CgCanvas *canvas, GtkOrientation orientation, double position);

/* Scrolls as little as it takes to show from @start to @end of the extent. */
void cg_canvas_reveal (CgCanvas *canvas, GtkOrientation orientation, double start, double end);

/* Returns a PNG of the visible part, on the view's background. The canvas must be on screen, and
 * the caller owns the result. */
GBytes *cg_canvas_render_png (CgCanvas *canvas);
