/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shares a whole number among parts in proportion to their sizes. Each rounding makes up for the
 * one before, so the shares add up to the amount, and none exceeds its part. A CgSharing owns
 * nothing, and one thread uses it. */
#pragma once

#include "base/cg-base.h"

/* Set the first two fields. The amount must not exceed the whole, which is the sum of the parts. */
typedef struct
{
  guint64 amount;
  unsigned __int128 whole;
  unsigned __int128 remainder;
  gboolean has_guessed; /* The amount was really split, so the shares are estimates. */
} CgSharing;

/* Returns the share of the next part, whose size is @part. */
static inline guint64
cg_sharing_take (CgSharing *sharing, guint64 part)
{
  unsigned __int128 product = (unsigned __int128) part * sharing->amount + sharing->remainder;

  if (sharing->amount == 0 || part == 0)
    return 0;
  sharing->has_guessed |= sharing->amount < sharing->whole && part < sharing->whole;
  sharing->remainder = product % sharing->whole;
  return product / sharing->whole;
}
