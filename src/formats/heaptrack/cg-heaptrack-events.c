/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the allocations and frees, which are nearly all of a file. */

#include "formats/heaptrack/cg-heaptrack-private.h"
#include "formats/heaptrack/cg-heaptrack-wide-scan.h"

/* A free is temporary when the event before it allocated the same kind. */
static void
add_event (CgHeaptrack *self, guint32 kind, guint is_free)
{
  gboolean follows_own = self->follows_allocation && self->previous_kind == kind;

  cg_heap_recorder_add_event (&self->recorder, kind,
                              !is_free      ? CG_HEAP_EVENT_ALLOCATION
                              : follows_own ? CG_HEAP_EVENT_TEMPORARY
                                            : CG_HEAP_EVENT_FREE);
  self->previous_kind = kind;
  self->follows_allocation = !is_free;
}

void
cg_heaptrack_read_event (CgHeaptrack *self, guint is_free, CgText fields)
{
  guint64 number;

  if (cg_heaptrack_has_pointers (self))
    cg_heaptrack_read_pointer_event (self, is_free, fields.data);
  else if (!cg_heaptrack_field (&fields.data, &number))
    cg_heaptrack_skip_malformed (self);
  else if (number >= self->recorder.tallies.len)
    cg_heaptrack_skip_undefined (self);
  else
    add_event (self, number, is_free);
}

/* Appends the events of a run of lines whose number has @n_digits digits, and returns its end. Such
 * runs are long, and their lines have a fixed length, so the processor can load a line before it
 * has checked the one before. */
G_ALWAYS_INLINE static inline const char *
scan_run (const char *start, guint n_digits, guint32 n_kinds, CgHeapBatch *batch)
{
  const guint8 *line = (const guint8 *) cg_heaptrack_scan_wide (start, n_digits, n_kinds, batch);
  gsize n_events = batch->n_events;

  for (; n_events < CG_HEAP_BATCH_SIZE; line += n_digits + 3)
    {
      guint tag = (line[0] | line[1] << 8) - ('+' | ' ' << 8); /* 0 for "+ ", 2 for "- " */
      guint32 kind = 0;

      /* A byte that is not a digit sets the top bits, so that the check against @n_kinds fails. */
#pragma GCC unroll 6
      for (guint i = 0; i < n_digits; i++)
        kind = kind << 4 | (guint32) (gint8) cg_digit_values[line[2 + i]];
      if (G_UNLIKELY ((tag & ~2U) != 0 || kind >= n_kinds || line[2 + n_digits] != '\n'))
        break;
      batch->events[n_events++] = 2 * kind + tag / 2;
    }
  batch->n_events = n_events;
  return (const char *) line;
}

/* Fills the empty @batch, unless another kind of line comes first. */
static void
scan_batch (CgInput *input, guint32 n_kinds, CgHeapBatch *batch)
{
  const char *start;

  do
    {
      start = input->pos;
      if (start[3] == '\n')
        input->pos = scan_run (start, 1, n_kinds, batch);
      else if (start[4] == '\n')
        input->pos = scan_run (start, 2, n_kinds, batch);
      else if (start[5] == '\n')
        input->pos = scan_run (start, 3, n_kinds, batch);
      else if (start[6] == '\n')
        input->pos = scan_run (start, 4, n_kinds, batch);
      else if (start[7] == '\n')
        input->pos = scan_run (start, 5, n_kinds, batch);
      else
        input->pos = scan_run (start, 6, n_kinds, batch);
    }
  while (input->pos != start && (*input->pos == '+' || *input->pos == '-'));
  input->line += batch->n_events;
}

/* A batch of lines is scanned and then counted. In one loop, each load of the scan would wait for
 * the counting's stores on processors that do not let loads pass them. */
void
cg_heaptrack_read_events (CgHeaptrack *self, CgInput *input)
{
  gboolean was_full = TRUE;
  CgHeapBatch batch;

  if (self->pointers != NULL)
    cg_heaptrack_read_pointer_events (self, input);
  if (cg_heaptrack_has_pointers (self) || self->recorder.pulse.n_touched == 0
      || self->recorder.tallies.len > G_MAXINT32)
    return;
  batch.n_events = 0;
  batch.previous = 2 * self->previous_kind + !self->follows_allocation;
  while (was_full)
    {
      scan_batch (input, self->recorder.tallies.len, &batch);
      was_full = batch.n_events == CG_HEAP_BATCH_SIZE;
      cg_heap_batch_flush (&batch, &self->recorder);
    }
  self->previous_kind = batch.previous / 2;
  self->follows_allocation = batch.previous % 2 == 0;
}
