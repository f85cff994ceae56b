/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The widget that holds the five tabs and the pages in them. Its parent widget owns it, and only
 * the main loop may use it. A page is built when it is first shown, and dropped if it is hidden
 * when other files open. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_N_TABS 5

#define CG_TYPE_PAGES (cg_pages_get_type ())
G_DECLARE_FINAL_TYPE (CgPages, cg_pages, CG, PAGES, CgView)

/* Returns the stack of tabs, for the view switchers. @pages owns it. */
AdwViewStack *cg_pages_get_stack (CgPages *pages);

/* Goes to @tab, at the page that it showed last. */
void cg_pages_show_tab (CgPages *pages, guint tab);

guint cg_page_get_tab (CgPage page);

/* Returns the translated, static label that tells a page from the others of its tab. */
const char *cg_page_get_mode_title (CgPage page);
