/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/findings/cg-rules.h"
#include "analysis/profile-set/cg-system-code.h"

#define LEAST_SHARE 10 /* a tenth */
#define FEWEST_SAMPLES 10
#define SHORTEST_WAIT 10000000 /* nanoseconds */

/* The profile's own choice counts if that measures work. Wall time does not where it holds waits.
 */
static guint
choose_work_metric (const CgScene *scene)
{
  const CgMetrics *metrics = &scene->aggregate->metrics;
  const CgMetric *preferred = &metrics->list.data[metrics->preferred];
  gboolean is_work = preferred->role == CG_ROLE_SAMPLE_COUNT || preferred->role == CG_ROLE_CPU_TIME
                     || (preferred->role == CG_ROLE_DURATION
                         && cg_scene_find_role (scene, CG_ROLE_WAITING_TIME) == CG_NONE)
                     || (preferred->role == CG_ROLE_NONE && preferred->unit != CG_UNIT_BYTES
                         && preferred->kind == CG_METRIC_FLOW);

  return is_work && metrics->preferred < metrics->n_real
             ? metrics->preferred
             : cg_scene_find_role (scene, CG_ROLE_CPU_TIME);
}

/* A call graph does not tell whose call a cost deep in a library is for. A function owns its self
 * cost, and that of its own calls to system code that leads to none of the user's large functions.
 */
static void
add_graph_costs (const CgScene *scene, CgSuspicion *suspicion)
{
  const CgCallGraph *graph = scene->aggregate->graphs[scene->side];
  g_autoptr (CgSystemCode) system =
      cg_system_code_new (scene->aggregate->profile_set, scene->aggregate->query);
  g_autofree guint8 *leads_to_own = cg_bulk_new0 (guint8, graph->n_functions);
  g_auto (CgIds) waiting = { 0 };

  for (gsize place = 0; place < scene->places.len; place++)
    if (!cg_system_code_holds (system, scene->places.data[place].function))
      cg_vec_push (&waiting, scene->places.data[place].function);
  while (waiting.len > 0)
    {
      CgFunctionId function = waiting.data[--waiting.len];

      for (guint32 i = graph->first_in[function];
           i < graph->first_in[function + 1] && !leads_to_own[function]; i++)
        if (cg_system_code_holds (system, graph->callers[graph->in_edges[i]]))
          cg_vec_push (&waiting, graph->callers[graph->in_edges[i]]);
      leads_to_own[function] = TRUE;
    }

  for (gsize place = 0; place < scene->places.len; place++)
    {
      CgFunctionId function = scene->places.data[place].function;

      if (cg_system_code_holds (system, function))
        continue;
      suspicion->tallies[place].amount = (double) graph->self[suspicion->metric][function];
      for (guint32 edge = graph->first_out[function]; edge < graph->first_out[function + 1]; edge++)
        if (!leads_to_own[graph->callees[edge]]
            && cg_system_code_holds (system, graph->callees[edge]))
          suspicion->tallies[place].amount += (double) graph->edge_costs[suspicion->metric][edge];
    }
}

/* Idle time is no work, and a stand-in for all unnamed code is no one function. */
static void
drop_non_functions (const CgScene *scene, CgSuspicion *suspicion)
{
  const CgIds *idle = &scene->aggregate->profile_set->survey.idle_functions;

  for (gsize place = 0; place < scene->places.len; place++)
    {
      CgFunctionId function = scene->places.data[place].function;
      gboolean is_dropped = (cg_aggregate_get_function (scene->aggregate, function)->flags
                             & (CG_FUNCTION_CATCH_ALL | CG_FUNCTION_PLACEHOLDER))
                            != 0;

      for (gsize i = 0; i < idle->len; i++)
        is_dropped |= idle->data[i] == function;
      if (is_dropped)
        suspicion->tallies[place] = (CgTally){ 0 };
    }
}

void
cg_rule_hot (const CgScene *scene, CgSuspicion *suspicion)
{
  guint metric = scene->aggregate->metrics.n_real > 0 ? choose_work_metric (scene) : CG_NONE;
  gint64 n_samples = cg_scene_get_total (scene, cg_scene_find_role (scene, CG_ROLE_SAMPLE_COUNT));

  if (metric == CG_NONE || (n_samples > 0 && n_samples < FEWEST_SAMPLES))
    return;
  suspicion->metric = metric;
  suspicion->whole = cg_scene_get_total (scene, metric);
  suspicion->least = MAX (suspicion->whole / LEAST_SHARE,
                          n_samples > 0 ? suspicion->whole / n_samples * FEWEST_SAMPLES : 1);
  if (scene->stack_places != NULL)
    cg_suspicion_add_costs (suspicion, scene);
  else
    add_graph_costs (scene, suspicion);
  drop_non_functions (scene, suspicion);
}

void
cg_rule_wait (const CgScene *scene, CgSuspicion *suspicion)
{
  guint waiting = cg_scene_find_role (scene, CG_ROLE_WAITING_TIME);
  guint blocked = cg_scene_find_role (scene, CG_ROLE_BLOCKED_TIME);
  guint wall = cg_scene_find_role (scene, CG_ROLE_DURATION);

  if (waiting == CG_NONE)
    return;
  suspicion->metric = blocked != CG_NONE ? blocked : waiting;
  suspicion->whole = cg_scene_get_total (scene, wall != CG_NONE ? wall : waiting);
  suspicion->least =
      MAX (suspicion->whole / LEAST_SHARE,
           SHORTEST_WAIT / cg_aggregate_get_metric (scene->aggregate, suspicion->metric)->scale);
  cg_suspicion_add_costs (suspicion, scene);
  drop_non_functions (scene, suspicion);
}
