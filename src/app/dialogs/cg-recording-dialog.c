/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/dialogs/cg-recording-dialog.h"

#include "app/dialogs/cg-dialogs.h"
#include "app/state/cg-excerpt.h"
#include "app/state/cg-recordings.h"
#include "base/cg-escape.h"

#define TICK_MS 100
/* A program can print without end, so only its latest output is kept. */
#define MAX_OUTPUT_SIZE (16 << 10)
#define MAX_OUTPUT_LINES 200

/* It lives until the job has ended, which is never cancelled. */
typedef struct
{
  /* The job reads these. */
  CgRecordingOrder order;
  CgCodeSearch search;
  char *path;
  GCancellable *stop;

  /* The job writes these, and the main loop takes them. */
  GMutex mutex;
  GString *output;
  gboolean has_news;
  char *stage;

  /* These are the main loop's. */
  CgJobSlot slot;
  GtkWindow *dialog; /* NULL once it is destroyed */
  GApplication *application;
  CgRecordedFunc recorded;
  guint tick_source;
} Session;

/* On the job's thread */

static void
tell (gpointer data, const char *stage)
{
  Session *self = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  g_free (self->stage);
  self->stage = g_strdup (stage);
}

static void
print (gpointer data, const char *bytes, gsize length)
{
  Session *self = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  g_string_append_len (self->output, bytes, length);
  if (self->output->len > MAX_OUTPUT_SIZE)
    g_string_erase (self->output, 0, self->output->len - MAX_OUTPUT_SIZE);
  self->has_news = TRUE;
}

/* Returns the warnings. */
static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  Session *self = *(Session **) data;
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);

  return cg_recording_run (&(CgRecording){ &self->order, self->path, &self->search, FALSE,
                                           self->stop, warnings, tell, print, self },
                           error)
             ? g_steal_pointer (&warnings)
             : NULL;
}

/* In the main loop */

static void
show_output (GtkTextView *view, const GString *output)
{
  g_autofree char *valid = g_utf8_make_valid (output->str, output->len);
  g_auto (GStrv) lines = g_strsplit_set (g_strdelimit (valid, "\t\r", ' '), "\n", -1);
  g_autoptr (GString) text = g_string_new (NULL);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  guint n_lines = g_strv_length (lines);

  for (guint i = n_lines - MIN (n_lines, MAX_OUTPUT_LINES); i < n_lines; i++)
    cg_escape_controls (text->len > 0 ? g_string_append_c (text, '\n') : text, lines[i]);
  gtk_text_buffer_set_text (buffer, text->str, text->len);
  gtk_text_view_scroll_mark_onscreen (view, gtk_text_buffer_get_insert (buffer));
}

static gboolean
tick (gpointer data)
{
  Session *self = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  g_autofree char *title = cg_excerpt (self->stage, CG_EXCERPT_NAME);

  if (self->dialog != NULL && title != NULL)
    gtk_window_set_title (self->dialog, title);
  if (self->dialog != NULL && self->has_news)
    show_output (cg_dialog_get (self->dialog, "output"), self->output);
  g_clear_pointer (&self->stage, g_free);
  self->has_news = FALSE;
  return G_SOURCE_CONTINUE;
}

/* The dialog stays until all is saved. */
static gboolean
on_close_request (GtkWindow *dialog, Session *self)
{
  g_cancellable_cancel (self->stop);
  gtk_widget_set_sensitive (cg_dialog_get (dialog, "stop"), FALSE);
  return GDK_EVENT_STOP;
}

static void
on_unrealize (GtkWindow *dialog, Session *self)
{
  g_cancellable_cancel (self->stop);
  g_signal_handlers_disconnect_by_data (dialog, self);
  self->dialog = NULL;
}

static void
show_failure (GtkWindow *dialog, const GError *error)
{
  g_autofree char *message = g_utf8_make_valid (error->message, -1);
  GtkWidget *button = cg_dialog_get (dialog, "stop");

  gtk_window_set_title (dialog, _ ("Nothing Was Recorded"));
  g_object_set (cg_dialog_get (dialog, "trouble"), "label", message, "visible", TRUE, NULL);
  gtk_widget_set_visible (cg_dialog_get (dialog, "spinner"), FALSE);
  g_object_set (button, "label", _ ("_Close"), "sensitive", TRUE, NULL);
  gtk_widget_remove_css_class (button, "destructive-action");
  gtk_widget_grab_focus (button);
}

static void
session_free (Session *self)
{
  g_source_remove (self->tick_source);
  cg_recording_order_clear (&self->order);
  cg_code_search_clear (&self->search);
  g_free (self->path);
  g_object_unref (self->stop);
  g_mutex_clear (&self->mutex);
  g_string_free (self->output, TRUE);
  g_application_release (self->application);
  g_free (self);
}

static void
deliver (gpointer owner, gpointer result, const GError *error)
{
  Session *self = owner;
  G_GNUC_UNUSED g_autoptr (GPtrArray) warnings = result; /* The saved file has them too. */
  GtkWindow *dialog = self->dialog;
  GtkWindow *parent = dialog != NULL ? gtk_window_get_transient_for (dialog) : NULL;

  tick (self);
  if (dialog != NULL)
    g_signal_handlers_disconnect_by_data (dialog, self);
  if (dialog != NULL && error != NULL)
    show_failure (dialog, error);
  else if (dialog != NULL)
    {
      gtk_window_destroy (dialog);
      self->recorded (parent, self->path);
    }
  cg_recordings_prune ();
  session_free (self);
}

static const CgJobKind job = { run, NULL, (GDestroyNotify) g_ptr_array_unref, deliver };

void
cg_recording_dialog_run (GtkWindow *parent, const CgRecordingOrder *order, CgRecordedFunc recorded)
{
  g_autofree char *command = cg_recording_order_check (order, NULL);
  g_autofree char *shown = cg_excerpt (command, CG_EXCERPT_PARAGRAPH);
  Session *self = g_new (Session, 1);

  *self = (Session){ cg_recording_order_copy (order),
                     cg_document_dup_code_search (cg_view_get_models (parent)->document),
                     cg_recordings_make_path (order),
                     g_cancellable_new (),
                     .output = g_string_new (NULL),
                     .dialog = cg_dialog_new (parent, "cg-recording-dialog"),
                     .application = G_APPLICATION (gtk_window_get_application (parent)),
                     .recorded = recorded,
                     .tick_source = g_timeout_add (TICK_MS, tick, self) };
  g_mutex_init (&self->mutex);
  g_application_hold (self->application);
  gtk_label_set_text (cg_dialog_get (self->dialog, "command"), shown ?: "");
  cg_dialog_close_on_escape (self->dialog);
  g_signal_connect (self->dialog, "close-request", G_CALLBACK (on_close_request), self);
  g_signal_connect (self->dialog, "unrealize", G_CALLBACK (on_unrealize), self);
  gtk_window_present (self->dialog);
  gtk_widget_grab_focus (cg_dialog_get (self->dialog, "stop"));
  cg_job_start (&self->slot, &job, self, &self);
}
