/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows the query's filters as chips that can be removed. Only the main loop may use it. */
#pragma once

#include "app/state/cg-models.h"

#include <gtk/gtk.h>

/* Replaces the children of @box. The document must have an aggregate. */
void cg_chips_fill (GtkBox *box, const CgModels *models);

/* Filters that are too many for the row are left out of it, and get their chips in @list. Returns
 * how many those are. */
guint cg_chips_fill_list (GtkBox *list, const CgModels *models);
