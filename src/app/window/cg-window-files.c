/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-excerpt.h"
#include "app/state/cg-installation.h"
#include "app/state/cg-recent.h"
#include "app/state/cg-settings.h"
#include "app/widgets/cg-chooser.h"
#include "app/window/cg-window-private.h"
#include "base/io/cg-file-time.h"

#include <glib/gstdio.h>

void
cg_window_open (CgWindow *self, const char *const *paths, const char *const *base_paths)
{
  cg_navigation_open (self->models->navigation,
                      &(CgSources){ { (GStrv) paths, (GStrv) base_paths } }, FALSE);
}

static void
on_chosen (GtkWidget *window, GStrv paths, gpointer base_paths)
{
  cg_window_ask_and_open (CG_WINDOW (window), &(CgSources){ { paths, base_paths } }, FALSE);
}

static void
open_files (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cg_chooser_run (self, &(CgChooser){ _ ("Open Profile"), GTK_FILE_CHOOSER_ACTION_OPEN, TRUE,
                                      .chosen = on_chosen });
}

static void
open_folder (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cg_chooser_run (self, &(CgChooser){ _ ("Open Trace Folder"),
                                      GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, .chosen = on_chosen });
}

static void
open_recent (GSimpleAction *action, GVariant *uri, gpointer self)
{
  g_autofree char *path = g_filename_from_uri (g_variant_get_string (uri, NULL), NULL, NULL);

  if (path != NULL)
    cg_window_open (self, CG_NAMES (path), NULL);
}

static void
open_recent_comparison (GSimpleAction *action, GVariant *target, gpointer self)
{
  g_auto (CgSources) sources = cg_recent_get_comparison (target);

  if (sources.paths[CG_AFTER] != NULL)
    cg_navigation_open (CG_WINDOW (self)->models->navigation, &sources, FALSE);
}

static void
clear_recent (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cg_recent_clear ();
}

static void
open_example (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *before = cg_installation_find_data ("examples/wordcount-before.zst");
  g_autofree char *after = cg_installation_find_data ("examples/wordcount-after.zst");

  cg_window_open (self, CG_NAMES (after), CG_NAMES (before));
}

/* Changing what is open. Each of these keeps page, selection and filters. */

/* Returns the sources of the open profile without its base. They borrow from the document. */
static CgSources
borrow_after (const CgWindow *self)
{
  const CgSources *open = cg_document_get_sources (self->models->document);

  return (CgSources){ { open->paths[CG_AFTER] }, { open->profiles[CG_AFTER] } };
}

/* Returns when the last of the files was written, in microseconds, or 0 if that is unknown. */
static gint64
get_time_written (GStrv paths)
{
  gint64 latest = 0;
  GStatBuf info;

  for (; *paths != NULL; paths++)
    if (!g_str_equal (*paths, "-") && g_stat (*paths, &info) == 0)
      latest = MAX (latest, cg_file_time (&info));
  return latest;
}

gboolean
cg_window_is_older (GStrv paths, GStrv others)
{
  gint64 time = get_time_written (paths);

  return time > 0 && time < get_time_written (others);
}

/* The older side is the base, whichever was opened first: otherwise a fix would read as a
 * regression. */
static void
on_other_chosen (GtkWidget *window, GStrv paths, gpointer unused)
{
  CgModels *models = CG_WINDOW (window)->models;
  const CgSources *old = cg_document_get_sources (models->document);
  GStrv open = old->paths[CG_AFTER];
  CgSide side;
  CgSources sources = { 0 };

  if (cg_document_get_profile_set (models->document) == NULL)
    return;
  /* If the same files are chosen, the open profile is what they held earlier. */
  side = g_strv_equal ((const char *const *) open, (const char *const *) paths)
                 || cg_window_is_older (open, paths)
             ? CG_BEFORE
             : CG_AFTER;
  sources.paths[side] = open;
  sources.profiles[side] = old->profiles[CG_AFTER];
  sources.paths[side == CG_BEFORE ? CG_AFTER : CG_BEFORE] = paths;
  cg_window_ask_and_open (CG_WINDOW (window), &sources, TRUE);
}

static void
on_first_chosen (GtkWidget *window, GStrv paths, gpointer unused)
{
  cg_chooser_run (window, &(CgChooser){ _ ("Compare: Choose the Profile After"),
                                        GTK_FILE_CHOOSER_ACTION_OPEN, TRUE, .beside = paths[0],
                                        .chosen = on_chosen, g_strdupv (paths),
                                        (GDestroyNotify) g_strfreev });
}

static void
compare (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  CgWindow *self = data;

  if (cg_document_get_status (self->models->document) == CG_STATUS_READY)
    cg_chooser_run (
        data, &(CgChooser){
                  _ ("Compare With"), GTK_FILE_CHOOSER_ACTION_OPEN, TRUE,
                  .beside = cg_document_get_sources (self->models->document)->paths[CG_AFTER][0],
                  .chosen = on_other_chosen });
  else
    cg_chooser_run (data,
                    &(CgChooser){ _ ("Compare: Choose the Profile Before"),
                                  GTK_FILE_CHOOSER_ACTION_OPEN, TRUE, .chosen = on_first_chosen });
}

static void
compare_with_previous (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const CgSources *old = cg_document_get_sources (CG_WINDOW (data)->models->document);

  cg_navigation_open (CG_WINDOW (data)->models->navigation,
                      &(CgSources){ { old->paths[CG_AFTER], old->paths[CG_AFTER] },
                                    { NULL, old->profiles[CG_AFTER] } },
                      TRUE);
}

static void
compare_ranges (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  CgSources sources = borrow_after (self);

  sources.compares_with_itself = TRUE;
  cg_navigation_open (CG_WINDOW (self)->models->navigation, &sources, TRUE);
}

static void
close_comparison (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  CgSources sources = borrow_after (self);

  cg_navigation_open (CG_WINDOW (self)->models->navigation, &sources, TRUE);
}

static void
reload (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  cg_navigation_reload (CG_WINDOW (data)->models->navigation);
}

static void
on_binaries_chosen (GtkWidget *window, GStrv paths, gpointer unused)
{
  CgModels *models = CG_WINDOW (window)->models;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) folders = NULL;
  CgSources sources;

  if (!cg_document_can_reload (models->document))
    return;
  sources = cg_document_plan_reload (models->document);
  g_strv_builder_addv (builder, (const char **) paths);
  if (sources.binaries.folders != NULL)
    g_strv_builder_addv (builder, (const char **) sources.binaries.folders);
  sources.binaries.folders = folders = g_strv_builder_end (builder);
  cg_navigation_open (models->navigation, &sources, TRUE);
}

/* The files are read again, since a binary is needed to unwind stacks as well as to name them. */
static void
locate_binaries (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cg_chooser_run (self, &(CgChooser){ _ ("Choose the Folder With the Missing Binaries"),
                                      GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                                      .chosen = on_binaries_chosen });
}

static gboolean
lacks_binaries (const CgProfileSet *profile_set)
{
  const CgProfile *before = profile_set->profiles[CG_BEFORE];

  return profile_set->profiles[CG_AFTER]->missing_binaries.len > 0
         || (before != NULL && before->missing_binaries.len > 0);
}

static void
pair_modules (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  CgModels *models = CG_WINDOW (data)->models;
  g_auto (GStrv) renames =
      cg_profile_set_list_renames (cg_document_get_profile_set (models->document), FALSE, TRUE);
  CgSources sources = *cg_document_get_sources (models->document);

  sources.renames = renames;
  cg_navigation_open (models->navigation, &sources, TRUE);
}

static void
swap (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  CgModels *models = CG_WINDOW (data)->models;
  const CgSources *old = cg_document_get_sources (models->document);
  g_auto (GStrv) renames = old->renames != NULL ? cg_profile_set_list_renames (
                               cg_document_get_profile_set (models->document), TRUE, FALSE)
                                                : NULL;
  CgViewState *view_state;

  if (!old->compares_with_itself)
    {
      cg_navigation_open (models->navigation,
                          &(CgSources){ { old->paths[CG_BEFORE], old->paths[CG_AFTER] },
                                        { old->profiles[CG_BEFORE], old->profiles[CG_AFTER] },
                                        renames },
                          TRUE);
      return;
    }
  view_state = cg_navigation_edit (models->navigation);
  view_state->query->ranges[CG_AFTER] =
      cg_navigation_get_query (models->navigation)->ranges[CG_BEFORE];
  view_state->query->ranges[CG_BEFORE] =
      cg_navigation_get_query (models->navigation)->ranges[CG_AFTER];
  view_state->query->snapshots[CG_AFTER] =
      cg_navigation_get_query (models->navigation)->snapshots[CG_BEFORE];
  view_state->query->snapshots[CG_BEFORE] =
      cg_navigation_get_query (models->navigation)->snapshots[CG_AFTER];
  cg_navigation_go (models->navigation, view_state);
}

static void
cancel (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cg_document_cancel (CG_WINDOW (self)->models->document);
}

/* The menu is refilled and not replaced, since one of its own items may have caused this call. */
static void
show_recent_files (CgWindow *self)
{
  g_autoptr (GPtrArray) recent = cg_recent_list ();
  g_autoptr (GMenu) files = g_menu_new ();
  GMenu *menu = G_MENU (adw_split_button_get_menu_model (self->open_button));

  for (guint i = 0; i < recent->len; i++)
    {
      const CgRecent *entry = recent->pdata[i];
      g_autofree char *label = cg_excerpt_for_menu (entry->title);
      g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

      g_menu_item_set_action_and_target_value (item, entry->action, entry->target);
      g_menu_append_item (files, item);
    }
  if (recent->len > 0)
    g_menu_append (files, _ ("_Clear Recent Files"), "win.clear-recent");
  g_menu_remove (menu, 0);
  g_menu_prepend_section (menu, NULL, G_MENU_MODEL (files));
}

static void
make_open_menu (CgWindow *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) recent = g_menu_new ();
  g_autoptr (GMenu) others = g_menu_new ();

  g_menu_append (others, _ ("Open _Folder…"), "win.open-folder");
  g_menu_append (others, _ ("Open _Example"), "win.open-example");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (recent));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (others));
  adw_split_button_set_menu_model (self->open_button, G_MENU_MODEL (menu));
}

void
cg_window_files_update (CgWindow *self)
{
  const CgModels *models = self->models;
  gboolean is_ready = cg_document_get_status (models->document) == CG_STATUS_READY;
  gboolean compares =
      is_ready && cg_sources_is_comparison (cg_document_get_sources (models->document));

  cg_window_enable_actions (self, cg_document_can_reload (models->document), CG_NAMES ("reload"));
  cg_window_enable_actions (self, is_ready && cg_document_can_reload (models->document),
                            CG_NAMES ("compare-with-previous"));
  cg_window_enable_actions (self,
                            is_ready && cg_document_can_reload (models->document)
                                && lacks_binaries (cg_document_get_profile_set (models->document)),
                            CG_NAMES ("locate-binaries"));
  cg_window_enable_actions (self, compares, CG_NAMES ("swap", "close-comparison"));
  cg_window_enable_actions (
      self,
      compares && cg_document_get_profile_set (models->document)->likely_rename.before != NULL,
      CG_NAMES ("pair-modules"));
  cg_window_enable_actions (
      self,
      is_ready && !compares && !cg_range_is_whole (cg_navigation_get_range (models->navigation)),
      CG_NAMES ("compare-ranges"));
}

void
cg_window_files_init (CgWindow *self)
{
  static const GActionEntry actions[] = {
    { "open", open_files },
    { "open-folder", open_folder },
    { "open-recent", open_recent, "s" },
    { "open-recent-comparison", open_recent_comparison, CG_RECENT_COMPARISON_TYPE },
    { "clear-recent", clear_recent },
    { "open-example", open_example },
    { "compare", compare },
    { "compare-with-previous", compare_with_previous },
    { "compare-ranges", compare_ranges },
    { "close-comparison", close_comparison },
    { "reload", reload },
    { "locate-binaries", locate_binaries },
    { "pair-modules", pair_modules },
    { "swap", swap },
    { "cancel", cancel },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  cg_recent_migrate ();
  make_open_menu (self);
  g_signal_connect_object (cg_settings_get (), "changed::recent-files",
                           G_CALLBACK (show_recent_files), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (cg_settings_get (), "changed::recent-comparisons",
                           G_CALLBACK (show_recent_files), self, G_CONNECT_SWAPPED);
  show_recent_files (self);
}
