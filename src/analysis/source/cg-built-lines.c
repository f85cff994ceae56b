/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/source/cg-built-lines.h"

#include "analysis/source/cg-module-binary.h"
#include "analysis/source/cg-source-text.h"
#include "base/cg-cancel.h"
#include "base/io/cg-file-time.h"
#include "symbols/binaries/cg-frame-address.h"
#include "symbols/names/cg-demangle.h"

/* A module is loaded at a multiple of this, so a process address still tells where in its page an
 * instruction lies. */
#define PAGE_SIZE 4096
/* Each byte of code is looked up, so beyond this much the binary is not asked. */
#define MAX_CODE_SIZE (256 << 10)
#define MAX_ANCHORS 64

/* An address of the profile, with the function's line at it. */
typedef struct
{
  const CgFrame *frame;
  guint32 line;
} Anchor;

typedef struct
{
  const CgProfile *profile;
  const char *file;
  GCancellable *cancellable;
  CG_VEC (Anchor) anchors;
  const char *module;
  GPtrArray *holders; /* the words of the real functions that hold its code, which may be inlined */
  CgBinary *binary;
  CgAddressRanges ranges;
  CgSourceFrames frames;
  CgBuiltLines built;
} Finder;

static void
add_holder (Finder *self, CgFunctionId function)
{
  const CgFunction *holder = &self->profile->functions.data[function];
  char *word = cg_source_word_of_function (cg_profile_string (self->profile, holder->name));

  self->module = cg_profile_string (self->profile, holder->module);
  if (word != NULL && !g_ptr_array_find_with_equal_func (self->holders, word, g_str_equal, NULL))
    g_ptr_array_add (self->holders, word);
  else
    g_free (word);
}

static void
collect_anchors (Finder *self, const CgFunctionId *joined, CgFunctionId function)
{
  const CgProfile *profile = self->profile;

  for (CgFunctionId id = 0; id < profile->functions.len; id++)
    if (joined[id] == function)
      add_holder (self, id);
  for (const CgFrame *frame = profile->frames.data;
       frame != NULL && frame < profile->frames.data + profile->frames.len
       && self->anchors.len < MAX_ANCHORS;
       frame++)
    CG_FOR_EACH_SYMBOL (symbol, profile, frame)
      if (joined[symbol->function] == function && frame->mapping != CG_NONE && frame->address != 0
          && symbol->line > 0
          && g_strcmp0 (cg_profile_string (profile, symbol->file), self->file) == 0)
        {
          cg_vec_push (&self->anchors, (Anchor){ frame, symbol->line });
          add_holder (self, cg_profile_get_symbols (profile, frame)->function);
        }
}

static void
add_range (Finder *self, CgAddressRange range)
{
  for (gsize i = 0; i < self->ranges.len; i++)
    if (self->ranges.data[i].start == range.start)
      return;
  cg_vec_push (&self->ranges, range);
}

static void
find_ranges_by_address (Finder *self)
{
  const CgSymbolTable *symbols = cg_binary_get_symbols (self->binary, self->cancellable);
  CgMappingId mapping = self->anchors.data[0].frame->mapping;
  CgAddressRange range;
  guint64 address;

  for (gsize i = 0; i < self->anchors.len; i++)
    if (self->anchors.data[i].frame->mapping == mapping
        && cg_frame_address_link (self->binary, self->profile->mappings.data[mapping].addresses,
                                  self->anchors.data[i].frame->address, &address)
        && cg_symbol_table_find_range (symbols, address, &range))
      add_range (self, range);
}

/* Overloads and clones are all taken. Lines that are too many only weaken the evidence. */
static void
find_ranges_by_word (Finder *self, const char *word)
{
  const CgSymbolTable *symbols = cg_binary_get_symbols (self->binary, self->cancellable);
  CgAddressRanges candidates = { 0 };

  cg_symbol_table_search (symbols, word, &candidates);
  for (gsize i = 0; i < candidates.len && candidates.len <= PAGE_SIZE; i++)
    {
      const char *symbol = cg_symbol_table_lookup (symbols, candidates.data[i].start) ?: "";
      g_autofree char *name = cg_demangle (cg_text_of (symbol));
      g_autofree char *own_word = cg_source_word_of_function (name ?: symbol);

      if (g_strcmp0 (own_word, word) == 0)
        add_range (self, candidates.data[i]);
    }
  cg_vec_clear (&candidates);
}

/* Profilers spell a path in several ways, and one function hardly has code in two files of one
 * name. */
static gboolean
is_in_file (const Finder *self, const CgSourceFrame *frame)
{
  return frame->line > 0
         && g_strcmp0 (cg_path_get_base (frame->file), cg_path_get_base (self->file)) == 0;
}

static void
look_up (Finder *self, guint64 address)
{
  self->frames.len = 0;
  cg_binary_find_lines (self->binary, address, &self->frames);
}

static void
collect_lines (Finder *self)
{
  CgBuiltLines *built = &self->built;
  guint64 size = 0;

  for (gsize i = 0; i < self->ranges.len; i++)
    size += MIN (self->ranges.data[i].end - self->ranges.data[i].start, G_MAXUINT32);
  for (gsize i = 0; i < self->ranges.len && size <= MAX_CODE_SIZE; i++)
    for (guint64 address = self->ranges.data[i].start;
         address < self->ranges.data[i].end && !cg_is_cancelled_at (self->cancellable, address);
         address++)
      {
        look_up (self, address);
        for (const CgSourceFrame *frame = self->frames.data;
             frame != NULL && frame < self->frames.data + self->frames.len; frame++)
          {
            if (!is_in_file (self, frame))
              continue;
            if (built->lines.len == 0)
              built->has_checksum =
                  cg_binary_find_checksum (self->binary, address, frame->file, built->md5);
            cg_map_set (&built->lines, frame->line, TRUE);
          }
      }
}

/* Appends how far the line of an anchor has moved, for each place that the anchor can be at. */
static void
list_shifts (Finder *self, const Anchor *anchor, CgNumbers *shifts)
{
  for (const CgAddressRange *range = self->ranges.data;
       range != NULL && range < self->ranges.data + self->ranges.len; range++)
    for (guint64 address = range->start + (anchor->frame->address - range->start) % PAGE_SIZE;
         address < range->end; address += PAGE_SIZE)
      {
        look_up (self, address);
        for (gsize i = 0; i < self->frames.len; i++)
          if (is_in_file (self, &self->frames.data[i]))
            cg_vec_push (shifts, (gint64) self->frames.data[i].line - anchor->line);
      }
}

static gboolean
holds (const CgNumbers *numbers, gint64 number)
{
  for (gsize i = 0; i < numbers->len; i++)
    if (numbers->data[i] == number)
      return TRUE;
  return FALSE;
}

/* An edit that adds no code, such as a comment, moves lines and leaves addresses where they were.
 */
static void
compare_anchors (Finder *self)
{
  g_auto (CgNumbers) common = { 0 };

  list_shifts (self, &self->anchors.data[0], &common);
  for (gsize i = 1; i < self->anchors.len; i++)
    {
      g_auto (CgNumbers) shifts = { 0 };
      gsize n_kept = 0;

      list_shifts (self, &self->anchors.data[i], &shifts);
      for (gsize j = 0; j < common.len; j++)
        if (holds (&shifts, common.data[j]))
          common.data[n_kept++] = common.data[j];
      common.len = n_kept;
    }
  self->built.has_other_code = common.len == 0;
  self->built.has_same_code = holds (&common, 0) || common.len == 1;
  self->built.shift = common.len == 1 ? common.data[0] : 0;
}

CgBuiltLines
cg_built_lines_find (const CgProfileSet *profile_set, CgSide side, CgFunctionId function,
                     const char *file, const CgCodeSearch *search, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) holders = g_ptr_array_new_with_free_func (g_free);
  Finder self = { profile_set->profiles[side], file, cancellable, .holders = holders };

  collect_anchors (&self, profile_set->joined[side], function);
  if (self.anchors.len > 0)
    self.binary = cg_module_binary_open_recorded (self.profile, self.anchors.data[0].frame->mapping,
                                                  &search->binaries);
  self.built.is_profiled_build = self.binary != NULL;
  if (self.binary != NULL)
    find_ranges_by_address (&self);
  else if (holders->len > 0)
    self.binary = cg_module_binary_open_current (self.module, &search->binaries);

  if (self.binary != NULL)
    {
      for (guint i = 0; i < holders->len && !self.built.is_profiled_build; i++)
        find_ranges_by_word (&self, holders->pdata[i]);
      self.built.built_at = cg_file_time (&cg_binary_get_file (self.binary)->info);
      collect_lines (&self);
      if (!self.built.is_profiled_build && self.anchors.len > 0 && self.built.lines.len > 0)
        compare_anchors (&self);
      cg_binary_free (self.binary);
    }
  cg_vec_clear (&self.anchors);
  cg_vec_clear (&self.ranges);
  cg_vec_clear (&self.frames);
  return self.built;
}
