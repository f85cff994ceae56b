/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Text or bytes on their way to a stream. A writer appends to `buffer` and calls
 * cg_output_pass() now and then; the first error ends all writing, and cg_output_finish()
 * reports it. One thread uses an output, and clears it when it is done. */
#pragma once

#include "base/cg-base.h"

typedef struct
{
  GString *buffer;
  GOutputStream *stream;
  GCancellable *cancellable;
  GError *error;
} CgOutput;

/* The output borrows @stream and @cancellable, so both must outlive it. */
void cg_output_init (CgOutput *output, GOutputStream *stream, GCancellable *cancellable);
void cg_output_clear (CgOutput *output);

/* Writes the buffer if it is full. Returns FALSE once the output has an error, which tells the
 * writer to stop. */
gboolean cg_output_pass (CgOutput *output);

/* Writes what is left, without closing the stream. Returns FALSE and hands over the output's
 * first error if there was one. */
gboolean cg_output_finish (CgOutput *output, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgOutput, cg_output_clear)
