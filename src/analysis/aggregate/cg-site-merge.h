/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Merges the sites of an aggregate's sides into a trie of functions. The caller frees a merge, and
 * only one thread may use it. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"
#include "base/containers/cg-trie.h"

typedef struct _CgSiteMerge CgSiteMerge;

/* @aggregate must have its sides and function marks, and outlive the merge. The first unfiltered
 * tree of a profile usually needs nearly every site. So its merge begins early, on a thread of its
 * own, before the costs tell which are needed. */
CgSiteMerge *cg_site_merge_start (const CgAggregate *aggregate, GCancellable *cancellable);

/* The sides must have their stack costs by now. This hands over the trie, and for each side the
 * node of each stack, which may be CG_NONE if the stack is not used. The trie can have nodes under
 * which no used stack ends. Returns FALSE if it was cancelled. */
gboolean cg_site_merge_finish (CgSiteMerge *merge, CgTrie *trie, guint32 *stack_nodes[2],
                               GError **error);

void cg_site_merge_free (CgSiteMerge *merge);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgSiteMerge, cg_site_merge_free)
