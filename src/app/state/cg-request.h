/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The arguments of the window's jobs: what the models held when one began. A job that needs more
 * has a struct of its own, with this as its first member. */
#pragma once

#include "analysis/rows/cg-row-set.h"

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

/* As a job's `clear_arguments`. */
void cg_request_clear (gpointer request);
