/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How far a load has come. Workers write it and any thread may read it. Whoever starts the load
 * owns it. The functions that update it accept NULL, and then do nothing. */
#pragma once

#include "base/cg-base.h"

#include <stdatomic.h>

typedef enum
{
  CG_PHASE_READING,
  CG_PHASE_MERGING,
} CgPhase;

typedef struct
{
  _Atomic guint64 done;  /* bytes, as they are on disk */
  _Atomic guint64 total; /* 0 where the size is unknown, as for a pipe */
  _Atomic int phase;
} CgProgress;

static inline void
cg_progress_advance (CgProgress *progress, guint64 bytes)
{
  if (progress != NULL)
    progress->done += bytes;
}

static inline void
cg_progress_set_phase (CgProgress *progress, CgPhase phase)
{
  if (progress != NULL)
    progress->phase = phase;
}

/* Returns a number from 0 to 1, or -1 if the total is unknown. @progress must not be NULL. */
static inline double
cg_progress_get_fraction (CgProgress *progress)
{
  guint64 total = progress->total;

  return total > 0 ? MIN ((double) progress->done / total, 1.0) : -1.0;
}
