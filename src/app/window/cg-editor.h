/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Opens a source file in the user's editor. */
#pragma once

#include "app/state/cg-models.h"

/* The words of @command, with %f as the file and %l as the line; the file is added if %f is
 * missing. No shell sees them, so a name stays one word whatever it holds. */
GStrv cg_editor_make_arguments (const char *command, const char *path, guint line, GError **error);

/* Looks for the selection's file in a job, and opens it at its hottest line. Without a command in
 * the preferences, the system's text editor does. Trouble is told to @models, which must outlive
 * @slot. */
void cg_editor_open (CgJobSlot *slot, CgModels *models);
