/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Function names cut down to what a person needs to recognise them. */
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

/* Without return type, Rust hash and default template arguments, and with the standard aliases.
 * A name of any other language comes back as it is. */
char *cg_short_name (const char *name, CgNameDetail detail);

/* Folds each template argument and parameter of a name in CG_NAME_LONGEST that holds no mark.
 * @marks is TRUE or FALSE for each byte, the terminator included. */
char *cg_short_name_fold (const char *name, const guint8 *marks);

/* Where the last component of a short name begins: "push_back" in "std::vector<…>::push_back". */
const char *cg_short_name_get_last (const char *short_name);

/* Past the first scope of a short name, or NULL if it has none. Dots, slashes and arrows count
 * as well as "::". */
const char *cg_short_name_skip_scope (const char *short_name);

/* Without what changes from build to build: Rust hashes, and suffixes such as ".isra.0". */
char *cg_stable_name (const char *name);

/* Whether @module is a file that a JIT's code is named by for one run: "perf-PID.map", or the
 * "jitted-PID-N.so" of `perf inject`. */
gboolean cg_is_jit_module (const char *module);
