/* Goes through the timed calls of one side as the query shows them: cut to the range, without the
 * stacks that were filtered out, and with hidden calls absorbed by their callers. */
#pragma once

#include "analysis/cg-merged.h"

typedef struct
{
  guint32 node; /* in the merged stacks */
  CgTrackId track;
  CgRange time;
  gint64 duration; /* less than its time if a filter dropped part of it */
  gint64 self;
} CgShownCall;

typedef void (*CgCallFunc) (const CgShownCall *call, gpointer data);

/* A call comes after those that it makes. The calls of one node and track come in order of time. */
void cg_call_walk (const CgPart *part, const CgStacks *stacks, CgCallFunc visit, gpointer data);
