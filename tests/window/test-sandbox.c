/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the window does when it is told that it is a Flatpak. `./dev prove flatpak` runs a real one.
 */

#include "analysis/source/cg-source-file.h"
#include "app/state/cg-installation.h"
#include "base/cg-sandbox.h"
#include "export/cg-export.h"
#include "window/cg-window-test.h"

#include <sys/xattr.h>

static void
test_limits_are_explained (void)
{
  g_autofree char *source = cg_window_test_write ("here.c", "one\ntwo\n");
  g_autofree char *place = g_strconcat (source, ":2", NULL);
  CgWindow *window = cg_window_test_open (
      "boxed.out", "events: Ir\nfl=here.c\nfn=f\n2 30\nfl=/gone/y.c\nfn=g\n1 5\n");

  g_setenv ("FLATPAK_ID", CG_APP_ID, TRUE);
  cg_drive_act (window, "win.show::source");
  g_assert_null (cg_drive_find_label (window, "*sandbox*"));
  cg_drive_act (window, "win.open-in-editor");
  cg_assert_shows (window, "*sandbox cannot start an editor*");
  cg_assert_clipboard (window, place);
  cg_drive_act (window, "win.show::caller-callee");
  cg_drive_select_row (window, 1);
  cg_drive_act (window, "win.show::source");
  cg_assert_shows (window, "*sandbox hides source files*");
  cg_drive_act (window, "win.preferences");
  cg_assert_shows (cg_drive_find_dialog (ADW_TYPE_PREFERENCES_WINDOW),
                   "*sandbox cannot start an editor*");
  g_unsetenv ("FLATPAK_ID");
  cg_drive_close (window);
}

static void
test_shows_no_source_of_the_runtime (void)
{
  const char *header = "/usr/include/stdio.h";

  g_assert_true (cg_source_file_is_at_hand (NULL, header, &(CgCodeSearch){ 0 }));
  g_setenv ("FLATPAK_ID", CG_APP_ID, TRUE);
  g_assert_false (cg_source_file_is_at_hand (NULL, header, &(CgCodeSearch){ 0 }));
  g_assert_true (cg_source_file_is_in_place (header, "/run/host/usr/include/stdio.h"));
  g_unsetenv ("FLATPAK_ID");
}

static void
test_reads_the_original (void)
{
  g_autofree char *original = cg_window_test_write ("original", "main 1\n");
  g_autofree char *handed = cg_test_scratch_path ("handed");
  g_autoptr (GFile) file = g_file_new_for_path (handed);

  g_free (cg_test_run ("cp", "-p", "original", "handed", NULL));
  g_assert_no_errno (
      setxattr (handed, "user.document-portal.host-path", original, strlen (original), 0));
  cg_assert_matches (cg_installation_dup_path_to_read (file), handed);
  g_setenv ("FLATPAK_ID", CG_APP_ID, TRUE);
  cg_assert_matches (cg_installation_dup_path_to_read (file), original);
  g_free (cg_window_test_write ("original", "another file 1\n"));
  cg_assert_matches (cg_installation_dup_path_to_read (file), handed);
  g_unsetenv ("FLATPAK_ID");
}

/* The profile was read as @name, which is either the original or what the portal shows of it. */
static void
test_export_keeps_the_profile (gconstpointer name)
{
  g_autofree char *original = cg_window_test_write ("read", "main 1\n");
  g_autofree char *opened = cg_test_scratch_path (name);
  g_autofree char *handed = cg_test_scratch_path ("to-write");
  g_autoptr (GBytes) bytes = g_bytes_new_static ("new", 3);
  g_autoptr (GError) error = NULL;
  CgWindow *window;

  g_free (cg_test_run ("cp", "-p", "read", "to-write", NULL));
  g_assert_no_errno (
      setxattr (handed, "user.document-portal.host-path", original, strlen (original), 0));
  window = cg_drive_open (opened, NULL);
  g_setenv ("FLATPAK_ID", CG_APP_ID, TRUE);
  g_assert_false (
      cg_export_save_bytes (cg_document_get_aggregate (cg_window_get_models (window)->document),
                            bytes, handed, NULL, &error));
  cg_assert_matches (g_strdup (error->message), "*this is the profile that was read*");
  g_unsetenv ("FLATPAK_ID");
  cg_drive_close (window);
}

static void
test_lone_dump_is_explained (void)
{
  const char *dump = "events: Ir\nfn=f\n1 5\n";
  const struct
  {
    const char *name;
    const char *text;
    gboolean is_explained;
  } files[] = {
    { "runtime/doc/1a/dump", dump, TRUE },
    { "runtime/doc/1a/folded", "main 1\n", FALSE },
    { "runtime/doc/1a/whole-folder/dump", dump, FALSE },
  };

  g_setenv ("FLATPAK_ID", CG_APP_ID, TRUE);
  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    {
      CgWindow *window = cg_window_test_open (files[i].name, files[i].text);

      g_assert_cmpint (cg_drive_find_label (window, "*hides the files beside this one*") != NULL,
                       ==, files[i].is_explained);
      cg_drive_close (window);
    }
  g_assert_true (cg_sandbox_is_handed_alone ("/run/flatpak/doc/1a/dump"));
  g_unsetenv ("FLATPAK_ID");
  g_assert_false (cg_sandbox_is_handed_alone ("/run/flatpak/doc/1a/dump"));
}

static void
test_handed_file_is_watched (void)
{
  CgWindow *window;
  gint64 start = g_get_monotonic_time ();

  g_setenv ("FLATPAK_ID", CG_APP_ID, TRUE);
  window = cg_window_test_open ("runtime/doc/1a/changing", "main 1\n");
  g_free (cg_window_test_write ("runtime/doc/1a/changing", "other 2\n"));
  while (cg_drive_find_label (window, "The file has changed on disk") == NULL)
    cg_drive_iterate (start);
  cg_drive_act (window, "win.reload");
  cg_assert_shows (window, "other");
  g_unsetenv ("FLATPAK_ID");
  cg_drive_close (window);
}

static void
test_record_refuses_at_once (void)
{
  g_autofree char *path = g_strdup (g_getenv ("PATH"));
  CgWindow *window = cg_drive_new_window ();

  g_setenv ("PATH", "/nonexistent", TRUE);
  g_setenv ("FLATPAK_ID", CG_APP_ID, TRUE);
  cg_drive_act (window, "win.record");
  cg_assert_shows (cg_drive_find_dialog (ADW_TYPE_WINDOW), "*sandbox cannot run profilers*");
  g_unsetenv ("FLATPAK_ID");
  g_setenv ("PATH", path, TRUE);
  cg_drive_close (window);
}

int
main (int argc, char **argv)
{
  g_autofree char *runtime = NULL;

  cg_window_test_init (&argc, &argv);
  /* Once the display is open, this folder is free to stand for that of the portal. */
  gtk_init ();
  runtime = cg_test_scratch_path ("runtime");
  g_free (cg_test_run ("mkdir", "-p", "runtime/doc/1a/whole-folder", NULL));
  g_setenv ("XDG_RUNTIME_DIR", runtime, TRUE);

  g_test_add_func ("/sandbox/limits-are-explained", test_limits_are_explained);
  g_test_add_func ("/sandbox/shows-no-source-of-the-runtime", test_shows_no_source_of_the_runtime);
  g_test_add_func ("/sandbox/reads-the-original", test_reads_the_original);
  g_test_add_data_func ("/sandbox/export-keeps-the-original", "read",
                        test_export_keeps_the_profile);
  g_test_add_data_func ("/sandbox/export-keeps-the-handed-file", "to-write",
                        test_export_keeps_the_profile);
  g_test_add_func ("/sandbox/lone-dump-is-explained", test_lone_dump_is_explained);
  g_test_add_func ("/sandbox/handed-file-is-watched", test_handed_file_is_watched);
  g_test_add_func ("/sandbox/record-refuses-at-once", test_record_refuses_at_once);
  return g_test_run ();
}
