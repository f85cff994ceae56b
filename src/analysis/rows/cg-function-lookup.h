/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the function that a user means by a name that they typed. Any thread may call this. */
#pragma once

#include "analysis/rows/cg-row-set.h"

/* Narrows the search to a module and a file. Each is a path, its last part, or NULL for any. */
typedef struct
{
  const char *module;
  const char *file;
} CgFunctionScope;

/* The row of a function table whose whole name, short name or part of a name is @name, tried in
 * that order. If there is none or there are several, it returns CG_NONE with an error that lists
 * them. */
guint32 cg_function_lookup (const CgRowSet *functions, const char *name, CgFunctionScope scope,
                            GError **error);
