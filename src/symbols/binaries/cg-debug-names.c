/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/binaries/cg-debug-names.h"

#include <dwarf.h>

/* A damaged file could refer from one entry to the next without end. */
#define MAX_REFERENCES 16
#define MAX_SCOPES 64

struct _CgDebugNames
{
  GHashTable *known; /* from the address of an entry, or of a path, to its name */
};

CgDebugNames *
cg_debug_names_new (void)
{
  CgDebugNames *self = g_new0 (CgDebugNames, 1);

  self->known = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

void
cg_debug_names_free (CgDebugNames *self)
{
  g_hash_table_unref (self->known);
  g_free (self);
}

static const char *
get_text (Dwarf_Die *die, unsigned name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr_integrate (die, name, &attribute));
}

/* Follows the references to the entry that stands within the function's scopes. */
static Dwarf_Die
find_declaration (Dwarf_Die die)
{
  Dwarf_Attribute attribute;
  Dwarf_Die next;

  for (guint i = 0; i < MAX_REFERENCES; i++)
    {
      if ((dwarf_attr (&die, DW_AT_abstract_origin, &attribute) == NULL
           && dwarf_attr (&die, DW_AT_specification, &attribute) == NULL)
          || dwarf_formref_die (&attribute, &next) == NULL)
        break;
      die = next;
    }
  return die;
}

/* Moves @scope to its child that is @wanted or holds it. Entries lie in the order of a walk. */
static gboolean
step_towards (Dwarf_Die *scope, const Dwarf_Die *wanted)
{
  Dwarf_Die child, next;

  if (dwarf_child (scope, &child) != 0)
    return FALSE;
  while (dwarf_siblingof (&child, &next) == 0
         && (const char *) next.addr <= (const char *) wanted->addr)
    child = next;
  *scope = child;
  return TRUE;
}

static void
append_scope (GString *name, Dwarf_Die *scope)
{
  const char *own = dwarf_diename (scope);
  int tag = dwarf_tag (scope);
  int line = 0;

  if (tag == DW_TAG_lexical_block)
    return;
  if (own != NULL)
    g_string_append (name, own);
  else if (tag == DW_TAG_namespace)
    g_string_append (name, "(anonymous namespace)");
  else if (dwarf_decl_line (scope, &line) == 0)
    g_string_append_printf (name, "{unnamed type at line %d}", line);
  else
    g_string_append (name, "{unnamed type}");
  g_string_append (name, "::");
}

static char *
qualify (Dwarf_Die *declaration, const char *own_name)
{
  GString *name = g_string_new (NULL);
  Dwarf_Die scope;
  int language;

  if (dwarf_diecu (declaration, &scope, NULL, NULL) != NULL)
    {
      /* C has no scopes, and Go writes its names in full. */
      language = dwarf_srclang (&scope);
      for (guint depth = 0;
           depth < MAX_SCOPES && language != DW_LANG_C89 && language != DW_LANG_C99
           && language != DW_LANG_C11 && language != DW_LANG_Go
           && step_towards (&scope, declaration) && scope.addr != declaration->addr;
           depth++)
        append_scope (name, &scope);
    }
  return g_string_free (g_string_append (name, own_name), FALSE);
}

const char *
cg_debug_names_get_function (CgDebugNames *self, Dwarf_Die *inlined)
{
  const char *name =
      get_text (inlined, DW_AT_linkage_name) ?: get_text (inlined, DW_AT_MIPS_linkage_name);
  Dwarf_Die declaration;
  char *qualified;

  if (name != NULL)
    return name;
  name = get_text (inlined, DW_AT_name);
  if (name == NULL)
    return NULL;
  declaration = find_declaration (*inlined);
  qualified = g_hash_table_lookup (self->known, declaration.addr);
  if (qualified == NULL)
    {
      qualified = qualify (&declaration, name);
      g_hash_table_insert (self->known, declaration.addr, qualified);
    }
  return qualified;
}

const char *
cg_debug_names_get_path (CgDebugNames *self, Dwarf_Die *unit, const char *path)
{
  char *whole = path != NULL ? g_hash_table_lookup (self->known, path) : NULL;
  const char *folder;

  if (path == NULL || whole != NULL)
    return whole;
  /* A distribution's build leaves its folder relative, and libdw has then put it in front already.
   */
  folder = get_text (unit, DW_AT_comp_dir);
  if (g_path_is_absolute (path) || (folder != NULL && g_path_is_absolute (folder)))
    whole = g_canonicalize_filename (path, g_path_is_absolute (path) ? "/" : folder);
  else
    whole = g_strdup (path);
  g_hash_table_insert (self->known, (gpointer) path, whole);
  return whole;
}
