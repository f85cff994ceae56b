/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A series: dumps of one process, one after another, as one profile. Its samples are what changed
 * from each dump to the next. So the whole costs what the last dump does, the time up to any dump
 * what that one does, and levels are never added up.
 *
 * The files go through cg_sum_add(), between the first and the last of these functions. */
#pragma once

#include "model/cg-builder.h"

void cg_dumps_begin (CgBuilder *sum);

/* Fails with a usage error unless @profile can be one dump of a series. */
gboolean cg_dumps_check (const CgProfile *profile, GError **error);

void cg_dumps_finish (CgBuilder *sum);
