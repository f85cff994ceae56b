/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/dialogs/cg-dialogs.h"
#include "app/views/timeline/cg-timeline-drawing.h"
#include "app/window/bars/cg-filter-bar.h"
#include "app/window/bars/cg-search-bar.h"
#include "app/window/cg-window-private.h"

static void
search (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cg_search_bar_open (CG_WINDOW (self)->search_bar);
}

static void
find (GSimpleAction *action, GVariant *way, gpointer self)
{
  cg_view_command (GTK_WIDGET (CG_WINDOW (self)->pages),
                   g_str_equal (g_variant_get_string (way, NULL), "next")
                       ? CG_COMMAND_NEXT_HIT
                       : CG_COMMAND_PREVIOUS_HIT);
}

static void
zoom (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const char *way = g_variant_get_string (parameter, NULL);
  CgViewCommand command = g_str_equal (way, "in")    ? CG_COMMAND_ZOOM_IN
                          : g_str_equal (way, "out") ? CG_COMMAND_ZOOM_OUT
                                                     : CG_COMMAND_ZOOM_FIT;
  GtkWidget *timeline = CG_WINDOW (self)->timeline;

  /* The timeline zooms if it has the focus, or the page has nothing to zoom. */
  if (gtk_widget_get_focus_child (timeline) != NULL
      || !cg_view_command (GTK_WIDGET (CG_WINDOW (self)->pages), command))
    cg_view_command (timeline, command);
}

/* Escape cancels a load, or else closes the search, or else undoes a zoom. It never removes a
 * filter. */
static gboolean
escape (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  CgWindow *self = CG_WINDOW (widget);

  if (cg_document_get_status (self->models->document) == CG_STATUS_LOADING)
    cg_document_cancel (self->models->document);
  else if (!cg_search_bar_close (self->search_bar))
    return cg_view_command (GTK_WIDGET (self->pages), CG_COMMAND_ZOOM_FIT);
  return TRUE;
}

static void
choose_metric (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cg_filter_bar_open_metrics (CG_WINDOW (self)->filter_bar);
}

static void
set_sidebar (GSimpleAction *action, GVariant *value, gpointer data)
{
  CgWindow *self = data;

  self->wants_sidebar[self->is_narrow] = g_variant_get_boolean (value);
  cg_window_show_sidebar (self);
}

static void
toggle_timeline (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cg_window_open_timeline (self, gtk_paned_get_position (CG_WINDOW (self)->paned)
                                     < CG_TIMELINE_OPEN_HEIGHT);
}

static void
open_timeline (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  if (gtk_paned_get_position (CG_WINDOW (self)->paned) < CG_TIMELINE_OPEN_HEIGHT
      && gtk_widget_get_visible (CG_WINDOW (self)->timeline))
    cg_window_open_timeline (self, TRUE);
}

static const CgNote *
get_note (CgWindow *self, GVariant *index)
{
  const GPtrArray *notes = cg_notebook_get_notes (self->models->notebook);

  return g_variant_get_uint32 (index) < notes->len ? notes->pdata[g_variant_get_uint32 (index)]
                                                   : NULL;
}

static void
edit_note (GSimpleAction *action, GVariant *index, gpointer self)
{
  if (get_note (self, index) != NULL)
    cg_note_dialog_edit (self, get_note (self, index));
}

static void
show_note (GSimpleAction *action, GVariant *index, gpointer self)
{
  CgModels *models = CG_WINDOW (self)->models;
  const CgNote *note = get_note (self, index);
  CgFunctionId function = note != NULL && note->function != NULL ? cg_profile_set_find_function (
                              cg_document_get_profile_set (models->document), note->function)
                                                                 : CG_NONE;

  if (function != CG_NONE)
    cg_navigation_visit (models->navigation, function);
  else if (note != NULL && note->function == NULL)
    cg_navigation_set_range (models->navigation, (CgRange){ note->from, note->until });
  else
    cg_document_tell (models->document, _ ("That function is not in this profile"));
}

static void
show_export (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cg_export_dialog_show (self, GTK_WIDGET (CG_WINDOW (self)->pages));
}

static const struct
{
  const char *action;
  void (*show) (GtkWindow *parent);
} dialogs[] = {
  { "new-formula", cg_formula_dialog_show },
  { "edit-range", cg_range_dialog_show },
  { "filter-blocks", cg_blocks_dialog_show },
  { "save", cg_save_dialog_show },
  { "report", cg_report_dialog_show },
  { "add-note", cg_note_dialog_show },
  { "suppressions", cg_suppressions_dialog_show },
  { "preferences", cg_preferences_show },
  { "shortcuts", cg_shortcuts_show },
  { "help", cg_help_show },
  { "about", cg_about_show },
};

static void
show_dialog (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  for (guint i = 0; i < G_N_ELEMENTS (dialogs); i++)
    if (g_str_equal (g_action_get_name (G_ACTION (action)), dialogs[i].action))
      dialogs[i].show (self);
}

void
cg_window_commands_init (CgWindow *self)
{
  static const GActionEntry actions[] = {
    { "search", search },
    { "find", find, "s" },
    { "zoom", zoom, "s" },
    { "choose-metric", choose_metric },
    { "sidebar", NULL, NULL, "false", set_sidebar },
    { "timeline", toggle_timeline },
    { "open-timeline", open_timeline },
    { "export", show_export },
    { "edit-note", edit_note, "u" },
    { "show-note", show_note, "u" },
  };
  GtkEventController *keys = gtk_shortcut_controller_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  for (guint i = 0; i < G_N_ELEMENTS (dialogs); i++)
    g_action_map_add_action_entries (G_ACTION_MAP (self),
                                     &(GActionEntry){ dialogs[i].action, show_dialog }, 1, self);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_Escape, 0),
                        gtk_callback_action_new (escape, NULL, NULL)));
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}
