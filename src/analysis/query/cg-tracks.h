/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The threads, processes, heaps, parts and labels of a profile, and the filters that choose
 * among them. Any thread may call these, and the caller frees all that they return. */
#pragma once

#include "analysis/query/cg-query.h"

/* A byte for each track: whether the query's filters keep it. */
guint8 *cg_tracks_choose (const CgProfile *profile, const CgQuery *query);

/* Fails if a filter by track matches nothing in either profile. @before may be NULL. */
gboolean cg_tracks_check (const CgProfile *after, const CgProfile *before, const CgQuery *query,
                          GError **error);

gboolean cg_track_matches (const CgProfile *profile, CgTrackId track, CgFilterKind kind,
                           const char *text);

/* Returns the texts with which a filter of @kind would choose the track. The list is empty if
 * that kind does not apply to it. */
GStrv cg_track_get_keys (const CgProfile *profile, CgTrackId track, CgFilterKind kind);

/* Returns a translated title, such as "worker (1234)" or "Part 2". @key is one of the track's
 * keys of that kind. */
char *cg_track_describe (const CgProfile *profile, CgTrackId track, CgFilterKind kind,
                         const char *key);

/* The same, by whichever kind names the track best. */
char *cg_track_get_title (const CgProfile *profile, CgTrackId track);

/* Whether a filter by track matches any of @profile, which may be NULL. */
gboolean cg_tracks_have_match (const CgProfile *profile, const CgFilter *filter);
