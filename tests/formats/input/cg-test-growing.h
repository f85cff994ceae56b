/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Loads a file again and again while it is written. */
#pragma once

#include "formats/cg-load.h"
#include "support/cg-test.h"

/* Where samples may come in another order, their sums are compared in place of every table. */
extern gboolean cg_test_is_order_free;

void cg_test_append (const char *path, const char *bytes, gsize size);

/* Loads a file with the bookmark and without, which must give the same. Returns how many bytes the
 * first load has read. */
guint64 cg_test_load_both_ways (const char *path, CgBookmark *bookmark);

/* Writes a scratch file anew, its first @head bytes at once and the rest in so many steps, and
 * loads it both ways after each. Returns how many times over it was read. */
double cg_test_follow (const char *name, gsize head, guint n_steps);
