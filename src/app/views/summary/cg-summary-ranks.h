/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rows of the summary's lists of top functions. Only the main loop may use it. */
#pragma once

#include "analysis/findings/cg-summary.h"
#include "app/state/cg-models.h"

#include <gtk/gtk.h>

/* Appends a row for each rank of @list, or one that says that there is none. */
void cg_summary_ranks_fill (GtkListBox *box, const CgSummary *summary, const CgSummaryList *list,
                            const CgModels *models);
