/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads and decompresses a stream on a thread of its own, a few chunks ahead of its one consumer.
 */
#pragma once

#include "base/cg-progress.h"

#define CG_CHUNK_SIZE (256 << 10)
#define CG_CHUNK_HEADROOM (32 << 10) /* writable bytes before a chunk */
#define CG_CHUNK_PADDING 64          /* zero bytes after it */

typedef struct
{
  char *data;
  gsize size;
  gboolean is_last;
  gboolean is_cut;             /* the last only: a compressed stream ended early */
  gboolean has_trailing_bytes; /* the last only: what follows gzip data was left out */
  gboolean is_wrapped;         /* these are not the stream's own bytes */
  GError *error;               /* the last only: what came after these bytes */
} CgChunk;

typedef struct _CgReadAhead CgReadAhead;

CgReadAhead *cg_read_ahead_new (GInputStream *stream, CgProgress *progress,
                                GCancellable *cancellable);
void cg_read_ahead_free (CgReadAhead *ahead);

/* Waits for the next chunk; not to be called after the last. The chunk before it stays valid until
 * the next call, so that its tail can be carried over. */
const CgChunk *cg_read_ahead_next (CgReadAhead *ahead);
