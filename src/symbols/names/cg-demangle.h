/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Linker symbols of C++ and Rust, as people write them. */
#pragma once

#include "base/cg-text.h"

/* The whole name, with its parameters, or NULL if @name is not mangled. A prefix that ends in
 * a backtick and a suffix that starts with "@" stay as they are. */
char *cg_demangle (CgText name);
