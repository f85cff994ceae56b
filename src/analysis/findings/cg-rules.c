/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/findings/cg-rules.h"

#include "analysis/findings/cg-attribution.h"
#include "base/containers/cg-map.h"
#include "model/heap/cg-heap-lives.h"

/* Many symbols are on one line, since each address has its own. */
static void
find_places (CgScene *scene)
{
  const CgProfile *profile = cg_aggregate_side_get_shown (scene->side_data);
  g_autofree guint32 *symbol_places = cg_bulk_new_ids (profile->symbols.len);
  g_auto (CgMap) lines = { 0 };
  g_auto (CgMap) places = { 0 };

  scene->stack_places = cg_attribution_find_symbols (scene->aggregate, scene->side);
  for (CgStackId stack = 0; stack < profile->stacks.len; stack++)
    {
      guint32 index = scene->stack_places[stack];

      if (index != CG_NONE && symbol_places[index] == CG_NONE)
        {
          const CgSymbol *symbol = &profile->symbols.data[index];
          CgPlace place = { scene->side_data->joined[symbol->function], symbol->file,
                            symbol->line };
          guint32 line = cg_map_intern (&lines, cg_pair (place.file, place.line), lines.len);

          symbol_places[index] =
              cg_map_intern (&places, cg_pair (place.function, line), places.len);
          if (symbol_places[index] == scene->places.len)
            cg_vec_push (&scene->places, place);
        }
      scene->stack_places[stack] = index != CG_NONE ? symbol_places[index] : CG_NONE;
    }
}

/* Only the functions with a large inclusive cost can have a finding, and a call graph has very many
 * others. */
static void
find_large_functions (CgScene *scene)
{
  const CgCallGraph *graph = scene->aggregate->graphs[scene->side];
  const double least_share = 0.01;

  for (CgFunctionId function = 0; function < graph->n_functions; function++)
    {
      guint metric = MIN (scene->aggregate->metrics.preferred, graph->n_metrics - 1);

      if (graph->is_present[function]
          && (double) cg_call_graph_sum_inclusive (graph, metric, function)
                 >= least_share * (double) scene->side_data->totals[metric])
        cg_vec_push (&scene->places, (CgPlace){ function });
    }
}

static GPtrArray *
count_allocations (const CgScene *scene, CgRange range)
{
  GPtrArray *counts = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < scene->side_data->heaps->len; i++)
    g_ptr_array_add (counts,
                     cg_heap_count_allocations (scene->side_data->heaps->pdata[i], range.from,
                                                range.until, scene->cancellable));
  return counts;
}

void
cg_scene_count_blocks (CgScene *scene)
{
  scene->whole_counts = count_allocations (scene, CG_WHOLE_RANGE);
  scene->counts = scene->is_whole_run ? g_ptr_array_ref (scene->whole_counts)
                                      : count_allocations (scene, scene->side_data->range);
}

void
cg_scene_init (CgScene *scene, CgAggregate *aggregate, CgSide side, GCancellable *cancellable)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];

  *scene = (CgScene){ aggregate, side, side_data,
                      cg_range_is_whole (
                          aggregate->query->ranges[cg_aggregate_get_source (aggregate, side)]),
                      .cancellable = cancellable };
  if (side_data->profile->evidence == CG_EVIDENCE_STACKS)
    find_places (scene);
  else if (aggregate->metrics.n_real > 0)
    find_large_functions (scene);
}

void
cg_scene_clear (CgScene *scene)
{
  cg_vec_clear (&scene->places);
  g_free (scene->stack_places);
  g_ptr_array_unref (scene->counts);
  g_ptr_array_unref (scene->whole_counts);
}

void
cg_suspicion_add (CgSuspicion *suspicion, const CgScene *scene, CgStackId stack, double amount,
                  double figure)
{
  CgTally *tally;

  if (amount == 0 || scene->stack_places[stack] == CG_NONE)
    return;
  tally = &suspicion->tallies[scene->stack_places[stack]];
  tally->amount += amount;
  tally->figure += figure;
  if (amount > tally->heaviest_amount)
    {
      tally->heaviest_amount = amount;
      tally->heaviest_stack = stack;
    }
}

void
cg_suspicion_add_costs (CgSuspicion *suspicion, const CgScene *scene)
{
  CgNumbers costs = cg_costs_get_column (&scene->side_data->stack_costs.costs,
                                         scene->side_data->columns[suspicion->metric]);

  for (CgStackId stack = 0; stack < costs.len; stack++)
    cg_suspicion_add (suspicion, scene, stack, (double) costs.data[stack], 0);
}
