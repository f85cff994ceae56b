/* SPDX-License-Identifier: GPL-3.0-or-later */

/* profile.proto in gzip, with every metric. A comparison is written as `pprof -diff_base` would
 * save it: the samples of the base are negative and have a label that says why. */

#include "analysis/code/cg-line-tree.h"
#include "base/cg-escape.h"
#include "base/protobuf/cg-wire-writer.h"
#include "export/cg-export.h"
#include "report/cg-describe.h"

enum
{
  PROFILE_SAMPLE_TYPE = 1,
  PROFILE_SAMPLE,
  PROFILE_MAPPING,
  PROFILE_LOCATION,
  PROFILE_FUNCTION,
  PROFILE_STRING,
  PROFILE_COMMENT = 13,
  PROFILE_DEFAULT_TYPE
};
enum
{
  TYPE_NAME = 1,
  TYPE_UNIT
};
enum
{
  SAMPLE_LOCATIONS = 1,
  SAMPLE_VALUES,
  SAMPLE_LABEL
};
enum
{
  LABEL_KEY = 1,
  LABEL_TEXT
};
enum
{
  MAPPING_ID = 1,
  MAPPING_FILE = 5,
  MAPPING_HAS_FUNCTIONS = 7,
  MAPPING_HAS_FILES,
  MAPPING_HAS_LINES,
  MAPPING_HAS_INLINED_FRAMES
};
enum
{
  LOCATION_ID = 1,
  LOCATION_MAPPING,
  LOCATION_LINE = 4
};
enum
{
  LINE_FUNCTION = 1,
  LINE_NUMBER
};
enum
{
  FUNCTION_ID = 1,
  FUNCTION_NAME,
  FUNCTION_FILE = 4
};

typedef struct
{
  const CgExport *export;
  CgOutput *output;
  CgLineTree tree;
  CgIds metrics; /* those that are written */
  GPtrArray *omissions;
  guint8 *is_used; /* by location */
  CgStrings strings;
  CgMap mappings;  /* ids, by the module's string */
  CgMap functions; /* ids, by function and the file's string */
} Writer;

static void
writer_clear (Writer *self)
{
  cg_line_tree_clear (&self->tree);
  cg_vec_clear (&self->metrics);
  g_ptr_array_unref (self->omissions);
  g_free (self->is_used);
  cg_strings_clear (&self->strings);
  cg_map_clear (&self->mappings);
  cg_map_clear (&self->functions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Writer, writer_clear)

static void
put_string (Writer *self, guint field, const char *text)
{
  cg_wire_put_number (self->output->buffer, field, cg_strings_intern (&self->strings, text, -1));
}

static void
write_sample (Writer *self, CgSide side, guint32 node)
{
  const CgTrieNode *nodes = self->tree.trie.nodes.data;
  GString *out = self->output->buffer;
  gboolean has_cost = FALSE;
  gsize sample, mark;

  for (gsize i = 0; i < self->metrics.len; i++)
    has_cost |= cg_line_tree_get_cost (&self->tree, side, self->metrics.data[i], node) != 0;
  if (!has_cost)
    return;

  sample = cg_wire_begin (out, PROFILE_SAMPLE);
  mark = cg_wire_begin (out, SAMPLE_LOCATIONS);
  for (guint32 at = node; at != CG_NONE; at = nodes[at].parent)
    {
      cg_wire_put_varint (out, nodes[at].key + 1);
      self->is_used[nodes[at].key] = TRUE;
    }
  cg_wire_end (out, mark);
  mark = cg_wire_begin (out, SAMPLE_VALUES);
  for (gsize i = 0; i < self->metrics.len; i++)
    {
      gint64 cost = cg_line_tree_get_cost (&self->tree, side, self->metrics.data[i], node);

      cg_wire_put_varint (out, side == CG_BEFORE ? -cost : cost);
    }
  cg_wire_end (out, mark);
  if (side == CG_BEFORE)
    {
      mark = cg_wire_begin (out, SAMPLE_LABEL);
      put_string (self, LABEL_KEY, "pprof::base");
      put_string (self, LABEL_TEXT, "true");
      cg_wire_end (out, mark);
    }
  cg_wire_end (out, sample);
}

/* Returns the mapping's id, and writes it if it is new. The flags keep pprof from looking for
 * symbols, which it cannot find without addresses. */
static guint32
write_mapping (Writer *self, const char *module)
{
  GString *out = self->output->buffer;
  guint32 new_id = self->mappings.len + 1;
  guint32 id =
      cg_map_intern (&self->mappings, cg_strings_intern (&self->strings, module, -1), new_id);
  gsize mark;

  if (id != new_id)
    return id;
  mark = cg_wire_begin (out, PROFILE_MAPPING);
  cg_wire_put_number (out, MAPPING_ID, id);
  put_string (self, MAPPING_FILE, module);
  for (guint flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_INLINED_FRAMES; flag++)
    cg_wire_put_number (out, flag, TRUE);
  cg_wire_end (out, mark);
  return id;
}

/* Returns the function's id, and writes it if it is new. In this format a line has no file of
 * its own, so a function is written once for each file that it has lines in. pprof adds those up
 * by name. */
static guint32
write_function (Writer *self, const CgLocation *location)
{
  const CgFunctionInfo *function =
      cg_aggregate_get_function (self->tree.aggregate, location->function);
  CgStringId file = cg_strings_intern (&self->strings, location->file ?: function->file, -1);
  GString *out = self->output->buffer;
  guint32 new_id = self->functions.len + 1;
  guint32 id = cg_map_intern (&self->functions, cg_pair (location->function, file), new_id);
  gsize mark;

  if (id != new_id)
    return id;
  mark = cg_wire_begin (out, PROFILE_FUNCTION);
  cg_wire_put_number (out, FUNCTION_ID, id);
  put_string (self, FUNCTION_NAME, function->name);
  cg_wire_put_number (out, FUNCTION_FILE, file);
  cg_wire_end (out, mark);
  return id;
}

static void
write_location (Writer *self, guint32 index)
{
  const CgLocation *location = &self->tree.locations.data[index];
  const char *module = cg_aggregate_get_function (self->tree.aggregate, location->function)->module;
  guint32 mapping = module != NULL ? write_mapping (self, module) : 0;
  guint32 function = write_function (self, location);
  GString *out = self->output->buffer;
  gsize mark = cg_wire_begin (out, PROFILE_LOCATION);
  gsize line;

  cg_wire_put_number (out, LOCATION_ID, index + 1);
  cg_wire_put_number (out, LOCATION_MAPPING, mapping);
  line = cg_wire_begin (out, LOCATION_LINE);
  cg_wire_put_number (out, LINE_FUNCTION, function);
  cg_wire_put_number (out, LINE_NUMBER, location->line);
  cg_wire_end (out, line);
  cg_wire_end (out, mark);
}

static gboolean
is_library (const char *name)
{
  return name[0] == '[' || g_str_has_prefix (name, "vmlinu") || g_str_has_suffix (name, ".so")
         || strstr (name, ".so.") != NULL || g_str_has_suffix (name, ".ko")
         || g_str_has_suffix (name, ".map") || g_str_has_suffix (name, ".dylib")
         || g_str_has_suffix (name, ".dll");
}

/* pprof takes the first mapping for the program. That is the module which the command names, or
 * else the only one that is no library. If it is not known, the first mapping has no name. */
static void
write_program (Writer *self)
{
  const CgProfile *profile = self->tree.aggregate->sides[0].profile;
  g_autofree char *program = cg_describe_program (profile);
  const char *executable = NULL;
  gboolean are_several = FALSE;

  for (gsize i = 0; i < profile->functions.len; i++)
    {
      const char *module = cg_profile_string (profile, profile->functions.data[i].module);

      if (module == NULL || module == executable)
        continue;
      if (g_strcmp0 (cg_path_get_base (module), program) == 0)
        {
          write_mapping (self, module);
          return;
        }
      if (!is_library (cg_path_get_base (module)))
        {
          are_several |= executable != NULL;
          executable = module;
        }
    }
  write_mapping (self, program != NULL || are_several ? program : executable);
}

static void
write_description (Writer *self)
{
  CgAggregate *aggregate = self->tree.aggregate;

  for (gsize i = 0; i < self->metrics.len; i++)
    {
      const CgMetric *metric = cg_aggregate_get_metric (aggregate, self->metrics.data[i]);
      gsize mark = cg_wire_begin (self->output->buffer, PROFILE_SAMPLE_TYPE);

      put_string (self, TYPE_NAME, metric->name);
      put_string (self, TYPE_UNIT, cg_metric_get_unit_name (metric));
      cg_wire_end (self->output->buffer, mark);
    }
  put_string (self, PROFILE_DEFAULT_TYPE,
              cg_aggregate_get_metric (aggregate, self->export->metric)->name);
  if (cg_aggregate_has_estimated_trees (aggregate))
    put_string (self, PROFILE_COMMENT, "These stacks are estimated from callers and callees.");
  for (guint i = 0; i < aggregate->warnings->len; i++)
    {
      /* pprof prints comments to the terminal as they are. */
      g_autoptr (GString) comment = g_string_new ("Warning: ");

      cg_escape_controls (comment, aggregate->warnings->pdata[i]);
      put_string (self, PROFILE_COMMENT, comment->str);
    }
  for (guint i = 0; i < self->omissions->len; i++)
    put_string (self, PROFILE_COMMENT, self->omissions->pdata[i]);
}

static void
write_profile (Writer *self)
{
  CgOutput *output = self->output;

  write_description (self);
  write_program (self);
  self->is_used = cg_bulk_new0 (guint8, self->tree.locations.len);
  for (CgSide side = 0; side < self->tree.aggregate->n_sides; side++)
    for (guint32 node = 0; node < self->tree.trie.nodes.len && cg_output_pass (output); node++)
      write_sample (self, side, node);
  for (guint32 i = 0; i < self->tree.locations.len && cg_output_pass (output); i++)
    if (self->is_used[i])
      write_location (self, i);
  for (CgStringId id = 0; id < self->strings.texts.len && cg_output_pass (output); id++)
    cg_wire_put_bytes (output->buffer, PROFILE_STRING, cg_strings_get (&self->strings, id), -1);
}

static void
write_packed (Writer *self, CgOutput *output)
{
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr (GOutputStream) stream =
      g_converter_output_stream_new (output->stream, G_CONVERTER (gzip));
  g_auto (CgOutput) packed;

  g_filter_output_stream_set_close_base_stream (G_FILTER_OUTPUT_STREAM (stream), FALSE);
  cg_output_init (&packed, stream, output->cancellable);
  self->output = &packed;
  write_profile (self);
  self->output = NULL;
  if (cg_output_finish (&packed, &output->error))
    g_output_stream_close (stream, output->cancellable, &output->error);
}

void
cg_export_write_pprof (const CgExport *export, CgOutput *output)
{
  CgAggregate *aggregate = export->aggregate;
  g_auto (Writer) self = { export, .omissions = g_ptr_array_new_with_free_func (g_free) };

  cg_strings_init (&self.strings);
  cg_line_tree_init (&self.tree, aggregate);
  cg_line_tree_add_all (&self.tree, output->cancellable);

  /* pprof's total counts a negative cost as a positive one. */
  for (guint metric = 0; metric < aggregate->metrics.list.len; metric++)
    if (cg_line_tree_has_negatives (&self.tree, metric))
      g_ptr_array_add (self.omissions, cg_export_omit_negative (export, metric, "pprof", output));
    else
      cg_vec_push (&self.metrics, metric);
  if (output->error == NULL)
    write_packed (&self, output);
}
