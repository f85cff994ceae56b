/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "shell.h"

void
shell_write (const char *name, const char *text)
{
  g_autofree char *path = cg_test_scratch_path (name);

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static char *
run (const char *command, int status)
{
  g_autofree char *script = g_strdup_printf (
      "cli () { \"$CG_TEST_CLI\" \"$@\"; }; (set -eo pipefail; %s) 2>&1; echo \"exit $?\"",
      command);
  g_autofree char *ending = g_strdup_printf ("exit %d\n", status);
  char *output = cg_test_run ("bash", "-c", script, NULL);

  g_test_message ("%s", command);
  if (!g_str_has_suffix (output, ending))
    g_error ("%s printed\n%sand not %s", command, output, ending);
  output[strlen (output) - strlen (ending)] = '\0';
  return output;
}

void
shell_assert_ends (const char *command, int status, const char *pattern)
{
  g_autofree char *output = run (command, status);

  if (!g_pattern_match_simple (pattern, output))
    g_assert_cmpstr (output, ==, pattern);
}

void
shell_assert_prints (const char *command, const char *expected)
{
  g_autofree char *output = run (command, 0);

  g_assert_cmpstr (output, ==, expected);
}

void
shell_write_profiles (void)
{
  shell_write ("old", "main;parse 30\n"
                      "main;parse;lex 10\n"
                      "main;print 60\n");
  shell_write ("new", "main;parse 50\n"
                      "main;parse;lex 10\n"
                      "main;sort 60\n");
  shell_write ("timed",
               "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":10,\"name\":\"main\"},\n"
               "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":1,\"dur\":2,\"name\":\"load\"},\n"
               "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":5,\"dur\":4,\"name\":\"draw\"}]");
  shell_write ("odd", "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":1,\"name\":\"=a<&\\\">';"
                      "b\\nc\\\\N|*&lt;\\\\\"}]");
}
