/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/containers/cg-map.h"

#include "base/cg-memory.h"

static void
grow (CgMap *map)
{
  CgMap old = *map;
  gsize n_old = old.slots != NULL ? old.mask + 1 : 0;

  map->mask = MAX (n_old * 2, 16) - 1;
  map->slots = cg_bulk_new_table (map->mask + 1, sizeof (CgMapSlot));
  for (gsize i = 0; i < n_old; i++)
    if (old.slots[i].value != CG_NONE)
      *cg_map_find_slot (map, old.slots[i].key) = old.slots[i];
  g_free (old.slots);
}

static inline CgMapSlot *
find_or_insert (CgMap *map, guint64 key, guint32 value)
{
  CgMapSlot *slot;

  if (G_UNLIKELY (map->slots == NULL || map->len * 3 > map->mask * 2))
    grow (map);
  slot = cg_map_find_slot (map, key);
  if (slot->value == CG_NONE)
    {
      *slot = (CgMapSlot){ key, value };
      map->len++;
    }
  return slot;
}

guint32
cg_map_intern (CgMap *map, guint64 key, guint32 value)
{
  return find_or_insert (map, key, value)->value;
}

void
cg_map_set (CgMap *map, guint64 key, guint32 value)
{
  find_or_insert (map, key, value)->value = value;
}

guint32
cg_map_remove (CgMap *map, guint64 key)
{
  CgMapSlot *slot = map->slots != NULL ? cg_map_find_slot (map, key) : NULL;
  guint32 value = slot != NULL ? slot->value : CG_NONE;
  gsize hole;

  if (value == CG_NONE)
    return CG_NONE;

  /* A lookup stops at the first empty slot, so each later entry that the hole would cut off from
   * its home slot moves into the hole. */
  hole = slot - map->slots;
  for (gsize at = (hole + 1) & map->mask; map->slots[at].value != CG_NONE;
       at = (at + 1) & map->mask)
    {
      gsize home = cg_hash_number (map->slots[at].key) & map->mask;

      if (((at - home) & map->mask) >= ((at - hole) & map->mask))
        {
          map->slots[hole] = map->slots[at];
          hole = at;
        }
    }
  map->slots[hole].value = CG_NONE;
  map->len--;
  return value;
}

void
cg_map_unshare (CgMap *map)
{
  map->slots = cg_bulk_copy (map->slots, map->mask + 1, sizeof *map->slots);
}

void
cg_map_clear (CgMap *map)
{
  g_free (map->slots);
  *map = (CgMap){ 0 };
}
