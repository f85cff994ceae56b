/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A map from the ids that a file gives its records to rows. Most writers count from 1, so low
 * ids index an array. Other ids are hashed, which keeps the memory in proportion to the number
 * of ids. A zeroed map is empty. One thread uses a map, and clears it when it is done. */
#pragma once

#include "base/containers/cg-map.h"
#include "base/containers/cg-vec.h"

typedef struct
{
  CgIds low;
  CgMap high; /* the ids from `low.len` on */
  gsize n_set;
} CgIdMap;

/* Returns the row of @id, or CG_NONE. */
static inline guint32
cg_id_map_get (const CgIdMap *map, guint64 id)
{
  return G_LIKELY (id < map->low.len) ? map->low.data[id] : cg_map_get (&map->high, id);
}

/* A @row of CG_NONE removes the id. */
void cg_id_map_set (CgIdMap *map, guint64 id, guint32 row);
void cg_id_map_unshare (CgIdMap *map);
void cg_id_map_clear (CgIdMap *map);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgIdMap, cg_id_map_clear)
