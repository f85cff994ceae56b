/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-kernel.h"

#include "formats/common/cg-sampled.h"
#include "symbols/binaries/cg-kernel-symbols.h"

#define KERNEL_PATH "[kernel.kallsyms]"

/* What owns a range of the kernel's memory. */
typedef struct
{
  CgMappingId mapping;
  CgStringId name; /* only if the range is one function */
} Code;

struct _CgPerfKernel
{
  CgReader *reader;
  const CgPerfHeader *header;
  GTree *ranges;
  GPtrArray *codes;
  CgMap frames; /* by address */
  CgMap functions;
  CgIds unnamed_frames;
  CgStringId path;
  CgStringId anchor;
  guint64 anchor_address;

  /* The kernel takes a tenth of a second to list its symbols, so that goes on beside the reading.
   */
  CgRecordedKernel recorded;
  gboolean has_sought_symbols;
  GThread *loader;
  CgKernelSymbols *symbols;
};

CgPerfKernel *
cg_perf_kernel_new (CgReader *reader, const CgPerfHeader *header)
{
  CgPerfKernel *self = g_new (CgPerfKernel, 1);

  *self = (CgPerfKernel){ reader, header, cg_perf_ranges_new (),
                          g_ptr_array_new_with_free_func (g_free),
                          .path = cg_builder_string (reader->builder, KERNEL_PATH, -1) };
  return self;
}

static gpointer
load_symbols (gpointer data)
{
  const CgPerfKernel *self = data;

  return cg_kernel_symbols_new (self->reader->binaries, &self->recorded, self->reader->cancellable);
}

static void
start_loading_symbols (CgPerfKernel *self)
{
  CgBuilder *builder = self->reader->builder;

  if (self->has_sought_symbols)
    return;
  self->has_sought_symbols = TRUE;
  self->recorded = (CgRecordedKernel){
    cg_builder_keep (builder, g_hash_table_lookup (self->header->build_ids, KERNEL_PATH), -1),
    cg_builder_keep (builder, self->header->kernel_release, -1),
    cg_profile_string (builder->profile, self->anchor), self->anchor_address
  };
  self->loader = g_thread_new ("kernel-symbols", load_symbols, self);
}

static const CgKernelSymbols *
wait_for_symbols (CgPerfKernel *self)
{
  if (self->loader != NULL)
    self->symbols = g_thread_join (g_steal_pointer (&self->loader));
  return self->symbols;
}

void
cg_perf_kernel_free (CgPerfKernel *self)
{
  wait_for_symbols (self);
  g_clear_pointer (&self->symbols, cg_kernel_symbols_free);
  g_tree_unref (self->ranges);
  g_ptr_array_unref (self->codes);
  cg_map_clear (&self->frames);
  cg_map_clear (&self->functions);
  cg_vec_clear (&self->unnamed_frames);
  g_free (self);
}

static void
add_code (CgPerfKernel *self, CgPerfRange range, const char *path, const char *name)
{
  CgBuilder *builder = self->reader->builder;
  Code *code = g_new (Code, 1);

  *code =
      (Code){ cg_builder_mapping (builder, &(CgMapping){ cg_builder_string (builder, path, -1) }),
              cg_builder_string (builder, name, -1) };
  g_ptr_array_add (self->codes, code);
  range.owner = code;
  if (cg_perf_ranges_add (self->ranges, &range))
    cg_map_clear (&self->frames);
}

void
cg_perf_kernel_map (CgPerfKernel *self, const CgPerfMapping *mapping)
{
  CgPerfRange range = mapping->range;

  if (!g_str_has_prefix (mapping->path, KERNEL_PATH))
    {
      add_code (self, range, mapping->path, NULL);
      return;
    }
  /* The name ends in that of a symbol, and the offset is that symbol's address. */
  self->anchor =
      cg_builder_string (self->reader->builder, mapping->path + strlen (KERNEL_PATH), -1);
  self->anchor_address = range.offset;
  if (mapping->build_id != NULL)
    g_hash_table_insert (self->header->build_ids, g_strdup (KERNEL_PATH),
                         g_strdup (mapping->build_id));
  /* perf writes zeros for a user who may not see the kernel's addresses. */
  if (range.end == 0)
    range.end = G_MAXUINT64;
  add_code (self, range, KERNEL_PATH, NULL);
}

void
cg_perf_kernel_read_symbol (CgPerfKernel *self, const CgPerfRecord *record)
{
  CgPerfCursor body = record->body;
  CgPerfRange range = { cg_perf_take_u64 (&body) };
  g_autofree char *name = NULL;
  guint kind, flags;

  range.end = cg_perf_range_end (range.start, cg_perf_take_u32 (&body));
  kind = cg_perf_take_number (&body, 2);
  flags = cg_perf_take_number (&body, 2);
  name = cg_perf_dup_text (body);
  if (!(flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER))
    add_code (self, range, kind == PERF_RECORD_KSYMBOL_TYPE_BPF ? "[bpf]" : KERNEL_PATH, name);
  else if (cg_perf_ranges_add (self->ranges, &range))
    cg_map_clear (&self->frames);
}

static CgSymbol
make_symbol (CgPerfKernel *self, CgStringId name, CgMappingId mapping)
{
  CgStringId module = self->reader->builder->profile->mappings.data[mapping].path;

  return (
      CgSymbol){ cg_sampled_function (self->reader, &self->functions, name, module, CG_NO_STRING) };
}

CgFrameId
cg_perf_kernel_get_frame (CgPerfKernel *self, guint64 address)
{
  CgFrameId frame = cg_map_get (&self->frames, address);
  const CgPerfRange *range = frame == CG_NONE ? cg_perf_ranges_find (self->ranges, address) : NULL;
  const Code *code = range != NULL ? range->owner : NULL;

  if (code == NULL)
    return frame;
  if (code->name != CG_NO_STRING)
    {
      CgSymbol symbol = make_symbol (self, code->name, code->mapping);

      frame = cg_builder_located_frame (self->reader->builder, code->mapping, address, &symbol);
    }
  else
    {
      start_loading_symbols (self);
      frame = cg_builder_address_frame (self->reader->builder, code->mapping, address);
      cg_vec_push (&self->unnamed_frames, frame);
    }
  cg_map_set (&self->frames, address, frame);
  return frame;
}

gboolean
cg_perf_kernel_is_scheduler (CgPerfKernel *self, guint64 address)
{
  static const char *const prefixes[] = { "__schedule",
                                          "schedule",
                                          "io_schedule",
                                          "preempt_schedule",
                                          "__cond_resched",
                                          "perf_trace_sched_switch",
                                          "__traceiter_sched_switch" };
  const char *name;

  start_loading_symbols (self);
  name = wait_for_symbols (self) != NULL ? cg_kernel_symbols_lookup (self->symbols, address, FALSE)
                                         : NULL;
  for (guint i = 0; name != NULL && i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (name, prefixes[i]))
      return TRUE;
  return FALSE;
}

void
cg_perf_kernel_name_frames (CgPerfKernel *self)
{
  CgBuilder *builder = self->reader->builder;
  g_auto (CgMap) functions = { 0 };

  if (self->unnamed_frames.len > 0 && wait_for_symbols (self) == NULL)
    cg_builder_add_missing_binary (builder, (CgMissingBinary){ self->path });
  for (gsize i = 0; self->symbols != NULL && i < self->unnamed_frames.len; i++)
    {
      CgFrame frame = builder->profile->frames.data[self->unnamed_frames.data[i]];
      const char *name = cg_kernel_symbols_lookup (
          self->symbols, frame.address,
          builder->profile->mappings.data[frame.mapping].path != self->path);
      CgSymbol symbol = { cg_sampled_function (
          self->reader, &functions, cg_builder_string (builder, name, -1),
          builder->profile->mappings.data[frame.mapping].path, CG_NO_STRING) };

      cg_builder_set_symbols (builder, self->unnamed_frames.data[i], &symbol, 1);
    }
}
