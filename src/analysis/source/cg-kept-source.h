/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The source that a saved profile holds. Any thread may call these. */
#pragma once

#include "analysis/source/cg-source-check.h"

/* The text that was saved for a function's lines in @file. Its state is CG_SOURCE_MISSING if there
 * is none. The caller clears the result. */
CgSource cg_kept_source_find (const CgAggregateSide *side_data, CgFunctionId function,
                              const char *file);

/* Adds a usable @source to @code. @function is an id of the profile. */
void cg_kept_source_add (CgKeptCode *code, CgFunctionId function, const char *file,
                         const CgSource *source);

/* Whether a source may go into a file that is handed to others. A profile can name any file at all
 * as its source, such as a private key, so only those that are named like source code pass. */
gboolean cg_source_may_be_shared (const CgSource *source);
