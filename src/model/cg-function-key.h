/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A function by what it is called and where it lies. Unlike a CgFunctionId, a key outlives the load
 * that it came from, so it can be looked up in a later recording of the same program. It owns its
 * strings. */
#pragma once

#include "model/cg-profile.h"

typedef struct
{
  char *name;
  char *module; /* NULL if unknown */
  char *file;   /* NULL if unknown */
  /* What else its format tells namesakes apart by, such as their place in a script; or NULL. */
  char *detail;
} CgFunctionKey;

CgFunctionKey *cg_function_key_new (const CgProfile *profile, CgFunctionId function);
CgFunctionKey *cg_function_key_copy (const CgFunctionKey *key);
void cg_function_key_free (CgFunctionKey *key);
gboolean cg_function_key_equal (const CgFunctionKey *a, const CgFunctionKey *b);

/* The function of @profile that is exactly this one, or CG_NONE. */
CgFunctionId cg_function_key_find (const CgFunctionKey *key, const CgProfile *profile);

/* The function that it has become in a build from another folder or from edited source: the only
 * one whose name, and whose module's and file's own names, are the key's. Otherwise CG_NONE. */
CgFunctionId cg_function_key_find_moved (const CgFunctionKey *key, const CgProfile *profile);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgFunctionKey, cg_function_key_free)
