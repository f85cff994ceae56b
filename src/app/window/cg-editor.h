/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Opens a source file in the user's editor. Only the main loop may call these functions. */
#pragma once

#include "app/state/cg-models.h"

/* Splits @command into words, and puts @path in place of %f and @line in place of %l. If there is
 * no %f, the path is appended. No shell sees the words, so a path stays one word whatever it holds.
 * The caller frees the result, which is NULL with @error set if @command cannot be parsed. */
GStrv cg_editor_make_arguments (const char *command, const char *path, guint line, GError **error);

/* Looks for the selected function's file in a job, and opens it at the hottest line. If the
 * preferences name no command, the system's text editor is used. It does nothing unless the
 * selection's details name a file. A failure is reported as a message of the document, so @models
 * must outlive the job in @slot. */
void cg_editor_open (CgJobSlot *slot, CgModels *models);
