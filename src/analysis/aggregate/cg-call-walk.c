/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-call-walk.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/aggregate/cg-stack-costs.h"

typedef struct
{
  CgShownCall shown; /* so far only what its callees brought */
  gint64 own_time;   /* its time less that of its callees */
  gboolean is_kept;
  gboolean counts; /* it is kept, or one of its callees counts */
} OpenCall;

static inline void
close_call (OpenCall *call, OpenCall *caller, const CgCallTree *call_tree, CgCallFunc visit,
            gpointer data)
{
  CgShownCall *shown = &call->shown;

  if (!call->counts || shown->node == CG_NONE)
    return;
  shown->self += call->is_kept ? call->own_time : 0;
  shown->duration += call->is_kept ? call->own_time : 0;

  if (caller != NULL
      && (caller->shown.node == shown->node
          || caller->shown.node == call_tree->parents[shown->node]))
    {
      caller->counts = TRUE;
      caller->shown.duration += shown->duration;
    }
  if (caller != NULL && caller->shown.node == shown->node)
    caller->shown.self += shown->self;
  else
    visit (shown, data);
}

void
cg_call_walk (const CgAggregateSide *side_data, const CgCallTree *call_tree, CgCallFunc visit,
              gpointer data)
{
  const CgProfile *profile = side_data->profile;
  CG_VEC (OpenCall) open = { 0 };

  for (gsize i = 0; i <= profile->calls.len; i++)
    {
      const CgCall *call = i < profile->calls.len ? &profile->calls.data[i] : NULL;
      CgRange cut;

      for (; open.len > (call != NULL ? call->depth : 0); open.len--)
        close_call (&cg_vec_last (&open), open.len > 1 ? &open.data[open.len - 2] : NULL, call_tree,
                    visit, data);
      if (call == NULL || open.len < call->depth || !cg_call_cut (call, side_data->range, &cut))
        continue;

      if (open.len > 0)
        cg_vec_last (&open).own_time -= cut.until - cut.from;
      cg_vec_push (&open, (OpenCall){ { side_data->stack_nodes[call->stack],
                                        profile->stacks.data[call->stack].track, cut },
                                      cut.until - cut.from,
                                      side_data->kept_stacks[call->stack],
                                      side_data->kept_stacks[call->stack] });
    }
  cg_vec_clear (&open);
}
