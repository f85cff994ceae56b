/* The menu of every row, box, band and node. Its actions are the window's, and act on the
 * selection. */
#pragma once

#include "app/cg-state.h"

/* Holds only what applies. @extra, which may be NULL, becomes its last section. */
GMenuModel *cg_context_menu_new (const CgState *state, GMenuModel *extra);
