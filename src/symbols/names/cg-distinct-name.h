/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Cuts a name so that it does not read like its neighbours. Any thread may call this. */
#pragma once

#include "base/cg-base.h"

/* As cg_fit_name(), but if the result could also stand for one of the @others, it shows where the
 * name differs from the most similar of those. If one of them would still read the same, it shows
 * two such places. If that is not enough either, it ends in a tag such as " #5fd8". The caller
 * frees the result. */
char *cg_distinct_name (const char *short_name, glong n_characters, const char *const *others);
