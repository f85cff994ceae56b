/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/names/cg-demangle.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <pthread.h>
#include <setjmp.h>

#define MAX_MANGLED_LENGTH (16 << 10)
/* The C++ demangler recurses and keeps its tables on the stack, so by itself it refuses any name
 * that is longer than this. */
#define MAX_ORDINARY_LENGTH 1024
/* Each back reference can double a name, so a few hundred bytes can stand for gigabytes. */
#define MAX_DEMANGLED_LENGTH (1 << 20)
#define OPTIONS (DMGL_PARAMS | DMGL_ANSI)

typedef struct
{
  const char *mangled;
  int cpp_options;
  GString *text;
  gboolean is_done;
  jmp_buf give_up;
} Demangling;

static void
append (const char *piece, size_t length, void *data)
{
  Demangling *self = data;

  if (g_string_append_len (self->text, piece, length)->len > MAX_DEMANGLED_LENGTH)
    longjmp (self->give_up, 1);
}

/* Rust goes first, as its older names are valid C++ names too. */
static void *
demangle (void *data)
{
  Demangling *self = data;

  if (setjmp (self->give_up) != 0)
    return NULL;
  self->is_done = rust_demangle_callback (self->mangled, OPTIONS, append, self);
  if (!self->is_done)
    {
      g_string_truncate (self->text, 0);
      self->is_done = cplus_demangle_v3_callback (self->mangled, self->cpp_options, append, self);
    }
  return NULL;
}

/* Returns an upper bound on the stack that the C++ demangler needs. It may recurse once for each
 * byte of the name, and it reserves a table with an entry for each pair of a template ("I") and
 * a reference ("R" or "O"), both of which it may visit twice. */
static gsize
bound_stack_size (const char *mangled)
{
  const gsize bytes_per_level = 1024;
  const gsize bytes_per_pair = 2 * 2 * 2 * sizeof (void *);
  gsize n_templates = 0;
  gsize n_references = 0;

  for (const char *at = mangled; *at != '\0'; at++)
    {
      n_templates += *at == 'I';
      n_references += *at == 'R' || *at == 'O';
    }
  return (4 << 20) + strlen (mangled) * bytes_per_level
         + n_templates * n_references * bytes_per_pair;
}

/* GLib cannot start a thread with a stack of a given size. Only the pages that the demangler
 * touches take memory. If the thread cannot start, the name stays mangled. */
static void
demangle_on_large_stack (Demangling *self)
{
  pthread_attr_t attributes;
  pthread_t thread;

  self->cpp_options |= DMGL_NO_RECURSE_LIMIT;
  pthread_attr_init (&attributes);
  if (pthread_attr_setstacksize (&attributes, bound_stack_size (self->mangled)) == 0
      && pthread_create (&thread, &attributes, demangle, self) == 0)
    pthread_join (thread, NULL);
  pthread_attr_destroy (&attributes);
}

static char *
demangle_symbol (CgText name)
{
  g_autofree char *mangled = NULL;
  Demangling self = { .cpp_options = OPTIONS };

  if (!(cg_text_has_prefix (name, "_Z") || cg_text_has_prefix (name, "_R"))
      || name.length > MAX_MANGLED_LENGTH)
    return NULL;
  self.mangled = mangled = g_strndup (name.data, name.length);
  self.text = g_string_new (NULL);
  if (name.length > MAX_ORDINARY_LENGTH)
    demangle_on_large_stack (&self);
  else
    demangle (&self);
  return g_string_free (self.text, !self.is_done);
}

/* DTrace puts "module`" before a symbol, and linkers put "@plt" or "@@VERSION" after it. */
char *
cg_demangle (CgText name)
{
  const char *end = name.length > 0 ? name.data + name.length : name.data;
  const char *backtick;
  const char *start;
  const char *suffix;
  g_autofree char *demangled = NULL;

  if (name.length == 0)
    return NULL;
  backtick = memrchr (name.data, '`', name.length);
  start = backtick != NULL ? backtick + 1 : name.data;
  suffix = memchr (start, '@', end - start) ?: end;
  demangled = demangle_symbol (cg_text_between (start, suffix));
  if (demangled == NULL || (start == name.data && suffix == end))
    return g_steal_pointer (&demangled);
  return g_strdup_printf ("%.*s%s%.*s", (int) (start - name.data), name.data, demangled,
                          (int) (end - suffix), suffix);
}
