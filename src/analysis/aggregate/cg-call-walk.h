/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Goes through the timed calls of one side as the query shows them: cut to the range, without
 * the stacks that were filtered out, and with hidden calls absorbed by their callers. Any thread
 * may call this. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

typedef struct
{
  guint32 node; /* in the call tree */
  CgTrackId track;
  CgRange time;
  gint64 duration; /* less than its time if a filter dropped part of it */
  gint64 self;
} CgShownCall;

typedef void (*CgCallFunc) (const CgShownCall *call, gpointer data);

/* Calls @visit for each call, and only lends the call to it. A call is visited after those that
 * it makes. The calls of one node and track come in order of time. */
void cg_call_walk (const CgAggregate *aggregate, CgSide side, const CgCallTree *call_tree,
                   CgCallFunc visit, gpointer data, GCancellable *cancellable);

/* The same for the profile's calls from number @first to before @end. Each of the two must be a
 * call without a caller, or the number of calls. */
void cg_call_walk_part (const CgAggregate *aggregate, CgSide side, const CgCallTree *call_tree,
                        gsize first, gsize end, CgCallFunc visit, gpointer data,
                        GCancellable *cancellable);
