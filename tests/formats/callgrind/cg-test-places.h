/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "support/cg-test.h"

/* The profile's places, with equal ones summed, are these sorted lines:
 *
 *   FUNCTION at FILE:LINE = COST...
 *   FUNCTION at FILE:LINE calls CALLEE xCOUNT = COST...
 *
 * A function is its name, then "@FILE" and "!MODULE" where it has them. There is a cost for each
 * real event. */
void cg_test_assert_line_costs (const CgProfile *profile, const char *expected);

/* Loads @text and checks its warnings and places. */
void cg_test_assert_graph (const char *text, const char *warnings, const char *expected);
