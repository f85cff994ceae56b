/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tells the user's own code from that of the system, the language and its standard library.
 *
 * A rule is "module:GLOB", "file:GLOB" or "name:GLOB"; a name is tried in its short form. Answers
 * are kept, so one thread uses it at a time. */
#pragma once

#include "analysis/profile-set/cg-profile-set.h"

typedef struct _CgSystemCode CgSystemCode;

extern const char *const cg_system_code_usual_rules[];

/* @rules is NULL for the usual ones. @profile_set must outlive the result, which the caller
 * frees. */
CgSystemCode *cg_system_code_new (const CgProfileSet *profile_set, GStrv rules);
void cg_system_code_free (CgSystemCode *system);
/* Whether @function is system code. */
gboolean cg_system_code_holds (CgSystemCode *system, CgFunctionId function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgSystemCode, cg_system_code_free)
