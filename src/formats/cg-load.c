/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/cg-load.h"

#include "base/io/cg-file-time.h"
#include "formats/cg-format-table.h"
#include "formats/common/cg-format.h"
#include "formats/common/cg-pause.h"

#include <sys/stat.h>

/* A reader with what it borrows. It stays at one address, since a paused format points to it. */
typedef struct
{
  CgReader reader;
  char *path;
  CgBinarySearch binaries;
  const CgFormat *format; /* NULL until it has been told */
} Load;

struct _CgBookmark
{
  Load *paused; /* A load takes this out while it runs, so two loads never share it. */
};

static void
load_free (Load *load)
{
  g_clear_pointer (&load->reader.pause, cg_pause_free);
  cg_reader_clear (&load->reader);
  cg_binary_search_clear (&load->binaries);
  g_free (load->path);
  g_free (load);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Load, load_free)

static Load *
load_new (const char *path, const CgBinarySearch *binaries)
{
  Load *load = g_new0 (Load, 1);

  load->reader.path = load->path = g_strdup (path);
  if (binaries != NULL)
    {
      cg_binary_search_copy (&load->binaries, binaries);
      load->binaries.working_folder = binaries->working_folder;
    }
  load->reader.binaries = &load->binaries;
  load->reader.formats = cg_formats;
  return load;
}

CgBookmark *
cg_bookmark_new (void)
{
  return g_atomic_rc_box_new0 (CgBookmark);
}

CgBookmark *
cg_bookmark_ref (CgBookmark *bookmark)
{
  return g_atomic_rc_box_acquire (bookmark);
}

static void
bookmark_clear (gpointer bookmark)
{
  g_clear_pointer (&((CgBookmark *) bookmark)->paused, load_free);
}

void
cg_bookmark_unref (CgBookmark *bookmark)
{
  g_atomic_rc_box_release_full (bookmark, bookmark_clear);
}

/* Puts @load, which may be NULL, into the bookmark, and returns what was there. */
static Load *
swap_paused (CgBookmark *bookmark, Load *load)
{
  return g_atomic_pointer_exchange (&bookmark->paused, load);
}

/* Returns the paused load if it is of this file, and the file has only been appended to. */
static Load *
take_paused (CgBookmark *bookmark, const char *path)
{
  g_autoptr (Load) load = bookmark != NULL ? swap_paused (bookmark, NULL) : NULL;

  if (load != NULL && g_str_equal (load->path, path)
      && cg_file_stamp_compare (&load->reader.stamp, path) == CG_FILE_GROWN)
    return g_steal_pointer (&load);
  return NULL;
}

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

static gboolean
begin_profile (Load *load, GError **error)
{
  CgReader *reader = &load->reader;

  load->format = reader->input != NULL ? cg_format_detect (reader->input, error)
                                       : cg_format_detect_folder (reader->path, error);
  if (load->format == NULL)
    {
      blame_cut (reader, error);
      return FALSE;
    }
  reader->builder = cg_builder_new ();
  cg_builder_set_origin (reader->builder, reader->path, load->format->name,
                         _ (load->format->title));
  cg_builder_set_presets (reader->builder, load->format->presets);
  return TRUE;
}

static CgProfile *
detect_and_read (Load *load, const CgReadOptions *options, const char *name, GError **error)
{
  CgReader *reader = &load->reader;
  g_autoptr (GError) reader_error = NULL;
  gboolean is_read;
  struct stat info;

  if (reader->pause != NULL)
    cg_pause_resume (reader);
  else if (!begin_profile (load, error))
    return NULL;
  is_read = load->format->read (reader, &reader_error);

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
  cg_builder_set_stamp (reader->builder, &reader->stamp);
  add_recorder_knowledge (reader, options);
  cg_reader_flush_warnings (reader, name);
  if (stat (reader->path, &info) == 0)
    cg_builder_note_date (reader->builder, cg_file_time (&info), FALSE);
  return cg_builder_finish (reader->builder, error);
}

/* Sniffers and the wire reader are given no cancellable, and heed the thread's current one. */
static CgProfile *
run_reader (Load *load, const CgReadOptions *options, const char *name, GError **error)
{
  CgProfile *profile;

  g_cancellable_push_current (load->reader.cancellable);
  profile = detect_and_read (load, options, name, error);
  g_cancellable_pop_current (load->reader.cancellable);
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

static CgProfile *
load_file (Load *load, const CgReadOptions *options, CgProgress *progress,
           GCancellable *cancellable, GError **error)
{
  const char *path = load->path;
  g_autofree char *name = g_strdup (options->name) ?: get_display_name (path);
  gboolean is_folder = !g_str_equal (path, "-") && g_file_test (path, G_FILE_TEST_IS_DIR);
  CgReader *reader = &load->reader;
  CgProfile *profile = NULL;
  CgMemoryWatch watch;

  reader->is_by_detail = options->is_by_detail;
  reader->is_followed = options->bookmark != NULL && !is_folder;
  reader->progress = progress;
  reader->stamp = cg_file_stamp_take (path);
  cg_memory_watch_begin (&watch, CG_MARGIN_TO_STOP, cancellable);
  reader->cancellable = watch.cancellable;
  if (!is_folder && reader->input == NULL)
    reader->input = cg_input_open (path, progress, reader->cancellable, error);
  if (is_folder || reader->input != NULL)
    profile = run_reader (load, options, name, error);
  return end_load (&watch, profile, name, error);
}

CgProfile *
cg_load_file (const char *path, const CgReadOptions *options, CgProgress *progress,
              GCancellable *cancellable, GError **error)
{
  CgReadOptions chosen = options != NULL ? *options : (CgReadOptions){ 0 };
  g_autoptr (Load) load = take_paused (chosen.bookmark, path) ?: load_new (path, chosen.binaries);
  CgProfile *profile = load_file (load, &chosen, progress, cancellable, error);

  if (load->reader.must_start_over)
    {
      g_clear_error (error);
      load_free (load);
      load = load_new (path, chosen.binaries);
      profile = load_file (load, &chosen, progress, cancellable, error);
    }
  if (profile != NULL && chosen.bookmark != NULL && load->reader.pause != NULL)
    load = swap_paused (chosen.bookmark, load);
  return profile;
}

CgProfile *
cg_load_bytes (const char *path, GBytes *bytes, GError **error)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (bytes);
  g_autoptr (Load) load = load_new (path, NULL);
  CgMemoryWatch watch;

  cg_memory_watch_begin (&watch, CG_MARGIN_TO_STOP, NULL);
  load->reader.cancellable = watch.cancellable;
  load->reader.input = cg_input_new (stream, NULL, watch.cancellable);
  return end_load (&watch, run_reader (load, &(CgReadOptions){ 0 }, path, error), path, error);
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
