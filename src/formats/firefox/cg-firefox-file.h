/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The parts of a Firefox Profiler file that Callgrove uses, as they stand in it. Any of them can
 * come last, so all are read before an index is followed. */
#pragma once

#include "base/containers/cg-strings.h"
#include "base/json/cg-json.h"

/* A null in a column. */
#define CG_FIREFOX_NULL G_MININT64

typedef enum
{
  CG_FIREFOX_SAMPLE_STACK,
  CG_FIREFOX_SAMPLE_WEIGHT,
  CG_FIREFOX_SAMPLE_DURATION, /* the weight taken for milliseconds; G_MAXINT64 if that is too much
                               */
  CG_FIREFOX_SAMPLE_TIME,     /* in nanoseconds, as its neighbours are */
  CG_FIREFOX_SAMPLE_TIME_DELTA,
  CG_FIREFOX_STACK_FRAME,
  CG_FIREFOX_STACK_PREFIX,
  CG_FIREFOX_STACK_PREFIX_OFFSET,
  CG_FIREFOX_FRAME_FUNC,
  CG_FIREFOX_FRAME_ADDRESS,
  CG_FIREFOX_FRAME_LINE,
  CG_FIREFOX_FRAME_LIB,
  CG_FIREFOX_FRAME_INLINE_DEPTH,
  CG_FIREFOX_FUNC_NAME,
  CG_FIREFOX_FUNC_RESOURCE,
  CG_FIREFOX_FUNC_FILE_NAME,
  CG_FIREFOX_FUNC_SOURCE,
  CG_FIREFOX_FUNC_IS_SCRIPT,
  CG_FIREFOX_FUNC_LINE,
  CG_FIREFOX_FUNC_COLUMN,
  CG_FIREFOX_RESOURCE_LIB,
  CG_FIREFOX_SOURCE_FILE_NAME,
  CG_FIREFOX_STRING, /* ids in the file's pool */
  CG_FIREFOX_N_COLUMNS,
} CgFirefoxColumn;

/* A thread, or the tables that all threads share. Texts are ids in the file's pool. */
typedef struct
{
  CgNumbers columns[CG_FIREFOX_N_COLUMNS];
  CgStringId pid;
  CgStringId tid;
  CgStringId name;
  CgStringId process_name;
  CgStringId weight_type;
  gboolean has_fractional_weights;
  /* Its part of the file's libraries. Before version 41 each thread has its own. */
  gsize first_lib;
  gsize n_libs;
} CgFirefoxTables;

typedef struct
{
  CgStringId path;
  CgStringId debug_name;
  CgStringId code_id;
  CgStringId architecture;
} CgFirefoxLib;

typedef struct
{
  CgStrings pool;
  gint64 version;    /* CG_FIREFOX_NULL in a raw Gecko profile */
  gint64 started_at; /* in microseconds of Unix time, or 0 */
  CgStringId product;
  CgStringId arguments;
  CG_VEC (CgFirefoxLib) libs;
  CgFirefoxTables shared;
  CG_VEC (CgFirefoxTables) threads; /* only those that are whole */
} CgFirefoxFile;

/* Fills a zeroed @file. Faults are left in @json. */
void cg_firefox_file_read (CgFirefoxFile *file, CgJson *json);
void cg_firefox_file_clear (CgFirefoxFile *file);
