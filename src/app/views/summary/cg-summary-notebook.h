/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The user's notes on the summary page. Only the main loop may call this. */
#pragma once

#include "app/widgets/cg-view.h"

/* Replaces the rows of @list, and hides it if there are no notes. */
void cg_summary_notebook_fill (GtkListBox *list, const CgModels *models);
