/* SPDX-License-Identifier: GPL-3.0-or-later */

/* DHAT's JSON, version 2. The table of frames comes last, so stacks are kept as indices into it
 * until the file has been read. */

#include "formats/common/cg-json-fields.h"
#include "formats/common/cg-valgrind-frame.h"

#define VERSION 2

enum
{
  ALLOCATIONS,
  ALLOCATED,
  PEAK,
  LEAKED,
  READ,
  WRITTEN,
  N_FIELDS,
};

/* "mb" is missing on purpose: it is each stack's own maximum, and those do not add up. */
static const struct
{
  const char *key;
  CgMetricRole role;
} fields[N_FIELDS] = {
  { "tbk", CG_ROLE_ALLOCATION_COUNT }, { "tb", CG_ROLE_ALLOCATED_BYTES },
  { "gb", CG_ROLE_PEAK_BYTES },        { "eb", CG_ROLE_LEAKED_BYTES },
  { "rb", CG_ROLE_READ_BYTES },        { "wb", CG_ROLE_WRITTEN_BYTES },
};

/* A "program point", which is a stack. */
typedef struct
{
  gint64 costs[N_FIELDS];
  double lifetimes;   /* their sum */
  gsize frames_start; /* innermost first */
  gsize frames_end;
} Point;

typedef struct
{
  CgReader *reader;
  CgJson json;
  CgStrings pool;
  CgStringId mode;
  gboolean has_lifetimes;
  gboolean has_accesses;
  CgStringId time_unit;
  double end_time;
  CG_VEC (Point) points;
  CgNumbers point_frames; /* indices into `texts` */
  CgIds texts;
  CgIds frames; /* for each of `texts`, once it is used */
} Dhat;

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  return cg_json_unless_trace_event (head, cg_json_sniff_key (head, "dhatFileVersion", NULL));
}

/* A sum of lifetimes in instructions can pass 63 bits. */
static double
read_time (CgJson *json)
{
  g_autofree char *text = NULL;
  CgText digits;

  if (!cg_json_read_number (json, &digits))
    return 0;
  text = g_strndup (digits.data, digits.length);
  return CLAMP (g_ascii_strtod (text, NULL), 0, 1e30);
}

static void
read_point (Dhat *self)
{
  CgJson *json = &self->json;
  Point point = { .frames_start = self->point_frames.len };
  CgText key;

  cg_json_enter_object (json);
  while (cg_json_next_key (json, &key))
    {
      guint i = 0;

      while (i < N_FIELDS && !cg_text_equal (key, fields[i].key))
        i++;
      if (cg_text_equal (key, "fs"))
        cg_json_append_ints (json, &self->point_frames);
      else if (cg_text_equal (key, "tl"))
        point.lifetimes = read_time (json);
      else if (i < N_FIELDS && cg_json_read_int (json, &point.costs[i]) && point.costs[i] < 0)
        cg_json_fail (json, _ ("an amount is negative"));
    }
  point.frames_end = self->point_frames.len;
  if (cg_json_is_ok (json))
    cg_vec_push (&self->points, point);
}

static void
read_keys (Dhat *self)
{
  CgBuilder *builder = self->reader->builder;
  CgJson *json = &self->json;
  gint64 version;
  CgText key;

  cg_json_enter_object (json);
  while (cg_json_next_key (json, &key))
    if (cg_text_equal (key, "dhatFileVersion"))
      {
        if (cg_json_read_int (json, &version) && version != VERSION)
          cg_json_fail (json,
                        _ ("this is version %lld of DHAT’s format, and Callgrove reads version %d"),
                        (long long) version, VERSION);
      }
    else if (cg_text_equal (key, "cmd"))
      cg_builder_set_command (builder, cg_json_intern (json, cg_builder_get_strings (builder)));
    else if (cg_text_equal (key, "mode"))
      self->mode = cg_json_intern (json, &self->pool);
    else if (cg_text_equal (key, "bklt"))
      cg_json_read_boolean (json, &self->has_lifetimes);
    else if (cg_text_equal (key, "bkacc"))
      cg_json_read_boolean (json, &self->has_accesses);
    else if (cg_text_equal (key, "tu"))
      self->time_unit = cg_json_intern (json, &self->pool);
    else if (cg_text_equal (key, "te"))
      self->end_time = read_time (json);
    else if (cg_text_equal (key, "ftbl"))
      cg_json_append_strings (json, &self->pool, &self->texts);
    else if (cg_text_equal (key, "pps") && cg_json_enter_array (json))
      while (cg_json_next_item (json))
        read_point (self);
}

static const char *
get_mode (const Dhat *self)
{
  return self->mode != CG_NO_STRING ? cg_strings_get (&self->pool, self->mode) : "";
}

/* Adds the metrics in the order of `fields`. The modes without lifetimes count copies or events
 * instead of blocks. */
static void
add_metrics (Dhat *self)
{
  CgBuilder *builder = self->reader->builder;
  const char *mode = get_mode (self);
  CgMetric metrics[N_FIELDS];

  for (guint i = 0; i < N_FIELDS; i++)
    metrics[i] = cg_metric_get_standard (fields[i].role);
  if (g_str_equal (mode, "copy"))
    {
      metrics[ALLOCATIONS].title = _ ("Copies");
      metrics[ALLOCATIONS].description = _ ("How often memory was copied.");
      metrics[ALLOCATED].title = _ ("Copied");
      metrics[ALLOCATED].description = _ ("All bytes that were copied.");
    }
  else if (g_str_has_suffix (mode, "ad-hoc"))
    {
      metrics[ALLOCATIONS].title = _ ("Events");
      metrics[ALLOCATIONS].description = _ ("How often the program reported an event.");
      metrics[ALLOCATED].title = _ ("Weight");
      metrics[ALLOCATED].description =
          _ ("The sum of the weights that the program gave its events.");
      metrics[ALLOCATED].unit = CG_UNIT_COUNT;
    }

  for (guint i = 0; i < (!self->has_lifetimes ? PEAK : self->has_accesses ? N_FIELDS : READ); i++)
    cg_builder_metric (builder, &metrics[i]);
  cg_builder_set_default_metric (builder, self->has_lifetimes ? PEAK : ALLOCATED);
}

/* Past the end of a table that was cut off, frames have no name. */
static CgValgrindFrame
parse_frame (const Dhat *self, guint64 index)
{
  CgStringId id = index < self->texts.len ? self->texts.data[index] : CG_NO_STRING;

  return cg_valgrind_frame_parse (
      cg_text_of (id != CG_NO_STRING ? cg_strings_get (&self->pool, id) : ""));
}

static CgFrameId
get_frame (Dhat *self, guint64 index)
{
  CgFrameId *known = &self->frames.data[MIN (index, self->texts.len)];

  if (*known == CG_NONE)
    {
      CgValgrindFrame frame = parse_frame (self, index);

      *known = cg_valgrind_frame_add (&frame, self->reader);
    }
  return *known;
}

static gboolean
base_has_prefix (CgText path, const char *prefix)
{
  const char *slash = memrchr (path.data, '/', path.length);

  return cg_text_has_prefix (
      slash != NULL ? cg_text_between (slash + 1, path.data + path.length) : path, prefix);
}

/* Containers such as alloc::raw_vec do not count as the allocator. They are its callers, and stay
 * in the stack. */
static gboolean
is_rust_allocator (CgText name)
{
  static const char *const prefixes[] = {
    "dhat::", "<dhat::", "alloc::alloc::", "<alloc::alloc::Global ", "__rust_", "__rustc::", "__rg_"
  };

  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (cg_text_has_prefix (name, prefixes[i]))
      return TRUE;
  return FALSE;
}

/* Returns a flag for each frame text, set if the frame belongs to the profiler or the allocator.
 * Those are Valgrind's replacements for malloc, new and memcpy. In a file from Rust's dhat crate,
 * they are also the crate itself and Rust's allocator. */
static guint8 *
mark_replacements (const Dhat *self)
{
  guint8 *marks = g_new0 (guint8, self->texts.len + 1);
  gboolean is_rust = g_str_has_prefix (get_mode (self), "rust-");

  for (gsize i = 0; i < self->texts.len && !g_cancellable_is_cancelled (self->reader->cancellable);
       i++)
    {
      CgValgrindFrame frame = parse_frame (self, i);

      marks[i] = base_has_prefix (frame.module, "vgpreload_")
                 || base_has_prefix (frame.file, "vg_replace_")
                 || (is_rust && is_rust_allocator (frame.name));
    }
  return marks;
}

/* Valgrind counts instructions, and Rust's dhat crate microseconds. Returns what a lifetime is to
 * be multiplied by, which is 0 if the file has none that can be used. */
static double
set_lifetime_clock (Dhat *self)
{
  const char *unit = cg_strings_get (&self->pool, self->time_unit);
  double factor = g_strcmp0 (unit, "µs") == 0 ? 1000 : 1;

  if (!self->has_lifetimes || (factor == 1 && g_strcmp0 (unit, "instrs") != 0))
    return 0;
  cg_builder_set_lifetime_clock (self->reader->builder,
                                 factor == 1 ? CG_UNIT_COUNT : CG_UNIT_NANOSECONDS,
                                 factor * self->end_time);
  return factor;
}

static gboolean
charge_points (Dhat *self, GError **error)
{
  CgBuilder *builder = self->reader->builder;
  CgTrackId track = cg_builder_only_track (builder);
  g_autofree guint8 *is_replacement = mark_replacements (self);
  const guint64 *indices = (const guint64 *) self->point_frames.data;
  double lifetime_factor = set_lifetime_clock (self);

  cg_vec_extend (&self->frames, self->texts.len + 1, 0xff);
  for (gsize n = 0; n < self->points.len && !g_cancellable_is_cancelled (self->reader->cancellable);
       n++)
    {
      const Point *point = &self->points.data[n];
      gsize first = point->frames_start;
      CgSiteId site = CG_NONE;
      gboolean has_cost = FALSE;

      for (gsize i = first; i < point->frames_end; i++)
        if (indices[i] >= self->texts.len && !cg_json_is_cut (&self->json))
          return cg_fail (error, CG_ERROR_FAILED, _ ("stack %llu: there is no frame %lld"),
                          (unsigned long long) n + 1, (long long) indices[i]);
      for (guint i = 0; i < builder->profile->metrics.len; i++)
        has_cost |= point->costs[i] != 0;
      if (!has_cost)
        continue;

      while (first < point->frames_end && is_replacement[MIN (indices[first], self->texts.len)])
        first++;
      for (gsize i = point->frames_end;
           i-- > first && !g_cancellable_is_cancelled (self->reader->cancellable);)
        site = cg_builder_site (builder, site, get_frame (self, indices[i]));
      if (site == CG_NONE)
        site = cg_builder_site (builder, CG_NONE, get_frame (self, self->texts.len));
      for (guint i = 0; i < builder->profile->metrics.len; i++)
        cg_builder_add_cost (builder, cg_builder_stack (builder, site, track), i, point->costs[i]);
      if (lifetime_factor > 0)
        cg_builder_add_lifetimes (builder, cg_builder_stack (builder, site, track),
                                  lifetime_factor * point->lifetimes);
    }
  return TRUE;
}

static void
dhat_clear (Dhat *self)
{
  cg_json_clear (&self->json);
  cg_strings_clear (&self->pool);
  cg_vec_clear (&self->points);
  cg_vec_clear (&self->point_frames);
  cg_vec_clear (&self->texts);
  cg_vec_clear (&self->frames);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Dhat, dhat_clear)

static gboolean
read_dhat (CgReader *reader, GError **error)
{
  g_auto (Dhat) self = { .reader = reader,
                         .json = cg_json_begin (reader->input),
                         .has_lifetimes = TRUE };

  cg_strings_init (&self.pool);
  read_keys (&self);
  if (!cg_json_finish_profile (&self.json, reader, self.points.len > 0 && self.texts.len > 0,
                               error))
    return FALSE;
  add_metrics (&self);
  return charge_points (&self, error);
}

static const CgRecipe recipes[] = {
  { 50, N_ ("Every allocation, with DHAT"), "valgrind --tool=dhat ./program" },
  { 0 },
};

const CgFormat cg_dhat_format = {
  .name = "dhat",
  .title = N_ ("DHAT"),
  .sniff = sniff,
  .read = read_dhat,
  .recipes = recipes,
};
