/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Parses formulas, which are terms of the form "[INTEGER [*]] NAME" joined by + or -. Any thread
 * may call this. */
#pragma once

#include "analysis/query/cg-metrics.h"

/* Fills the caller's @weights with one weight for each real metric. An unknown name is an error
 * if @is_strict, and otherwise counts as 0. Also fails on bad syntax or a weight that overflows
 * 64 bits, with an error that names the character. */
gboolean cg_formula_parse (const CgMetrics *metrics, const char *formula, gboolean is_strict,
                           gint64 *weights, GError **error);
