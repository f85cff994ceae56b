/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Pointers tell how long each block lives. Blocks of one size from one stack are put into a kind
 * for each power of ten of their lifetime, so that brief ones are not averaged with lasting ones. A
 * block's kind is thus known only at its free, and events wait in a ring until it is. */

#include "formats/heaptrack/cg-heaptrack-private.h"

/* The classes end at 10, 100 and so on up to this many events. The last is for all that live
 * longer. */
#define LONGEST_BRIEF_LIFE 100000
#define N_CLASSES 6
#define RING_SIZE (1 << 17)

/* An event touches several large tables. Events enter and leave the ring this many at a time, so
 * that the processor can fetch those places together instead of waiting for each. */
#define BATCH_SIZE 64

G_STATIC_ASSERT (RING_SIZE - BATCH_SIZE > LONGEST_BRIEF_LIFE);

/* One line of the file. */
typedef struct
{
  guint64 pointer;
  guint64 size;
  guint64 trace;
  gboolean is_free;
} Event;

/* All blocks of one size from one trace. The first two members are the key. */
typedef struct
{
  guint64 size;
  guint32 trace;
  guint32 first_kind;
  guint32 kinds[N_CLASSES]; /* CG_NONE until one is needed */
} Family;

typedef struct
{
  guint64 born;   /* the number of its allocation among all events */
  guint32 family; /* of a block that is not in use: the next such block */
} Block;

/* Most blocks are freed soon. Until another takes its slot, a block stays in a small table, which
 * is much quicker than the map of all. */
#define N_YOUNG_BLOCKS (1 << 14)

typedef struct
{
  guint64 pointer;
  guint64 born;
  guint32 family;
  gboolean is_used;
} YoungBlock;

typedef struct
{
  guint32 family;
  guint8 event; /* a CgHeapEvent */
  guint8 class;
} Waiting;

typedef struct
{
  guint64 n_events_before;
  gint64 value;
  char tag;
} Measurement;

struct _CgHeaptrackPointers
{
  CG_VEC (Family) families;
  CgIndex family_index;
  CgIds latest_families; /* by trace, which spares most look-ups */
  CG_VEC (Block) blocks;
  guint32 first_unused_block;
  CgMap old_blocks; /* by pointer */
  YoungBlock young_blocks[N_YOUNG_BLOCKS];
  guint64 previous_identity;
  gboolean follows_allocation;

  guint64 n_read;
  guint64 n_passed;
  CG_VEC (Measurement) measurements;
  gsize n_passed_measurements;
  Waiting ring[RING_SIZE];
};

/* Leaving the ring */

static void
apply_measurement (CgHeaptrack *self, char tag, gint64 value)
{
  if (tag == 'R')
    self->recorder.resident = value;
  else
    {
      cg_heap_recorder_advance (&self->recorder, value);
      self->n_events_at_last_time = self->recorder.pulse.n_events;
    }
}

static inline void
pass_measurements (CgHeaptrack *self)
{
  CgHeaptrackPointers *state = self->pointers;

  while (state->n_passed_measurements < state->measurements.len
         && state->measurements.data[state->n_passed_measurements].n_events_before
                == state->n_passed)
    {
      const Measurement *measurement = &state->measurements.data[state->n_passed_measurements++];

      apply_measurement (self, measurement->tag, measurement->value);
    }
}

static guint32
add_kind (CgHeaptrack *self, Family *family)
{
  if (family->first_kind != CG_NONE)
    return cg_heap_recorder_add_twin (&self->recorder, family->first_kind);
  family->first_kind =
      cg_heap_recorder_add_kind (&self->recorder, family->size & G_MAXINT64,
                                 cg_builder_stack (self->builder, family->trace, self->track));
  return family->first_kind;
}

static inline void
pass_event (CgHeaptrack *self)
{
  CgHeaptrackPointers *state = self->pointers;
  Waiting waiting = state->ring[state->n_passed % RING_SIZE];
  Family *family = &state->families.data[waiting.family];

  pass_measurements (self);
  if (G_UNLIKELY (family->kinds[waiting.class] == CG_NONE))
    family->kinds[waiting.class] = add_kind (self, family);
  cg_heap_recorder_add_event (&self->recorder, family->kinds[waiting.class], waiting.event);
  state->n_passed++;
}

static void
pass_batch (CgHeaptrack *self)
{
  const CgHeaptrackPointers *state = self->pointers;

  for (guint i = 0; i < BATCH_SIZE; i++)
    {
      const Waiting *later = &state->ring[(state->n_passed + BATCH_SIZE + i) % RING_SIZE];
      const Waiting *waiting = &state->ring[(state->n_passed + i) % RING_SIZE];
      guint32 kind = state->families.data[waiting->family].kinds[waiting->class];

      __builtin_prefetch (&state->families.data[later->family].kinds[later->class]);
      if (kind != CG_NONE)
        __builtin_prefetch (&self->recorder.tallies.data[kind]);
    }
  for (guint i = 0; i < BATCH_SIZE; i++)
    pass_event (self);
}

void
cg_heaptrack_flush_pointers (CgHeaptrack *self)
{
  if (self->pointers == NULL)
    return;
  while (self->pointers->n_passed < self->pointers->n_read)
    pass_event (self);
  pass_measurements (self);
}

/* Entering it */

void
cg_heaptrack_add_measurement (CgHeaptrack *self, char tag, gint64 value)
{
  if (self->pointers == NULL)
    apply_measurement (self, tag, value);
  else
    cg_vec_push (&self->pointers->measurements,
                 (Measurement){ self->pointers->n_read, value, tag });
}

/* A free is temporary when the event before it allocated the same pointer. heaptrack's interpreter
 * leaves only the size and the trace to go by, and a raw recording is to give the same answers. */
static inline void
add_event (CgHeaptrack *self, guint32 family, guint64 pointer, gboolean is_free, guint class)
{
  CgHeaptrackPointers *state = self->pointers;
  guint64 identity = self->modules != NULL ? family : pointer;
  gboolean follows_own = state->follows_allocation && state->previous_identity == identity;

  if (state->n_read - state->n_passed == RING_SIZE)
    pass_batch (self);
  state->ring[state->n_read++ % RING_SIZE] = (Waiting){ family,
                                                        !is_free      ? CG_HEAP_EVENT_ALLOCATION
                                                        : follows_own ? CG_HEAP_EVENT_TEMPORARY
                                                                      : CG_HEAP_EVENT_FREE,
                                                        class };
  state->previous_identity = identity;
  state->follows_allocation = !is_free;
}

static guint32
find_family (CgHeaptrackPointers *state, guint64 size, guint32 trace)
{
  Family family;
  guint32 *latest;

  cg_vec_extend (&state->latest_families, (gsize) trace + 1, 0xff);
  latest = &state->latest_families.data[trace];
  if (*latest != CG_NONE && state->families.data[*latest].size == size)
    return *latest;
  memset (&family, 0xff, sizeof family);
  family.size = size;
  family.trace = trace;
  *latest = cg_index_intern_record (&state->family_index, &state->families, &family,
                                    offsetof (Family, first_kind));
  return *latest;
}

/* Allocators align blocks to 16 bytes. */
static inline YoungBlock *
get_young_slot (CgHeaptrackPointers *state, guint64 pointer)
{
  return &state->young_blocks[pointer / 16 % N_YOUNG_BLOCKS];
}

static void
add_old_block (CgHeaptrackPointers *state, const YoungBlock *young)
{
  guint32 index = state->first_unused_block;

  if (index != CG_NONE)
    state->first_unused_block = state->blocks.data[index].family;
  else
    {
      index = state->blocks.len;
      cg_vec_extend (&state->blocks, (gsize) index + 1, 0);
    }
  state->blocks.data[index] = (Block){ young->born, young->family };
  cg_map_set (&state->old_blocks, young->pointer, index);
}

static void
add_allocation (CgHeaptrack *self, guint64 size, guint32 trace, guint64 pointer)
{
  CgHeaptrackPointers *state = self->pointers;
  guint32 family = find_family (state, size, trace);
  YoungBlock *slot = get_young_slot (state, pointer);

  if (slot->is_used && slot->pointer != pointer)
    add_old_block (state, slot);
  *slot = (YoungBlock){ pointer, state->n_read, family, TRUE };
  if (G_UNLIKELY (size > G_MAXINT64))
    cg_builder_note_overflow (self->builder, TRUE);
  add_event (self, family, pointer, FALSE, N_CLASSES - 1);
}

/* Returns FALSE if no block is in use at @pointer. */
static inline gboolean
remove_block (CgHeaptrackPointers *state, guint64 pointer, Block *block)
{
  YoungBlock *slot = get_young_slot (state, pointer);
  guint32 index;

  if (slot->is_used && slot->pointer == pointer)
    {
      *block = (Block){ slot->born, slot->family };
      slot->is_used = FALSE;
      return TRUE;
    }
  index = cg_map_remove (&state->old_blocks, pointer);
  if (index == CG_NONE)
    return FALSE;
  *block = state->blocks.data[index];
  state->blocks.data[index].family = state->first_unused_block;
  state->first_unused_block = index;
  return TRUE;
}

/* The free of a block that was allocated before the recorder attached is ignored. */
static void
add_free (CgHeaptrack *self, guint64 pointer)
{
  CgHeaptrackPointers *state = self->pointers;
  guint class = 0;
  Block block;

  if (!remove_block (state, pointer, &block))
    return;
#pragma GCC unroll 5
  for (guint64 limit = 10; limit <= LONGEST_BRIEF_LIFE; limit *= 10)
    class += state->n_read - block.born > limit;
  if (class < N_CLASSES - 1)
    state->ring[block.born % RING_SIZE].class = class;
  add_event (self, block.family, pointer, TRUE, class);
}

/* Nearly all pointers have twelve digits, which can be read without a branch for each. The input's
 * padding makes it safe to look that far. */
static inline gboolean
scan_pointer (const char **at, guint64 *pointer)
{
  const guint n_digits = 12;
  const guint8 *digits = (const guint8 *) *at + 1;
  guint64 number = 0;
  guint all_bits = 0;

#pragma GCC unroll 12
  for (guint i = 0; i < n_digits; i++)
    {
      number = number << 4 | cg_digit_values[digits[i]];
      all_bits |= cg_digit_values[digits[i]];
    }
  if (G_UNLIKELY (**at != ' ' || all_bits >= 16 || digits[n_digits] != '\n'))
    return cg_heaptrack_field (at, pointer);
  *at += 1 + n_digits;
  *pointer = number;
  return TRUE;
}

static inline gboolean
scan_fields (const char **at, Event *event)
{
  return (event->is_free
          || (cg_heaptrack_field (at, &event->size) && cg_heaptrack_field (at, &event->trace)))
         && scan_pointer (at, &event->pointer);
}

static inline void
take_event (CgHeaptrack *self, const Event *event)
{
  if (event->is_free)
    add_free (self, event->pointer);
  else
    add_allocation (self, event->size, event->trace, event->pointer);
}

void
cg_heaptrack_read_pointer_event (CgHeaptrack *self, guint is_free, const char *at)
{
  Event event = { .is_free = (gboolean) is_free };

  if (G_UNLIKELY (self->pointers == NULL))
    {
      self->pointers = g_new0 (CgHeaptrackPointers, 1);
      self->pointers->first_unused_block = CG_NONE;
    }
  if (!scan_fields (&at, &event))
    cg_heaptrack_skip_malformed (self);
  else if (event.trace >= self->builder->profile->sites.len)
    cg_heaptrack_skip_undefined (self);
  else
    take_event (self, &event);
}

static guint
scan_batch (const CgHeaptrack *self, CgInput *input, Event *events)
{
  const CgHeaptrackPointers *state = self->pointers;
  gsize n_sites = self->builder->profile->sites.len;
  const char *line = input->pos;
  guint n_events = 0;

  for (; n_events < BATCH_SIZE && (*line == '+' || *line == '-'); n_events++)
    {
      Event event = { .is_free = *line == '-' };
      const char *at = line + 1;

      if (!scan_fields (&at, &event) || *at != '\n' || event.trace >= n_sites)
        break;
      if (event.trace < state->latest_families.len)
        __builtin_prefetch (&state->latest_families.data[event.trace]);
      events[n_events] = event;
      line = at + 1;
    }
  input->pos = line;
  input->line += n_events;
  return n_events;
}

/* Fetches the place that depends on the one which the scan has asked for. */
CG_PREFETCHER void
prefetch_family (const CgHeaptrackPointers *state, guint64 trace)
{
  if (trace < state->latest_families.len && state->latest_families.data[trace] != CG_NONE)
    __builtin_prefetch (&state->families.data[state->latest_families.data[trace]]);
}

void
cg_heaptrack_read_pointer_events (CgHeaptrack *self, CgInput *input)
{
  Event events[BATCH_SIZE];

  for (guint n_events = BATCH_SIZE; n_events == BATCH_SIZE;)
    {
      n_events = scan_batch (self, input, events);
      for (guint i = 0; i < n_events; i++)
        prefetch_family (self->pointers, events[i].trace);
      for (guint i = 0; i < n_events; i++)
        take_event (self, &events[i]);
    }
}

CgHeaptrackPointers *
cg_heaptrack_pointers_copy (const CgHeaptrackPointers *self)
{
  CgHeaptrackPointers *copy = g_memdup2 (self, sizeof *self);

  cg_vec_unshare (&copy->families);
  cg_index_unshare (&copy->family_index);
  cg_vec_unshare (&copy->latest_families);
  cg_vec_unshare (&copy->blocks);
  cg_map_unshare (&copy->old_blocks);
  cg_vec_unshare (&copy->measurements);
  return copy;
}

void
cg_heaptrack_pointers_free (CgHeaptrackPointers *state)
{
  cg_vec_clear (&state->families);
  cg_index_clear (&state->family_index);
  cg_vec_clear (&state->latest_families);
  cg_vec_clear (&state->blocks);
  cg_map_clear (&state->old_blocks);
  cg_vec_clear (&state->measurements);
  g_free (state);
}
