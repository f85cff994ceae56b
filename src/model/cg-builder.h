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

/* The track is repeated here to spare a cache miss. */
typedef struct
{
  CgStackId stack;
  CgTrackId track;
} CgFirstStack;

typedef struct
{
  /* The profile so far. A reader may read all of it, and set what has no setter here: the command,
   * the default metric, a metric's texts, a track's names, the snapshots. */
  CgProfile *profile;

  /* The rest is private. */
  CgIndex function_index;
  CgIndex mapping_index;
  CgIndex address_index;
  CgIndex symbol_index;
  CgIds symbol_frames;
  CgIndex track_index;
  CgIndex line_cost_index;
  CgTrie sites;
  CG_VEC (CgFirstStack) first_stacks; /* of each site */
  CgMap other_stacks;
  gint64 start;
  gint64 end;
  gboolean has_too_many_metrics;
  gboolean has_too_many_symbols;
  gboolean has_overflowed;
} CgBuilder;

CgBuilder *cg_builder_new (void);
void cg_builder_free (CgBuilder *builder);

/* Freezes the profile and hands it over. Every frame must have a symbol by now. */
CgProfile *cg_builder_finish (CgBuilder *builder, GError **error);

/* @length is -1 for a terminated string. NULL and the empty string are CG_NO_STRING. */
static inline CgStringId
cg_builder_string (CgBuilder *builder, const char *text, gssize length)
{
  return cg_strings_intern (&builder->profile->strings, text, length);
}

/* A copy that lives as long as the profile, for a metric's texts. NULL if @text is empty. */
const char *cg_builder_keep (CgBuilder *builder, const char *text, gssize length);

void cg_builder_add_fact (CgBuilder *builder, const char *label, const char *value);

/* The index of the metric with this name, which is added if it is new. */
guint cg_builder_metric (CgBuilder *builder, const char *name, CgUnit unit);

/* @key is CG_NO_STRING where name and module are the whole identity. */
CgFunctionId cg_builder_function (CgBuilder *builder, CgStringId name, CgStringId module,
                                  CgStringId key, CgStringId file);

/* For a reader that finds functions again by an index of its own: cg_builder_function() does not
 * know this one, and must not be asked for it. It must have a name. */
CgFunctionId cg_builder_append_function (CgBuilder *builder, CgStringId name, CgStringId module,
                                         CgStringId key, CgStringId file);

/* Finds a track by its identity. Names that are given replace those that it had. */
CgTrackId cg_builder_track (CgBuilder *builder, const CgTrack *track);

/* The track of a format that has no threads. */
static inline CgTrackId
cg_builder_only_track (CgBuilder *builder)
{
  return cg_builder_track (builder, &(CgTrack){ 0 });
}

/* Frames */

CgMappingId cg_builder_mapping (CgBuilder *builder, CgStringId path, CgStringId build_id);

/* The frame of one symbol that has no address. */
CgFrameId cg_builder_symbol_frame (CgBuilder *builder, const CgSymbol *symbol);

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
  cg_vec_push (&builder->profile->sites, (CgSite){ parent, frame });
  return builder->profile->sites.len - 1;
}

static inline CgSiteId
cg_builder_site (CgBuilder *builder, CgSiteId parent, CgFrameId frame)
{
  CgSiteId site = cg_trie_child (&builder->sites, parent, frame);

  if (site == builder->profile->sites.len)
    cg_builder_append_site (builder, parent, frame);
  return site;
}

CgStackId cg_builder_stack (CgBuilder *builder, CgSiteId site, CgTrackId track);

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
  cg_builder_add_to (&builder->profile->stack_costs, metric, stack, value);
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

/* Returns the sample's number. Its costs go to cg_builder_add_sample_cost(), and nowhere else. */
guint32 cg_builder_append_sample (CgBuilder *builder, CgStackId stack, gint64 time);

static inline void
cg_builder_add_sample_cost (CgBuilder *builder, guint32 sample, guint metric, gint64 value)
{
  cg_builder_add_to (&builder->profile->sample_costs, metric, sample, value);
}

/* Calls come track by track, in order of their start, each within its caller and before its
 * callees. Their self times become the costs of the profile's `call_metric`. */
static inline void
cg_builder_append_call (CgBuilder *builder, const CgCall *call)
{
  cg_builder_note_time (builder, call->start);
  cg_builder_note_time (builder, call->end);
  cg_vec_push (&builder->profile->calls, *call);
}

/* Adds an empty heap and its five metrics. Its times already count from the recording's start. */
CgHeap *cg_builder_append_heap (CgBuilder *builder);

/* Call graphs. The reader sets the profile's `is_graph`. */

guint32 cg_builder_line_cost (CgBuilder *builder, const CgLineCost *place);

/* Equal places add up, so a reader that knows that repeats are rare may spare the look-up. */
guint32 cg_builder_append_line_cost (CgBuilder *builder, const CgLineCost *place);

static inline void
cg_builder_add_line_cost_value (CgBuilder *builder, guint32 place, guint metric, gint64 value)
{
  cg_builder_add_to (&builder->profile->line_cost_values, metric, place, value);
}

static inline void
cg_builder_add_line_cost_calls (CgBuilder *builder, guint32 place, gint64 count)
{
  gint64 *calls = &builder->profile->line_cost_calls.data[place];

  builder->has_overflowed |= __builtin_add_overflow (*calls, count, calls);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgBuilder, cg_builder_free)
