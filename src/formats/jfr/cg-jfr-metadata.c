/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The metadata is a tree of elements, much like XML. Its "class" elements are the types, and their
 * "field" children say how a value of each is laid out. */

#include "formats/jfr/cg-jfr-chunk.h"

/* Reading a sound chunk takes a few steps for each of its bytes. */
#define MAX_STEPS_PER_BYTE 64

typedef struct
{
  const char *tag;
  const char *name;
  guint64 id; /* of a class, or of a field's class */
  gboolean is_constant;
  gboolean is_array;
} Element;

typedef struct
{
  CgJfrCursor *cursor;
  CgIds strings;
  CgNumbers field_types; /* the id of each field's type, which may be defined later */
} Parser;

static const char *
read_reference (Parser *self)
{
  guint64 index = cg_jfr_read_integer (self->cursor);

  if (index < self->strings.len)
    return cg_strings_get (&self->cursor->chunk->names, self->strings.data[index]) ?: "";
  self->cursor->at = NULL;
  return "";
}

static Element
read_element (Parser *self)
{
  Element element = { read_reference (self), "" };

  for (guint64 n = cg_jfr_read_count (self->cursor); n > 0 && self->cursor->at != NULL; n--)
    {
      const char *key = read_reference (self);
      const char *value = read_reference (self);

      if (g_str_equal (key, "name"))
        element.name = value;
      else if (g_str_equal (key, "id") || g_str_equal (key, "class"))
        element.id = g_ascii_strtoull (value, NULL, 10);
      else if (g_str_equal (key, "constantPool"))
        element.is_constant = g_str_equal (value, "true");
      else if (g_str_equal (key, "dimension"))
        element.is_array = !g_str_equal (value, "0");
    }
  return element;
}

static CgJfrKind
find_kind (const char *name)
{
  static const struct
  {
    const char *name;
    CgJfrKind kind;
  } primitives[] = {
    { "boolean", CG_JFR_BYTE },  { "byte", CG_JFR_BYTE },     { "char", CG_JFR_INTEGER },
    { "short", CG_JFR_INTEGER }, { "int", CG_JFR_INTEGER },   { "long", CG_JFR_INTEGER },
    { "float", CG_JFR_FLOAT },   { "double", CG_JFR_DOUBLE }, { "java.lang.String", CG_JFR_STRING },
  };

  for (guint i = 0; i < G_N_ELEMENTS (primitives); i++)
    if (g_str_equal (name, primitives[i].name))
      return primitives[i].kind;
  return CG_JFR_STRUCT;
}

static void
add_element (Parser *self, const Element *element)
{
  CgJfrChunk *chunk = self->cursor->chunk;

  if (g_str_equal (element->tag, "class"))
    {
      if (find_kind (element->name) == CG_JFR_STRING)
        chunk->string_type = chunk->types.len;
      cg_map_set (&chunk->types_by_id, element->id, chunk->types.len);
      cg_vec_push (&chunk->types,
                   (CgJfrType){ element->name, find_kind (element->name), chunk->fields.len });
    }
  else if (g_str_equal (element->tag, "field") && chunk->types.len > 0
           && cg_vec_last (&chunk->types).kind == CG_JFR_STRUCT)
    {
      cg_vec_last (&chunk->types).n_fields++;
      cg_vec_push (&chunk->fields,
                   (CgJfrField){ element->name, CG_NONE, element->is_constant, element->is_array });
      cg_vec_push (&self->field_types, element->id);
    }
}

gboolean
cg_jfr_read_metadata (CgJfrCursor *cursor)
{
  CgJfrChunk *chunk = cursor->chunk;
  g_autoptr (GString) text = g_string_new (NULL);
  Parser self = { cursor };

  cg_strings_init (&chunk->names);
  chunk->string_type = CG_NONE;
  chunk->n_steps_left = (gint64) chunk->bytes.length * MAX_STEPS_PER_BYTE;
  /* Its start, its duration and its id. */
  for (guint i = 0; i < 3; i++)
    cg_jfr_read_integer (cursor);
  for (guint64 n = cg_jfr_read_count (cursor); n > 0 && cursor->at != NULL; n--)
    {
      cg_jfr_read_string (cursor, g_string_truncate (text, 0));
      cg_vec_push (&self.strings, cg_strings_intern (&chunk->names, text->str, text->len));
    }
  /* A field comes right below its class, so the order of the elements tells all that is needed. */
  for (guint64 n_left = 1; n_left > 0 && cursor->at != NULL;
       n_left += cg_jfr_read_count (cursor) - 1)
    {
      Element element = read_element (&self);

      add_element (&self, &element);
    }
  for (gsize i = 0; i < self.field_types.len; i++)
    chunk->fields.data[i].type = cg_map_get (&chunk->types_by_id, self.field_types.data[i]);
  cg_vec_clear (&self.strings);
  cg_vec_clear (&self.field_types);
  return cursor->at != NULL;
}
