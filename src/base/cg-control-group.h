/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The limits of Linux's control groups, which containers use. Any thread may call this. */
#pragma once

#include "base/cg-base.h"

/* Returns how many more bytes of memory a process may take, or G_MAXUINT64 if no group limits that.
 * @membership is the text of its /proc/PID/cgroup, and @root is where the groups are mounted. */
guint64 cg_control_group_get_room (const char *membership, const char *root);
