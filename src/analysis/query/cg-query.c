/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/cg-query.h"

static void
filter_clear (gpointer data)
{
  CgFilter *filter = data;

  g_free (filter->text);
  g_clear_pointer (&filter->function, cg_function_key_free);
}

static gboolean
filters_equal (const CgFilter *a, const CgFilter *b)
{
  return a->kind == b->kind && a->match == b->match
         && (a->match == CG_MATCH_FUNCTION ? cg_function_key_equal (a->function, b->function)
                                           : g_str_equal (a->text, b->text));
}

static guint
find_filter (const CgQuery *query, const CgFilter *filter)
{
  for (guint i = 0; i < query->filters->len; i++)
    if (filters_equal (cg_query_get_filter (query, i), filter))
      return i;
  return CG_NONE;
}

static void
add_copy (CgQuery *query, const CgFilter *filter)
{
  CgFilter copy = *filter;

  if (find_filter (query, filter) != CG_NONE)
    return;
  copy.text = g_strdup (filter->text);
  copy.function = filter->function != NULL ? cg_function_key_copy (filter->function) : NULL;
  g_array_append_val (query->filters, copy);
}

char *
cg_filter_describe_as (const CgFilter *filter, const char *name)
{
  switch (filter->kind)
    {
    case CG_FILTER_FOCUS:
      return g_strdup_printf (_ ("Focus: %s"), name);
    case CG_FILTER_EXCLUDE:
      return g_strdup_printf (_ ("Exclude: %s"), name);
    case CG_FILTER_HIDE:
      return g_strdup_printf (_ ("Charged to caller: %s"), name);
    case CG_FILTER_THREAD:
      return g_strdup_printf (_ ("Thread %s"), name);
    case CG_FILTER_PROCESS:
      return g_strdup_printf (_ ("Process %s"), name);
    case CG_FILTER_PART:
      return g_strdup_printf (_ ("Part %s"), name);
    default:
      return g_strdup (name);
    }
}

char *
cg_filter_describe (const CgFilter *filter)
{
  return cg_filter_describe_as (filter, filter->text);
}

static GArray *
new_filters (void)
{
  GArray *filters = g_array_new (FALSE, FALSE, sizeof (CgFilter));

  g_array_set_clear_func (filters, filter_clear);
  return filters;
}

CgQuery *
cg_query_new (void)
{
  CgQuery *query = g_new0 (CgQuery, 1);

  query->ranges[CG_AFTER] = query->ranges[CG_BEFORE] = CG_WHOLE_RANGE;
  query->snapshots[CG_AFTER] = query->snapshots[CG_BEFORE] = CG_NONE;
  query->blocks = CG_ALL_BLOCKS;
  query->filters = new_filters ();
  query->suppressions = g_ptr_array_new_with_free_func (g_free);
  query->formulas = g_ptr_array_new_with_free_func (g_free);
  query->side = CG_NET;
  return query;
}

CgQuery *
cg_query_copy (const CgQuery *query)
{
  CgQuery *copy = g_memdup2 (query, sizeof *query);

  copy->filters = new_filters ();
  for (guint i = 0; i < query->filters->len; i++)
    add_copy (copy, cg_query_get_filter (query, i));
  copy->system_rules = g_strdupv (query->system_rules);
  copy->code_corrections = g_strdupv (query->code_corrections);
  copy->suppressions = g_ptr_array_copy (query->suppressions, cg_copy_string, NULL);
  copy->formulas = g_ptr_array_copy (query->formulas, cg_copy_string, NULL);
  return copy;
}

void
cg_query_free (CgQuery *query)
{
  g_array_unref (query->filters);
  g_strfreev (query->system_rules);
  g_strfreev (query->code_corrections);
  g_ptr_array_unref (query->suppressions);
  g_ptr_array_unref (query->formulas);
  g_free (query);
}

static gboolean
strings_equal (const GPtrArray *a, const GPtrArray *b)
{
  for (guint i = 0; i < a->len && a->len == b->len; i++)
    if (!g_str_equal (a->pdata[i], b->pdata[i]))
      return FALSE;
  return a->len == b->len;
}

static gboolean
rules_equal (GStrv a, GStrv b)
{
  return a != NULL && b != NULL ? g_strv_equal ((const char *const *) a, (const char *const *) b)
                                : a == b;
}

static gboolean
block_filters_equal (const CgBlockFilter *a, const CgBlockFilter *b)
{
  return a->least_size == b->least_size && a->most_size == b->most_size
         && a->least_lifetime == b->least_lifetime && a->most_lifetime == b->most_lifetime
         && a->counts_steps == b->counts_steps;
}

gboolean
cg_query_suppresses_alike (const CgQuery *a, const CgQuery *b)
{
  return strings_equal (a->suppressions, b->suppressions)
         && a->ignores_builtin_suppressions == b->ignores_builtin_suppressions
         && a->ignores_embedded_suppressions == b->ignores_embedded_suppressions;
}

gboolean
cg_query_equal (const CgQuery *a, const CgQuery *b)
{
  for (guint i = 0; i < a->filters->len; i++)
    if (find_filter (b, cg_query_get_filter (a, i)) != i)
      return FALSE;
  return rules_equal (a->system_rules, b->system_rules)
         && rules_equal (a->code_corrections, b->code_corrections)
         && block_filters_equal (&a->blocks, &b->blocks)
         && memcmp (a->snapshots, b->snapshots, sizeof a->snapshots) == 0
         && a->counts_held == b->counts_held && a->hides_idle == b->hides_idle
         && memcmp (a->ranges, b->ranges, sizeof a->ranges) == 0
         && a->filters->len == b->filters->len && a->hides_system == b->hides_system
         && a->merges_inlined == b->merges_inlined
         && a->collapses_recursion == b->collapses_recursion && cg_query_suppresses_alike (a, b)
         && strings_equal (a->formulas, b->formulas) && a->side == b->side
         && a->normalizes == b->normalizes;
}

guint
cg_query_find_filter (const CgQuery *query, CgFilterKind kind, CgMatch match, const char *text)
{
  return find_filter (query, &(CgFilter){ kind, match, (char *) text });
}

void
cg_query_add_filter (CgQuery *query, CgFilterKind kind, CgMatch match, const char *text)
{
  g_return_if_fail (match != CG_MATCH_FUNCTION);
  add_copy (query, &(CgFilter){ kind, match, (char *) text });
}

void
cg_query_add_function_filter (CgQuery *query, CgFilterKind kind, const CgFunctionKey *function)
{
  add_copy (query,
            &(CgFilter){ kind, CG_MATCH_FUNCTION, function->name, (CgFunctionKey *) function });
}

gboolean
cg_query_is_partial (const CgQuery *query)
{
  for (guint i = 0; i < query->filters->len; i++)
    if (cg_query_get_filter (query, i)->kind != CG_FILTER_HIDE)
      return TRUE;
  return cg_block_filter_is_set (&query->blocks) || !cg_range_is_whole (query->ranges[CG_AFTER])
         || !cg_range_is_whole (query->ranges[CG_BEFORE]);
}

gboolean
cg_query_reshapes (const CgQuery *query)
{
  for (guint i = 0; i < query->filters->len; i++)
    if (cg_query_get_filter (query, i)->kind == CG_FILTER_HIDE)
      return TRUE;
  return query->hides_system || query->merges_inlined || query->collapses_recursion;
}

void
cg_query_clear_filters (CgQuery *query)
{
  query->ranges[CG_AFTER] = query->ranges[CG_BEFORE] = CG_WHOLE_RANGE;
  g_array_set_size (query->filters, 0);
  query->blocks = CG_ALL_BLOCKS;
  query->hides_system = query->merges_inlined = query->collapses_recursion = FALSE;
}
