/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Any thread may call this. */
#pragma once

#include <glib.h>

/* Whether this is a Flatpak, which sees only some of the user's files and none of their programs.
 */
static inline gboolean
cg_is_sandboxed (void)
{
  return g_getenv ("FLATPAK_ID") != NULL;
}
