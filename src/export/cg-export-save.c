/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Puts an export into a file, without harm to one that is there already. */

#include "base/cg-sandbox.h"
#include "export/cg-export.h"
#include "export/cg-temporary-file.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gstdio.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

/* The most symbolic links to follow, which is as many as Linux follows in one path. */
#define MAX_LINKS 40

static gboolean
fail_with_errno (GError **error)
{
  return cg_fail (error, CG_ERROR_FAILED, "%s", g_strerror (errno));
}

static gboolean
is_same_file (const char *path, const struct stat *file)
{
  struct stat other;

  return (g_str_equal (path, "-") ? fstat (STDIN_FILENO, &other) : stat (path, &other)) == 0
         && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static gboolean
was_read (const CgProfileSet *profile_set, const struct stat *target)
{
  for (CgSide side = CG_AFTER; side <= CG_BEFORE && profile_set->profiles[side] != NULL; side++)
    for (guint i = 0; i < profile_set->profiles[side]->paths->len; i++)
      if (is_same_file (profile_set->profiles[side]->paths->pdata[i], target))
        return TRUE;
  return FALSE;
}

/* Whether an existing file was read, or lies in a folder that was. */
static gboolean
is_input (const CgProfileSet *profile_set, const char *path, const struct stat *file)
{
  g_autofree char *folder = realpath (path, NULL);
  struct stat status;

  for (char *slash; folder != NULL && (slash = strrchr (folder, '/')) != NULL;)
    {
      *slash = '\0';
      if (stat (folder, &status) == 0 && was_read (profile_set, &status))
        return TRUE;
    }
  return was_read (profile_set, file);
}

/* Whether @file is a program, library or source file that the profile names. A profile names
 * thousands of files, so only those with the same base name are looked up on disk. */
static gboolean
was_profiled (const CgProfileSet *profile_set, const char *path, const struct stat *file)
{
  const char *name = cg_path_get_base (path);

  for (gsize i = 0; i < profile_set->functions.len; i++)
    {
      const char *named[] = { profile_set->functions.data[i].module,
                              profile_set->functions.data[i].file };

      for (gsize k = 0; k < G_N_ELEMENTS (named); k++)
        if (named[k] != NULL && g_str_equal (cg_path_get_base (named[k]), name)
            && is_same_file (named[k], file))
          return TRUE;
    }
  return FALSE;
}

typedef struct
{
  const CgExportKind *kind; /* NULL for `bytes` */
  const CgExport *export;
  GBytes *bytes;
  GCancellable *cancellable;
} Content;

/* SQLite opens a file in a way that the portal refuses, so in a sandbox the database is made in the
 * temporary folder and then copied. */
static gboolean
copy_database (const Content *content, GOutputStream *stream, GError **error)
{
  g_auto (CgTemporaryFile) draft;
  g_autoptr (GFile) file = NULL;
  g_autoptr (GFileInputStream) database = NULL;

  if (!cg_temporary_file_open (&draft, g_get_tmp_dir (), 0600))
    return fail_with_errno (error);
  if (!content->kind->write_file (content->export, draft.path, content->cancellable, error))
    return FALSE;
  file = g_file_new_for_path (draft.path);
  database = g_file_read (file, content->cancellable, error);
  return database != NULL
         && g_output_stream_splice (stream, G_INPUT_STREAM (database), G_OUTPUT_STREAM_SPLICE_NONE,
                                    content->cancellable, error)
                >= 0;
}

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
  else if (cg_is_sandboxed ())
    return copy_database (content, stream, error);
  else
    return content->kind->write_file (content->export, path, content->cancellable, error);
  return cg_output_finish (&output, error)
         && !g_cancellable_set_error_if_cancelled (content->cancellable, error);
}

/* The links in /proc stand for files that a process has open, whatever names they show. */
static gboolean
is_open_file (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  struct statfs system;

  return statfs (folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/* Where a chain of links ends, even if nothing is there yet. */
static char *
follow_links (const char *path)
{
  char *target = g_strdup (path);

  for (guint i = 0; i < MAX_LINKS && !is_open_file (target); i++)
    {
      g_autofree char *link = g_file_read_link (target, NULL);
      g_autofree char *folder = g_path_get_dirname (target);

      if (link == NULL)
        break;
      g_free (target);
      target = g_path_is_absolute (link) ? g_strdup (link) : g_build_filename (folder, link, NULL);
    }
  return target;
}

/* If @path names one of this process's descriptors, that is duplicated, because opening it anew
 * would lose its position in the file. */
static int
open_in_place (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  struct stat status;
  guint64 fd;

  if (stat (folder, &status) == 0 && is_same_file ("/proc/self/fd", &status)
      && g_ascii_string_to_unsigned (cg_path_get_base (path), 10, 0, G_MAXINT, &fd, NULL))
    return fcntl (fd, F_DUPFD_CLOEXEC, 0);
  return open (path, O_WRONLY | O_APPEND | O_CLOEXEC);
}

static gboolean
is_database (const Content *content)
{
  return content->kind != NULL && content->kind->write == NULL;
}

/* A pipe, a device or an open file such as /dev/stdout must not be replaced by a new file. */
static gboolean
write_in_place (const Content *content, const char *path, GError **error)
{
  gboolean is_written;
  int fd;

  if (is_database (content))
    return cg_fail (error, CG_ERROR_FAILED, _ ("a database can be written only to a regular file"));
  fd = open_in_place (path);
  if (fd < 0)
    return fail_with_errno (error);
  is_written = fill (content, fd, path, error);
  close (fd);
  return is_written;
}

/* If the old database's logs stayed, SQLite would apply them to the new database. */
static gboolean
remove_database_logs (const char *path, GError **error)
{
  static const char *const suffixes[] = { "-wal", "-shm", "-journal" };

  for (guint i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      g_autofree char *log = g_strconcat (path, suffixes[i], NULL);

      if (g_unlink (log) != 0 && errno != ENOENT && errno != ENAMETOOLONG)
        return fail_with_errno (error);
    }
  return TRUE;
}

static gboolean
replace (const Content *content, const char *path, const struct stat *old, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_auto (CgTemporaryFile) file;

  if (!cg_temporary_file_open (&file, folder, old != NULL ? (old->st_mode & 0777) | 0600 : 0666))
    return fail_with_errno (error);
  return fill (content, file.fd, file.path, error)
         && (fsync (file.fd) == 0 || fail_with_errno (error))
         && (!is_database (content) || remove_database_logs (path, error))
         && (rename (file.path, path) == 0 || fail_with_errno (error));
}

static gboolean
check_not_input (const Content *content, const CgProfileSet *profile_set, const char *path,
                 const struct stat *file, GError **error)
{
  GStrv others = content->export != NULL ? content->export->other_inputs : NULL;

  if (is_input (profile_set, path, file))
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("this is the profile that was read; choose another name"));
  for (; others != NULL && *others != NULL; others++)
    if (is_same_file (*others, file))
      return cg_fail (error, CG_ERROR_FAILED,
                      _ ("this file was read for the export; choose another name"));
  if (was_profiled (profile_set, path, file))
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("this file is part of the program that was profiled; choose another name"));
  return TRUE;
}

/* The portal shows a file under another inode than its original, and either may have been read. */
static gboolean
check_original_not_input (const Content *content, const CgProfileSet *profile_set, const char *path,
                          GError **error)
{
  g_autofree char *original = cg_sandbox_dup_original_path (path);
  struct stat file;

  return g_str_equal (original, path) || stat (original, &file) != 0
         || check_not_input (content, profile_set, original, &file, error);
}

static gboolean
save (const Content *content, const CgProfileSet *profile_set, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *target = follow_links (path);
  struct stat old;
  gboolean is_saved;

  if (stat (target, &old) != 0)
    is_saved = errno == ENOENT ? replace (content, target, NULL, error) : fail_with_errno (error);
  else if (S_ISREG (old.st_mode)
           && (!check_not_input (content, profile_set, target, &old, error)
               || !check_original_not_input (content, profile_set, target, error)))
    is_saved = FALSE;
  else if (!S_ISREG (old.st_mode) || is_open_file (target))
    is_saved = write_in_place (content, target, error);
  else if (access (target, W_OK) != 0) /* A rename would ignore that. */
    is_saved = fail_with_errno (error);
  else
    is_saved = replace (content, target, &old, error);
  if (!is_saved)
    g_prefix_error (error, "%s: ", name);
  return is_saved;
}

gboolean
cg_export_save (const CgExportKind *kind, const CgExport *export, const char *path,
                GCancellable *cancellable, GError **error)
{
  return save (&(Content){ kind, export, NULL, cancellable }, export->aggregate->profile_set, path,
               error);
}

gboolean
cg_export_save_bytes (const CgAggregate *aggregate, GBytes *bytes, const char *path,
                      GCancellable *cancellable, GError **error)
{
  return save (&(Content){ NULL, NULL, bytes, cancellable }, aggregate->profile_set, path, error);
}
