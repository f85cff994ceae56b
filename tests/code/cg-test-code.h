/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the tests of source and instructions share. All files are in the scratch folder. */
#pragma once

#include "analysis/annotation/cg-annotation.h"
#include "unit/cg-test-engine.h"

/* Runs a script, which must succeed. */
void cg_test_shell (const char *script);

/* Copies programs/mill.c, and builds "mill" from it with a compiler and its options. */
void cg_test_build_mill (const char *compiler);

/* Records "mill" with perf to "perf.data". Returns FALSE, and skips the test, where perf may not.
 */
gboolean cg_test_record_mill_with_perf (void);

/* @before and @query may be NULL. */
CgAggregate *cg_test_open (const char *after, const char *before, const CgQuery *query);

/* The source of a function in the preferred metric. @source_folder may be NULL. */
CgAnnotation *cg_test_annotate (CgAggregate *aggregate, const char *function,
                                const char *source_folder);

/* The lines that have a cost or differ from the base, each as "[+-]NUMBER COST [fixed] TEXT\n". */
char *cg_test_dump_source (const CgAnnotation *annotation);
