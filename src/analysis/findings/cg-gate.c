/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/findings/cg-gate.h"

#include "analysis/findings/cg-doubts.h"
#include "analysis/rows/tables/cg-function-table.h"

/* Reads "METRIC" or "FUNCTION:METRIC". Both names may hold colons, so the metric is the longest
 * ending that names one. For a limit on the total, @row is left unchanged. */
static gboolean
find_target (CgRowSet *functions, CgFunctionScope scope, char *target, guint *metric, guint32 *row,
             GError **error)
{
  const CgMetrics *metrics = &functions->aggregate->metrics;
  char *colon = strchr (target, ':');

  *metric = cg_metrics_find (metrics, target);
  if (*metric != CG_NONE)
    return TRUE;

  while (colon != NULL && cg_metrics_find (metrics, colon + 1) == CG_NONE
         && strchr (colon + 1, ':') != NULL)
    colon = strchr (colon + 1, ':');
  *metric = cg_metrics_choose (metrics, colon != NULL ? colon + 1 : target, error);
  if (*metric == CG_NONE || colon == NULL)
    return FALSE;
  *colon = '\0';
  *row = cg_function_lookup (functions, target, scope, error);
  return *row != CG_NONE;
}

static gboolean
run_check (CgGateCheck *check, CgRowSet *functions, CgFunctionScope scope, const char *text,
           GError **error)
{
  const char *sign = strrchr (text, '=');
  g_autofree char *target = NULL;
  guint32 row = CG_NONE;
  guint metric;
  CgLimit limit;

  if (sign == NULL)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("“%s” is not a limit such as peak=5%% or parse:duration=10ms"), text);
  check->text = text;
  check->limit_text = sign + 1;
  target = g_strndup (text, sign - text);
  if (!find_target (functions, scope, target, &metric, &row, error))
    return FALSE;
  if (row == CG_NONE && functions->aggregate->query->normalizes)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("--normalize makes the totals equal, so “%s” could never fail; "
                       "limit a function, as in FUNCTION:METRIC=LIMIT"),
                    text);
  if (!cg_limit_parse (&limit, cg_aggregate_get_metric (functions->aggregate, metric),
                       check->limit_text, error))
    return FALSE;
  cg_regression_check_init (&check->result, functions, row, metric, limit);
  return TRUE;
}

static void
check_clear (gpointer check)
{
  cg_regression_check_clear (&((CgGateCheck *) check)->result);
}

/* A recording that went wrong, or a filter that matches nothing, would pass every limit. */
static gboolean
has_costs (const CgRowSet *functions)
{
  for (guint32 row = 0; row < functions->n; row++)
    if (functions->flags[row] & CG_ROW_AFTER)
      return TRUE;
  return FALSE;
}

CgGate *
cg_gate_new (CgAggregate *aggregate, const char *const *limits, CgFunctionScope scope,
             GError **error)
{
  g_autoptr (CgRowSet) functions = cg_function_table_new (aggregate, NULL);
  g_autoptr (CgGate) gate = g_new (CgGate, 1);

  *gate = (CgGate){ g_array_new (FALSE, TRUE, sizeof (CgGateCheck)), TRUE, FALSE,
                    g_ptr_array_new_with_free_func (g_free) };
  g_array_set_clear_func (gate->checks, check_clear);
  if (!has_costs (functions))
    {
      cg_fail (error, CG_ERROR_FAILED, _ ("The profile is empty, so there is nothing to check"));
      return NULL;
    }
  for (guint i = 0; limits[i] != NULL; i++)
    {
      CgGateCheck *check = &g_array_index (g_array_set_size (gate->checks, i + 1), CgGateCheck, i);

      if (!run_check (check, functions, scope, limits[i], error))
        return NULL;
      cg_doubts_find (&check->result, functions, gate->doubts);
      gate->has_passed &= check->result.has_passed;
      gate->has_regressed |= !check->result.has_passed && !check->result.is_undecided;
    }
  return g_steal_pointer (&gate);
}

void
cg_gate_free (CgGate *gate)
{
  g_array_unref (gate->checks);
  g_ptr_array_unref (gate->doubts);
  g_free (gate);
}
