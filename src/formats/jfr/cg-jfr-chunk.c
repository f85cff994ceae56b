/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/jfr/cg-jfr-chunk.h"

#define MAX_NESTING 16

enum
{
  STRING_NULL,
  STRING_EMPTY,
  STRING_CONSTANT,
  STRING_UTF_8,
  STRING_UTF_16,
  STRING_LATIN_1,
};

/* Returns the bytes, or NULL if there are not so many. */
static const guint8 *
take (CgJfrCursor *cursor, guint64 size)
{
  const guint8 *bytes = cursor->at;

  cursor->at = bytes != NULL && size <= (guint64) (cursor->end - bytes) ? bytes + size : NULL;
  return cursor->at != NULL ? bytes : NULL;
}

static guint
read_byte (CgJfrCursor *cursor)
{
  const guint8 *byte = take (cursor, 1);

  return byte != NULL ? *byte : 0;
}

static void
spend (CgJfrCursor *cursor, guint64 n_steps)
{
  cursor->chunk->n_steps_left -= n_steps;
  if (cursor->chunk->n_steps_left < 0)
    cursor->at = NULL;
}

guint64
cg_jfr_read_count (CgJfrCursor *cursor)
{
  guint64 count = cg_jfr_read_integer (cursor);

  if (cursor->at != NULL && count <= (guint64) (cursor->end - cursor->at))
    return count;
  cursor->at = NULL;
  return 0;
}

static void
read_utf_16 (CgJfrCursor *cursor, guint64 length, GString *text)
{
  g_autofree gunichar2 *units = g_new0 (gunichar2, length + 1);
  g_autofree char *converted = NULL;

  for (guint64 i = 0; i < length; i++)
    units[i] = cg_jfr_read_integer (cursor);
  if (text == NULL)
    return;
  converted = g_utf16_to_utf8 (units, length, NULL, NULL, NULL);
  g_string_append (text, converted ?: "\ufffd");
}

/* Reads a string that is not a reference to another. */
static void
read_characters (CgJfrCursor *cursor, guint encoding, GString *text)
{
  guint64 length = encoding > STRING_CONSTANT ? cg_jfr_read_count (cursor) : 0;
  const guint8 *bytes;

  spend (cursor, length / 8);
  if (encoding == STRING_CONSTANT || encoding > STRING_LATIN_1)
    cursor->at = NULL;
  else if (encoding == STRING_UTF_16)
    read_utf_16 (cursor, length, text);
  else if ((bytes = take (cursor, length)) != NULL && text != NULL && encoding == STRING_UTF_8)
    g_string_append_len (text, (const char *) bytes, length);
  else
    for (guint64 i = 0; bytes != NULL && text != NULL && i < length; i++)
      g_string_append_unichar (text, bytes[i]);
}

static void
read_constant_string (CgJfrChunk *chunk, guint64 key, GString *text)
{
  CgJfrCursor constant = cg_jfr_cursor_at (
      chunk, chunk->string_type != CG_NONE
                 ? cg_map_get (&chunk->types.data[chunk->string_type].constants, key)
                 : G_MAXUINT64);
  guint encoding = read_byte (&constant);

  read_characters (&constant, encoding, text);
}

void
cg_jfr_read_string (CgJfrCursor *cursor, GString *text)
{
  guint encoding = read_byte (cursor);
  guint64 key = encoding == STRING_CONSTANT ? cg_jfr_read_integer (cursor) : 0;

  if (encoding != STRING_CONSTANT)
    read_characters (cursor, encoding, text);
  else if (text != NULL)
    read_constant_string (cursor->chunk, key, text);
}

/* Returns the value if it is an integer. The type must not be a struct. */
static guint64
read_primitive (CgJfrCursor *cursor, const CgJfrType *type)
{
  if (type->kind == CG_JFR_INTEGER)
    return cg_jfr_read_integer (cursor);
  if (type->kind == CG_JFR_BYTE)
    return read_byte (cursor);
  if (type->kind == CG_JFR_STRING)
    cg_jfr_read_string (cursor, NULL);
  else
    take (cursor, type->kind == CG_JFR_FLOAT ? 4 : 8);
  return 0;
}

/* The fields of a struct that are still to be passed, and how many values are left of the first. */
typedef struct
{
  const CgJfrField *field;
  const CgJfrField *end;
  guint64 n_values;
} Level;

static Level
begin_field (CgJfrCursor *cursor, const CgJfrField *field, const CgJfrField *end)
{
  return (Level){ field, end, field < end && field->is_array ? cg_jfr_read_count (cursor) : 1 };
}

static void
skip_field (CgJfrCursor *cursor, const CgJfrField *field)
{
  const CgJfrChunk *chunk = cursor->chunk;
  Level levels[MAX_NESTING] = { begin_field (cursor, field, field + 1) };

  for (int depth = 0; depth >= 0 && cursor->at != NULL; spend (cursor, 1))
    {
      Level *level = &levels[depth];
      const CgJfrType *type;

      if (level->field == level->end)
        {
          depth--;
          continue;
        }
      if (level->n_values-- == 0)
        {
          *level = begin_field (cursor, level->field + 1, level->end);
          continue;
        }
      type = level->field->type != CG_NONE ? &chunk->types.data[level->field->type] : NULL;
      if (level->field->is_constant)
        cg_jfr_read_integer (cursor);
      else if (type == NULL || depth + 1 == MAX_NESTING)
        cursor->at = NULL;
      else if (type->kind != CG_JFR_STRUCT)
        read_primitive (cursor, type);
      else
        levels[++depth] = begin_field (cursor, chunk->fields.data + type->first_field,
                                       chunk->fields.data + type->first_field + type->n_fields);
    }
}

static gboolean
is_integer (const CgJfrChunk *chunk, const CgJfrField *field)
{
  return !field->is_array
         && (field->is_constant
             || (field->type != CG_NONE
                 && (chunk->types.data[field->type].kind == CG_JFR_INTEGER
                     || chunk->types.data[field->type].kind == CG_JFR_BYTE)));
}

gboolean
cg_jfr_read_record (CgJfrCursor *cursor, const CgJfrType *type, CgJfrRecord *record)
{
  const CgJfrChunk *chunk = cursor->chunk;

  spend (cursor, type->n_fields + 1);
  if (type->kind != CG_JFR_STRUCT)
    read_primitive (cursor, type);
  for (guint32 i = 0; i < type->n_fields && cursor->at != NULL; i++)
    {
      const CgJfrField *field = &chunk->fields.data[type->first_field + i];
      guint64 value = cg_jfr_cursor_get_offset (cursor);

      if (!is_integer (chunk, field))
        skip_field (cursor, field);
      else
        value = field->is_constant ? cg_jfr_read_integer (cursor)
                                   : read_primitive (cursor, &chunk->types.data[field->type]);
      if (i < CG_JFR_MAX_FIELDS)
        record->values[i] = value;
    }
  record->type = cursor->at != NULL ? type : NULL;
  return record->type != NULL;
}

/* A pool does not say how long it is, so each constant has to be passed over field by field. */
gboolean
cg_jfr_read_checkpoint (CgJfrCursor *cursor)
{
  CgJfrChunk *chunk = cursor->chunk;
  CgJfrRecord ignored;

  /* Its start, its duration, the distance to the previous one, and flags. */
  for (guint i = 0; i < 3; i++)
    cg_jfr_read_integer (cursor);
  read_byte (cursor);
  for (guint64 n_pools = cg_jfr_read_count (cursor); n_pools > 0 && cursor->at != NULL; n_pools--)
    {
      guint32 type = cg_map_get (&chunk->types_by_id, cg_jfr_read_integer (cursor));

      if (type == CG_NONE)
        return FALSE;
      for (guint64 n = cg_jfr_read_count (cursor); n > 0 && cursor->at != NULL; n--)
        {
          guint64 key = cg_jfr_read_integer (cursor);
          guint64 offset = cg_jfr_cursor_get_offset (cursor);

          if (cg_jfr_read_record (cursor, &chunk->types.data[type], &ignored))
            cg_map_intern (&chunk->types.data[type].constants, key, offset);
        }
    }
  return cursor->at != NULL;
}

guint32
cg_jfr_find_field (const CgJfrChunk *chunk, const CgJfrType *type, const char *name)
{
  for (guint32 i = 0; type != NULL && i < MIN (type->n_fields, CG_JFR_MAX_FIELDS); i++)
    if (g_str_equal (chunk->fields.data[type->first_field + i].name, name))
      return i;
  return CG_NONE;
}

/* Returns NULL if the record has no such field. */
static const CgJfrField *
get_field (const CgJfrChunk *chunk, const CgJfrRecord *record, const char *name, guint64 *value)
{
  guint32 index = cg_jfr_find_field (chunk, record->type, name);

  if (index == CG_NONE)
    return NULL;
  *value = record->values[index];
  return &chunk->fields.data[record->type->first_field + index];
}

guint64
cg_jfr_get_integer (const CgJfrChunk *chunk, const CgJfrRecord *record, const char *name)
{
  guint64 value = 0;
  const CgJfrField *field = get_field (chunk, record, name, &value);

  return field != NULL && is_integer (chunk, field) ? value : 0;
}

gboolean
cg_jfr_get_constant (CgJfrChunk *chunk, const CgJfrRecord *record, const char *name,
                     CgJfrRecord *constant)
{
  guint64 key = 0;
  const CgJfrField *field = get_field (chunk, record, name, &key);
  CgJfrCursor cursor;

  constant->type = NULL;
  if (field == NULL || !field->is_constant || field->is_array || field->type == CG_NONE)
    return FALSE;
  cursor = cg_jfr_cursor_at (chunk, cg_map_get (&chunk->types.data[field->type].constants, key));
  return cg_jfr_read_record (&cursor, &chunk->types.data[field->type], constant);
}

char *
cg_jfr_dup_text (CgJfrChunk *chunk, const CgJfrRecord *record, const char *name)
{
  GString *text = g_string_new (NULL);
  guint64 value = 0;
  const CgJfrField *field = get_field (chunk, record, name, &value);
  CgJfrRecord symbol;
  CgJfrCursor cursor;

  if (field != NULL && field->type != chunk->string_type)
    field = cg_jfr_get_constant (chunk, record, name, &symbol)
                ? get_field (chunk, &symbol, "string", &value)
                : NULL;
  if (field == NULL || field->type != chunk->string_type || field->is_array)
    return g_string_free (text, FALSE);
  cursor = cg_jfr_cursor_at (chunk, value);
  if (field->is_constant)
    read_constant_string (chunk, value, text);
  else
    cg_jfr_read_string (&cursor, text);
  return g_string_free (text, FALSE);
}

void
cg_jfr_chunk_clear (CgJfrChunk *chunk)
{
  for (gsize i = 0; i < chunk->types.len; i++)
    cg_map_clear (&chunk->types.data[i].constants);
  cg_vec_clear (&chunk->types);
  cg_vec_clear (&chunk->fields);
  cg_map_clear (&chunk->types_by_id);
  cg_strings_clear (&chunk->names);
}
