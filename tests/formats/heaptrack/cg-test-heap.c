/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/heaptrack/cg-test-heap.h"

#include "analysis/rows/cg-column.h"
#include "analysis/rows/trees/cg-top-down.h"

static const char *const metrics[] = { "allocations", "temporary", "allocated", "peak", "leaked" };

typedef struct
{
  GPtrArray *path;
  GPtrArray *lines;
} Folder;

CgAggregate *
cg_test_heap_merge (CgProfile *profile, CgProfile *base, const CgQuery *query)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (CgQuery) plain = cg_query_new ();
  g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (profile, base, NULL, NULL, NULL);
  CgAggregate *aggregate =
      cg_aggregate_new (profile_set, query != NULL ? query : plain, NULL, &error);

  g_assert_no_error (error);
  return aggregate;
}

static CgWalkStep
fold_node (CgRowSet *rows, guint32 row, guint32 depth, gpointer data)
{
  Folder *folder = data;
  g_autoptr (GString) line = g_string_new (NULL);
  gboolean has_cost = FALSE;

  g_ptr_array_set_size (folder->path, depth);
  g_ptr_array_add (
      folder->path,
      (gpointer) cg_aggregate_get_function (rows->aggregate, rows->functions[row])->name);
  for (guint i = 0; i <= depth; i++)
    g_string_append_printf (line, "%s%s", i > 0 ? ";" : "", (const char *) folder->path->pdata[i]);
  for (guint i = 0; i < G_N_ELEMENTS (metrics); i++)
    {
      gint64 cost = cg_row_set_get (rows, row, CG_SELF, CG_NET,
                                    cg_metrics_find (&rows->aggregate->metrics, metrics[i]));

      g_string_append_printf (line, " %" G_GINT64_FORMAT, cost);
      has_cost |= cost != 0;
    }
  if (has_cost)
    g_ptr_array_add (folder->lines, g_strconcat (line->str, "\n", NULL));
  return CG_WALK_DESCEND;
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

char *
cg_test_heap_fold (CgAggregate *aggregate)
{
  g_autoptr (CgRowSet) roots = cg_top_down_new (aggregate, NULL);
  g_autoptr (GPtrArray) path = g_ptr_array_new ();
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  CgOrder order = cg_order_by_cost (0);

  cg_order_walk (&order, roots, fold_node, &(Folder){ path, lines });
  g_ptr_array_sort (lines, compare_lines);
  g_ptr_array_add (lines, NULL);
  return g_strjoinv ("", (char **) lines->pdata);
}

void
cg_test_heap_assert (const char *text, const CgQuery *query, const char *stacks,
                     const char *warnings)
{
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);
  g_autoptr (CgAggregate) aggregate = cg_test_heap_merge (profile, NULL, query);
  g_autofree char *folded = cg_test_heap_fold (aggregate);

  g_assert_cmpstr (folded, ==, stacks);
  cg_test_assert_warnings (profile, warnings);
}
