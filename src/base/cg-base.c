/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/cg-base.h"

#include <sched.h>

/* G_DEFINE_QUARK() is not used, because it caches the quark without a lock and errors are made
 * on many threads. */
GQuark
cg_error_quark (void)
{
  return g_quark_from_static_string ("cg-error-quark");
}

gboolean
cg_fail (GError **error, CgError code, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_propagate_error (error, g_error_new_valist (CG_ERROR, code, format, args));
  va_end (args);
  return FALSE;
}

gpointer
cg_copy_string (gconstpointer string, gpointer unused)
{
  return g_strdup (string);
}

int
cg_compare_paths (gconstpointer a, gconstpointer b)
{
  return strverscmp (*(const char *const *) a, *(const char *const *) b);
}

int
cg_compare_numbers (gconstpointer a, gconstpointer b)
{
  return CG_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

guint
cg_count_cores (void)
{
  cpu_set_t cores;

  return sched_getaffinity (0, sizeof cores, &cores) == 0 ? (guint) CPU_COUNT (&cores)
                                                          : g_get_num_processors ();
}
