/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The few shapes that cells and drawings are made of, in the colours of the current style. A
 * painter is a plain value that borrows its widget and snapshot, and needs no freeing. Only the
 * main loop may use it. */
#pragma once

#include "report/cg-palette.h"

#include <adwaita.h>

typedef struct
{
  GtkWidget *widget;
  GtkSnapshot *snapshot;
  CgScheme scheme;
  GdkRGBA text;
  float width;
  float height;
  float line_height;
  float character_width;          /* on average */
  const char *const *other_names; /* from which a name is to be told apart; may be NULL */
} CgPainter;

typedef enum
{
  CG_TEXT_START = 0,
  CG_TEXT_END = 1 << 0,
  CG_TEXT_CENTRE = 1 << 1,
  CG_TEXT_BOLD = 1 << 2,
  CG_TEXT_SMALL = 1 << 3,
  CG_TEXT_NAME = 1 << 4,  /* a name, which is shortened by dropping its leading scopes */
  CG_TEXT_WHOLE = 1 << 5, /* a figure whose room was measured, and which is never shortened */
} CgTextFlags;

#define CG_SMALL_TEXT_SCALE 0.85F

/* @snapshot may be NULL for a painter that only measures. Its `text` colour is then not set. */
CgPainter cg_painter_new (GtkWidget *widget, GtkSnapshot *snapshot);

static inline GdkRGBA
cg_rgba (CgColor color)
{
  return (GdkRGBA){ color.red, color.green, color.blue, 1 };
}

static inline GdkRGBA
cg_faded (GdkRGBA color, float alpha)
{
  return (GdkRGBA){ color.red, color.green, color.blue, color.alpha * alpha };
}

/* A colour that the style sheets define. */
GdkRGBA cg_painter_get_named_color (const CgPainter *painter, const char *name);

static inline GdkRGBA
cg_painter_get_accent (const CgPainter *painter)
{
  return cg_painter_get_named_color (painter, "accent_color");
}

/* The colour of the drawings' background. */
static inline GdkRGBA
cg_painter_get_ground (const CgPainter *painter)
{
  return painter->scheme.is_dark ? (GdkRGBA){ 0.12F, 0.12F, 0.12F, 1 } : (GdkRGBA){ 1, 1, 1, 1 };
}

/* Returns the colour of secondary text. */
static inline GdkRGBA
cg_painter_get_dim (const CgPainter *painter)
{
  return cg_faded (painter->text, painter->scheme.is_high_contrast ? 0.9F
                                  : painter->scheme.is_dark        ? 0.62F
                                                                   : 0.72F);
}

void cg_paint_rect (const CgPainter *painter, GdkRGBA color, float x, float y, float width,
                    float height);
void cg_paint_rounded (const CgPainter *painter, GdkRGBA color, float radius, float x, float y,
                       float width, float height);
void cg_paint_outline (const CgPainter *painter, GdkRGBA color, float thickness, float radius,
                       float x, float y, float width, float height);

/* Paints a hatched box, which stands for a run of things that are too small to tell apart. */
void cg_paint_hatched (const CgPainter *painter, float x, float y, float width, float height);

/* Paints one line of plain text, centred in the box's height and shortened to its width. Returns
 * the width that it took, which is 0 if nothing fits. */
float cg_paint_text (const CgPainter *painter, const char *text, CgTextFlags flags, GdkRGBA color,
                     float x, float y, float width, float height);
float cg_painter_measure (const CgPainter *painter, const char *text, CgTextFlags flags);

void cg_paint_icon (const CgPainter *painter, const char *name, GdkRGBA color, float x, float y);

/* The first of 1, 2, 5, 10, 20 and so on that is at least @least. */
double cg_axis_choose_step (double least);

/* Paints the marks of a time axis from @from to @until, with their labels, in a band that is one
 * line high. */
void cg_paint_axis (const CgPainter *painter, const CgMetric *clock, double from, double until,
                    float x, float y, float width);
