/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Callgrove's own file. The model reads it, since it holds the model's own tables. */

#include "formats/common/cg-format.h"
#include "model/saved/cg-saved.h"

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  /* The line end is left out, so that a file whose line ends were converted is called damaged. */
  return cg_text_has_prefix (head, "\x89"
                                   "Callgrove")
             ? CG_SNIFF_YES
             : CG_SNIFF_NO;
}

static gboolean
find_format (gconstpointer data, const char *name, const char **static_name, const char **title,
             const CgMetricPreset **presets)
{
  for (const CgFormat *const *format = data; *format != NULL; format++)
    if (g_str_equal ((*format)->name, name))
      {
        *static_name = (*format)->name;
        *title = _ ((*format)->title);
        *presets = (*format)->presets;
        return TRUE;
      }
  return FALSE;
}

static gboolean
read_callgrove (CgReader *reader, GError **error)
{
  g_autoptr (GBytes) bytes = cg_input_read_all (reader->input);

  if (g_bytes_get_size (bytes) >= CG_SAVED_MAGIC_SIZE
      && memcmp (g_bytes_get_data (bytes, NULL), CG_SAVED_MAGIC, CG_SAVED_MAGIC_SIZE) != 0)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("the file’s line ends were converted; copy it again, as a binary file"));
  return cg_saved_read (reader->builder, bytes, find_format, reader->formats, error);
}

const CgFormat cg_callgrove_format = {
  .name = "callgrove",
  .title = N_ ("Callgrove"),
  .sniff = sniff,
  .read = read_callgrove,
};
