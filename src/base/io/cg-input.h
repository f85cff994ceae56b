/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The bytes of one input, decompressed, as a window that a reader slides along. One thread uses it.
 *
 * The unread bytes are [pos, end). A reader takes bytes by moving `pos`. At least 64 zero bytes
 * follow `end`, so a scan stops there by itself and may load whole words. Any call that fetches
 * more moves the window, and with it ends the life of every pointer into it.
 *
 * A read error, a cancelled load and a passed limit all look like the end of the input. The loader
 * asks cg_input_check() afterwards, so a reader need not tell them apart. */
#pragma once

#include "base/cg-progress.h"
#include "base/cg-text.h"
#include "base/io/cg-scout.h"

#define CG_MAX_LINE_LENGTH (256 << 20)
#define CG_MAX_WINDOW_SIZE (1024 << 20)

typedef struct
{
  const char *pos;
  const char *end;
  /* The line that errors name. cg_input_next_line() counts it; a reader that splits lines itself
   * sets it. While it is 0, errors name the offset of `pos`. */
  guint64 line;
  gboolean line_is_unterminated; /* the line just read is the last, and has no newline */
  /* The scout's notes on the bytes that the last fetch added, which reach to `end`. A reader may
   * take notes off the front. */
  CgText notes;
} CgInput;

/* Opens a file, or standard input if @path is "-". Returns NULL on failure, with an error that
 * does not name the file. The caller frees the input. @progress may be NULL, and must otherwise
 * outlive the input. */
CgInput *cg_input_open (const char *path, CgProgress *progress, GCancellable *cancellable,
                        GError **error);
/* As cg_input_open(), but starts at @offset, from which offsets then count. It must be 0 for a file
 * that is compressed or recoded. */
CgInput *cg_input_open_at (const char *path, guint64 offset, GCancellable *cancellable,
                           GError **error);
/* As cg_input_open(), for a stream, to which it takes a reference. */
CgInput *cg_input_new (GInputStream *stream, CgProgress *progress, GCancellable *cancellable);
void cg_input_free (CgInput *input);

/* Lets a drained input go on with what has been appended to its file. cg_input_check() must have
 * passed. The two arguments replace those that it was opened with. */
void cg_input_resume (CgInput *input, CgProgress *progress, GCancellable *cancellable);

/* Keeps the unread bytes and adds more. Returns FALSE at the end of the input. */
gboolean cg_input_fetch (CgInput *input);

/* Has @scout fill `notes` from now on. There must have been a fetch. */
void cg_input_set_scout (CgInput *input, CgScout scout);

static inline gsize
cg_input_available (const CgInput *input)
{
  return input->end - input->pos;
}

/* Fetches until @size bytes are unread. FALSE if the input ends first. */
static inline gboolean
cg_input_need (CgInput *input, gsize size)
{
  while (G_UNLIKELY (cg_input_available (input) < size))
    if (!cg_input_fetch (input))
      return FALSE;
  return TRUE;
}

static inline gboolean
cg_input_at_end (CgInput *input)
{
  return !cg_input_need (input, 1);
}

/* Asks for the bytes that a reader at @at will soon need. Another core has just written them, and
 * they take long to come from there. */
CG_PREFETCHER void
cg_input_prefetch (const char *at)
{
  __builtin_prefetch (at + 2048, 0, 2);
}

/* Passes over @size bytes without holding them. FALSE if the input ends first. */
gboolean cg_input_skip (CgInput *input, guint64 size);

/* Takes all that is left, for a format that cannot be read from front to back. */
GBytes *cg_input_read_all (CgInput *input);

/* Takes one line, without its LF or CRLF, or returns FALSE at the end. @line points into the
 * window. The byte after it is never a digit, so cg_scan_decimal() is safe on it. */
gboolean cg_input_next_line (CgInput *input, CgText *line);

/* For readers that split lines themselves: fetches until a whole line is unread, and returns where
 * the last whole line ends, just after its newline. NULL at the end, where `pos` to `end` is a last
 * line without a newline, or nothing. It takes no bytes. */
const char *cg_input_need_lines (CgInput *input);

/* Returns the offset of `pos` in the decompressed bytes. */
guint64 cg_input_get_offset (const CgInput *input);

/* Returns "line 12" or "byte 3456", translated. The caller frees it. */
char *cg_input_describe_place (const CgInput *input);

/* Sets @error to the place and the cause, and returns FALSE. The loader adds the file's name. */
gboolean cg_input_fail (const CgInput *input, GError **error, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Whether `end` is the end of the input. */
gboolean cg_input_is_drained (const CgInput *input);

/* Whether the bytes came out of gzip, zstd or UTF-16. */
gboolean cg_input_is_wrapped (const CgInput *input);

/* Whether a compressed stream ended early. This is known only once the input is drained. */
gboolean cg_input_is_cut (const CgInput *input);

/* Whether bytes after the gzip data were ignored. This is known only once the input is drained. */
gboolean cg_input_has_trailing_bytes (const CgInput *input);

/* Returns FALSE and sets @error if the input stopped early because of a read error, a limit or a
 * cancellation. */
gboolean cg_input_check (const CgInput *input, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgInput, cg_input_free)
