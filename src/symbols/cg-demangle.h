/* Linker symbols of C++ and Rust, as people write them. */
#pragma once

#include "base/cg-text.h"

static inline gboolean
cg_demangle_is_needed (CgText name)
{
  return cg_text_has_prefix (name, "_Z") || cg_text_has_prefix (name, "_R");
}

/* The whole name, with its parameters, or NULL if @name is not mangled. */
char *cg_demangle (CgText name);
