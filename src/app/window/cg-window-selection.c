/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/window/cg-editor.h"
#include "app/window/cg-window-private.h"
#include "base/cg-escape.h"

static void
copy (CgWindow *self, const char *text, const char *message)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
  cg_state_tell (self->state, "%s", message);
}

static void
copy_text (GSimpleAction *action, GVariant *text, gpointer self)
{
  copy (self, g_variant_get_string (text, NULL), _ ("Copied"));
}

static void
copy_name (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const CgState *state = CG_WINDOW (self)->state;
  g_autofree char *name = NULL;

  if (state->view_state->selection.function == CG_NONE)
    return;
  name = cg_escape_controls_dup (
      cg_aggregate_get_function (state->aggregate, state->view_state->selection.function)->name);
  copy (self, name, _ ("Copied the name"));
}

static void
copy_stack (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const CgState *state = CG_WINDOW (self)->state;
  g_autoptr (GString) text = g_string_new (NULL);

  if (state->details == NULL)
    return;
  for (gsize depth = state->details->stack.len; depth-- > 0;)
    {
      cg_escape_controls (
          text,
          cg_aggregate_get_function (state->aggregate, state->details->stack.data[depth])->name);
      g_string_append_c (text, '\n');
    }
  copy (self, text->str, _ ("Copied the stack"));
}

static void
copy_suppression (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const CgState *state = CG_WINDOW (self)->state;
  g_autoptr (GString) rule = g_string_new ("leak:^");
  const CgFunctionInfo *function;
  const char *name;

  if (state->view_state->selection.function == CG_NONE)
    return;
  function = cg_aggregate_get_function (state->aggregate, state->view_state->selection.function);
  /* Code without a name can only be matched by its module. */
  name =
      (function->flags & CG_FUNCTION_PLACEHOLDER) && function->module != NULL
          ? function->module
          : cg_profile_set_get_spelling (state->profile_set, state->view_state->selection.function);
  /* A name with the pattern's own signs in it matches only as a whole, without anchors. */
  if (strpbrk (name, "$*") != NULL)
    g_string_truncate (rule, strlen ("leak:"));
  cg_escape_controls (rule, name);
  copy (self, g_string_append (rule, strpbrk (name, "$*") != NULL ? "" : "$")->str,
        _ ("Copied the suppression"));
}

static void
show_call (GSimpleAction *action, GVariant *which, gpointer self)
{
  CgState *state = CG_WINDOW (self)->state;
  const CgCallStats *stats =
      state->details != NULL && state->details->row != CG_NONE
          ? cg_row_set_get_stats (state->details->rows, state->details->row, CG_AFTER)
          : NULL;
  CgCallPlace place;
  CgViewState *view_state;

  if (stats == NULL)
    return;
  place = g_str_equal (g_variant_get_string (which, NULL), "longest") ? stats->longest
                                                                      : stats->shortest;
  /* The same call may be asked for again, after the chart has been moved. */
  state->view_state->call_track = CG_NONE;
  view_state = cg_state_edit (state);
  view_state->page = CG_PAGE_FLAME_CHART;
  view_state->call_track = place.track;
  view_state->call_time = place.start;
  cg_state_go (state, view_state);
}

static void
show_cycle (GSimpleAction *action, GVariant *member, gpointer self)
{
  CgState *state = CG_WINDOW (self)->state;
  CgViewState *view_state;

  if (g_variant_get_uint32 (member) >= state->profile_set->functions.len)
    return;
  view_state = cg_state_edit (state);
  cg_view_state_select (view_state, g_variant_get_uint32 (member));
  view_state->selection.is_cycle = TRUE;
  view_state->page = CG_PAGE_CALLS;
  cg_state_go (state, view_state);
}

static void
open_in_editor (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cg_editor_open (&CG_WINDOW (self)->editor_job, CG_WINDOW (self)->state);
}

void
cg_window_selection_init (CgWindow *self)
{
  static const GActionEntry actions[] = {
    { "copy-text", copy_text, "s" },      { "copy-name", copy_name },
    { "copy-stack", copy_stack },         { "copy-suppression", copy_suppression },
    { "show-call", show_call, "s" },      { "show-cycle", show_cycle, "u" },
    { "open-in-editor", open_in_editor },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}
