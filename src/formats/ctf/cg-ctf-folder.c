/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/ctf/cg-ctf-folder.h"

#include <glib/gstdio.h>

#define SHORT_SEARCH 1000 /* entries */
#define CTF_2_SEPARATOR "\x1e"
#define PACKET_VERSION_OFFSET 35 /* of the major version, in the header of a metadata packet */

/* The major version of CTF whose metadata starts with @head, or 0. */
static guint
find_version (CgText head)
{
  if (cg_text_has_prefix (head, "\x57\x1d\xd1\x75")
      || cg_text_has_prefix (head, "\x75\xd1\x1d\x57"))
    return head.length > PACKET_VERSION_OFFSET && head.data[PACKET_VERSION_OFFSET] == 2 ? 2 : 1;
  if (cg_text_has_prefix (head, CTF_2_SEPARATOR))
    return 2;
  return cg_text_has_prefix (head, "/* CTF 1.") ? 1 : 0;
}

gboolean
cg_ctf_is_metadata (CgText head)
{
  /* Outside a folder, the one byte of the separator is too weak a sign. */
  if (cg_text_has_prefix (head, CTF_2_SEPARATOR))
    return g_strstr_len (head.data, MIN (head.length, 256), "\"preamble\"") != NULL;
  return find_version (head) > 0;
}

/* 0 if @folder is no trace. */
static guint
read_version (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, "metadata", NULL);
  FILE *file = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? fopen (path, "re") : NULL;
  char bytes[PACKET_VERSION_OFFSET + 1];
  CgText head = { bytes };

  if (file == NULL)
    return 0;
  head.length = fread (bytes, 1, sizeof bytes, file);
  fclose (file);
  return find_version (head);
}

/* FALSE if it gave up after @n_entries, or was cancelled. */
static gboolean
search (CgCtfTraces *traces, const char *root, guint64 n_entries, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);

  *traces = (CgCtfTraces){ g_ptr_array_new_with_free_func (g_free) };
  g_ptr_array_add (folders, g_canonicalize_filename (root, NULL));
  for (guint i = 0; i < folders->len; i++)
    {
      const char *folder = folders->pdata[i];
      g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
      guint version = read_version (folder);
      gboolean counts = version > 0;

      traces->has_version_2 |= version == 2;
      if (counts)
        g_ptr_array_add (traces->paths, g_strdup (folder));
      if (g_cancellable_is_cancelled (cancellable))
        return FALSE;
      for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
        {
          g_autofree char *path = g_build_filename (folder, name, NULL);
          GStatBuf info;

          if (n_entries-- == 0 || g_cancellable_is_cancelled (cancellable))
            return FALSE;
          if (g_lstat (path, &info) == 0 && S_ISDIR (info.st_mode))
            g_ptr_array_add (folders, g_steal_pointer (&path));
          else if (counts && g_stat (path, &info) == 0)
            {
              traces->n_bytes += info.st_size;
              traces->n_streams += info.st_size > 0 && !g_str_equal (name, "metadata");
            }
        }
    }
  g_ptr_array_sort (traces->paths, cg_compare_paths);
  return TRUE;
}

gboolean
cg_ctf_folder_may_hold_trace (const char *path)
{
  g_auto (CgCtfTraces) traces = { NULL };

  return !search (&traces, path, SHORT_SEARCH, NULL) || traces.paths->len > 0;
}

CgCtfTraces
cg_ctf_folder_find_traces (const char *path, GCancellable *cancellable)
{
  CgCtfTraces traces;

  search (&traces, path, G_MAXUINT64, cancellable);
  return traces;
}

void
cg_ctf_traces_clear (CgCtfTraces *traces)
{
  g_clear_pointer (&traces->paths, g_ptr_array_unref);
}
