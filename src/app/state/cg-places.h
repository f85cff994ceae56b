/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What is remembered of files between sessions: where the user was, and the user's notes. Each is a
 * small file in the user's data folder, named after the paths that it is for. Only the main loop
 * may call these. The caller owns the variants that they return. */
#pragma once

#include "jobs/cg-sources.h"

/* The folder for all that Callgrove keeps of one @kind. */
char *cg_places_dup_folder (const char *kind);
/* The same folder, which is made if it is missing. */
char *cg_places_make_folder (const char *kind);

/* A name for what is open, or NULL if that cannot be opened again. The caller frees it. The name
 * for a view changes with the files' contents, since a filter for one recording would mislead in
 * the next. */
char *cg_places_name_view (const CgSources *sources);
char *cg_places_name_notes (GStrv paths);

/* These return NULL if nothing is stored. */
GVariant *cg_places_load_view (const char *name);
GVariant *cg_places_load_notes (const char *name);

void cg_places_store_view (const char *name, GVariant *view);
gboolean cg_places_store_notes (const char *name, GVariant *notes, GError **error);

void cg_places_forget_views (void);

/* The paths of the files in a folder, the newest first. */
GPtrArray *cg_places_list (const char *folder);
