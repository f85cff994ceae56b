/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a function's name says about its role. Names are short ones. Any thread may call these. */
#pragma once

#include "base/cg-base.h"

/* Whether the name of a Go function is in a package of the standard library. */
gboolean cg_name_is_in_go_library (const char *name);

/* Whether a name is that of a wrapper round the allocator, or of a container's way to get room. */
gboolean cg_name_is_allocation_wrapper (const char *name);
