/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-builder.h"

CgBuilder *
cg_builder_new (void)
{
  CgBuilder *builder = g_new0 (CgBuilder, 1);

  builder->profile = builder->draft = cg_profile_new ();
  builder->start = G_MAXINT64;
  builder->end = G_MININT64;
  return builder;
}

CgBuilder *
cg_builder_copy (const CgBuilder *builder)
{
  CgBuilder *copy = g_memdup2 (builder, sizeof *builder);

  copy->profile = copy->draft = cg_profile_copy_draft (builder->draft);
  cg_index_unshare (&copy->function_index);
  cg_index_unshare (&copy->mapping_index);
  cg_index_unshare (&copy->address_index);
  cg_index_unshare (&copy->symbol_index);
  cg_index_unshare (&copy->located_index);
  cg_index_unshare (&copy->track_index);
  cg_index_unshare (&copy->line_cost_index);
  cg_vec_unshare (&copy->symbol_frames);
  cg_vec_unshare (&copy->first_stacks);
  cg_trie_unshare (&copy->sites);
  cg_vec_unshare (&copy->site_guesses);
  cg_map_unshare (&copy->other_stacks);
  cg_map_unshare (&copy->missing_paths);
  return copy;
}

void
cg_builder_free (CgBuilder *builder)
{
  g_clear_pointer (&builder->draft, cg_profile_unref);
  cg_index_clear (&builder->function_index);
  cg_index_clear (&builder->mapping_index);
  cg_index_clear (&builder->address_index);
  cg_index_clear (&builder->symbol_index);
  cg_index_clear (&builder->located_index);
  cg_index_clear (&builder->track_index);
  cg_index_clear (&builder->line_cost_index);
  cg_vec_clear (&builder->symbol_frames);
  cg_vec_clear (&builder->first_stacks);
  cg_trie_clear (&builder->sites);
  cg_vec_clear (&builder->site_guesses);
  cg_map_clear (&builder->other_stacks);
  cg_map_clear (&builder->missing_paths);
  g_free (builder);
}

static void
count_times_from_start (CgBuilder *builder)
{
  CgProfile *profile = builder->draft;
  gint64 length;

  if (builder->start > builder->end)
    return;
  if (__builtin_sub_overflow (builder->end, builder->start, &length) || length == G_MAXINT64)
    {
      builder->has_overflowed = TRUE;
      return;
    }

  profile->duration = MAX (profile->duration, length);
  for (gsize i = 0; i < profile->samples.len; i++)
    {
      profile->samples.data[i].time -= builder->start;
      profile->duration = MAX (profile->duration, profile->samples.data[i].time + 1);
    }
  for (gsize i = 0; i < profile->calls.len; i++)
    {
      profile->calls.data[i].start -= builder->start;
      profile->calls.data[i].end -= builder->start;
    }
  for (gsize i = 0; i < profile->call_arguments.len; i++)
    profile->call_arguments.data[i].start -= builder->start;
}

static void
survey (CgProfile *profile)
{
  for (gsize i = 0; i < profile->symbols.len && !profile->has_lines; i++)
    profile->has_lines = profile->symbols.data[i].line > 0;
  for (gsize i = 0; i < profile->line_costs.rows.len && !profile->has_lines; i++)
    profile->has_lines = profile->line_costs.rows.data[i].line > 0;
  /* The address of a timed call is only its function's entry. */
  profile->has_addresses = profile->instruction_files->len > 0;
  for (gsize i = 0; i < profile->frames.len && !profile->has_addresses && profile->calls.len == 0;
       i++)
    profile->has_addresses =
        profile->frames.data[i].mapping != CG_NONE && profile->frames.data[i].address != 0;
  for (gsize i = 0;
       i < profile->samples.len && !profile->has_thread_samples && profile->dumps.len == 0; i++)
    profile->has_thread_samples =
        profile->tracks.data[profile->stacks.data[profile->samples.data[i].stack].track].heap
        == CG_NO_STRING;
}

CgProfile *
cg_builder_finish (CgBuilder *builder, GError **error)
{
  CgProfile *profile = builder->draft;

  count_times_from_start (builder);
  if (builder->has_too_many_metrics)
    {
      cg_fail (error, CG_ERROR_FAILED, _ ("there are more metrics than the limit of %d"),
               CG_MAX_METRICS);
      return NULL;
    }
  if (builder->has_too_many_symbols)
    {
      cg_fail (error, CG_ERROR_FAILED,
               _ ("an address has more inlined functions than the limit of %d"),
               CG_MAX_SYMBOLS_PER_FRAME);
      return NULL;
    }
  if (builder->has_overflowed || cg_profile_has_overflowed (profile))
    {
      cg_fail (error, CG_ERROR_FAILED, _ ("a sum of costs or times does not fit into 64 bits"));
      return NULL;
    }

  /* A file that is cut off can end among the shares of a snapshot. */
  profile->snapshot_shares.len =
      profile->snapshots.len > 0 ? cg_vec_last (&profile->snapshots).shares_end : 0;
  survey (profile);
  cg_index_clear (&profile->strings.index);
  builder->profile = NULL;
  return g_steal_pointer (&builder->draft);
}

const char *
cg_builder_keep (CgBuilder *builder, const char *text, gssize length)
{
  CgStringId id = cg_builder_string (builder, text, length);

  return cg_profile_string (builder->draft, id);
}

CgFunctionId
cg_builder_function (CgBuilder *builder, CgStringId name, CgStringId module, CgStringId key,
                     CgStringId file)
{
  CgFunction function = { name, module, key, file };
  CgFunctionId id;

  if (name == CG_NO_STRING)
    {
      function.name = cg_builder_string (builder, "[unknown]", -1);
      function.flags = CG_FUNCTION_NO_SYMBOL | CG_FUNCTION_CATCH_ALL;
    }
  id = cg_index_intern_record (&builder->function_index, &builder->draft->functions, &function,
                               offsetof (CgFunction, file));
  cg_builder_offer_file (builder, id, file);
  return id;
}

void
cg_builder_offer_file (CgBuilder *builder, CgFunctionId function, CgStringId file)
{
  if (builder->draft->functions.data[function].file == CG_NO_STRING)
    builder->draft->functions.data[function].file = file;
}

void
cg_builder_set_mangled_name (CgBuilder *builder, CgFunctionId function, CgStringId name)
{
  if (name != CG_NO_STRING)
    builder->draft->functions.data[function].mangled = name;
}

void
cg_builder_flag_function (CgBuilder *builder, CgFunctionId function, CgFunctionFlags flags)
{
  builder->draft->functions.data[function].flags |= flags;
}

void
cg_builder_replace_functions (CgBuilder *builder, const CgFunction *functions, gsize n,
                              const CgFunctionId *new_ids)
{
  CgProfile *profile = builder->draft;

  profile->functions.len = 0;
  for (gsize i = 0; i < n; i++)
    cg_vec_push (&profile->functions, functions[i]);
  for (gsize i = 0; i < profile->line_costs.rows.len; i++)
    {
      CgLineCost *row = &profile->line_costs.rows.data[i];

      row->function = new_ids[row->function];
      if (row->callee != CG_NONE)
        row->callee = new_ids[row->callee];
    }
}

CgFunctionId
cg_builder_append_function (CgBuilder *builder, CgStringId name, CgStringId module, CgStringId key,
                            CgStringId file)
{
  cg_vec_push (&builder->draft->functions, (CgFunction){ name, module, key, file });
  return builder->draft->functions.len - 1;
}

CgTrackId
cg_builder_track (CgBuilder *builder, const CgTrack *track)
{
  CgTrackId id = cg_index_intern_record (&builder->track_index, &builder->draft->tracks, track,
                                         offsetof (CgTrack, process_name));

  if (track->process_name != CG_NO_STRING)
    builder->draft->tracks.data[id].process_name = track->process_name;
  if (track->name != CG_NO_STRING)
    builder->draft->tracks.data[id].name = track->name;
  return id;
}

void
cg_builder_name_track (CgBuilder *builder, CgTrackId track, CgStringId process_name,
                       CgStringId name)
{
  builder->draft->tracks.data[track].process_name = process_name;
  builder->draft->tracks.data[track].name = name;
}

CgMappingId
cg_builder_mapping (CgBuilder *builder, const CgMapping *mapping)
{
  return cg_index_intern_record (&builder->mapping_index, &builder->draft->mappings, mapping,
                                 sizeof *mapping);
}

CgMappingId
cg_builder_append_mapping (CgBuilder *builder, const CgMapping *mapping)
{
  cg_vec_push (&builder->draft->mappings, *mapping);
  return builder->draft->mappings.len - 1;
}

CgFrameId
cg_builder_append_frame (CgBuilder *builder, CgMappingId mapping, guint64 address)
{
  cg_vec_push (&builder->draft->frames, (CgFrame){ .address = address, .mapping = mapping });
  return builder->draft->frames.len - 1;
}

static guint32
intern_symbol (CgBuilder *builder, const CgSymbol *symbol)
{
  return cg_index_intern_record (&builder->symbol_index, &builder->draft->symbols, symbol,
                                 sizeof *symbol);
}

CgFrameId
cg_builder_symbol_frame (CgBuilder *builder, const CgSymbol *symbol)
{
  guint32 id = intern_symbol (builder, symbol);

  cg_vec_extend (&builder->symbol_frames, (gsize) id + 1, 0xff);
  if (builder->symbol_frames.data[id] == CG_NONE)
    {
      builder->symbol_frames.data[id] = builder->draft->frames.len;
      cg_vec_push (&builder->draft->frames,
                   (CgFrame){ .mapping = CG_NONE, .first_symbol = id, .n_symbols = 1 });
    }
  return builder->symbol_frames.data[id];
}

CgFrameId
cg_builder_located_frame (CgBuilder *builder, CgMappingId mapping, guint64 address,
                          const CgSymbol *symbol)
{
  CgFrame frame = { address, mapping, .n_symbols = 1 };

  if (mapping == CG_NONE)
    return cg_builder_symbol_frame (builder, symbol);
  frame.first_symbol = intern_symbol (builder, symbol);
  return cg_index_intern_record (&builder->located_index, &builder->draft->frames, &frame,
                                 offsetof (CgFrame, n_symbols));
}

static CgFrameId
index_frame (CgBuilder *builder, CgMappingId mapping, guint64 address, CgFrameId new_frame)
{
  CgFrame frame = { .address = address, .mapping = mapping };
  CgIndexRecord wanted = { (const guint8 *) builder->draft->frames.data, sizeof frame, &frame,
                           offsetof (CgFrame, first_symbol) };

  return cg_index_intern (&builder->address_index, cg_hash_bytes (&frame, wanted.key_size),
                          cg_index_record_equal, &wanted, new_frame);
}

CgFrameId
cg_builder_address_frame (CgBuilder *builder, CgMappingId mapping, guint64 address)
{
  CgFrameId frame = index_frame (builder, mapping, address, builder->draft->frames.len);

  return frame < builder->draft->frames.len ? frame
                                            : cg_builder_append_frame (builder, mapping, address);
}

CgFrameId
cg_builder_find_frame (CgBuilder *builder, CgMappingId mapping, guint64 address)
{
  return index_frame (builder, mapping, address, CG_NONE);
}

void
cg_builder_set_symbols (CgBuilder *builder, CgFrameId frame, const CgSymbol *symbols,
                        guint n_symbols)
{
  CgProfile *profile = builder->draft;

  cg_builder_note_chain_length (builder, n_symbols);
  n_symbols = MIN (n_symbols, CG_MAX_SYMBOLS_PER_FRAME);
  profile->frames.data[frame].first_symbol = profile->symbols.len;
  profile->frames.data[frame].n_symbols = n_symbols;
  for (guint i = 0; i < n_symbols; i++)
    {
      cg_vec_push (&profile->symbols, symbols[i]);
      if (i > 0)
        cg_vec_last (&profile->symbols).flags |= CG_SYMBOL_INLINED;
    }
}

CgStackId
cg_builder_stack (CgBuilder *builder, CgSiteId site, CgTrackId track)
{
  CgProfile *profile = builder->draft;
  CgStackId *first;
  CgStackId stack;

  /* Most sites occur on one track only, and need no hashing. */
  cg_vec_extend (&builder->first_stacks, (gsize) site + 1, 0xff);
  first = &builder->first_stacks.data[site];
  if (*first == CG_NONE)
    stack = *first = profile->stacks.len;
  else if (profile->stacks.data[*first].track == track)
    return *first;
  else
    stack = cg_map_intern (&builder->other_stacks, cg_pair (site, track), profile->stacks.len);

  if (stack == profile->stacks.len)
    cg_vec_push (&profile->stacks, (CgStack){ site, track });
  return stack;
}

guint32
cg_builder_append_sample (CgBuilder *builder, CgStackId stack, gint64 time)
{
  cg_builder_note_time (builder, time);
  cg_vec_push (&builder->draft->samples, (CgSample){ time, stack });
  return builder->draft->samples.len - 1;
}

void
cg_builder_set_sample_processor (CgBuilder *builder, guint32 sample, guint32 processor)
{
  if (processor >= CG_NO_PROCESSOR)
    return;
  cg_vec_extend (&builder->draft->sample_processors, (gsize) sample + 1, 0xff);
  builder->draft->sample_processors.data[sample] = processor;
}

void
cg_builder_end_sample (CgBuilder *builder, guint32 sample, gint64 end)
{
  CgProfile *profile = builder->draft;
  gint64 length;

  cg_builder_note_overflow (
      builder, __builtin_sub_overflow (end, profile->samples.data[sample].time, &length));
  if (length <= 0)
    return;
  cg_builder_note_time (builder, end);
  cg_vec_extend (&profile->sample_lengths, (gsize) sample + 1, 0);
  profile->sample_lengths.data[sample] = length;
}

void
cg_builder_append_snapshot_share (CgBuilder *builder, CgSnapshotShare share)
{
  cg_vec_push (&builder->draft->snapshot_shares, share);
}

void
cg_builder_append_snapshot (CgBuilder *builder, gint64 total)
{
  cg_vec_push (&builder->draft->snapshots,
               (CgSnapshot){ .total = total, .shares_end = builder->draft->snapshot_shares.len });
}

void
cg_builder_set_snapshot_time (CgBuilder *builder, gsize snapshot, gint64 time)
{
  builder->draft->snapshots.data[snapshot].time = time;
}

void
cg_builder_set_snapshot_clock (CgBuilder *builder, CgUnit clock)
{
  builder->draft->snapshot_clock = clock;
}

CgHeap *
cg_builder_append_heap (CgBuilder *builder)
{
  CgHeap *heap = cg_heap_new ();

  heap->metrics[CG_HEAP_ALLOCATIONS] =
      cg_builder_standard_metric (builder, CG_ROLE_ALLOCATION_COUNT);
  heap->metrics[CG_HEAP_TEMPORARY] = cg_builder_standard_metric (builder, CG_ROLE_TEMPORARY_COUNT);
  heap->metrics[CG_HEAP_ALLOCATED] = cg_builder_standard_metric (builder, CG_ROLE_ALLOCATED_BYTES);
  heap->metrics[CG_HEAP_PEAK] = cg_builder_standard_metric (builder, CG_ROLE_PEAK_BYTES);
  heap->metrics[CG_HEAP_LEAKED] = cg_builder_standard_metric (builder, CG_ROLE_LEAKED_BYTES);
  cg_builder_set_default_metric (builder, heap->metrics[CG_HEAP_PEAK]);
  g_ptr_array_add (builder->draft->heaps, heap);
  return heap;
}

guint32
cg_builder_line_cost (CgBuilder *builder, const CgLineCost *line_cost)
{
  guint32 id = cg_index_intern_record (&builder->line_cost_index, &builder->draft->line_costs.rows,
                                       line_cost, sizeof *line_cost);

  cg_vec_extend (&builder->draft->line_costs.calls, builder->draft->line_costs.rows.len, 0);
  return id;
}

guint32
cg_builder_append_line_cost (CgBuilder *builder, const CgLineCost *line_cost)
{
  cg_vec_push (&builder->draft->line_costs.rows, *line_cost);
  cg_vec_push (&builder->draft->line_costs.calls, 0);
  return builder->draft->line_costs.rows.len - 1;
}

void
cg_builder_mark_truncated (CgBuilder *builder, CgStackId stack)
{
  cg_vec_extend (&builder->draft->truncated_stacks, (gsize) stack + 1, 0);
  builder->draft->truncated_stacks.data[stack] = TRUE;
}

void
cg_builder_add_lifetimes (CgBuilder *builder, CgStackId stack, double sum)
{
  cg_vec_extend (&builder->draft->stack_lifetimes, (gsize) stack + 1, 0);
  builder->draft->stack_lifetimes.data[stack] += sum;
}

CgCall *
cg_builder_reserve_calls (CgBuilder *builder, gsize n)
{
  cg_vec_reserve (&builder->draft->calls, builder->draft->calls.len + MAX (n, 1));
  return builder->draft->calls.data + builder->draft->calls.len;
}

void
cg_builder_append_reserved_calls (CgBuilder *builder, gsize n)
{
  builder->draft->calls.len += n;
}

void
cg_builder_append_call_arguments (CgBuilder *builder, CgCallArguments arguments)
{
  cg_vec_push (&builder->draft->call_arguments, arguments);
}
