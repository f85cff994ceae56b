/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Talks to another program. Any thread may call this. */
#pragma once

#include "base/cg-base.h"

/* A flag for every helper program. Without it GLib forks, which holds up all threads while the
 * tables of a large profile's pages are copied, and slows the next write to each page. Callgrove's
 * own descriptors are closed on exec either way. */
#define CG_SUBPROCESS_WITHOUT_FORK G_SUBPROCESS_FLAGS_INHERIT_FDS

/* As g_subprocess_communicate_utf8(), but a failure or a cancel also ends the program. */
gboolean cg_subprocess_communicate (GSubprocess *subprocess, const char *input,
                                    GCancellable *cancellable, char **output, char **complaint,
                                    GError **error);
