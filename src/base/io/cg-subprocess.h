/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Talks to another program. Any thread may call this. */
#pragma once

#include "base/cg-base.h"

/* As g_subprocess_communicate_utf8(), but a failure or a cancel also ends the program. */
gboolean cg_subprocess_communicate (GSubprocess *subprocess, const char *input,
                                    GCancellable *cancellable, char **output, char **complaint,
                                    GError **error);
