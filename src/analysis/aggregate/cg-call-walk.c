/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-call-walk.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/aggregate/cg-stack-costs.h"
#include "base/cg-cancel.h"

typedef struct
{
  CgShownCall shown; /* Until it is closed, its times are only those of its callees. */
  gint64 own_time;   /* its time less that of its callees */
  gboolean is_kept;
  gboolean counts;  /* It or one of its callees passed the filters. */
  guint32 absorber; /* the depth of the innermost enclosing call with the same node, or CG_NONE */
} OpenCall;

/* @absorber is the enclosing call that has the same node, or NULL. If there is one, @call is
 * hidden or is a folded recursion, so its time goes to @absorber and it is not visited. */
static inline void
close_call (OpenCall *call, OpenCall *caller, OpenCall *absorber, const CgCallTree *call_tree,
            CgCallFunc visit, gpointer data)
{
  CgShownCall *shown = &call->shown;
  OpenCall *holder = absorber;

  if (!call->counts || shown->node == CG_NONE)
    return;
  shown->self += call->is_kept ? call->own_time : 0;
  shown->duration += call->is_kept ? call->own_time : 0;

  if (holder == NULL && caller != NULL && caller->shown.node == call_tree->parents[shown->node])
    holder = caller;
  if (holder != NULL)
    {
      holder->counts = TRUE;
      holder->shown.duration += shown->duration;
    }
  if (absorber != NULL)
    absorber->shown.self += shown->self;
  else
    visit (shown, data);
}

void
cg_call_walk_part (const CgAggregate *aggregate, CgSide side, const CgCallTree *call_tree,
                   gsize first, gsize end, CgCallFunc visit, gpointer data,
                   GCancellable *cancellable)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];
  const CgProfile *profile = side_data->profile;
  g_autofree guint32 *open_depths = cg_bulk_new_ids (call_tree->n_nodes);
  CG_VEC (OpenCall) open = { 0 };

  for (gsize i = first; i <= end && !cg_is_cancelled_at (cancellable, i); i++)
    {
      const CgCall *call = i < end ? &profile->calls.data[i] : NULL;
      CgRange cut;
      guint32 node;

      for (; open.len > (call != NULL ? call->depth : 0); open.len--)
        {
          OpenCall *last = &cg_vec_last (&open);

          if (last->shown.node != CG_NONE)
            open_depths[last->shown.node] = last->absorber;
          close_call (last, open.len > 1 ? last - 1 : NULL,
                      last->absorber != CG_NONE ? &open.data[last->absorber] : NULL, call_tree,
                      visit, data);
        }
      if (call == NULL || open.len < call->depth || !cg_call_cut (call, side_data->range, &cut))
        continue;

      if (open.len > 0)
        cg_vec_last (&open).own_time -= cut.until - cut.from;
      node = call_tree->stack_nodes[side][call->stack];
      cg_vec_push (&open, (OpenCall){ { node, profile->stacks.data[call->stack].track, cut },
                                      cut.until - cut.from,
                                      side_data->kept_stacks[call->stack],
                                      side_data->kept_stacks[call->stack],
                                      node != CG_NONE ? open_depths[node] : CG_NONE });
      if (node != CG_NONE)
        open_depths[node] = open.len - 1;
    }
  cg_vec_clear (&open);
}

void
cg_call_walk (const CgAggregate *aggregate, CgSide side, const CgCallTree *call_tree,
              CgCallFunc visit, gpointer data, GCancellable *cancellable)
{
  cg_call_walk_part (aggregate, side, call_tree, 0, aggregate->sides[side].profile->calls.len,
                     visit, data, cancellable);
}
