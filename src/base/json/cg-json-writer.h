/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes JSON into a string, and takes care of commas, escapes and layout.
 *
 * Each function takes the key of the value that it writes: a string within an object, and NULL
 * within an array or at the top. The members of the outermost object, and the objects in an array,
 * start a line each, so that a long list is one record a line. The caller may empty the string
 * between calls, to stream.
 *
 * The string belongs to the caller, and one thread uses a writer. */
#pragma once

#include "base/cg-base.h"

typedef struct
{
  GString *out;
  guint depth;
  gboolean is_first; /* nothing is in the innermost object or array yet */
} CgJsonWriter;

static inline CgJsonWriter
cg_json_writer_begin (GString *out)
{
  return (CgJsonWriter){ out, .is_first = TRUE };
}

void cg_json_begin_object (CgJsonWriter *writer, const char *key);
void cg_json_begin_array (CgJsonWriter *writer, const char *key);

/* Closing the outermost value ends its line too. */
void cg_json_end_object (CgJsonWriter *writer);
void cg_json_end_array (CgJsonWriter *writer);

/* NULL is written as null. */
void cg_json_write_string (CgJsonWriter *writer, const char *key, const char *value);
void cg_json_write_strings (CgJsonWriter *writer, const char *key, const GPtrArray *values);
void cg_json_write_integer (CgJsonWriter *writer, const char *key, gint64 value);
void cg_json_write_unsigned (CgJsonWriter *writer, const char *key, guint64 value);
void cg_json_write_boolean (CgJsonWriter *writer, const char *key, gboolean value);

/* JSON has no infinity and no NaN, so these are written as null. */
void cg_json_write_real (CgJsonWriter *writer, const char *key, double value);
void cg_json_write_null (CgJsonWriter *writer, const char *key);
