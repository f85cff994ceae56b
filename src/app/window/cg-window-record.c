/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/dialogs/cg-record-dialog.h"
#include "app/dialogs/cg-recording-dialog.h"
#include "app/state/cg-excerpt.h"
#include "app/state/cg-recordings.h"
#include "app/window/cg-window-private.h"

static void
show_earlier (CgWindow *self)
{
  g_autoptr (GPtrArray) paths = cg_recordings_list ();

  g_menu_remove_all (self->recordings_menu);
  for (guint i = 0; i < MIN (paths->len, CG_MAX_RECORDINGS); i++)
    {
      g_autofree char *name = g_filename_display_basename (paths->pdata[i]);
      g_autofree char *label = NULL;
      g_autoptr (GMenuItem) item = NULL;

      *strrchr (name, '.') = '\0';
      label = cg_excerpt_for_menu (name);
      item = g_menu_item_new (label, NULL);
      g_menu_item_set_action_and_target (item, "win.open-recording", "^ay", paths->pdata[i]);
      g_menu_append_item (self->recordings_menu, item);
    }
  if (paths->len == 0)
    g_menu_append (self->recordings_menu, C_ ("recordings", "None"), "win.none");
}

static void
order_free (gpointer order)
{
  cg_recording_order_clear (order);
  g_free (order);
}

static void
remember_order (CgWindow *self, const char *path)
{
  CgRecordingOrder order = cg_recording_order_copy (&self->order);

  g_hash_table_insert (self->orders, g_strdup (path), g_memdup2 (&order, sizeof order));
}

/* If the recording on screen was made in this window, it is the one to repeat and to compare with.
 */
static void
return_to_shown_order (CgWindow *self)
{
  GStrv paths = cg_document_get_sources (self->models->document)->paths[CG_AFTER];
  const CgRecordingOrder *order =
      paths != NULL && paths[1] == NULL ? g_hash_table_lookup (self->orders, paths[0]) : NULL;

  if (order == NULL)
    return;
  cg_recording_order_clear (&self->order);
  self->order = cg_recording_order_copy (order);
  g_free (self->previous_recording);
  self->previous_recording = g_strdup (paths[0]);
}

/* A recording of two programs is a comparison already. */
static void
on_recorded (GtkWindow *window, const char *path)
{
  CgWindow *self = CG_WINDOW (window);
  g_autofree char *previous = g_steal_pointer (&self->previous_recording);
  const CgSources *open = cg_document_get_sources (self->models->document);
  gboolean continues = previous != NULL && open->paths[CG_AFTER] != NULL
                       && g_str_equal (open->paths[CG_AFTER][0], previous);
  gboolean compares = previous != NULL && self->order.base_arguments == NULL
                      && g_file_test (previous, G_FILE_TEST_EXISTS);

  self->previous_recording = g_strdup (path);
  remember_order (self, path);
  if (continues)
    cg_notebook_hand_on (self->models->notebook, path);
  cg_navigation_open (
      self->models->navigation,
      &(CgSources){ { (GStrv) CG_NAMES (path), compares ? (GStrv) CG_NAMES (previous) : NULL } },
      FALSE);
}

static void
start (GtkWindow *window, const CgRecordingOrder *order)
{
  CgWindow *self = CG_WINDOW (window);

  cg_recording_order_clear (&self->order);
  self->order = cg_recording_order_copy (order);
  g_clear_pointer (&self->previous_recording, g_free);
  cg_recording_dialog_run (window, &self->order, on_recorded);
}

static void
record (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cg_record_dialog_show (self, &CG_WINDOW (self)->order, start);
}

/* This repeats only what the user has asked for in this window. The command in a profile is never
 * run. */
static void
record_again (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  return_to_shown_order (self);
  if (CG_WINDOW (self)->order.recipe != NULL)
    cg_recording_dialog_run (self, &CG_WINDOW (self)->order, on_recorded);
  else
    record (action, parameter, self);
}

/* With a recording open, an earlier one of the same program and question becomes its base. */
static void
open_recording (GSimpleAction *action, GVariant *target, gpointer data)
{
  CgWindow *self = data;
  GStrv open = cg_document_get_sources (self->models->document)->paths[CG_AFTER];
  const char *const *chosen = CG_NAMES (g_variant_get_bytestring (target));

  if (cg_document_get_status (self->models->document) == CG_STATUS_READY && open[1] == NULL
      && cg_recordings_are_alike (open[0], chosen[0]) && cg_window_is_older ((GStrv) chosen, open))
    cg_navigation_open (self->models->navigation, &(CgSources){ { open, (GStrv) chosen } }, TRUE);
  else
    cg_window_open (self, chosen, NULL);
}

static void
on_menu_opened (CgWindow *self)
{
  if (gtk_widget_get_visible (GTK_WIDGET (gtk_menu_button_get_popover (self->menu_button))))
    show_earlier (self);
}

void
cg_window_record_init (CgWindow *self)
{
  static const GActionEntry actions[] = {
    { "record", record },
    { "record-again", record_again },
    { "open-recording", open_recording, "ay" },
  };

  self->orders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, order_free);
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_signal_connect_object (gtk_menu_button_get_popover (self->menu_button), "notify::visible",
                           G_CALLBACK (on_menu_opened), self, G_CONNECT_SWAPPED);
}
