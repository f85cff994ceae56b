/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Text or bytes on their way to a stream. A writer appends to `buffer` and calls cg_output_pass()
 * now and then; the first error ends all writing, and cg_output_finish() reports it. */
#pragma once

#include "base/cg-base.h"

typedef struct
{
  GString *buffer;
  GOutputStream *stream;
  GCancellable *cancellable;
  GError *error;
} CgOutput;

/* The stream and the cancellable must outlive it. */
void cg_output_init (CgOutput *output, GOutputStream *stream, GCancellable *cancellable);
void cg_output_clear (CgOutput *output);

/* Writes the buffer if it is full. FALSE once there is no point in going on. */
gboolean cg_output_pass (CgOutput *output);

/* Writes what is left. */
gboolean cg_output_finish (CgOutput *output, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgOutput, cg_output_clear)
