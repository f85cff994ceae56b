/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rule for cancelling, and helpers for it that any thread may call.
 *
 * Every long computation takes a GCancellable, which may be NULL. One that also takes a GError
 * fails with G_IO_ERROR_CANCELLED. Any other stops early, and unless its header says otherwise
 * returns an incomplete result that is fit only to be freed. */
#pragma once

#include "base/cg-base.h"

typedef struct
{
  GCancellable *cancellable; /* Cancelling `outer` cancels this too, but not the reverse. */
  GCancellable *outer;
  gulong handler;
} CgCancelLink;

/* Makes a cancellable that follows @outer, which may be NULL. The caller clears the link. */
CgCancelLink cg_cancel_link (GCancellable *outer);
void cg_cancel_link_clear (CgCancelLink *link);

/* Whether a pass over many rows should stop. Call it at every @step; to stay cheap, it looks at
 * @cancellable only once in 1024 steps. */
static inline gboolean
cg_is_cancelled_at (GCancellable *cancellable, gsize step)
{
  return G_UNLIKELY (step % 0x400 == 0) && g_cancellable_is_cancelled (cancellable);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgCancelLink, cg_cancel_link_clear)
