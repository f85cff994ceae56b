/* What the tests of the analysis share. Each function asserts that it succeeds. */

#pragma once

#include "analysis/cg-column.h"
#include "analysis/cg-tables.h"
#include "model/cg-builder.h"
#include "support/cg-test.h"

/* Takes the builder. */
CgProfile *cg_test_finish (CgBuilder *builder);
/* @before and @query may be NULL. */
CgMerged *cg_test_merge (CgProfile *after, CgProfile *before, const CgQuery *query);
/* The same from the texts of files. */
CgMerged *cg_test_merge_text (const char *after, const char *before, const CgQuery *query);
/* Trace Event JSON for calls written as "THREAD NAME START END" in nanoseconds, with ";" between.
 */
char *cg_test_trace (const char *calls);
/* A heaptrack file. "main" calls "keep", which allocates 100 bytes through "std::alloc" at 0 ms and
 * never frees them, and "churn", which holds two blocks of 1000 from 10 ms to 20 ms. It lasts 30
 * ms. */
extern const char cg_test_heap[];

CgFunctionId cg_test_function (const CgMerged *merged, const char *name);
/* "a;b" as functions. */
CgIds cg_test_path (const CgMerged *merged, const char *names);
void cg_test_assert_path (const CgMerged *merged, const CgIds *path, const char *names);
/* Takes @rows, which in @order must read "name INCLUSIVE/SELF", with a blank between rows and
 * children in round brackets. */
void cg_test_assert_ordered (CgRows *rows, const CgOrder *order, const char *expected);
/* The same, heaviest first in the preferred metric. */
void cg_test_assert_rows (CgRows *rows, const char *expected);
/* Takes @text. */
void cg_test_assert_text (char *text, const char *expected);
