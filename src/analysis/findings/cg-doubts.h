/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Why the verdict of a regression check cannot be trusted.
 *
 * A recording that was cut off, lost data or lost its symbols shows less cost than there was. In
 * the profile that reads as an improvement, and in the base as a regression.
 *
 * Any thread may call this. */
#pragma once

#include "analysis/findings/cg-regression-check.h"

/* Appends a translated sentence for each reason to @doubts, which owns them. A sentence that is
 * there already is not repeated. @functions is the table that @check was made from. */
void cg_doubts_find (const CgRegressionCheck *check, CgRowSet *functions, GPtrArray *doubts);
