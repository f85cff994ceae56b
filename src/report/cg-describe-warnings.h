/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shortens a list of warnings for a place with little room. Any thread may call this. */
#pragma once

#include "analysis/profile-set/cg-profile-set.h"

/* Returns each of @warnings once, and without the folder of the profile's first file. One that
 * several files share becomes one line with their number, such as "5 files: …". The caller frees
 * the array, and must escape its texts. */
GPtrArray *cg_describe_warnings (const GPtrArray *warnings, const CgProfileSet *profile_set);
