/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The recordings that the window has made. The latest few are kept in the user's data folder. Only
 * the main loop may call these. The caller frees what they return. */
#pragma once

#include "jobs/cg-recording.h"

#define CG_MAX_RECORDINGS 10

/* A path that is not in use, named after the program, the question and the time. */
char *cg_recordings_make_path (const CgRecordingOrder *order);

/* Their paths, the latest first. */
GPtrArray *cg_recordings_list (void);

/* Whether a file is one of them. */
gboolean cg_recordings_hold (const char *path);

/* Whether two files are among them, and of one program and question. */
gboolean cg_recordings_are_alike (const char *path, const char *other);

/* Removes the oldest beyond the limit, but for those that have notes of their own. */
void cg_recordings_prune (void);
