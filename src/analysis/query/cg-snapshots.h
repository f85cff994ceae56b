/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The moments of a profile that can be shown by themselves. They are the dumps of a series,
 * numbered from 1, or those of Massif's snapshots that have stacks, numbered as in their file. Any
 * thread may call these. */
#pragma once

#include "analysis/query/cg-query.h"

typedef struct
{
  guint32 number;
  gint64 time;  /* on the clock of the profile's timeline */
  gint64 total; /* in the default metric */
} CgMoment;

/* Returns an array of CgMoment in order of time, which the caller unrefs. */
GArray *cg_snapshots_list (const CgProfile *profile);

/* Fails with a usage error that lists the numbers, unless @number is one of them or CG_NONE. */
gboolean cg_snapshots_check (const CgProfile *profile, guint32 number, GError **error);
