/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where an export goes, and what it must not harm there. */

#include "export/cg-export.h"
#include "shell.h"
#include "unit/cg-test-engine.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void
test_failure_spoils_nothing (void)
{
  shell_assert_prints (
      "mkdir full; for kind in folded pprof callgrind sqlite svg dot; do echo kept >full/out; "
      "(ulimit -f 0; cli export --to $kind -o full/out old 2>&1) | grep -c full/out: "
      "|| echo \"$? $(ls -A full) $(cat full/out)\"; done | paste -s -d ' '",
      "1 1 out kept 1 1 out kept 1 1 out kept 1 1 out kept 1 1 out kept 1 1 out kept\n");
  shell_assert_prints ("for kind in folded pprof callgrind svg dot; do for out in - /dev/full; do "
                       "cli export --to $kind -o $out old 2>log >/dev/full || echo $? $(grep -c "
                       "'No space left' log); "
                       "done; done | uniq -c | tr -s ' '",
                       " 10 1 1\n");
  shell_assert_ends ("cli export --to sqlite -o /dev/full old", 1, "*only to a regular file\n");
  shell_assert_ends ("cli export --to svg -o absent/out old", 1,
                     "*absent/out: No such file or directory\n");
}

static void
test_database_is_the_same_in_a_sandbox (void)
{
  shell_assert_prints (
      "mkdir drafts; cli export --to sqlite -o direct old; "
      "(export FLATPAK_ID=x TMPDIR=$PWD/drafts; cli export --to sqlite -o copied old); "
      "cmp direct copied; ls -A drafts; sqlite3 copied 'PRAGMA integrity_check'",
      "ok\n");
}

static void
test_input_is_kept (void)
{
  shell_assert_prints ("cp old copy; ln -s copy soft; ln copy hard", "");
  shell_assert_ends ("cli export --to svg -o copy copy", 1, "*this is the profile that was read*");
  shell_assert_ends ("cli export --to svg -o soft copy", 1, "*this is the profile that was read*");
  shell_assert_ends ("cli export --to svg -o copy soft", 1, "*this is the profile that was read*");
  shell_assert_ends ("cli export --to sqlite -o hard copy", 1,
                     "*this is the profile that was read*");
  shell_assert_ends ("cli export --to svg -o copy - <copy", 1,
                     "*this is the profile that was read*");
  shell_assert_ends ("cli export --to svg -o copy --base copy new", 1,
                     "*this is the profile that was read*");
  shell_assert_ends ("cli export --to svg -o copy new copy", 1,
                     "*this is the profile that was read*");
  shell_assert_prints ("cmp old copy; cmp old soft; cmp old hard", "");
}

static void
test_input_folder_is_kept (void)
{
  g_autoptr (CgProfile) profile = cg_test_load ("main 1\n", -1);
  g_autoptr (CgAggregate) aggregate = cg_test_merge (profile, NULL, NULL);
  g_autofree char *path = cg_test_scratch_path ("trace/cpu/stream");
  g_autoptr (GError) error = NULL;

  shell_assert_prints ("mkdir -p trace/cpu; echo kept >trace/cpu/stream", "");
  g_ptr_array_add (profile->paths, cg_test_scratch_path ("trace"));
  g_assert_false (cg_export_save (cg_export_kinds, &(CgExport){ aggregate }, path, NULL, &error));
  g_assert_error (error, CG_ERROR, CG_ERROR_FAILED);
  shell_assert_prints ("cat trace/cpu/stream", "kept\n");
}

static void
test_other_inputs_are_kept (void)
{
  shell_assert_ends (
      "echo leak:parse >rules; cli export --to svg --suppressions rules -o rules old", 1,
      "*this file was read for the export*");
  shell_assert_ends ("echo code | tee app >a.c; cli export --to svg -o ./app graph", 1,
                     "*part of the program that was profiled*");
  shell_assert_ends ("cli export --to svg -o a.c graph", 1, "*part of the program*");
  shell_assert_prints ("cat rules app a.c; rm app a.c", "leak:parse\ncode\ncode\n");
}

static void
test_open_files_are_written_in_place (void)
{
  shell_assert_prints ("echo kept >diary; ln -s /dev/stdout link; "
                       "for out in /dev/stdout /proc/self/fd/1 link; do "
                       "cli export --to folded -o $out parts --part 2 >>diary; done; "
                       "cli export --to folded -o /dev/fd/3 parts --part 1 3>>diary; cat diary",
                       "kept\ng 7\ng 7\ng 7\nf 5\n");
  shell_assert_prints ("{ echo first; cli export --to folded -o /dev/stdout parts --part 2; "
                       "echo last; } >diary; cat diary",
                       "first\ng 7\nlast\n");
  shell_assert_ends ("cli export --to sqlite -o /dev/stdout old >>diary", 1, "*regular file\n");
  shell_assert_prints ("ln -s later dangling; cli export --to folded -o dangling parts --part 2; "
                       "test -L dangling; cat later",
                       "g 7\n");
}

static void
test_old_database_leaves_no_log (void)
{
  shell_assert_prints ("cli export --to sqlite -o db old; "
                       "sqlite3 db '.dbconfig no_ckpt_on_close on' 'PRAGMA journal_mode = WAL' "
                       "'UPDATE metrics SET total = total + 1' >log; test -s db-wal; "
                       "cli export --to sqlite -o db new; "
                       "sqlite3 db 'SELECT total FROM metrics; PRAGMA integrity_check'; ls db*",
                       "120\nok\ndb\n");
}

static void
write_and_interrupt (const CgExport *export, CgOutput *output)
{
  raise (SIGINT);
}

static void
test_interrupt_leaves_nothing (void)
{
  g_autoptr (CgProfile) profile = cg_test_load ("main 1\n", -1);
  g_autoptr (CgAggregate) aggregate = cg_test_merge (profile, NULL, NULL);
  g_autofree char *path = cg_test_scratch_path ("interrupted/out");
  int status;
  pid_t child;

  shell_assert_prints ("mkdir interrupted; echo kept >interrupted/out", "");
  child = fork ();
  if (child == 0)
    {
      signal (SIGINT, SIG_DFL);
      cg_export_save (&(CgExportKind){ .write = write_and_interrupt }, &(CgExport){ aggregate },
                      path, NULL, NULL);
      _exit (0);
    }
  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_true (WIFSIGNALED (status) && WTERMSIG (status) == SIGINT);
  shell_assert_prints ("ls -A interrupted; cat interrupted/out", "out\nkept\n");
}

static void
test_closed_pipe_is_no_error (void)
{
  shell_assert_prints (
      "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; for kind in folded pprof callgrind svg dot; do "
      "cli export --to $kind -o - old >&4; done",
      "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  shell_write_profiles ();
  shell_write ("graph", "events: Ir\nob=app\nfl=a.c\nfn=main\n1 10\n");
  shell_write ("parts", "events: Ir\nfn=f\n1 5\nevents: Ir\nfn=g\n1 7\n");

  g_test_add_func ("/export-files/failure-spoils-nothing", test_failure_spoils_nothing);
  g_test_add_func ("/export-files/database-is-the-same-in-a-sandbox",
                   test_database_is_the_same_in_a_sandbox);
  g_test_add_func ("/export-files/input-is-kept", test_input_is_kept);
  g_test_add_func ("/export-files/input-folder-is-kept", test_input_folder_is_kept);
  g_test_add_func ("/export-files/other-inputs-are-kept", test_other_inputs_are_kept);
  g_test_add_func ("/export-files/open-files-are-written-in-place",
                   test_open_files_are_written_in_place);
  g_test_add_func ("/export-files/old-database-leaves-no-log", test_old_database_leaves_no_log);
  g_test_add_func ("/export-files/interrupt-leaves-nothing", test_interrupt_leaves_nothing);
  g_test_add_func ("/export-files/closed-pipe-is-no-error", test_closed_pipe_is_no_error);
  return g_test_run ();
}
