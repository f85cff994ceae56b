/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/heaptrack/cg-heaptrack-private.h"

/* heaptrack takes 64 frames, and then drops a few of its own. */
#define MAX_DEPTH 64
#define LEAST_LIMIT 60

/* From these versions on, a normal exit leaves a last time, and frees the emergency pool of
 * libstdc++. */
#define FIRST_VERSION_TO_END_IN_TIME 0x10200
#define FIRST_VERSION_TO_FREE_POOL 0x10400

static const char *const outermost_functions[] = { "_start",        "clone",        "clone3",
                                                   "__clone",       "__clone3",     "__GI___clone",
                                                   "__GI___clone3", "start_thread", NULL };

static gboolean
is_outermost (const CgProfile *profile, const CgSite *site)
{
  CG_FOR_EACH_SYMBOL (symbol, profile, &profile->frames.data[site->frame])
    if ((symbol->flags & CG_SYMBOL_ROOT)
        || (site->parent == CG_NONE
            && g_strv_contains (
                outermost_functions,
                cg_profile_string (profile, profile->functions.data[symbol->function].name))))
      return TRUE;
  return FALSE;
}

/* A stack is truncated if it is as deep as the limit, and does not reach a function where stacks
 * start. The limit differs between versions, and is taken to be the greatest depth in the file. */
void
cg_heaptrack_mark_truncated_stacks (CgHeaptrack *self)
{
  const guint8 is_rooted = 0x80;
  const CgProfile *profile = self->builder->profile;
  g_autofree guint8 *states = cg_bulk_new (guint8, profile->sites.len); /* with the depth */
  g_autofree guint8 *root_frames = cg_bulk_new (guint8, profile->frames.len);
  guint limit = 0;

  for (CgFrameId frame = 0; frame < profile->frames.len; frame++)
    root_frames[frame] = is_outermost (profile, &(CgSite){ 0, frame }) ? is_rooted : 0;
  for (CgSiteId id = 0; id < profile->sites.len; id++)
    {
      const CgSite *site = &profile->sites.data[id];

      if (site->parent == CG_NONE)
        states[id] = 1 | (is_outermost (profile, site) ? is_rooted : 0);
      else
        states[id] = (states[site->parent] + 1) | root_frames[site->frame];
      limit = MAX (limit, states[id] % is_rooted);
      if (limit > MAX_DEPTH)
        return;
    }
  for (CgStackId stack = 0; stack < profile->stacks.len && limit >= LEAST_LIMIT; stack++)
    if (states[profile->stacks.data[stack].site] == limit)
      cg_builder_mark_truncated (self->builder, stack);
}

/* The pool is the first block of every recording, since heaptrack itself needs libstdc++. */
static gboolean
has_kept_emergency_pool (const CgHeaptrack *self)
{
  gint64 size = self->recorder.tallies.len > 0 ? self->recorder.tallies.data[0].size : 0;

  return self->tool_version >= FIRST_VERSION_TO_FREE_POOL && (size == 72704 || size == 73728)
         && !cg_heap_recorder_was_freed (&self->recorder, 0);
}

/* At a normal exit, heaptrack writes the time once more after the last event. */
void
cg_heaptrack_check_ending (CgHeaptrack *self)
{
  if (self->is_attached || self->tool_version < FIRST_VERSION_TO_END_IN_TIME
      || (!self->has_last_comment && self->modules == NULL)
      || (self->n_events_at_last_time == self->recorder.pulse.n_events
          && !has_kept_emergency_pool (self)))
    return;
  cg_builder_set_ending (self->builder, CG_ENDING_ABNORMAL);
  cg_reader_warn (self->reader,
                  _ ("the program did not exit normally, so all that it had in use counts as "
                     "leaked; it crashed, was killed, or called _exit or exec"));
}
