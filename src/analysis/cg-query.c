#include "analysis/cg-query.h"

static void
filter_clear (gpointer filter)
{
  g_free (((CgFilter *) filter)->text);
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
    {
      const CgFilter *filter = cg_query_get_filter (query, i);

      cg_query_add_filter (copy, filter->kind, filter->match, filter->text);
    }
  copy->system_rules = g_strdupv (query->system_rules);
  copy->suppressions = g_ptr_array_copy (query->suppressions, cg_copy_string, NULL);
  copy->formulas = g_ptr_array_copy (query->formulas, cg_copy_string, NULL);
  return copy;
}

void
cg_query_free (CgQuery *query)
{
  g_array_unref (query->filters);
  g_strfreev (query->system_rules);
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

gboolean
cg_query_equal (const CgQuery *a, const CgQuery *b)
{
  for (guint i = 0; i < a->filters->len; i++)
    {
      const CgFilter *filter = cg_query_get_filter (a, i);

      if (cg_query_find_filter (b, filter->kind, filter->match, filter->text) != i)
        return FALSE;
    }
  if (a->system_rules != NULL && b->system_rules != NULL ? !g_strv_equal (
          (const char *const *) a->system_rules, (const char *const *) b->system_rules)
                                                         : a->system_rules != b->system_rules)
    return FALSE;
  return memcmp (a->ranges, b->ranges, sizeof a->ranges) == 0 && a->filters->len == b->filters->len
         && a->hides_system == b->hides_system && a->merges_inlined == b->merges_inlined
         && a->collapses_recursion == b->collapses_recursion
         && strings_equal (a->suppressions, b->suppressions)
         && a->ignores_builtin_suppressions == b->ignores_builtin_suppressions
         && a->ignores_embedded_suppressions == b->ignores_embedded_suppressions
         && strings_equal (a->formulas, b->formulas) && a->side == b->side
         && a->normalizes == b->normalizes;
}

guint
cg_query_find_filter (const CgQuery *query, CgFilterKind kind, CgMatch match, const char *text)
{
  for (guint i = 0; i < query->filters->len; i++)
    {
      const CgFilter *filter = cg_query_get_filter (query, i);

      if (filter->kind == kind && filter->match == match && g_str_equal (filter->text, text))
        return i;
    }
  return CG_NONE;
}

void
cg_query_add_filter (CgQuery *query, CgFilterKind kind, CgMatch match, const char *text)
{
  if (cg_query_find_filter (query, kind, match, text) == CG_NONE)
    g_array_append_vals (query->filters, &(CgFilter){ kind, match, g_strdup (text) }, 1);
}

gboolean
cg_query_is_partial (const CgQuery *query)
{
  for (guint i = 0; i < query->filters->len; i++)
    if (cg_query_get_filter (query, i)->kind != CG_FILTER_HIDE)
      return TRUE;
  return !cg_range_is_whole (query->ranges[CG_AFTER])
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
  query->hides_system = query->merges_inlined = query->collapses_recursion = FALSE;
}
