/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/cg-load.h"

#include "base/io/cg-file-time.h"
#include "formats/cg-format-table.h"
#include "formats/common/cg-format.h"

#include <sys/stat.h>

static const CgBinarySearch usual_places;

/* What is left of compressed data that ends early may look empty, or like no profile at all. The
 * cut is the cause that the user needs to hear. */
static void
blame_cut (const CgReader *reader, GError **error)
{
  if (error == NULL || (*error)->domain != CG_ERROR || reader->input == NULL
      || !cg_input_is_cut (reader->input))
    return;
  g_clear_error (error);
  cg_fail (error, CG_ERROR_FAILED,
           _ ("the file is cut off, and too little of it is left to show anything"));
}

static void
add_recorder_knowledge (CgReader *reader, const CgReadOptions *options)
{
  if (options->command != NULL)
    cg_builder_set_command (reader->builder,
                            cg_builder_string (reader->builder, options->command, -1));
  if (options->failure != NULL)
    cg_reader_warn_of_loss (reader, 0, "%s", options->failure);
}

static CgProfile *
detect_and_read (CgReader *reader, const CgReadOptions *options, const char *name, GError **error)
{
  const CgFormat *format = reader->input != NULL ? cg_format_detect (reader->input, error)
                                                 : cg_format_detect_folder (reader->path, error);
  g_autoptr (GError) reader_error = NULL;
  gboolean is_read;
  struct stat info;

  if (format == NULL)
    {
      blame_cut (reader, error);
      return NULL;
    }

  reader->builder = cg_builder_new ();
  cg_builder_set_origin (reader->builder, reader->path, format->name, _ (format->title));
  cg_builder_set_stamp (reader->builder, &reader->stamp);
  cg_builder_set_presets (reader->builder, format->presets);
  reader->formats = cg_formats;
  is_read = format->read (reader, &reader_error);

  /* Whatever the reader made of an input that broke off, the break is the cause. */
  if (g_cancellable_set_error_if_cancelled (reader->cancellable, error)
      || (reader->input != NULL && !cg_input_check (reader->input, error)))
    return NULL;
  if (!is_read)
    {
      if (reader->input != NULL && cg_input_is_cut (reader->input))
        g_prefix_error (&reader_error, "%s: ", _ ("the file is cut off"));
      g_propagate_error (error, g_steal_pointer (&reader_error));
      return NULL;
    }
  if (reader->input != NULL && cg_input_is_cut (reader->input))
    cg_reader_warn_of_cut (reader);
  if (reader->input != NULL && cg_input_has_trailing_bytes (reader->input))
    cg_reader_warn (reader, _ ("the bytes that follow the gzip data were ignored"));
  add_recorder_knowledge (reader, options);
  cg_reader_flush_warnings (reader, name);
  if (stat (reader->path, &info) == 0)
    cg_builder_note_date (reader->builder, cg_file_time (&info), FALSE);
  return cg_builder_finish (reader->builder, error);
}

/* Sniffers and the wire reader are given no cancellable, and heed the thread's current one. */
static CgProfile *
run_reader (CgReader *reader, const CgReadOptions *options, const char *name, GError **error)
{
  CgProfile *profile;

  g_cancellable_push_current (reader->cancellable);
  profile = detect_and_read (reader, options ?: &(CgReadOptions){ 0 }, name, error);
  g_cancellable_pop_current (reader->cancellable);
  return profile;
}

static char *
get_display_name (const char *path)
{
  return g_str_equal (path, "-") ? g_strdup (_ ("standard input")) : g_filename_display_name (path);
}

/* Ends the watch that the load ran under, and puts the file's name before an error. */
static CgProfile *
end_load (CgMemoryWatch *watch, CgProfile *profile, const char *name, GError **error)
{
  if (!cg_memory_watch_end (watch, error))
    g_clear_pointer (&profile, cg_profile_unref);
  if (profile == NULL)
    g_prefix_error (error, "%s: ", name);
  return profile;
}

CgProfile *
cg_load_file (const char *path, const CgReadOptions *options, CgProgress *progress,
              GCancellable *cancellable, GError **error)
{
  g_auto (CgReader) reader = { .path = path,
                               .binaries = options != NULL && options->binaries != NULL
                                               ? options->binaries
                                               : &usual_places,
                               .is_by_detail = options != NULL && options->is_by_detail,
                               .progress = progress,
                               .stamp = cg_file_stamp_take (path) };
  g_autofree char *name =
      options != NULL && options->name != NULL ? g_strdup (options->name) : get_display_name (path);
  gboolean is_folder = !g_str_equal (path, "-") && g_file_test (path, G_FILE_TEST_IS_DIR);
  CgProfile *profile = NULL;
  CgMemoryWatch watch;

  cg_memory_watch_begin (&watch, cancellable);
  reader.cancellable = watch.cancellable;
  if (!is_folder)
    reader.input = cg_input_open (path, progress, reader.cancellable, error);
  if (is_folder || reader.input != NULL)
    profile = run_reader (&reader, options, name, error);
  return end_load (&watch, profile, name, error);
}

CgProfile *
cg_load_bytes (const char *path, GBytes *bytes, GError **error)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (bytes);
  g_auto (CgReader) reader = { .path = path, .binaries = &usual_places };
  CgMemoryWatch watch;

  cg_memory_watch_begin (&watch, NULL);
  reader.cancellable = watch.cancellable;
  reader.input = cg_input_new (stream, NULL, reader.cancellable);
  return end_load (&watch, run_reader (&reader, NULL, path, error), path, error);
}

guint64
cg_load_get_size (const char *path, GCancellable *cancellable)
{
  const CgFormat *format;
  struct stat info;

  if (g_str_equal (path, "-") || stat (path, &info) != 0)
    return 0;
  if (!S_ISDIR (info.st_mode))
    return S_ISREG (info.st_mode) ? info.st_size : 0;
  format = cg_format_detect_folder (path, NULL);
  return format != NULL && format->measure_folder != NULL
             ? format->measure_folder (path, cancellable)
             : 0;
}
