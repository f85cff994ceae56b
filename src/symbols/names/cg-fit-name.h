/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes a short name fit a width. Leading scopes go first, and the function's own name last. */
#pragma once

#include "base/cg-base.h"

/* At most @n_characters, which is 2 or more. */
char *cg_fit_name (const char *short_name, glong n_characters);
