/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/profile-set/cg-system-code.h"
#include "app/state/cg-settings.h"
#include "app/window/cg-editor.h"
#include "app/window/cg-window-private.h"
#include "base/cg-escape.h"

static void
copy (CgWindow *self, const char *text, const char *message)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
  cg_document_tell (self->models->document, "%s", message);
}

static void
copy_text (GSimpleAction *action, GVariant *text, gpointer self)
{
  copy (self, g_variant_get_string (text, NULL), _ ("Copied"));
}

static void
copy_name (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const CgModels *models = CG_WINDOW (self)->models;
  CgFunctionId selected = cg_navigation_get_selection (models->navigation)->function;
  g_autofree char *name = NULL;

  if (selected == CG_NONE)
    return;
  name = cg_escape_controls_dup (
      cg_aggregate_get_function (cg_document_get_aggregate (models->document), selected)->name);
  copy (self, name, _ ("Copied the name"));
}

static void
copy_stack (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const CgModels *models = CG_WINDOW (self)->models;
  const CgDetails *details = cg_navigation_get_details (models->navigation);
  g_autoptr (GString) text = g_string_new (NULL);

  if (details == NULL)
    return;
  for (gsize depth = details->stack.len; depth-- > 0;)
    {
      cg_escape_controls (text,
                          cg_aggregate_get_function (cg_document_get_aggregate (models->document),
                                                     details->stack.data[depth])
                              ->name);
      if (details->stack_lines[depth].file != NULL && details->stack_lines[depth].line > 0)
        {
          cg_escape_controls (g_string_append (text, "  "), details->stack_lines[depth].file);
          g_string_append_printf (text, ":%u", details->stack_lines[depth].line);
        }
      g_string_append_c (text, '\n');
    }
  copy (self, text->str, _ ("Copied the stack"));
}

static void
copy_suppression (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const CgModels *models = CG_WINDOW (self)->models;
  CgFunctionId selected = cg_navigation_get_selection (models->navigation)->function;
  g_autoptr (GString) rule = g_string_new ("leak:^");
  const CgFunctionInfo *function;
  const char *name;

  if (selected == CG_NONE)
    return;
  function = cg_aggregate_get_function (cg_document_get_aggregate (models->document), selected);
  /* Code without a name can only be matched by its module. */
  name =
      (function->flags & CG_FUNCTION_PLACEHOLDER) && function->module != NULL
          ? function->module
          : cg_profile_set_get_spelling (cg_document_get_profile_set (models->document), selected);
  /* A name that holds "$" or "*" would be read as a pattern. It is written without anchors, because
   * a rule also matches a name that equals it exactly. */
  if (strpbrk (name, "$*") != NULL)
    g_string_truncate (rule, strlen ("leak:"));
  cg_escape_controls (rule, name);
  copy (self, g_string_append (rule, strpbrk (name, "$*") != NULL ? "" : "$")->str,
        _ ("Copied the suppression"));
}

static void
show_call (GSimpleAction *action, GVariant *which, gpointer self)
{
  CgModels *models = CG_WINDOW (self)->models;
  const CgDetails *details = cg_navigation_get_details (models->navigation);
  const CgCallStats *stats = details != NULL && details->row != CG_NONE
                                 ? cg_row_set_get_stats (details->rows, details->row, CG_AFTER)
                                 : NULL;
  CgCallPlace place;
  CgViewState *view_state;

  if (stats == NULL)
    return;
  place = g_str_equal (g_variant_get_string (which, NULL), "longest") ? stats->longest
                                                                      : stats->shortest;
  /* The call is cleared first, so that asking for the same one again counts as a change and brings
   * the chart back to it. */
  view_state = cg_navigation_edit (models->navigation);
  view_state->call_track = CG_NONE;
  cg_navigation_shift (models->navigation, view_state);
  view_state = cg_navigation_edit (models->navigation);
  view_state->page = CG_PAGE_FLAME_CHART;
  view_state->call_track = place.track;
  view_state->call_time = place.start;
  cg_navigation_go (models->navigation, view_state);
}

static void
show_cycle (GSimpleAction *action, GVariant *member, gpointer self)
{
  CgModels *models = CG_WINDOW (self)->models;
  CgViewState *view_state;

  if (g_variant_get_uint32 (member)
      >= cg_document_get_profile_set (models->document)->functions.len)
    return;
  view_state = cg_navigation_edit (models->navigation);
  cg_view_state_select (view_state, g_variant_get_uint32 (member));
  view_state->selection.is_cycle = TRUE;
  view_state->page = CG_PAGE_CALLS;
  cg_navigation_go (models->navigation, view_state);
}

static void
correct_code (GSimpleAction *action, GVariant *scope, gpointer self)
{
  CgModels *models = CG_WINDOW (self)->models;
  CgFunctionId selected = cg_navigation_get_selection (models->navigation)->function;
  gboolean is_mine = g_str_has_suffix (g_action_get_name (G_ACTION (action)), "mine");
  g_auto (GStrv) corrections = NULL;
  const CgFunctionInfo *function;

  if (selected == CG_NONE)
    return;
  function = cg_aggregate_get_function (cg_document_get_aggregate (models->document), selected);
  corrections = cg_system_code_correct (
      cg_navigation_get_query (models->navigation)->code_corrections, function,
      function->module != NULL && g_str_equal (g_variant_get_string (scope, NULL), "module"),
      is_mine);
  g_settings_set_strv (cg_settings_get (), "code-corrections", (const char *const *) corrections);
  cg_document_tell (models->document, "%s",
                    is_mine ? _ ("It now counts as your code")
                            : _ ("It now counts as system code"));
}

static void
open_in_editor (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cg_editor_open (&CG_WINDOW (self)->editor_job, CG_WINDOW (self)->models);
}

void
cg_window_selection_init (CgWindow *self)
{
  static const GActionEntry actions[] = {
    { "copy-text", copy_text, "s" },
    { "copy-name", copy_name },
    { "copy-stack", copy_stack },
    { "copy-suppression", copy_suppression },
    { "show-call", show_call, "s" },
    { "show-cycle", show_cycle, "u" },
    { "open-in-editor", open_in_editor },
    { "treat-as-mine", correct_code, "s" },
    { "treat-as-system", correct_code, "s" },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}
