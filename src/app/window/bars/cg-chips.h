/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The query's filters as chips that can be removed. */
#pragma once

#include "app/state/cg-models.h"

#include <gtk/gtk.h>

/* Replaces the children of @box. */
void cg_chips_fill (GtkBox *box, const CgModels *models);
