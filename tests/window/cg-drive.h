/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Drives the real window in process, for the tests and the benchmark. */
#pragma once

#include "app/widgets/table/cg-cell.h"
#include "app/widgets/table/cg-table.h"
#include "app/window/cg-window.h"

#define CG_PATHS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* A new window on screen. The first call starts the application. */
CgWindow *cg_drive_new_window (void);

/* The same, for a load that has begun. */
CgWindow *cg_drive_new_window_for (CgPipeline *pipeline);

/* A new window with these files open. @base may be NULL. */
CgWindow *cg_drive_open (const char *path, const char *base);

/* Closes the window, and asserts that it and its state are freed. */
void cg_drive_close (CgWindow *window);

/* One turn of the main loop, in a wait that began at @start. It fails if that is long ago. */
void cg_drive_iterate (gint64 start);

/* Runs the main loop until no job is left and the window has nothing more to draw. */
void cg_drive_settle (void);

/* Runs the main loop until one more frame has been painted. */
void cg_drive_paint (gpointer window);

/* Activates a detailed action such as "win.show::source", and settles. */
void cg_drive_act (gpointer window, const char *detailed_action);

/* The widget of a type on screen that comes @index-th, or NULL. */
gpointer cg_drive_find (gpointer top, GType type, guint index);

/* The first label on screen whose text matches a glob, or NULL. */
GtkWidget *cg_drive_find_label (gpointer top, const char *pattern);

/* Activates the row, card or button that holds such a label, and settles. */
void cg_drive_assert_shows (gpointer top, const char *pattern, const char *place);
void cg_drive_press (gpointer top, const char *pattern);

/* Gives @widget the focus unless that is inside it already, sends a key, and settles. Something
 * must handle the key. */
void cg_drive_key (gpointer widget, guint key, GdkModifierType modifiers);

/* Sends a key as GTK would: down from the window to the widget that has the focus, and up again,
 * through each key controller and shortcut on the way. Returns whether one of them handled it. It
 * does not run the main loop, so the jobs that the key starts are still to be delivered. */
gboolean cg_drive_send_key (gpointer window, guint key, GdkModifierType modifiers);

/* The controller of a type on a widget; it is only lent. */
gpointer cg_drive_get_controller (gpointer widget, GType type);

/* The toplevel of a type that is on screen, or NULL. */
gpointer cg_drive_find_dialog (GType type);

/* Answers the file chooser that is open, and settles. */
void cg_drive_choose (const char *path);

/* Of the @index-th table on screen. */
GtkColumnView *cg_drive_get_view (gpointer top, guint index);

/* Selects a row of the first table on screen, and settles. */
void cg_drive_select_row (gpointer top, guint position);

/* The text that the application last copied. */
char *cg_drive_dup_clipboard (gpointer widget);

/* The cells of the @index-th table on screen, as lines of "NAME COST" that are indented by depth. A
 * long table has cells for only the 205 rows around those in view. */
char *cg_drive_dump_table (gpointer top, guint index);

/* GTK's widgets for the rows of that table, from the top down. The array holds no references. */
GPtrArray *cg_drive_list_rows (gpointer top, guint index);

/* The @index-th cell of a row's widget, or NULL past the last. */
CgCell *cg_drive_get_cell (GtkWidget *row, guint index);

/* The short name of the selected function. */
char *cg_drive_dup_selection (CgWindow *window);
