/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/io/cg-input.h"

#include "base/cg-memory.h"
#include "base/containers/cg-vec.h"
#include "base/io/cg-read-ahead.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <unistd.h>

typedef struct
{
  CgInput public;
  CgReadAhead *ahead;
  GCancellable *cancellable;
  guint64 end_offset;
  char *spill; /* holds the window when the unread bytes exceed a chunk's headroom */
  gsize spill_size;
  gboolean is_spilled;
  gboolean is_drained;
  gboolean is_cut;
  gboolean has_trailing_bytes;
  gboolean is_wrapped;
  GError *error;
} Input;

CgInput *
cg_input_new (GInputStream *stream, CgProgress *progress, GCancellable *cancellable)
{
  static const char nothing[CG_CHUNK_PADDING];
  Input *self = g_new0 (Input, 1);

  self->public.pos = self->public.end = nothing;
  self->ahead = cg_read_ahead_new (stream, progress, cancellable);
  g_set_object (&self->cancellable, cancellable);
  return &self->public;
}

CgInput *
cg_input_open (const char *path, CgProgress *progress, GCancellable *cancellable, GError **error)
{
  gboolean is_stdin = g_str_equal (path, "-");
  int fd = is_stdin ? STDIN_FILENO : open (path, O_RDONLY | O_CLOEXEC);
  g_autoptr (GInputStream) stream = NULL;

  if (fd < 0)
    {
      cg_fail (error, CG_ERROR_FAILED, "%s", g_strerror (errno));
      return NULL;
    }
  stream = g_unix_input_stream_new (fd, !is_stdin);
  return cg_input_new (stream, progress, cancellable);
}

CgInput *
cg_input_open_at (const char *path, guint64 offset, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, error);

  if (stream == NULL
      || !g_seekable_seek (G_SEEKABLE (stream), offset, G_SEEK_SET, cancellable, error))
    return NULL;
  return cg_input_new (G_INPUT_STREAM (stream), NULL, cancellable);
}

void
cg_input_free (CgInput *input)
{
  Input *self = (Input *) input;

  cg_read_ahead_free (self->ahead);
  g_clear_object (&self->cancellable);
  g_clear_error (&self->error);
  g_free (self->spill);
  g_free (self);
}

void
cg_input_resume (CgInput *input, CgProgress *progress, GCancellable *cancellable)
{
  Input *self = (Input *) input;

  self->is_drained = FALSE;
  g_set_object (&self->cancellable, cancellable);
  cg_read_ahead_resume (self->ahead, progress, cancellable);
}

static gboolean
stop (Input *self, const char *cause)
{
  self->is_drained = TRUE;
  g_clear_error (&self->error);
  return cg_input_fail (&self->public, &self->error, "%s", cause);
}

static gboolean
append_to_spill (Input *self, const CgChunk *chunk)
{
  CgInput *input = &self->public;
  gsize n_unread = cg_input_available (input);
  gsize needed = n_unread + chunk->size + CG_CHUNK_PADDING;

  if (self->is_spilled && input->pos != self->spill)
    {
      input->pos = memmove (self->spill, input->pos, n_unread + CG_CHUNK_PADDING);
      input->end = input->pos + n_unread;
    }
  if (needed > self->spill_size)
    {
      char *larger = g_try_realloc (self->spill, needed + needed / 2);

      if (larger == NULL)
        return stop (self, _ ("there is not enough memory for a record this long"));
      self->spill = larger;
      self->spill_size = needed + needed / 2;
    }
  if (!self->is_spilled)
    memcpy (self->spill, input->pos, n_unread);
  memcpy (self->spill + n_unread, chunk->data, chunk->size + CG_CHUNK_PADDING);
  input->pos = self->spill;
  input->end = self->spill + n_unread + chunk->size;
  return TRUE;
}

gboolean
cg_input_fetch (CgInput *input)
{
  Input *self = (Input *) input;
  gsize n_unread = cg_input_available (input);
  const CgChunk *chunk;

  if (self->is_drained)
    return FALSE;
  if (n_unread > CG_MAX_WINDOW_SIZE)
    return stop (self, _ ("a record is longer than the limit of 1 GiB"));

  /* This stands for the memory that a reader allocates for the chunk outside bulk arrays. */
  cg_memory_announce (CG_CHUNK_SIZE, 1);
  chunk = cg_read_ahead_next (self->ahead);
  if (n_unread > CG_CHUNK_HEADROOM)
    {
      if (!append_to_spill (self, chunk))
        return FALSE;
    }
  else
    {
      input->pos = memcpy (chunk->data - n_unread, input->pos, n_unread);
      input->end = chunk->data + chunk->size;
    }
  input->notes = (CgText){ chunk->notes, chunk->notes_size };
  self->is_spilled = n_unread > CG_CHUNK_HEADROOM;
  self->end_offset += chunk->size;
  self->is_drained = chunk->is_last || g_cancellable_is_cancelled (self->cancellable);
  self->is_cut = chunk->is_cut;
  self->has_trailing_bytes = chunk->has_trailing_bytes;
  self->is_wrapped = chunk->is_wrapped;
  if (chunk->error != NULL)
    cg_fail (&self->error, CG_ERROR_FAILED, _ ("after byte %llu: %s"),
             (unsigned long long) self->end_offset, chunk->error->message);
  return chunk->size > 0;
}

void
cg_input_set_scout (CgInput *input, CgScout scout)
{
  const CgChunk *chunk = cg_read_ahead_set_scout (((Input *) input)->ahead, scout);

  input->notes = (CgText){ chunk->notes, chunk->notes_size };
}

gboolean
cg_input_skip (CgInput *input, guint64 size)
{
  while (size > cg_input_available (input))
    {
      size -= cg_input_available (input);
      input->pos = input->end;
      if (!cg_input_fetch (input))
        return FALSE;
    }
  input->pos += size;
  return TRUE;
}

GBytes *
cg_input_read_all (CgInput *input)
{
  CG_VEC (char) bytes = { 0 };

  while (!cg_input_at_end (input))
    {
      cg_vec_reserve (&bytes, bytes.len + cg_input_available (input));
      CG_ASSUME (bytes.data != NULL);
      memcpy (bytes.data + bytes.len, input->pos, cg_input_available (input));
      bytes.len += cg_input_available (input);
      input->pos = input->end;
    }
  return g_bytes_new_take (bytes.data, bytes.len);
}

/* Fetches until a newline is unread, and returns the one that @search finds. */
static inline const char *
need_newline (CgInput *input, void *(*search) (const void *, int, size_t))
{
  gsize n_searched = 0;

  for (;;)
    {
      const char *newline =
          search (input->pos + n_searched, '\n', cg_input_available (input) - n_searched);

      if (G_LIKELY (newline != NULL))
        return newline;
      n_searched = cg_input_available (input);
      if (n_searched > CG_MAX_LINE_LENGTH)
        {
          stop ((Input *) input, _ ("the next line is longer than the limit of 256 MiB"));
          input->pos = input->end;
        }
      if (!cg_input_fetch (input))
        return NULL;
    }
}

const char *
cg_input_need_lines (CgInput *input)
{
  const char *newline = need_newline (input, memrchr);

  return newline != NULL ? newline + 1 : NULL;
}

gboolean
cg_input_next_line (CgInput *input, CgText *line)
{
  const char *newline = need_newline (input, memchr);

  if (newline == NULL && input->pos == input->end)
    return FALSE;
  *line = cg_text_between (input->pos, newline != NULL ? newline : input->end);
  if (line->length > 0 && line->data[line->length - 1] == '\r')
    line->length--;
  input->pos = newline != NULL ? newline + 1 : input->end;
  input->line_is_unterminated = newline == NULL;
  input->line++;
  return TRUE;
}

guint64
cg_input_get_offset (const CgInput *input)
{
  return ((const Input *) input)->end_offset - cg_input_available (input);
}

char *
cg_input_describe_place (const CgInput *input)
{
  if (input->line > 0)
    return g_strdup_printf (_ ("line %llu"), (unsigned long long) input->line);
  return g_strdup_printf (_ ("byte %llu"), (unsigned long long) cg_input_get_offset (input));
}

gboolean
cg_input_fail (const CgInput *input, GError **error, const char *format, ...)
{
  g_autofree char *place = cg_input_describe_place (input);
  g_autofree char *cause = NULL;
  va_list args;

  va_start (args, format);
  cause = g_strdup_vprintf (format, args);
  va_end (args);
  return cg_fail (error, CG_ERROR_FAILED, "%s: %s", place, cause);
}

gboolean
cg_input_is_drained (const CgInput *input)
{
  return ((const Input *) input)->is_drained;
}

gboolean
cg_input_is_wrapped (const CgInput *input)
{
  return ((const Input *) input)->is_wrapped;
}

gboolean
cg_input_is_cut (const CgInput *input)
{
  return ((const Input *) input)->is_cut;
}

gboolean
cg_input_has_trailing_bytes (const CgInput *input)
{
  return ((const Input *) input)->has_trailing_bytes;
}

gboolean
cg_input_check (const CgInput *input, GError **error)
{
  const Input *self = (const Input *) input;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}
