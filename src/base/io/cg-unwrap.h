/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads a stream with its wrappers taken off: gzip, zstd, UTF-16 and a byte order mark, each told
 * by its first bytes. One thread at a time may use it. */
#pragma once

#include "base/cg-progress.h"

typedef struct _CgUnwrap CgUnwrap;

/* Takes a reference to @stream. @progress may be NULL, and must otherwise outlive the result.
 * The caller frees the result. */
CgUnwrap *cg_unwrap_new (GInputStream *stream, CgProgress *progress, GCancellable *cancellable);
void cg_unwrap_free (CgUnwrap *unwrap);

/* Returns the number of bytes read, which is 0 only at the end. Returns -1 and sets @error on a
 * read error, damaged data or cancellation. */
gssize cg_unwrap_read (CgUnwrap *unwrap, char *buffer, gsize size, GError **error);

/* After the end was read, looks for more bytes in a stream that has grown. The two arguments
 * replace those of cg_unwrap_new(). */
void cg_unwrap_resume (CgUnwrap *unwrap, CgProgress *progress, GCancellable *cancellable);

/* Whether a wrapper stopped in the middle of its data. Ask only after the end was read. */
gboolean cg_unwrap_is_cut (const CgUnwrap *unwrap);

/* Whether bytes after the gzip data were ignored. Ask only after the end was read. */
gboolean cg_unwrap_has_trailing_bytes (const CgUnwrap *unwrap);

/* Whether the stream has any wrapper. Ask only after the first read. */
gboolean cg_unwrap_is_wrapped (const CgUnwrap *unwrap);
