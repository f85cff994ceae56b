/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A hash index over rows that live in the caller's own array. A zeroed index is empty. The index
 * owns only its slots, and one thread at a time may use it. */
#pragma once

#include "base/containers/cg-hash.h"

typedef struct
{
  guint32 row;
  guint32 hash;
} CgIndexSlot;

typedef struct
{
  CgIndexSlot *slots;
  gsize mask;
  gsize len;
} CgIndex;

typedef gboolean (*CgIndexEqual) (guint32 row, gconstpointer wanted);

/* Doubles the number of slots. cg_index_intern() calls this when it needs to. */
void cg_index_grow (CgIndex *index);
void cg_index_unshare (CgIndex *index);
void cg_index_clear (CgIndex *index);

/* Returns the row that equals @wanted, whose hash is @hash. If there is none, it adds @new_row
 * to the index and returns that. Pass CG_NONE as @new_row to look up without adding. */
static inline guint32
cg_index_intern (CgIndex *index, guint32 hash, CgIndexEqual equal, gconstpointer wanted,
                 guint32 new_row)
{
  gsize at;

  if (G_UNLIKELY (index->slots == NULL || index->len * 2 > index->mask))
    cg_index_grow (index);
  for (at = hash & index->mask; index->slots[at].row != CG_NONE; at = (at + 1) & index->mask)
    if (index->slots[at].hash == hash && equal (index->slots[at].row, wanted))
      return index->slots[at].row;

  index->slots[at] = (CgIndexSlot){ new_row, hash };
  index->len += new_row != CG_NONE;
  return new_row;
}

/* Asks for the slot at which a look-up of @hash will begin. */
CG_PREFETCHER void
cg_index_prefetch (const CgIndex *index, guint32 hash)
{
  if (index->slots != NULL)
    __builtin_prefetch (&index->slots[hash & index->mask]);
}

typedef struct
{
  const guint8 *rows;
  gsize row_size;
  gconstpointer key;
  gsize key_size;
} CgIndexRecord;

static inline gboolean
cg_index_record_equal (guint32 row, gconstpointer wanted)
{
  const CgIndexRecord *record = wanted;

  return memcmp (record->rows + row * record->row_size, record->key, record->key_size) == 0;
}

/* Returns the row of @vec that has the same key as *@record, and first appends the record if
 * there is none. @vec is a CG_VEC of structs. Their first @key_size bytes are the key, and must
 * hold no padding. */
#define cg_index_intern_record(index, vec, record, key_size)                                       \
  ({                                                                                               \
    CgIndexRecord wanted_ = { (const guint8 *) (vec)->data, sizeof *(vec)->data, (record),         \
                              (key_size) };                                                        \
    guint32 row_ = cg_index_intern ((index), cg_hash_bytes ((record), (key_size)),                 \
                                    cg_index_record_equal, &wanted_, (vec)->len);                  \
    if (row_ == (vec)->len)                                                                        \
      cg_vec_push ((vec), *(record));                                                              \
    row_;                                                                                          \
  })

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgIndex, cg_index_clear)
