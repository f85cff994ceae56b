/* Puts an export into a file, without harm to one that is there already. */

#include "export/cg-export.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gstdio.h>
#include <unistd.h>

static gboolean
fail_with_errno (GError **error)
{
  return cg_fail (error, CG_ERROR_FAILED, "%s", g_strerror (errno));
}

static gboolean
was_read (const CgSubject *subject, const struct stat *target)
{
  for (CgSide side = CG_AFTER; side <= CG_BEFORE && subject->profiles[side] != NULL; side++)
    for (guint i = 0; i < subject->profiles[side]->paths->len; i++)
      {
        const char *path = subject->profiles[side]->paths->pdata[i];
        struct stat input;

        if ((g_str_equal (path, "-") ? fstat (STDIN_FILENO, &input) : stat (path, &input)) == 0
            && input.st_dev == target->st_dev && input.st_ino == target->st_ino)
          return TRUE;
      }
  return FALSE;
}

/* Whether an existing file was read, or lies in a folder that was. */
static gboolean
is_input (const CgSubject *subject, const char *path, const struct stat *file)
{
  g_autofree char *folder = realpath (path, NULL);
  struct stat status;

  for (char *slash; folder != NULL && (slash = strrchr (folder, '/')) != NULL;)
    {
      *slash = '\0';
      if (stat (folder, &status) == 0 && was_read (subject, &status))
        return TRUE;
    }
  return was_read (subject, file);
}

typedef struct
{
  const CgExportKind *kind; /* NULL for `bytes` */
  const CgExport *export;
  GBytes *bytes;
  GCancellable *cancellable;
} Content;

static gboolean
fill (const Content *content, int fd, const char *path, GError **error)
{
  g_autoptr (GOutputStream) stream = g_unix_output_stream_new (fd, FALSE);
  g_auto (CgOutput) output;

  cg_output_init (&output, stream, content->cancellable);
  if (content->kind == NULL)
    g_string_append_len (output.buffer, g_bytes_get_data (content->bytes, NULL),
                         g_bytes_get_size (content->bytes));
  else if (content->kind->write != NULL)
    content->kind->write (content->export, &output);
  else
    return content->kind->write_file (content->export, path, content->cancellable, error);
  return cg_output_finish (&output, error)
         && !g_cancellable_set_error_if_cancelled (content->cancellable, error);
}

/* A pipe or a device has nothing to spoil, and must not be replaced by a file. */
static gboolean
write_in_place (const Content *content, const char *path, GError **error)
{
  gboolean is_written;
  int fd;

  if (content->kind != NULL && content->kind->write == NULL)
    return cg_fail (error, CG_ERROR_FAILED, _ ("a database can be written only to a regular file"));
  fd = open (path, O_WRONLY | O_CLOEXEC);
  if (fd < 0)
    return fail_with_errno (error);
  is_written = fill (content, fd, path, error);
  close (fd);
  return is_written;
}

static gboolean
replace (const Content *content, const char *path, const struct stat *old, GError **error)
{
  g_autofree char *target = realpath (path, NULL) ?: g_strdup (path);
  g_autofree char *folder = g_path_get_dirname (target);
  g_autofree char *temporary = g_build_filename (folder, ".callgrove-XXXXXX", NULL);
  int fd = g_mkstemp_full (temporary, O_WRONLY | O_CLOEXEC,
                           old != NULL ? (old->st_mode & 0777) | 0600 : 0666);
  gboolean is_written;

  if (fd < 0)
    return fail_with_errno (error);
  is_written = fill (content, fd, temporary, error)
               && ((fsync (fd) == 0 && rename (temporary, target) == 0) || fail_with_errno (error));
  close (fd);
  if (!is_written)
    g_unlink (temporary);
  return is_written;
}

static gboolean
save (const Content *content, const CgSubject *subject, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  struct stat old;
  gboolean exists = stat (path, &old) == 0;
  gboolean is_saved;

  if (exists && S_ISREG (old.st_mode) && is_input (subject, path, &old))
    is_saved = cg_fail (error, CG_ERROR_FAILED,
                        _ ("this is the profile that was read; choose another name"));
  else if (exists && !S_ISREG (old.st_mode))
    is_saved = write_in_place (content, path, error);
  else if (exists && access (path, W_OK) != 0) /* which a rename would not heed */
    is_saved = fail_with_errno (error);
  else
    is_saved = replace (content, path, exists ? &old : NULL, error);
  if (!is_saved)
    g_prefix_error (error, "%s: ", name);
  return is_saved;
}

gboolean
cg_export_save (const CgExportKind *kind, const CgExport *export, const char *path,
                GCancellable *cancellable, GError **error)
{
  return save (&(Content){ kind, export, NULL, cancellable }, export->merged->subject, path, error);
}

gboolean
cg_export_save_bytes (const CgMerged *merged, GBytes *bytes, const char *path,
                      GCancellable *cancellable, GError **error)
{
  return save (&(Content){ NULL, NULL, bytes, cancellable }, merged->subject, path, error);
}
