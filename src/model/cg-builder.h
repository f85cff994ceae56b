/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a reader fills to make a CgProfile. One thread uses it.
 *
 * Nothing here fails at once. A sum that leaves 64 bits or a passed limit is noted, and
 * cg_builder_finish() reports it. Unless its name says "append", a call that is repeated returns
 * the same id. */
#pragma once

#include "base/containers/cg-trie.h"
#include "model/cg-profile.h"

/* Each site of a frame stands for all its symbols, so without a limit a file could ask for work
 * that grows with the square of its size. */
#define CG_MAX_SYMBOLS_PER_FRAME 1024

typedef struct
{
  /* The profile so far, for a reader to look at. Only the functions below change it. */
  const CgProfile *profile;

  /* The rest is for model/ alone. It is in this header so that the hot paths can be inlined. */
  CgProfile *draft; /* the same profile */
  CgIndex function_index;
  CgIndex mapping_index;
  CgIndex address_index;
  CgIndex symbol_index;
  CgIds symbol_frames; /* the frame without an address of each interned symbol */
  CgIndex located_index;
  CgIndex track_index;
  CgIndex line_cost_index;
  CgTrie sites;
  CgIds site_guesses;
  CgIds first_stacks; /* of each site */
  CgMap other_stacks;
  CgMap missing_paths;
  gboolean takes_dumps;
  gboolean takes_one_run;
  gint64 start;
  gint64 end;
  gboolean has_too_many_metrics;
  gboolean has_too_many_symbols;
  gboolean has_overflowed;
} CgBuilder;

CgBuilder *cg_builder_new (void);
void cg_builder_free (CgBuilder *builder);

/* Returns a builder that shares nothing with @builder, and in which all ids mean the same. It is
 * not for profiles that have files of instructions. */
CgBuilder *cg_builder_copy (const CgBuilder *builder);

/* Freezes the profile and hands it over. Every frame must have a symbol by now. */
CgProfile *cg_builder_finish (CgBuilder *builder, GError **error);

/* @length is -1 for a terminated string. NULL and the empty string are CG_NO_STRING. */
static inline CgStringId
cg_builder_string (CgBuilder *builder, const char *text, gssize length)
{
  return cg_strings_intern (&builder->draft->strings, text, length);
}

/* A copy that lives as long as the profile, for a metric's texts. NULL if @text is empty. */
const char *cg_builder_keep (CgBuilder *builder, const char *text, gssize length);

/* The pool behind cg_builder_string(), for parsers that intern strings themselves. */
static inline CgStrings *
cg_builder_get_strings (CgBuilder *builder)
{
  return &builder->draft->strings;
}

/* The recording as a whole */

/* @format and @title must outlive the profile. */
void cg_builder_set_origin (CgBuilder *builder, const char *path, const char *format,
                            const char *title);
void cg_builder_set_stamp (CgBuilder *builder, const CgFileStamp *stamp);
void cg_builder_set_evidence (CgBuilder *builder, CgEvidence evidence);
void cg_builder_set_command (CgBuilder *builder, CgStringId command);
/* Notes a time by which the program had run; see `recorded_at`. The earliest of those given counts,
 * and one of 0 or less is ignored. */
void cg_builder_note_date (CgBuilder *builder, gint64 microseconds, gboolean is_recorded);

void cg_builder_set_ending (CgBuilder *builder, CgEnding ending);
void cg_builder_set_caveat (CgBuilder *builder, const char *sentence);
void cg_builder_add_fact (CgBuilder *builder, const char *label, const char *value);
void cg_builder_add_warning (CgBuilder *builder, const char *warning);

/* Notes that costs are missing for the reason in @warning. See CgGap. */
void cg_builder_add_gap (CgBuilder *builder, const char *warning, gboolean is_cut,
                         guint64 n_samples);

/* Lists a path once, however often it is added. */
void cg_builder_add_missing_binary (CgBuilder *builder, CgMissingBinary missing);

/* Makes cg_builder_finish() fail if @has_overflowed, for a reader's own sums. */
static inline void
cg_builder_note_overflow (CgBuilder *builder, gboolean has_overflowed)
{
  builder->has_overflowed |= has_overflowed;
}

/* Likewise, if an inline chain of this length passes CG_MAX_SYMBOLS_PER_FRAME. */
void cg_builder_note_chain_length (CgBuilder *builder, gsize n_symbols);

/* Whether a limit on metrics or symbols was passed, so that further work is wasted. */
gboolean cg_builder_has_passed_limit (const CgBuilder *builder);

/* Metrics */

/* The index of the metric with the declaration's name, which is added if it is new. Its texts are
 * copied, and a scale of 0 stands for 1. */
guint cg_builder_metric (CgBuilder *builder, const CgMetric *declaration);

/* The same for the declaration that cg_metric_get_standard() gives. */
guint cg_builder_standard_metric (CgBuilder *builder, CgMetricRole role);

/* Replaces all of a metric's declaration but its name. */
void cg_builder_redeclare_metric (CgBuilder *builder, guint metric, const CgMetric *declaration);

/* Adds every cost that stacks and samples have in @part to the metric @sum too. */
void cg_builder_add_metric_to (CgBuilder *builder, guint sum, guint part);

void cg_builder_set_default_metric (CgBuilder *builder, guint metric);

/* @presets must outlive the profile. */
void cg_builder_set_presets (CgBuilder *builder, const CgMetricPreset *presets);

/* Functions and tracks */

/* @key is CG_NO_STRING where name and module are the whole identity. */
CgFunctionId cg_builder_function (CgBuilder *builder, CgStringId name, CgStringId module,
                                  CgStringId key, CgStringId file);

/* For a reader that finds functions again by an index of its own: cg_builder_function() does not
 * know this one, and must not be asked for it. It must have a name. */
CgFunctionId cg_builder_append_function (CgBuilder *builder, CgStringId name, CgStringId module,
                                         CgStringId key, CgStringId file);

/* Each of these three only adds to what is known: a function keeps the file that it has. */
void cg_builder_offer_file (CgBuilder *builder, CgFunctionId function, CgStringId file);
void cg_builder_set_mangled_name (CgBuilder *builder, CgFunctionId function, CgStringId name);
void cg_builder_flag_function (CgBuilder *builder, CgFunctionId function, CgFunctionFlags flags);

/* Replaces all functions by the first @n of @functions. @new_ids gives the new id for each old one.
 * It is for call graphs, and no function may be looked up afterwards. */
void cg_builder_replace_functions (CgBuilder *builder, const CgFunction *functions, gsize n,
                                   const CgFunctionId *new_ids);

/* Finds a track by its identity. Names that are given replace those that it had. */
CgTrackId cg_builder_track (CgBuilder *builder, const CgTrack *track);

/* Replaces both of a track's names, also by CG_NO_STRING. */
void cg_builder_name_track (CgBuilder *builder, CgTrackId track, CgStringId process_name,
                            CgStringId name);

/* The track of a format that has no threads. */
static inline CgTrackId
cg_builder_only_track (CgBuilder *builder)
{
  return cg_builder_track (builder, &(CgTrack){ 0 });
}

/* Frames */

CgMappingId cg_builder_mapping (CgBuilder *builder, const CgMapping *mapping);

/* A mapping that is distinct from all others, for a format that tells files apart by more than
 * this. */
CgMappingId cg_builder_append_mapping (CgBuilder *builder, const CgMapping *mapping);

/* Notes the file that has been found to be a mapping's build, so that it can be found again. No
 * mapping may be looked up afterwards. @build_id may be NULL. */
void cg_builder_verify_mapping (CgBuilder *builder, CgMappingId mapping, const char *build_id,
                                gint64 modified_at);

/* The frame of one symbol that has no address. */
CgFrameId cg_builder_symbol_frame (CgBuilder *builder, const CgSymbol *symbol);

/* The frame of one symbol at an address. Without a mapping it is the symbol's frame. */
CgFrameId cg_builder_located_frame (CgBuilder *builder, CgMappingId mapping, guint64 address,
                                    const CgSymbol *symbol);

/* The frame at an address of a mapping, which may be CG_NONE. A new one has no symbols yet. */
CgFrameId cg_builder_address_frame (CgBuilder *builder, CgMappingId mapping, guint64 address);

/* As cg_builder_address_frame(), but CG_NONE if there is no such frame. */
CgFrameId cg_builder_find_frame (CgBuilder *builder, CgMappingId mapping, guint64 address);

/* A frame that is distinct from all others, and has no symbols yet. */
CgFrameId cg_builder_append_frame (CgBuilder *builder, CgMappingId mapping, guint64 address);

/* Replaces a frame's symbols, outermost first. All but the first are marked as inlined. */
void cg_builder_set_symbols (CgBuilder *builder, CgFrameId frame, const CgSymbol *symbols,
                             guint n_symbols);

/* Stacks. A reader makes all its sites with one of the next two functions. */

static inline CgSiteId
cg_builder_append_site (CgBuilder *builder, CgSiteId parent, CgFrameId frame)
{
  cg_vec_push (&builder->draft->sites, (CgSite){ parent, frame });
  return builder->draft->sites.len - 1;
}

static inline CgSiteId
cg_builder_site (CgBuilder *builder, CgSiteId parent, CgFrameId frame)
{
  CgSiteId site = cg_trie_child (&builder->sites, parent, frame);

  if (site == builder->draft->sites.len)
    cg_builder_append_site (builder, parent, frame);
  return site;
}

/* The same as cg_builder_site() for each of @frames, outermost first, but quicker where stacks
 * share most of their frames. CG_NONE if there are no frames. If it is cancelled, it stops part of
 * the way. */
CgSiteId cg_builder_path (CgBuilder *builder, const CgFrameId *frames, gsize n_frames,
                          GCancellable *cancellable);

/* For a reader that learns the frames after the sites, and has made those with numbers of its own.
 * No site may be looked up afterwards. */
static inline void
cg_builder_set_site_frame (CgBuilder *builder, CgSiteId site, CgFrameId frame)
{
  builder->draft->sites.data[site].frame = frame;
}

CgStackId cg_builder_stack (CgBuilder *builder, CgSiteId site, CgTrackId track);

/* Says that this stack will soon be asked for, so that the processor can fetch what that needs. */
CG_PREFETCHER void
cg_builder_expect_stack (const CgBuilder *builder, CgSiteId site, CgTrackId track)
{
  if (site < builder->first_stacks.len)
    __builtin_prefetch (&builder->first_stacks.data[site]);
  cg_map_prefetch (&builder->other_stacks, cg_pair (site, track));
}

/* Notes that the recorder left out a stack's outer callers. */
void cg_builder_mark_truncated (CgBuilder *builder, CgStackId stack);

/* See `stack_lifetimes`. */
void cg_builder_set_lifetime_clock (CgBuilder *builder, CgUnit clock, double length_of_run);
void cg_builder_add_lifetimes (CgBuilder *builder, CgStackId stack, double sum);

/* For the model itself. One record can lengthen a thousand columns, so none grows once memory is
 * short. */
static inline void
cg_builder_add_to (CgCosts *costs, guint metric, guint32 row, gint64 value)
{
  if (row < cg_costs_get_column (costs, metric).len || !cg_memory_is_short ())
    cg_costs_add (costs, metric, row, value);
}

/* A cost that has no time. */
static inline void
cg_builder_add_cost (CgBuilder *builder, CgStackId stack, guint metric, gint64 value)
{
  cg_builder_add_to (&builder->draft->stack_costs, metric, stack, value);
}

/* Times are nanoseconds on any one clock. The recording runs from the earliest to the latest of
 * those noted here and those of the samples and calls; the finished profile counts from its start.
 */

static inline void
cg_builder_note_time (CgBuilder *builder, gint64 time)
{
  builder->start = MIN (builder->start, time);
  builder->end = MAX (builder->end, time);
}

/* The earliest time so far, which becomes 0 in the finished profile. */
static inline gint64
cg_builder_get_start (const CgBuilder *builder)
{
  return builder->start;
}

/* For heaps and snapshots, whose times already count from the recording's start. */
void cg_builder_set_duration (CgBuilder *builder, gint64 duration);

/* Returns the sample's number. Its costs go to cg_builder_add_sample_cost(), and nowhere else. */
guint32 cg_builder_append_sample (CgBuilder *builder, CgStackId stack, gint64 time);

static inline void
cg_builder_add_sample_cost (CgBuilder *builder, guint32 sample, guint metric, gint64 value)
{
  cg_builder_add_to (&builder->draft->sample_costs, metric, sample, value);
}

/* Notes the processor that a sample ran on. A number from CG_NO_PROCESSOR up is unknown. */
void cg_builder_set_sample_processor (CgBuilder *builder, guint32 sample, guint32 processor);

/* Makes a sample an interval that lasts until @end. */
void cg_builder_end_sample (CgBuilder *builder, guint32 sample, gint64 end);

/* Calls come track by track, in order of their start, each within its caller and before its
 * callees. Their self times become the costs of the profile's `call_metric`. */
static inline void
cg_builder_append_call (CgBuilder *builder, const CgCall *call)
{
  cg_builder_note_time (builder, call->start);
  cg_builder_note_time (builder, call->end);
  cg_vec_push (&builder->draft->calls, *call);
}

/* Returns room for @n calls after those that there are, which any thread may fill. It is never
 * NULL, and stays in place until a call is appended in another way. */
CgCall *cg_builder_reserve_calls (CgBuilder *builder, gsize n);

/* Appends the next @n calls of that room. Their times must have been noted. */
void cg_builder_append_reserved_calls (CgBuilder *builder, gsize n);

void cg_builder_append_call_arguments (CgBuilder *builder, CgCallArguments arguments);
void cg_builder_note_call_details (CgBuilder *builder);

/* Declares the metric that takes the calls' self times. */
void cg_builder_add_call_metric (CgBuilder *builder);

/* Snapshots. Append the shares of a snapshot, and then the snapshot itself. */
void cg_builder_append_snapshot_share (CgBuilder *builder, CgSnapshotShare share);
void cg_builder_append_snapshot (CgBuilder *builder, gint64 total);
void cg_builder_set_snapshot_time (CgBuilder *builder, gsize snapshot, gint64 time);
void cg_builder_set_snapshot_clock (CgBuilder *builder, CgUnit clock);

/* Adds an empty heap and its five metrics. Its times already count from the recording's start. */
CgHeap *cg_builder_append_heap (CgBuilder *builder);

/* Call graphs. The reader also sets the evidence to CG_EVIDENCE_CALL_GRAPH. */

/* Takes @file. */
void cg_builder_add_instruction_file (CgBuilder *builder, CgInstructionFile *file);

static inline void
cg_builder_append_function_total (CgBuilder *builder, CgFunctionTotal total)
{
  cg_vec_push (&builder->draft->function_totals, total);
}

guint32 cg_builder_line_cost (CgBuilder *builder, const CgLineCost *line_cost);

/* Equal rows add up, so a reader that knows that repeats are rare may spare the look-up. */
guint32 cg_builder_append_line_cost (CgBuilder *builder, const CgLineCost *line_cost);

static inline void
cg_builder_add_line_cost_value (CgBuilder *builder, guint32 row, guint metric, gint64 value)
{
  cg_builder_add_to (&builder->draft->line_costs.values, metric, row, value);
}

static inline void
cg_builder_add_line_cost_calls (CgBuilder *builder, guint32 row, gint64 count)
{
  gint64 *calls = &builder->draft->line_costs.calls.data[row];

  builder->has_overflowed |= __builtin_add_overflow (*calls, count, calls);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgBuilder, cg_builder_free)
