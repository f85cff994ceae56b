/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads and decompresses a stream on a thread of its own, a few chunks ahead of its one
 * consumer. One thread at a time may call these. The chunks belong to the CgReadAhead. */
#pragma once

#include "base/cg-progress.h"
#include "base/io/cg-scout.h"

#define CG_CHUNK_SIZE (256 << 10)
#define CG_CHUNK_HEADROOM (32 << 10) /* writable bytes before a chunk */
#define CG_CHUNK_PADDING 64          /* zero bytes after a chunk */

typedef struct
{
  char *data;
  gsize size;
  gboolean is_last;
  gboolean is_cut;             /* in the last chunk: a compressed stream ended early */
  gboolean has_trailing_bytes; /* in the last chunk: bytes after gzip data were ignored */
  gboolean is_wrapped;         /* The bytes were decompressed or converted. */
  GError *error;               /* in the last chunk: the failure that ended the read, or NULL */
  gboolean is_scouted;
  gpointer notes;
  gsize notes_size;
} CgChunk;

typedef struct _CgReadAhead CgReadAhead;

/* Takes a reference to @stream. @progress may be NULL, and must otherwise outlive the result. */
CgReadAhead *cg_read_ahead_new (GInputStream *stream, CgProgress *progress,
                                GCancellable *cancellable);
/* Stops the reading thread, and waits for it to end. */
void cg_read_ahead_free (CgReadAhead *ahead);

/* Waits for the next chunk and returns it. Do not call this again after the last chunk. The
 * previous chunk stays valid until the call after this one, so that its unread tail can be
 * copied over. */
const CgChunk *cg_read_ahead_next (CgReadAhead *ahead);

/* Has @scout take notes on the chunk that was taken last, which it returns, and on all later ones.
 * A chunk must have been taken. */
const CgChunk *cg_read_ahead_set_scout (CgReadAhead *ahead, CgScout scout);

/* After the last chunk was taken, goes on with a stream that has grown. The two arguments replace
 * those of cg_read_ahead_new(). */
void cg_read_ahead_resume (CgReadAhead *ahead, CgProgress *progress, GCancellable *cancellable);
