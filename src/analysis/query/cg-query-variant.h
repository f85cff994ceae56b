/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A query as a GVariant, in which it can be stored and later applied to other files. Any thread may
 * call these. */
#pragma once

#include "analysis/query/cg-query.h"

/* Returns a floating variant that starts with its version. It leaves out the suppressions, the
 * rules for system code and Hide Idle Time, which are preferences and belong to no one profile. */
GVariant *cg_query_to_variant (const CgQuery *query);

/* Returns a query that the caller frees, or NULL if @variant is not such a query or is of a
 * later version. */
CgQuery *cg_query_from_variant (GVariant *variant);
