/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Groups items by a small key, in linear time. Any thread may call this. */
#pragma once

#include "base/cg-base.h"

/* Returns the items' indices sorted by key, with equal keys in their original order. The items
 * with key k are at the positions from (*@starts)[k] to before (*@starts)[k + 1]. Each key must
 * be less than @n_keys, or CG_NONE to leave its item out. The caller frees the result and
 * *@starts. */
guint32 *cg_buckets_sort (const guint32 *keys, guint32 n_items, guint32 n_keys, guint32 **starts);
