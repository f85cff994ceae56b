/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the node for a (parent, key) pair in a growing forest whose parents come first.
 *
 * Most nodes have one or two children, which a short list finds sooner than a hash table would;
 * only the children of a wide node are hashed. A zeroed trie is empty.
 *
 * Its owner clears it. Several threads may read a trie, but only while none adds to it. */
#pragma once

#include "base/containers/cg-map.h"
#include "base/containers/cg-vec.h"

#define CG_TRIE_LIST_LENGTH 6

typedef struct
{
  guint32 parent; /* CG_NONE at a root */
  guint32 key;
  guint32 first_child;
  guint32 next_sibling;
} CgTrieNode;

typedef struct
{
  CG_VEC (CgTrieNode) nodes;
  CgMap overflow;
} CgTrie;

/* Returns the child of @parent that has @key, and appends it to `nodes` if it is new. @parent is
 * CG_NONE for a root. */
static inline guint32
cg_trie_child (CgTrie *trie, guint32 parent, guint32 key)
{
  guint32 fresh = trie->nodes.len;
  guint32 first = CG_NONE;
  guint n_listed = CG_TRIE_LIST_LENGTH;

  if (G_LIKELY (parent != CG_NONE))
    {
      CG_ASSUME (trie->nodes.data != NULL);
      n_listed = 0;
      first = trie->nodes.data[parent].first_child;
      for (guint32 node = first; node != CG_NONE;
           node = trie->nodes.data[node].next_sibling, n_listed++)
        if (trie->nodes.data[node].key == key)
          return node;
    }

  if (G_LIKELY (n_listed < CG_TRIE_LIST_LENGTH))
    trie->nodes.data[parent].first_child = fresh;
  else
    {
      guint32 node = cg_map_intern (&trie->overflow, cg_pair (parent, key), fresh);

      if (node != fresh)
        return node;
    }
  cg_vec_push (&trie->nodes, (CgTrieNode){ parent, key, CG_NONE, first });
  return fresh;
}

/* As cg_trie_child(), but CG_NONE if there is no such node. */
static inline guint32
cg_trie_find (const CgTrie *trie, guint32 parent, guint32 key)
{
  for (guint32 node = parent != CG_NONE ? trie->nodes.data[parent].first_child : CG_NONE;
       node != CG_NONE; node = trie->nodes.data[node].next_sibling)
    if (trie->nodes.data[node].key == key)
      return node;
  return cg_map_get (&trie->overflow, cg_pair (parent, key));
}

static inline void
cg_trie_unshare (CgTrie *trie)
{
  cg_vec_unshare (&trie->nodes);
  cg_map_unshare (&trie->overflow);
}

static inline void
cg_trie_clear (CgTrie *trie)
{
  cg_vec_clear (&trie->nodes);
  cg_map_clear (&trie->overflow);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgTrie, cg_trie_clear)
