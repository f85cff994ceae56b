/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Babeltrace refuses a whole trace if one stream ends inside a packet, as on a full disk. This
 * makes a stand-in for such traces in a temporary folder: links to the whole files, and the whole
 * packets of the others. */
#pragma once

#include "formats/ctf/cg-ctf-folder.h"

typedef struct
{
  CgCtfTraces traces;
  GPtrArray *made; /* all that is to be removed, folders before their files */
} CgCtfTrimmed;

/* @trimmed begins zeroed. FALSE if no stream is cut off, or the copy cannot be made. */
gboolean cg_ctf_trim (CgCtfTrimmed *trimmed, const CgCtfTraces *traces, GCancellable *cancellable);
void cg_ctf_trimmed_clear (CgCtfTrimmed *trimmed);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgCtfTrimmed, cg_ctf_trimmed_clear)
