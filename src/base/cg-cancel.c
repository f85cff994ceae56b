/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/cg-cancel.h"

static void
forward_cancel (GCancellable *outer, gpointer inner)
{
  g_cancellable_cancel (inner);
}

CgCancelLink
cg_cancel_link (GCancellable *outer)
{
  CgCancelLink link = { g_cancellable_new () };

  if (g_set_object (&link.outer, outer))
    link.handler =
        g_cancellable_connect (outer, G_CALLBACK (forward_cancel), link.cancellable, NULL);
  return link;
}

void
cg_cancel_link_clear (CgCancelLink *link)
{
  g_cancellable_disconnect (link->outer, link->handler);
  g_clear_object (&link->outer);
  g_clear_object (&link->cancellable);
}
