/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where the user is in a profile: all that Back and Forward restore. It is a plain value that owns
 * all that it holds, and belongs to one thread at a time. Its functions are ids in the open profile
 * set. To outlive that set, it is turned into a variant; see cg-view-state-variant.h. */
#pragma once

#include "analysis/rows/cg-row-set.h"
#include "app/state/cg-changes.h"

typedef enum
{
  CG_PAGE_SUMMARY,
  CG_PAGE_SIZES,
  CG_PAGE_BOTTOM_UP,
  CG_PAGE_TOP_DOWN,
  CG_PAGE_CALLS,
  CG_PAGE_SOURCE,
  CG_PAGE_CALL_GRAPH,
  CG_PAGE_FLAME_GRAPH,
  CG_PAGE_FLAME_BOTTOM_UP,
  CG_PAGE_FLAME_CHART,
  CG_N_PAGES
} CgPage;

typedef struct
{
  CgFunctionId function; /* CG_NONE for nothing */
  CgIds path;            /* from a root to it, if it was picked in a tree; else empty */
  CgDirection direction; /* of that tree */
  guint32 stack_rank;    /* which of its stacks the details show; 0 is the heaviest */
  gboolean is_cycle;     /* the function stands for its whole cycle */
  gboolean is_automatic; /* A table has picked its first row, and the user nothing. */
} CgSelection;

typedef struct
{
  CgPage page;
  CgQuery *query;
  char *metric; /* NULL for the profile's default */
  CgSelection selection;
  CgIds zoom;                 /* the flame graph's path */
  CgDirection zoom_direction; /* of that graph */
  CgRange time_zoom;          /* the flame chart's visible time; empty for all */
  /* With `call_time`, this names one call of the selected function that the flame chart is to show.
   * It is CG_NONE if there is none. */
  CgTrackId call_track;
  gint64 call_time;
} CgViewState;

/* Returns the static name by which `--view` knows the page. */
const char *cg_page_get_name (CgPage page);

/* Returns CG_N_PAGES if no page has that name. */
CgPage cg_page_find (const char *name);

static inline CgDirection
cg_page_get_direction (CgPage page)
{
  return page == CG_PAGE_BOTTOM_UP || page == CG_PAGE_FLAME_BOTTOM_UP ? CG_BOTTOM_UP : CG_TOP_DOWN;
}

/* Whether the data has anything to show on a page. */
gboolean cg_page_is_possible (CgPage page, const CgAggregate *aggregate);

CgViewState *cg_view_state_new (void);
CgViewState *cg_view_state_copy (const CgViewState *view_state);
void cg_view_state_free (CgViewState *view_state);

/* Selects a function without a path. */
void cg_view_state_select (CgViewState *view_state, CgFunctionId function);

/* Copies @name, which is NULL for the profile's default metric. */
void cg_view_state_set_metric (CgViewState *view_state, const char *name);

/* Returns what would change on a move from @a to @b. */
CgChanges cg_view_state_compare (const CgViewState *a, const CgViewState *b);

gboolean cg_selection_equal (const CgSelection *a, const CgSelection *b);

/* The selection's path if it was picked in a tree of this direction; else NULL. */
static inline const CgIds *
cg_selection_get_path (const CgSelection *selection, CgDirection direction)
{
  return selection->path.len > 0 && selection->direction == direction ? &selection->path : NULL;
}

/* The path that the flame graph of this direction is zoomed to, or NULL. */
static inline const CgIds *
cg_view_state_get_zoom (const CgViewState *view_state, CgDirection direction)
{
  return view_state->zoom.len > 0 && view_state->zoom_direction == direction ? &view_state->zoom
                                                                             : NULL;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgViewState, cg_view_state_free)
