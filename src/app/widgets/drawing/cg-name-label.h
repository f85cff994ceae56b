/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One line that shows a function's name, and fits it to its width as tables do. A GtkLabel could
 * only cut off one end. Only the main thread may use it. */
#pragma once

#include <gtk/gtk.h>

#define CG_TYPE_NAME_LABEL (cg_name_label_get_type ())
G_DECLARE_FINAL_TYPE (CgNameLabel, cg_name_label, CG, NAME_LABEL, GtkWidget)

/* The whole name is also its tooltip, and what a screen reader says. */
void cg_name_label_set (CgNameLabel *label, const char *name, gboolean is_bold);
const char *cg_name_label_get_name (CgNameLabel *label);
