/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The findings that the Summary leads with, and the list of what keeps growing. A click on a row
 * shows its evidence. Only the main loop may call these. */
#pragma once

#include "analysis/findings/cg-summary.h"
#include "app/state/cg-models.h"

#include <gtk/gtk.h>

/* These replace the children of @box, which must be emptied before @summary is freed. The second
 * hides the box if nothing grows. */
void cg_summary_findings_fill (GtkBox *box, const CgSummary *summary, const CgModels *models);
void cg_summary_growth_fill (GtkBox *box, const CgSummary *summary, const CgModels *models);
