/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-sum.h"

#include "model/cg-dumps.h"
#include "model/cg-metric-join.h"

/* Each array gives the sum's id for an id of the profile that is being added. */
typedef struct
{
  CgBuilder *sum;
  const CgProfile *profile;
  guint32 first_run;
  guint32 *strings;
  guint32 *metrics;
  guint32 *functions;
  guint32 *tracks;
  guint32 *sites;
  guint32 *stacks;
  GCancellable *cancellable;
} Addition;

/* Takes @warning. */
static void
warn_once (CgProfile *sum, char *warning)
{
  if (g_ptr_array_find_with_equal_func (sum->warnings, warning, g_str_equal, NULL))
    g_free (warning);
  else
    g_ptr_array_add (sum->warnings, warning);
}

static gboolean
has_untimed_costs_only (const CgProfile *profile)
{
  return !cg_profile_has_times (profile)
         && (profile->stack_costs.columns.len > 0 || profile->line_costs.rows.len > 0);
}

static gboolean
merges_run (const Addition *self)
{
  return self->sum->profile->has_merged_runs && has_untimed_costs_only (self->profile)
         && self->profile->snapshots.len == 0;
}

static void
add_description (Addition *self)
{
  CgProfile *sum = self->sum->draft;
  const CgProfile *profile = self->profile;

  if (sum->paths->len == 0)
    {
      sum->format = profile->format;
      sum->format_title = profile->format_title;
      sum->evidence = profile->evidence;
      sum->command = self->strings[profile->command];
      sum->caveat = self->strings[profile->caveat];
      sum->default_metric = profile->metrics.len > 0 ? self->metrics[profile->default_metric] : 0;
      for (gsize i = 0; i < profile->facts.len; i++)
        cg_vec_push (&sum->facts, (CgFact){ self->strings[profile->facts.data[i].label],
                                            self->strings[profile->facts.data[i].value] });
    }
  sum->presets = sum->presets ?: profile->presets;
  sum->has_repeated_paths |= profile->has_repeated_paths;
  sum->ending = MAX (sum->ending, profile->ending);
  sum->has_call_details |= profile->has_call_details;
  cg_builder_note_date (self->sum, profile->recorded_at, profile->is_dated);
  sum->duration = MAX (sum->duration, profile->duration);
  if (sum->untimed_path == CG_NO_STRING && !self->sum->takes_dumps
      && has_untimed_costs_only (profile))
    sum->untimed_path = cg_builder_string (self->sum, profile->paths->pdata[0], -1);
  if (sum->paths->len == 0 || !self->sum->takes_one_run)
    g_ptr_array_extend (sum->paths, profile->paths, cg_copy_string, NULL);
  g_ptr_array_extend (sum->warnings, profile->warnings, cg_copy_string, NULL);
  for (gsize i = 0; i < profile->missing_binaries.len; i++)
    cg_builder_add_missing_binary (
        self->sum, (CgMissingBinary){ self->strings[profile->missing_binaries.data[i].path],
                                      profile->missing_binaries.data[i].is_other_build });
  for (gsize i = 0; i < profile->gaps.len; i++)
    {
      cg_vec_push (&sum->gaps, profile->gaps.data[i]);
      cg_vec_last (&sum->gaps).warning = self->strings[profile->gaps.data[i].warning];
    }
}

static void
add_metrics (Addition *self)
{
  for (gsize i = 0; i < self->profile->metrics.len; i++)
    {
      const CgMetric *metric = &self->profile->metrics.data[i];

      self->metrics[i] = cg_builder_metric (self->sum, metric);
      /* A recorded metric wins over a formula of its name. */
      if (metric->formula == NULL
          && self->sum->profile->metrics.data[self->metrics[i]].formula != NULL)
        cg_builder_redeclare_metric (self->sum, self->metrics[i], metric);
    }
}

static void
add_functions_and_tracks (Addition *self)
{
  const guint32 *strings = self->strings;

  for (gsize i = 0; i < self->profile->functions.len; i++)
    {
      const CgFunction *function = &self->profile->functions.data[i];

      self->functions[i] =
          cg_builder_function (self->sum, strings[function->name], strings[function->module],
                               strings[function->key], strings[function->file]);
      cg_builder_set_mangled_name (self->sum, self->functions[i], strings[function->mangled]);
      cg_builder_flag_function (self->sum, self->functions[i], function->flags);
    }
  for (gsize i = 0; i < self->profile->tracks.len; i++)
    {
      const CgTrack *old = &self->profile->tracks.data[i];
      CgTrack track = { strings[old->process],
                        strings[old->thread],
                        strings[old->heap],
                        strings[old->labels],
                        old->part,
                        merges_run (self) || self->sum->takes_one_run ? 0
                                                                      : self->first_run + old->run,
                        strings[old->process_name],
                        strings[old->name] };

      self->tracks[i] = cg_builder_track (self->sum, &track);
    }
}

/* Addresses in a process differ from run to run, so a sum keeps only those within a module. */
static CgMappingId
add_mapping (Addition *self, CgMappingId id)
{
  CgMapping mapping;

  if (id == CG_NONE || self->profile->mappings.data[id].addresses == CG_ADDRESSES_IN_PROCESS)
    return CG_NONE;
  mapping = self->profile->mappings.data[id];
  mapping.path = self->strings[mapping.path];
  mapping.build_id = self->strings[mapping.build_id];
  mapping.architecture = self->strings[mapping.architecture];
  return cg_builder_mapping (self->sum, &mapping);
}

/* Each symbol of an inline chain becomes a frame of its own, which other files can then share.
 * Appends them to @frames, and returns where those of each of the profile's frames start. */
static guint32 *
add_frames (Addition *self, CgIds *frames)
{
  const CgProfile *profile = self->profile;
  guint32 *starts = cg_bulk_new (guint32, profile->frames.len);

  for (CgFrameId i = 0; i < profile->frames.len; i++)
    {
      const CgFrame *frame = &profile->frames.data[i];
      CgMappingId mapping = add_mapping (self, frame->mapping);

      starts[i] = frames->len;
      CG_FOR_EACH_SYMBOL (symbol, profile, frame)
        {
          CgSymbol copy = { self->functions[symbol->function], self->strings[symbol->file],
                            symbol->line, symbol->flags };

          cg_vec_push (frames,
                       cg_builder_located_frame (self->sum, mapping, frame->address, &copy));
        }
    }
  return starts;
}

/* Returns FALSE if it was stopped. */
static gboolean
add_stacks (Addition *self)
{
  const CgProfile *profile = self->profile;
  g_auto (CgIds) frames = { 0 };
  g_autofree guint32 *starts = add_frames (self, &frames);

  for (gsize i = 0; i < profile->sites.len; i++)
    {
      const CgFrame *frame = &profile->frames.data[profile->sites.data[i].frame];
      CgSiteId site = profile->sites.data[i].parent;

      if (site != CG_NONE)
        site = self->sites[site];
      for (guint32 s = 0; s < frame->n_symbols && frames.data != NULL; s++)
        site = cg_builder_site (self->sum, site,
                                frames.data[starts[profile->sites.data[i].frame] + s]);
      self->sites[i] = site;
      if (cg_memory_is_short () || cg_is_cancelled_at (self->cancellable, i))
        return FALSE;
    }
  for (gsize i = 0; i < profile->stacks.len; i++)
    self->stacks[i] = cg_builder_stack (self->sum, self->sites[profile->stacks.data[i].site],
                                        self->tracks[profile->stacks.data[i].track]);
  /* Where the next file has tracks of its own, none of these stacks will be looked up again. */
  if (!merges_run (self))
    cg_map_clear (&self->sum->other_stacks);
  return TRUE;
}

/* Row i of @costs goes to @rows[i], or without @rows to @first_row + i. */
static void
add_costs (Addition *self, CgCosts *sum, const CgCosts *costs, const guint32 *rows,
           guint32 first_row)
{
  for (gsize metric = 0; metric < costs->columns.len; metric++)
    for (gsize i = 0; i < costs->columns.data[metric].len; i++)
      cg_builder_add_to (sum, self->metrics[metric], rows != NULL ? rows[i] : first_row + i,
                         costs->columns.data[metric].data[i]);
}

static void
add_heap (Addition *self, const CgHeap *heap)
{
  CgHeap *copy = cg_builder_append_heap (self->sum);

  cg_heap_copy_recording (copy, heap);
  for (gsize i = 0; i < copy->kinds.len; i++)
    copy->kinds.data[i].stack = self->stacks[heap->kinds.data[i].stack];
}

static void
add_time_indexes (Addition *self)
{
  const CgProfile *profile = self->profile;
  CgProfile *sum = self->sum->draft;

  for (guint i = 0; i < profile->heaps->len; i++)
    add_heap (self, profile->heaps->pdata[i]);

  add_costs (self, &sum->sample_costs, &profile->sample_costs, NULL, sum->samples.len);
  for (gsize i = 0; i < profile->sample_processors.len; i++)
    cg_builder_set_sample_processor (self->sum, sum->samples.len + i,
                                     profile->sample_processors.data[i]);
  if (profile->sample_lengths.len > 0)
    cg_vec_extend (&sum->sample_lengths, sum->samples.len, 0);
  for (gsize i = 0; i < profile->sample_lengths.len; i++)
    cg_vec_push (&sum->sample_lengths, profile->sample_lengths.data[i]);
  for (gsize i = 0; i < profile->samples.len; i++)
    cg_vec_push (&sum->samples, (CgSample){ profile->samples.data[i].time,
                                            self->stacks[profile->samples.data[i].stack] });

  for (gsize i = 0; i < profile->calls.len; i++)
    {
      cg_vec_push (&sum->calls, profile->calls.data[i]);
      cg_vec_last (&sum->calls).stack = self->stacks[profile->calls.data[i].stack];
      sum->call_metric = self->metrics[profile->call_metric];
    }
  for (gsize i = 0; i < profile->call_arguments.len; i++)
    {
      const CgCallArguments *old = &profile->call_arguments.data[i];

      cg_builder_append_call_arguments (
          self->sum, (CgCallArguments){ old->start, self->tracks[old->track],
                                        self->functions[old->function], self->strings[old->text] });
    }
}

/* A mean lifetime would be wrong if it left out the blocks of some files, or mixed two clocks. */
static void
add_lifetimes (Addition *self)
{
  const CgProfile *profile = self->profile;
  CgProfile *sum = self->sum->draft;

  if (self->first_run > 0
      && (sum->stack_lifetimes.len == 0 || profile->stack_lifetimes.len == 0
          || sum->lifetime_clock != profile->lifetime_clock))
    {
      sum->stack_lifetimes.len = 0;
      return;
    }
  cg_builder_set_lifetime_clock (self->sum, profile->lifetime_clock,
                                 MAX (sum->lifetime_of_run, profile->lifetime_of_run));
  for (gsize i = 0; i < profile->stack_lifetimes.len; i++)
    cg_builder_add_lifetimes (self->sum, self->stacks[i], profile->stack_lifetimes.data[i]);
}

/* See cg_dumps_finish() for what becomes of these samples. */
static void
add_dump (Addition *self)
{
  const CgProfile *profile = self->profile;
  CgProfile *sum = self->sum->draft;

  add_costs (self, &sum->sample_costs, &profile->stack_costs, NULL, sum->samples.len);
  for (CgStackId i = 0; i < profile->stacks.len; i++)
    cg_vec_push (&sum->samples, (CgSample){ sum->dumps.len, self->stacks[i] });
  cg_vec_push (&sum->dumps, (CgDump){ profile->is_dated ? profile->recorded_at : 0 });
}

/* A chart of some of the files, or on two clocks, would not show the sum. */
static void
add_snapshots (Addition *self)
{
  const CgProfile *profile = self->profile;
  CgProfile *sum = self->sum->draft;
  gsize n_earlier_shares = sum->snapshot_shares.len;

  if (self->first_run > 0
      && (sum->snapshots.len == 0 || profile->snapshots.len == 0
          || sum->snapshot_clock != profile->snapshot_clock))
    {
      if (sum->snapshots.len > 0 || profile->snapshots.len > 0)
        warn_once (sum, g_strdup (_ (
                            "The files do not measure time alike, so their sum has no timeline")));
      sum->snapshots.len = sum->snapshot_shares.len = 0;
      return;
    }

  sum->snapshot_clock = profile->snapshot_clock;
  for (gsize i = 0; i < profile->snapshots.len; i++)
    {
      cg_vec_push (&sum->snapshots, profile->snapshots.data[i]);
      cg_vec_last (&sum->snapshots).shares_end += n_earlier_shares;
      cg_vec_last (&sum->snapshots).run += self->first_run;
    }
  for (gsize i = 0; i < profile->snapshot_shares.len; i++)
    cg_vec_push (&sum->snapshot_shares,
                 (CgSnapshotShare){ profile->snapshot_shares.data[i].bytes,
                                    self->stacks[profile->snapshot_shares.data[i].stack] });
}

static void
add_line_costs (Addition *self)
{
  const CgProfile *profile = self->profile;
  g_autofree guint32 *rows = cg_bulk_new (guint32, profile->line_costs.rows.len);

  for (gsize i = 0; i < profile->line_costs.rows.len; i++)
    {
      CgLineCost row = profile->line_costs.rows.data[i];

      if (cg_is_cancelled_at (self->cancellable, i))
        return;
      row.function = self->functions[row.function];
      row.callee = row.callee != CG_NONE ? self->functions[row.callee] : CG_NONE;
      row.file = self->strings[row.file];
      row.track = self->tracks[row.track];
      rows[i] = cg_builder_line_cost (self->sum, &row);
      cg_builder_add_line_cost_calls (self->sum, rows[i], profile->line_costs.calls.data[i]);
    }
  add_costs (self, &self->sum->draft->line_costs.values, &profile->line_costs.values, rows, 0);
  for (gsize i = 0; i < profile->function_totals.len; i++)
    {
      CgFunctionTotal total = profile->function_totals.data[i];

      total.function = self->functions[total.function];
      total.track = self->tracks[total.track];
      total.metric = self->metrics[total.metric];
      cg_builder_append_function_total (self->sum, total);
    }
}

static CgIds
translate_ids (const CgIds *ids, const guint32 *new_ids)
{
  CgIds translated = { 0 };

  for (gsize i = 0; i < ids->len; i++)
    cg_vec_push (&translated, ids->data[i] != CG_NONE ? new_ids[ids->data[i]] : CG_NONE);
  return translated;
}

static void
add_instruction_file (Addition *self, const CgInstructionFile *file)
{
  CgInstructionFile copy = { file->read,
                             g_bytes_ref (file->index),
                             translate_ids (&file->functions, self->functions),
                             translate_ids (&file->strings, self->strings),
                             translate_ids (&file->tracks, self->tracks),
                             translate_ids (&file->metrics, self->metrics) };

  cg_vec_copy (&copy.scales, &file->scales);
  cg_builder_add_instruction_file (self->sum, g_memdup2 (&copy, sizeof copy));
}

static void
add_kept_code (Addition *self)
{
  const CgProfile *profile = self->profile;
  CgProfile *sum = self->sum->draft;
  g_autofree CgMappingId *mappings = NULL;

  if (profile->kept_code == NULL)
    return;
  mappings = cg_bulk_new (CgMappingId, profile->mappings.len);
  for (CgMappingId id = 0; id < profile->mappings.len; id++)
    mappings[id] = add_mapping (self, id);
  sum->kept_code = sum->kept_code ?: cg_kept_code_new ();
  cg_kept_code_append (sum->kept_code, profile->kept_code, self->functions, mappings);
}

static void
add_all (Addition *self)
{
  const CgProfile *profile = self->profile;

  for (gsize i = 0; i < profile->strings.texts.len; i++)
    {
      CgText text = cg_strings_get_original (&profile->strings, i);

      if (cg_is_cancelled_at (self->cancellable, i))
        return;
      self->strings[i] = cg_builder_string (self->sum, text.data, text.length);
    }
  add_metrics (self);
  add_description (self);
  add_functions_and_tracks (self);
  if (!add_stacks (self))
    return;
  for (CgStackId i = 0; i < profile->truncated_stacks.len; i++)
    if (profile->truncated_stacks.data[i])
      cg_builder_mark_truncated (self->sum, self->stacks[i]);
  add_kept_code (self);
  if (self->sum->takes_dumps)
    {
      add_dump (self);
      return;
    }
  add_lifetimes (self);
  add_costs (self, &self->sum->draft->stack_costs, &profile->stack_costs, self->stacks, 0);
  add_time_indexes (self);
  add_snapshots (self);
  add_line_costs (self);
  for (guint i = 0; i < profile->instruction_files->len; i++)
    add_instruction_file (self, profile->instruction_files->pdata[i]);
}

static gboolean
check_fit (const CgProfile *sum, const CgProfile *profile, GError **error)
{
  const char *first_path = sum->paths->pdata[0];
  const char *path = profile->paths->pdata[0];

  if (!cg_metric_join_check (sum, profile, error))
    return FALSE;
  for (guint i = 0; i < profile->metrics.len; i++)
    if (cg_metric_join (&profile->metrics.data[i], sum) == CG_JOIN_OTHER_UNIT)
      return cg_fail (error, CG_ERROR_FAILED,
                      _ ("%s and %s measure “%s” in units that do not convert"), first_path, path,
                      profile->metrics.data[i].name);
  if (sum->evidence != profile->evidence)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("%s and %s cannot be added up: one holds stacks, and the other only callers "
                       "and callees"),
                    first_path, path);
  return TRUE;
}

/* Warns, once for each, of the metrics that @profile has and @other lacks. */
static void
warn_of_partial_metrics (CgProfile *sum, const CgProfile *profile, const CgProfile *other)
{
  for (guint i = 0; i < profile->metrics.len; i++)
    {
      const CgMetric *metric = &profile->metrics.data[i];

      if (metric->formula == NULL && cg_metric_join (metric, other) == CG_JOIN_MISSING)
        warn_once (sum, g_strdup_printf (
                            _ ("Only some of the files have “%s”, so its sum covers those alone"),
                            metric->name));
    }
}

static gboolean
add_converted (CgBuilder *sum, const CgProfile *profile, GCancellable *cancellable, GError **error)
{
  g_autofree guint32 *strings = cg_bulk_new (guint32, profile->strings.texts.len);
  g_autofree guint32 *metrics = cg_bulk_new (guint32, profile->metrics.len);
  g_autofree guint32 *functions = cg_bulk_new (guint32, profile->functions.len);
  g_autofree guint32 *tracks = cg_bulk_new (guint32, profile->tracks.len);
  g_autofree guint32 *sites = cg_bulk_new (guint32, profile->sites.len);
  g_autofree guint32 *stacks = cg_bulk_new (guint32, profile->stacks.len);
  Addition self = { sum,   profile, sum->draft->paths->len, strings, metrics, functions, tracks,
                    sites, stacks };
  CgMemoryWatch watch;

  cg_memory_watch_begin (&watch, CG_MARGIN_TO_STOP, cancellable);
  self.cancellable = watch.cancellable;
  add_all (&self);
  return cg_memory_watch_end (&watch, error)
         && !g_cancellable_set_error_if_cancelled (cancellable, error);
}

gboolean
cg_sum_add (CgBuilder *sum, CgProfile *profile, GCancellable *cancellable, GError **error)
{
  g_autoptr (CgProfile) converted = NULL;

  if (sum->takes_dumps && !cg_dumps_check (profile, error))
    return FALSE;
  if (sum->draft->paths->len > 0)
    {
      if (!check_fit (sum->draft, profile, error))
        return FALSE;
      warn_of_partial_metrics (sum->draft, sum->draft, profile);
      warn_of_partial_metrics (sum->draft, profile, sum->draft);
    }
  cg_metric_join_convert (sum->draft, profile);
  converted = cg_metric_join_dup_converted (profile, sum->draft, error);
  return converted != NULL && add_converted (sum, converted, cancellable, error);
}

void
cg_sum_merge_runs (CgBuilder *sum)
{
  sum->draft->has_merged_runs = TRUE;
}

void
cg_sum_join_runs (CgBuilder *sum)
{
  sum->takes_one_run = TRUE;
}
