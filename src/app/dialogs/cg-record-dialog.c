/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/dialogs/cg-record-dialog.h"

#include "app/dialogs/cg-dialogs.h"
#include "app/widgets/cg-chooser.h"

static const char *const entries[] = { "program", "folder", "base", "process" };

static const char *
get_text (GtkWindow *dialog, const char *id)
{
  const char *text = gtk_editable_get_text (cg_dialog_get (dialog, id));

  return text + strspn (text, " \t");
}

/* No shell runs, so this is done here for the one place where it is expected. */
static char *
expand_home (const char *path)
{
  return g_str_equal (path, "~") || g_str_has_prefix (path, "~/")
             ? g_strconcat (g_get_home_dir (), path + 1, NULL)
             : g_strdup (path);
}

static gboolean
read_words (GtkWindow *dialog, const char *id, GStrv *words, GError **error)
{
  static const char *const operators[] = { "|", "||", "&",  "&&",   ";", "<",
                                           ">", ">>", "2>", "2>&1", NULL };
  const char *text = get_text (dialog, id);

  if (*text == '\0')
    return TRUE;
  if (!g_shell_parse_argv (text, NULL, words, NULL))
    return cg_fail (error, CG_ERROR_USAGE, _ ("A quote is not closed."));
  for (GStrv word = *words; *word != NULL; word++)
    {
      g_autofree char *typed = *word;
      g_autofree char *bare = g_strconcat (" ", typed, " ", NULL);

      *word = expand_home (typed);
      if (g_strv_contains (operators, typed) && strstr (text, bare) != NULL)
        return cg_fail (
            error, CG_ERROR_USAGE,
            _ ("No shell runs the command, so “%s” has no meaning. Put the command into a script."),
            typed);
    }
  return TRUE;
}

/* Returns FALSE without an error while there is no program. */
static gboolean
read_order (GtkWindow *dialog, CgRecordingOrder *order, GError **error)
{
  guint64 process = 0;

  order->recipe =
      &cg_recorder_recipes[adw_combo_row_get_selected (cg_dialog_get (dialog, "question"))];
  /* This comes first, so that nobody fills in the dialog in vain. */
  if (!cg_recorder_recipe_check_profiler (order->recipe, error))
    return FALSE;
  order->n_runs = gtk_spin_button_get_value_as_int (cg_dialog_get (dialog, "runs"));
  order->target.folder =
      expand_home (*get_text (dialog, "folder") != '\0' ? get_text (dialog, "folder") : "~");
  if (*get_text (dialog, "process") != '\0'
      && !g_ascii_string_to_unsigned (get_text (dialog, "process"), 10, 1, G_MAXINT, &process,
                                      NULL))
    return cg_fail (error, CG_ERROR_USAGE, _ ("A process ID is a number."));
  order->target.process = process;
  if (process != 0)
    return TRUE;
  return read_words (dialog, "program", &order->target.arguments, error)
         && read_words (dialog, "base", &order->base_arguments, error)
         && order->target.arguments != NULL;
}

static void
check (GtkWindow *dialog)
{
  g_auto (CgRecordingOrder) order = { NULL };
  g_autoptr (GError) error = NULL;
  g_autofree char *command =
      read_order (dialog, &order, &error) ? cg_recording_order_check (&order, &error) : NULL;
  g_autofree char *shown = g_utf8_make_valid (error != NULL ? error->message : command ?: "", -1);
  GtkWidget *status = cg_dialog_get (dialog, "status");

  gtk_label_set_text (GTK_LABEL (status), shown);
  gtk_widget_set_css_classes (
      status, error != NULL ? (const char *[]){ "error", NULL }
                            : (const char *[]){ "caption", "monospace", "dim-label", NULL });
  gtk_widget_set_sensitive (cg_dialog_get (dialog, "record"), command != NULL);
  gtk_widget_set_sensitive (cg_dialog_get (dialog, "program"), order.target.process == 0);
  gtk_widget_set_sensitive (cg_dialog_get (dialog, "base"), order.target.process == 0);
}

static void
on_record (GtkWindow *dialog)
{
  CgRecordFunc record = (CgRecordFunc) cg_dialog_get (dialog, "cg-record");
  GtkWindow *parent = gtk_window_get_transient_for (dialog);
  g_auto (CgRecordingOrder) order = { NULL };

  gtk_spin_button_update (cg_dialog_get (dialog, "runs"));
  if (!gtk_widget_get_sensitive (cg_dialog_get (dialog, "record"))
      || !read_order (dialog, &order, NULL))
    return;
  gtk_window_destroy (dialog);
  record (parent, &order);
}

static void
show_path (GtkWindow *dialog, const char *id, char *taken)
{
  g_autofree char *path = taken;
  g_autofree char *text = g_utf8_make_valid (path ?: "", -1);

  gtk_editable_set_text (cg_dialog_get (dialog, id), text);
}

static void
on_program_chosen (GtkWidget *dialog, GStrv paths, gpointer unused)
{
  show_path (GTK_WINDOW (dialog), "program", cg_arguments_quote ((char *[]){ paths[0], NULL }));
}

static void
on_folder_chosen (GtkWidget *dialog, GStrv paths, gpointer unused)
{
  show_path (GTK_WINDOW (dialog), "folder", g_strdup (paths[0]));
}

static void
choose_program (GtkWidget *dialog)
{
  cg_chooser_run (dialog, &(CgChooser){ _ ("Choose Program"), GTK_FILE_CHOOSER_ACTION_OPEN,
                                        .chosen = on_program_chosen });
}

static void
choose_folder (GtkWidget *dialog)
{
  cg_chooser_run (dialog, &(CgChooser){ _ ("Choose Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                                        .chosen = on_folder_chosen });
}

static void
show_order (GtkWindow *dialog, const CgRecordingOrder *order)
{
  g_autoptr (GtkStringList) questions = gtk_string_list_new (NULL);

  for (const CgRecorderRecipe *recipe = cg_recorder_recipes; recipe->name != NULL; recipe++)
    gtk_string_list_append (questions, _ (recipe->question));
  adw_combo_row_set_model (cg_dialog_get (dialog, "question"), G_LIST_MODEL (questions));
  show_path (dialog, "folder",
             order->recipe != NULL ? g_strdup (order->target.folder) : g_get_current_dir ());
  if (order->recipe == NULL)
    return;
  adw_combo_row_set_selected (cg_dialog_get (dialog, "question"),
                              order->recipe - cg_recorder_recipes);
  gtk_spin_button_set_value (cg_dialog_get (dialog, "runs"), order->n_runs);
  if (order->target.arguments != NULL)
    show_path (dialog, "program", cg_arguments_quote (order->target.arguments));
  else
    show_path (dialog, "process", g_strdup_printf ("%d", order->target.process));
  if (order->base_arguments != NULL)
    show_path (dialog, "base", cg_arguments_quote (order->base_arguments));
  adw_expander_row_set_expanded (cg_dialog_get (dialog, "more"),
                                 order->base_arguments != NULL || order->target.arguments == NULL);
}

static void
connect (GtkWindow *dialog, const char *id, const char *signal, GCallback callback)
{
  g_signal_connect_object (cg_dialog_get (dialog, id), signal, callback, dialog, G_CONNECT_SWAPPED);
}

void
cg_record_dialog_show (GtkWindow *parent, const CgRecordingOrder *previous, CgRecordFunc record)
{
  GtkWindow *dialog = cg_dialog_new (parent, "cg-record-dialog");

  g_object_set_data (G_OBJECT (dialog), "cg-record", record);
  gtk_spin_button_set_range (cg_dialog_get (dialog, "runs"), 1, CG_MAX_RECORDED_RUNS);
  gtk_spin_button_set_increments (cg_dialog_get (dialog, "runs"), 1, 5);
  show_order (dialog, previous);
  for (guint i = 0; i < G_N_ELEMENTS (entries); i++)
    connect (dialog, entries[i], "changed", G_CALLBACK (check));
  connect (dialog, "question", "notify::selected", G_CALLBACK (check));
  connect (dialog, "runs", "value-changed", G_CALLBACK (check));
  connect (dialog, "choose_program", "clicked", G_CALLBACK (choose_program));
  connect (dialog, "choose_folder", "clicked", G_CALLBACK (choose_folder));
  connect (dialog, "record", "clicked", G_CALLBACK (on_record));
  cg_dialog_close_on_escape (dialog);
  check (dialog);
  gtk_window_present (dialog);
  gtk_widget_grab_focus (cg_dialog_get (dialog, "program"));
}
