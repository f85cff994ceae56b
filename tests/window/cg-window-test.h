/* SPDX-License-Identifier: GPL-3.0-or-later */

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

/* Writes a profile, and opens it in a new window. */
static inline CgWindow *
cg_window_test_open (const char *name, const char *text)
{
  g_autofree char *path = cg_window_test_write (name, text);

  return cg_drive_open (path, NULL);
}

/* A text, which this frees, matches a glob. */
#define cg_assert_matches(taken, pattern)                                                          \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *text_ = (taken);                                                              \
    if (!g_pattern_match_simple (pattern, text_))                                                  \
      g_assert_cmpstr (text_, ==, pattern);                                                        \
  }                                                                                                \
  G_STMT_END

/* For the @index-th table on screen see cg_drive_dump_table(). */
#define cg_assert_table(window, index, pattern)                                                    \
  cg_assert_matches (cg_drive_dump_table (window, index), pattern)
#define cg_assert_selection(window, name) cg_assert_matches (cg_drive_dup_selection (window), name)
#define cg_assert_clipboard(window, pattern)                                                       \
  cg_assert_matches (cg_drive_dup_clipboard (window), pattern)
#define cg_assert_shows(top, pattern) cg_drive_assert_shows (top, pattern, G_STRLOC)

#ifdef CG_COUNTS_LEAKS
#include <sanitizer/lsan_interface.h>

/* GLib makes its table of quarks before main(), and abandons it on purpose when it is full. No
 * suppression can name that, since stacks end at g_malloc(). So leaks count from main() on. */
__attribute__ ((used, section (".preinit_array"))) static void (*const before_libraries) (void) =
    __lsan_disable;
#define begin_counting_leaks() __lsan_enable ()
#else
#define begin_counting_leaks()
#endif

/* GTK keeps its own settings and recent files under the home folder, so the test gets one. */
static inline void
cg_window_test_init (int *argc, char ***argv)
{
  g_autofree char *home = cg_test_scratch_path ("home");

  begin_counting_leaks ();
  g_setenv ("XDG_DATA_HOME", home, TRUE);
  g_setenv ("XDG_CONFIG_HOME", home, TRUE);
  g_mkdir_with_parents (home, 0700);
  g_test_init (argc, argv, NULL);
}
