/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An open-addressing map from any 64-bit number to a 32-bit index, for hot paths. A zeroed map
 * is empty. CG_NONE cannot be stored: it means that the key is absent. Its owner clears it.
 * Several threads may read a map, but only while none changes it. */
#pragma once

#include "base/containers/cg-hash.h"

typedef struct __attribute__ ((packed, aligned (4)))
{
  guint64 key;
  guint32 value;
} CgMapSlot;

typedef struct
{
  CgMapSlot *slots;
  gsize mask;
  gsize len;
} CgMap;

/* Packs two ids into one key. */
static inline guint64
cg_pair (guint32 high, guint32 low)
{
  return (guint64) high << 32 | low;
}

/* Returns the slot that holds @key, or the empty slot where it belongs. The map must have slots. */
static inline CgMapSlot *
cg_map_find_slot (const CgMap *map, guint64 key)
{
  gsize at = cg_hash_number (key) & map->mask;

  while (map->slots[at].value != CG_NONE && map->slots[at].key != key)
    at = (at + 1) & map->mask;
  return &map->slots[at];
}

/* Returns the key's value, or CG_NONE. */
static inline guint32
cg_map_get (const CgMap *map, guint64 key)
{
  return map->slots != NULL ? cg_map_find_slot (map, key)->value : CG_NONE;
}

/* Has the processor fetch the slot where the search for @key begins. */
CG_PREFETCHER void
cg_map_prefetch (const CgMap *map, guint64 key)
{
  if (map->slots != NULL)
    __builtin_prefetch (&map->slots[cg_hash_number (key) & map->mask]);
}

/* Returns the key's value, after setting it to @value if it had none. */
guint32 cg_map_intern (CgMap *map, guint64 key, guint32 value);
void cg_map_set (CgMap *map, guint64 key, guint32 value);

/* Returns the value that the key had, or CG_NONE. */
guint32 cg_map_remove (CgMap *map, guint64 key);

/* See cg_vec_unshare(). */
void cg_map_unshare (CgMap *map);

/* Frees the map's memory and leaves it empty. */
void cg_map_clear (CgMap *map);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgMap, cg_map_clear)
