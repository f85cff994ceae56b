/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One chunk of a Flight Recorder file. A chunk describes the layout of all its own events and
 * constants, so they are read by the names of their fields. Only the thread that reads may use it.
 *
 * Nothing here fails at once. After damage all reads give 0, and the cursor says so. */
#pragma once

#include "base/containers/cg-map.h"
#include "base/containers/cg-strings.h"

#define CG_JFR_MAX_FIELDS 64

typedef enum
{
  CG_JFR_STRUCT,
  CG_JFR_BYTE, /* also a boolean */
  CG_JFR_INTEGER,
  CG_JFR_FLOAT,
  CG_JFR_DOUBLE,
  CG_JFR_STRING,
} CgJfrKind;

typedef struct
{
  const char *name;
  guint32 type;         /* an index, or CG_NONE if the chunk does not define it */
  gboolean is_constant; /* The value is a key in the pool of its type. */
  gboolean is_array;
} CgJfrField;

typedef struct
{
  const char *name;
  CgJfrKind kind;
  guint32 first_field;
  guint32 n_fields;
  CgMap constants; /* the offset of each in the chunk, by key */
} CgJfrType;

/* Set `bytes`, and zero the rest. */
typedef struct
{
  CgText bytes;
  CgStrings names;
  CG_VEC (CgJfrType) types;
  CG_VEC (CgJfrField) fields;
  CgMap types_by_id;
  guint32 string_type;
  gint64 n_steps_left; /* Types can nest so that a few bytes take for ever to pass. */
} CgJfrChunk;

typedef struct
{
  CgJfrChunk *chunk;
  const guint8 *at; /* NULL after damage */
  const guint8 *end;
} CgJfrCursor;

/* The fields of one value. An integer or a key is itself, and anything else its offset in the
 * chunk. */
typedef struct
{
  const CgJfrType *type; /* NULL if there is no such value */
  guint64 values[CG_JFR_MAX_FIELDS];
} CgJfrRecord;

static inline CgJfrCursor
cg_jfr_cursor_at (CgJfrChunk *chunk, guint64 offset)
{
  const guint8 *bytes = (const guint8 *) chunk->bytes.data;

  return (CgJfrCursor){ chunk, offset <= chunk->bytes.length ? bytes + offset : NULL,
                        bytes + chunk->bytes.length };
}

static inline guint64
cg_jfr_cursor_get_offset (const CgJfrCursor *cursor)
{
  return cursor->at != NULL ? (guint64) ((const char *) cursor->at - cursor->chunk->bytes.data)
                            : G_MAXUINT64;
}

/* Seven bits to a byte, lowest first, and all eight of a ninth. */
static inline guint64
cg_jfr_read_integer (CgJfrCursor *cursor)
{
  guint64 number = 0;

  for (guint shift = 0; cursor->at != NULL && cursor->at < cursor->end; shift += 7)
    {
      guint8 byte = *cursor->at++;

      number |= (guint64) (shift < 56 ? byte & 0x7f : byte) << shift;
      if (byte < 0x80 || shift == 56)
        return number;
    }
  cursor->at = NULL;
  return 0;
}

/* The number of items that follow. Each takes a byte at least, so a larger number is damage. */
guint64 cg_jfr_read_count (CgJfrCursor *cursor);

/* Appends a string to @text, which may be NULL to pass over it. */
void cg_jfr_read_string (CgJfrCursor *cursor, GString *text);

/* Returns FALSE after damage. */
gboolean cg_jfr_read_record (CgJfrCursor *cursor, const CgJfrType *type, CgJfrRecord *record);

/* Notes where the constants of a checkpoint event are. The cursor stands behind the event's type.
 */
gboolean cg_jfr_read_checkpoint (CgJfrCursor *cursor);

/* cg-jfr-metadata.c: reads the types from a metadata event, likewise. Call it once, before the
 * others. */
gboolean cg_jfr_read_metadata (CgJfrCursor *cursor);

/* The index of a field within its type, or CG_NONE. @type may be NULL. */
guint32 cg_jfr_find_field (const CgJfrChunk *chunk, const CgJfrType *type, const char *name);

/* The value of a field that is an integer or a key, or else 0. */
guint64 cg_jfr_get_integer (const CgJfrChunk *chunk, const CgJfrRecord *record, const char *name);

/* Reads the constant that a field refers to. Returns FALSE, with no type in @constant, if there is
 * none. */
gboolean cg_jfr_get_constant (CgJfrChunk *chunk, const CgJfrRecord *record, const char *name,
                              CgJfrRecord *constant);

/* The text of a field that is a string or a symbol. It is empty if there is none. The caller frees
 * it. */
char *cg_jfr_dup_text (CgJfrChunk *chunk, const CgJfrRecord *record, const char *name);

void cg_jfr_chunk_clear (CgJfrChunk *chunk);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgJfrChunk, cg_jfr_chunk_clear)
