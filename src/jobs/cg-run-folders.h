/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A folder that is no profile itself stands for the runs in it. */
#pragma once

#include <glib.h>

/* Returns @paths with each such folder replaced by its entries, in natural order, and sets
 * *@has_folder if there was one. NULL gives NULL. The caller frees the result. */
GStrv cg_run_folders_expand (GStrv paths, gboolean *has_folder);
