/* Moving about: each change of the spot, and the history. */

#include "app/cg-settings.h"
#include "app/cg-state-private.h"

#define MAX_HISTORY 100

static CgChanges
compare_spots (const CgSpot *a, const CgSpot *b)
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

/* Takes @spot, and gives the old one to @history unless that is NULL. */
static void
move (CgState *self, CgSpot *spot, GPtrArray *history)
{
  CgChanges changes = compare_spots (self->spot, spot);

  if (history != NULL && history->len == MAX_HISTORY)
    g_ptr_array_remove_index (history, 0);
  if (history != NULL)
    g_ptr_array_add (history, self->spot);
  else
    cg_spot_free (self->spot);
  self->spot = spot;

  if (self->merged != NULL)
    cg_state_choose_metric (self);
  if ((changes & CG_CHANGE_QUERY) && self->status == CG_STATUS_READY)
    cg_state_follow (self, cg_pipeline_requery (self->subject, spot->query), changes);
  else
    cg_state_notify (self, changes | (history != NULL ? CG_CHANGE_STATUS : 0));
}

void
cg_state_shift (CgState *self, CgSpot *spot)
{
  move (self, spot, NULL);
}

void
cg_state_go (CgState *self, CgSpot *spot)
{
  gboolean is_step = compare_spots (self->spot, spot) != 0;

  if (is_step)
    g_ptr_array_set_size (self->history[CG_FORWARD], 0);
  move (self, spot, is_step ? self->history[CG_BACK] : NULL);
}

gboolean
cg_state_can_travel (const CgState *self, gboolean is_forward)
{
  return self->status == CG_STATUS_READY && self->history[is_forward]->len > 0;
}

void
cg_state_travel (CgState *self, gboolean is_forward)
{
  CgSpot *spot;

  if (!cg_state_can_travel (self, is_forward))
    return;
  spot = g_ptr_array_steal_index (self->history[is_forward], self->history[is_forward]->len - 1);
  cg_settings_fill_query (spot->query);
  move (self, spot, self->history[!is_forward]);
}

void
cg_state_select (CgState *self, CgFunctionId function, const CgIds *path, CgDirection direction)
{
  CgSpot *spot = cg_state_edit (self);

  cg_spot_select (spot, function);
  cg_ids_assign (&spot->selection.path, path);
  spot->selection.direction = direction;
  cg_state_shift (self, spot);
}

void
cg_state_show (CgState *self, CgPage page)
{
  CgSpot *spot = cg_state_edit (self);

  if (self->pages[page])
    spot->page = page;
  cg_state_go (self, spot);
}

void
cg_state_visit (CgState *self, CgFunctionId function)
{
  CgSpot *spot = cg_state_edit (self);

  if (function != spot->selection.function || spot->selection.is_cycle)
    cg_spot_select (spot, function);
  spot->page = CG_PAGE_CALLS;
  cg_state_go (self, spot);
}

static CgSide
get_explored_side (const CgState *self)
{
  return self->spot->query->side == CG_BEFORE ? CG_BEFORE : CG_AFTER;
}

CgRange
cg_state_get_range (const CgState *self)
{
  return self->spot->query->ranges[get_explored_side (self)];
}

void
cg_state_set_range (CgState *self, CgRange range)
{
  CgSpot *spot = cg_state_edit (self);

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    if (side == get_explored_side (self) || !self->sources.compares_with_itself)
      spot->query->ranges[side] = range;
  spot->time_zoom = (CgRange){ 0, 0 };
  cg_state_go (self, spot);
}
