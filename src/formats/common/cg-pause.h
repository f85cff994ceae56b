/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Lets a format read only what is new in a growing file.
 *
 * At or near the end of the file, the format pauses: it hands over its state, which is put aside
 * with the builder, the warnings and the place in the input. It then finishes the profile with
 * copies of those. Once the file has grown, the format is asked to read again, finds the originals
 * back in the reader, and takes its state. Only the thread that reads may call these. */
#pragma once

#include "formats/common/cg-reader.h"

/* cg_pause_is_due() stops this far from the end, which is more than nearly any record takes. */
#define CG_PAUSE_TAIL (32 << 10)
/* A format that uses it must look no further than this beyond the record that it reads. */
#define CG_PAUSE_MARGIN 256

/* For a format that cannot tell a whole record from the start of one without reading it. It asks
 * before each record, and so pauses while nothing that it has read can depend on where the file
 * ends. A file whose last record is longer than the tail gets no pause, and nor does a short one.
 */
static inline gboolean
cg_pause_is_due (CgReader *reader)
{
  return G_UNLIKELY (reader->is_followed) && reader->pause == NULL
         && !cg_input_need (reader->input, CG_PAUSE_TAIL)
         && cg_input_available (reader->input) >= CG_PAUSE_MARGIN
         && cg_input_get_offset (reader->input) > 0;
}

/* Takes @state, which must stay as it is from now on. The input must be drained. Afterwards the
 * reader has another `builder`. */
void cg_pause_begin (CgReader *reader, gpointer state, GDestroyNotify free_state);

/* Returns the state that the format has paused with, or NULL if it is to start from the top. */
gpointer cg_pause_take_state (CgReader *reader);

/* For a format that has gone on, and finds that what is new changes the meaning of what it had read
 * before. It returns this, and the loader reads the whole file again. */
gboolean cg_pause_start_over (CgReader *reader, GError **error);

/* For the loader: drops the copies, and lets the input go on under the reader's cancellable. */
void cg_pause_resume (CgReader *reader);
void cg_pause_free (CgPause *pause);
