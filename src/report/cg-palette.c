/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "report/cg-palette.h"

#include "analysis/rows/cg-row-verdict.h"
#include "base/cg-text.h"
#include "base/containers/cg-hash.h"

#include <math.h>

#define ORANGE 27
#define BLUE 212

static float
get_channel (double offset, double hue, double saturation, double lightness)
{
  double sector = fmod (offset + hue / 30, 12);

  return lightness
         - saturation * MIN (lightness, 1 - lightness)
               * CLAMP (MIN (sector - 3, 9 - sector), -1, 1);
}

static CgColor
from_hsl (double hue, double saturation, double lightness)
{
  return (CgColor){ get_channel (0, hue, saturation, lightness),
                    get_channel (8, hue, saturation, lightness),
                    get_channel (4, hue, saturation, lightness) };
}

/* @strength runs from 0, which is near the background, to 1, which is the strongest fill on
 * which text stays readable. */
static CgColor
make_fill (CgScheme scheme, double hue, double saturation, double strength)
{
  if (scheme.is_high_contrast)
    strength *= 0.6;
  if (scheme.is_dark)
    return from_hsl (hue, saturation * 0.58, 0.22 + 0.08 * strength);
  return from_hsl (hue, saturation, 0.90 - 0.21 * strength);
}

CgColor
cg_palette_ink (CgScheme scheme)
{
  float level = scheme.is_dark ? 1 : scheme.is_high_contrast ? 0 : 0.08F;

  return (CgColor){ level, level, level };
}

CgColor
cg_palette_function (CgScheme scheme, const CgFunctionInfo *function, gboolean is_system)
{
  static const guint hues[] = { 32, 205, 140, 275, 50, 175, 345, 95, 235, 12 };
  const char *module = cg_path_get_base (function->module) ?: "";
  guint64 shade = cg_hash_bytes (function->name, strlen (function->name));
  /* A library keeps its hue when its version changes. */
  guint hue = hues[*module != '\0' ? cg_hash_bytes (module, strcspn (module, ".0123456789"))
                                         % G_N_ELEMENTS (hues)
                                   : 0];

  return make_fill (scheme, hue + (double) (shade >> 8 & 15) - 8, is_system ? 0.22 : 0.82,
                    (is_system ? 0.2 : 0.45) + (shade & 255) / 255.0 * 0.45);
}

CgColor
cg_palette_change (CgScheme scheme, double change)
{
  /* The square root makes a change of a few percent visible. */
  double size = sqrt (MIN (fabs (change), 1));

  if (change == 0)
    return cg_palette_neutral (scheme);
  if (scheme.is_dark)
    return from_hsl (change > 0 ? ORANGE : BLUE, 0.2 + 0.7 * size,
                     0.25 + (scheme.is_high_contrast ? 0.03 : 0.1) * size);
  return make_fill (scheme, change > 0 ? ORANGE : BLUE, 0.55 + 0.45 * size, 0.1 + 0.9 * size);
}

CgColor
cg_palette_row (CgScheme scheme, CgSystemCode *system, CgRowSet *rows, guint32 row, guint metric)
{
  CgFunctionId function = rows->functions[row];

  if (cg_row_is_quiet (rows, row, CG_INCLUSIVE, metric))
    return cg_palette_neutral (scheme);
  if (cg_aggregate_is_comparison (rows->aggregate))
    return cg_palette_change (scheme,
                              (double) cg_row_set_get (rows, row, CG_INCLUSIVE, CG_NET, metric)
                                  / MAX (cg_row_set_get_spans (rows, metric)[row], 1));
  return cg_palette_function (scheme, cg_aggregate_get_function (rows->aggregate, function),
                              cg_system_code_holds (system, function));
}

CgColor
cg_palette_neutral (CgScheme scheme)
{
  return make_fill (scheme, 0, 0, scheme.is_dark ? 0.3 : 0.1);
}

CgColor
cg_palette_band (CgScheme scheme, guint index)
{
  static const guint hues[] = { 212, 27, 145, 285, 48, 355, 185, 85 };

  return from_hsl (hues[index % G_N_ELEMENTS (hues)], scheme.is_high_contrast ? 0.85 : 0.62,
                   scheme.is_dark            ? 0.52
                   : scheme.is_high_contrast ? 0.42
                                             : 0.58);
}

void
cg_color_append (GString *out, CgColor color)
{
  g_string_append_printf (out, "#%02lx%02lx%02lx", lroundf (color.red * 255),
                          lroundf (color.green * 255), lroundf (color.blue * 255));
}
