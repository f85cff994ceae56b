/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One event of a Trace Event file, and how the parts of its reader take values from the JSON. Only
 * the thread that reads the file may call these functions. A CgText that they return is valid until
 * the JSON reader moves on. */
#pragma once

#include "base/json/cg-json.h"
#include "formats/common/cg-reader.h"

#define CG_TRACE_TIME_POWER 3 /* of ten, from microseconds to nanoseconds */

typedef struct
{
  char phase;
  gboolean has_time;
  gboolean has_duration;
  gboolean has_cpu_duration;
  gboolean has_average; /* among its arguments */
  gboolean has_data;    /* among its arguments */
  gint64 time;
  gint64 duration;
  gint64 cpu_duration;
  /* `process` and `thread` are CG_NONE if absent. `name` stands between them because the compiler
   * would otherwise load both as one word, which stalls the processor. */
  CgStringId process;
  CgStringId name;
  CgStringId thread;
} CgTraceEvent;

/* Reads a string or a number as text, since writers use either for the other. Returns FALSE for any
 * other value, which counts as absent. */
static inline gboolean
cg_trace_read_text (CgJson *json, CgText *text)
{
  CgJsonType type = cg_json_peek (json);

  return type == CG_JSON_STRING ? cg_json_read_string (json, text)
                                : type == CG_JSON_NUMBER && cg_json_read_number (json, text);
}

static inline gboolean
cg_trace_read_time (CgJson *json, gint64 *time)
{
  CgText text;

  return cg_trace_read_text (json, &text)
         && cg_text_to_scaled (text, CG_TRACE_TIME_POWER, time, NULL);
}

static inline CgStringId
cg_trace_read_name (CgJson *json, CgStrings *pool, CgStringId absent)
{
  CgText text;

  return cg_trace_read_text (json, &text) ? cg_strings_intern (pool, text.data, text.length)
                                          : absent;
}

/* Enters the next value if it has this @type. Otherwise it returns FALSE, without reporting a
 * fault. */
static inline gboolean
cg_trace_try_enter (CgJson *json, CgJsonType type)
{
  return cg_json_peek (json) == type && cg_json_enter (json, type);
}
