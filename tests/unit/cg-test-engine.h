/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the tests of the analysis share. Each function asserts that it succeeds. */

#pragma once

#include "analysis/rows/cg-column.h"
#include "analysis/rows/cg-row-set.h"
#include "model/cg-builder.h"
#include "support/cg-test.h"

/* Takes the builder. */
CgProfile *cg_test_finish (CgBuilder *builder);
/* @before and @query may be NULL. */
CgAggregate *cg_test_merge (CgProfile *after, CgProfile *before, const CgQuery *query);
/* The same from the texts of files. */
CgAggregate *cg_test_merge_text (const char *after, const char *before, const CgQuery *query);
/* Trace Event JSON for calls written as "THREAD NAME START END" in nanoseconds, with ";" between.
 */
char *cg_test_trace (const char *calls);
/* A heaptrack file. "main" calls "keep", which allocates 100 bytes through "std::alloc" at 0 ms and
 * never frees them, and "churn", which holds two blocks of 1000 from 10 ms to 20 ms. It lasts 30
 * ms. */
extern const char cg_test_heap[];

CgFunctionId cg_test_function (const CgAggregate *aggregate, const char *name);
/* "a;b" as functions. */
CgIds cg_test_path (const CgAggregate *aggregate, const char *names);
void cg_test_assert_path (const CgAggregate *aggregate, const CgIds *path, const char *names);
/* Takes @rows, which in @order must read "name INCLUSIVE/SELF", with a blank between rows and
 * children in round brackets. */
void cg_test_assert_ordered (CgRowSet *rows, const CgOrder *order, const char *expected);
/* The same, heaviest first in the preferred metric. */
void cg_test_assert_rows (CgRowSet *rows, const char *expected);
/* Takes @text. */
void cg_test_assert_text (char *text, const char *expected);
