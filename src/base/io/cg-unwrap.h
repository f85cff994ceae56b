/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads a stream with its wrappers taken off: gzip, zstd, UTF-16 and a byte order mark, each told
 * by its first bytes. One thread at a time may use it. */
#pragma once

#include "base/cg-progress.h"

typedef struct _CgUnwrap CgUnwrap;

CgUnwrap *cg_unwrap_new (GInputStream *stream, CgProgress *progress, GCancellable *cancellable);
void cg_unwrap_free (CgUnwrap *unwrap);

/* Returns the number of bytes read, which is 0 only at the end, or -1. */
gssize cg_unwrap_read (CgUnwrap *unwrap, char *buffer, gsize size, GError **error);

/* After the end: whether a wrapper stopped in the middle of its data. */
gboolean cg_unwrap_is_cut (const CgUnwrap *unwrap);

/* After the end: whether bytes that follow gzip data were left out. */
gboolean cg_unwrap_has_trailing_bytes (const CgUnwrap *unwrap);

/* After the first read: whether there is any wrapper. */
gboolean cg_unwrap_is_wrapped (const CgUnwrap *unwrap);
