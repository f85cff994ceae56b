/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/cg-tracks.h"

GStrv
cg_track_get_keys (const CgProfile *profile, CgTrackId id, CgFilterKind kind)
{
  const CgTrack *track = &profile->tracks.data[id];
  const char *process = cg_profile_string (profile, track->process);
  const char *thread = cg_profile_string (profile, track->thread);
  GStrv keys;

  if (kind == CG_FILTER_LABEL)
    return g_strsplit (cg_profile_string (profile, track->labels) ?: "", "\n", -1);

  keys = g_new0 (char *, 2);
  if (kind == CG_FILTER_THREAD && thread != NULL)
    keys[0] = process != NULL ? g_strconcat (process, "/", thread, NULL) : g_strdup (thread);
  else if (kind == CG_FILTER_PROCESS)
    keys[0] = g_strdup (process);
  else if (kind == CG_FILTER_HEAP)
    keys[0] = g_strdup (cg_profile_string (profile, track->heap));
  else if (kind == CG_FILTER_PART && track->part > 0)
    keys[0] = g_strdup_printf ("%u", track->part);
  return keys;
}

gboolean
cg_track_matches (const CgProfile *profile, CgTrackId id, CgFilterKind kind, const char *text)
{
  const CgTrack *track = &profile->tracks.data[id];
  g_auto (GStrv) keys = cg_track_get_keys (profile, id, kind);

  if (kind == CG_FILTER_THREAD
      && (g_strcmp0 (cg_profile_string (profile, track->thread), text) == 0
          || g_strcmp0 (cg_profile_string (profile, track->name), text) == 0))
    return TRUE;
  if (kind == CG_FILTER_PROCESS
      && g_strcmp0 (cg_profile_string (profile, track->process_name), text) == 0)
    return TRUE;
  return g_strv_contains ((const char *const *) keys, text);
}

guint8 *
cg_tracks_choose (const CgProfile *profile, const CgQuery *query)
{
  guint8 *chosen = cg_bulk_new (guint8, profile->tracks.len);

  for (CgTrackId track = 0; track < profile->tracks.len; track++)
    {
      guint asked = 0;
      guint matched = 0;

      for (guint i = 0; i < query->filters->len; i++)
        {
          const CgFilter *filter = cg_query_get_filter (query, i);

          if (cg_filter_is_by_track (filter))
            {
              asked |= 1U << filter->kind;
              matched |= (guint) cg_track_matches (profile, track, filter->kind, filter->text)
                         << filter->kind;
            }
        }
      chosen[track] = asked == matched;
    }
  return chosen;
}

gboolean
cg_tracks_have_match (const CgProfile *profile, const CgFilter *filter)
{
  for (CgTrackId track = 0; profile != NULL && track < profile->tracks.len; track++)
    if (cg_track_matches (profile, track, filter->kind, filter->text))
      return TRUE;
  return FALSE;
}

gboolean
cg_tracks_check (const CgProfile *after, const CgProfile *before, const CgQuery *query,
                 GError **error)
{
  for (guint i = 0; i < query->filters->len; i++)
    {
      const CgFilter *filter = cg_query_get_filter (query, i);

      if (!cg_filter_is_by_track (filter) || cg_tracks_have_match (after, filter)
          || cg_tracks_have_match (before, filter))
        continue;
      switch (filter->kind)
        {
        case CG_FILTER_THREAD:
          return cg_fail (error, CG_ERROR_USAGE, _ ("The profile has no thread “%s”"),
                          filter->text);
        case CG_FILTER_PROCESS:
          return cg_fail (error, CG_ERROR_USAGE, _ ("The profile has no process “%s”"),
                          filter->text);
        case CG_FILTER_HEAP:
          return cg_fail (error, CG_ERROR_USAGE, _ ("The profile has no heap “%s”"), filter->text);
        case CG_FILTER_PART:
          return cg_fail (error, CG_ERROR_USAGE, _ ("The profile has no part “%s”"), filter->text);
        default:
          return cg_fail (error, CG_ERROR_USAGE, _ ("The profile has no label “%s”"), filter->text);
        }
    }
  return TRUE;
}

char *
cg_track_describe (const CgProfile *profile, CgTrackId id, CgFilterKind kind, const char *key)
{
  const CgTrack *track = &profile->tracks.data[id];
  const char *name =
      cg_profile_string (profile, kind == CG_FILTER_PROCESS ? track->process_name : track->name);

  if (kind == CG_FILTER_PART)
    return name != NULL ? g_strdup_printf (_ ("Part %s: %s"), key, name)
                        : g_strdup_printf (_ ("Part %s"), key);
  if (kind != CG_FILTER_THREAD && kind != CG_FILTER_PROCESS)
    return g_strdup (key);

  if (kind == CG_FILTER_THREAD)
    key = cg_profile_string (profile, track->thread);
  /* If a track is a dump, its name says what triggered the dump and is not its thread's name. */
  if (name != NULL && (kind == CG_FILTER_PROCESS || track->part == 0))
    return g_strdup_printf ("%s (%s)", name, key);
  return g_strdup_printf (kind == CG_FILTER_THREAD ? _ ("Thread %s") : _ ("Process %s"), key);
}

static char *
get_title_within_file (const CgProfile *profile, CgTrackId track)
{
  static const CgFilterKind kinds[] = { CG_FILTER_THREAD, CG_FILTER_HEAP, CG_FILTER_PROCESS,
                                        CG_FILTER_PART, CG_FILTER_LABEL };

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_auto (GStrv) keys = cg_track_get_keys (profile, track, kinds[i]);

      if (keys[0] != NULL)
        return cg_track_describe (profile, track, kinds[i], keys[0]);
    }
  return g_strdup (cg_profile_string (profile, profile->tracks.data[track].name)
                       ?: _ ("Main Thread"));
}

char *
cg_track_get_title (const CgProfile *profile, CgTrackId track)
{
  g_autofree char *title = get_title_within_file (profile, track);
  g_autofree char *file_name = NULL;

  if (profile->paths->len <= 1)
    return g_steal_pointer (&title);
  file_name = cg_profile_dup_run_name (profile, profile->tracks.data[track].run, FALSE);
  /* Translators: a thread, and the file that it was recorded in. */
  return g_strdup_printf (C_ ("thread", "%s in %s"), title, file_name);
}
