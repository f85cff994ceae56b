/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One window, with one profile or comparison. Its commands are the actions "win.*". The application
 * owns the window, and the window its models. Only the main loop may use it. */
#pragma once

#include "app/state/cg-models.h"

#include <adwaita.h>

#define CG_TYPE_WINDOW (cg_window_get_type ())
G_DECLARE_FINAL_TYPE (CgWindow, cg_window, CG, WINDOW, AdwApplicationWindow)

CgWindow *cg_window_new (GtkApplication *application);
CgModels *cg_window_get_models (CgWindow *window);

/* Starts to open @paths as one summed profile, and to compare that with @base_paths unless those
 * are NULL. It copies both lists. */
void cg_window_open (CgWindow *window, const char *const *paths, const char *const *base_paths);

/* Expands the timeline into a chart, or collapses it into a strip. */
void cg_window_open_timeline (CgWindow *window, gboolean is_open);
