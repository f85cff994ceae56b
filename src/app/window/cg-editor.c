/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/window/cg-editor.h"

#include "analysis/source/cg-source-check.h"
#include "analysis/source/cg-source-file.h"
#include "app/state/cg-models.h"
#include "app/state/cg-settings.h"
#include "base/cg-sandbox.h"

#include <gtk/gtk.h>

GStrv
cg_editor_make_arguments (const char *command, const char *path, guint line, GError **error)
{
  g_autoptr (GStrvBuilder) arguments = g_strv_builder_new ();
  g_autofree char *number = g_strdup_printf ("%u", MAX (line, 1));
  g_auto (GStrv) words = NULL;

  if (!g_shell_parse_argv (command, NULL, &words, error))
    return NULL;
  for (guint i = 0; words[i] != NULL; i++)
    {
      g_autoptr (GString) word = g_string_new (words[i]);

      /* The path goes in last, so that nothing in it is replaced. */
      g_string_replace (word, "%l", number, 0);
      g_string_replace (word, "%f", path, 0);
      g_strv_builder_add (arguments, word->str);
    }
  if (strstr (command, "%f") == NULL)
    g_strv_builder_add (arguments, path);
  return g_strv_builder_end (arguments);
}

/* @path is absolute, so no editor takes it for an option. */
static gboolean
launch (const char *path, guint line, GError **error)
{
  g_autofree char *command = g_settings_get_string (cg_settings_get (), "editor");
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GAppInfo) editor = NULL;
  g_auto (GStrv) arguments = NULL;

  if (*g_strstrip (command) != '\0')
    return (arguments = cg_editor_make_arguments (command, path, line, error)) != NULL
           && g_spawn_async (NULL, arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, error);

  /* The file is always opened as plain text. The profile names the file, and must not be able to
   * choose the program through its type. */
  editor = g_app_info_get_default_for_type ("text/plain", FALSE);
  if (editor == NULL)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("No text editor was found; name one in Preferences"));
  return g_app_info_launch (editor, &(GList){ file }, NULL, error);
}

/* The sandbox cannot start an editor, so this copies the file and line for the user to paste into
 * one. */
static void
copy_file_and_line (CgModels *models, const char *path, guint line)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *file_and_line = g_strdup_printf ("%s:%u", name, MAX (line, 1));

  gdk_clipboard_set_text (gdk_display_get_clipboard (gdk_display_get_default ()), file_and_line);
  cg_document_tell (models->document,
                    _ ("The Flatpak sandbox cannot start an editor; copied the file and line"));
}

typedef struct
{
  CgRequest common;
  CgLine line;
} Request;

typedef struct
{
  char *path;
  guint line;
} SourceLocation;

static void
source_location_free (SourceLocation *found)
{
  g_free (found->path);
  g_free (found);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SourceLocation, source_location_free)

static gpointer
find_file (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  g_auto (CgSource) source =
      cg_source_check (request->common.rows, request->common.function, CG_AFTER, request->line.file,
                       &request->common.search, cancellable);
  g_auto (GStrv) paths = cg_source_file_list (request->common.aggregate->sides[0].profile,
                                              request->line.file, &request->common.search);

  if (paths[0] != NULL)
    return g_memdup2 (
        &(SourceLocation){ g_strdup (source.text != NULL ? source.text->path : paths[0]),
                           request->line.line + source.shift },
        sizeof (SourceLocation));
  cg_fail (error, CG_ERROR_FAILED, _ ("“%s” was not found; the Code page can locate it"),
           request->line.file);
  return NULL;
}

static void
deliver (gpointer models, gpointer result, const GError *error)
{
  g_autoptr (SourceLocation) found = result;
  g_autoptr (GError) launch_error = NULL;

  if (found != NULL && cg_is_sandboxed ())
    copy_file_and_line (models, cg_sandbox_get_outer_path (found->path), found->line);
  else if (found == NULL || !launch (found->path, found->line, &launch_error))
    cg_document_tell (((CgModels *) models)->document, "%s", (launch_error ?: error)->message);
}

static const CgJobKind job = { find_file, cg_request_clear, (GDestroyNotify) source_location_free,
                               deliver };

void
cg_editor_open (CgJobSlot *slot, CgModels *models)
{
  const CgDetails *details = cg_navigation_get_details (models->navigation);
  Request request;

  if (details == NULL || details->line.file == NULL)
    return;
  request = (Request){ cg_models_new_request (models, details->lines), details->line };
  request.common.search = cg_document_dup_code_search (models->document);
  request.common.search.ignores_kept = TRUE;
  cg_job_start (slot, &job, models, &request);
}
