/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The five tabs and the pages in them. A page is built when it is first shown, and dropped if it is
 * hidden when other files open. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_N_TABS 5

#define CG_TYPE_PAGES (cg_pages_get_type ())
G_DECLARE_FINAL_TYPE (CgPages, cg_pages, CG, PAGES, CgView)

/* For the switchers. */
AdwViewStack *cg_pages_get_stack (CgPages *pages);

/* Goes to the page of a tab that was last shown. */
void cg_pages_show_tab (CgPages *pages, guint tab);

guint cg_page_get_tab (CgPage page);

/* What a page is called among those of its tab. */
const char *cg_page_get_mode_title (CgPage page);
