/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Student's t distribution, and the correction for asking many questions at once. */
#pragma once

#include "base/cg-base.h"

/* The chance that noise alone gives a statistic as far from 0 as @t. @freedom must be 1 or more. */
double cg_student_get_chance (double t, guint freedom);

/* The inverse: the positive statistic that has this two-sided @chance. */
double cg_student_get_bound (double chance, guint freedom);

/* The Benjamini-Hochberg procedure. Returns the chance up to which a result counts as found, so
 * that no more than @rate of the findings are expected to be false. It sorts @chances. */
double cg_find_discovery_threshold (double *chances, gsize n, double rate);

/* Sorts @values, of which there must be at least one. */
double cg_find_median (double *values, gsize n);
