/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-view-state.h"

#include "analysis/layout/cg-chart.h"
#include "analysis/layout/cg-histogram.h"

static const char *const page_names[CG_N_PAGES] = {
  "summary",     "sizes",         "bottom-up",
  "top-down",    "caller-callee", "source",
  "call-graph",  "flame-graph",   "flame-graph-bottom-up",
  "flame-chart",
};

const char *
cg_page_get_name (CgPage page)
{
  return page_names[page];
}

CgPage
cg_page_find (const char *name)
{
  CgPage page = 0;

  while (page < CG_N_PAGES && !g_str_equal (page_names[page], name))
    page++;
  return page;
}

gboolean
cg_page_is_possible (CgPage page, const CgAggregate *aggregate)
{
  if (page == CG_PAGE_SIZES)
    return cg_histogram_is_possible (aggregate);
  if (page == CG_PAGE_SOURCE)
    return aggregate->sides[0].profile->has_lines || aggregate->sides[0].profile->has_addresses;
  if (page == CG_PAGE_FLAME_CHART)
    return cg_aggregate_has_stacks (aggregate)
           && cg_chart_is_possible (aggregate->sides[0].profile);
  return TRUE;
}

CgViewState *
cg_view_state_new (void)
{
  CgViewState *view_state = g_new0 (CgViewState, 1);

  view_state->query = cg_query_new ();
  cg_view_state_select (view_state, CG_NONE);
  return view_state;
}

CgViewState *
cg_view_state_copy (const CgViewState *view_state)
{
  CgViewState *copy = g_memdup2 (view_state, sizeof *view_state);

  copy->query = cg_query_copy (view_state->query);
  copy->metric = g_strdup (view_state->metric);
  copy->selection.path = copy->zoom = (CgIds){ 0 };
  cg_ids_assign (&copy->selection.path, &view_state->selection.path);
  cg_ids_assign (&copy->zoom, &view_state->zoom);
  return copy;
}

void
cg_view_state_free (CgViewState *view_state)
{
  cg_query_free (view_state->query);
  g_free (view_state->metric);
  cg_vec_clear (&view_state->selection.path);
  cg_vec_clear (&view_state->zoom);
  g_free (view_state);
}

void
cg_view_state_select (CgViewState *view_state, CgFunctionId function)
{
  view_state->selection.function = function;
  view_state->selection.path.len = view_state->selection.stack_rank = 0;
  view_state->selection.is_cycle = view_state->selection.is_automatic = FALSE;
  view_state->call_track = CG_NONE;
}

void
cg_view_state_set_metric (CgViewState *view_state, const char *name)
{
  g_free (view_state->metric);
  view_state->metric = g_strdup (name);
}

gboolean
cg_selection_equal (const CgSelection *a, const CgSelection *b)
{
  return a->function == b->function && a->is_cycle == b->is_cycle && a->stack_rank == b->stack_rank
         && cg_ids_equal (&a->path, &b->path) && (a->path.len == 0 || a->direction == b->direction);
}

CgChanges
cg_view_state_compare (const CgViewState *a, const CgViewState *b)
{
  CgChanges changes = 0;

  if (a->page != b->page)
    changes |= CG_CHANGE_PAGE;
  if (!cg_query_equal (a->query, b->query))
    changes |= CG_CHANGE_QUERY;
  if (g_strcmp0 (a->metric, b->metric) != 0)
    changes |= CG_CHANGE_METRIC;
  if (!cg_selection_equal (&a->selection, &b->selection) || a->call_track != b->call_track
      || a->call_time != b->call_time || a->selection.is_automatic != b->selection.is_automatic)
    changes |= CG_CHANGE_SELECTION;
  if (!cg_ids_equal (&a->zoom, &b->zoom) || a->zoom_direction != b->zoom_direction
      || a->time_zoom.from != b->time_zoom.from || a->time_zoom.until != b->time_zoom.until)
    changes |= CG_CHANGE_ZOOM;
  return changes;
}
