/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shell commands in the scratch folder, where `cli` runs the real callgrove-cli. */
#pragma once

#include "support/cg-test.h"

void shell_write (const char *name, const char *text);

/* "old" and "new" are folded stacks, "timed" is a trace, and "odd" one with an awkward name. */
void shell_write_profiles (void);

/* Standard output and standard error together match the glob @pattern. */
void shell_assert_ends (const char *command, int status, const char *pattern);

/* The command succeeds, and prints exactly @expected. */
void shell_assert_prints (const char *command, const char *expected);
