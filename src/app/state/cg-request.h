/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The arguments of the window's jobs: what the models held when the job began. A request owns all
 * that it holds, and belongs to its job once that has started. A job that needs more has a struct
 * of its own, with this as its first member. */
#pragma once

#include "analysis/rows/cg-row-set.h"
#include "analysis/source/cg-code-search.h"

typedef struct
{
  CgAggregate *aggregate;
  CgRowSet *rows; /* may be NULL */
  CgFunctionId function;
  guint metric;

  /* These two are empty unless the caller fills them in. */
  CgIds path;
  CgCodeSearch search;
} CgRequest;

/* Releases what a CgRequest holds. It serves as a job's `clear_arguments`, on any thread. */
void cg_request_clear (gpointer request);
