/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The arguments of the window's jobs: what the state was when one began. A job that needs more has
 * a struct of its own, with this as its first member. */
#pragma once

#include "app/state/cg-state.h"

typedef struct
{
  CgAggregate *aggregate;
  CgRowSet *rows; /* may be NULL */
  CgFunctionId function;
  guint metric;

  /* Empty, until the caller gives them. */
  CgIds path;
  GStrv folders;
} CgRequest;

/* For the state's data, selection and metric. */
CgRequest cg_request_new (const CgState *state, CgRowSet *rows);

/* As a job's `clear_arguments`. */
void cg_request_clear (gpointer request);

/* Starts a job that needs nothing else. */
void cg_request_start (CgJobSlot *slot, const CgJobKind *kind, gpointer owner, const CgState *state,
                       CgRowSet *rows);
