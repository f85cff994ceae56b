/* SPDX-License-Identifier: GPL-3.0-or-later */

/* LTTng lists the packets of each stream in the folder "index" of its trace. A stream that ends
 * between two packets looks whole to Babeltrace, and only that list tells that it is not. */
#pragma once

#include <glib.h>

/* Whether an index of the trace in @folder lists a packet that its stream does not hold. */
gboolean cg_ctf_index_shows_cut (const char *folder);
