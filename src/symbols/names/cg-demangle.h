/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the linker symbols of C++ and Rust into names as people write them. Any thread may call
 * this. */
#pragma once

#include "base/cg-text.h"

/* Returns the whole name with its parameters, which the caller frees. Returns NULL if @name is
 * not mangled, is malformed or is too long. A prefix that ends in a backtick and a suffix that
 * starts with "@" stay as they are. */
char *cg_demangle (CgText name);
