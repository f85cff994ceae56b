/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the begins, ends and whole calls of one track into nested calls. It knows no builder, so
 * several threads may each nest a track, with a nester of their own. */
#pragma once

#include "base/containers/cg-trie.h"
#include "formats/common/cg-timed-events.h"

/* A call whose caller is not known yet. */
typedef struct
{
  gint64 start;
  gint64 end;
  CgFrameId frame;
  /* The order in the file: 2n + 1 for the call that event n begins, and 2n for a whole call that
   * comes just before event n. */
  guint32 position;
} CgTimedSpan;

typedef struct
{
  CgTimedEvents events;
  CG_VEC (CgTimedSpan) spans;
  gboolean is_unsorted; /* the events did not come in order of time */
  gsize n_calls;        /* its begins and its whole calls */

  /* Nesting empties the two lists above, and fills these. */
  CgCall *calls; /* room for `n_calls`, which the caller gives; each `stack` is a node of `paths` */
  CgTrie paths;  /* of frames */
} CgTimedTrack;

/* What holds for all tracks. */
typedef struct
{
  gboolean strange_end_closes; /* see CgStrangeEnd */
  gboolean is_later_outside;
  CgMap overlapping_frames; /* a set */
  CgMap scheduler_keys;     /* a set: the calls that stand for a thread that does not run */
  guint32 preemption_key;   /* of the end that needs no begin, or CG_NONE */
  gint64 end;               /* of the recording */
} CgNestingRules;

typedef enum
{
  CG_NESTING_NO_BEGIN,
  CG_NESTING_PREEMPTION,
  CG_NESTING_END_SKIPPED,
  CG_NESTING_NO_END,
  CG_NESTING_OVERLAP,
  CG_N_NESTING_FAULTS,
} CgNestingFault;

typedef struct
{
  guint64 count;
  gint64 first_time;
} CgFaultTally;

typedef struct
{
  gint64 end;
  gsize row; /* in the track's calls, or in its spans */
  guint32 path;
  guint32 key;
} CgOpenCall;

/* Set the first two members, and zero the others. */
typedef struct
{
  const CgNestingRules *rules;
  GCancellable *cancellable;
  CgFaultTally faults[CG_N_NESTING_FAULTS]; /* of all its tracks so far */

  /* Private. */
  CgTimedTrack *track;
  gsize n_nested;
  CG_VEC (CgOpenCall) open;
  CgIds n_open; /* by key */
} CgNester;

/* Returns FALSE if it is cancelled, or memory is short. The nester can then only be cleared. */
gboolean cg_nester_nest (CgNester *nester, CgTimedTrack *track);
void cg_nester_clear (CgNester *nester);

/* Whether nesting @track takes no memory beyond that of its paths. */
static inline gboolean
cg_timed_track_is_in_order (const CgTimedTrack *track)
{
  return !track->is_unsorted && track->spans.len == 0;
}

static inline void
cg_fault_tally_add (CgFaultTally *tally, CgFaultTally more)
{
  if (more.count > 0 && (tally->count == 0 || more.first_time < tally->first_time))
    tally->first_time = more.first_time;
  tally->count += more.count;
}
