/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/layout/cg-timeline.h"
#include "analysis/query/cg-block-filter.h"
#include "app/state/cg-settings.h"
#include "app/window/cg-window-private.h"

/* Each becomes a filter of its own, which the user may want to find and remove. */
#define MAX_FILTERED_ROWS 20

static const char *const side_names[] = { "after", "before", "difference" };

static const struct
{
  const char *action;
  gsize offset;
} switches[] = {
  { "hide-system", offsetof (CgQuery, hides_system) },
  { "merge-inlined", offsetof (CgQuery, merges_inlined) },
  { "collapse-recursion", offsetof (CgQuery, collapses_recursion) },
  { "still-held", offsetof (CgQuery, counts_held) },
  { "normalize", offsetof (CgQuery, normalizes) },
};

static CgModels *
get_models (gpointer window)
{
  return CG_WINDOW (window)->models;
}

static void
show (GSimpleAction *action, GVariant *name, gpointer self)
{
  CgPage page = cg_page_find (g_variant_get_string (name, NULL));

  if (page < CG_N_PAGES)
    cg_navigation_show (get_models (self)->navigation, page);
}

static void
show_tab (GSimpleAction *action, GVariant *tab, gpointer self)
{
  cg_pages_show_tab (CG_WINDOW (self)->pages, g_variant_get_int32 (tab));
  cg_view_command (GTK_WIDGET (CG_WINDOW (self)->pages), CG_COMMAND_FOCUS);
}

static void
travel (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cg_navigation_travel (get_models (self)->navigation,
                        g_str_equal (g_action_get_name (G_ACTION (action)), "forward"));
}

static void
set_metric (GSimpleAction *action, GVariant *name, gpointer self)
{
  CgViewState *view_state = cg_navigation_edit (get_models (self)->navigation);

  cg_view_state_set_metric (view_state, g_variant_get_string (name, NULL));
  cg_navigation_go (get_models (self)->navigation, view_state);
}

static void
set_side (GSimpleAction *action, GVariant *name, gpointer self)
{
  CgViewState *view_state = cg_navigation_edit (get_models (self)->navigation);

  for (CgSide side = CG_AFTER; side <= CG_NET; side++)
    if (g_str_equal (g_variant_get_string (name, NULL), side_names[side]))
      view_state->query->side = side;
  cg_navigation_go (get_models (self)->navigation, view_state);
}

static void
set_switch (GSimpleAction *action, GVariant *value, gpointer self)
{
  CgViewState *view_state = cg_navigation_edit (get_models (self)->navigation);

  for (guint i = 0; i < G_N_ELEMENTS (switches); i++)
    if (g_str_equal (g_action_get_name (G_ACTION (action)), switches[i].action))
      G_STRUCT_MEMBER (gboolean, view_state->query, switches[i].offset) =
          g_variant_get_boolean (value);
  cg_navigation_go (get_models (self)->navigation, view_state);
}

static void
add_function_filter (CgQuery *query, CgFilterKind kind, const CgModels *models, CgFunctionId id,
                     gboolean is_for_module)
{
  g_autoptr (CgFunctionKey) function =
      cg_profile_set_dup_key (cg_document_get_profile_set (models->document), id);

  if (is_for_module && function->module != NULL)
    cg_query_add_filter (query, kind, CG_MATCH_MODULE, function->module);
  else
    cg_query_add_function_filter (query, kind, function);
}

/* A stack must pass every Focus filter, so Focus takes only the row that the menu is for. The
 * others take all selected rows. */
static void
add_filter (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  CgModels *models = get_models (self);
  CgFunctionId selected = cg_navigation_get_selection (models->navigation)->function;
  const CgRowSum *sum = cg_navigation_get_sum (models->navigation);
  const char *verb = g_variant_get_string (parameter, NULL);
  CgFilterKind kind = g_str_equal (verb, "focus")     ? CG_FILTER_FOCUS
                      : g_str_equal (verb, "exclude") ? CG_FILTER_EXCLUDE
                                                      : CG_FILTER_HIDE;
  CgIds functions = { &selected, 1 };
  CgViewState *view_state;

  if (selected == CG_NONE)
    return;
  if (kind != CG_FILTER_FOCUS && sum != NULL
      && cg_document_is_about (models->document, sum->aggregate)
      && cg_row_sum_holds (sum, selected))
    functions = sum->functions;
  if (functions.len > MAX_FILTERED_ROWS)
    {
      cg_document_tell (models->document, _ ("At most %d functions can be filtered at once"),
                        MAX_FILTERED_ROWS);
      return;
    }
  view_state = cg_navigation_edit (models->navigation);
  for (gsize i = 0; i < functions.len; i++)
    add_function_filter (view_state->query, kind, models, functions.data[i],
                         g_str_has_suffix (g_action_get_name (G_ACTION (action)), "module"));
  if (kind != CG_FILTER_FOCUS)
    cg_view_state_select (view_state, CG_NONE);
  cg_navigation_go (models->navigation, view_state);
}

static void
remove_filter (GSimpleAction *action, GVariant *index, gpointer self)
{
  CgViewState *view_state = cg_navigation_edit (get_models (self)->navigation);

  if (g_variant_get_uint32 (index) < view_state->query->filters->len)
    g_array_remove_index (view_state->query->filters, g_variant_get_uint32 (index));
  cg_navigation_go (get_models (self)->navigation, view_state);
}

/* Unlike Clear Filters, this keeps the range and the switches, which have chips of their own. */
static void
remove_listed_filters (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  CgViewState *view_state = cg_navigation_edit (get_models (self)->navigation);

  g_array_set_size (view_state->query->filters, 0);
  cg_navigation_go (get_models (self)->navigation, view_state);
}

static void
clear_filters (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  CgViewState *view_state = cg_navigation_edit (get_models (self)->navigation);

  cg_query_clear_filters (view_state->query);
  cg_navigation_go (get_models (self)->navigation, view_state);
}

static void
clear_range (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cg_navigation_set_range (get_models (self)->navigation, CG_WHOLE_RANGE);
}

static void
clear_blocks (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  CgViewState *view_state = cg_navigation_edit (get_models (self)->navigation);

  view_state->query->blocks = CG_ALL_BLOCKS;
  cg_navigation_go (get_models (self)->navigation, view_state);
}

static void
set_hides_idle (GSimpleAction *action, GVariant *value, gpointer self)
{
  g_settings_set_value (cg_settings_get (), "hide-idle", value);
}

static void
set_by_detail (GSimpleAction *action, GVariant *value, gpointer self)
{
  cg_navigation_set_by_detail (get_models (self)->navigation, g_variant_get_boolean (value));
}

/* These filters are in the menu only for a profile that they apply to. */
static void
update_special_filters (CgWindow *self, gboolean is_ready)
{
  const CgDocument *document = self->models->document;
  const CgAggregate *aggregate = cg_document_get_aggregate (document);
  const CgProfile *profile = is_ready ? aggregate->sides[0].profile : NULL;

  cg_window_enable_actions (self, is_ready && aggregate->profile_set->survey.idle_functions.len > 0,
                            CG_NAMES ("hide-idle"));
  cg_window_enable_actions (self, is_ready && cg_blocks_have_sizes (profile),
                            CG_NAMES ("filter-blocks", "clear-blocks"));
  cg_window_enable_actions (
      self,
      is_ready && !cg_range_is_whole (cg_navigation_get_range (self->models->navigation))
          && cg_profile_find_role (profile, CG_ROLE_LEAKED_BYTES) != CG_NONE,
      CG_NAMES ("still-held"));
  cg_window_enable_actions (
      self, is_ready && profile->has_call_details && cg_document_can_read_all_again (document),
      CG_NAMES ("by-detail"));
  cg_window_set_action_state (
      self, "hide-idle",
      g_variant_new_boolean (cg_navigation_get_query (self->models->navigation)->hides_idle));
  cg_window_set_action_state (
      self, "by-detail", g_variant_new_boolean (cg_document_get_sources (document)->is_by_detail));
}

void
cg_window_query_update (CgWindow *self)
{
  const CgModels *models = self->models;
  const CgAggregate *aggregate = cg_document_get_aggregate (models->document);
  const CgQuery *query = cg_navigation_get_query (models->navigation);
  gboolean is_ready = cg_document_get_status (models->document) == CG_STATUS_READY;

  cg_window_enable_actions (
      self, is_ready,
      CG_NAMES ("show", "show-in", "tab", "metric", "side", "normalize", "remove-filter",
                "remove-listed-filters", "clear-filters", "clear-range", "search", "find", "zoom",
                "choose-metric", "new-formula", "export", "save", "report", "add-note", "edit-note",
                "show-note", "copy-name", "copy-stack", "copy-suppression", "open-in-editor",
                "show-call", "show-cycle"));
  cg_window_enable_actions (self, is_ready,
                            CG_NAMES ("hide-system", "merge-inlined", "collapse-recursion",
                                      "filter-function", "filter-module", "treat-as-mine",
                                      "treat-as-system"));
  update_special_filters (self, is_ready);
  cg_window_enable_actions (self, is_ready && cg_profile_has_times (aggregate->sides[0].profile),
                            CG_NAMES ("edit-range"));
  cg_window_enable_actions (self, is_ready && cg_timeline_is_possible (aggregate),
                            CG_NAMES ("timeline"));

  cg_window_set_action_state (
      self, "show",
      g_variant_new_string (cg_page_get_name (cg_navigation_get_page (models->navigation))));
  cg_window_set_action_state (self, "side", g_variant_new_string (side_names[query->side]));
  for (guint i = 0; i < G_N_ELEMENTS (switches); i++)
    cg_window_set_action_state (
        self, switches[i].action,
        g_variant_new_boolean (G_STRUCT_MEMBER (gboolean, query, switches[i].offset)));
}

void
cg_window_query_init (CgWindow *self)
{
  static const GActionEntry actions[] = {
    { "show", show, "s", "'summary'" },
    { "show-in", show, "s" },
    { "tab", show_tab, "i" },
    { "back", travel },
    { "forward", travel },
    { "metric", set_metric, "s" },
    { "side", set_side, "s", "'difference'" },
    { "filter-function", add_filter, "s" },
    { "filter-module", add_filter, "s" },
    { "remove-filter", remove_filter, "u" },
    { "remove-listed-filters", remove_listed_filters },
    { "clear-filters", clear_filters },
    { "clear-range", clear_range },
    { "clear-blocks", clear_blocks },
    { "hide-idle", NULL, NULL, "true", set_hides_idle },
    { "by-detail", NULL, NULL, "true", set_by_detail },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  for (guint i = 0; i < G_N_ELEMENTS (switches); i++)
    g_action_map_add_action_entries (
        G_ACTION_MAP (self), &(GActionEntry){ switches[i].action, NULL, NULL, "false", set_switch },
        1, self);
  g_object_bind_property (self->models->navigation, "can-go-back",
                          g_action_map_lookup_action (G_ACTION_MAP (self), "back"), "enabled",
                          G_BINDING_SYNC_CREATE);
  g_object_bind_property (self->models->navigation, "can-go-forward",
                          g_action_map_lookup_action (G_ACTION_MAP (self), "forward"), "enabled",
                          G_BINDING_SYNC_CREATE);
}
