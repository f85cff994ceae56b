/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the CTF traces in a folder: it and the folders below it that have CTF metadata. Links to
 * folders are not followed. */
#pragma once

#include "base/cg-text.h"

typedef struct
{
  GPtrArray *paths; /* absolute and sorted */
  guint64 n_bytes;  /* of the files in them */
  gboolean has_version_2;
  guint n_streams; /* the files that are neither empty nor metadata */
} CgCtfTraces;

/* Whether a file that starts with @head is the metadata of a trace. */
gboolean cg_ctf_is_metadata (CgText head);

/* FALSE if a short search shows that there is no trace. */
gboolean cg_ctf_folder_may_hold_trace (const char *path);

/* Those found so far, if it is cancelled. */
CgCtfTraces cg_ctf_folder_find_traces (const char *path, GCancellable *cancellable);

void cg_ctf_traces_clear (CgCtfTraces *traces);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgCtfTraces, cg_ctf_traces_clear)
