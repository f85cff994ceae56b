/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/io/cg-subprocess.h"

static void
end_program (GCancellable *cancellable, GSubprocess *subprocess)
{
  g_subprocess_force_exit (subprocess);
}

/* GLib does not get the cancellable, since its sources can leak when another thread cancels them.
 * Ending the program closes its pipes, which stops the wait just as well. */
gboolean
cg_subprocess_communicate (GSubprocess *subprocess, const char *input, GCancellable *cancellable,
                           char **output, char **complaint, GError **error)
{
  gulong handler =
      cancellable != NULL
          ? g_cancellable_connect (cancellable, G_CALLBACK (end_program), subprocess, NULL)
          : 0;
  g_autoptr (GError) cause = NULL;
  gboolean has_talked =
      g_subprocess_communicate_utf8 (subprocess, input, NULL, output, complaint, &cause);

  g_cancellable_disconnect (cancellable, handler);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  if (!has_talked)
    {
      g_subprocess_force_exit (subprocess);
      g_propagate_error (error, g_steal_pointer (&cause));
    }
  return has_talked;
}
