/* Allocations and frees: nearly all of a file. */

#include "formats/heaptrack/cg-heaptrack-private.h"

/* A free is temporary when the event before it allocated the same @identity. */
static void
add_event (CgHeaptrack *self, guint32 kind, guint is_free, guint64 identity)
{
  cg_heap_recorder_add_event (&self->recorder, kind, is_free,
                              is_free && self->previous_allocation == identity);
  self->previous_allocation = is_free ? CG_HEAPTRACK_NO_ALLOCATION : identity;
}

/* Version 0 has no kinds, so they are made up from the sizes and traces that occur. */
static void
read_pointer_allocation (CgHeaptrack *self, const char *at)
{
  guint64 size, trace, pointer;
  CgStackId stack;
  guint32 kind;

  if (!cg_heaptrack_field (&at, &size) || !cg_heaptrack_field (&at, &trace)
      || !cg_heaptrack_field (&at, &pointer))
    {
      cg_heaptrack_skip_malformed (self);
      return;
    }
  if (trace >= self->builder->profile->sites.len)
    {
      cg_heaptrack_skip_undefined (self);
      return;
    }

  stack = cg_builder_stack (self->builder, trace, self->track);
  kind = cg_map_intern (&self->kinds,
                        cg_pair (cg_map_intern (&self->sizes, size, self->sizes.len), stack),
                        self->recorder.tallies.len);
  self->builder->has_overflowed |= size > G_MAXINT64;
  if (kind == self->recorder.tallies.len)
    cg_heap_recorder_add_kind (&self->recorder, size & G_MAXINT64, stack);
  cg_map_set (&self->live_pointers, pointer, kind);
  add_event (self, kind, FALSE, pointer);
}

void
cg_heaptrack_read_event (CgHeaptrack *self, guint is_free, CgText fields)
{
  guint64 number;

  if (self->version == 0 && !is_free)
    read_pointer_allocation (self, fields.data);
  else if (!cg_heaptrack_field (&fields.data, &number))
    cg_heaptrack_skip_malformed (self);
  else if (self->version == 0)
    {
      /* A block from before the recorder attached is no event. */
      guint32 kind = cg_map_remove (&self->live_pointers, number);

      if (kind != CG_NONE)
        add_event (self, kind, TRUE, number);
    }
  else if (number >= self->recorder.tallies.len)
    cg_heaptrack_skip_undefined (self);
  else
    add_event (self, number, is_free, number);
}

void
cg_heaptrack_read_events (CgHeaptrack *self, CgInput *input)
{
  CgHeapTally *tallies = self->recorder.tallies.data;
  guint32 *touched = self->recorder.touched.data;
  const guint64 n_kinds = self->recorder.tallies.len;
  CgHeapPulse pulse = self->recorder.pulse;
  guint64 previous = self->previous_allocation;
  const guint8 *line = (const guint8 *) input->pos;
  guint64 n_lines = 0;

  if (self->version == 0 || pulse.n_touched == 0)
    return;

  for (;; n_lines++)
    {
      guint tag = (line[0] | line[1] << 8) - ('+' | ' ' << 8); /* 0 for "+ ", 2 for "- " */
      guint64 kind = cg_digit_values[line[2]];
      const guint8 *at = line + 3;
      guint is_free = tag >> 1;

      if (G_UNLIKELY ((tag & ~2U) != 0 || kind > 15))
        break;
      for (guint digit; (digit = cg_digit_values[*at]) < 16; at++)
        kind = kind << 4 | digit;
      if (G_UNLIKELY (*at != '\n' || kind >= n_kinds || at - line > 18))
        break;

      cg_heap_recorder_count (tallies, touched, &pulse, kind, is_free,
                              is_free & (previous == kind));
      previous = kind | -(guint64) is_free;
      line = at + 1;
    }

  self->recorder.pulse = pulse;
  self->previous_allocation = previous;
  input->pos = (const char *) line;
  input->line += n_lines;
}
