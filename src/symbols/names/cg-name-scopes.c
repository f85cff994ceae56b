/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where the scopes of a short name end, in any language. */

#include "symbols/names/cg-name-syntax.h"
#include "symbols/names/cg-short-name.h"

/* How far past a dot to look for a sign that the dot does not separate scopes. */
#define MAX_SCOPE_LENGTH 200

/* Go, Java and Python put dots between scopes, but so do file names and a compiler's suffixes. */
static gboolean
is_dot_between_scopes (const char *at)
{
  static const char *const suffixes[] = { "isra",     "constprop",  "part", "cold", "llvm",
                                          "lto_priv", "localalias", "so",   "dll",  "dylib",
                                          "exe",      "py",         "js",   "php",  "rb" };

  for (guint i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (starts (at + 1, suffixes[i]) && !is_word (at[1 + strlen (suffixes[i])]))
      return FALSE;
  /* Go names closures "parent.func1". The "func1" alone says nothing, so it stays with its
   * parent. */
  if (starts (at, ".func") && g_ascii_isdigit (at[5]))
    return FALSE;
  return g_ascii_isalpha (at[1]) || (at[1] != '\0' && strchr ("_(<", at[1]) != NULL);
}

const char *
cg_short_name_skip_scope (const char *short_name)
{
  const char *dot = NULL;

  for (const char *at = short_name;
       *at != '\0' && *at != '\'' && skip_operator (short_name, at) == at;)
    {
      if ((starts (at, "::") || starts (at, "->")) && at[2] != '\0'
          && (at[2] != '<' || opens_path (cg_text_between (short_name, at + 2), at + 2)))
        return at + 2;
      /* The dots of a Go import path are not those of scopes. */
      if (*at == '/' && at > short_name && g_ascii_isalpha (at[1]))
        return at + 1;
      if (*at == ' ' || *at == '@' || *at == '+' || *at == '/')
        return *at == '+' ? NULL : dot;
      if (*at == '.' && dot == NULL && at > short_name && is_dot_between_scopes (at))
        dot = at + 1;
      if (dot != NULL && at - dot > MAX_SCOPE_LENGTH)
        break;
      at = strchr ("(<[{", *at) != NULL ? skip_brackets (short_name, at) : at + 1;
    }
  return dot;
}

const char *
cg_short_name_get_last (const char *short_name)
{
  for (const char *rest; (rest = cg_short_name_skip_scope (short_name)) != NULL;)
    short_name = rest;
  return short_name;
}
