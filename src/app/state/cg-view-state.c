/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-view-state.h"

#include "analysis/layout/cg-chart.h"
#include "analysis/layout/cg-histogram.h"

/* Each function of a path is looked up by name, so a longer one is not worth the wait. */
#define MAX_TRANSLATED_PATH 64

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

static gboolean
has_lines (const CgProfile *profile)
{
  for (gsize i = 0; i < profile->symbols.len; i++)
    if (profile->symbols.data[i].line > 0)
      return TRUE;
  for (gsize i = 0; i < profile->line_costs.rows.len; i++)
    if (profile->line_costs.rows.data[i].line > 0)
      return TRUE;
  return FALSE;
}

gboolean
cg_page_is_possible (CgPage page, const CgAggregate *aggregate)
{
  if (page == CG_PAGE_SIZES)
    return cg_histogram_is_possible (aggregate);
  if (page == CG_PAGE_SOURCE)
    return has_lines (aggregate->sides[0].profile);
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
  view_state->selection.path.len = 0;
  view_state->selection.is_cycle = FALSE;
  view_state->call_track = CG_NONE;
}

void
cg_view_state_set_metric (CgViewState *view_state, const char *name)
{
  g_free (view_state->metric);
  view_state->metric = g_strdup (name);
}

static CgFunctionId
translate (CgFunctionId function, const CgProfileSet *from, const CgProfileSet *to)
{
  g_autoptr (CgFunctionKey) key = NULL;

  if (function == CG_NONE
      || (from->profiles[CG_AFTER] == to->profiles[CG_AFTER]
          && function < to->profiles[CG_AFTER]->functions.len))
    return function;
  key = cg_profile_set_dup_key (from, function);
  return cg_profile_set_find_function (to, key);
}

static void
translate_path (CgIds *path, const CgProfileSet *from, const CgProfileSet *to)
{
  for (gsize i = 0; i < path->len; i++)
    if (path->len > MAX_TRANSLATED_PATH
        || (path->data[i] = translate (path->data[i], from, to)) == CG_NONE)
      path->len = 0;
}

void
cg_view_state_translate (CgViewState *view_state, const CgProfileSet *from, const CgProfileSet *to)
{
  view_state->selection.function = translate (view_state->selection.function, from, to);
  translate_path (&view_state->selection.path, from, to);
  translate_path (&view_state->zoom, from, to);
  view_state->call_track = CG_NONE;
}

gboolean
cg_selection_equal (const CgSelection *a, const CgSelection *b)
{
  return a->function == b->function && a->is_cycle == b->is_cycle
         && cg_ids_equal (&a->path, &b->path) && (a->path.len == 0 || a->direction == b->direction);
}
