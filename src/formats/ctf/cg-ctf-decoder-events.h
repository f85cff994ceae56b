/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The decoder's output: from libbabeltrace2's messages to the records of cg-ctf-records.h. */
#pragma once

#include "cg-ctf-records.h"

#include <babeltrace2/babeltrace.h>

/* @text may be NULL. The process ends if nobody reads its output any more. */
void cg_ctf_write_record (CgCtfRecord record, const char *text);

/* From now on, only what happens from the clock's value @from to before @until is written. */
void cg_ctf_limit_to_slice (guint64 from, guint64 until);

/* Writes what a message means for the calls, if anything. Returns the time of the latest event
 * that was written. */
gint64 cg_ctf_write_message (const bt_message *message);
