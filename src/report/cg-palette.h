/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The colours of the drawings. Text in the colour of cg_palette_ink() has a contrast of at least
 * 4.5 to 1 on each fill. Any thread may call these. */
#pragma once

#include "analysis/profile-set/cg-system-code.h"
#include "analysis/rows/cg-row-set.h"

typedef struct
{
  float red;
  float green;
  float blue;
} CgColor;

typedef struct
{
  gboolean is_dark;
  gboolean is_high_contrast;
} CgScheme;

CgColor cg_palette_ink (CgScheme scheme);

/* The hue follows the module and the shade the name, alike in every run. System code is muted. */
CgColor cg_palette_function (CgScheme scheme, const CgFunctionInfo *function, gboolean is_system);

/* From blue at -1 through grey to orange at 1. */
CgColor cg_palette_change (CgScheme scheme, double change);

/* Colours a row by its function, or in a comparison by its change relative to its width. */
CgColor cg_palette_row (CgScheme scheme, CgSystemCode *system, CgRowSet *rows, guint32 row,
                        guint metric);

/* For what is dimmed, or too small to tell apart. */
CgColor cg_palette_neutral (CgScheme scheme);

/* For the bands of a chart, which carry no text. */
CgColor cg_palette_band (CgScheme scheme, guint index);

/* Appends @color as "#rrggbb". */
void cg_color_append (GString *out, CgColor color);
