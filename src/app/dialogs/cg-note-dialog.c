/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/dialogs/cg-dialogs.h"
#include "app/state/cg-excerpt.h"
#include "report/cg-describe.h"

#define SUBJECTS "cg-subjects"

/* The dialog has the notes that it may edit: one on a function, one on a range, or both. */
static CgNote *
get_subject (GtkWindow *dialog)
{
  GPtrArray *subjects = cg_dialog_get (dialog, SUBJECTS);

  return subjects->pdata[subjects->len > 1
                         && gtk_check_button_get_active (cg_dialog_get (dialog, "on_range"))];
}

static GtkTextBuffer *
get_buffer (GtkWindow *dialog)
{
  return gtk_text_view_get_buffer (cg_dialog_get (dialog, "text"));
}

static const char *
find_text (const CgModels *models, const CgNote *subject)
{
  const GPtrArray *notes = cg_notebook_get_notes (models->notebook);

  for (guint i = 0; i < notes->len; i++)
    if (cg_note_has_same_subject (notes->pdata[i], subject))
      return ((const CgNote *) notes->pdata[i])->text;
  return "";
}

/* What the user has typed stays when the subject changes, and is added to what that has already. */
static void
show_text (GtkWindow *dialog)
{
  const char *text = find_text (cg_dialog_get_models (dialog), get_subject (dialog));
  GtkTextBuffer *buffer = get_buffer (dialog);
  GtkTextIter start;

  adw_message_dialog_set_response_enabled (ADW_MESSAGE_DIALOG (dialog), "delete", *text != '\0');
  if (gtk_text_buffer_get_modified (buffer))
    {
      g_autofree char *typed = NULL;

      g_object_get (buffer, "text", &typed, NULL);
      if (strstr (typed, text) != NULL)
        return;
      gtk_text_buffer_get_start_iter (buffer, &start);
      gtk_text_buffer_insert (buffer, &start, text, -1);
      gtk_text_buffer_insert (buffer, &start, "\n", -1);
      return;
    }
  gtk_text_buffer_set_text (buffer, text, -1);
  gtk_text_buffer_set_modified (buffer, FALSE);
}

static void
on_response (GtkWindow *dialog, const char *response)
{
  g_autofree char *text = NULL;
  CgNote note = *get_subject (dialog);

  if (g_str_equal (response, "close"))
    return;
  g_object_get (get_buffer (dialog), "text", &text, NULL);
  note.text = g_str_equal (response, "apply") ? g_strstrip (text) : "";
  cg_notebook_set (cg_dialog_get_models (dialog)->notebook, &note);
}

/* Takes @subjects. */
static void
show (GtkWindow *parent, GPtrArray *subjects)
{
  GtkWindow *dialog = cg_dialog_new (parent, "cg-note-dialog");
  const CgProfile *profile =
      cg_document_get_aggregate (cg_dialog_get_models (dialog)->document)->sides[0].profile;
  GtkWidget *choices[] = { cg_dialog_get (dialog, "on_function"),
                           cg_dialog_get (dialog, "on_range") };

  g_object_set_data_full (G_OBJECT (dialog), SUBJECTS, subjects,
                          (GDestroyNotify) g_ptr_array_unref);
  for (guint i = 0; i < G_N_ELEMENTS (choices); i++)
    {
      g_autofree char *subject =
          cg_describe_note_subject (subjects->pdata[MIN (i, subjects->len - 1)], profile);
      g_autofree char *excerpt = cg_excerpt (subject, CG_EXCERPT_TITLE);

      g_object_set (choices[i], "label", excerpt, "visible", subjects->len > 1, NULL);
      if (subjects->len == 1)
        g_object_set (dialog, "body", excerpt, NULL);
    }
  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "delete", _ ("_Delete"));
  adw_message_dialog_set_response_appearance (ADW_MESSAGE_DIALOG (dialog), "delete",
                                              ADW_RESPONSE_DESTRUCTIVE);
  cg_dialog_add_responses (dialog, _ ("_Save"));
  show_text (dialog);
  g_signal_connect_swapped (choices[1], "toggled", G_CALLBACK (show_text), dialog);
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), NULL);
  gtk_window_present (dialog);
  gtk_widget_grab_focus (cg_dialog_get (dialog, "text"));
}

/* A list holds no note without a text, so a subject gets one that nobody sees. */
static void
add_subject (GPtrArray *subjects, CgNote subject)
{
  subject.text = " ";
  cg_notes_set (subjects, &subject);
}

void
cg_note_dialog_show (GtkWindow *parent)
{
  const CgModels *models = cg_view_get_models (parent);
  CgFunctionId function = cg_navigation_get_selection (models->navigation)->function;
  CgRange range = cg_navigation_get_range (models->navigation);
  g_autoptr (GPtrArray) subjects = cg_notes_new ();

  if (function != CG_NONE)
    {
      g_autoptr (CgFunctionKey) key =
          cg_profile_set_dup_key (cg_document_get_profile_set (models->document), function);

      add_subject (subjects, *(cg_notebook_find (models->notebook, function) ?: &(CgNote){ key }));
    }
  if (!cg_range_is_whole (range))
    add_subject (subjects, (CgNote){ NULL, range.from, range.until });
  if (subjects->len > 0)
    show (parent, g_steal_pointer (&subjects));
  else
    cg_document_tell (models->document, _ ("Select a function or a time range to pin the note to"));
}

void
cg_note_dialog_edit (GtkWindow *parent, const CgNote *note)
{
  GPtrArray *subjects = cg_notes_new ();

  add_subject (subjects, *note);
  show (parent, subjects);
}
