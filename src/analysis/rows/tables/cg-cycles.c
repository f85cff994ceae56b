/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A stack enters and leaves a cycle at most once, so these sums over the call graph are exact
 * for stacks too. */

#include "analysis/rows/tables/cg-cycles.h"

#include "analysis/rows/cg-row-set-builder.h"
#include "base/containers/cg-buckets.h"
#include "model/cg-units.h"
#include "symbols/names/cg-short-name.h"

static void
add_member (CgRowSetBuilder *builder, guint32 row, CgSide side, const CgCallGraph *graph,
            CgFunctionId member)
{
  for (guint metric = 0; metric < builder->aggregate->n_columns; metric++)
    {
      cg_row_set_builder_add (builder, row, CG_SELF, side, metric, graph->self[metric][member]);
      cg_row_set_builder_add (builder, row, CG_INCLUSIVE, side, metric,
                              graph->self[metric][member]);
    }
  for (guint32 edge = graph->first_out[member]; edge < graph->first_out[member + 1]; edge++)
    for (guint metric = 0; metric < graph->n_metrics; metric++)
      cg_row_set_builder_add (builder, row, CG_INCLUSIVE, side, metric,
                              graph->edge_costs[metric][edge]);
  for (guint32 i = graph->first_in[member]; i < graph->first_in[member + 1]; i++)
    if (!cg_call_graph_is_inner (graph, graph->in_edges[i]))
      cg_row_set_builder_add (builder, row, CG_CALLS, side, 0, graph->counts[graph->in_edges[i]]);
}

/* A cycle of the base joins the row of the first cycle of the newer profile with which it shares
 * a member, unless another has joined that row already. @member_rows holds the row of each
 * function's cycle, and prefers the newer profile's. */
static void
add_cycles (CgRowSetBuilder *builder, CgSide side, guint32 *member_rows)
{
  const CgCallGraph *graph = cg_aggregate_get_cycle_graph (builder->aggregate, side);

  for (guint32 unit = 0; unit < graph->n_units; unit++)
    {
      const CgFunctionId *members = graph->members + graph->first_member[unit];
      guint32 n_members = cg_call_graph_count_members (graph, unit);
      guint32 row = builder->functions.len;

      if (n_members < 2)
        continue;
      for (guint32 i = 0; i < n_members && row == builder->functions.len; i++)
        if (member_rows[members[i]] != CG_NONE
            && !(builder->flags.data[member_rows[members[i]]] & 1 << side))
          row = member_rows[members[i]];

      cg_row_set_builder_row (builder, row, members[0], side);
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
add_label (CgRowSet *cycles, CgFunctionId heaviest, guint n_others)
{
  g_autofree char *name = cg_short_name (
      cg_aggregate_get_function (cycles->aggregate, heaviest)->name, CG_NAME_SHORTEST);

  g_ptr_array_add (cycles->labels,
                   g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "Cycle: %s and %u more",
                                                 "Cycle: %s and %u more", n_others),
                                    name, n_others));
  g_ptr_array_add (cycles->untranslated_labels,
                   g_strdup_printf ("Cycle: %s and %u more", name, n_others));
}

CgRowSet *
cg_cycles_new (CgRowSet *functions, guint metric)
{
  CgAggregate *aggregate = functions->aggregate;
  CgRowSetBuilder builder = { aggregate };
  const gint64 *spans = cg_row_set_get_spans (functions, metric);
  g_autofree guint32 *member_rows = cg_bulk_new_ids (aggregate->profile_set->functions.len);
  g_autofree guint32 *keys = cg_bulk_new (guint32, functions->n);
  g_autofree guint32 *starts = NULL;
  g_autofree guint32 *members = NULL;
  CgRowSet *cycles;

  for (CgSide side = 0; side < aggregate->n_sides; side++)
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
      cg_row_set_builder_set_children (
          &builder, cycle, cg_row_set_new_subset (functions, members + starts[cycle], n_members));
    }
  cycles = cg_row_set_builder_finish (&builder, TRUE, TRUE);
  cycles->labels = g_ptr_array_new_with_free_func (g_free);
  cycles->untranslated_labels = g_ptr_array_new_with_free_func (g_free);
  for (guint32 cycle = 0; cycle < cycles->n; cycle++)
    add_label (cycles, cycles->functions[cycle], MAX (starts[cycle + 1] - starts[cycle], 2) - 1);
  return cycles;
}
