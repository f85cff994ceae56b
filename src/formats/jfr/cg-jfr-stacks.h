/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the constants of one chunk into the builder's tracks and stacks. Only the thread that reads
 * may use this. */
#pragma once

#include "formats/common/cg-reader.h"
#include "formats/jfr/cg-jfr-chunk.h"

/* Set the first two, and zero the rest. The maps are by the keys of the chunk. */
typedef struct
{
  CgReader *reader;
  CgJfrChunk *chunk;
  CgMap tracks;
  CgMap sites;
  CgMap truncated; /* the set of the stack traces that lack their outer frames */
  CgMap functions;
  CgIds frames;
} CgJfrStacks;

/* The stack of an event, on the thread that @thread_field names. */
CgStackId cg_jfr_stacks_get (CgJfrStacks *stacks, const CgJfrRecord *event,
                             const char *thread_field);

void cg_jfr_stacks_clear (CgJfrStacks *stacks);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgJfrStacks, cg_jfr_stacks_clear)
