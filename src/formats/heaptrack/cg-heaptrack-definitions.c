/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Strings, code addresses, traces and kinds of allocation. */

#include "formats/common/cg-reader-names.h"
#include "formats/heaptrack/cg-heaptrack-private.h"
#include "formats/heaptrack/cg-heaptrack-wide-scan.h"

static const char *const allocators[] = {
  "operator new(unsigned long)",
  "operator new[](unsigned long)",
  "operator new(unsigned int)",
  "operator new[](unsigned int)",
  NULL,
};

static const char *const roots[] = { "main", "__libc_start_main",
                                     "__static_initialization_and_destruction_0", NULL };

CgSymbolFlags
cg_heaptrack_get_symbol_flags (CgHeaptrack *self, CgFunctionId function)
{
  const CgProfile *profile = self->builder->profile;

  while (self->symbol_flags.len <= function)
    {
      const char *name =
          cg_profile_string (profile, profile->functions.data[self->symbol_flags.len].name);

      cg_vec_push (&self->symbol_flags, g_strv_contains (allocators, name) ? CG_SYMBOL_SKIPPED
                                        : g_strv_contains (roots, name)    ? CG_SYMBOL_ROOT
                                                                           : 0);
    }
  return self->symbol_flags.data[function];
}

static CgSymbol
make_symbol (CgHeaptrack *self, CgStringId name, CgStringId module, CgStringId file, guint64 line)
{
  CgFunctionId function = cg_map_get (&self->functions, cg_pair (name, module));

  if (function == CG_NONE)
    {
      function = name != CG_NO_STRING
                     ? cg_reader_function (self->reader, name, module, CG_NO_STRING, file)
                     : cg_reader_unresolved_function (self->reader, module);
      cg_map_set (&self->functions, cg_pair (name, module), function);
    }
  cg_builder_offer_file (self->builder, function, file);
  return (CgSymbol){ function, file, line <= G_MAXUINT32 ? line : 0,
                     cg_heaptrack_get_symbol_flags (self, function) };
}

static void
append_unresolved_frame (CgHeaptrack *self, CgMappingId mapping, guint64 address, CgStringId module)
{
  CgSymbol symbol = make_symbol (self, CG_NO_STRING, module, CG_NO_STRING, 0);

  cg_builder_set_symbols (self->builder, cg_builder_append_frame (self->builder, mapping, address),
                          &symbol, 1);
}

void
cg_heaptrack_define_unresolved (CgHeaptrack *self)
{
  cg_vec_push (&self->strings, CG_NO_STRING);
  append_unresolved_frame (self, CG_NONE, 0, CG_NO_STRING);
  cg_builder_append_site (self->builder, CG_NONE, 0);
}

gboolean
cg_heaptrack_get_text (const CgHeaptrack *self, CgText fields, CgText *text)
{
  const char *at = fields.data;
  const char *end = fields.data + fields.length;
  guint64 size = 0;

  if (self->version >= 3 && !cg_heaptrack_field (&at, &size))
    return FALSE;
  if (at < end && *at++ != ' ')
    return FALSE;
  /* An editor that recodes the file changes the text but not its recorded size. So the size is used
   * only to decide whether trailing blanks belong to the text. */
  while (self->version >= 3 && (guint64) (end - at) > size && g_ascii_isspace (end[-1]))
    end--;
  *text = cg_text_between (at, end);
  return text->length > 0 || size == 0;
}

void
cg_heaptrack_read_string (CgHeaptrack *self, CgText fields)
{
  CgStringId id = CG_NO_STRING;
  CgText text;

  if (cg_heaptrack_get_text (self, fields, &text))
    id = cg_builder_string (self->builder, text.data, text.length);
  else
    cg_heaptrack_skip_malformed (self);
  cg_vec_push (&self->strings, id);
}

static CgStringId
look_up_string (CgHeaptrack *self, guint64 number)
{
  if (number < self->strings.len)
    return self->strings.data[number];
  cg_heaptrack_skip_undefined (self);
  return CG_NO_STRING;
}

void
cg_heaptrack_read_address (CgHeaptrack *self, CgText fields)
{
  const char *at = fields.data;
  guint64 address = 0;
  guint64 number = 0;
  CgMappingId mapping = CG_NONE;
  CgStringId module;

  if (cg_heaptrack_field (&at, &address))
    cg_heaptrack_field (&at, &number);
  module = look_up_string (self, number);
  if (module != CG_NO_STRING)
    mapping = cg_builder_mapping (self->builder,
                                  &(CgMapping){ module, .addresses = CG_ADDRESSES_IN_PROCESS });

  /* Before version 2 there is one triple, and anything after it is a surplus field. */
  self->chain.len = 0;
  while ((self->version >= 2 || self->chain.len == 0) && cg_heaptrack_field (&at, &number))
    {
      guint64 file = 0;
      guint64 line = 0;
      CgSymbol symbol;

      if (cg_heaptrack_field (&at, &file))
        cg_heaptrack_field (&at, &line);
      symbol = make_symbol (self, look_up_string (self, number), module,
                            look_up_string (self, file), line);
      cg_vec_push (&self->chain, symbol);
    }
  if (at == fields.data
      || ((self->version >= 2 || self->chain.len == 0)
          && cg_text_strip (cg_text_between (at, fields.data + fields.length)).length > 0))
    cg_heaptrack_skip_malformed (self);

  if (self->chain.len == 0)
    {
      append_unresolved_frame (self, mapping, address, module);
      return;
    }

  /* The file lists the innermost symbol first, and the builder wants the outermost first. */
  for (gsize i = 0, j = self->chain.len - 1; i < j; i++, j--)
    {
      CgSymbol inner = self->chain.data[i];

      self->chain.data[i] = self->chain.data[j];
      self->chain.data[j] = inner;
    }
  cg_builder_set_symbols (self->builder, cg_builder_append_frame (self->builder, mapping, address),
                          self->chain.data, self->chain.len);
}

void
cg_heaptrack_read_trace (CgHeaptrack *self, CgText fields)
{
  const CgProfile *profile = self->builder->profile;
  guint64 address = 0;
  guint64 parent = 0;

  if (!cg_heaptrack_field (&fields.data, &address) || !cg_heaptrack_field (&fields.data, &parent))
    {
      cg_heaptrack_skip_malformed (self);
      address = parent = 0;
    }
  else if ((self->modules == NULL && address >= profile->frames.len)
           || parent >= profile->sites.len)
    {
      cg_heaptrack_skip_undefined (self);
      address = parent = 0;
    }
  else if (self->modules != NULL)
    address = cg_heaptrack_get_raw_frame (self, address);
  cg_builder_append_site (self->builder, parent > 0 ? parent : CG_NONE, address);
}

void
cg_heaptrack_read_traces (CgHeaptrack *self, CgInput *input)
{
  const CgProfile *profile = self->builder->profile;
  gsize n_known = profile->sites.len;

  if (self->modules == NULL)
    input->pos = cg_heaptrack_scan_wide_traces (input->pos, self->builder);
  input->line += profile->sites.len - n_known;
}

void
cg_heaptrack_read_kind (CgHeaptrack *self, CgText fields)
{
  guint64 size = 0;
  guint64 trace = 0;

  if (!cg_heaptrack_field (&fields.data, &size) || !cg_heaptrack_field (&fields.data, &trace))
    {
      cg_heaptrack_skip_malformed (self);
      size = trace = 0;
    }
  else if (trace >= self->builder->profile->sites.len)
    {
      cg_heaptrack_skip_undefined (self);
      trace = 0;
    }
  cg_builder_note_overflow (self->builder, size > G_MAXINT64);
  cg_heap_recorder_add_kind (&self->recorder, size & G_MAXINT64,
                             cg_builder_stack (self->builder, trace, self->track));
}
