/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/ctf/cg-ctf-names.h"

#include "formats/common/cg-reader-names.h"
#include "symbols/binaries/cg-elf-symbols.h"

static CgElfSymbols *
open_symbols (CgReader *reader, const CgMapping *mapping)
{
  const CgProfile *profile = reader->builder->profile;
  const char *path = cg_profile_string (profile, mapping->path);
  g_autoptr (GError) error = NULL;
  CgElfSymbols *symbols = cg_elf_symbols_open (path, cg_profile_string (profile, mapping->build_id),
                                               reader->cancellable, &error);

  if (symbols == NULL)
    cg_reader_warn (reader, _ ("the functions of “%s” are named by their addresses: %s"), path,
                    error->message);
  return symbols;
}

/* @module may be CG_NO_STRING, and @symbols NULL. */
static CgFunctionId
find_function (CgReader *reader, guint64 address, CgStringId module, const CgElfSymbols *symbols)
{
  const char *name = symbols != NULL ? cg_elf_symbols_lookup (symbols, address) : NULL;

  if (name != NULL)
    return cg_reader_function (reader, cg_builder_string (reader->builder, name, -1), module,
                               CG_NO_STRING, CG_NO_STRING);
  if (module == CG_NO_STRING)
    cg_reader_warn (
        reader,
        _ ("some functions are named by their addresses, as the trace does not say which files "
           "hold them; record the events “lttng_ust_statedump:*” and “lttng_ust_lib:*” too"));
  else if (symbols != NULL)
    cg_reader_warn (reader,
                    _ ("some functions of “%s” have no symbol, and are named by their addresses"),
                    cg_profile_string (reader->builder->profile, module));
  return cg_reader_address_function (reader, module, address);
}

gboolean
cg_ctf_name_frames (CgReader *reader, GError **error)
{
  CgBuilder *builder = reader->builder;
  const CgProfile *profile = builder->profile;
  g_autoptr (GPtrArray) tables =
      g_ptr_array_new_with_free_func ((GDestroyNotify) cg_elf_symbols_free);

  /* Only the files that were called into have a mapping. */
  for (gsize i = 0; i < profile->mappings.len && !g_cancellable_is_cancelled (reader->cancellable);
       i++)
    g_ptr_array_add (tables, open_symbols (reader, &profile->mappings.data[i]));

  for (CgFrameId id = 0;
       id < profile->frames.len && !g_cancellable_is_cancelled (reader->cancellable); id++)
    {
      const CgFrame *frame = &profile->frames.data[id];
      gboolean is_mapped = frame->mapping != CG_NONE;
      CgStringId module = is_mapped ? profile->mappings.data[frame->mapping].path : CG_NO_STRING;
      CgSymbol symbol = { find_function (reader, frame->address, module,
                                         is_mapped ? tables->pdata[frame->mapping] : NULL) };

      cg_builder_set_symbols (builder, id, &symbol, 1);
    }
  return !g_cancellable_set_error_if_cancelled (reader->cancellable, error);
}
