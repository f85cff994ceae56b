/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/io/cg-output.h"

#define BUFFER_SIZE (64 << 10)

void
cg_output_init (CgOutput *output, GOutputStream *stream, GCancellable *cancellable)
{
  *output = (CgOutput){ g_string_sized_new (BUFFER_SIZE), stream, cancellable };
}

void
cg_output_clear (CgOutput *output)
{
  g_string_free (output->buffer, TRUE);
  g_clear_error (&output->error);
}

static void
flush (CgOutput *output)
{
  if (output->error == NULL)
    g_output_stream_write_all (output->stream, output->buffer->str, output->buffer->len, NULL,
                               output->cancellable, &output->error);
  g_string_truncate (output->buffer, 0);
}

gboolean
cg_output_pass (CgOutput *output)
{
  if (output->buffer->len >= BUFFER_SIZE)
    flush (output);
  return output->error == NULL;
}

gboolean
cg_output_finish (CgOutput *output, GError **error)
{
  flush (output);
  if (output->error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&output->error));
  return FALSE;
}
