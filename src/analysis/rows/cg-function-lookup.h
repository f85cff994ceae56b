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

/* Returns the row of the function table that @name stands for. It is tried as a whole name, then
 * as a short name, then as part of a name. Returns CG_NONE with an error if no function fits, or
 * if several do, in which case the error lists them. */
guint32 cg_function_lookup (const CgRowSet *functions, const char *name, CgFunctionScope scope,
                            GError **error);
