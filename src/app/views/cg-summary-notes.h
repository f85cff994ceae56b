/* The folded end of the summary: cycles, suppressions, warnings, missing symbols, pairings and the
 * file. */
#pragma once

#include "analysis/cg-summary.h"
#include "app/cg-state.h"

#include <adwaita.h>

/* Replaces the rows of @list. */
void cg_summary_notes_fill (GtkListBox *list, const CgSummary *summary, const CgState *state);
