/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/trace-event/cg-trace-arguments.h"

/* Some arguments hold whole screenshots. */
#define MAX_TEXT_LENGTH 1024

static void
append (CgTraceText *text, CgText more)
{
  if (more.length == 0)
    return;
  cg_vec_reserve (text, text->len + more.length);
  memcpy (text->data + text->len, more.data, more.length);
  text->len += more.length;
}

static void
append_within_limit (CgTraceText *text, CgText more)
{
  gsize length = MIN (more.length, MAX_TEXT_LENGTH - MIN (text->len, MAX_TEXT_LENGTH));
  gboolean is_cut = length < more.length && text->len <= MAX_TEXT_LENGTH;

  while (length > 0 && length < more.length && (more.data[length] & 0xc0) == 0x80)
    length--;
  append (text, (CgText){ more.data, length });
  if (is_cut)
    append (text, cg_text_of (" …"));
}

static void
append_key (CgTraceText *text, CgText key)
{
  append_within_limit (text, cg_text_of (text->len > 0 ? ", " : ""));
  append_within_limit (text, key);
  append_within_limit (text, cg_text_of (": "));
}

void
cg_trace_arguments_read (CgTraceArguments *self, CgJson *json, CgText key)
{
  gboolean is_detail = cg_text_equal (key, "detail");
  gsize length = self->text.len;
  gboolean truth;
  CgJsonType type;
  CgText value;

  /* Looking at the value ends the life of the key. */
  append_key (&self->text, key);
  type = cg_json_peek (json);
  if (type == CG_JSON_BOOLEAN && cg_json_read_boolean (json, &truth))
    value = cg_text_of (truth ? "true" : "false");
  else if (!(type == CG_JSON_STRING && cg_json_read_string (json, &value))
           && !(type == CG_JSON_NUMBER && cg_json_read_number (json, &value)))
    {
      self->text.len = length;
      return;
    }
  append_within_limit (&self->text, value);
  if (is_detail && self->detail.len == 0)
    append (&self->detail, value);
}

void
cg_trace_arguments_add (CgTraceArguments *self, const char *key, const char *value)
{
  append_key (&self->text, cg_text_of (key));
  append_within_limit (&self->text, cg_text_of (value));
}

static CgStringId
add_detail (CgTraceArguments *self, CgStringId name)
{
  CgBuilder *builder = self->reader->builder;
  g_autoptr (GString) whole = g_string_new (cg_profile_string (builder->profile, name));

  g_string_append_len (g_string_append (whole, " <"), self->detail.data, self->detail.len);
  g_string_append_c (whole, '>');
  return cg_builder_string (builder, whole->str, whole->len);
}

CgStringId
cg_trace_arguments_give (CgTraceArguments *self, CgTrackId track, gint64 start, CgStringId name)
{
  CgBuilder *builder = self->reader->builder;
  const CgProfile *profile = builder->profile;
  CgFrameId frame;

  if (self->detail.len > 0)
    cg_builder_note_call_details (builder);
  if (self->detail.len > 0 && self->reader->is_by_detail)
    name = add_detail (self, name);
  frame = cg_timed_calls_get_frame (self->calls, name);
  cg_builder_append_call_arguments (
      builder,
      (CgCallArguments){ start, track,
                         cg_profile_get_symbols (profile, &profile->frames.data[frame])->function,
                         cg_builder_string (builder, self->text.data, self->text.len) });
  return name;
}

void
cg_trace_arguments_clear (CgTraceArguments *self)
{
  cg_vec_clear (&self->text);
  cg_vec_clear (&self->detail);
}
