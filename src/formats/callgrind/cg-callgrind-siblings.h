/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Callgrind can spread one run over many files: "out.1" for a dump, "out-01" for a thread. */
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

/* With a file for each thread, as "out-01" or "out.1-01", Callgrind leaves "out" empty. */
gboolean cg_callgrind_leaves_empty_file (const char *path, const char *other);
