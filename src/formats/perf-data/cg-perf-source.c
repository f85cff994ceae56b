/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-source.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define MAGIC_SIZE 8

gboolean
cg_perf_source_has_magic (CgText head)
{
  return cg_text_has_prefix (head, "PERFILE2") || cg_text_has_prefix (head, "2ELIFREP");
}

gboolean
cg_perf_source_is_folder (const char *path)
{
  g_autofree char *data = g_build_filename (path, "data", NULL);
  g_autoptr (CgInput) input =
      g_file_test (data, G_FILE_TEST_IS_REGULAR) ? cg_input_open (data, NULL, NULL, NULL) : NULL;

  return input != NULL && cg_input_need (input, MAGIC_SIZE)
         && cg_perf_source_has_magic ((CgText){ input->pos, MAGIC_SIZE });
}

/* The paths of "data.0" and so on, in natural order. */
static GPtrArray *
list_parts (const char *folder)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  while (TRUE)
    {
      g_autofree char *path = g_strdup_printf ("%s/data.%u", folder, paths->len);

      if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return paths;
      g_ptr_array_add (paths, g_steal_pointer (&path));
    }
}

guint64
cg_perf_source_measure_folder (const char *path, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) paths = list_parts (path);
  guint64 size = 0;
  GStatBuf info;

  g_ptr_array_add (paths, g_build_filename (path, "data", NULL));
  for (guint i = 0; i < paths->len; i++)
    size += g_stat (paths->pdata[i], &info) == 0 ? info.st_size : 0;
  return size;
}

static void
add_stream (CgPerfSource *self, CgInput *input, guint64 size)
{
  g_ptr_array_add (self->streams, cg_perf_stream_new (input, size, self->header.is_big_endian));
}

static CgInput *
open_input (CgPerfSource *self, CgReader *reader, const char *path, GError **error)
{
  CgInput *input = cg_input_open (path, reader->progress, reader->cancellable, error);

  if (input != NULL)
    g_ptr_array_add (self->inputs, input);
  return input;
}

/* The names of the events follow the records, so a stream that cannot seek is copied first. The
 * copy has no name, and goes away however the process ends. */
static GInputStream *
copy_to_temporary_file (CgReader *reader, CgInput *input, GError **error)
{
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp ("callgrove-XXXXXX.perf.data", &path, error);
  g_autoptr (GInputStream) copy = fd >= 0 ? g_unix_input_stream_new (fd, TRUE) : NULL;
  g_autoptr (GOutputStream) output = fd >= 0 ? g_unix_output_stream_new (fd, FALSE) : NULL;
  gboolean is_written = fd >= 0;

  if (is_written)
    g_unlink (path);
  for (; is_written && !cg_input_at_end (input); input->pos = input->end)
    is_written = g_output_stream_write_all (output, input->pos, cg_input_available (input), NULL,
                                            reader->cancellable, error);
  if (!is_written)
    {
      g_prefix_error (error, "%s: ", _ ("a temporary copy could not be written"));
      return NULL;
    }
  lseek (fd, 0, SEEK_SET);
  return g_steal_pointer (&copy);
}

/* @path is NULL unless the input is a regular file. */
static gboolean
open_file_form (CgPerfSource *self, CgReader *reader, CgInput *input, const char *path,
                GError **error)
{
  int fd = path != NULL && !cg_input_is_wrapped (input) ? open (path, O_RDONLY | O_CLOEXEC) : -1;
  g_autoptr (GInputStream) file =
      fd >= 0 ? g_unix_input_stream_new (fd, TRUE) : copy_to_temporary_file (reader, input, error);

  if (file == NULL
      || !cg_perf_header_read_file (&self->header,
                                    g_unix_input_stream_get_fd (G_UNIX_INPUT_STREAM (file)), error))
    return FALSE;
  if (fd < 0)
    {
      input = cg_input_new (file, NULL, reader->cancellable);
      g_ptr_array_add (self->inputs, input);
    }
  self->header.is_cut |= !cg_input_skip (input, self->header.records_offset);
  add_stream (self, input, self->header.records_size);
  return TRUE;
}

static gboolean
open_parts (CgPerfSource *self, CgReader *reader, const char *data_path, GError **error)
{
  g_autofree char *folder = data_path != NULL ? g_path_get_dirname (data_path) : NULL;
  g_autoptr (GPtrArray) paths = folder != NULL ? list_parts (folder) : g_ptr_array_new ();

  if (paths->len == 0)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("the samples are in the files “data.0” and so on, which are missing; open "
                       "the whole folder that perf wrote"));
  for (guint i = 0; i < paths->len; i++)
    {
      CgInput *input = open_input (self, reader, paths->pdata[i], error);

      if (input == NULL)
        return FALSE;
      add_stream (self, input, 0);
    }
  return TRUE;
}

gboolean
cg_perf_source_open (CgPerfSource *self, CgReader *reader, GError **error)
{
  g_autofree char *path = reader->input != NULL ? g_strdup (reader->path)
                                                : g_build_filename (reader->path, "data", NULL);
  CgInput *input;
  CgPerfCursor size;
  GStatBuf info;

  self->streams = g_ptr_array_new_with_free_func ((GDestroyNotify) cg_perf_stream_free);
  self->inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) cg_input_free);
  input = reader->input != NULL ? reader->input : open_input (self, reader, path, error);
  if (input == NULL)
    return FALSE;
  if (!cg_input_need (input, CG_PERF_PIPE_HEADER_SIZE))
    return cg_fail (error, CG_ERROR_FAILED, _ ("the file is cut off inside its header"));
  if (g_str_equal (path, "-") || g_stat (path, &info) != 0 || !S_ISREG (info.st_mode))
    g_clear_pointer (&path, g_free);
  cg_perf_header_init (&self->header, input->pos[0] == '2');
  self->header.recorded_at = path != NULL ? info.st_mtime : g_get_real_time () / G_USEC_PER_SEC;

  size = cg_perf_cursor (input->pos + MAGIC_SIZE, 8, self->header.is_big_endian);
  if (cg_perf_take_u64 (&size) == CG_PERF_PIPE_HEADER_SIZE)
    {
      input->pos += CG_PERF_PIPE_HEADER_SIZE;
      add_stream (self, input, 0);
      return TRUE;
    }
  return open_file_form (self, reader, input, path, error)
         && (!self->header.has_more_files || open_parts (self, reader, path, error));
}

gboolean
cg_perf_source_check (const CgPerfSource *self, GError **error)
{
  for (guint i = 0; i < self->inputs->len; i++)
    if (!cg_input_check (self->inputs->pdata[i], error))
      return FALSE;
  return TRUE;
}

gboolean
cg_perf_source_is_open_ended (const CgPerfSource *self)
{
  return self->inputs->len == 0 && self->header.records_size == 0;
}

gboolean
cg_perf_source_renew (CgPerfSource *self, const CgReader *reader)
{
  g_auto (CgPerfHeader) header = { 0 };
  gboolean is_unfinished;
  int fd;

  self->header.recorded_at = reader->stamp.modified_at / G_USEC_PER_SEC;
  if (self->header.records_offset == 0) /* The form for pipes has no header to fill in. */
    return TRUE;
  fd = open (reader->path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return FALSE;
  cg_perf_header_init (&header, self->header.is_big_endian);
  is_unfinished = cg_perf_header_read_file (&header, fd, NULL) && header.records_size == 0;
  close (fd);
  return is_unfinished;
}

void
cg_perf_source_clear (CgPerfSource *self)
{
  g_clear_pointer (&self->streams, g_ptr_array_unref);
  g_clear_pointer (&self->inputs, g_ptr_array_unref);
  cg_perf_header_clear (&self->header);
}
