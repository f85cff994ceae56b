/* A stack enters a cycle once and leaves it once, so the same sums are exact for stacks too. */

#include "analysis/cg-sums.h"
#include "analysis/cg-tables.h"
#include "base/cg-buckets.h"
#include "model/cg-units.h"
#include "symbols/cg-short-name.h"

static void
add_member (CgRowsBuilder *builder, guint32 row, CgSide side, const CgGraph *graph,
            CgFunctionId member)
{
  for (guint metric = 0; metric < builder->merged->metrics.n_real; metric++)
    {
      cg_rows_builder_add (builder, row, CG_SELF, side, metric, graph->self[metric][member]);
      cg_rows_builder_add (builder, row, CG_INCLUSIVE, side, metric, graph->self[metric][member]);
    }
  for (guint32 edge = graph->first_out[member]; edge < graph->first_out[member + 1]; edge++)
    cg_sums_add_edge_cost (builder, row, side, graph, edge);
  for (guint32 i = graph->first_in[member]; i < graph->first_in[member + 1]; i++)
    if (!cg_graph_is_inner (graph, graph->in_edges[i]))
      cg_rows_builder_add (builder, row, CG_CALLS, side, 0, graph->counts[graph->in_edges[i]]);
}

/* A cycle of the base is the first of the newer profile's with which it shares a member, unless
 * that one is taken. @member_rows holds each function's cycle, the newer profile's first. */
static void
add_cycles (CgRowsBuilder *builder, CgSide side, guint32 *member_rows)
{
  const CgGraph *graph = cg_merged_get_graph (builder->merged, side);

  for (guint32 unit = 0; unit < graph->n_units; unit++)
    {
      const CgFunctionId *members = graph->members + graph->first_member[unit];
      guint32 n_members = cg_graph_count_members (graph, unit);
      guint32 row = builder->functions.len;

      if (n_members < 2)
        continue;
      for (guint32 i = 0; i < n_members && row == builder->functions.len; i++)
        if (member_rows[members[i]] != CG_NONE
            && !(builder->flags.data[member_rows[members[i]]] & 1 << side))
          row = member_rows[members[i]];

      cg_rows_builder_row (builder, row, members[0], side);
      builder->flags.data[row] |= CG_ROW_CYCLE;
      for (guint32 i = 0; i < n_members; i++)
        {
          add_member (builder, row, side, graph, members[i]);
          if (member_rows[members[i]] == CG_NONE)
            member_rows[members[i]] = row;
        }
    }
}

static void
add_label (CgRows *cycles, CgFunctionId heaviest, guint n_others)
{
  g_autofree char *name =
      cg_short_name (cg_merged_get_function (cycles->merged, heaviest)->name, CG_NAME_SHORTEST);

  g_ptr_array_add (cycles->labels,
                   g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "Cycle: %s and %u more",
                                                 "Cycle: %s and %u more", n_others),
                                    name, n_others));
  g_ptr_array_add (cycles->untranslated_labels,
                   g_strdup_printf ("Cycle: %s and %u more", name, n_others));
}

CgRows *
cg_cycles_new (CgRows *functions, guint metric)
{
  CgMerged *merged = functions->merged;
  CgRowsBuilder builder = { merged };
  const gint64 *spans = cg_rows_get_spans (functions, metric);
  g_autofree guint32 *member_rows = cg_bulk_new_ids (merged->subject->functions.len);
  g_autofree guint32 *keys = cg_bulk_new (guint32, functions->n);
  g_autofree guint32 *starts = NULL;
  g_autofree guint32 *members = NULL;
  CgRows *cycles;

  for (CgSide side = 0; side < merged->n_sides; side++)
    add_cycles (&builder, side, member_rows);
  for (guint32 row = 0; row < functions->n; row++)
    keys[row] = member_rows[functions->functions[row]];
  members = cg_buckets_sort (keys, functions->n, builder.functions.len, &starts);

  for (guint32 cycle = 0; cycle < builder.functions.len; cycle++)
    {
      guint32 n_members = starts[cycle + 1] - starts[cycle];
      gint64 most = -1;

      for (guint32 i = starts[cycle]; i < starts[cycle + 1]; i++)
        if (spans[members[i]] > most)
          {
            most = spans[members[i]];
            builder.functions.data[cycle] = functions->functions[members[i]];
          }
      cg_rows_builder_set_children (
          &builder, cycle, cg_rows_new_subset (functions, members + starts[cycle], n_members));
    }
  cycles = cg_rows_builder_finish (&builder, TRUE, TRUE);
  cycles->labels = g_ptr_array_new_with_free_func (g_free);
  cycles->untranslated_labels = g_ptr_array_new_with_free_func (g_free);
  for (guint32 cycle = 0; cycle < cycles->n; cycle++)
    add_label (cycles, cycles->functions[cycle], MAX (starts[cycle + 1] - starts[cycle], 2) - 1);
  return cycles;
}
