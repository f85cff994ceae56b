/* Opens a source file in the user's editor. */
#pragma once

#include <gtk/gtk.h>

/* The words of @command, with %f as the file and %l as the line; the file is added if %f is
 * missing. No shell sees them, so a name stays one word whatever it holds. */
GStrv cg_editor_make_arguments (const char *command, const char *path, guint line, GError **error);

/* @path is absolute. Without a command in the preferences, the system's text editor opens it. */
gboolean cg_editor_open (const char *path, guint line, GError **error);
