/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/names/cg-distinct-name.h"

#include "symbols/names/cg-fit-name.h"
#include "symbols/names/cg-name-syntax.h"
#include "symbols/names/cg-short-name.h"

#define TAG_DIGITS 4
/* Labels are made while a table is painted, so only this many others are tried against one. */
#define MAX_RIVALS 3

static const char *
find_difference (const char *name, const char *other)
{
  const char *at = name;

  while (*at != '\0' && *at == other[at - name])
    at++;
  while (at > name && (*at & 0xc0) == 0x80)
    at--;
  return at;
}

/* Up to @n_characters around @difference, from the start of its word if that is near. */
static char *
quote_difference (const char *name, const char *difference, glong n_characters)
{
  const char *start = difference;

  while (start > name && difference - start < n_characters / 2 && is_word (start[-1]))
    start--;
  /* Within a long identifier, a later word is a better start than the middle of one. */
  for (const char *at = start; at > name && at <= difference && is_word (start[-1]); at++)
    if (g_ascii_isalnum (*at) && is_between_words (at))
      {
        start = at;
        break;
      }
  return g_utf8_substring (start, 0, MIN (n_characters, g_utf8_strlen (start, -1)));
}

/* @quote is a part of the @callers at the end of @name. */
static char *
fit_with_caller (const char *name, const char *callers, const char *quote, glong n_characters)
{
  g_autofree char *function = g_strndup (name, callers - name);
  g_autofree char *rest = g_strconcat (g_str_has_prefix (callers + 1, quote) ? "'" : "'…", quote,
                                       g_str_has_suffix (callers, quote) ? "" : "…", NULL);
  g_autofree char *fitted = cg_fit_name (function, n_characters - g_utf8_strlen (rest, -1));

  return g_strconcat (fitted, rest, NULL);
}

/* Returns where @name differs from the most similar of the @others that its @fitted form could also
 * stand for, or NULL if there is none. */
static const char *
find_last_difference (const char *name, const char *fitted, const char *const *others)
{
  g_auto (GStrv) pieces = g_strsplit (fitted, "…", -1);
  const char *difference = NULL;

  for (; *others != NULL; others++)
    if (cg_fit_name_could_be (*others, pieces) && !g_str_equal (*others, name))
      difference = MAX (difference ?: name, find_difference (name, *others));
  return difference;
}

/* @quote is the part of @name around @difference. */
static char *
fit_with_quote (const char *name, const char *difference, const char *quote, glong n_characters)
{
  const char *own_name = cg_short_name_get_last (name);
  const char *callers = find_callers (name);
  g_autofree char *rest = NULL;

  if (callers != NULL && difference > callers)
    return fit_with_caller (name, callers, quote, n_characters);
  rest = cg_fit_start (own_name, n_characters - g_utf8_strlen (quote, -1) - 2);
  if (difference < own_name)
    return g_strconcat (g_str_has_prefix (name, quote) ? "" : "…", quote, "…", rest, NULL);
  return g_strconcat (rest, g_str_has_suffix (rest, "…") ? "" : "…", quote,
                      g_str_has_suffix (name, quote) ? "" : "…", NULL);
}

/* Fits @name so that it shows at most one place where it differs from the @others. @difference is
 * set to that place, or to NULL if none had to be shown. */
static char *
make_label (const char *name, glong n_characters, const char *const *others,
            const char **difference)
{
  g_autofree char *fitted = cg_fit_name (name, n_characters);
  g_autofree char *quote = NULL;

  *difference = NULL;
  if (!g_str_equal (fitted, name) && n_characters >= CG_FIT_MIN_LENGTH_WITH_END)
    *difference = find_last_difference (name, fitted, others);
  if (*difference == NULL)
    return g_steal_pointer (&fitted);
  quote = quote_difference (name, *difference, n_characters * 2 / 5);
  return fit_with_quote (name, *difference, quote, n_characters);
}

/* Whether @other has each of the @pieces that @name has. A piece may be in neither, since a class
 * that is cut loses its brackets. */
static gboolean
shares_pieces (const char *other, const char *name, GStrv pieces)
{
  for (guint i = 0; pieces[i] != NULL; i++)
    if (strstr (other, pieces[i]) == NULL && strstr (name, pieces[i]) != NULL)
      return FALSE;
  return TRUE;
}

/* Returns where @name differs from the most similar of the @others that get the same @label, or
 * NULL if none does. */
static const char *
find_hidden_difference (const char *name, const char *label, glong n_characters,
                        const char *const *others)
{
  g_auto (GStrv) pieces = g_strsplit (label, "…", -1);
  const char *difference = NULL;

  for (const char *const *other = others; *other != NULL; other++)
    {
      const char *candidate = find_difference (name, *other);
      g_autofree char *their_label = NULL;
      const char *their_difference;

      /* Making a label takes a pass over all the others, so these checks come first. */
      if ((difference != NULL && candidate <= difference) || !shares_pieces (*other, name, pieces)
          || g_str_equal (*other, name))
        continue;
      their_label = make_label (*other, n_characters, others, &their_difference);
      if (g_str_equal (their_label, label))
        difference = candidate;
    }
  return difference;
}

/* The start of the function's own name and the two quotes get about a third of the room each. */
static char *
fit_with_two_quotes (const char *name, const char *first, const char *second, glong n_characters)
{
  const glong n_marks = 4; /* An ellipsis may stand before, between and after the three pieces. */
  const glong quote_length = (n_characters - n_marks) / 3;
  const char *callers = find_callers (name);
  g_autofree char *function = callers != NULL ? g_strndup (name, callers - name) : g_strdup (name);
  const char *own_name = cg_short_name_get_last (function);
  const char *own_start = name + (own_name - function);
  g_autofree char *start = g_utf8_substring (
      own_name, 0, MIN (n_characters - n_marks - 2 * quote_length, g_utf8_strlen (own_name, -1)));
  g_autofree char *first_quote = quote_difference (name, first, quote_length);
  g_autofree char *second_quote = quote_difference (name, second, quote_length);

  if (second < own_start)
    return g_strdup_printf ("…%s…%s…%s…", first_quote, second_quote, start);
  if (first < own_start)
    return g_strdup_printf ("…%s…%s…%s…", first_quote, start, second_quote);
  return g_strdup_printf ("%s…%s…%s…", start, first_quote, second_quote);
}

/* As make_label(), but with a second place if one of the @others would get the same label. */
static char *
make_fuller_label (const char *name, glong n_characters, const char *const *others,
                   gboolean *shows_two_places)
{
  const char *shown;
  g_autofree char *label = make_label (name, n_characters, others, &shown);
  const char *hidden =
      shown != NULL ? find_hidden_difference (name, label, n_characters, others) : NULL;

  *shows_two_places = hidden != NULL;
  if (hidden == NULL)
    return g_steal_pointer (&label);
  return fit_with_two_quotes (name, MIN (hidden, shown), MAX (hidden, shown), n_characters);
}

/* Whether one of the @others gets the same fuller @label, or too many could. */
static gboolean
is_ambiguous (const char *name, const char *label, glong n_characters, const char *const *others)
{
  g_auto (GStrv) pieces = g_strsplit (label, "…", -1);
  const char *rivals[MAX_RIVALS];
  guint n_rivals = 0;

  for (const char *const *other = others; *other != NULL; other++)
    if (shares_pieces (*other, name, pieces) && !g_str_equal (*other, name))
      {
        if (n_rivals == MAX_RIVALS)
          return TRUE;
        rivals[n_rivals++] = *other;
      }
  for (guint i = 0; i < n_rivals; i++)
    {
      gboolean shows_two_places;
      g_autofree char *theirs =
          make_fuller_label (rivals[i], n_characters, others, &shows_two_places);

      if (g_str_equal (theirs, label))
        return TRUE;
    }
  return FALSE;
}

/* The tag comes from the whole name and not from counting, so a row keeps it as the table scrolls.
 */
static char *
fit_with_tag (const char *name, glong n_characters, const char *const *others)
{
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA1, name, -1);
  g_autofree char *tag = g_strdup_printf (" #%.*s", TAG_DIGITS, digest);
  const char *shown;
  g_autofree char *label = make_label (name, n_characters - (glong) strlen (tag), others, &shown);

  return g_strconcat (label, tag, NULL);
}

char *
cg_distinct_name (const char *short_name, glong n_characters, const char *const *others)
{
  gboolean shows_two_places;
  g_autofree char *label = make_fuller_label (short_name, n_characters, others, &shows_two_places);

  if (shows_two_places && is_ambiguous (short_name, label, n_characters, others))
    return fit_with_tag (short_name, n_characters, others);
  return g_steal_pointer (&label);
}
