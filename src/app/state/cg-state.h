/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The one state of a window: what is open, its latest results, and where the user is. Views read
 * its fields, change it through these functions, and follow its "changed" signal. */
#pragma once

#include "analysis/code/cg-details.h"
#include "analysis/profile-set/cg-names.h"
#include "analysis/rows/cg-search.h"
#include "app/state/cg-view-state.h"
#include "jobs/cg-job.h"
#include "jobs/cg-pipeline.h"
#include "model/cg-units.h"

/* The argument of "changed". */
typedef enum
{
  CG_CHANGE_STATUS = 1 << 0,      /* `status`, or whether results are on their way */
  CG_CHANGE_PROFILE_SET = 1 << 1, /* other files */
  CG_CHANGE_DATA = 1 << 2,        /* `aggregate`, and with it the bottom-up tree */
  CG_CHANGE_TOP_DOWN = 1 << 3,
  CG_CHANGE_FUNCTIONS = 1 << 4,
  CG_CHANGE_METRIC = 1 << 5,
  CG_CHANGE_SELECTION = 1 << 6,
  CG_CHANGE_SEARCH = 1 << 7,
  CG_CHANGE_PAGE = 1 << 8,
  CG_CHANGE_QUERY = 1 << 9, /* as asked for; its data follows */
  CG_CHANGE_ZOOM = 1 << 10,
  CG_CHANGE_LOOKS = 1 << 11, /* names, units or colours */
  CG_CHANGE_COLUMNS = 1 << 12,
  CG_CHANGE_DETAILS = 1 << 13,
  CG_CHANGE_ALL = (1 << 14) - 1,
} CgChanges;

typedef enum
{
  CG_STATUS_EMPTY,
  CG_STATUS_LOADING,
  CG_STATUS_READY,
  CG_STATUS_FAILED,
} CgStatus;

#define CG_TYPE_STATE (cg_state_get_type ())
G_DECLARE_FINAL_TYPE (CgState, cg_state, CG, STATE, GObject)

struct _CgState
{
  GObject parent_instance;

  CgStatus status;
  char *error;              /* why it failed */
  char *empty_path;         /* the file, if it failed for being empty */
  CgSources failed_sources; /* what it failed to open */
  CgPipeline *pipeline;     /* while results are on their way */
  CgViewState *view_state;

  /* Once something has been read. A tree or table is NULL until its job ends. */
  CgSources sources;
  CgProfileSet *profile_set;
  CgAggregate *aggregate;
  CgRowSet *rows[CG_N_STAGES];
  guint metric;
  gboolean pages[CG_N_PAGES]; /* which have something to show */
  CgNames *names;             /* NULL at first */
  CgSearch *search;           /* NULL unless there is one for `aggregate` */
  CgDetails *details;         /* of the selection; NULL while they are worked out */
  gboolean is_search_bad;
  CgStyle style;
  gboolean shows_full_names;

  /* Private. */
  gboolean keeps_view_state;
  CgQuery *whole_query;   /* the latest one without filters whose totals are known, or NULL */
  CgNumbers whole_totals; /* of each real metric, for the first side under that query */
  char *search_text;
  gboolean search_is_regex;
  CgJobSlot search_job;
  CgJobSlot names_job;
  CgJobSlot details_job;
  CgJobSlot whole_job;
  GPtrArray *history[2]; /* back and forward */
};

CgState *cg_state_new (void);

/* Opens other files. With @keeps_view_state, page, selection and filters stay, as for a reload. */
void cg_state_open (CgState *state, const CgSources *sources, gboolean keeps_view_state);

/* Reads the open files again, or after a failure those that failed. */
void cg_state_reload (CgState *state);
gboolean cg_state_can_reload (const CgState *state);

/* Takes over a load that began before the window did. */
void cg_state_adopt (CgState *state, CgPipeline *pipeline);

/* Ends a load, and goes back to what was open before. */
void cg_state_cancel (CgState *state);

/* To move: take a copy of the view state, change it, and hand it to cg_state_go(). Back returns
 * from there. */
static inline CgViewState *
cg_state_edit (const CgState *state)
{
  return cg_view_state_copy (state->view_state);
}

void cg_state_go (CgState *state, CgViewState *view_state);

/* The same for a step too small for the history, such as an arrow key. */
void cg_state_shift (CgState *state, CgViewState *view_state);

/* Small steps that are often taken. @path may be NULL. */
void cg_state_select (CgState *state, CgFunctionId function, const CgIds *path,
                      CgDirection direction);
void cg_state_show (CgState *state, CgPage page);

/* Selects a function and shows its callers and callees. */
void cg_state_visit (CgState *state, CgFunctionId function);

/* The range of the side that is being explored. */
void cg_state_set_range (CgState *state, CgRange range);
CgRange cg_state_get_range (const CgState *state);

gboolean cg_state_can_travel (const CgState *state, gboolean is_forward);
void cg_state_travel (CgState *state, gboolean is_forward);

/* An empty @text ends the search. */
void cg_state_set_search (CgState *state, const char *text, gboolean is_regex);

/* The first side's total in the chosen metric without any filter. It is 0 while it is being
 * worked out, and CG_CHANGE_STATUS tells when that is done. */
gint64 cg_state_get_whole_total (const CgState *state);

/* A function of @aggregate, which may be older than the state's, as the user wants it shown: on one
 * line. */
char *cg_state_dup_name (const CgState *state, const CgAggregate *aggregate, CgFunctionId function);

/* Whether the functions of @aggregate are those that the state's selection refers to. */
static inline gboolean
cg_state_is_about (const CgState *state, const CgAggregate *aggregate)
{
  return aggregate != NULL && aggregate->profile_set == state->profile_set;
}

static inline const CgMetric *
cg_state_get_metric (const CgState *state)
{
  return cg_aggregate_get_metric (state->aggregate, state->metric);
}

void cg_state_notify (CgState *state, CgChanges changes);

/* A short message for the user, through the signal "message". */
void cg_state_tell (CgState *state, const char *format, ...) G_GNUC_PRINTF (2, 3);
