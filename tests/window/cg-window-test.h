/* What the window's test programs share. */
#pragma once

#include "support/cg-test.h"
#include "window/cg-drive.h"

/* Writes a file into the scratch folder, and returns its path. */
static inline char *
cg_window_test_write (const char *name, const char *text)
{
  char *path = cg_test_scratch_path (name);

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  return path;
}

/* The @index-th table on screen matches a glob; see cg_drive_dump_table(). */
#define cg_assert_table(window, index, pattern)                                                    \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *dump_ = cg_drive_dump_table (window, index);                                  \
    if (!g_pattern_match_simple (pattern, dump_))                                                  \
      g_assert_cmpstr (dump_, ==, pattern);                                                        \
  }                                                                                                \
  G_STMT_END

#define cg_assert_selection(window, name)                                                          \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *selection_ = cg_drive_dup_selection (window);                                 \
    g_assert_cmpstr (selection_, ==, name);                                                        \
  }                                                                                                \
  G_STMT_END

#define cg_assert_shows(top, pattern) g_assert_nonnull (cg_drive_find_label (top, pattern))

/* GTK keeps its own settings and recent files under the home folder, so the test gets one. */
static inline void
cg_window_test_init (int *argc, char ***argv)
{
  g_autofree char *home = cg_test_scratch_path ("home");

  g_setenv ("XDG_DATA_HOME", home, TRUE);
  g_setenv ("XDG_CONFIG_HOME", home, TRUE);
  g_mkdir_with_parents (home, 0700);
  g_test_init (argc, argv, NULL);
}
