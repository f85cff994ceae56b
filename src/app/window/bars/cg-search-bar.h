/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The search's entry, and what it found. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_SEARCH_BAR (cg_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (CgSearchBar, cg_search_bar, CG, SEARCH_BAR, CgView)
void cg_search_bar_set_button (CgSearchBar *bar, GtkWidget *toggle_button);
void cg_search_bar_open (CgSearchBar *bar);
/* FALSE if it was not open. */
gboolean cg_search_bar_close (CgSearchBar *bar);
