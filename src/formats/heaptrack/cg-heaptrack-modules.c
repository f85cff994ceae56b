/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/containers/cg-bisect.h"
#include "formats/common/cg-frame-naming.h"
#include "formats/common/cg-reader-names.h"
#include "formats/heaptrack/cg-heaptrack-private.h"

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 base; /* An address less this is the one that the linker gave. */
  CgMappingId mapping;
} Segment;

/* A path with the sizes of its segments, which is all that tells one build from another. */
typedef struct
{
  guint64 layout;
  guint64 path; /* a CgStringId, made wide so that the key has no padding */
} Build;

struct _CgHeaptrackModules
{
  CgStringId program;
  CG_VEC (Segment) segments; /* of the modules that are loaded now */
  gboolean is_sorted;
  CG_VEC (Build) builds; /* by mapping */
  CgIndex build_index;
  CgMap frames; /* by their address in the process, until the modules change */
};

static CgHeaptrackModules *
get_modules (CgHeaptrack *self)
{
  if (self->modules == NULL)
    self->modules = g_new0 (CgHeaptrackModules, 1);
  return self->modules;
}

void
cg_heaptrack_read_program (CgHeaptrack *self, CgText fields)
{
  CgHeaptrackModules *modules = get_modules (self);
  CgText path;

  if (cg_heaptrack_get_text (self, fields, &path))
    modules->program = cg_builder_string (self->builder, path.data, path.length);
  else
    cg_heaptrack_skip_malformed (self);
}

/* Before version 3 a name has no length, and ends at the next space. */
static gboolean
take_name (const CgHeaptrack *self, const char **at, const char *end, CgText *name)
{
  guint64 length = 0;

  if ((self->version >= 3 && !cg_heaptrack_field (at, &length)) || *at == end || **at != ' ')
    return FALSE;
  ++*at;
  while (self->version < 3 && *at + length < end && (*at)[length] != ' ')
    length++;
  if (length > (guint64) (end - *at))
    return FALSE;
  *name = (CgText){ *at, length };
  *at += length;
  return TRUE;
}

/* A record is the name and the base, and then the address and size of each segment. The name "-"
 * unloads all modules, and "x" is the program. */
void
cg_heaptrack_read_module (CgHeaptrack *self, CgText fields)
{
  CgHeaptrackModules *modules = get_modules (self);
  const char *at = fields.data;
  gsize first = modules->segments.len;
  guint64 base = 0, address, size;
  Build build = { 0 };
  CgMappingId mapping;
  CgText name;

  if (!take_name (self, &at, fields.data + fields.length, &name)
      || (!cg_text_equal (name, "-") && !cg_heaptrack_field (&at, &base)))
    {
      cg_heaptrack_skip_malformed (self);
      return;
    }
  cg_map_clear (&modules->frames);
  if (cg_text_equal (name, "-"))
    {
      modules->segments.len = 0;
      return;
    }
  build.path = cg_text_equal (name, "x")
                   ? modules->program
                   : cg_builder_string (self->builder, name.data, name.length);
  while (cg_heaptrack_field (&at, &address) && cg_heaptrack_field (&at, &size))
    {
      build.layout = cg_binary_layout_add (build.layout, address, size);
      cg_vec_push (&modules->segments, (Segment){ base + address, base + address + size, base });
    }
  mapping = cg_index_intern_record (&modules->build_index, &modules->builds, &build, sizeof build);
  if (mapping == self->builder->profile->mappings.len)
    cg_builder_append_mapping (self->builder,
                               &(CgMapping){ build.path, .addresses = CG_ADDRESSES_AS_LINKED });
  for (gsize i = first; i < modules->segments.len; i++)
    modules->segments.data[i].mapping = mapping;
  modules->is_sorted = FALSE;
}

static int
compare_segments (const void *a, const void *b)
{
  return CG_COMPARE (((const Segment *) a)->start, ((const Segment *) b)->start);
}

static const Segment *
find_segment (CgHeaptrackModules *modules, guint64 address)
{
  Segment *segments = modules->segments.data;
  gsize n_before;

  if (!modules->is_sorted && modules->segments.len > 0)
    qsort (segments, modules->segments.len, sizeof *segments, compare_segments);
  modules->is_sorted = TRUE;
  n_before = cg_bisect (i, 0, modules->segments.len, segments[i].start <= address);
  return n_before > 0 && address < segments[n_before - 1].end ? &segments[n_before - 1] : NULL;
}

/* An address belongs to the module that is loaded now, since another can take its place later. */
static CgFrameId
make_frame (CgHeaptrack *self, guint64 address)
{
  const Segment *segment = find_segment (self->modules, address);
  const CgProfile *profile = self->builder->profile;
  CgFrameId frame;

  if (segment == NULL)
    return 0;
  frame = cg_builder_address_frame (self->builder, segment->mapping, address - segment->base);
  if (profile->frames.data[frame].n_symbols == 0)
    cg_builder_set_symbols (self->builder, frame,
                            &(CgSymbol){ cg_reader_unresolved_function (
                                self->reader, profile->mappings.data[segment->mapping].path) },
                            1);
  return frame;
}

CgFrameId
cg_heaptrack_get_raw_frame (CgHeaptrack *self, guint64 address)
{
  CgFrameId frame = cg_map_get (&self->modules->frames, address);

  return frame != CG_NONE
             ? frame
             : cg_map_intern (&self->modules->frames, address, make_frame (self, address));
}

/* A pipe has no date, and is read as it is recorded. */
static void
describe_binary (gpointer data, CgMappingId mapping, CgRecordedBinary *recorded)
{
  const CgHeaptrack *self = data;

  recorded->recorded_at = (self->reader->stamp.modified_at ?: g_get_real_time ()) / G_USEC_PER_SEC;
  recorded->layout = self->modules->builds.data[mapping].layout;
}

void
cg_heaptrack_name_raw_frames (CgHeaptrack *self)
{
  const CgProfile *profile = self->builder->profile;

  cg_name_frames (self->reader, &(CgFrameNaming){ TRUE, describe_binary, .data = self });
  for (CgFrameId frame = 0; frame < profile->frames.len; frame++)
    {
      gboolean has_flags = FALSE;

      self->chain.len = 0;
      CG_FOR_EACH_SYMBOL (symbol, profile, &profile->frames.data[frame])
        {
          CgSymbol flagged = *symbol;

          flagged.flags = cg_heaptrack_get_symbol_flags (self, symbol->function);
          has_flags |= flagged.flags != 0;
          cg_vec_push (&self->chain, flagged);
        }
      if (has_flags)
        cg_builder_set_symbols (self->builder, frame, self->chain.data, self->chain.len);
    }
}

CgHeaptrackModules *
cg_heaptrack_modules_copy (const CgHeaptrackModules *self)
{
  CgHeaptrackModules *copy = g_memdup2 (self, sizeof *self);

  cg_vec_unshare (&copy->segments);
  cg_vec_unshare (&copy->builds);
  cg_index_unshare (&copy->build_index);
  cg_map_unshare (&copy->frames);
  return copy;
}

void
cg_heaptrack_modules_free (CgHeaptrackModules *modules)
{
  cg_vec_clear (&modules->segments);
  cg_vec_clear (&modules->builds);
  cg_index_clear (&modules->build_index);
  cg_map_clear (&modules->frames);
  g_free (modules);
}
