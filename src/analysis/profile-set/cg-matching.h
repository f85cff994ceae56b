/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tells which functions of two profiles are the same, across a rebuild. */
#pragma once

#include "analysis/profile-set/cg-profile-set.h"

/* Sets the ids of the base's functions that have a partner, and the profile set's lists of
 * pairings. Fails if one of @renames names no module. */
gboolean cg_matching_run (CgProfileSet *profile_set, const char *const *renames,
                          GCancellable *cancellable, GError **error);
