/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The folded end of the summary: cycles, suppressions, warnings, missing symbols, pairings and the
 * file. */
#pragma once

#include "analysis/findings/cg-summary.h"
#include "app/state/cg-models.h"

#include <adwaita.h>

/* Replaces the rows of @list. */
void cg_summary_notes_fill (GtkListBox *list, const CgSummary *summary, const CgModels *models);
