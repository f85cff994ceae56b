/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-builder.h"

CgBuilder *
cg_builder_new (void)
{
  CgBuilder *builder = g_new0 (CgBuilder, 1);

  builder->profile = cg_profile_new ();
  builder->start = G_MAXINT64;
  builder->end = G_MININT64;
  return builder;
}

void
cg_builder_free (CgBuilder *builder)
{
  g_clear_pointer (&builder->profile, cg_profile_unref);
  cg_index_clear (&builder->function_index);
  cg_index_clear (&builder->mapping_index);
  cg_index_clear (&builder->address_index);
  cg_index_clear (&builder->symbol_index);
  cg_index_clear (&builder->track_index);
  cg_index_clear (&builder->line_cost_index);
  cg_vec_clear (&builder->symbol_frames);
  cg_vec_clear (&builder->first_stacks);
  cg_trie_clear (&builder->sites);
  cg_map_clear (&builder->other_stacks);
  g_free (builder);
}

static void
count_times_from_start (CgBuilder *builder)
{
  CgProfile *profile = builder->profile;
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
}

CgProfile *
cg_builder_finish (CgBuilder *builder, GError **error)
{
  CgProfile *profile = builder->profile;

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

  for (guint i = 0; i < profile->metrics.len; i++)
    cg_metric_describe (&profile->metrics.data[i]);
  cg_index_clear (&profile->strings.index);
  return g_steal_pointer (&builder->profile);
}

const char *
cg_builder_keep (CgBuilder *builder, const char *text, gssize length)
{
  CgStringId id = cg_builder_string (builder, text, length);

  return cg_profile_string (builder->profile, id);
}

void
cg_builder_add_fact (CgBuilder *builder, const char *label, const char *value)
{
  CgFact fact = { cg_builder_string (builder, label, -1), cg_builder_string (builder, value, -1) };

  if (fact.value != CG_NO_STRING)
    cg_vec_push (&builder->profile->facts, fact);
}

guint
cg_builder_metric (CgBuilder *builder, const char *name, CgUnit unit)
{
  CgProfile *profile = builder->profile;
  const char *kept = cg_builder_keep (builder, name != NULL && *name != '\0' ? name : "?", -1);

  for (guint i = 0; i < profile->metrics.len; i++)
    if (profile->metrics.data[i].name == kept)
      return i;
  if (profile->metrics.len == CG_MAX_METRICS)
    builder->has_too_many_metrics = TRUE;
  else
    cg_vec_push (&profile->metrics, (CgMetric){ .name = kept, .unit = unit, .scale = 1 });
  return profile->metrics.len - 1;
}

CgFunctionId
cg_builder_function (CgBuilder *builder, CgStringId name, CgStringId module, CgStringId key,
                     CgStringId file)
{
  CgFunction function = { name != CG_NO_STRING ? name
                                               : cg_builder_string (builder, "[unknown]", -1),
                          module, key, file };
  CgFunctionId id = cg_index_intern_record (&builder->function_index, &builder->profile->functions,
                                            &function, offsetof (CgFunction, file));

  if (builder->profile->functions.data[id].file == CG_NO_STRING)
    builder->profile->functions.data[id].file = file;
  return id;
}

CgFunctionId
cg_builder_append_function (CgBuilder *builder, CgStringId name, CgStringId module, CgStringId key,
                            CgStringId file)
{
  cg_vec_push (&builder->profile->functions, (CgFunction){ name, module, key, file });
  return builder->profile->functions.len - 1;
}

CgTrackId
cg_builder_track (CgBuilder *builder, const CgTrack *track)
{
  CgTrackId id = cg_index_intern_record (&builder->track_index, &builder->profile->tracks, track,
                                         offsetof (CgTrack, process_name));

  if (track->process_name != CG_NO_STRING)
    builder->profile->tracks.data[id].process_name = track->process_name;
  if (track->name != CG_NO_STRING)
    builder->profile->tracks.data[id].name = track->name;
  return id;
}

CgMappingId
cg_builder_mapping (CgBuilder *builder, CgStringId path, CgStringId build_id)
{
  CgMapping mapping = { path, build_id };

  return cg_index_intern_record (&builder->mapping_index, &builder->profile->mappings, &mapping,
                                 sizeof mapping);
}

CgFrameId
cg_builder_append_frame (CgBuilder *builder, CgMappingId mapping, guint64 address)
{
  cg_vec_push (&builder->profile->frames, (CgFrame){ .address = address, .mapping = mapping });
  return builder->profile->frames.len - 1;
}

CgFrameId
cg_builder_symbol_frame (CgBuilder *builder, const CgSymbol *symbol)
{
  CgProfile *profile = builder->profile;
  gsize n_known = profile->symbols.len;
  guint32 id =
      cg_index_intern_record (&builder->symbol_index, &profile->symbols, symbol, sizeof *symbol);

  if (id == n_known)
    {
      cg_vec_extend (&builder->symbol_frames, n_known + 1, 0xff);
      builder->symbol_frames.data[id] = profile->frames.len;
      cg_vec_push (&profile->frames,
                   (CgFrame){ .mapping = CG_NONE, .first_symbol = id, .n_symbols = 1 });
    }
  return builder->symbol_frames.data[id];
}

static CgFrameId
index_frame (CgBuilder *builder, CgMappingId mapping, guint64 address, CgFrameId new_frame)
{
  CgFrame frame = { .address = address, .mapping = mapping };
  CgIndexRecord wanted = { (const guint8 *) builder->profile->frames.data, sizeof frame, &frame,
                           offsetof (CgFrame, first_symbol) };

  return cg_index_intern (&builder->address_index, cg_hash_bytes (&frame, wanted.key_size),
                          cg_index_record_equal, &wanted, new_frame);
}

CgFrameId
cg_builder_address_frame (CgBuilder *builder, CgMappingId mapping, guint64 address)
{
  CgFrameId frame = index_frame (builder, mapping, address, builder->profile->frames.len);

  return frame < builder->profile->frames.len ? frame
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
  CgProfile *profile = builder->profile;

  builder->has_too_many_symbols |= n_symbols > CG_MAX_SYMBOLS_PER_FRAME;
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
  CgProfile *profile = builder->profile;
  CgFirstStack *first;
  CgStackId stack;

  /* Most sites occur on one track only, and need no hashing. */
  cg_vec_extend (&builder->first_stacks, (gsize) site + 1, 0xff);
  first = &builder->first_stacks.data[site];
  if (first->stack == CG_NONE)
    *first = (CgFirstStack){ profile->stacks.len, track };
  stack = first->track == track
              ? first->stack
              : cg_map_intern (&builder->other_stacks, cg_pair (site, track), profile->stacks.len);

  if (stack == profile->stacks.len)
    cg_vec_push (&profile->stacks, (CgStack){ site, track });
  return stack;
}

guint32
cg_builder_append_sample (CgBuilder *builder, CgStackId stack, gint64 time)
{
  cg_builder_note_time (builder, time);
  cg_vec_push (&builder->profile->samples, (CgSample){ time, stack });
  return builder->profile->samples.len - 1;
}

CgHeap *
cg_builder_append_heap (CgBuilder *builder)
{
  CgHeap *heap = cg_heap_new ();

  heap->metrics[CG_HEAP_ALLOCATIONS] = cg_builder_metric (builder, "allocations", CG_UNIT_COUNT);
  heap->metrics[CG_HEAP_TEMPORARY] = cg_builder_metric (builder, "temporary", CG_UNIT_COUNT);
  heap->metrics[CG_HEAP_ALLOCATED] = cg_builder_metric (builder, "allocated", CG_UNIT_BYTES);
  heap->metrics[CG_HEAP_PEAK] = cg_builder_metric (builder, "peak", CG_UNIT_BYTES);
  heap->metrics[CG_HEAP_LEAKED] = cg_builder_metric (builder, "leaked", CG_UNIT_BYTES);
  builder->profile->default_metric = heap->metrics[CG_HEAP_PEAK];
  g_ptr_array_add (builder->profile->heaps, heap);
  return heap;
}

guint32
cg_builder_line_cost (CgBuilder *builder, const CgLineCost *place)
{
  guint32 id = cg_index_intern_record (&builder->line_cost_index, &builder->profile->line_costs,
                                       place, sizeof *place);

  cg_vec_extend (&builder->profile->line_cost_calls, builder->profile->line_costs.len, 0);
  return id;
}

guint32
cg_builder_append_line_cost (CgBuilder *builder, const CgLineCost *place)
{
  cg_vec_push (&builder->profile->line_costs, *place);
  cg_vec_push (&builder->profile->line_cost_calls, 0);
  return builder->profile->line_costs.len - 1;
}
