/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The system headers that every file of the engine reads, compiled once to halve the build's time.
 * No file may rely on this one: the linter builds without it. */
#include "config.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>
