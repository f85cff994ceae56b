/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cg-test-places.h"

static void
append_optional (GString *text, const CgProfile *profile, const char *prefix, CgStringId id)
{
  if (id != CG_NO_STRING)
    g_string_append_printf (text, "%s%s", prefix, cg_profile_string (profile, id));
}

static void
append_function (GString *text, const CgProfile *profile, const char *prefix, CgFunctionId id)
{
  const CgFunction *function = &profile->functions.data[id];

  g_assert_true (function->key == function->file || function->key == CG_NO_STRING);
  append_optional (text, profile, prefix, function->name);
  append_optional (text, profile, "@", function->file);
  append_optional (text, profile, "!", function->module);
}

static char *
name_place (const CgProfile *profile, const CgLineCost *place)
{
  GString *name = g_string_new (NULL);

  append_function (name, profile, "", place->function);
  g_string_append (name, " at ");
  append_optional (name, profile, "", place->file);
  g_string_append_printf (name, ":%u", place->line);
  if (place->callee != CG_NONE)
    append_function (name, profile, " calls ", place->callee);
  return g_string_free (name, FALSE);
}

void
cg_test_assert_line_costs (const CgProfile *profile, const char *expected)
{
  gsize n_metrics = profile->metrics.len;
  g_autoptr (GHashTable) sums = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GList) names = NULL;

  g_assert_true (profile->evidence == CG_EVIDENCE_CALL_GRAPH);
  for (gsize i = 0; i < profile->line_costs.rows.len; i++)
    {
      g_autofree char *name = name_place (profile, &profile->line_costs.rows.data[i]);
      gint64 *sum = g_hash_table_lookup (sums, name);

      if (sum == NULL)
        {
          sum = g_new0 (gint64, n_metrics + 1);
          g_hash_table_insert (sums, g_steal_pointer (&name), sum);
        }
      for (gsize metric = 0; metric < n_metrics; metric++)
        sum[metric] += cg_costs_get (&profile->line_costs.values, metric, i);
      sum[n_metrics] += profile->line_costs.calls.data[i];
    }

  names = g_list_sort (g_hash_table_get_keys (sums), (GCompareFunc) strcmp);
  for (const GList *name = names; name != NULL; name = name->next)
    {
      const gint64 *sum = g_hash_table_lookup (sums, name->data);

      g_string_append (text, name->data);
      if (strstr (name->data, " calls ") != NULL)
        g_string_append_printf (text, " x%" G_GINT64_FORMAT, sum[n_metrics]);
      g_string_append (text, " =");
      for (gsize metric = 0; metric < n_metrics; metric++)
        if (profile->metrics.data[metric].formula == NULL)
          g_string_append_printf (text, " %" G_GINT64_FORMAT, sum[metric]);
      g_string_append_c (text, '\n');
    }
  g_assert_cmpstr (text->str, ==, expected);
}

void
cg_test_assert_graph (const char *text, const char *warnings, const char *expected)
{
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);

  g_assert_cmpstr (profile->format, ==, "callgrind");
  cg_test_assert_warnings (profile, warnings);
  cg_test_assert_line_costs (profile, expected);
}
