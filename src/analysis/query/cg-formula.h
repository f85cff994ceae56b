/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Formulas: terms "[INTEGER [*]] NAME", joined by + or -. */
#pragma once

#include "analysis/query/cg-metrics.h"

/* Sets a weight for each real metric. An unknown name is an error if @is_strict, and else counts 0.
 */
gboolean cg_formula_parse (const CgMetrics *metrics, const char *formula, gboolean is_strict,
                           gint64 *weights, GError **error);
