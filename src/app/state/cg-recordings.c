/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-recordings.h"

#include "app/state/cg-places.h"

#include <glib/gstdio.h>

#define FOLDER "recordings"
#define SUFFIX ".callgrove"
#define TIME_PATTERN " \\d{4}-\\d\\d-\\d\\d \\d\\d\\.\\d\\d\\.\\d\\d( \\(\\d+\\))?\\" SUFFIX "$"

char *
cg_recordings_make_path (const CgRecordingOrder *order)
{
  g_autofree char *folder = cg_places_make_folder (FOLDER);
  g_autofree char *program = order->target.arguments != NULL
                                 ? g_path_get_basename (order->target.arguments[0])
                                 : g_strdup_printf ("%d", order->target.process);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *time = g_date_time_format (now, "%Y-%m-%d %H.%M.%S");
  const char *name = program + strspn (program, ".");
  char *path = g_strdup_printf ("%s/%.100s %s %s" SUFFIX, folder, name, order->recipe->name, time);

  for (guint number = 2; g_file_test (path, G_FILE_TEST_EXISTS); number++)
    {
      g_free (path);
      path = g_strdup_printf ("%s/%.100s %s %s (%u)" SUFFIX, folder, name, order->recipe->name,
                              time, number);
    }
  return path;
}

GPtrArray *
cg_recordings_list (void)
{
  g_autofree char *folder = cg_places_dup_folder (FOLDER);
  GPtrArray *paths = cg_places_list (folder);

  /* Whatever else the user has put there is not ours to list, or to remove. */
  for (guint i = paths->len; i-- > 0;)
    if (!g_regex_match_simple (TIME_PATTERN, paths->pdata[i], G_REGEX_RAW, 0))
      g_ptr_array_remove_index (paths, i);
  return paths;
}

gboolean
cg_recordings_hold (const char *path)
{
  g_autofree char *folder = cg_places_dup_folder (FOLDER);
  g_autofree char *parent = g_path_get_dirname (path);

  return g_str_equal (folder, parent);
}

gboolean
cg_recordings_are_alike (const char *path, const char *other)
{
  g_auto (GStrv) parts = g_regex_split_simple (TIME_PATTERN, path, G_REGEX_RAW, 0);
  g_auto (GStrv) other_parts = g_regex_split_simple (TIME_PATTERN, other, G_REGEX_RAW, 0);

  return cg_recordings_hold (path) && g_strcmp0 (parts[0], other_parts[0]) == 0;
}

static GVariant *
load_notes (char *path)
{
  g_autofree char *name = cg_places_name_notes ((char *[]){ path, NULL });

  return cg_places_load_notes (name);
}

/* Record Again hands notes on, so those that the next recording has too are not lost with this one.
 */
void
cg_recordings_prune (void)
{
  g_autoptr (GPtrArray) paths = cg_recordings_list ();

  for (guint i = CG_MAX_RECORDINGS; i < paths->len; i++)
    {
      g_autoptr (GVariant) notes = load_notes (paths->pdata[i]);
      g_autoptr (GVariant) next_notes = load_notes (paths->pdata[i - 1]);

      if (notes == NULL || g_variant_n_children (notes) == 0
          || (next_notes != NULL && g_variant_equal (notes, next_notes)))
        g_unlink (paths->pdata[i]);
    }
}
