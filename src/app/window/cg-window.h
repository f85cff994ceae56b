/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One window, with one profile or comparison. Its commands are the actions "win.*". */
#pragma once

#include "app/state/cg-models.h"

#include <adwaita.h>

#define CG_TYPE_WINDOW (cg_window_get_type ())
G_DECLARE_FINAL_TYPE (CgWindow, cg_window, CG, WINDOW, AdwApplicationWindow)

CgWindow *cg_window_new (GtkApplication *application);
CgModels *cg_window_get_models (CgWindow *window);

/* Opens files, summed. @base_paths may be NULL. */
void cg_window_open (CgWindow *window, const char *const *paths, const char *const *base_paths);

void cg_window_open_timeline (CgWindow *window, gboolean is_open);
