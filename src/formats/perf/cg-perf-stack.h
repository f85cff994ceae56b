/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the frame lines of one sample after another into call sites. A recording repeats the same
 * few lines millions of times, so each distinct one is parsed once and then known by its bytes. */
#pragma once

#include "formats/common/cg-reader.h"

typedef struct _CgPerfStack CgPerfStack;

CgPerfStack *cg_perf_stack_new (CgReader *reader);
/* The copy must not outlive @self, whose texts it uses. */
CgPerfStack *cg_perf_stack_copy (const CgPerfStack *self);
void cg_perf_stack_free (CgPerfStack *stack);

/* The number of a frame or source line that was seen before, or CG_NONE. */
guint32 cg_perf_stack_find_line (CgPerfStack *stack, CgText text);

/* The number of any frame or source line. CG_NONE if @text is neither. */
guint32 cg_perf_stack_learn_line (CgPerfStack *stack, CgText text);

/* Adds a line to the sample, innermost first. FALSE for a source line that follows no frame. */
gboolean cg_perf_stack_push (CgPerfStack *stack, guint32 line);

/* Sets the frame of a sample's own line. It holds only if no other is pushed. */
void cg_perf_stack_offer (CgPerfStack *stack, guint32 line);

/* What the samples so far say about one that may lack its outer frames. */
typedef enum
{
  CG_PERF_END_EMPTY,     /* it has no frames */
  CG_PERF_END_OUTERMOST, /* its last frame was the last of another sample too */
  CG_PERF_END_INNER,     /* its last frame had a caller wherever else it was seen */
  CG_PERF_END_NEW,
} CgPerfEnd;

CgPerfEnd cg_perf_stack_judge_end (const CgPerfStack *stack);

/* Returns the innermost site of the sample's frames, and empties the stack. */
CgSiteId cg_perf_stack_take_site (CgPerfStack *stack);

/* After the last sample: gives their symbols to the frames whose module was not known until now. */
void cg_perf_stack_finish (CgPerfStack *stack);
