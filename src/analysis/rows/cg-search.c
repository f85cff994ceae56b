/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/cg-search.h"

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

static CgSearch *
search_new (CgAggregate *aggregate)
{
  CgSearch *search = g_atomic_rc_box_new0 (CgSearch);

  search->aggregate = cg_aggregate_ref (aggregate);
  search->hits = cg_bulk_new0 (guint8, aggregate->profile_set->functions.len);
  return search;
}

static CgSearch *
locate_hits (CgSearch *search)
{
  gsize n_functions = search->aggregate->profile_set->functions.len;
  g_autofree guint8 *occurs = cg_bulk_new0 (guint8, n_functions);

  search->reach = search->aggregate->model->find_reach (search->aggregate, search->hits);
  search->aggregate->model->mark_functions (search->aggregate, occurs);
  for (CgFunctionId function = 0; function < n_functions; function++)
    search->n_hits += search->hits[function] && occurs[function];
  return search;
}

CgSearch *
cg_search_new (CgAggregate *aggregate, const char *text, gboolean is_regex,
               GCancellable *cancellable, GError **error)
{
  g_autoptr (CgSearch) search = search_new (aggregate);

  if (!find_hits (search, text, is_regex, cancellable, error))
    return NULL;
  locate_hits (search);
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      search->costs[side] = g_new0 (gint64, aggregate->metrics.n_real);
      for (guint metric = 0;
           metric < aggregate->metrics.n_real && !g_cancellable_is_cancelled (cancellable);
           metric++)
        search->costs[side][metric] =
            aggregate->model->sum_hits (aggregate, search->hits, search->reach, side, metric);
    }
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL
                                                                   : g_steal_pointer (&search);
}

CgSearch *
cg_search_new_for_function (CgAggregate *aggregate, CgFunctionId function)
{
  CgSearch *search = search_new (aggregate);

  search->hits[function] = TRUE;
  return locate_hits (search);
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
  g_free (search->costs[CG_AFTER]);
  g_free (search->costs[CG_BEFORE]);
  cg_aggregate_unref (search->aggregate);
}

void
cg_search_unref (CgSearch *search)
{
  g_atomic_rc_box_release_full (search, search_clear);
}

static guint64
sum_side (const CgSearch *search, CgSide side, guint metric)
{
  return cg_aggregate_weigh (search->aggregate, side, metric, real, search->costs[side][real]);
}

gint64
cg_search_get_cost (const CgSearch *search, CgSide side, guint metric)
{
  if (side != CG_NET)
    return sum_side (search, side, metric);
  return sum_side (search, CG_AFTER, metric) - sum_side (search, CG_BEFORE, metric);
}
