/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the tests of timed calls share. */
#pragma once

#include "support/cg-test.h"

/* The calls as lines of "name START-END\n" in the profile's order, with a dot before the name for
 * each level of depth. */
char *cg_test_list_calls (const CgProfile *profile);
void cg_test_assert_calls (const CgProfile *profile, const char *expected);

/* The tracks as lines of "process/thread process-name/name\n". */
void cg_test_assert_tracks (const CgProfile *profile, const char *expected);

/* Each call lies within its caller and after its elder sibling, and its stack says the same. */
void cg_test_assert_nested (const CgProfile *profile);

const CgFunction *cg_test_get_function (const CgProfile *profile, const CgCall *call);

/* The calls of @callee straight from @caller, or from anywhere if that is NULL. */
guint cg_test_count_calls (const CgProfile *profile, const char *caller, const char *callee);

/* The calls of garden.c, run with the argument 3. */
void cg_test_assert_garden (const CgProfile *profile);
