/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/window/cg-window-private.h"
#include "base/cg-text.h"
#include "formats/cg-format-table.h"

typedef struct
{
  CgSources sources;
  gboolean keeps_view_state;
} Question;

static void
free_question (gpointer question)
{
  cg_sources_clear (&((Question *) question)->sources);
  g_free (question);
}

/* Makes the older of two files the base. */
static void
compare_two (CgWindow *self, GStrv paths)
{
  guint newer = !cg_window_is_older ((GStrv) CG_NAMES (paths[1]), (GStrv) CG_NAMES (paths[0]));

  cg_window_open (self, CG_NAMES (paths[newer]), CG_NAMES (paths[!newer]));
}

static void
on_answered (AdwMessageDialog *dialog, const char *response, CgWindow *self)
{
  Question *question = g_object_get_data (G_OBJECT (dialog), "cg-question");

  if (g_str_equal (response, "compare"))
    compare_two (self, question->sources.paths[CG_AFTER]);
  else if (!g_str_equal (response, "close"))
    {
      question->sources.kind = g_str_equal (response, "runs")     ? CG_FILES_RUNS
                               : g_str_equal (response, "series") ? CG_FILES_SERIES
                                                                  : CG_FILES_PARTS;
      cg_navigation_open (self->models->navigation, &question->sources, question->keeps_view_state);
    }
}

/* A recorder names the parts of a run after one process id, as in "callgrind.out.4711-02". */
static gboolean
look_like_parts (GStrv paths)
{
  g_autoptr (GRegex) stem = g_regex_new ("^(.*?\\.\\d+)(\\.\\d+)?(-\\d+)?$", G_REGEX_RAW, 0, NULL);
  g_autofree char *first =
      g_regex_replace (stem, cg_path_get_base (paths[0]), -1, 0, "\\1", 0, NULL);

  for (guint i = 1; paths[i] != NULL; i++)
    {
      g_autofree char *other =
          g_regex_replace (stem, cg_path_get_base (paths[i]), -1, 0, "\\1", 0, NULL);

      if (g_strcmp0 (first, other) != 0
          || g_str_equal (cg_path_get_base (paths[0]), cg_path_get_base (paths[i])))
        return FALSE;
    }
  return paths[1] != NULL;
}

static void
ask (CgWindow *self, const CgSources *sources, gboolean keeps_view_state)
{
  gboolean may_compare =
      sources->paths[CG_BEFORE] == NULL && g_strv_length (sources->paths[CG_AFTER]) == 2;
  const char *likely = look_like_parts (sources->paths[CG_AFTER]) ? "parts"
                       : may_compare                              ? "compare"
                                                                  : "runs";
  const char *const answers[][2] = { { "parts", _ ("_Parts of One Run") },
                                     { "series", _ ("_Dumps Over Time") },
                                     { "runs", _ ("_Repeated Runs") },
                                     { "compare", _ ("_Before and After") } };
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      GTK_WINDOW (self), _ ("What Are These Files?"),
      _ ("Repeated runs of the same work are averaged, which tells change from noise. Parts of one "
         "run, such as a file for each thread, are added up. Dumps of one process become a "
         "timeline.")));
  Question *question = g_new0 (Question, 1);

  /* The answer that is added last has the place of honour: on top, or at the end of the row. */
  adw_message_dialog_add_response (dialog, "close", _ ("_Cancel"));
  for (gboolean is_likely = FALSE; is_likely <= TRUE; is_likely++)
    for (guint i = 0; i < G_N_ELEMENTS (answers) - !may_compare; i++)
      if (g_str_equal (answers[i][0], likely) == is_likely)
        adw_message_dialog_add_response (dialog, answers[i][0], answers[i][1]);
  adw_message_dialog_set_response_appearance (dialog, likely, ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, likely);

  cg_sources_copy (&question->sources, sources);
  question->keeps_view_state = keeps_view_state;
  g_object_set_data_full (G_OBJECT (dialog), "cg-question", question, free_question);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_answered), self, 0);
  gtk_window_present (GTK_WINDOW (dialog));
}

void
cg_window_ask_and_open (CgWindow *self, const CgSources *sources, gboolean keeps_view_state)
{
  gboolean has_new_several = FALSE;

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    has_new_several |= sources->profiles[side] == NULL && sources->paths[side] != NULL
                       && sources->paths[side][1] != NULL
                       && !cg_formats_are_series ((const char *const *) sources->paths[side]);
  if (has_new_several)
    ask (self, sources, keeps_view_state);
  else
    cg_navigation_open (self->models->navigation, sources, keeps_view_state);
}

/* The parameter is the side, and the run's index among its files. */
static void
leave_out_run (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  CgModels *models = CG_WINDOW (data)->models;
  const CgProfileSet *profile_set = cg_document_get_profile_set (models->document);
  CgSources sources = *cg_document_get_sources (models->document);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) kept = NULL;
  const GPtrArray *paths;
  guint side, run;

  g_variant_get (parameter, "(uu)", &side, &run);
  if (profile_set == NULL || side > CG_BEFORE || profile_set->profiles[side] == NULL
      || profile_set->profiles[side]->has_repeated_paths)
    return;
  paths = profile_set->profiles[side]->paths;
  for (guint i = 0; i < paths->len; i++)
    if (i != run || paths->len == 1)
      g_strv_builder_add (builder, paths->pdata[i]);
  sources.paths[side] = kept = g_strv_builder_end (builder);
  sources.profiles[side] = NULL;
  sources.kind = CG_FILES_RUNS;
  cg_navigation_open (models->navigation, &sources, TRUE);
}

void
cg_window_runs_update (CgWindow *self)
{
  g_auto (CgSources) sources = { 0 };

  if (cg_document_take_question (self->models->document, &sources))
    ask (self, &sources, cg_document_get_profile_set (self->models->document) != NULL);
  cg_window_enable_actions (
      self,
      cg_document_can_reload (self->models->document)
          && !cg_document_get_sources (self->models->document)->compares_with_itself,
      CG_NAMES ("leave-out-run"));
}

void
cg_window_runs_init (CgWindow *self)
{
  static const GActionEntry actions[] = { { "leave-out-run", leave_out_run, "(uu)" } };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}
