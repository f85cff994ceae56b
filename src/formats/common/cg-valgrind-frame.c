/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/cg-valgrind-frame.h"

#include "formats/common/cg-reader-names.h"

/* Takes ":DIGITS" off the end of @text. */
static gboolean
take_last_number (CgText *text, guint32 *number)
{
  const char *end = text->data + text->length;
  const char *colon = memrchr (text->data, ':', text->length);
  const char *at = colon != NULL ? colon + 1 : NULL;
  guint64 value;

  if (at == NULL || !cg_scan_decimal (&at, &value) || at != end)
    return FALSE;
  *text = cg_text_between (text->data, colon);
  *number = value <= G_MAXUINT32 ? value : 0;
  return TRUE;
}

/* FALSE if @text, which stood in brackets, is no location and so belongs to the name. */
static gboolean
parse_location (CgValgrindFrame *frame, CgText text)
{
  if (cg_text_has_prefix (text, "in "))
    frame->module = (CgText){ text.data + 3, text.length - 3 };
  else if (take_last_number (&text, &frame->line))
    {
      take_last_number (&text, &frame->line); /* Rust's dhat crate adds a column */
      frame->file = cg_text_equal (text, "???") ? cg_text_of ("") : text;
    }
  else if (cg_text_has_prefix (text, "/")) /* heaptrack's export leaves out the "in" */
    frame->module = text;
  else
    return cg_text_equal (text, "???");
  return TRUE;
}

/* The bracket that matches the one at the very end, or NULL. */
static const char *
find_last_group (CgText text)
{
  gsize depth = 0;

  if (text.length == 0 || text.data[text.length - 1] != ')')
    return NULL;
  for (gsize i = text.length; i-- > 0;)
    if (text.data[i] == ')')
      depth++;
    else if (text.data[i] == '(' && --depth == 0)
      return text.data + i;
  return NULL;
}

CgValgrindFrame
cg_valgrind_frame_parse (CgText text)
{
  CgValgrindFrame frame = { text, cg_text_of (""), cg_text_of ("") };
  const char *end = text.data + text.length;
  const char *colon = cg_text_has_prefix (text, "0x") ? memchr (text.data, ':', text.length) : NULL;
  const char *group;

  if (colon != NULL)
    frame.name = cg_text_between (colon + 1, end);
  group = find_last_group (frame.name);
  if (group != NULL && group > frame.name.data && group[-1] == ' '
      && parse_location (&frame, cg_text_between (group + 1, end - 1)))
    frame.name = cg_text_between (frame.name.data, group);

  frame.name = cg_text_strip (frame.name);
  if (cg_text_equal (frame.name, "???"))
    frame.name.length = 0;
  return frame;
}

CgFrameId
cg_valgrind_frame_add (const CgValgrindFrame *frame, CgReader *reader)
{
  CgBuilder *builder = reader->builder;
  CgStringId name = cg_builder_string (builder, frame->name.data, frame->name.length);
  CgStringId module = cg_builder_string (builder, frame->module.data, frame->module.length);
  CgSymbol symbol = {
    .file = cg_builder_string (builder, frame->file.data, frame->file.length),
    .line = frame->line,
  };

  symbol.function =
      name != CG_NO_STRING
          ? cg_reader_function_or_stand_in (reader, name, module, CG_NO_STRING, symbol.file)
          : cg_reader_unresolved_function (reader, module);
  cg_builder_offer_file (builder, symbol.function, symbol.file);
  return cg_builder_symbol_frame (builder, &symbol);
}
