/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/jfr/cg-jfr-stacks.h"

#include "formats/common/cg-sampled.h"

/* In `functions`, for a method that no stack shows. */
#define HIDDEN (CG_NONE - 1)

/* Names */

/* Appends the type that a descriptor has at @at, without its package. Returns where it ends. */
static const char *
append_type (GString *name, const char *at)
{
  static const char letters[] = "BCDFIJSZ";
  static const char *const words[] = { "byte", "char", "double", "float",
                                       "int",  "long", "short",  "boolean" };
  gsize n_dimensions = strspn (at, "[");

  at += n_dimensions;
  if (*at == 'L')
    {
      const char *end = strchrnul (++at, ';');
      const char *slash = memrchr (at, '/', end - at);

      at = slash != NULL ? slash + 1 : at;
      g_string_append_len (name, at, end - at);
      at = end;
    }
  else if (*at != '\0' && strchr (letters, *at) != NULL)
    g_string_append (name, words[strchr (letters, *at) - letters]);
  while (n_dimensions-- > 0)
    g_string_append (name, "[]");
  return *at != '\0' ? at + 1 : at;
}

/* The JVM names a class that it makes for a lambda after a counter and an address, as in
 * "App$$Lambda$12/0x00007f3a". Those differ from run to run, so they are cut off. */
static void
make_stable (char *class)
{
  char *lambda = strstr (class, "$$Lambda");

  if (lambda != NULL)
    lambda[strlen ("$$Lambda")] = '\0';
  for (char *at = strstr (class, "0x"); at != NULL; at = strstr (at + 1, "0x"))
    if (at > class && strchr ("/.+", at[-1]) != NULL)
      {
        at[-1] = '\0';
        break;
      }
}

/* The file is not recorded, but Java has it named after the outermost class. */
static CgStringId
guess_file (CgBuilder *builder, const char *class)
{
  g_autofree char *path = g_strdup_printf ("%.*s.java", (int) strcspn (class, "$"), class);

  return cg_builder_string (builder, path, -1);
}

static CgFunctionId
add_java_function (CgBuilder *builder, char *class, const char *method, const char *descriptor)
{
  g_autoptr (GString) name = g_string_new (NULL);
  CgStringId file;

  make_stable (class);
  file = guess_file (builder, class);
  g_string_printf (name, "%s.%s(", g_strdelimit (class, "/", '.'), method);
  for (const char *at = descriptor + (*descriptor == '('); *at != '\0' && *at != ')';)
    at = append_type (at > descriptor + 1 ? g_string_append (name, ", ") : name, at);
  g_string_append_c (name, ')');
  return cg_builder_function (builder, cg_builder_string (builder, name->str, name->len),
                              CG_NO_STRING, CG_NO_STRING, file);
}

static CgFunctionId
add_function (CgJfrStacks *self, const CgJfrRecord *frame)
{
  CgBuilder *builder = self->reader->builder;
  g_autofree char *class = NULL, *name = NULL, *descriptor = NULL;
  CgJfrRecord method, type;

  if (!cg_jfr_get_constant (self->chunk, frame, "method", &method))
    return cg_reader_unknown_function (self->reader, CG_NO_STRING);
  if (cg_jfr_get_integer (self->chunk, &method, "hidden"))
    return HIDDEN;
  cg_jfr_get_constant (self->chunk, &method, "type", &type);
  class = cg_jfr_dup_text (self->chunk, &type, "name");
  name = cg_jfr_dup_text (self->chunk, &method, "name");
  descriptor = cg_jfr_dup_text (self->chunk, &method, "descriptor");
  /* async-profiler gives native code its library for a class, and a descriptor that no method has.
   */
  if (*class == '\0' || g_str_has_suffix (descriptor, ")L;"))
    return cg_reader_function_or_stand_in (self->reader, cg_builder_string (builder, name, -1),
                                           cg_builder_string (builder, class, -1), CG_NO_STRING,
                                           CG_NO_STRING);
  return add_java_function (builder, class, name, descriptor);
}

/* Stacks */

/* Appends the frames of a stack trace to `frames`, innermost first. */
static void
read_frames (CgJfrStacks *self, const CgJfrRecord *trace)
{
  CgJfrChunk *chunk = self->chunk;
  CgBuilder *builder = self->reader->builder;
  guint32 index = cg_jfr_find_field (chunk, trace->type, "frames");
  const CgJfrField *field =
      index != CG_NONE ? &chunk->fields.data[trace->type->first_field + index] : NULL;
  guint32 method_index, line_index;
  const CgJfrType *type;
  CgJfrCursor cursor;
  CgJfrRecord frame;

  if (field == NULL || !field->is_array || field->is_constant || field->type == CG_NONE)
    return;
  type = &chunk->types.data[field->type];
  method_index = cg_jfr_find_field (chunk, type, "method");
  line_index = cg_jfr_find_field (chunk, type, "lineNumber");
  cursor = cg_jfr_cursor_at (chunk, trace->values[index]);
  for (guint64 n = cg_jfr_read_count (&cursor);
       n > 0 && method_index != CG_NONE && cg_jfr_read_record (&cursor, type, &frame); n--)
    {
      CgSymbol symbol = { cg_map_get (&self->functions, frame.values[method_index]) };

      if (symbol.function == CG_NONE)
        cg_map_set (&self->functions, frame.values[method_index],
                    symbol.function = add_function (self, &frame));
      if (symbol.function == HIDDEN)
        continue;
      symbol.file = builder->profile->functions.data[symbol.function].file;
      symbol.line = line_index != CG_NONE ? cg_sampled_line ((gint32) frame.values[line_index]) : 0;
      cg_vec_push (&self->frames, cg_builder_symbol_frame (builder, &symbol));
    }
}

static CgSiteId
add_site (CgJfrStacks *self, const CgJfrRecord *event, guint64 key)
{
  CgSiteId site = CG_NONE;
  CgJfrRecord trace;

  self->frames.len = 0;
  if (cg_jfr_get_constant (self->chunk, event, "stackTrace", &trace))
    read_frames (self, &trace);
  if (cg_jfr_get_integer (self->chunk, &trace, "truncated"))
    cg_map_set (&self->truncated, key, TRUE);
  if (self->frames.len == 0)
    cg_vec_push (&self->frames, cg_sampled_unknown_frame (self->reader));
  for (gsize i = self->frames.len; i-- > 0;)
    site = cg_builder_site (self->reader->builder, site, self->frames.data[i]);
  return site;
}

/* A virtual thread has no thread of the system, and one of the JVM's own has no Java name. */
static CgTrackId
add_track (CgJfrStacks *self, const CgJfrRecord *event, const char *thread_field)
{
  CgBuilder *builder = self->reader->builder;
  g_autofree char *java_name = NULL, *system_name = NULL;
  CgJfrRecord thread;
  gint64 id;

  if (!cg_jfr_get_constant (self->chunk, event, thread_field, &thread))
    return cg_builder_only_track (builder);
  java_name = cg_jfr_dup_text (self->chunk, &thread, "javaName");
  system_name = cg_jfr_dup_text (self->chunk, &thread, "osName");
  id = cg_jfr_get_integer (self->chunk, &thread, "osThreadId")
           ?: cg_jfr_get_integer (self->chunk, &thread, "javaThreadId");
  return cg_builder_track (
      builder, &(CgTrack){ .thread = cg_sampled_id (self->reader, id),
                           .name = cg_builder_string (
                               builder, *java_name != '\0' ? java_name : system_name, -1) });
}

CgStackId
cg_jfr_stacks_get (CgJfrStacks *self, const CgJfrRecord *event, const char *thread_field)
{
  guint64 trace = cg_jfr_get_integer (self->chunk, event, "stackTrace");
  guint64 thread = cg_jfr_get_integer (self->chunk, event, thread_field);
  CgTrackId track = cg_map_get (&self->tracks, thread);
  CgSiteId site = cg_map_get (&self->sites, trace);
  CgStackId stack;

  if (track == CG_NONE)
    cg_map_set (&self->tracks, thread, track = add_track (self, event, thread_field));
  if (site == CG_NONE)
    cg_map_set (&self->sites, trace, site = add_site (self, event, trace));
  stack = cg_builder_stack (self->reader->builder, site, track);
  if (cg_map_get (&self->truncated, trace) != CG_NONE)
    cg_builder_mark_truncated (self->reader->builder, stack);
  return stack;
}

void
cg_jfr_stacks_clear (CgJfrStacks *self)
{
  cg_map_clear (&self->tracks);
  cg_map_clear (&self->sites);
  cg_map_clear (&self->truncated);
  cg_map_clear (&self->functions);
  cg_vec_clear (&self->frames);
}
