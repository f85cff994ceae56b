/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the fuzzer and the replay test feed bytes to. A target returns for any input, and aborts
 * where a promise is broken. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"
#include "base/cg-text.h"

typedef struct
{
  const char *name;
  void (*run) (const char *name, CgText bytes);
} CgFuzzTarget;

/* Ends with a zeroed one. */
extern const CgFuzzTarget cg_fuzz_targets[];

/* Runs a target on a copy of the bytes, which zeros follow as they do a window of an input. */
void cg_fuzz_run (const CgFuzzTarget *target, const void *data, gsize size);

/* Makes trees, tables, drawings and exports of a profile, alone or compared. @choice picks the
 * query and the views, so that an input takes the same way each time. */
void cg_fuzz_explore (CgProfile *profile, guint32 choice);

/* Makes one random change to some bytes, as a rule one that leaves a text's syntax intact. */
void cg_fuzz_mutate (GString *bytes, GRand *dice);

/* Two of the targets. */
void cg_fuzz_elf (const char *name, CgText bytes);
void cg_fuzz_unwinder (const char *name, CgText bytes);
