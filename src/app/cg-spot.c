#include "app/cg-spot.h"

#include "analysis/cg-chart.h"
#include "analysis/cg-histogram.h"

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
  for (gsize i = 0; i < profile->places.len; i++)
    if (profile->places.data[i].line > 0)
      return TRUE;
  return FALSE;
}

gboolean
cg_page_is_possible (CgPage page, const CgMerged *merged)
{
  if (page == CG_PAGE_SIZES)
    return cg_histogram_is_possible (merged);
  if (page == CG_PAGE_SOURCE)
    return has_lines (merged->sides[0].profile);
  if (page == CG_PAGE_FLAME_CHART)
    return !merged->is_graph && cg_chart_is_possible (merged->sides[0].profile);
  return TRUE;
}

CgSpot *
cg_spot_new (void)
{
  CgSpot *spot = g_new0 (CgSpot, 1);

  spot->query = cg_query_new ();
  cg_spot_select (spot, CG_NONE);
  return spot;
}

CgSpot *
cg_spot_copy (const CgSpot *spot)
{
  CgSpot *copy = g_memdup2 (spot, sizeof *spot);

  copy->query = cg_query_copy (spot->query);
  copy->metric = g_strdup (spot->metric);
  copy->selection.path = copy->zoom = (CgIds){ 0 };
  cg_ids_assign (&copy->selection.path, &spot->selection.path);
  cg_ids_assign (&copy->zoom, &spot->zoom);
  return copy;
}

void
cg_spot_free (CgSpot *spot)
{
  cg_query_free (spot->query);
  g_free (spot->metric);
  cg_vec_clear (&spot->selection.path);
  cg_vec_clear (&spot->zoom);
  g_free (spot);
}

void
cg_spot_select (CgSpot *spot, CgFunctionId function)
{
  spot->selection.function = function;
  spot->selection.path.len = 0;
  spot->selection.is_cycle = FALSE;
  spot->call_track = CG_NONE;
}

void
cg_spot_set_metric (CgSpot *spot, const char *name)
{
  g_free (spot->metric);
  spot->metric = g_strdup (name);
}

static CgFunctionId
translate (CgFunctionId function, const CgSubject *from, const CgSubject *to)
{
  g_autoptr (CgFunctionKey) key = NULL;

  if (function == CG_NONE
      || (from->profiles[CG_AFTER] == to->profiles[CG_AFTER]
          && function < to->profiles[CG_AFTER]->functions.len))
    return function;
  key = cg_subject_dup_key (from, function);
  return cg_subject_find_function (to, key);
}

static void
translate_path (CgIds *path, const CgSubject *from, const CgSubject *to)
{
  for (gsize i = 0; i < path->len; i++)
    if (path->len > MAX_TRANSLATED_PATH
        || (path->data[i] = translate (path->data[i], from, to)) == CG_NONE)
      path->len = 0;
}

void
cg_spot_translate (CgSpot *spot, const CgSubject *from, const CgSubject *to)
{
  spot->selection.function = translate (spot->selection.function, from, to);
  translate_path (&spot->selection.path, from, to);
  translate_path (&spot->zoom, from, to);
  spot->call_track = CG_NONE;
}

gboolean
cg_selection_equal (const CgSelection *a, const CgSelection *b)
{
  return a->function == b->function && a->is_cycle == b->is_cycle
         && cg_ids_equal (&a->path, &b->path) && (a->path.len == 0 || a->direction == b->direction);
}
