/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the readers of sampled stacks share. */
#pragma once

#include "formats/common/cg-reader-names.h"
#include "formats/common/cg-reader.h"

/* The function of this name and module, or without a name the module's unknown code. Many
 * addresses lie in one function, so @known, which begins zeroed, spares demangling it again. */
static inline CgFunctionId
cg_sampled_function (CgReader *reader, CgMap *known, CgStringId name, CgStringId module,
                     CgStringId file)
{
  CgFunctionId id = cg_map_get (known, cg_pair (name, module));

  if (id == CG_NONE)
    {
      id = name != CG_NO_STRING ? cg_reader_function (reader, name, module, CG_NO_STRING, file)
                                : cg_reader_unknown_function (reader, module);
      cg_map_set (known, cg_pair (name, module), id);
    }
  if (name != CG_NO_STRING)
    cg_builder_offer_file (reader->builder, id, file);
  return id;
}

/* A JavaScript function. It is told by where it starts, so that two methods of one name stay apart.
 */
static inline CgFunctionId
cg_sampled_script_function (CgReader *reader, CgStringId name, CgStringId url, gint64 line,
                            gint64 column)
{
  g_autofree char *key =
      g_strdup_printf ("%s:%lld:%lld", cg_profile_string (reader->builder->profile, url) ?: "",
                       (long long) line, (long long) column);

  return cg_reader_function (reader, name, CG_NO_STRING,
                             cg_builder_string (reader->builder, key, -1), url);
}

/* The only frame of a sample that has none. */
static inline CgFrameId
cg_sampled_unknown_frame (CgReader *reader)
{
  CgSymbol symbol = { cg_reader_unknown_function (reader, CG_NO_STRING) };

  return cg_builder_symbol_frame (reader->builder, &symbol);
}

/* A line number, or 0 if it cannot be one. */
static inline guint32
cg_sampled_line (gint64 number)
{
  return number > 0 && number <= G_MAXUINT32 ? number : 0;
}

/* The id of a process or thread, as a track holds it. */
static inline CgStringId
cg_sampled_id (CgReader *reader, gint64 id)
{
  char text[24];

  return cg_builder_string (reader->builder, text,
                            g_snprintf (text, sizeof text, "%" G_GINT64_FORMAT, id));
}
