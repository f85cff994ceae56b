/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A small program whose heap is known, built at test time. */
#pragma once

#include "support/cg-test-samples.h"

/* Compiles "./barn" in the scratch folder. At its peak it holds 3000 bytes from stock() and 5000
 * from borrow(); it frees the latter. FALSE, with the test skipped, if @profiler is missing. */
gboolean barn_build (const char *profiler);
