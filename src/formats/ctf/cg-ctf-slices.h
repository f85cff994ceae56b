/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Cuts a trace into slices of time, which decoders can work on side by side however few streams are
 * busy.
 *
 * Babeltrace reads only whole files. So a temporary folder stands in for the trace: it has a link
 * to the metadata, and for each stream a link to a file descriptor. Each decoder puts the packets
 * of its slice behind those descriptors, and so the same folder shows each of them a trace of its
 * own. */
#pragma once

#include "base/containers/cg-vec.h"
#include "formats/ctf/cg-ctf-folder.h"

typedef struct
{
  char *folder;           /* the stand-in, or NULL if the trace is not sliced */
  CG_VEC (guint64) edges; /* the clock's values at which the slices after the first begin */
} CgCtfSlices;

/* Only one large trace whose streams are all whole and laid out by LTTng is sliced. The caller
 * clears the result, which removes the folder. */
CgCtfSlices cg_ctf_slices_plan (const CgCtfTraces *traces, guint n_decoders,
                                GCancellable *cancellable);
void cg_ctf_slices_clear (CgCtfSlices *slices);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgCtfSlices, cg_ctf_slices_clear)
