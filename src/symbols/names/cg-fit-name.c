/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/names/cg-fit-name.h"

#include "symbols/names/cg-short-name.h"

/* Fewer characters than this say nothing about a class. */
#define MIN_CLASS_LENGTH 4
/* A shorter text is more readable by its start alone. */
#define MIN_LENGTH_WITH_END 10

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
cg_fit_text (const char *text, glong n_characters)
{
  return cut_middle (text, n_characters,
                     n_characters >= MIN_LENGTH_WITH_END ? n_characters * 2 / 5 : 0);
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

/* @own_name is the last part of @name. */
static char *
shorten_class (const char *name, const char *own_name, glong n_characters)
{
  glong room = n_characters - g_utf8_strlen (own_name, -1);
  g_autoptr (GString) class = NULL;
  g_autofree char *fitted = NULL;
  const char *separator = own_name;

  if (name == own_name || room <= 0)
    return cg_fit_text (own_name, n_characters);
  for (const char *next; (next = cg_short_name_skip_scope (name)) != own_name;)
    name = next;
  separator -= own_name[-1] == ':' || own_name[-1] == '>' ? 2 : 1;
  room -= own_name - separator;
  if (room < MIN_CLASS_LENGTH)
    return g_strconcat ("…", own_name, NULL);
  class = g_string_new_len (name, separator - name);
  g_string_replace (class, "<…>", "", 0);
  fitted = cg_fit_text (class->str, room);
  return g_strconcat (fitted, separator, NULL);
}

char *
cg_fit_name (const char *short_name, glong n_characters)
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
