/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The user's preferences, and what the application remembers between runs. Only the main loop may
 * call these functions. The caller frees what they return, except for the settings object. */
#pragma once

#include "analysis/query/cg-query.h"
#include "model/cg-units.h"

/* Returns the one settings object, which lives as long as the process. */
GSettings *cg_settings_get (void);

/* Whether a key holds a preference, and not something that the application only remembers. */
gboolean cg_settings_is_preference (const char *key);

/* Sets the parts of a query that are preferences. */
void cg_settings_fill_query (CgQuery *query);

CgStyle cg_settings_get_style (void);

/* These get and set one entry of a key that is a dictionary. The look-up returns NULL if there is
 * no such entry. Storing consumes a floating @value, and puts the entry first. */
GVariant *cg_settings_lookup (const char *key, const char *entry);
void cg_settings_store (const char *key, const char *entry, GVariant *value);

/* Returns a flat list of pairs: a source folder as it was recorded, and then where it is on this
 * computer. The latest pair comes first. */
GStrv cg_settings_get_source_folders (void);
