/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Babeltrace refuses a whole trace if one stream ends inside a packet, as on a full disk. This
 * makes a stand-in for such traces in a temporary folder: links to the whole files, and the whole
 * packets of the others. */
#pragma once

#include "formats/ctf/cg-ctf-folder.h"

/* @trimmed begins zeroed, and clearing it removes the stand-in. FALSE if no stream is cut off, or
 * the copy cannot be made. */
gboolean cg_ctf_trim (CgCtfTraces *trimmed, const CgCtfTraces *traces, GCancellable *cancellable);
