/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The arguments of the event that is being read. The caller owns the struct, which starts zeroed
 * but for its first two members. Only the thread that reads the file may use it. */
#pragma once

#include "base/json/cg-json.h"
#include "formats/common/cg-timed-calls.h"

typedef CG_VEC (char) CgTraceText; /* not terminated */

typedef struct
{
  CgReader *reader;
  CgTimedCalls *calls;
  CgTraceText text; /* "key: value, key: value" */
  CgTraceText detail;
} CgTraceArguments;

static inline void
cg_trace_arguments_forget (CgTraceArguments *self)
{
  self->text.len = self->detail.len = 0;
}

/* Reads the value of the argument @key. Only strings, numbers and booleans are kept. */
void cg_trace_arguments_read (CgTraceArguments *self, CgJson *json, CgText key);

/* Keeps an argument that has been read already. */
void cg_trace_arguments_add (CgTraceArguments *self, const char *key, const char *value);

/* Gives the arguments to the call that the event begins. Returns the name that the call is to have,
 * which is @name unless calls are told apart by their detail. */
CgStringId cg_trace_arguments_give (CgTraceArguments *self, CgTrackId track, gint64 start,
                                    CgStringId name);

void cg_trace_arguments_clear (CgTraceArguments *self);
