/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Chooses blocks of memory by their size and lifetime.
 *
 * No format tells these for each block. A heap has them for each kind of block, where the size is
 * exact and the lifetime a mean. Other formats have at most the means of each stack. Any thread may
 * call these. */
#pragma once

#include "analysis/query/cg-query.h"

typedef enum
{
  CG_LIFE_TIME,  /* nanoseconds */
  CG_LIFE_STEPS, /* heap events where there is a heap, and else instructions */
  CG_N_LIFE_CLOCKS
} CgLifeClock;

gboolean cg_blocks_have_sizes (const CgProfile *profile);
gboolean cg_blocks_have_lifetimes (const CgProfile *profile, CgLifeClock clock);

/* Reads the least and most size and the least and most lifetime, in that order. A text that is NULL
 * or empty sets no limit. A lifetime is a time such as "10ms", or a plain number of steps. */
gboolean cg_block_filter_parse (CgBlockFilter *filter, const char *const texts[4], GError **error);

/* Fails with a usage error if @profile cannot tell what the filter asks. */
gboolean cg_block_filter_check (const CgBlockFilter *filter, const CgProfile *profile,
                                GError **error);

/* Returns the heaps of @profile with only the blocks that pass, which the caller unrefs. Where
 * there are no heaps, it clears the byte in @kept_stacks of each stack that does not pass. */
GPtrArray *cg_block_filter_apply (const CgBlockFilter *filter, const CgProfile *profile,
                                  guint8 *kept_stacks, GCancellable *cancellable);
