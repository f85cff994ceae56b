/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Function names cut down to what a person needs to recognise them. Any thread may call these.
 * The caller frees a `char *` result, and a `const char *` result points into the argument. */
#pragma once

#include "base/cg-base.h"

/* How much of a C++ or Rust name to keep. */
typedef struct
{
  guint template_depth; /* arguments nested deeper become <…> */
  gboolean has_parameters;
} CgNameDetail;

#define CG_NAME_SHORTEST ((CgNameDetail){ 0, FALSE })
#define CG_NAME_LONGEST ((CgNameDetail){ G_MAXUINT, TRUE })

/* Returns @name without its return type, Rust hash and default template arguments, and with
 * standard aliases such as std::string. A name of any other language is copied as it is. */
char *cg_short_name (const char *name, CgNameDetail detail);

/* Replaces with "…" each template argument and parameter that holds no marked byte, and drops a
 * list of parameters that holds none. @name must have been shortened with CG_NAME_LONGEST.
 * @marks is TRUE or FALSE for each of its bytes, the terminator included. */
char *cg_short_name_fold (const char *name, const guint8 *marks);

/* Where the last component of a short name begins: "push_back" in "std::vector<…>::push_back". */
const char *cg_short_name_get_last (const char *short_name);

/* Returns what follows the first scope of a short name, or NULL if it has no scope. Dots,
 * slashes and arrows separate scopes as well as "::". */
const char *cg_short_name_skip_scope (const char *short_name);

/* Returns @name without the parts that change from build to build: Rust hashes, and suffixes
 * such as ".isra.0". */
char *cg_stable_name (const char *name);

/* Whether @module is one of the files that stand for a JIT's code, whose names differ in each
 * run: "perf-PID.map", or the "jitted-PID-N.so" of `perf inject`. @module must not be NULL. */
gboolean cg_is_jit_module (const char *module);
