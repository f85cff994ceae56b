#include "app/cg-editor.h"

#include "app/cg-settings.h"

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

gboolean
cg_editor_open (const char *path, guint line, GError **error)
{
  g_autofree char *command = g_settings_get_string (cg_settings_get (), "editor");
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GAppInfo) editor = NULL;
  g_auto (GStrv) arguments = NULL;

  if (*g_strstrip (command) != '\0')
    return (arguments = cg_editor_make_arguments (command, path, line, error)) != NULL
           && g_spawn_async (NULL, arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, error);

  /* Always as text: the profile chooses the file, and must not choose the program with it. */
  editor = g_app_info_get_default_for_type ("text/plain", FALSE);
  if (editor == NULL)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("No text editor was found; name one in Preferences"));
  return g_app_info_launch (editor, &(GList){ file }, NULL, error);
}
