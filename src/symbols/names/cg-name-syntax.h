/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The tokens and brackets of a function's name, for the files of this folder. Any thread
 * may call these, and each pointer that they return points into the name. */
#pragma once

#include "base/cg-text.h"

static inline gboolean
is_word (char c)
{
  return g_ascii_isalnum (c) || c == '_';
}

/* Whether a word of a name ends or begins before @at, as in "read_line", "readLine" or
 * "XMLLine". */
static inline gboolean
is_between_words (const char *at)
{
  if ((at[-1] | at[0]) & 0x80)
    return FALSE;
  if (!g_ascii_isalnum (at[-1]) || !g_ascii_isalnum (at[0]))
    return TRUE;
  return g_ascii_isupper (at[0]) && (!g_ascii_isupper (at[-1]) || g_ascii_islower (at[1]));
}

static inline gboolean
starts (const char *text, const char *prefix)
{
  return *text == *prefix && strncmp (text, prefix, strlen (prefix)) == 0;
}

/* Returns the position after "operator" and its symbols, or @at if no operator starts there. The
 * brackets in an operator's name must be skipped because they pair with nothing. */
static inline const char *
skip_operator (const char *name, const char *at)
{
  static const char *const symbols[] = { "()", "[]", "<=>", "<<=", ">>=", "->*", "<<",
                                         ">>", "<=", ">=",  "->",  "<",   ">" };

  if (!starts (at, "operator") || (at > name && is_word (at[-1])) || is_word (at[8]))
    return at;
  for (guint i = 0; i < G_N_ELEMENTS (symbols); i++)
    if (starts (at + 8, symbols[i]))
      return at + 8 + strlen (symbols[i]);
  return at + 8;
}

/* Returns the position after the bracket that closes the one at @at, or the end of the name if
 * it is never closed. */
static inline const char *
skip_brackets (const char *name, const char *at)
{
  static const gboolean is_stop[256] = {
    [0] = TRUE,   ['('] = TRUE, [')'] = TRUE, ['['] = TRUE, [']'] = TRUE,
    ['{'] = TRUE, ['}'] = TRUE, ['<'] = TRUE, ['>'] = TRUE
  };
  const gsize keyword_length = strlen ("operator");
  const char *start = at;
  gboolean is_angle = *at == '<';
  gsize n_round = 0;
  gsize n_angle = 0;

  do
    {
      const char *after = (gsize) (at - start) > keyword_length && at[-1] == 'r'
                              ? skip_operator (name, at - keyword_length)
                              : at;

      if (after > at)
        at = after - 1;
      else if (*at == '(' || *at == '[' || *at == '{')
        n_round++;
      else if ((*at == ')' || *at == ']' || *at == '}') && n_round > 0)
        n_round--;
      else if (is_angle && n_round == 0 && *at == '<')
        n_angle++;
      else if (is_angle && n_round == 0 && *at == '>' && at[-1] != '-')
        n_angle--;
      at++;
      while (n_round + n_angle > 0 && !is_stop[(guint8) *at])
        at++;
    }
  while (*at != '\0' && n_round + n_angle > 0);
  return at;
}

/* Callgrind's --separate-callers puts the callers after the function, each after an apostrophe.
 * That of a Rust lifetime is within brackets. Returns NULL if there are none. */
static inline const char *
find_callers (const char *name)
{
  for (const char *at = name; *at != '\0';
       at = *at == '<' || *at == '(' ? skip_brackets (name, at) : at + 1)
    if (*at == '\'' && at > name)
      return at;
  return NULL;
}

static inline const char *
skip_qualifiers (const char *at)
{
  static const char *const qualifiers[] = { " const", " volatile", " &&", " &" };

  for (guint i = 0; i < G_N_ELEMENTS (qualifiers); i++)
    if (starts (at, qualifiers[i]))
      at += strlen (qualifiers[i]);
  return at;
}

/* Whether the angle bracket at @at is part of the name itself, and not the start of template
 * arguments. Examples are Rust's "<Type as Trait>::method", Java's "<init>" and GCC's
 * "<lambda()>". @name is the text before the bracket. */
static inline gboolean
opens_path (CgText name, const char *at)
{
  char before = name.length > 0 ? name.data[name.length - 1] : '.';

  if (before == '<')
    return name.data[0] == '<';
  return before == '.' || before == '\''
         || (before == ':'
             && (starts (at, "<impl ") || starts (at, "<init>") || starts (at, "<clinit>")
                 || starts (at, "<lambda")));
}
