/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the heaptrack tests share. They see a recording as users do, through the analysis. */
#pragma once

#include "analysis/rows/cg-row-set.h"
#include "support/cg-test.h"

#define MS G_GINT64_CONSTANT (1000000)

/* @query and @base may be NULL. */
CgAggregate *cg_test_heap_merge (CgProfile *profile, CgProfile *base, const CgQuery *query);

/* The self costs of the top-down tree, as sorted lines of
 * "outer;inner ALLOCATIONS TEMPORARY ALLOCATED PEAK LEAKED\n". */
char *cg_test_heap_fold (CgAggregate *aggregate);

/* Loads @text, which gives these stacks, and warnings that match the glob @warnings. */
void cg_test_heap_assert (const char *text, const CgQuery *query, const char *stacks,
                          const char *warnings);

/* Strings 1 to 5, addresses and traces 1 to 3 (main, main;f and main;g), in the form of versions 0
 * to 2. It has 11 lines. */
#define DEFINITIONS                                                                                \
  "s /app\ns main\ns f\ns g\ns app.c\n"                                                            \
  "i a0 1 2 5 1\ni b0 1 3 5 2\ni c0 1 4 5 3\n"                                                     \
  "t 1 0\nt 2 1\nt 3 1\n"

/* In 14 lines: kind 0 is 16 bytes from f, and kind 1 is 10 bytes from g. */
#define HEAD "v 10200 2\n" DEFINITIONS "a 10 2\na a 3\n"
