/* Linker symbols of C++ and Rust, as people write them. */
#pragma once

#include "base/cg-text.h"

/* The whole name, with its parameters, or NULL if @name is not mangled. */
char *cg_demangle (CgText name);
