/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A view state as a GVariant that names functions by their keys. The history and a reload keep this
 * form, which can also be stored. Any thread may call these functions, and the caller owns what
 * they return. */
#pragma once

#include "app/state/cg-view-state.h"

/* Returns a floating variant that starts with its version. The function ids of @view_state must be
 * those of @profile_set, which may be NULL if the view state names no function. */
GVariant *cg_view_state_to_variant (const CgViewState *view_state, const CgProfileSet *profile_set);

/* Finds the functions in @profile_set, and drops a selection or a path that it lacks. Returns NULL
 * if @variant is not a view state, or is of a later version. */
CgViewState *cg_view_state_from_variant (GVariant *variant, const CgProfileSet *profile_set);

/* Whether the view compared two ranges or snapshots of one profile. @variant must be one that
 * cg_view_state_from_variant() takes. */
gboolean cg_view_state_variant_compares_with_itself (GVariant *variant);
