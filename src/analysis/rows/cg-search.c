/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/cg-search.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/call-graph/cg-call-graph.h"
#include "symbols/names/cg-short-name.h"

static gboolean
matches (const GRegex *regex, const char *text)
{
  return text != NULL && g_regex_match (regex, text, 0, NULL);
}

/* What the user sees of a name, such as "std::string", need not occur in its full form. */
static gboolean
matches_short_name (const GRegex *regex, const char *name)
{
  g_autofree char *short_name = cg_short_name (name, CG_NAME_SHORTEST);

  return matches (regex, short_name);
}

static gboolean
find_hits (CgSearch *search, const char *text, gboolean is_regex, GCancellable *cancellable,
           GError **error)
{
  gboolean only_module = g_str_has_prefix (text, "module:");
  gboolean only_file = g_str_has_prefix (text, "file:");
  const char *wanted = only_module || only_file ? strchr (text, ':') + 1 : text;
  gboolean tries_short = strstr (wanted, "::") != NULL || strstr (wanted, "…") != NULL;
  g_autofree char *pattern = is_regex ? g_strdup (wanted) : g_regex_escape_string (wanted, -1);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, error);

  for (CgFunctionId id = 0; regex != NULL && id < search->aggregate->profile_set->functions.len;
       id++)
    {
      const CgFunctionInfo *function = cg_aggregate_get_function (search->aggregate, id);

      if (cg_is_cancelled_at (cancellable, id))
        return !g_cancellable_set_error_if_cancelled (cancellable, error);
      search->hits[id] = (!only_module && !only_file
                          && (matches (regex, function->name)
                              || (tries_short && matches_short_name (regex, function->name))))
                         || (!only_file && matches (regex, function->module))
                         || (!only_module && matches (regex, function->file));
    }
  return regex != NULL;
}

static void
trace_stacks (CgSearch *search, guint8 *occurs)
{
  const CgCallTree *call_tree = search->aggregate->call_tree;

  search->reach = cg_bulk_new0 (guint8, call_tree->n_nodes);
  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    {
      guint32 parent = call_tree->parents[node];

      occurs[call_tree->functions[node]] = TRUE;
      if (parent != CG_NONE
          && (search->reach[parent] || search->hits[call_tree->functions[parent]]))
        search->reach[node] = CG_HIT_ABOVE;
    }
  for (guint32 node = call_tree->n_nodes; node-- > 0;)
    if (call_tree->parents[node] != CG_NONE
        && ((search->reach[node] & CG_HIT_BELOW) || search->hits[call_tree->functions[node]]))
      search->reach[call_tree->parents[node]] |= CG_HIT_BELOW;
}

static void
spread (CgSearch *search, CgReach reach)
{
  g_auto (CgIds) pending = { 0 };

  for (CgFunctionId function = 0; function < search->aggregate->profile_set->functions.len;
       function++)
    if (search->hits[function])
      cg_vec_push (&pending, function);
  while (pending.len > 0)
    {
      CgFunctionId function = pending.data[--pending.len];

      for (CgSide side = 0; side < search->aggregate->n_sides; side++)
        {
          const CgCallGraph *graph = search->aggregate->graphs[side];
          const guint32 *first = reach == CG_HIT_ABOVE ? graph->first_out : graph->first_in;

          for (guint32 i = first[function]; i < first[function + 1]; i++)
            {
              CgFunctionId next =
                  reach == CG_HIT_ABOVE ? graph->callees[i] : graph->callers[graph->in_edges[i]];

              if (!(search->reach[next] & reach))
                cg_vec_push (&pending, next);
              search->reach[next] |= reach;
            }
        }
    }
}

static void
trace_graphs (CgSearch *search, guint8 *occurs)
{
  gsize n_functions = search->aggregate->profile_set->functions.len;

  search->reach = cg_bulk_new0 (guint8, n_functions);
  spread (search, CG_HIT_ABOVE);
  spread (search, CG_HIT_BELOW);
  for (CgSide side = 0; side < search->aggregate->n_sides; side++)
    for (CgFunctionId function = 0; function < n_functions; function++)
      occurs[function] |= search->aggregate->graphs[side]->is_present[function];
}

static CgSearch *
search_new (CgAggregate *aggregate)
{
  CgSearch *search = g_atomic_rc_box_new0 (CgSearch);

  search->aggregate = cg_aggregate_ref (aggregate);
  search->hits = cg_bulk_new0 (guint8, aggregate->profile_set->functions.len);
  return search;
}

static CgSearch *
trace (CgSearch *search)
{
  gsize n_functions = search->aggregate->profile_set->functions.len;
  g_autofree guint8 *occurs = cg_bulk_new0 (guint8, n_functions);

  if (search->aggregate->is_graph)
    trace_graphs (search, occurs);
  else
    trace_stacks (search, occurs);
  for (CgFunctionId function = 0; function < n_functions; function++)
    search->n_hits += search->hits[function] && occurs[function];
  return search;
}

CgSearch *
cg_search_new (CgAggregate *aggregate, const char *text, gboolean is_regex,
               GCancellable *cancellable, GError **error)
{
  g_autoptr (CgSearch) search = search_new (aggregate);

  return find_hits (search, text, is_regex, cancellable, error) ? trace (g_steal_pointer (&search))
                                                                : NULL;
}

CgSearch *
cg_search_new_for_function (CgAggregate *aggregate, CgFunctionId function)
{
  CgSearch *search = search_new (aggregate);

  search->hits[function] = TRUE;
  return trace (search);
}

CgSearch *
cg_search_ref (CgSearch *search)
{
  return g_atomic_rc_box_acquire (search);
}

static void
search_clear (gpointer data)
{
  CgSearch *search = data;

  g_free (search->hits);
  g_free (search->reach);
  cg_aggregate_unref (search->aggregate);
}

void
cg_search_unref (CgSearch *search)
{
  g_atomic_rc_box_release_full (search, search_clear);
}

static gint64
sum_real (const CgSearch *search, CgSide side, guint metric)
{
  const CgAggregate *aggregate = search->aggregate;
  gint64 sum = 0;

  for (CgFunctionId function = 0;
       aggregate->is_graph && function < aggregate->profile_set->functions.len; function++)
    sum += search->hits[function] ? aggregate->graphs[side]->self[metric][function] : 0;
  for (guint32 node = 0; !aggregate->is_graph && node < aggregate->call_tree->n_nodes;)
    {
      gboolean is_hit = search->hits[aggregate->call_tree->functions[node]];

      sum += is_hit ? cg_call_tree_get_inclusive (aggregate->call_tree,
                                                  aggregate->call_tree->sums[side][metric], node)
                    : 0;
      node = !is_hit && (search->reach[node] & CG_HIT_BELOW) ? node + 1
                                                             : aggregate->call_tree->ends[node];
    }
  return sum;
}

static guint64
sum_side (const CgSearch *search, CgSide side, guint metric)
{
  return cg_aggregate_weigh (search->aggregate, side, metric, real, sum_real (search, side, real));
}

gint64
cg_search_get_cost (const CgSearch *search, CgSide side, guint metric)
{
  if (side != CG_NET)
    return sum_side (search, side, metric);
  return sum_side (search, CG_AFTER, metric) - sum_side (search, CG_BEFORE, metric);
}
