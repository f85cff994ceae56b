/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Cancelling: a part of some work that can also be stopped by itself, and checks in long loops. */
#pragma once

#include "base/cg-base.h"

typedef struct
{
  GCancellable *cancellable; /* cancelled with the outer one, which it never cancels in turn */
  GCancellable *outer;
  gulong handler;
} CgCancelLink;

/* @outer may be NULL. */
CgCancelLink cg_cancel_link (GCancellable *outer);
void cg_cancel_link_clear (CgCancelLink *link);

/* Whether a pass over many rows should stop, asked at every @step. */
static inline gboolean
cg_is_cancelled_at (GCancellable *cancellable, gsize step)
{
  return G_UNLIKELY (step % 0x400 == 0) && g_cancellable_is_cancelled (cancellable);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgCancelLink, cg_cancel_link_clear)
