/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The user's preferences, and what the application remembers. */
#pragma once

#include "analysis/query/cg-query.h"
#include "model/cg-units.h"

/* The one settings object; it is only lent. */
GSettings *cg_settings_get (void);

/* Whether a key holds a preference, and not something that the application only remembers. */
gboolean cg_settings_is_preference (const char *key);

/* Sets the parts of a query that are preferences. */
void cg_settings_fill_query (CgQuery *query);

CgStyle cg_settings_get_style (void);

/* One entry of a key that is a dictionary, or NULL. Setting takes a floating @value. */
GVariant *cg_settings_lookup (const char *key, const char *entry);
void cg_settings_store (const char *key, const char *entry, GVariant *value);

/* Pairs of an old source folder and its new place, the latest first. */
GStrv cg_settings_get_source_folders (void);
