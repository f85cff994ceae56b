/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The sidebar's small drawings: a dot for each run, and the durations of calls before and after.
 * Only the main loop may call this. */
#pragma once

#include "analysis/code/cg-details.h"
#include "model/cg-units.h"

#include <gtk/gtk.h>

/* Replaces the children of @box, and hides it if there is nothing to draw. It copies what it needs.
 */
void cg_sidebar_plots_fill (GtkBox *box, const CgDetails *details, CgStyle style);
