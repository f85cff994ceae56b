/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/names/cg-fit-name.h"

#include "symbols/names/cg-name-syntax.h"
#include "symbols/names/cg-short-name.h"

/* Fewer characters than this say nothing about a class. */
#define MIN_CLASS_LENGTH 4

/* Keeps the start, and @n_last characters of the end. */
static char *
cut_middle (const char *text, glong n_characters, glong n_last)
{
  glong length = g_utf8_strlen (text, -1);
  g_autofree char *start = NULL;

  if (length <= n_characters)
    return g_strdup (text);
  start = g_utf8_substring (text, 0, n_characters - 1 - n_last);
  return g_strconcat (start, "…", g_utf8_offset_to_pointer (text, length - n_last), NULL);
}

char *
cg_fit_start (const char *text, glong n_characters)
{
  return cut_middle (text, n_characters, 0);
}

char *
cg_fit_text (const char *text, glong n_characters)
{
  return cut_middle (text, n_characters,
                     n_characters >= CG_FIT_MIN_LENGTH_WITH_END ? n_characters * 2 / 5 : 0);
}

/* Keeps whole words of the start and the end, unless that would waste a third of the room. */
static char *
cut_between_words (const char *text, glong n_characters)
{
  const glong room = n_characters - 1;
  const char *end = text + strlen (text);
  const char *best_head = NULL, *best_tail = NULL;
  const char *head = text;
  glong best_score = 0;

  if (g_utf8_strlen (text, -1) <= n_characters)
    return g_strdup (text);
  for (glong n_first = 1; n_first <= room; n_first++)
    {
      const char *tail;
      glong n_kept = room, score;

      head = g_utf8_next_char (head);
      if (n_first < room / 4 || !is_between_words (head) || !g_ascii_isalnum (head[-1]))
        continue;
      for (tail = g_utf8_offset_to_pointer (end, n_first - room);
           tail < end && !(is_between_words (tail) && g_ascii_isalnum (*tail)); n_kept--)
        tail = g_utf8_next_char (tail);
      /* Names often differ only in their last word, so any cut that keeps it is better. Of those,
       * one that gives the start about three fifths is best. */
      score = tail < end ? room + n_kept - ABS (n_first - room * 3 / 5) / 2 : n_kept;
      if (n_kept >= room * 2 / 3 && score > best_score)
        {
          best_score = score;
          best_head = head;
          best_tail = tail;
        }
    }
  return best_head != NULL ? g_strdup_printf ("%.*s…%s", (int) (best_head - text), text, best_tail)
                           : cg_fit_text (text, n_characters);
}

/* Drops as few scopes as will do, but not the class. Returns NULL if that is not enough. */
static char *
drop_outer_scopes (const char *name, const char *own_name, glong n_characters)
{
  glong n_left = g_utf8_strlen (name, -1);

  if (n_left <= n_characters)
    return g_strdup (name);
  for (const char *next; name != own_name && (next = cg_short_name_skip_scope (name)) != own_name;
       name = next)
    {
      n_left -= g_utf8_strlen (name, next - name);
      if (n_left < n_characters)
        return g_strconcat ("…", next, NULL);
    }
  return NULL;
}

/* Returns the scope before @own_name, which is the last part of @name, or @name if it has none. */
static const char *
find_class (const char *name, const char *own_name)
{
  for (const char *next; name != own_name && (next = cg_short_name_skip_scope (name)) != own_name;)
    name = next;
  return name;
}

/* A class that has to be cut loses its brackets first. */
static GString *
copy_without_brackets (const char *class, const char *end)
{
  GString *copy = g_string_new_len (class, end - class);

  g_string_replace (copy, "<…>", "", 0);
  return copy;
}

/* @own_name is the last part of @name. */
static char *
shorten_class (const char *name, const char *own_name, glong n_characters)
{
  glong room = n_characters - g_utf8_strlen (own_name, -1);
  g_autoptr (GString) class = NULL;
  g_autofree char *fitted = NULL;
  const char *separator = own_name;

  if (name == own_name || room <= 0)
    return cut_between_words (own_name, n_characters);
  name = find_class (name, own_name);
  separator -= own_name[-1] == ':' || own_name[-1] == '>' ? 2 : 1;
  room -= own_name - separator;
  if (room < MIN_CLASS_LENGTH)
    return g_strconcat ("…", own_name, NULL);
  class = copy_without_brackets (name, separator);
  fitted = cut_between_words (class->str, room);
  return g_strconcat (fitted, separator, NULL);
}

static char *
fit_function (const char *short_name, glong n_characters)
{
  const char *address = g_strrstr (short_name, "+0x");
  const char *clone = strstr (short_name, " [clone ");
  g_autofree char *plain = NULL;
  const char *own_name;
  char *fitted;

  if (address != NULL && g_utf8_strlen (address, -1) < n_characters)
    return cut_middle (short_name, n_characters, g_utf8_strlen (address, -1));
  if (address != NULL)
    return cut_middle (address + 1, n_characters, n_characters - 1);
  fitted = drop_outer_scopes (short_name, cg_short_name_get_last (short_name), n_characters);
  if (fitted != NULL)
    return fitted;
  plain = clone != NULL ? g_strdup_printf ("%.*s…", (int) (clone - short_name), short_name)
                        : g_strdup (short_name);
  own_name = cg_short_name_get_last (plain);
  return drop_outer_scopes (plain, own_name, n_characters)
             ?: shorten_class (plain, own_name, n_characters);
}

char *
cg_fit_name (const char *short_name, glong n_characters)
{
  const char *callers = strchr (short_name, '\'') != NULL ? find_callers (short_name) : NULL;
  g_autofree char *function = NULL;
  g_autofree char *fitted = NULL;
  g_autofree char *fitted_callers = NULL;
  glong own_length, room;

  if (callers == NULL || g_utf8_strlen (short_name, -1) <= n_characters)
    return fit_function (short_name, n_characters);
  function = g_strndup (short_name, callers - short_name);
  if (n_characters < CG_FIT_MIN_LENGTH_WITH_END)
    return fit_function (function, n_characters);

  /* The function and its class come first. Outer scopes and the nearest callers share the rest. */
  own_length = g_utf8_strlen (find_class (function, cg_short_name_get_last (function)), -1) + 1;
  fitted = fit_function (
      function, MIN (own_length + MAX (n_characters - own_length, 0) / 2, n_characters - 2));
  room = n_characters - g_utf8_strlen (fitted, -1);
  fitted_callers = cg_fit_start (callers, room);
  return g_strconcat (fitted, fitted_callers, NULL);
}

/* Whether @name has all the @pieces of a fitted name, in their order. */
static gboolean
has_pieces (const char *name, GStrv pieces)
{
  for (guint i = 0; pieces[i] != NULL; i++)
    {
      if (i > 0 && pieces[i + 1] == NULL)
        return g_str_has_suffix (name, pieces[i]);
      name = i > 0 ? strstr (name, pieces[i]) : g_str_has_prefix (name, pieces[i]) ? name : NULL;
      if (name == NULL)
        return FALSE;
      name += strlen (pieces[i]);
    }
  return *name == '\0';
}

/* A name whose class or own name is cut has lost its outer scopes, and the brackets of its class,
 * without a mark. */
gboolean
cg_fit_name_could_be (const char *name, GStrv pieces)
{
  g_autoptr (GString) from_class = NULL;
  const char *own_name;

  if (has_pieces (name, pieces))
    return TRUE;
  /* This rules out most names quickly. */
  if (memmem (name, strlen (name), pieces[0], strcspn (pieces[0], ":.-")) == NULL)
    return FALSE;
  own_name = cg_short_name_get_last (name);
  from_class = copy_without_brackets (find_class (name, own_name), own_name);
  return has_pieces (own_name, pieces)
         || has_pieces (g_string_append (from_class, own_name)->str, pieces);
}
