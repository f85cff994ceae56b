/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The collapsed sections at the end of the summary: cycles, suppressions, warnings, missing
 * symbols, pairings and the file's details. Only the main loop may use it. */
#pragma once

#include "analysis/findings/cg-footnotes.h"
#include "app/state/cg-models.h"

#include <adwaita.h>

/* Replaces the rows of @list. It copies what it needs of @footnotes. */
void cg_summary_notes_fill (GtkListBox *list, const CgFootnotes *footnotes, const CgModels *models);
