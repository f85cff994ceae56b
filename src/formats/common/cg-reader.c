/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/cg-reader.h"

#define MAX_WARNINGS 100

typedef enum
{
  COSTS_ARE_WHOLE,
  COSTS_WERE_LOST,
  COSTS_ARE_CUT_OFF,
} Effect;

typedef struct
{
  const char *kind; /* NULL for a warning that has no place */
  Effect effect;
  guint64 n_lost_samples; /* 0 where it is not known */
  char *text;
  guint64 n_repeats;
} Warning;

static void
warning_clear (gpointer warning)
{
  g_free (((Warning *) warning)->text);
}

static GArray *
get_warnings (CgReader *reader)
{
  if (reader->warnings == NULL)
    {
      reader->warnings = g_array_new (FALSE, FALSE, sizeof (Warning));
      g_array_set_clear_func (reader->warnings, warning_clear);
    }
  return reader->warnings;
}

static void
warn_with_place (CgReader *reader, const char *message, Effect effect)
{
  GArray *warnings = get_warnings (reader);
  g_autofree char *place = NULL;
  Warning warning = { message, effect };

  for (guint i = 0; i < warnings->len; i++)
    if (g_strcmp0 (g_array_index (warnings, Warning, i).kind, message) == 0)
      {
        g_array_index (warnings, Warning, i).n_repeats++;
        return;
      }

  place = reader->input != NULL ? cg_input_describe_place (reader->input) : NULL;
  warning.text = place != NULL ? g_strdup_printf ("%s: %s", place, message) : g_strdup (message);
  g_array_append_val (warnings, warning);
}

void
cg_reader_skip (CgReader *reader, const char *message)
{
  warn_with_place (reader, message, COSTS_WERE_LOST);
}

void
cg_reader_note (CgReader *reader, const char *message)
{
  warn_with_place (reader, message, COSTS_ARE_WHOLE);
}

static void
warn_of_file (CgReader *reader, const char *text, Effect effect, guint64 n_lost_samples)
{
  GArray *warnings = get_warnings (reader);
  Warning warning = { NULL, effect, n_lost_samples };

  for (guint i = 0; i < warnings->len; i++)
    {
      Warning *known = &g_array_index (warnings, Warning, i);

      if (!g_str_equal (known->text, text))
        continue;
      /* A sum that holds an unknown amount, or leaves 64 bits, is unknown itself. */
      if (n_lost_samples == 0 || known->n_lost_samples == 0
          || !g_uint64_checked_add (&known->n_lost_samples, known->n_lost_samples, n_lost_samples))
        known->n_lost_samples = 0;
      return;
    }

  if (warnings->len >= MAX_WARNINGS && effect == COSTS_ARE_WHOLE)
    cg_reader_note (reader, _ ("further warnings are not listed"));
  else if (warnings->len >= MAX_WARNINGS && effect == COSTS_WERE_LOST)
    cg_reader_skip (reader, _ ("further losses of data are not listed"));
  else
    {
      warning.text = g_strdup (text);
      g_array_append_val (warnings, warning);
    }
}

void
cg_reader_warn (CgReader *reader, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list args;

  va_start (args, format);
  text = g_strdup_vprintf (format, args);
  va_end (args);
  warn_of_file (reader, text, COSTS_ARE_WHOLE, 0);
}

void
cg_reader_warn_of_loss (CgReader *reader, guint64 n_samples, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list args;

  va_start (args, format);
  text = g_strdup_vprintf (format, args);
  va_end (args);
  warn_of_file (reader, text, COSTS_WERE_LOST, n_samples);
}

void
cg_reader_warn_of_cut (CgReader *reader)
{
  if (!reader->has_warned_of_cut)
    warn_of_file (reader, _ ("the file is cut off, so it shows only what was recorded until then"),
                  COSTS_ARE_CUT_OFF, 0);
  reader->has_warned_of_cut = TRUE;
}

void
cg_reader_flush_warnings (CgReader *reader, const char *name)
{
  GArray *warnings = get_warnings (reader);

  for (guint i = 0; i < warnings->len; i++)
    {
      const Warning *warning = &g_array_index (warnings, Warning, i);
      g_autoptr (GString) text = g_string_new (NULL);
      g_autofree char *valid_text = NULL;

      g_string_printf (text, "%s: %s", name, warning->text);
      if (warning->n_repeats > 0)
        g_string_append_printf (text,
                                g_dngettext (GETTEXT_PACKAGE, " (and %llu more time)",
                                             " (and %llu more times)", warning->n_repeats),
                                (unsigned long long) warning->n_repeats);
      valid_text = g_utf8_make_valid (text->str, -1);
      if (warning->effect != COSTS_ARE_WHOLE)
        cg_builder_add_gap (reader->builder, valid_text, warning->effect == COSTS_ARE_CUT_OFF,
                            warning->n_lost_samples);
      cg_builder_add_warning (reader->builder, valid_text);
    }
  g_array_set_size (warnings, 0);
}

GArray *
cg_reader_copy_warnings (CgReader *reader)
{
  GArray *copy = g_array_copy (get_warnings (reader));

  g_array_set_clear_func (copy, warning_clear);
  for (guint i = 0; i < copy->len; i++)
    g_array_index (copy, Warning, i).text = g_strdup (g_array_index (copy, Warning, i).text);
  return copy;
}

void
cg_reader_clear (CgReader *reader)
{
  g_clear_pointer (&reader->warnings, g_array_unref);
  g_clear_pointer (&reader->input, cg_input_free);
  g_clear_pointer (&reader->builder, cg_builder_free);
}
