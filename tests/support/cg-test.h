/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the tests of the readers share. Each function asserts what its comment promises. */
#pragma once

#include "model/cg-profile.h"
#include "support/cg-test-walk.h"

/* Loads bytes, which must succeed. @length is -1 for a terminated string. */
CgProfile *cg_test_load (const void *data, gssize length);
CgProfile *cg_test_load_file (const char *path);

/* Loading fails, with a message that matches the glob @pattern. */
void cg_test_assert_refused (const void *data, gssize length, const char *pattern);

/* The warnings, with a line break between them, match the glob @pattern. "" is none. */
void cg_test_assert_warnings (const CgProfile *profile, const char *pattern);

/* The profile's gaps, as words with a space between them, are @expected: "cut", "lost", or "lost:N"
 * where N samples are missing. "" says that all costs are there. */
void cg_test_assert_gaps (const CgProfile *profile, const char *expected);

/* The profile's stacks as sorted lines of "outer;inner COST\n", without those that cost nothing. It
 * is worked out naively from untimed costs, samples and calls. */
char *cg_test_fold (const CgProfile *profile, const char *metric);
void cg_test_assert_stacks (const CgProfile *profile, const char *metric, const char *expected);

/* Copies of a good file that are cut short, or have bytes changed, give a profile or an error. */
void cg_test_assert_survives_damage (const void *data, gssize length);

/* The profile as Callgrove's own file, without any code. */
GBytes *cg_test_save (const CgProfile *profile);

/* That file opens, and has the same tables. Every profile that a test loads is put through this. */
void cg_test_assert_round_trip (const CgProfile *profile);

/* A path below the tests' source folder. */
char *cg_test_source_path (const char *relative);

/* A path in a folder that is removed when the test program ends. */
char *cg_test_scratch_path (const char *name);

/* Runs a program in the scratch folder, which must succeed, and returns its standard output. The
 * arguments end with NULL. */
char *cg_test_run (const char *program, ...) G_GNUC_NULL_TERMINATED;
