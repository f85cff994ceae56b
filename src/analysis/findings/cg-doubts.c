/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/findings/cg-doubts.h"

#include "base/cg-text.h"
#include "model/cg-units.h"

/* Stands for a missing cost that has no known upper bound. */
#define UNBOUNDED G_MAXINT64

static void
add_doubt (GPtrArray *doubts, char *text)
{
  if (g_ptr_array_find_with_equal_func (doubts, text, g_str_equal, NULL))
    g_free (text);
  else
    g_ptr_array_add (doubts, text);
}

static gint64
clamp_to_64_bits (__int128 value)
{
  return MIN (value, UNBOUNDED);
}

/* Whether the verdict would change if one side cost @missing more. */
static gboolean
could_alter_verdict (const CgRegressionCheck *check, CgSide side, gint64 missing)
{
  gint64 costs[2] = { check->costs[CG_AFTER], check->costs[CG_BEFORE] };

  costs[side] = clamp_to_64_bits ((__int128) costs[side] + missing);
  return cg_limit_is_kept (check->limit, costs[CG_BEFORE], costs[CG_AFTER])
         != cg_limit_is_kept (check->limit, check->costs[CG_BEFORE], check->costs[CG_AFTER]);
}

/* Lost data */

/* Whether a lost record can only have made the metric too low. A lost free raises a level, the lost
 * end of a call lengthens it, and scaling spreads any loss over all functions. */
static gboolean
loss_only_lowers (const CgAggregate *aggregate, CgSide side, guint metric)
{
  if (aggregate->query->normalizes || aggregate->sides[side].profile->calls.len > 0)
    return FALSE;
  for (const CgTerm *term = cg_metrics_get_terms (&aggregate->metrics, metric); term->weight != 0;
       term++)
    if (term->weight < 0
        || cg_aggregate_get_metric (aggregate, term->real)->kind == CG_METRIC_LEVEL)
      return FALSE;
  return TRUE;
}

/* Returns the assumed upper bound on the cost of one lost sample, which is the cost of the
 * heaviest sample that was recorded. */
static gint64
find_heaviest_sample (const CgAggregate *aggregate, CgSide side, guint metric)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];
  gint64 sum = 0;

  for (const CgTerm *term = cg_metrics_get_terms (&aggregate->metrics, metric); term->weight != 0;
       term++)
    {
      CgNumbers costs =
          cg_costs_get_column (&side_data->profile->sample_costs, side_data->columns[term->real]);
      gint64 heaviest = 0;

      if (costs.len == 0)
        return UNBOUNDED;
      for (gsize i = 0; i < costs.len; i++)
        heaviest = MAX (heaviest, costs.data[i]);
      sum = clamp_to_64_bits (sum + (__int128) heaviest * term->weight);
    }
  return sum;
}

static gint64
bound_lost_cost (const CgAggregate *aggregate, CgSide side, guint metric)
{
  const CgProfile *profile = aggregate->sides[side].profile;
  gint64 n_samples = 0;

  for (gsize i = 0; i < profile->gaps.len; i++)
    {
      if (profile->gaps.data[i].n_samples == 0)
        return UNBOUNDED;
      n_samples = clamp_to_64_bits ((__int128) n_samples + profile->gaps.data[i].n_samples);
    }
  return clamp_to_64_bits ((__int128) n_samples * find_heaviest_sample (aggregate, side, metric));
}

static void
find_gaps (const CgRegressionCheck *check, const CgAggregate *aggregate, CgSide side,
           GPtrArray *doubts)
{
  const CgProfile *profile = aggregate->sides[side].profile;
  gboolean loss_matters =
      profile->gaps.len > 0
      && (!loss_only_lowers (aggregate, side, check->metric)
          || could_alter_verdict (check, side, bound_lost_cost (aggregate, side, check->metric)));

  for (gsize i = 0; i < profile->gaps.len; i++)
    if (profile->gaps.data[i].is_cut || loss_matters)
      add_doubt (doubts, g_strdup (cg_profile_string (profile, profile->gaps.data[i].warning)));
}

/* Lost symbols */

/* How much of a module's cost lacks symbols, by side. */
typedef struct
{
  gboolean is_present[2];
  guint64 self[2];
  guint64 unnamed_self[2];
  guint64 unnamed_inclusive[2];
} Module;

/* A module that moved or changed its version goes by its newer path. */
static const char *
get_paired_path (const CgProfileSet *profile_set, const char *path)
{
  for (gsize i = 0; i < profile_set->paired_modules.len; i++)
    if (g_strcmp0 (profile_set->paired_modules.data[i].before, path) == 0)
      return profile_set->paired_modules.data[i].after;
  return path;
}

static guint64
add_capped (guint64 sum, gint64 cost)
{
  return clamp_to_64_bits ((__int128) sum + cg_magnitude (cost));
}

/* Returns a table from a path, with "" for an unknown one, to its Module. */
static GHashTable *
measure_modules (CgRowSet *functions, guint metric)
{
  GHashTable *modules = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);

  for (guint32 row = 0; row < functions->n; row++)
    {
      const CgFunctionInfo *function =
          cg_aggregate_get_function (functions->aggregate, functions->functions[row]);
      const char *path = get_paired_path (functions->aggregate->profile_set, function->module);
      Module *module = g_hash_table_lookup (modules, path ?: "");

      if (module == NULL)
        {
          module = g_new0 (Module, 1);
          g_hash_table_insert (modules, (char *) (path ?: ""), module);
        }
      for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
        {
          gint64 self = cg_row_set_get (functions, row, CG_SELF, side, metric);

          module->is_present[side] |= (functions->flags[row] & 1 << side) != 0;
          module->self[side] = add_capped (module->self[side], self);
          if (!(function->flags & CG_FUNCTION_NO_SYMBOL))
            continue;
          module->unnamed_self[side] = add_capped (module->unnamed_self[side], self);
          module->unnamed_inclusive[side] =
              add_capped (module->unnamed_inclusive[side],
                          cg_row_set_get (functions, row, CG_INCLUSIVE, side, metric));
        }
    }
  return modules;
}

static gboolean
is_mostly_unnamed (const Module *module, CgSide side)
{
  return module->self[side] > 0 ? module->unnamed_self[side] > module->self[side] / 2
                                : module->unnamed_inclusive[side] > 0;
}

/* Whether the function that @side lacks may be hiding in the module's unnamed code on that side.
 * Nearly every module has a little unnamed code on both sides, so its mere presence proves
 * nothing. */
static gboolean
may_hide_function (const CgRegressionCheck *check, const Module *module, CgSide side)
{
  CgSide other = side == CG_AFTER ? CG_BEFORE : CG_AFTER;

  if (is_mostly_unnamed (module, side) && !is_mostly_unnamed (module, other))
    return TRUE;
  return module->unnamed_inclusive[side] > module->unnamed_inclusive[other]
         && could_alter_verdict (
             check, side, module->unnamed_inclusive[side] - module->unnamed_inclusive[other]);
}

static void
find_lost_symbols (const CgRegressionCheck *check, CgRowSet *functions, CgSide side,
                   GPtrArray *doubts)
{
  const CgAggregate *aggregate = functions->aggregate;
  const CgFunctionInfo *function = cg_aggregate_get_function (aggregate, check->function);
  g_autoptr (GHashTable) modules = measure_modules (functions, check->metric);
  const Module *own = g_hash_table_lookup (
      modules, get_paired_path (aggregate->profile_set, function->module) ?: "");
  CgSide other = side == CG_AFTER ? CG_BEFORE : CG_AFTER;
  gboolean may_be_hidden = FALSE;
  GHashTableIter iter;
  Module *module;

  /* If the side lacks the function's whole module, it may have a stripped copy under another
   * name, so every module that only this side has is checked. */
  g_hash_table_iter_init (&iter, modules);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &module))
    if (own->is_present[side] ? module == own : !module->is_present[other])
      may_be_hidden |= may_hide_function (check, module, side);
  if (may_be_hidden)
    add_doubt (doubts,
               g_strdup_printf (_ ("%s: symbols are missing, so the cost of “%s” is not known"),
                                (const char *) aggregate->sides[side].profile->paths->pdata[0],
                                function->name));
}

/* Cycles */

/* In a call graph, the total of a function leaves out its calls to the other members of its cycle.
 * Returns what those members cost, unless the total was measured. */
static gint64
sum_rest_of_cycle (const CgRegressionCheck *check, CgRowSet *functions, CgSide side)
{
  const CgAggregate *aggregate = functions->aggregate;
  const CgCallGraph *graph = aggregate->graphs[side];
  guint32 cycle = aggregate->model->find_cycle (aggregate, side, check->function);
  guint64 sum = 0;

  if (cycle == CG_NONE
      || (graph->measured_calls != NULL && graph->measured_calls[check->function] >= 0))
    return 0;
  for (guint32 row = 0; row < functions->n; row++)
    if (graph->units[functions->functions[row]] == cycle
        && functions->functions[row] != check->function)
      sum = add_capped (sum, cg_row_set_get (functions, row, CG_INCLUSIVE, side, check->metric));
  return (gint64) sum;
}

static void
find_change_in_cycle (const CgRegressionCheck *check, CgRowSet *functions, GPtrArray *doubts)
{
  gint64 change = sum_rest_of_cycle (check, functions, CG_AFTER)
                  - sum_rest_of_cycle (check, functions, CG_BEFORE);

  if (could_alter_verdict (check, change > 0 ? CG_AFTER : CG_BEFORE, ABS (change)))
    add_doubt (
        doubts,
        g_strdup_printf (
            _ ("“%s” is in a cycle whose other functions have changed, and a call graph does not "
               "tell its share of that; limit a caller of the cycle instead"),
            cg_aggregate_get_function (functions->aggregate, check->function)->name));
}

void
cg_doubts_find (const CgRegressionCheck *check, CgRowSet *functions, GPtrArray *doubts)
{
  guint32 row = check->function != CG_NONE ? cg_row_set_find (functions, check->function) : CG_NONE;

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      find_gaps (check, functions->aggregate, side, doubts);
      if (row != CG_NONE && !(functions->flags[row] & 1 << side))
        find_lost_symbols (check, functions, side, doubts);
    }
  if (row != CG_NONE)
    find_change_in_cycle (check, functions, doubts);
}
