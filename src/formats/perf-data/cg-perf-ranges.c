/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-ranges.h"

#include "base/cg-memory.h"

/* A range and its node of the tree, as malloc rounds them. */
#define BYTES_PER_RANGE 96

/* Ranges that overlap count as equal. None in a tree do, so a look-up finds one that overlaps. */
static int
compare_ranges (gconstpointer first, gconstpointer second, gpointer unused)
{
  const CgPerfRange *a = first, *b = second;

  return a->end <= b->start ? -1 : a->start >= b->end;
}

GTree *
cg_perf_ranges_new (void)
{
  return g_tree_new_full (compare_ranges, NULL, g_free, NULL);
}

static void
insert (GTree *ranges, CgPerfRange range)
{
  CgPerfRange *copy = g_memdup2 (&range, sizeof range);

  g_tree_insert (ranges, copy, copy);
}

GTree *
cg_perf_ranges_copy (GTree *ranges)
{
  GTree *copy = cg_perf_ranges_new ();

  cg_memory_announce (g_tree_nnodes (ranges), BYTES_PER_RANGE);
  for (GTreeNode *node = g_tree_node_first (ranges); node != NULL; node = g_tree_node_next (node))
    insert (copy, *(const CgPerfRange *) g_tree_node_value (node));
  return copy;
}

gboolean
cg_perf_ranges_add (GTree *ranges, const CgPerfRange *range)
{
  const CgPerfRange *found;
  gboolean has_cut = FALSE;

  if (range->start >= range->end)
    return FALSE;
  while ((found = g_tree_lookup (ranges, range)) != NULL)
    {
      CgPerfRange old = *found;

      g_tree_remove (ranges, &old);
      if (old.start < range->start)
        insert (ranges, (CgPerfRange){ old.start, range->start, old.offset, old.owner, old.pid });
      if (old.end > range->end)
        insert (ranges, (CgPerfRange){ range->end, old.end, old.offset + (range->end - old.start),
                                       old.owner, old.pid });
      has_cut = TRUE;
    }
  if (range->owner != NULL)
    insert (ranges, *range);
  return has_cut;
}

const CgPerfRange *
cg_perf_ranges_find (GTree *ranges, guint64 address)
{
  return g_tree_lookup (ranges, &(CgPerfRange){ address, address + 1 });
}
