#include "symbols/cg-demangle.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

/* The demangler recurses, and keeps its tables on the stack. */
#define MAX_MANGLED_LENGTH (16 << 10)

char *
cg_demangle (CgText name)
{
  g_autofree char *mangled = NULL;

  if (!cg_demangle_is_needed (name) || name.length > MAX_MANGLED_LENGTH)
    return NULL;
  mangled = g_strndup (name.data, name.length);
  return cplus_demangle (mangled, DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI);
}
