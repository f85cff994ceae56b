/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Checks for the tests of the sampling formats, and a shorter way to write JSON in C. */
#pragma once

#include "support/cg-test.h"

/* Turns single quotes into double ones. */
static inline char *
cg_test_json (const char *text)
{
  return g_strdelimit (g_strdup (text), "'", '"');
}

static inline CgProfile *
cg_test_load_json (const char *text)
{
  g_autofree char *json = cg_test_json (text);

  return cg_test_load (json, -1);
}

static inline void
cg_test_assert_json_refused (const char *text, const char *pattern)
{
  g_autofree char *json = cg_test_json (text);

  cg_test_assert_refused (json, -1, pattern);
}

static inline const char *
cg_test_spell (const CgProfile *profile, CgStringId id)
{
  return id != CG_NO_STRING ? cg_profile_string (profile, id) : "-";
}

/* The symbols, as lines of "NAME|MODULE|FILE:LINE" in the order in which they were made. */
static inline void
cg_test_assert_symbols (const CgProfile *profile, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < profile->symbols.len; i++)
    {
      const CgSymbol *symbol = &profile->symbols.data[i];
      const CgFunction *function = &profile->functions.data[symbol->function];

      g_string_append_printf (text, "%s|%s|%s:%u\n", cg_test_spell (profile, function->name),
                              cg_test_spell (profile, function->module),
                              cg_test_spell (profile, symbol->file), symbol->line);
    }
  g_assert_cmpstr (text->str, ==, expected);
}

/* The samples, as words of "THREAD@TIME". */
static inline void
cg_test_assert_sample_times (const CgProfile *profile, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < profile->samples.len; i++)
    {
      CgSample sample = profile->samples.data[i];
      const CgTrack *track = &profile->tracks.data[profile->stacks.data[sample.stack].track];

      g_string_append_printf (text, "%s%s@%" G_GINT64_FORMAT, i > 0 ? " " : "",
                              cg_test_spell (profile, track->thread), sample.time);
    }
  g_assert_cmpstr (text->str, ==, expected);
}

/* A text has these stacks with a byte order mark, CRLF and blank lines too, and survives damage. */
static inline void
cg_test_assert_robust_text (const char *text, const char *metric, const char *stacks)
{
  g_autoptr (GString) saved = g_string_new ("\xef\xbb\xbf\n");
  g_autoptr (CgProfile) profile = NULL;

  g_string_append (saved, text);
  g_string_replace (saved, "\n", "\r\n\r\n", 0);
  profile = cg_test_load (saved->str, saved->len);
  cg_test_assert_stacks (profile, metric, stacks);
  cg_test_assert_survives_damage (text, -1);
}
