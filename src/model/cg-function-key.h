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

CgFunctionKey *cg_function_key_copy (const CgFunctionKey *key);
void cg_function_key_free (CgFunctionKey *key);
gboolean cg_function_key_equal (const CgFunctionKey *a, const CgFunctionKey *b);

/* Its strings are byte strings, as names need not be UTF-8. */
#define CG_FUNCTION_KEY_TYPE "(aymaymaymay)"

/* Returns a floating variant of that type. */
GVariant *cg_function_key_to_variant (const CgFunctionKey *key);

/* @variant must be of that type. */
CgFunctionKey *cg_function_key_from_variant (GVariant *variant);

/* The function of @profile that is exactly this one, or CG_NONE. */
CgFunctionId cg_function_key_find (const CgFunctionKey *key, const CgProfile *profile);

/* The function that it has become in a build from another folder or from edited source: the only
 * one whose name, and whose module's and file's own names, are the key's. Otherwise CG_NONE. */
CgFunctionId cg_function_key_find_moved (const CgFunctionKey *key, const CgProfile *profile);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgFunctionKey, cg_function_key_free)
