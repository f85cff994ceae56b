/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The names of functions and source files in DWARF. Each is worked out once, and lives as long as
 * this and the DWARF do. One thread at a time may use it. */
#pragma once

#include "base/cg-base.h"

#include <elfutils/libdw.h>

typedef struct _CgDebugNames CgDebugNames;

CgDebugNames *cg_debug_names_new (void);
void cg_debug_names_free (CgDebugNames *names);

/* The mangled name of an inlined function. If it has none, as a lambda or a static function may, it
 * is the plain name within its scopes. NULL if it has no name at all. */
const char *cg_debug_names_get_function (CgDebugNames *names, Dwarf_Die *inlined);

/* @path, which is from the line table of @unit, made absolute where that can be done. It may be
 * NULL. */
const char *cg_debug_names_get_path (CgDebugNames *names, Dwarf_Die *unit, const char *path);
