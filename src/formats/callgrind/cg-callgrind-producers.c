/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which program wrote a Callgrind file, and so how the file must end if it is whole. */

#include "formats/callgrind/cg-callgrind-private.h"

CgProducer
cg_callgrind_guess_producer (CgText head)
{
  CgText line = cg_text_of ("");

  while (line.length == 0 && cg_text_next_line (&head, &line))
    line = cg_text_strip (line);

  if (cg_text_has_prefix (line, "desc:") || cg_text_has_prefix (line, "cmd:"))
    return CG_PRODUCER_CACHEGRIND;
  if (cg_text_equal (line, "event: ns : Nanoseconds")
      || cg_text_equal (line, "positions: instr line"))
    return CG_PRODUCER_CONVERTER;
  return CG_PRODUCER_OTHER;
}

static void
read_creator (CgCallgrind *self, CgText value)
{
  g_autofree char *text = g_strndup (value.data, value.length);

  self->producer = cg_text_has_prefix (value, "callgrind-")   ? CG_PRODUCER_CALLGRIND
                   : cg_text_has_prefix (value, "Callgrove ") ? CG_PRODUCER_CONVERTER
                   : cg_text_has_prefix (value, "xdebug")     ? CG_PRODUCER_XDEBUG
                   : cg_text_has_prefix (value, "yappi")      ? CG_PRODUCER_YAPPI
                                                              : CG_PRODUCER_OTHER;
  self->has_creator = self->has_file_header = TRUE;
  if (self->builder->profile->facts.len == 0)
    cg_builder_add_fact (self->builder, _ ("Recorded with"), text);
}

/* The key of the header that the producer ends each part with, or NULL. */
static const char *
get_last_key (const CgCallgrind *self)
{
  switch (self->producer)
    {
    case CG_PRODUCER_CALLGRIND:
      return "totals";
    case CG_PRODUCER_XDEBUG:
      return "summary";
    case CG_PRODUCER_CACHEGRIND:
      return self->has_calls_or_modules ? NULL : "summary";
    default:
      return NULL;
    }
}

static gboolean
opens_part (CgText key)
{
  static const char *const keys[] = { "version", "creator", "pid", "cmd", "part", "desc" };

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    if (cg_text_equal (key, keys[i]))
      return TRUE;
  return FALSE;
}

void
cg_callgrind_note_header (CgCallgrind *self, CgText key, CgText value)
{
  const char *last_key = get_last_key (self);

  if (last_key != NULL && cg_text_equal (key, last_key))
    self->has_last_line = TRUE;
  else if (opens_part (key))
    self->has_last_line = FALSE;

  if (cg_text_equal (key, "creator"))
    read_creator (self, value);
  else if (self->has_creator)
    return;
  else if (cg_text_equal (key, "version") && cg_text_equal (value, "0.9.6"))
    self->producer = CG_PRODUCER_OLD_XDEBUG;
  else if (cg_text_equal (key, "desc") && cg_text_has_prefix (value, "I1 cache:"))
    self->producer = CG_PRODUCER_CACHEGRIND;
}

gboolean
cg_callgrind_is_half_line (const CgCallgrind *self, CgText line)
{
  /* yappi writes no newline after its last cost line, and a producer that is not known may do the
   * same. But no file ends in a name that no cost follows. */
  if (self->producer == CG_PRODUCER_YAPPI)
    return !cg_callgrind_starts_cost_line (line.data[0]);
  if (self->producer == CG_PRODUCER_OTHER
      || (self->producer == CG_PRODUCER_CACHEGRIND && self->has_calls_or_modules))
    return cg_text_has_prefix (line, "fn=") || cg_text_has_prefix (line, "cfn=");
  return TRUE;
}

gboolean
cg_callgrind_ends_early (const CgCallgrind *self)
{
  return self->next != CG_NEXT_OWN_COST || self->awaits_last_dump
         || (get_last_key (self) != NULL && !self->has_last_line);
}
