/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The context menu of a function, wherever it appears as a row, a box, a band or a node.
 *
 * Its actions are the window's and act on the selection, so a view must select the function first,
 * and must not show this menu for anything else. Only the main thread may call this. */
#pragma once

#include "app/state/cg-models.h"

/* Returns a new menu with the items that apply to the selected function. @extra, which may be NULL,
 * becomes its last section. */
GMenuModel *cg_context_menu_new (const CgModels *models, GMenuModel *extra);
