/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The decoder's side of cg-ctf-slices.h. */
#pragma once

#include <glib.h>

/* Makes the folder @stand_in show all packets of @trace that can hold an event from the clock's
 * value
 * @from to before @until. No decoding of an earlier slice may still be going on. Returns FALSE with
 * errno set if that fails. */
gboolean cg_ctf_show_slice (const char *trace, const char *stand_in, guint64 from, guint64 until);
