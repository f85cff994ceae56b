/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes a short name fit a width. Leading scopes are dropped first, and the function's own name
 * is cut only if that is not enough. Any thread may call this. */
#pragma once

#include "base/cg-base.h"

/* Returns a name of at most @n_characters, which must be 2 or more. The caller frees it. */
char *cg_fit_name (const char *short_name, glong n_characters);
