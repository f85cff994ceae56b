/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tells which functions of two profiles are the same, across a rebuild. Only
 * cg_profile_set_new() calls this, on the thread that is building the profile set. */
#pragma once

#include "analysis/profile-set/cg-profile-set.h"

/* Fills in `joined` for the base's functions that have a partner, and the profile set's lists of
 * pairings. @renames may be NULL. Fails if one of them does not name a module on each side. */
gboolean cg_matching_run (CgProfileSet *profile_set, const char *const *renames,
                          GCancellable *cancellable, GError **error);
