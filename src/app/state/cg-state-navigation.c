/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Moving about: each change of the view state, and the history. */

#include "app/state/cg-settings.h"
#include "app/state/cg-state-private.h"

#define MAX_HISTORY 100

static CgChanges
compare_view_states (const CgViewState *a, const CgViewState *b)
{
  return (a->page != b->page ? CG_CHANGE_PAGE : 0)
         | (cg_query_equal (a->query, b->query) ? 0 : CG_CHANGE_QUERY)
         | (g_strcmp0 (a->metric, b->metric) != 0 ? CG_CHANGE_METRIC : 0)
         | (cg_selection_equal (&a->selection, &b->selection) && a->call_track == b->call_track
                    && a->call_time == b->call_time
                ? 0
                : CG_CHANGE_SELECTION)
         | (cg_ids_equal (&a->zoom, &b->zoom) && a->zoom_direction == b->zoom_direction
                    && memcmp (&a->time_zoom, &b->time_zoom, sizeof (CgRange)) == 0
                ? 0
                : CG_CHANGE_ZOOM);
}

/* Takes @view_state, and gives the old one to @history unless that is NULL. */
static void
move (CgState *self, CgViewState *view_state, GPtrArray *history)
{
  CgChanges changes = compare_view_states (self->view_state, view_state);

  if (history != NULL && history->len == MAX_HISTORY)
    g_ptr_array_remove_index (history, 0);
  if (history != NULL)
    g_ptr_array_add (history, self->view_state);
  else
    cg_view_state_free (self->view_state);
  self->view_state = view_state;

  if (self->aggregate != NULL)
    cg_state_choose_metric (self);
  if ((changes & CG_CHANGE_QUERY) && self->status == CG_STATUS_READY)
    cg_state_follow (self, cg_pipeline_requery (self->profile_set, view_state->query), changes);
  else
    cg_state_notify (self, changes | (history != NULL ? CG_CHANGE_STATUS : 0));
}

void
cg_state_shift (CgState *self, CgViewState *view_state)
{
  move (self, view_state, NULL);
}

void
cg_state_go (CgState *self, CgViewState *view_state)
{
  gboolean is_step = compare_view_states (self->view_state, view_state) != 0;

  if (is_step)
    g_ptr_array_set_size (self->history[CG_FORWARD], 0);
  move (self, view_state, is_step ? self->history[CG_BACK] : NULL);
}

gboolean
cg_state_can_travel (const CgState *self, gboolean is_forward)
{
  return self->status == CG_STATUS_READY && self->history[is_forward]->len > 0;
}

void
cg_state_travel (CgState *self, gboolean is_forward)
{
  CgViewState *view_state;

  if (!cg_state_can_travel (self, is_forward))
    return;
  view_state =
      g_ptr_array_steal_index (self->history[is_forward], self->history[is_forward]->len - 1);
  cg_settings_fill_query (view_state->query);
  move (self, view_state, self->history[!is_forward]);
}

void
cg_state_select (CgState *self, CgFunctionId function, const CgIds *path, CgDirection direction)
{
  CgViewState *view_state = cg_state_edit (self);

  cg_view_state_select (view_state, function);
  cg_ids_assign (&view_state->selection.path, path);
  view_state->selection.direction = direction;
  cg_state_shift (self, view_state);
}

void
cg_state_show (CgState *self, CgPage page)
{
  CgViewState *view_state = cg_state_edit (self);

  if (self->pages[page])
    view_state->page = page;
  cg_state_go (self, view_state);
}

void
cg_state_visit (CgState *self, CgFunctionId function)
{
  CgViewState *view_state = cg_state_edit (self);

  if (function != view_state->selection.function || view_state->selection.is_cycle)
    cg_view_state_select (view_state, function);
  view_state->page = CG_PAGE_CALLS;
  cg_state_go (self, view_state);
}

static CgSide
get_explored_side (const CgState *self)
{
  return self->view_state->query->side == CG_BEFORE ? CG_BEFORE : CG_AFTER;
}

CgRange
cg_state_get_range (const CgState *self)
{
  return self->view_state->query->ranges[get_explored_side (self)];
}

void
cg_state_set_range (CgState *self, CgRange range)
{
  CgViewState *view_state = cg_state_edit (self);

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    if (side == get_explored_side (self) || !self->sources.compares_with_itself)
      view_state->query->ranges[side] = range;
  view_state->time_zoom = (CgRange){ 0, 0 };
  cg_state_go (self, view_state);
}
