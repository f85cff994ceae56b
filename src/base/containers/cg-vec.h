/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A typed, growing array whose append is inlined, for the paths where GArray's call is too slow.
 * A zeroed vector is empty. The macros evaluate the vector more than once. A vector owns its
 * array but nothing that the elements point to, and growing may move the array. Several threads
 * may read one, but only while none changes it. */
#pragma once

#include "base/cg-memory.h"

#define CG_VEC(type)                                                                               \
  struct                                                                                           \
  {                                                                                                \
    type *data;                                                                                    \
    gsize len;                                                                                     \
    gsize capacity;                                                                                \
  }

typedef CG_VEC (guint32) CgIds;
typedef CG_VEC (gint64) CgNumbers;

/* Makes room for @n elements in all. */
#define cg_vec_reserve(vec, n)                                                                     \
  (G_UNLIKELY ((gsize) (n) > (vec)->capacity) ? (                                                  \
       void) ((vec)->data = cg_vec_grow ((vec)->data, &(vec)->capacity, (n), sizeof *(vec)->data)) \
                                              : (void) 0)

/* Appends a value, which must not be read from the same vector. */
#define cg_vec_push(vec, ...)                                                                      \
  (cg_vec_reserve (vec, (vec)->len + 1), (void) ((vec)->data[(vec)->len++] = __VA_ARGS__))

/* Lengthens the vector to at least @n elements; each byte of the new ones is @byte. */
#define cg_vec_extend(vec, n, byte)                                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    gsize wanted_ = (n);                                                                           \
    if (wanted_ > (vec)->len)                                                                      \
      {                                                                                            \
        cg_vec_reserve (vec, wanted_);                                                             \
        memset ((vec)->data + (vec)->len, (byte), (wanted_ - (vec)->len) * sizeof *(vec)->data);   \
        (vec)->len = wanted_;                                                                      \
      }                                                                                            \
    CG_ASSUME (wanted_ == 0 || (vec)->data != NULL);                                               \
  }                                                                                                \
  G_STMT_END

/* Replaces the contents of @vec with those of another vector. */
#define cg_vec_copy(vec, other)                                                                    \
  G_STMT_START                                                                                     \
  {                                                                                                \
    cg_vec_reserve (vec, (other)->len);                                                            \
    (vec)->len = (other)->len;                                                                     \
    if ((vec)->len > 0)                                                                            \
      memcpy ((vec)->data, (other)->data, (vec)->len * sizeof *(vec)->data);                       \
  }                                                                                                \
  G_STMT_END

/* Gives a vector that was copied as a struct an array of its own. The functions that are named
 * "unshare" do the same for other structs. */
#define cg_vec_unshare(vec)                                                                        \
  G_STMT_START                                                                                     \
  {                                                                                                \
    typeof (*(vec)) shared_ = *(vec);                                                              \
    memset ((vec), 0, sizeof *(vec));                                                              \
    cg_vec_copy (vec, &shared_);                                                                   \
  }                                                                                                \
  G_STMT_END

/* The last element of a vector, which must not be empty. */
#define cg_vec_last(vec) ((vec)->data[(vec)->len - 1])
#define cg_vec_clear(vec) (g_free ((vec)->data), (void) memset ((vec), 0, sizeof *(vec)))

/* Reallocates the array for cg_vec_reserve(), and returns its new address. */
gpointer cg_vec_grow (gpointer data, gsize *capacity, gsize wanted,
                      gsize element_size) G_GNUC_WARN_UNUSED_RESULT
    __attribute__ ((returns_nonnull));

static inline void
cg_ids_clear (CgIds *ids)
{
  cg_vec_clear (ids);
}

static inline void
cg_numbers_clear (CgNumbers *numbers)
{
  cg_vec_clear (numbers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgIds, cg_ids_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgNumbers, cg_numbers_clear)

/* Returns the ids from 0 to before @n. */
CgIds cg_ids_count_to (gsize n);

void cg_ids_reverse (CgIds *ids);

/* Replaces the contents of @ids with a copy of @source, or empties it if @source is NULL. */
void cg_ids_assign (CgIds *ids, const CgIds *source);

gboolean cg_ids_equal (const CgIds *a, const CgIds *b);
