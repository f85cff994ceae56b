/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which lines of an older text are which of a newer one. Any thread may call this. */
#pragma once

#include "analysis/source/cg-source-text.h"

/* Returns the newer line for each older one, or 0 if that was removed; both count from 1. Blanks at
 * the ends of a line are ignored. Where a run of lines was replaced by as many others, each is
 * taken to be the edited form of the one in its place. The caller frees the array. */
guint32 *cg_text_diff (const CgSourceText *before, const CgSourceText *after);

/* Whether two lines that are paired differ in more than those blanks. */
gboolean cg_text_diff_is_edited (const char *before, const char *after);
