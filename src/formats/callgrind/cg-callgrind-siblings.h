/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the other files of a run. Callgrind can spread one run over many: "out.1" for a dump, and
 * "out-01" for a thread. Any thread may call these functions, and the caller frees the list. */
#pragma once

#include "base/cg-base.h"

/* The paths of the other dumps of the run that @path belongs to, in natural order. Never NULL.
 *
 * They lie beside it, have its name but for such numbers, and hold the same `pid:` and `cmd:`,
 * which tells "out.1" and "out.2" from two runs that are named after their process ids. A file
 * without `pid:` has none. @path may be the empty file that Callgrind leaves beside the files of
 * threads.
 *
 * This reads the start of each such file, so call it off the main thread. */
GStrv cg_callgrind_find_siblings (const char *path);

/* Whether, going by the names alone, @other is a thread's file of a run that leaves @path empty.
 * Callgrind leaves "out" empty when it writes "out-01" or "out.1-01". */
gboolean cg_callgrind_leaves_empty_file (const char *path, const char *other);
