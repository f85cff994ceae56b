/* profile.proto in gzip, with every metric. A comparison is written as its changes. */

#include "base/protobuf/cg-wire-writer.h"
#include "export/cg-each-stack.h"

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
  SAMPLE_VALUES
};
enum
{
  MAPPING_ID = 1,
  MAPPING_FILE = 5,
  MAPPING_HAS_FUNCTIONS = 7
};
enum
{
  LOCATION_ID = 1,
  LOCATION_MAPPING,
  LOCATION_LINE = 4
};
enum
{
  LINE_FUNCTION = 1
};
enum
{
  FUNCTION_ID = 1,
  FUNCTION_NAME,
  FUNCTION_FILE = 4
};

typedef struct
{
  const CgMerged *merged;
  CgOutput *output;
  CgStrings strings;
  guint8 *is_used; /* by function, and one more for the cut-off's stand-in */
} Writer;

/* A function is also its own location. */
static guint64
get_id (const Writer *self, CgFunctionId function)
{
  return MIN (function, self->merged->subject->functions.len) + 1;
}

static void
put_string (Writer *self, guint field, const char *text)
{
  cg_wire_put_number (self->output->buffer, field, cg_strings_intern (&self->strings, text, -1));
}

static gboolean
write_sample (const CgExportedStack *stack, gpointer data)
{
  Writer *self = data;
  GString *out = self->output->buffer;
  gsize sample = cg_wire_begin (out, PROFILE_SAMPLE);
  gsize list = cg_wire_begin (out, SAMPLE_LOCATIONS);

  for (gsize depth = stack->path.len; depth-- > 0;)
    {
      cg_wire_put_varint (out, get_id (self, stack->path.data[depth]));
      self->is_used[get_id (self, stack->path.data[depth]) - 1] = TRUE;
    }
  cg_wire_end (out, list);
  list = cg_wire_begin (out, SAMPLE_VALUES);
  for (guint metric = 0; metric < self->merged->metrics.list.len; metric++)
    cg_wire_put_varint (out,
                        (guint64) stack->costs[CG_AFTER][metric] - stack->costs[CG_BEFORE][metric]);
  cg_wire_end (out, list);
  cg_wire_end (out, sample);
  return cg_output_pass (self->output);
}

static void
write_function (Writer *self, guint64 id, const CgFunctionInfo *function, CgStrings *modules)
{
  GString *out = self->output->buffer;
  gsize n_modules = modules->texts.len;
  CgStringId module = cg_strings_intern (modules, function->module, -1);
  gsize mark, line;

  if (module == n_modules)
    {
      mark = cg_wire_begin (out, PROFILE_MAPPING);
      cg_wire_put_number (out, MAPPING_ID, module);
      put_string (self, MAPPING_FILE, function->module);
      cg_wire_put_number (out, MAPPING_HAS_FUNCTIONS, TRUE);
      cg_wire_end (out, mark);
    }

  mark = cg_wire_begin (out, PROFILE_FUNCTION);
  cg_wire_put_number (out, FUNCTION_ID, id);
  put_string (self, FUNCTION_NAME, function->name);
  put_string (self, FUNCTION_FILE, function->file);
  cg_wire_end (out, mark);

  mark = cg_wire_begin (out, PROFILE_LOCATION);
  cg_wire_put_number (out, LOCATION_ID, id);
  cg_wire_put_number (out, LOCATION_MAPPING, module);
  line = cg_wire_begin (out, LOCATION_LINE);
  cg_wire_put_number (out, LINE_FUNCTION, id);
  cg_wire_end (out, line);
  cg_wire_end (out, mark);
}

static void
write_profile (const CgExport *export, CgOutput *output)
{
  CgMerged *merged = export->merged;
  gsize n_functions = merged->subject->functions.len;
  g_autofree guint8 *is_used = cg_bulk_new0 (guint8, n_functions + 1);
  Writer self = { merged, output, .is_used = is_used };
  g_auto (CgStrings) modules;

  cg_strings_init (&self.strings);
  cg_strings_init (&modules);
  for (guint i = 0; i < merged->metrics.list.len; i++)
    {
      gsize mark = cg_wire_begin (output->buffer, PROFILE_SAMPLE_TYPE);

      put_string (&self, TYPE_NAME, cg_merged_get_metric (merged, i)->name);
      put_string (&self, TYPE_UNIT, cg_metric_get_unit_name (cg_merged_get_metric (merged, i)));
      cg_wire_end (output->buffer, mark);
    }
  put_string (&self, PROFILE_DEFAULT_TYPE, cg_merged_get_metric (merged, export->metric)->name);
  if (cg_merged_is_estimated (merged))
    put_string (&self, PROFILE_COMMENT, "These stacks are estimated from callers and callees.");

  cg_each_stack (export, write_sample, &self);
  for (CgFunctionId function = 0; function <= n_functions && cg_output_pass (output); function++)
    if (is_used[function])
      write_function (&self, get_id (&self, function),
                      function < n_functions ? cg_merged_get_function (merged, function)
                                             : &(CgFunctionInfo){ CG_SMALL_CALLEES },
                      &modules);
  for (CgStringId id = 0; id < self.strings.texts.len && cg_output_pass (output); id++)
    cg_wire_put_bytes (output->buffer, PROFILE_STRING, cg_strings_get (&self.strings, id), -1);
  cg_strings_clear (&self.strings);
}

void
cg_export_write_pprof (const CgExport *export, CgOutput *output)
{
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr (GOutputStream) stream =
      g_converter_output_stream_new (output->stream, G_CONVERTER (gzip));
  g_auto (CgOutput) packed;

  g_filter_output_stream_set_close_base_stream (G_FILTER_OUTPUT_STREAM (stream), FALSE);
  cg_output_init (&packed, stream, output->cancellable);
  write_profile (export, &packed);
  if (cg_output_finish (&packed, &output->error))
    g_output_stream_close (stream, output->cancellable, &output->error);
}
