/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Frames and their names. Symbols and deobfuscation maps are appended to a finished trace, so no
 * frame is named before the file has ended. */

#include "formats/common/cg-reader-names.h"
#include "formats/common/cg-sampled.h"
#include "formats/perfetto/cg-perfetto-private.h"
#include "symbols/binaries/cg-elf-file.h"

#define MAX_BUILD_ID_LENGTH 256

/* The late symbols of one address. */
typedef struct
{
  guint64 address;
  CgMappingId mapping;
  guint32 n_lines;
  gsize first_line; /* the innermost */
} Address;

struct _CgPerfettoSymbols
{
  CG_VEC (CgPerfettoFrame) frames;
  CgIds frame_ids; /* of each of those in the profile; CG_NONE until a stack uses it */
  CgIndex frame_index;
  CG_VEC (Address) addresses;
  CG_VEC (CgPerfettoFrame) lines;
  CgMap functions;
  CG_VEC (CgSymbol) chain;
};

CgPerfettoSymbols *
cg_perfetto_symbols_new (void)
{
  return g_new0 (CgPerfettoSymbols, 1);
}

CgPerfettoSymbols *
cg_perfetto_symbols_copy (const CgPerfettoSymbols *self)
{
  CgPerfettoSymbols *copy = g_memdup2 (self, sizeof *self);

  cg_vec_unshare (&copy->frames);
  cg_vec_unshare (&copy->frame_ids);
  cg_index_unshare (&copy->frame_index);
  cg_vec_unshare (&copy->addresses);
  cg_vec_unshare (&copy->lines);
  cg_map_unshare (&copy->functions);
  cg_vec_unshare (&copy->chain);
  return copy;
}

void
cg_perfetto_symbols_free (CgPerfettoSymbols *symbols)
{
  cg_vec_clear (&symbols->frames);
  cg_vec_clear (&symbols->frame_ids);
  cg_index_clear (&symbols->frame_index);
  cg_vec_clear (&symbols->addresses);
  cg_vec_clear (&symbols->lines);
  cg_map_clear (&symbols->functions);
  cg_vec_clear (&symbols->chain);
  g_free (symbols);
}

CgMappingId
cg_perfetto_mapping (CgPerfetto *self, CgText path, CgText build_id)
{
  g_autofree char *hex = cg_build_id_spell ((const guint8 *) build_id.data,
                                            MIN (build_id.length, MAX_BUILD_ID_LENGTH));

  return cg_builder_mapping (self->builder,
                             &(CgMapping){ cg_perfetto_string (self, path),
                                           cg_builder_string (self->builder, hex, -1),
                                           .addresses = CG_ADDRESSES_AS_LINKED });
}

guint32
cg_perfetto_intern_frame (CgPerfetto *self, const CgPerfettoFrame *recorded)
{
  CgPerfettoSymbols *symbols = self->symbols;
  guint32 number =
      cg_index_intern_record (&symbols->frame_index, &symbols->frames, recorded, sizeof *recorded);

  cg_vec_extend (&symbols->frame_ids, symbols->frames.len, 0xff);
  return number;
}

CgFrameId
cg_perfetto_use_frame (CgPerfetto *self, guint32 number)
{
  const CgPerfettoFrame *frame = &self->symbols->frames.data[number];
  CgFrameId *id = &self->symbols->frame_ids.data[number];

  /* Interpreted code has many names at one address. The first of them stands in the index. */
  if (*id == CG_NONE)
    *id = cg_builder_find_frame (self->builder, frame->mapping, frame->address) == CG_NONE
              ? cg_builder_address_frame (self->builder, frame->mapping, frame->address)
              : cg_builder_append_frame (self->builder, frame->mapping, frame->address);
  return *id;
}

CgPerfettoFrame
cg_perfetto_read_line (CgPerfetto *self, CgWire message)
{
  CgWireRecord line;

  cg_wire_read_record (message, &line);
  return (CgPerfettoFrame){ .name = cg_perfetto_string (self, line.bytes[1]),
                            .file = cg_perfetto_string (self, line.bytes[2]),
                            .line = line.numbers[3] };
}

static void
read_address (CgPerfetto *self, CgMappingId mapping, CgWire field)
{
  CgPerfettoSymbols *symbols = self->symbols;
  Address address = { .mapping = mapping, .first_line = symbols->lines.len };

  while (cg_wire_next (&field))
    if (field.key == CG_WIRE_VARINT (1))
      address.address = field.number;
    else if (field.key == CG_WIRE_BYTES (2))
      cg_vec_push (&symbols->lines, cg_perfetto_read_line (self, cg_wire_enter (&field)));
  address.n_lines = symbols->lines.len - address.first_line;
  if (address.n_lines > 0)
    cg_vec_push (&symbols->addresses, address);
}

void
cg_perfetto_read_module_symbols (CgPerfetto *self, CgWire message)
{
  CgMappingId mapping =
      cg_perfetto_mapping (self, cg_wire_find_bytes (message, 1), cg_wire_find_bytes (message, 2));

  while (cg_wire_next (&message))
    if (message.key == CG_WIRE_BYTES (3))
      read_address (self, mapping, cg_wire_enter (&message));
}

CgFunctionId
cg_perfetto_function (CgPerfetto *self, CgStringId name, CgStringId module, CgStringId file)
{
  return cg_sampled_function (self->reader, &self->symbols->functions, name, module, file);
}

/* @line is one of the frame's late symbols, or what the frame itself tells. */
static CgFunctionId
find_function (CgPerfetto *self, const CgPerfettoFrame *frame, const CgPerfettoFrame *line,
               CgStringId module)
{
  CgFunctionId function;

  if (line->name != CG_NO_STRING)
    return cg_perfetto_function (self, line->name, module, line->file);
  if (frame->name != CG_NO_STRING)
    return cg_perfetto_function (self, cg_perfetto_deobfuscate (self, frame->name, module), module,
                                 line->file);
  function = cg_reader_address_function (self->reader, module, frame->address);
  cg_builder_offer_file (self->builder, function, line->file);
  return function;
}

/* @late may be NULL. */
static void
name_frame (CgPerfetto *self, CgFrameId id, const CgPerfettoFrame *frame, const Address *late)
{
  CgPerfettoSymbols *symbols = self->symbols;
  CgStringId module = self->builder->profile->mappings.data[frame->mapping].path;
  CgPerfettoFrame own = { .file = frame->file, .line = frame->line };

  symbols->chain.len = 0;
  for (guint32 i = late != NULL ? late->n_lines : 1;
       i-- > 0 && symbols->chain.len <= CG_MAX_SYMBOLS_PER_FRAME;)
    {
      const CgPerfettoFrame *line =
          late != NULL ? &symbols->lines.data[late->first_line + i] : &own;
      CgFunctionId function = find_function (self, frame, line, module);

      cg_vec_push (&symbols->chain, (CgSymbol){ function, line->file, line->line });
    }
  cg_builder_set_symbols (self->builder, id, symbols->chain.data, symbols->chain.len);
}

void
cg_perfetto_finish_symbols (CgPerfetto *self)
{
  CgPerfettoSymbols *symbols = self->symbols;
  g_autofree guint32 *late_rows = cg_bulk_new_ids (self->builder->profile->frames.len);

  for (gsize i = 0; i < symbols->addresses.len && cg_perfetto_may_continue (self, i); i++)
    {
      const Address *late = &symbols->addresses.data[i];
      CgFrameId frame = cg_builder_find_frame (self->builder, late->mapping, late->address);

      if (frame != CG_NONE)
        late_rows[frame] = i;
    }

  for (gsize i = 0; i < symbols->frames.len && !cg_builder_has_passed_limit (self->builder)
                    && !g_cancellable_is_cancelled (self->reader->cancellable);
       i++)
    {
      const CgPerfettoFrame *frame = &symbols->frames.data[i];
      CgFrameId id = symbols->frame_ids.data[i];
      guint32 row;

      if (id == CG_NONE)
        continue;
      row = late_rows[cg_builder_find_frame (self->builder, frame->mapping, frame->address)];
      name_frame (self, id, frame, row != CG_NONE ? &symbols->addresses.data[row] : NULL);
    }
}
