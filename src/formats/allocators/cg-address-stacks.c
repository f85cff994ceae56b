/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/allocators/cg-address-stacks.h"

#include "base/containers/cg-bisect.h"
#include "formats/common/cg-frame-naming.h"
#include "formats/common/cg-sampled.h"

/* The list of mappings */

static const char *
skip_blanks (const char *at, const char *end)
{
  while (at < end && g_ascii_isspace (*at))
    at++;
  return at;
}

static const char *
skip_word (const char *at, const char *end)
{
  while (at < end && !g_ascii_isspace (*at))
    at++;
  return skip_blanks (at, end);
}

/* A line is "START-END PERMISSIONS OFFSET DEVICE INODE PATH". */
static void
read_mapping (CgAddressStacks *self, CgText line)
{
  CgBuilder *builder = self->reader->builder;
  const char *at = line.data, *end = line.data + line.length;
  CgMappedRange range;
  guint64 inode;

  if (!cg_scan_hex (&at, &range.start) || *at++ != '-' || !cg_scan_hex (&at, &range.end))
    return;
  at = skip_word (skip_blanks (at, end), end);
  if (at == end || !cg_scan_hex (&at, &range.offset))
    return;
  at = skip_word (skip_blanks (at, end), end);
  if (at == end || !cg_scan_decimal (&at, &inode) || (at = skip_blanks (at, end)) == end)
    return;
  range.mapping = cg_builder_mapping (
      builder, &(CgMapping){ cg_builder_string (builder, at, end - at),
                             .addresses = inode != 0 || *at != '[' ? CG_ADDRESSES_IN_FILE
                                                                   : CG_ADDRESSES_IN_PROCESS });
  cg_vec_extend (&self->inodes, (gsize) range.mapping + 1, 0);
  self->inodes.data[range.mapping] = inode;
  cg_vec_push (&self->ranges, range);
}

static int
compare_ranges (const void *a, const void *b)
{
  return CG_COMPARE (((const CgMappedRange *) a)->start, ((const CgMappedRange *) b)->start);
}

void
cg_address_stacks_read_maps (CgAddressStacks *self)
{
  CgText line;

  while (cg_input_next_line (self->reader->input, &line))
    if (cg_text_strip (line).length > 0)
      read_mapping (self, cg_text_strip (line));
  if (self->ranges.len > 0)
    qsort (self->ranges.data, self->ranges.len, sizeof (CgMappedRange), compare_ranges);
}

static const CgMappedRange *
find_range (const CgAddressStacks *self, guint64 address)
{
  gsize n_before = cg_bisect (i, 0, self->ranges.len, self->ranges.data[i].start <= address);

  return n_before > 0 && address < self->ranges.data[n_before - 1].end
             ? &self->ranges.data[n_before - 1]
             : NULL;
}

/* Frames */

/* A file that carries its own names joins those of inlined functions with "--", outermost first. */
static void
set_given_names (CgAddressStacks *self, CgFrameId frame, CgStringId module, CgStringId given)
{
  CgBuilder *builder = self->reader->builder;
  const char *start = cg_profile_string (builder->profile, given);
  CG_VEC (CgSymbol) chain = { 0 };

  for (const char *at = start; chain.len <= CG_MAX_SYMBOLS_PER_FRAME; at++)
    {
      gboolean is_operator = at - start >= 8 && g_str_has_prefix (at - 8, "operator--");

      if (*at != '\0' && (at[0] != '-' || at[1] != '-' || is_operator))
        {
          at += is_operator;
          continue;
        }
      cg_vec_push (&chain, (CgSymbol){ cg_reader_function_or_stand_in (
                               self->reader, cg_builder_string (builder, start, at - start), module,
                               CG_NO_STRING, CG_NO_STRING) });
      if (*at == '\0')
        break;
      start = ++at + 1;
    }
  cg_builder_set_symbols (builder, frame, chain.data, chain.len);
  cg_vec_clear (&chain);
}

static CgFrameId
make_frame (CgAddressStacks *self, guint64 address)
{
  CgBuilder *builder = self->reader->builder;
  const CgMappedRange *range = find_range (self, address);
  /* jeprof lists a stack's first address as it stands, and the others less 1. */
  guint32 given = cg_map_get (&self->names, address);
  CgFrameId frame;

  if (given == CG_NONE)
    given = cg_map_get (&self->names, address + 1);
  if (range == NULL && given == CG_NONE)
    return cg_sampled_unknown_frame (self->reader);
  frame = range != NULL ? cg_builder_append_frame (builder, range->mapping,
                                                   address - range->start + range->offset)
                        : cg_builder_append_frame (builder, CG_NONE, address);
  if (given != CG_NONE)
    set_given_names (
        self, frame,
        range != NULL ? builder->profile->mappings.data[range->mapping].path : CG_NO_STRING, given);
  return frame;
}

/* These files have no build ids, so a binary must be the same file, and older than the profile. */
static void
describe_binary (gpointer data, CgMappingId mapping, CgRecordedBinary *recorded)
{
  const CgAddressStacks *self = data;

  recorded->recorded_at = self->reader->stamp.modified_at / G_USEC_PER_SEC;
  recorded->inode = self->inodes.data[mapping];
}

/* Stacks */

typedef enum
{
  OF_PROGRAM,
  OF_ALLOCATOR,
  OF_SAMPLER,
  /* Only their names tell the frames of an allocator that is linked statically. They count as its
   * own only in a stack that starts with the function that takes stacks. */
  TAKES_STACKS,
  NAMED_LIKE_ALLOCATOR,
} Origin;

static Origin
find_origin (const CgProfile *profile, const CgFrame *frame)
{
  static const char *const allocator_names[] = {
    "*je_*",          "prof_*",        "imalloc*",      "irealloc*",         "malloc_default",
    "malloc",         "calloc",        "realloc",       "mallocx",           "rallocx",
    "posix_memalign", "aligned_alloc", "operator new*", "*fallbackNewImpl*", "*fallback_impl*",
    "tc_*",           "tcmalloc::*",
  };
  const CgFunction *function =
      &profile->functions.data[cg_profile_get_symbols (profile, frame)->function];
  const char *module = cg_path_get_base (cg_profile_string (profile, function->module)) ?: "";
  const char *name = cg_profile_string (profile, function->name);

  if (g_str_has_prefix (module, "libjemalloc") || g_str_has_prefix (module, "libtcmalloc"))
    return OF_ALLOCATOR;
  if (g_str_has_prefix (module, "libprofiler") || g_str_equal (name, "__restore_rt"))
    return OF_SAMPLER;
  if (strstr (name, "prof_backtrace") != NULL)
    return TAKES_STACKS;
  for (guint i = 0; i < G_N_ELEMENTS (allocator_names); i++)
    if (g_pattern_match_simple (allocator_names[i], name))
      return NAMED_LIKE_ALLOCATOR;
  return OF_PROGRAM;
}

static CgSiteId
make_site (CgAddressStacks *self, const guint64 *frames, gsize n, const guint8 *origins)
{
  CgBuilder *builder = self->reader->builder;
  gsize first = 0, after_handler = 1;
  CgSiteId site = CG_NONE;

  if (n == 0)
    return cg_builder_site (builder, CG_NONE, cg_sampled_unknown_frame (self->reader));
  while (first < n && !self->are_samples
         && (origins[frames[first]] == OF_ALLOCATOR
             || (origins[frames[0]] == TAKES_STACKS && origins[frames[first]] >= TAKES_STACKS)))
    first++;
  if (first == n)
    first = 0;
  /* The handler of the sampling signal can appear between the innermost frame and its caller. */
  while (after_handler < n && self->are_samples && origins[frames[after_handler]] == OF_SAMPLER)
    after_handler++;
  for (gsize i = n; i-- > first;)
    if (i == 0 || i >= after_handler)
      site = cg_builder_site (builder, site, frames[i]);
  return site;
}

CgStackId *
cg_address_stacks_build (CgAddressStacks *self)
{
  CgBuilder *builder = self->reader->builder;
  CgStackId *stacks = cg_bulk_new (CgStackId, self->ends.len);
  CgTrackId track = cg_builder_only_track (builder);
  g_autofree guint8 *origins = NULL;
  g_auto (CgMap) frames = { 0 };

  /* Each address is replaced by its frame. */
  for (gsize i = 0; i < self->addresses.len; i++)
    {
      CgFrameId frame = cg_map_get (&frames, self->addresses.data[i]);

      if (frame == CG_NONE)
        cg_map_set (&frames, self->addresses.data[i],
                    frame = make_frame (self, self->addresses.data[i]));
      self->addresses.data[i] = frame;
    }
  cg_name_frames (self->reader, &(CgFrameNaming){ TRUE, describe_binary, .data = self });
  if (g_cancellable_is_cancelled (self->reader->cancellable))
    self->ends.len = 0;

  origins = cg_bulk_new (guint8, builder->profile->frames.len);
  for (CgFrameId frame = 0; frame < builder->profile->frames.len && self->ends.len > 0; frame++)
    origins[frame] = find_origin (builder->profile, &builder->profile->frames.data[frame]);
  for (gsize i = 0, start = 0; i < self->ends.len; start = self->ends.data[i++])
    stacks[i] = cg_builder_stack (
        builder,
        make_site (self, self->ends.data[i] > start ? self->addresses.data + start : NULL,
                   self->ends.data[i] - start, origins),
        track);
  if (self->ranges.len == 0 && self->names.len == 0 && self->addresses.len > 0)
    cg_reader_warn (self->reader,
                    _ ("the list of libraries is missing, so the functions have no names"));
  return stacks;
}

void
cg_address_stacks_clear (CgAddressStacks *self)
{
  cg_vec_clear (&self->addresses);
  cg_vec_clear (&self->ends);
  cg_vec_clear (&self->ranges);
  cg_vec_clear (&self->inodes);
  cg_map_clear (&self->names);
}
