/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/tables/cg-groups.h"

#include "analysis/rows/cg-row-set-builder.h"
#include "base/containers/cg-buckets.h"
#include "symbols/names/cg-short-name.h"

static CgStringId
intern_group (CgStrings *names, const CgFunctionInfo *function, CgGrouping grouping)
{
  g_autofree char *name = NULL;
  const char *last;

  if (grouping != CG_GROUP_CLASS)
    return cg_strings_intern (names,
                              grouping == CG_GROUP_MODULE ? function->module : function->file, -1);
  name = cg_short_name (function->name, CG_NAME_SHORTEST);
  last = cg_short_name_get_last (name);
  if (last - name > 2 && g_str_has_prefix (last - 2, "->"))
    last -= 2;
  while (last > name && strchr (":./", last[-1]) != NULL)
    last--;
  return cg_strings_intern (names, name, last - name);
}

static const char *
get_nameless_label (CgGrouping grouping)
{
  return grouping == CG_GROUP_MODULE ? N_ ("Unknown Module")
         : grouping == CG_GROUP_FILE ? N_ ("Unknown File")
                                     : N_ ("No Class");
}

static void
add_costs (CgRowSetBuilder *builder, CgSide side, guint metric, const guint32 *function_groups)
{
  const CgAggregate *aggregate = builder->aggregate;
  guint32 n_groups = builder->functions.len;
  g_autofree gint64 *self_costs = cg_bulk_new0 (gint64, n_groups);
  g_autofree gint64 *totals = cg_bulk_new0 (gint64, n_groups);

  aggregate->model->add_function_costs (aggregate, CG_SELF, side, metric, function_groups,
                                        self_costs);
  if (aggregate->model->add_group_totals != NULL)
    aggregate->model->add_group_totals (aggregate, side, metric, function_groups, n_groups, totals);
  for (guint32 group = 0; group < n_groups; group++)
    {
      cg_row_set_builder_add (builder, group, CG_SELF, side, metric, self_costs[group]);
      cg_row_set_builder_add (builder, group, CG_INCLUSIVE, side, metric, totals[group]);
      if (aggregate->model->add_group_totals == NULL)
        builder->flags.data[group] |= CG_ROW_NO_TOTAL;
    }
}

CgRowSet *
cg_groups_new (CgRowSet *functions, CgGrouping grouping, GCancellable *cancellable)
{
  CgRowSetBuilder builder = { functions->aggregate };
  g_autofree guint32 *function_groups =
      cg_bulk_new (guint32, functions->aggregate->profile_set->functions.len);
  g_autofree guint32 *row_groups = cg_bulk_new (guint32, functions->n);
  g_autofree guint32 *starts = NULL;
  g_autofree guint32 *members = NULL;
  GPtrArray *labels = g_ptr_array_new_with_free_func (g_free);
  GPtrArray *untranslated_labels = g_ptr_array_new_with_free_func (g_free);
  g_auto (CgStrings) names;
  CgRowSet *groups;

  cg_strings_init (&names);
  for (guint32 row = 0; row < functions->n; row++)
    {
      CgStringId name = intern_group (
          &names, cg_aggregate_get_function (functions->aggregate, functions->functions[row]),
          grouping);
      guint32 group = cg_row_set_builder_row (
          &builder, name, CG_NONE, functions->flags[row] & CG_ROW_AFTER ? CG_AFTER : CG_BEFORE);

      builder.flags.data[group] |= functions->flags[row] & CG_ROW_BEFORE;
      function_groups[functions->functions[row]] = row_groups[row] = group;
      if (group == labels->len)
        {
          const char *label = cg_strings_get (&names, name);
          const char *nameless = get_nameless_label (grouping);

          g_ptr_array_add (labels, g_strdup (label ?: _ (nameless)));
          g_ptr_array_add (untranslated_labels, g_strdup (label ?: nameless));
        }
    }

  for (CgSide side = 0; side < functions->aggregate->n_sides; side++)
    for (guint metric = 0;
         metric < functions->aggregate->n_columns && !g_cancellable_is_cancelled (cancellable);
         metric++)
      add_costs (&builder, side, metric, function_groups);
  members = cg_buckets_sort (row_groups, functions->n, labels->len, &starts);
  for (guint32 group = 0; group < labels->len; group++)
    cg_row_set_builder_set_children (&builder, group,
                                     cg_row_set_new_subset (functions, members + starts[group],
                                                            starts[group + 1] - starts[group]));
  groups = cg_row_set_builder_finish (&builder, TRUE, FALSE);
  groups->labels = labels;
  groups->untranslated_labels = untranslated_labels;
  return groups;
}
