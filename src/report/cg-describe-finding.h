/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Findings in words, alike in the window and on the command line. Any thread may call these. The
 * caller frees each `char *`, and must escape it. */
#pragma once

#include "analysis/findings/cg-findings.h"
#include "model/cg-units.h"

/* A translated word for the kind, such as "Leak". */
const char *cg_describe_finding_kind (CgFindingKind kind);

/* "New" or "Gone", or NULL for a finding that stays. */
const char *cg_describe_finding_status (CgFindingStatus status);

/* One sentence, which calls the function @name. */
char *cg_describe_finding (const CgAggregate *aggregate, const CgFinding *finding, const char *name,
                           CgStyle style);

/* "cache.c:24 · via std::vector<…>::push_back", and in a comparison the other side's amount. It may
 * be empty. */
char *cg_describe_finding_place (const CgAggregate *aggregate, const CgFinding *finding,
                                 CgStyle style);

/* "1.2 MB per second" for growth, or NULL if there is no telling. */
char *cg_describe_growth_rate (const CgAggregate *aggregate, const CgFinding *finding,
                               CgStyle style);
