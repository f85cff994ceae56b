/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/pprof/cg-test-wire.h"

static guint64
take_number (const char **at, guint base)
{
  const char *start = *at;
  guint64 number = g_ascii_strtoull (start, (char **) at, base);

  g_assert_true (*at > start);
  return number;
}

GString *
cg_test_wire_encode (const char *notation)
{
  GString *out = g_string_new (NULL);
  g_auto (CgIds) marks = { 0 };
  char opener = '{';

  for (const char *at = notation; *at != '\0';)
    {
      const char *quote;
      guint64 number;

      if (strchr (" <>]}", *at) != NULL)
        {
          if (*at == ']' || *at == '}')
            {
              g_assert (marks.len > 0);
              cg_wire_end (out, marks.data[--marks.len]);
            }
          if (*at != ' ')
            opener = *at;
          at++;
          continue;
        }

      number = take_number (&at, opener == '<' ? 16 : 0);
      if (opener == '<')
        g_string_append_c (out, (char) number);
      else if (opener == '[')
        cg_wire_put_varint (out, number);
      else if (*at++ == ':')
        cg_wire_put_number (out, number, take_number (&at, 0));
      else if (at[-1] == '\'' && (quote = strchr (at, '\'')) != NULL)
        {
          cg_wire_put_bytes (out, number, at, quote - at);
          at = quote + 1;
        }
      else
        {
          opener = at[-1];
          g_assert_true (opener == '{' || opener == '[');
          cg_vec_push (&marks, cg_wire_begin (out, number));
        }
    }
  g_assert_cmpuint (marks.len, ==, 0);
  return out;
}

CgProfile *
cg_test_wire_load (const char *notation)
{
  g_autoptr (GString) bytes = cg_test_wire_encode (notation);

  return cg_test_load (bytes->str, bytes->len);
}

void
cg_test_wire_assert_refused (const char *notation, const char *pattern)
{
  g_autoptr (GString) bytes = cg_test_wire_encode (notation);

  cg_test_assert_refused (bytes->str, bytes->len, pattern);
}

void
cg_test_wire_assert_survives_damage (const char *notation)
{
  g_autoptr (GString) bytes = cg_test_wire_encode (notation);

  cg_test_assert_survives_damage (bytes->str, bytes->len);
}

static const char *
spell (const CgProfile *profile, CgStringId id)
{
  return id != CG_NO_STRING ? cg_profile_string (profile, id) : "-";
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

void
cg_test_assert_symbols (const CgProfile *profile, const char *expected)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) all = g_string_new (NULL);

  for (gsize site = 0; site < profile->sites.len; site++)
    {
      const CgFrame *frame = &profile->frames.data[profile->sites.data[site].frame];

      for (guint32 i = 0; i < frame->n_symbols; i++)
        {
          const CgSymbol *symbol = &profile->symbols.data[frame->first_symbol + i];
          const CgFunction *function = &profile->functions.data[symbol->function];

          g_ptr_array_add (lines,
                           g_strdup_printf ("%s %s %s:%u%s\n", spell (profile, function->name),
                                            spell (profile, function->module),
                                            spell (profile, symbol->file), symbol->line,
                                            symbol->flags & CG_SYMBOL_INLINED ? " inlined" : ""));
        }
    }
  g_ptr_array_sort (lines, compare_lines);
  for (guint i = 0; i < lines->len; i++)
    if (i == 0 || !g_str_equal (lines->pdata[i], lines->pdata[i - 1]))
      g_string_append (all, lines->pdata[i]);
  g_assert_cmpstr (all->str, ==, expected);
}
