/* SPDX-License-Identifier: GPL-3.0-or-later */

/* callgrove-cli record, with the real profilers. */

#include "shell.h"

/* Builds the program, and gives temporary files a folder that must be empty afterwards. */
static void
prepare (void)
{
  g_autofree char *temporary = cg_test_scratch_path ("tmp");

  shell_assert_prints ("rm -rf ./*; mkdir tmp; cp \"$CG_TEST_SOURCES/export/programs/chores.c\" .;"
                       "cc -g -O0 -o chores \"$PWD/chores.c\"",
                       "");
  g_setenv ("TMPDIR", temporary, TRUE);
}

/* Skips the test where the kernel does not allow this kind. */
static gboolean
is_allowed (const char *kind)
{
  g_autofree char *script = g_strdup_printf (
      "\"$CG_TEST_CLI\" record --kind %s -o probe -- true 2>&1 | grep 'kernel does not' || true",
      kind);
  g_autofree char *refusal = cg_test_run ("sh", "-c", script, NULL);

  if (*refusal != '\0')
    g_test_skip (g_strchomp (refusal));
  return *refusal == '\0';
}

typedef struct
{
  const char *kind;
  const char *finding;
  gboolean can_attach;
} Case;

static const Case cases[] = {
  { "cpu", "*Hot*compute*chores.c:2?*", TRUE },
  { "wait", "*Wait*main*chores.c:45*", TRUE },
  { "heap", "*Leak*forget*chores.c:14*", TRUE },
  { "instructions", "*Hot*compute*chores.c:2?*" },
};

static void
test_runs_find_the_line (gconstpointer data)
{
  const Case *test = data;

  prepare ();
  g_setenv ("KIND", test->kind, TRUE);
  if (!is_allowed (test->kind))
    return;
  shell_assert_ends (
      "cli record --kind $KIND --count 2 -o out -- ./chores 300 exit '$(touch x)' '*' 'a b'", 0,
      "*run 1 of 2*[$(touch x)]\n[*]\n[a b]\n*run 2 of 2*");
  shell_assert_ends ("rm chores chores.c; cli findings out", 0, test->finding);
  shell_assert_ends ("cli info out", 0,
                     "*./chores 300 exit '$(touch x)' '*' 'a b'*The mean of: out #1, out #2*");
  shell_assert_ends ("cli check --base out --max-increase \"$(cli info --format json out | sed -n "
                     "'s/.*\"default_metric\": *\"\\([^\"]*\\)\".*/\\1/p')=90%\" out",
                     0, "*Passed*");
  shell_assert_prints ("ls -A tmp; test ! -e x", "");
}

static void
test_stop_keeps_what_was_recorded (gconstpointer data)
{
  const Case *test = data;

  prepare ();
  g_setenv ("KIND", test->kind, TRUE);
  if (!is_allowed (test->kind))
    return;
  shell_assert_ends ("\"$CG_TEST_CLI\" record --kind $KIND --count 3 -o out -- ./chores 300 hang & "
                     "until test -e started; do sleep 0.05; done; kill -INT $!; wait $!",
                     0, "*stopped before it had finished*");
  shell_assert_ends ("cli findings out", 0, test->finding);
  shell_assert_prints ("ls -A tmp; test ! -e /proc/$(cat started)", "");
}

static void
test_attached_process_goes_on (gconstpointer data)
{
  const Case *test = data;

  prepare ();
  g_setenv ("KIND", test->kind, TRUE);
  if (!is_allowed (test->kind))
    return;
  shell_assert_ends ("./chores 1 hang >/dev/null 2>&1 & trap \"kill $!\" EXIT; until test -e "
                     "started; do sleep 0.05; done;"
                     "if ! timeout --preserve-status -s INT 4 \"$CG_TEST_CLI\" record --kind $KIND "
                     "--pid $! -o out >log 2>&1;"
                     "then cat log; exit 1; fi; sleep 0.1; kill -0 $!; cli functions out",
                     0, g_str_equal (test->kind, "heap") ? "*forget*" : "*compute*");
  shell_assert_prints ("ls -A tmp", "");
}

static void
test_gate_refuses_a_failed_run (void)
{
  prepare ();
  shell_assert_ends ("cli record --kind instructions -o good -- ./chores 20", 0, "*");
  shell_assert_ends ("cli record --kind instructions -o failed -- ./chores 1 fail", 0,
                     "*failed with exit status 1*");
  shell_assert_ends ("cli record --kind instructions -o crashed -- ./chores 1 crash", 0,
                     "*failed with signal 11*");
  shell_assert_ends ("cli check --base good --max-increase Ir=5% failed", 1,
                     "*too incomplete*exit status 1*");
  shell_assert_ends ("cli check --base good --max-increase Ir=5% crashed", 1,
                     "*too incomplete*signal 11*");
  shell_assert_ends ("cli functions crashed", 0, "*compute*");
  shell_assert_prints ("ls -A tmp", "");
}

static void
test_two_programs_take_turns (void)
{
  prepare ();
  shell_assert_ends ("cp chores old; cli record --kind instructions --count 2 --base-program "
                     "'./old 10' -o both -- ./chores 20",
                     0, "*old, run 1*chores, run 1*old, run 2*chores, run 2*");
  shell_assert_ends ("cli functions both", 0, "*+100.0%*changed*compute*");
  shell_assert_ends ("cli check --max-increase Ir=5% both", 3, "FAILED*");
}

static void
test_processes_of_a_script_are_one_run (void)
{
  prepare ();
  shell_assert_ends ("cli record --kind instructions --count 2 -o out -- sh -c './chores 2; "
                     "./chores 3' 2>/dev/null;"
                     "cli callers compute --format csv out",
                     0, "*main,*,5,*");
}

static void
test_troubles_get_their_remedy (void)
{
  prepare ();
  shell_assert_ends ("PATH=/nowhere cli record --kind heap -o out -- ./chores", 1,
                     "*sudo apt install heaptrack\n");
  shell_assert_ends ("cli record --kind heap -o out -- chores", 1, "*write “./chores”.\n");
  shell_assert_ends ("cc -static -o fixed chores.c; cli record --kind heap -o out -- ./fixed", 1,
                     "*linked statically*");
  shell_assert_ends ("cli record --kind heap -o missing/out -- ./chores 1 exit ran", 1,
                     "callgrove-cli: missing/out: No such*\n");
  shell_assert_ends ("cli record --kind instructions --pid 1 -o out", 2, "*cannot attach*");
  shell_assert_ends ("cli record --kind speed -o out -- ./chores", 2,
                     "*cpu, wait, heap or instructions\n");
  shell_assert_ends ("cp chores copy; cli record --kind instructions -o chores -- ./chores 1", 1,
                     "*choose another name*");
  shell_assert_prints ("cmp chores copy; ls -A tmp", "");
}

static void
add_case (const char *name, const Case *test, GTestDataFunc function)
{
  g_autofree char *path = g_strdup_printf ("/record/%s/%s", test->kind, name);

  g_test_add_data_func (path, test, function);
}

/* Root first gives up the rights that other users lack. */
static void
test_ordinary_user_gets_stacks (void)
{
  prepare ();
  if (!is_allowed ("cpu"))
    return;
  g_setenv ("AS_USER", geteuid () == 0 ? "setpriv --bounding-set=-perfmon,-sys_admin" : "", TRUE);
  shell_assert_ends ("$AS_USER \"$CG_TEST_CLI\" record --kind cpu -o out -- ./chores 300 exit", 0,
                     "*");
  shell_assert_ends ("cli export --to folded -o - out", 0, "*;main;compute *");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      add_case ("runs-find-the-line", &cases[i], test_runs_find_the_line);
      add_case ("stop-keeps-what-was-recorded", &cases[i], test_stop_keeps_what_was_recorded);
      if (cases[i].can_attach)
        add_case ("attached-process-goes-on", &cases[i], test_attached_process_goes_on);
    }
  g_test_add_func ("/record/gate-refuses-a-failed-run", test_gate_refuses_a_failed_run);
  g_test_add_func ("/record/two-programs-take-turns", test_two_programs_take_turns);
  g_test_add_func ("/record/processes-of-a-script-are-one-run",
                   test_processes_of_a_script_are_one_run);
  g_test_add_func ("/record/troubles-get-their-remedy", test_troubles_get_their_remedy);
  g_test_add_func ("/record/ordinary-user-gets-stacks", test_ordinary_user_gets_stacks);
  return g_test_run ();
}
