/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tells the user's own code from that of the system, the language and its standard library.
 * docs/findings.md gives the rules in words.
 *
 * A rule is "module:GLOB", "file:GLOB" or "name:GLOB"; a name is tried in its short form. A
 * correction is "mine " or "system ", and then "module:PATH" or "function:NAME". Answers are kept,
 * so one thread uses a CgSystemCode at a time. */
#pragma once

#include "analysis/profile-set/cg-profile-set.h"

typedef struct _CgSystemCode CgSystemCode;

extern const char *const cg_system_code_usual_rules[];

/* @profile_set and @query must outlive the result, which the caller frees. */
CgSystemCode *cg_system_code_new (const CgProfileSet *profile_set, const CgQuery *query);
void cg_system_code_free (CgSystemCode *system);

/* Whether @function is system code. */
gboolean cg_system_code_holds (CgSystemCode *system, CgFunctionId function);

/* Whether @function is system code, or only gets memory for its callers, as xmalloc does. */
gboolean cg_system_code_allocates_for_others (CgSystemCode *system, CgFunctionId function);

/* Returns @corrections, which may be NULL, with one for @function or its whole module in place of
 * any that it had. The caller frees the list. */
GStrv cg_system_code_correct (GStrv corrections, const CgFunctionInfo *function,
                              gboolean is_for_module, gboolean is_mine);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgSystemCode, cg_system_code_free)
