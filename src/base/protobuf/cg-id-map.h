/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A map from the ids that a file gives its records to rows. Most writers count from 1, and their
 * ids index an array; any others are hashed, so memory follows the number of ids. Zeroed, it is
 * empty. */
#pragma once

#include "base/containers/cg-map.h"
#include "base/containers/cg-vec.h"

typedef struct
{
  CgIds low;
  CgMap high; /* the ids from `low.len` on */
  gsize n_set;
} CgIdMap;

/* CG_NONE if @id has no row. */
static inline guint32
cg_id_map_get (const CgIdMap *map, guint64 id)
{
  return G_LIKELY (id < map->low.len) ? map->low.data[id] : cg_map_get (&map->high, id);
}

/* A @row of CG_NONE removes the id. */
void cg_id_map_set (CgIdMap *map, guint64 id, guint32 row);
void cg_id_map_clear (CgIdMap *map);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgIdMap, cg_id_map_clear)
