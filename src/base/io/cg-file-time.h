/* SPDX-License-Identifier: GPL-3.0-or-later */

/* When a file was last changed. Any thread may call this. */
#pragma once

#include "base/cg-base.h"

#include <sys/stat.h>

/* In microseconds of Unix time. Whole seconds cannot order an edit and the build that follows. */
static inline gint64
cg_file_time (const struct stat *info)
{
  return (gint64) info->st_mtim.tv_sec * G_USEC_PER_SEC + info->st_mtim.tv_nsec / 1000;
}
