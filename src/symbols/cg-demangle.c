#include "symbols/cg-demangle.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <setjmp.h>

/* The demangler recurses, and keeps its tables on the stack. */
#define MAX_MANGLED_LENGTH (16 << 10)
/* Each back reference can double a name, so a few hundred bytes can stand for gigabytes. */
#define MAX_DEMANGLED_LENGTH (1 << 20)
#define OPTIONS (DMGL_PARAMS | DMGL_ANSI)

typedef struct
{
  GString *text;
  jmp_buf give_up;
} Output;

static void
append (const char *piece, size_t length, void *data)
{
  Output *output = data;

  if (g_string_append_len (output->text, piece, length)->len > MAX_DEMANGLED_LENGTH)
    longjmp (output->give_up, 1);
}

/* Rust goes first, as its older names are valid C++ names too. */
static gboolean
demangle_into (Output *output, const char *mangled)
{
  if (setjmp (output->give_up) != 0)
    return FALSE;
  if (rust_demangle_callback (mangled, OPTIONS, append, output))
    return TRUE;
  g_string_truncate (output->text, 0);
  return cplus_demangle_v3_callback (mangled, OPTIONS, append, output);
}

char *
cg_demangle (CgText name)
{
  g_autofree char *mangled = NULL;
  Output output;

  if (!(cg_text_has_prefix (name, "_Z") || cg_text_has_prefix (name, "_R"))
      || name.length > MAX_MANGLED_LENGTH)
    return NULL;
  mangled = g_strndup (name.data, name.length);
  output.text = g_string_new (NULL);
  return g_string_free (output.text, !demangle_into (&output, mangled));
}
