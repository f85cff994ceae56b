/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The part of the sidebar that adds up several selected rows. Only the main loop may call this. */
#pragma once

#include "app/state/cg-models.h"

#include <gtk/gtk.h>

/* Replaces the children of @box, and hides it unless several rows are selected. */
void cg_sidebar_sum_fill (GtkBox *box, const CgModels *models);
