/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the allocations and frees, which are nearly all of a file. */

#include "formats/heaptrack/cg-heaptrack-private.h"

/* A free is temporary when the event before it allocated the same kind. */
static void
add_event (CgHeaptrack *self, guint32 kind, guint is_free)
{
  gboolean follows_own = self->follows_allocation && self->previous_block == kind;

  cg_heap_recorder_add_event (&self->recorder, kind,
                              !is_free      ? CG_HEAP_EVENT_ALLOCATION
                              : follows_own ? CG_HEAP_EVENT_TEMPORARY
                                            : CG_HEAP_EVENT_FREE);
  self->previous_block = kind;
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

/* The fast path scans a batch of lines and then counts it. In one loop, each load of the scan would
 * wait for the counting's stores on processors that do not let loads pass them. */

/* The state of the scan of one batch. Each event is stored as twice its kind, plus 1 for a free. */
typedef struct
{
  const char *line;
  guint32 *next;
  const guint32 *end;
  guint32 n_kinds;
  const gint16 *pairs;
} Batch;

static gpointer
make_pairs (void)
{
  static gint16 pairs[1 << 16];

  for (guint bytes = 0; bytes < G_N_ELEMENTS (pairs); bytes++)
    {
      guint high = cg_digit_values[bytes & 0xff];
      guint low = cg_digit_values[bytes >> 8];

      pairs[bytes] = (high | low) < 16 ? (gint16) (high << 4 | low) : -1;
    }
  return pairs;
}

/* Returns a table of the value of any two bytes as hexadecimal digits, or -1 if they are not
 * digits. The first byte is in the low bits of the index. */
static const gint16 *
get_pairs (void)
{
  static gpointer pairs;

  if (g_once_init_enter (&pairs))
    g_once_init_leave (&pairs, make_pairs ());
  return pairs;
}

static inline guint
load_pair (const guint8 *bytes)
{
  return bytes[0] | bytes[1] << 8;
}

/* Scans a run of lines whose number has @n_digits digits. Such runs are long, and their lines have
 * a fixed length, so the processor can load a line before it has checked the one before. */
G_ALWAYS_INLINE static inline void
scan_run (Batch *batch, guint n_digits)
{
  for (; batch->next < batch->end; batch->line += n_digits + 3)
    {
      const guint8 *line = (const guint8 *) batch->line;
      guint tag = load_pair (line) - ('+' | ' ' << 8); /* 0 for "+ ", 2 for "- " */
      /* A byte that is not a digit sets the top bits, so that the check against `n_kinds` fails. */
      guint32 kind = n_digits % 2 ? (guint32) (gint8) cg_digit_values[line[2]] : 0;

#pragma GCC unroll 3
      for (guint i = n_digits % 2; i < n_digits; i += 2)
        kind = kind << 8 | (guint32) batch->pairs[load_pair (line + 2 + i)];
      if (G_UNLIKELY ((tag & ~2U) != 0 || kind >= batch->n_kinds || line[2 + n_digits] != '\n'))
        break;
      *batch->next++ = 2 * kind + tag / 2;
    }
}

static gsize
scan_batch (CgInput *input, guint32 n_kinds, guint32 *events)
{
  Batch batch = { input->pos, events, events + CG_HEAP_BATCH_SIZE, n_kinds, get_pairs () };
  const char *start;

  do
    {
      start = batch.line;
      if (start[3] == '\n')
        scan_run (&batch, 1);
      else if (start[4] == '\n')
        scan_run (&batch, 2);
      else if (start[5] == '\n')
        scan_run (&batch, 3);
      else if (start[6] == '\n')
        scan_run (&batch, 4);
      else if (start[7] == '\n')
        scan_run (&batch, 5);
      else
        scan_run (&batch, 6);
    }
  while (batch.line != start && (*batch.line == '+' || *batch.line == '-'));

  input->pos = batch.line;
  input->line += batch.next - events;
  return batch.next - events;
}

void
cg_heaptrack_read_events (CgHeaptrack *self, CgInput *input)
{
  guint32 events[CG_HEAP_BATCH_SIZE];
  guint32 previous = 2 * self->previous_block + !self->follows_allocation;
  gsize n_events = CG_HEAP_BATCH_SIZE;

  if (self->pointers != NULL)
    cg_heaptrack_read_pointer_events (self, input);
  if (cg_heaptrack_has_pointers (self) || self->recorder.pulse.n_touched == 0
      || self->recorder.tallies.len > G_MAXINT32)
    return;
  while (n_events == CG_HEAP_BATCH_SIZE
         && (n_events = scan_batch (input, self->recorder.tallies.len, events)) > 0)
    {
      cg_heap_recorder_add_batch (&self->recorder, events, n_events, previous);
      previous = events[n_events - 1];
    }
  self->previous_block = previous / 2;
  self->follows_allocation = previous % 2 == 0;
}
