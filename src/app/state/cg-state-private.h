/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the parts of the state share. */
#pragma once

#include "app/state/cg-state.h"

/* The two histories. */
enum
{
  CG_BACK,
  CG_FORWARD
};

/* cg-state.c: what is open, and its results. */
void cg_state_choose_metric (CgState *self);

/* Takes @pipeline in place of the one before, and tells of that and of @changes. */
void cg_state_follow (CgState *self, CgPipeline *pipeline, CgChanges changes);

/* cg-state-jobs.c: names, search and details, which follow the data in jobs of their own. */
void cg_state_want_names (CgState *self);
void cg_state_renew_search (CgState *self);

/* Drops the details, and works out those of the selection if the tables are there. */
void cg_state_renew_details (CgState *self);

/* cg-state-whole.c: the totals without filters. Renew them for each new `aggregate`, and forget
 * them with its profile set. */
void cg_state_renew_whole (CgState *self);
void cg_state_forget_whole (CgState *self);
