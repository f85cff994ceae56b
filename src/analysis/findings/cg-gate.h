/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The regression gate, which checks a comparison against a list of limits. A gate is frozen, so
 * any thread may read it. The caller frees it. */
#pragma once

#include "analysis/findings/cg-regression-check.h"
#include "analysis/rows/cg-function-lookup.h"

typedef struct
{
  const char *text;       /* "[FUNCTION:]METRIC=LIMIT", as it was typed */
  const char *limit_text; /* the LIMIT part of `text` */
  CgRegressionCheck result;
} CgGateCheck;

typedef struct
{
  GArray *checks;         /* of CgGateCheck */
  gboolean has_passed;    /* every limit was kept */
  gboolean has_regressed; /* some limit was exceeded, and with runs beyond noise */
  GPtrArray *doubts;      /* sentences on why the verdict cannot be trusted; see cg-doubts.h */
} CgGate;

/* @aggregate must be a comparison. @limits ends with NULL, and must outlive the gate. Returns
 * NULL if a limit cannot be read or could never fail, or if the profile is empty. */
CgGate *cg_gate_new (CgAggregate *aggregate, const char *const *limits, CgFunctionScope scope,
                     GError **error);
void cg_gate_free (CgGate *gate);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgGate, cg_gate_free)
