/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Spares older versions of GTK work at their start whose result is never used. The only means to
 * that are variables of the environment. Only the main thread calls these. */
#pragma once

#include <glib.h>

/* Sets the variables, unless the user has. Call it before any other thread exists. */
void cg_quick_start_prepare (void);

/* Starts GTK if a variable was set, and then removes them all, since programs that are recorded
 * from the window must not inherit them. Call it before the application is registered. */
void cg_quick_start_finish (void);
