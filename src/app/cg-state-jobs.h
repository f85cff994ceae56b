/* The parts of the state that follow its data in jobs of their own: names, search and details. */
#pragma once

#include "app/cg-state.h"

void cg_state_want_names (CgState *self);
void cg_state_renew_search (CgState *self);

/* Drops the details, and works out those of the selection if the tables are there. */
void cg_state_renew_details (CgState *self);
