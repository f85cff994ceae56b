/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/saved/cg-saved-check.h"

#include "model/cg-builder.h"

#include <math.h>

#define N_FLOWS 5 /* of an instruction; see CgFlow */

static gboolean
check_description (const CgProfile *profile)
{
  for (gsize i = 0; i < profile->facts.len; i++)
    if (profile->facts.data[i].label == CG_NO_STRING
        || profile->facts.data[i].value == CG_NO_STRING)
      return FALSE;
  for (gsize i = 0; i < profile->gaps.len; i++)
    if (profile->gaps.data[i].warning == CG_NO_STRING)
      return FALSE;
  for (gsize i = 0; i < profile->missing_binaries.len; i++)
    if (profile->missing_binaries.data[i].path == CG_NO_STRING)
      return FALSE;
  return profile->evidence <= CG_EVIDENCE_CALL_GRAPH && profile->ending <= CG_ENDING_NONE
         && profile->lifetime_clock <= CG_UNIT_NANOSECONDS
         && profile->snapshot_clock <= CG_UNIT_NANOSECONDS && profile->duration < G_MAXINT64
         && profile->default_metric < profile->metrics.len
         && (profile->evidence == CG_EVIDENCE_STACKS ? profile->line_costs.rows.len == 0
                                                     : profile->stacks.len == 0);
}

static gboolean
check_frames (const CgProfile *profile)
{
  for (gsize i = 0; i < profile->functions.len; i++)
    if (profile->functions.data[i].name == CG_NO_STRING)
      return FALSE;
  for (gsize i = 0; i < profile->mappings.len; i++)
    if (profile->mappings.data[i].addresses > CG_ADDRESSES_IN_FILE)
      return FALSE;
  for (gsize i = 0; i < profile->frames.len; i++)
    {
      const CgFrame *frame = &profile->frames.data[i];

      if (frame->n_symbols == 0 || frame->n_symbols > CG_MAX_SYMBOLS_PER_FRAME
          || (guint64) frame->first_symbol + frame->n_symbols > profile->symbols.len)
        return FALSE;
    }
  for (gsize i = 0; i < profile->sites.len; i++)
    if (profile->sites.data[i].parent != CG_NONE && profile->sites.data[i].parent >= i)
      return FALSE;
  return TRUE;
}

static gboolean
is_amount (double value)
{
  return isfinite (value) && value >= 0;
}

static gboolean
check_stacks (const CgProfile *profile)
{
  for (gsize i = 0; i < profile->stack_lifetimes.len; i++)
    if (!is_amount (profile->stack_lifetimes.data[i]))
      return FALSE;
  return is_amount (profile->lifetime_of_run) && profile->stack_lifetimes.len <= profile->stacks.len
         && profile->truncated_stacks.len <= profile->stacks.len;
}

static gboolean
check_samples (const CgProfile *profile)
{
  for (gsize i = 0; i < profile->samples.len; i++)
    if (profile->samples.data[i].time >= profile->duration
        || cg_profile_get_sample_length (profile, i)
               > profile->duration - profile->samples.data[i].time)
      return FALSE;
  return profile->sample_lengths.len <= profile->samples.len
         && profile->sample_processors.len <= profile->samples.len;
}

/* Each call lies within its caller, and after the call before it at the same depth. */
static gboolean
check_calls (const CgProfile *profile)
{
  g_autofree guint8 *has_calls = cg_bulk_new0 (guint8, profile->tracks.len);
  g_auto (CgIds) open = { 0 }; /* the latest call at each depth */
  const CgCall *calls = profile->calls.data;
  CgTrackId track = CG_NONE;

  for (gsize i = 0; i < profile->calls.len; i++)
    {
      guint32 depth = calls[i].depth;

      if (profile->stacks.data[calls[i].stack].track != track)
        {
          track = profile->stacks.data[calls[i].stack].track;
          open.len = 0;
          if (has_calls[track]++)
            return FALSE;
        }
      if (depth > open.len || calls[i].start > calls[i].end || calls[i].end > profile->duration
          || (depth < open.len && calls[i].start < calls[open.data[depth]].end)
          || (depth > 0
              && (calls[i].start < calls[open.data[depth - 1]].start
                  || calls[i].end > calls[open.data[depth - 1]].end)))
        return FALSE;
      open.len = depth;
      cg_vec_push (&open, i);
    }
  return profile->calls.len == 0 || profile->call_metric < profile->metrics.len;
}

static gboolean
check_snapshots (const CgProfile *profile)
{
  CgSnapshot previous = { 0 };

  for (gsize i = 0; i < profile->snapshots.len; i++)
    {
      CgSnapshot snapshot = profile->snapshots.data[i];

      if (snapshot.shares_end < previous.shares_end || snapshot.run < previous.run
          || snapshot.time == G_MAXINT64
          || (snapshot.run == previous.run && snapshot.time < previous.time))
        return FALSE;
      previous = snapshot;
    }
  for (gsize i = 0; i < profile->dumps.len; i++)
    if (profile->dumps.data[i].time > profile->duration
        || (i > 0 && profile->dumps.data[i].time < profile->dumps.data[i - 1].time))
      return FALSE;
  return previous.shares_end == profile->snapshot_shares.len
         && (profile->dumps.len == 0
             || (profile->dumps.len == profile->paths->len && profile->metrics.len > 0));
}

/* Whether a whole entry starts at the cursor, so that unpacking it stays within the bytes. */
static gboolean
has_whole_entry (CgHeapCursor cursor)
{
  guint bits;

  if (cursor.end - cursor.at < 5)
    return FALSE;
  bits = cursor.at[4];
  for (cursor.at += 5; bits != 0; bits >>= 2)
    for (guint size = 1; (bits & 3) == 3; size++)
      {
        if (cursor.at == cursor.end || size > 5)
          return FALSE;
        if (*cursor.at++ < 0x80)
          break;
      }
  return TRUE;
}

/* The entries of a tick must add up to the rise and the change that it states. */
static gboolean
check_tick (const CgHeap *heap, gsize tick)
{
  CgHeapCursor cursor = cg_heap_get_entries (heap, tick, tick + 1);
  guint64 change = 0, rise = 0;
  CgHeapEntry entry;

  while (cursor.at != cursor.end)
    {
      if (!has_whole_entry (cursor) || !cg_heap_next_entry (&cursor, &entry)
          || entry.kind >= heap->kinds.len || entry.temporaries > entry.frees
          || entry.net_at_rise > (gint64) entry.allocations
          || -(gint64) entry.net_at_rise > entry.frees)
        return FALSE;
      change += ((guint64) entry.allocations - entry.frees) * heap->kinds.data[entry.kind].size;
      rise += (guint64) entry.net_at_rise * heap->kinds.data[entry.kind].size;
    }
  return change == (guint64) heap->ticks.data[tick].change
         && rise == (guint64) heap->ticks.data[tick].rise;
}

static gboolean
check_heap (const CgProfile *profile, const CgHeap *heap)
{
  CgHeapTick previous = { 0 };

  for (gsize i = 0; i < heap->kinds.len; i++)
    if (!is_amount (heap->kinds.data[i].events_lived))
      return FALSE;
  for (gsize i = 0; i < heap->ticks.len; i++)
    {
      CgHeapTick tick = heap->ticks.data[i];

      if (tick.time < previous.time || MAX (tick.time, tick.rise_time) >= profile->duration
          || tick.entries_end < previous.entries_end || tick.entries_end > heap->entries.len
          || !check_tick (heap, i))
        return FALSE;
      previous = tick;
    }
  return heap->replacements.len == heap->kinds.len && heap->ticks.len > 0;
}

gboolean
cg_saved_check_profile (const CgProfile *profile)
{
  for (guint i = 0; i < profile->heaps->len; i++)
    if (!check_heap (profile, profile->heaps->pdata[i]))
      return FALSE;
  return check_description (profile) && check_frames (profile) && check_stacks (profile)
         && check_samples (profile) && check_calls (profile) && check_snapshots (profile);
}

gboolean
cg_saved_check_code (const CgKeptCode *code)
{
  guint64 n_instructions = 0;

  for (gsize i = 0; i < code->sources.len; i++)
    {
      const CgKeptSource *source = &code->sources.data[i];

      if (source->file == CG_NO_STRING || source->text == CG_NO_STRING
          || source->shift > G_MAXUINT32 || source->shift < -(gint64) G_MAXUINT32)
        return FALSE;
    }
  for (gsize i = 0; i < code->units.len; i++)
    {
      if (code->units.data[i].first_instruction != n_instructions
          || code->units.data[i].build == CG_NO_STRING)
        return FALSE;
      n_instructions += code->units.data[i].n_instructions;
    }
  for (gsize i = 0; i < code->instructions.len; i++)
    {
      const CgKeptInstruction *instruction = &code->instructions.data[i];

      if (instruction->flow >= N_FLOWS
          || (instruction->is_listed
              && (instruction->att_text == CG_NO_STRING
                  || instruction->intel_text == CG_NO_STRING)))
        return FALSE;
    }
  return n_instructions == code->instructions.len;
}
