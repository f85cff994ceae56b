/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/protobuf/cg-id-map.h"

#define MAX_SLOTS_PER_ID 16

static void
widen (CgIdMap *map, gsize length)
{
  g_auto (CgMap) old = map->high;

  map->high = (CgMap){ 0 };
  cg_vec_extend (&map->low, length, 0xff);
  for (gsize i = 0; old.slots != NULL && i <= old.mask; i++)
    if (old.slots[i].value == CG_NONE)
      continue;
    else if (old.slots[i].key < length)
      map->low.data[old.slots[i].key] = old.slots[i].value;
    else
      cg_map_set (&map->high, old.slots[i].key, old.slots[i].value);
}

void
cg_id_map_set (CgIdMap *map, guint64 id, guint32 row)
{
  map->n_set++;
  if (id >= map->low.len && id < map->n_set * MAX_SLOTS_PER_ID)
    widen (map, MAX (id + 1, map->low.len * 2));

  if (id < map->low.len)
    map->low.data[id] = row;
  else if (row == CG_NONE)
    cg_map_remove (&map->high, id);
  else
    cg_map_set (&map->high, id, row);
}

void
cg_id_map_unshare (CgIdMap *map)
{
  cg_vec_unshare (&map->low);
  cg_map_unshare (&map->high);
}

void
cg_id_map_clear (CgIdMap *map)
{
  cg_vec_clear (&map->low);
  cg_map_clear (&map->high);
  map->n_set = 0;
}
