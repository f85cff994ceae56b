/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-places.h"

#include "base/io/cg-file-time.h"
#include "model/cg-notes.h"

#include <glib/gstdio.h>

/* A file is this number and the value, as a little-endian GVariant. */
#define VERSION 1
#define FILE_TYPE "(uv)"
#define MAX_VIEWS 100

char *
cg_places_dup_folder (const char *kind)
{
  return g_build_filename (g_get_user_data_dir (), "callgrove", kind, NULL);
}

char *
cg_places_make_folder (const char *kind)
{
  char *folder = cg_places_dup_folder (kind);

  g_mkdir_with_parents (folder, 0700);
  return folder;
}

/* Returns FALSE for standard input. */
static gboolean
add_paths (GChecksum *checksum, GStrv paths, gboolean with_contents)
{
  for (; paths != NULL && *paths != NULL; paths++)
    {
      g_autofree char *path = g_canonicalize_filename (*paths, NULL);
      struct stat info = { 0 };
      g_autofree char *line = NULL;

      if (g_str_equal (*paths, "-"))
        return FALSE;
      if (with_contents)
        stat (path, &info);
      line = g_strdup_printf ("%s\n%lld %lld\n", path, (long long) info.st_size,
                              (long long) cg_file_time (&info));
      g_checksum_update (checksum, (const guchar *) line, -1);
    }
  g_checksum_update (checksum, (const guchar *) "\n", 1);
  return TRUE;
}

char *
cg_places_name_view (const CgSources *sources)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  return add_paths (checksum, sources->paths[CG_AFTER], TRUE)
                 && add_paths (checksum, sources->paths[CG_BEFORE], TRUE)
             ? g_strdup (g_checksum_get_string (checksum))
             : NULL;
}

char *
cg_places_name_notes (GStrv paths)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  return add_paths (checksum, paths, FALSE) ? g_strdup (g_checksum_get_string (checksum)) : NULL;
}

static GVariant *
to_little_endian (GVariant *value)
{
  return G_BYTE_ORDER == G_BIG_ENDIAN ? g_variant_byteswap (value) : g_variant_ref (value);
}

/* Sets @version to 0 if there is no such file. */
static GVariant *
load (const char *kind, const char *name, guint32 *version)
{
  g_autofree char *folder = cg_places_dup_folder (kind);
  g_autoptr (GFile) file = g_file_new_build_filename (folder, name, NULL);
  g_autoptr (GBytes) bytes = g_file_load_bytes (file, NULL, NULL, NULL);
  g_autoptr (GVariant) stored = NULL, native = NULL, value = NULL;

  *version = 0;
  if (bytes == NULL)
    return NULL;
  stored = g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (FILE_TYPE), bytes, FALSE));
  native = to_little_endian (stored);
  g_variant_get (native, FILE_TYPE, version, &value);
  return *version == VERSION ? g_steal_pointer (&value) : NULL;
}

static gboolean
store (const char *kind, const char *name, GVariant *value, GFileSetContentsFlags flags,
       GError **error)
{
  g_autoptr (GVariant) native = g_variant_ref_sink (g_variant_new (FILE_TYPE, VERSION, value));
  g_autoptr (GVariant) stored = to_little_endian (native);
  g_autofree char *folder = cg_places_make_folder (kind);
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_set_contents_full (path, g_variant_get_data (stored), g_variant_get_size (stored),
                                   flags, 0600, error);
}

static gint64
get_time (const char *path)
{
  struct stat info;

  return stat (path, &info) == 0 ? cg_file_time (&info) : 0;
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return CG_COMPARE (get_time (*(char *const *) b), get_time (*(char *const *) a));
}

GPtrArray *
cg_places_list (const char *folder)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    if (name[0] != '.')
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  g_ptr_array_sort (paths, compare_times);
  return paths;
}

static void
keep_views (guint n_kept)
{
  g_autofree char *folder = cg_places_dup_folder ("views");
  g_autoptr (GPtrArray) paths = cg_places_list (folder);

  for (guint i = n_kept; i < paths->len; i++)
    g_unlink (paths->pdata[i]);
}

GVariant *
cg_places_load_view (const char *name)
{
  guint32 version;

  return load ("views", name, &version);
}

/* A view is not worth a wait for the disk. */
void
cg_places_store_view (const char *name, GVariant *view)
{
  store ("views", name, view, G_FILE_SET_CONTENTS_NONE, NULL);
  keep_views (MAX_VIEWS);
}

void
cg_places_forget_views (void)
{
  keep_views (0);
}

GVariant *
cg_places_load_notes (const char *name)
{
  guint32 version;
  g_autoptr (GVariant) notes = load ("notes", name, &version);

  return notes != NULL && g_variant_is_of_type (notes, G_VARIANT_TYPE (CG_NOTES_TYPE))
             ? g_steal_pointer (&notes)
             : NULL;
}

gboolean
cg_places_store_notes (const char *name, GVariant *notes, GError **error)
{
  guint32 version;
  G_GNUC_UNUSED g_autoptr (GVariant) old = load ("notes", name, &version);

  if (version > VERSION)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("a newer Callgrove has notes on this profile, which would be lost"));
  return store ("notes", name, notes, G_FILE_SET_CONTENTS_CONSISTENT, error);
}
