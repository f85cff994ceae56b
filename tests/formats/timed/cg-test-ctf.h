/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes small CTF traces with the events of LTTng-UST. */
#pragma once

#include "support/cg-test.h"

/* Writes a trace into the scratch folder @name, and returns its path. @script is events with commas
 * between them, each "TIME KIND FIELD..." with numbers in C's notation:
 *
 *   entry ADDR, exit ADDR, fast-entry ADDR, fast-exit, dump, info BADDR MEMSZ PATH IS_PIC,
 *   load BADDR MEMSZ PATH, id BADDR BYTE BYTE BYTE BYTE, unload BADDR, other
 *
 * "thread VPID VTID NAME" sets the context of later events, which is written only if the script
 * starts with one. "cpu" starts another stream, and "lost" loses an event. */
char *cg_test_write_ctf (const char *name, const char *script);
