/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/table/cg-table-columns.h"

#include "app/state/cg-excerpt.h"
#include "app/state/cg-settings.h"

#define MIN_NAME_WIDTH 27
#define MIN_TREE_NAME_WIDTH 30
#define ROOMY_NAME_EXTRA 8 /* extra width that the name needs before Before and After show */
#define SIDES_PRIORITY 4
#define VALUE_WIDTH 12
#define PERCENT_WIDTH 7
#define METRIC_KEY "metric:"

static const struct
{
  const char *key;
  const char *title;
} measures[] = {
  [CG_MEASURE_SELF] = { NULL, N_ ("Self") },
  [CG_MEASURE_CALLS] = { NULL, N_ ("Calls") },
  [CG_MEASURE_PER_CALL] = { "per-call", N_ ("Per Call") },
  [CG_MEASURE_PERCENT_CHANGE] = { NULL, "%" },
  [CG_MEASURE_MIN] = { "min", N_ ("Min") },
  [CG_MEASURE_MAX] = { "max", N_ ("Max") },
  [CG_MEASURE_MEAN] = { "mean", N_ ("Mean") },
  [CG_MEASURE_DEVIATION] = { "deviation", N_ ("Deviation") },
  [CG_MEASURE_SELF_MIN] = { "self-min", N_ ("Self Min") },
  [CG_MEASURE_SELF_MAX] = { "self-max", N_ ("Self Max") },
  [CG_MEASURE_SELF_MEAN] = { "self-mean", N_ ("Self Mean") },
  [CG_MEASURE_SELF_DEVIATION] = { "self-deviation", N_ ("Self Deviation") },
  [CG_MEASURE_BLOCK_SIZE] = { "block-size" },
  [CG_MEASURE_LIFETIME] = { "lifetime" },
  [CG_MEASURE_LIFETIME_STEPS] = { "lifetime-steps" },
  [CG_MEASURE_NAME] = { NULL, N_ ("Function") },
  [CG_MEASURE_MODULE] = { NULL, N_ ("Module") },
};

static GStrv
get_chosen_keys (const char *format)
{
  g_autoptr (GVariant) keys = cg_settings_lookup ("columns", format);

  return keys != NULL ? g_variant_dup_strv (keys, NULL) : g_strsplit ("mean max", " ", -1);
}

static gboolean
is_of_blocks (CgMeasure measure)
{
  return measure >= CG_MEASURE_BLOCK_SIZE && measure < CG_MEASURE_NAME;
}

static const char *
get_title (const CgRowSet *rows, CgMeasure measure)
{
  return is_of_blocks (measure) ? cg_measure_get_block_title (measure, rows->aggregate)
                                : _ (measures[measure].title);
}

static gboolean
is_offered (const CgRowSet *rows, CgMeasure measure)
{
  if (is_of_blocks (measure))
    return cg_measure_is_known_of_blocks (measure, rows);
  if (measure == CG_MEASURE_PER_CALL)
    return rows->has_calls && !rows->aggregate->has_stats;
  return measures[measure].key != NULL && rows->aggregate->has_stats
         && (rows->class->get_stats != NULL || rows->labels != NULL);
}

/* The groups of a call graph have only self costs, so those get the share and the bar. */
static gboolean
lacks_totals (const CgRowSet *rows)
{
  return rows->labels != NULL && rows->n > 0 && (rows->flags[0] & CG_ROW_NO_TOTAL);
}

/* Counts are shown with all their digits, so the width of their column depends on the total. */
static guint
get_value_width (const CgAggregate *aggregate, guint metric)
{
  g_autofree char *total = cg_units_format (
      &cg_count_metric, cg_aggregate_get_whole (aggregate, CG_NET, metric), CG_STYLE_SIGNED);

  return cg_aggregate_get_metric (aggregate, metric)->unit == CG_UNIT_COUNT
             ? MAX (g_utf8_strlen (total, -1) * 9 / 8 + 2, VALUE_WIDTH)
             : VALUE_WIDTH;
}

static void
add_column (CgTableColumns *columns, CgMeasure measure, CgSide side, guint width, guint priority)
{
  cg_vec_push (columns, (CgTableColumn){
                            { measure, side, CG_CHOSEN_METRIC }, FALSE, FALSE, width, priority });
}

CgIds
cg_table_columns_list_metrics (const CgAggregate *aggregate, guint metric)
{
  g_auto (GStrv) keys = get_chosen_keys (aggregate->sides[0].profile->format);
  CgIds metrics = { 0 };

  cg_vec_push (&metrics, metric);
  for (guint i = 0; keys[i] != NULL; i++)
    {
      guint other = g_str_has_prefix (keys[i], METRIC_KEY)
                        ? cg_metrics_find (&aggregate->metrics, keys[i] + strlen (METRIC_KEY))
                        : CG_NONE;

      if (other != CG_NONE && other != metric)
        cg_vec_push (&metrics, other);
    }
  return metrics;
}

static void
add_optional (CgTableColumns *columns, CgRowSet *rows, guint metric)
{
  g_auto (CgIds) metrics = cg_table_columns_list_metrics (rows->aggregate, metric);
  g_auto (GStrv) keys = get_chosen_keys (rows->aggregate->sides[0].profile->format);

  for (CgMeasure measure = 0; measure < G_N_ELEMENTS (measures); measure++)
    if (is_offered (rows, measure)
        && g_strv_contains ((const char *const *) keys, measures[measure].key))
      add_column (columns, measure, CG_NET,
                  measure == CG_MEASURE_LIFETIME_STEPS ? VALUE_WIDTH + 5 : VALUE_WIDTH,
                  measure == CG_MEASURE_MEAN ? 2 : 3);
  for (gsize i = 1; i < metrics.len; i++)
    {
      guint other = metrics.data[i];

      add_column (columns, CG_MEASURE_INCLUSIVE, CG_NET,
                  MAX (get_value_width (rows->aggregate, other), 15), 1);
      cg_vec_last (columns).column.metric = other;
    }
}

static void
drop_until_fit (CgTableColumns *columns, guint name_width, guint width)
{
  for (;;)
    {
      CgTableColumn *least_needed = NULL;
      guint needed = name_width;

      for (gsize i = 0; i < columns->len; i++)
        {
          needed += columns->data[i].width;
          if (columns->data[i].priority >= (least_needed != NULL ? least_needed->priority : 1))
            least_needed = &columns->data[i];
        }
      /* Before and After are dropped together, so the loop never stops with only Before left. */
      if (least_needed == NULL
          || (needed + (least_needed->priority == SIDES_PRIORITY ? ROOMY_NAME_EXTRA : 0) <= width
              && least_needed->column.side != CG_BEFORE))
        return;
      memmove (least_needed, least_needed + 1,
               (columns->data + --columns->len - least_needed) * sizeof *least_needed);
    }
}

CgTableColumns
cg_table_columns_choose (CgRowSet *rows, CgTableRole role, guint metric, guint width)
{
  guint value_width = get_value_width (rows->aggregate, metric);
  gboolean compares = cg_aggregate_is_comparison (rows->aggregate);
  CgTableColumns columns = { 0 };

  add_column (&columns, CG_MEASURE_NAME, CG_NET, 0, 0);
  /* The module is shown only where that leaves plenty of room for the name. The Top-Down tree
   * opens deep, so much of that goes into indents. */
  if (rows->lines == NULL && rows->aggregate->profile_set->survey.has_modules
      && width > (role == CG_TABLE_TOP_DOWN ? 115 : 100))
    add_column (&columns, CG_MEASURE_MODULE, CG_NET, 20, 6);
  if (compares)
    {
      add_column (&columns, CG_MEASURE_INCLUSIVE, CG_BEFORE, value_width, SIDES_PRIORITY);
      add_column (&columns, CG_MEASURE_INCLUSIVE, CG_AFTER, value_width, SIDES_PRIORITY);
    }
  add_column (&columns, CG_MEASURE_INCLUSIVE, CG_NET, value_width + (compares ? 2 : PERCENT_WIDTH),
              0);
  cg_vec_last (&columns).has_bar = TRUE;
  cg_vec_last (&columns).has_percent = !compares;
  if (compares)
    add_column (&columns, CG_MEASURE_PERCENT_CHANGE, CG_NET, 11, 1);
  if (!compares && lacks_totals (rows))
    {
      add_column (&columns, CG_MEASURE_SELF, CG_NET, value_width + PERCENT_WIDTH, 0);
      cg_vec_last (&columns).has_bar = cg_vec_last (&columns).has_percent = TRUE;
    }
  else if (rows->has_self && !(compares && role == CG_TABLE_BOTTOM_UP))
    add_column (&columns, CG_MEASURE_SELF, CG_NET, value_width,
                compares || role == CG_TABLE_BOTTOM_UP ? 5 : 1);
  if (rows->has_calls || (role == CG_TABLE_FUNCTIONS && rows->aggregate->has_calls))
    add_column (&columns, CG_MEASURE_CALLS, CG_NET, VALUE_WIDTH, 2);
  if (role != CG_TABLE_SIDE)
    add_optional (&columns, rows, metric);
  drop_until_fit (&columns, role <= CG_TABLE_BOTTOM_UP ? MIN_TREE_NAME_WIDTH : MIN_NAME_WIDTH,
                  width);
  return columns;
}

char *
cg_table_column_dup_title (const CgTableColumn *self, const CgRowSet *rows, guint metric)
{
  CgColumn column = cg_table_column_resolve (self, metric);
  const CgMetric *shown = cg_aggregate_get_metric (rows->aggregate, column.metric);
  gboolean compares = cg_aggregate_is_comparison (rows->aggregate);
  g_autofree char *title = NULL;

  if (column.measure == CG_MEASURE_NAME && rows->lines != NULL)
    return g_strdup (_ ("Line"));
  if (column.measure != CG_MEASURE_INCLUSIVE)
    {
      gboolean is_change = compares && column.measure != CG_MEASURE_PERCENT_CHANGE
                           && column.measure < CG_MEASURE_NAME;

      return g_strconcat (is_change ? "Δ " : "", get_title (rows, column.measure), NULL);
    }
  if (compares && self->column.metric == CG_CHOSEN_METRIC)
    return g_strdup (column.side == CG_BEFORE  ? _ ("Before")
                     : column.side == CG_AFTER ? _ ("After")
                                               : _ ("Change"));
  if (rows->shows_self_time)
    return g_strdup (_ ("Self Time"));
  title = cg_excerpt (g_utf8_strlen (cg_metric_get_title (shown), -1) <= 14
                          ? cg_metric_get_title (shown)
                          : shown->name,
                      CG_EXCERPT_TITLE);
  return g_strconcat (compares ? "Δ " : "", title, NULL);
}

/* The stored keys that match @pattern make way for the action's own keys, if those are shown. */
static void
replace_chosen_keys (GSimpleAction *action, GVariant *are_shown, const char *const *format_and_keys,
                     GEqualFunc matches, const char *pattern)
{
  g_auto (GStrv) keys = get_chosen_keys (format_and_keys[0]);
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE_STRING_ARRAY);
  for (guint i = 0; keys[i] != NULL; i++)
    if (!matches (keys[i], pattern))
      g_variant_builder_add (&builder, "s", keys[i]);
  for (guint i = 1; format_and_keys[i] != NULL && g_variant_get_boolean (are_shown); i++)
    g_variant_builder_add (&builder, "s", format_and_keys[i]);
  g_simple_action_set_state (action, are_shown);
  cg_settings_store ("columns", format_and_keys[0], g_variant_builder_end (&builder));
}

static void
toggle_column (GSimpleAction *action, GVariant *is_shown, gpointer data)
{
  const char *const *format_and_key = data;

  replace_chosen_keys (action, is_shown, format_and_key, g_str_equal, format_and_key[1]);
}

/* This also drops the metrics that were chosen for other files of the format. */
static void
set_metric_columns (GSimpleAction *action, GVariant *are_shown, gpointer format_and_keys)
{
  replace_chosen_keys (action, are_shown, format_and_keys, (GEqualFunc) g_str_has_prefix,
                       METRIC_KEY);
}

static void
free_strings (gpointer strings, GClosure *closure)
{
  g_strfreev (strings);
}

static void
add_column_toggle (GMenu *menu, GActionMap *actions, const char *format, const char *key,
                   const char *name, const char *title)
{
  g_auto (GStrv) keys = get_chosen_keys (format);
  g_autofree char *action_name = g_strconcat ("column-", name, NULL);
  g_autofree char *detailed = g_strconcat ("table.", action_name, NULL);
  g_autoptr (GSimpleAction) action = g_simple_action_new_stateful (
      action_name, NULL, g_variant_new_boolean (g_strv_contains ((const char *const *) keys, key)));
  g_autofree char *label = cg_excerpt_for_menu (title);

  g_signal_connect_data (action, "change-state", G_CALLBACK (toggle_column),
                         g_strdupv ((char *[]){ (char *) format, (char *) key, NULL }),
                         free_strings, 0);
  g_action_map_add_action (actions, G_ACTION (action));
  g_menu_append (menu, label, detailed);
}

static void
add_all_metrics_toggle (GMenu *menu, GActionMap *actions, const CgAggregate *aggregate)
{
  g_auto (CgIds) shown = cg_table_columns_list_metrics (aggregate, CG_NONE);
  /* The list starts with the metric that it was given. */
  g_autoptr (GSimpleAction) action = g_simple_action_new_stateful (
      "all-metrics", NULL, g_variant_new_boolean (shown.len > aggregate->metrics.list.len));
  GStrv format_and_keys = g_new0 (char *, aggregate->metrics.list.len + 2);

  format_and_keys[0] = g_strdup (aggregate->sides[0].profile->format);
  for (guint i = 0; i < aggregate->metrics.list.len; i++)
    format_and_keys[i + 1] =
        g_strconcat (METRIC_KEY, cg_aggregate_get_metric (aggregate, i)->name, NULL);
  g_signal_connect_data (action, "change-state", G_CALLBACK (set_metric_columns), format_and_keys,
                         free_strings, 0);
  g_action_map_add_action (actions, G_ACTION (action));
  g_menu_append (menu, _ ("All Metrics"), "table.all-metrics");
}

GMenuModel *
cg_table_columns_new_menu (CgRowSet *rows, GActionMap *actions)
{
  const char *format = rows->aggregate->sides[0].profile->format;
  g_autoptr (GMenu) of_calls = g_menu_new ();
  g_autoptr (GMenu) of_metrics = g_menu_new ();
  GMenu *menu = g_menu_new ();

  for (CgMeasure measure = 0; measure < G_N_ELEMENTS (measures); measure++)
    if (is_offered (rows, measure))
      add_column_toggle (of_calls, actions, format, measures[measure].key, measures[measure].key,
                         get_title (rows, measure));
  if (rows->aggregate->metrics.list.len > 2)
    add_all_metrics_toggle (of_metrics, actions, rows->aggregate);
  for (guint i = 0; i < rows->aggregate->metrics.list.len && rows->aggregate->metrics.list.len > 1;
       i++)
    {
      const CgMetric *metric = cg_aggregate_get_metric (rows->aggregate, i);
      g_autofree char *key = g_strconcat (METRIC_KEY, metric->name, NULL);
      g_autofree char *name = g_strdup_printf ("metric-%u", i);

      add_column_toggle (of_metrics, actions, format, key, name, cg_metric_get_title (metric));
    }
  if (g_menu_model_get_n_items (G_MENU_MODEL (of_calls)) > 0)
    g_menu_append_section (menu, NULL, G_MENU_MODEL (of_calls));
  if (g_menu_model_get_n_items (G_MENU_MODEL (of_metrics)) > 0)
    g_menu_append_section (menu, NULL, G_MENU_MODEL (of_metrics));
  return G_MENU_MODEL (menu);
}
