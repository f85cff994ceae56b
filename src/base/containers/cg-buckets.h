/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Groups items by a small key, in linear time. */
#pragma once

#include "base/cg-base.h"

/* Returns the items' numbers, sorted by key and within a key as they were. Those of key k are from
 * (*@starts)[k] to before (*@starts)[k + 1]. An item whose key is CG_NONE is left out. */
guint32 *cg_buckets_sort (const guint32 *keys, guint32 n_items, guint32 n_keys, guint32 **starts);
