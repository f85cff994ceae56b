/* Tells which functions of two profiles are the same, across a rebuild. */
#pragma once

#include "analysis/cg-subject.h"

/* Sets the ids of the base's functions that have a partner, and the subject's lists of pairings.
 * Fails if one of @renames names no module. */
gboolean cg_matching_run (CgSubject *subject, const char *const *renames, GCancellable *cancellable,
                          GError **error);
