/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The bar with the search entry and a summary of what was found. Its parent widget owns it, and
 * only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_SEARCH_BAR (cg_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (CgSearchBar, cg_search_bar, CG, SEARCH_BAR, CgView)

/* Keeps @toggle_button active while the bar is open, and lets it open and close the bar. */
void cg_search_bar_set_button (CgSearchBar *bar, GtkWidget *toggle_button);

void cg_search_bar_open (CgSearchBar *bar);

/* Closes the bar, and gives the focus to the page. Returns FALSE if it was not open. */
gboolean cg_search_bar_close (CgSearchBar *bar);
