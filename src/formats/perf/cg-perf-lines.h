/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The kinds of line that `perf script` prints. Lines come without trailing blanks, and some byte
 * that is no digit follows them. The results point into the line. */
#pragma once

#include "base/cg-text.h"

/* COMM [[PID/]TID] [[CPU]] [MISC] [TIME:] [PERIOD] [EVENT:] [REST]. What is absent is empty. */
typedef struct
{
  CgText comm;
  CgText pid;
  CgText tid;
  CgText event;
  CgText rest;
  gint64 time; /* in nanoseconds */
  gint64 period;
  gboolean has_time;
  gboolean has_period;
  gboolean is_sample;   /* else `rest` starts with PERF_RECORD_ */
  gboolean is_doubtful; /* other text looks like this too, so a frame has to follow */
} CgPerfSampleLine;

/* ADDRESS SYMBOL[+0xOFFSET] [(MODULE)]. What is absent or unknown is empty. */
typedef struct
{
  guint64 address;
  guint64 offset; /* from the start of the real function, also for one that is inlined there */
  CgText symbol;
  CgText module;
  gboolean is_inlined;
  gboolean is_closed; /* by a module or "(inlined)", so that nothing can be missing */
} CgPerfFrame;

/* What `-F +srcline` prints below a frame. */
typedef struct
{
  CgText file;
  guint32 line;
  gboolean is_inlined;
} CgPerfSource;

/* A line can have several of these shapes. The first in this order holds. */
gboolean cg_perf_parse_header (CgText line, CgPerfSampleLine *header);
gboolean cg_perf_parse_source (CgText line, CgPerfSource *source);
gboolean cg_perf_parse_frame (CgText line, CgPerfFrame *frame);

/* Splits a line of `--header`, "# KEY : VALUE". */
gboolean cg_perf_parse_comment (CgText line, CgText *key, CgText *value);

/* Whether @text, which may hold many lines, starts with a tab and an address. */
gboolean cg_perf_starts_with_indented_frame (CgText text);

/* Whether @module is a JIT's "perf-PID.map". */
gboolean cg_perf_is_jit_map (const char *module);

static inline CgText
cg_perf_strip_end (CgText line)
{
  while (line.length > 0 && g_ascii_isspace (line.data[line.length - 1]))
    line.length--;
  return line;
}
