/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Firefox Profiler's processed JSON, which samply writes: follows each sample through the
 * tables. Only rows that some sample reaches become sites and frames. */

#include "formats/common/cg-frame-naming.h"
#include "formats/common/cg-json-fields.h"
#include "formats/common/cg-reader-names.h"
#include "formats/common/cg-sampled.h"
#include "formats/firefox/cg-firefox-symbols.h"

#define OLDEST_VERSION 41
#define NEWEST_VERSION 70
#define ONE_MILLISECOND 1000000

/* What has been made of the rows of the stack and frame tables; CG_NONE where nothing has. */
typedef struct
{
  CgIds sites;
  CgIds frames;
} Rows;

/* What the weights of one thread's samples stand for. */
typedef struct
{
  guint metric;            /* CG_NONE if the weights are of no use */
  const CgNumbers *values; /* empty if all are `fallback` */
  gint64 fallback;
} Weights;

typedef struct
{
  CgReader *reader;
  CgBuilder *builder;
  CgFirefoxFile file;
  CgFirefoxSymbols *symbols;
  CgIds strings; /* the profile's id for each one of the file's pool */
  CgIds chain;
  CgMap functions;
  Rows shared_rows;
  Rows thread_rows;
  const CgFirefoxTables *thread;
  guint count_metric;
  const char *short_table; /* the first in which an index led nowhere */
  gint64 missing_row;
} Firefox;

/* A raw Gecko profile is taken too, so that it gets a message of its own. */
static CgSniff
sniff (CgText head, gboolean is_whole)
{
  CgSniff answer = cg_json_sniff_key (head, "meta", "preprocessedProfileVersion");

  if (answer != CG_SNIFF_YES && cg_json_sniff_key (head, "meta", "interval") == CG_SNIFF_YES)
    answer = cg_json_sniff_key (head, "threads", NULL);
  return cg_json_unless_trace_event (head, answer);
}

/* Over the versions, one table after another has moved from the threads to "shared". */
static gboolean
is_shared (const Firefox *self, CgFirefoxColumn column)
{
  return self->file.shared.columns[column].len > 0;
}

static const CgNumbers *
get_column (const Firefox *self, CgFirefoxColumn column)
{
  return is_shared (self, column) ? &self->file.shared.columns[column]
                                  : &self->thread->columns[column];
}

/* A cell that may be absent or null. Those are -1, which is the format's other word for none. */
static gint64
get_cell (const Firefox *self, CgFirefoxColumn column, gint64 row)
{
  const CgNumbers *values = get_column (self, column);

  return (guint64) row < values->len ? MAX (values->data[row], -1) : -1;
}

/* Notes the first index that leads nowhere, which ends the load after the current sample. */
static gboolean
check_row (Firefox *self, const char *table, gint64 row, gsize n_rows)
{
  if ((guint64) row >= n_rows && self->short_table == NULL)
    {
      self->short_table = table;
      self->missing_row = row;
    }
  return (guint64) row < n_rows;
}

static gboolean
has_row (Firefox *self, const char *table, CgFirefoxColumn column, gint64 row)
{
  return check_row (self, table, row, get_column (self, column)->len);
}

static CgStringId
copy_string (Firefox *self, CgStringId id)
{
  if (self->strings.data[id] == CG_NONE)
    {
      CgText text = cg_strings_get_original (&self->file.pool, id);

      self->strings.data[id] = cg_builder_string (self->builder, text.data, text.length);
    }
  return self->strings.data[id];
}

/* An id in the file's pool. */
static CgStringId
get_string (Firefox *self, gint64 index)
{
  return index >= 0 && has_row (self, "stringArray", CG_FIREFOX_STRING, index)
             ? get_cell (self, CG_FIREFOX_STRING, index)
             : CG_NO_STRING;
}

/* An index into the libraries, or -1. */
static gint64
find_lib (Firefox *self, gint64 frame, gint64 func)
{
  gint64 lib = get_cell (self, CG_FIREFOX_FRAME_LIB, frame);
  const CgFirefoxTables *owner = self->thread->n_libs > 0 ? self->thread : &self->file.shared;

  if (lib < 0)
    lib = get_cell (self, CG_FIREFOX_RESOURCE_LIB, get_cell (self, CG_FIREFOX_FUNC_RESOURCE, func));
  return lib >= 0 && check_row (self, "libs", lib, owner->n_libs) ? (gint64) owner->first_lib + lib
                                                                  : -1;
}

static CgStringId
find_file (Firefox *self, gint64 func)
{
  gint64 source = get_cell (self, CG_FIREFOX_FUNC_SOURCE, func);
  gint64 name = source >= 0 && has_row (self, "sources", CG_FIREFOX_SOURCE_FILE_NAME, source)
                    ? get_cell (self, CG_FIREFOX_SOURCE_FILE_NAME, source)
                    : get_cell (self, CG_FIREFOX_FUNC_FILE_NAME, func);

  return copy_string (self, get_string (self, name));
}

static gboolean
is_bare_address (const char *name)
{
  return name != NULL && g_str_has_prefix (name, "0x") && name[2] != '\0'
         && name[2 + strspn (name + 2, "0123456789abcdefABCDEF")] == '\0';
}

static CgStringId
find_name (Firefox *self, gint64 frame, gint64 func, gint64 lib)
{
  CgStringId name = get_string (self, get_cell (self, CG_FIREFOX_FUNC_NAME, func));
  gint64 address = get_cell (self, CG_FIREFOX_FRAME_ADDRESS, frame);

  if (!is_bare_address (cg_strings_get (&self->file.pool, name)))
    return copy_string (self, name);

  if (lib >= 0 && address >= 0)
    {
      const char *found;

      if (self->symbols == NULL)
        self->symbols = cg_firefox_symbols_new (self->reader, &self->file);
      found = cg_firefox_symbols_lookup (self->symbols, lib, address);
      if (found != NULL)
        return cg_builder_string (self->builder, found, -1);
    }
  return copy_string (self, name);
}

static CgMappingId
add_mapping (Firefox *self, const CgFirefoxLib *lib)
{
  return cg_builder_mapping (
      self->builder, &(CgMapping){ copy_string (self, lib->path), copy_string (self, lib->code_id),
                                   copy_string (self, lib->architecture), CG_ADDRESSES_FROM_BASE });
}

static CgFrameId
add_frame (Firefox *self, gint64 frame)
{
  gint64 address = get_cell (self, CG_FIREFOX_FRAME_ADDRESS, frame);
  gint64 func = get_cell (self, CG_FIREFOX_FRAME_FUNC, frame);
  gint64 lib = find_lib (self, frame, func);
  CgStringId module = lib >= 0 ? copy_string (self, self->file.libs.data[lib].path) : CG_NO_STRING;
  CgStringId name = has_row (self, "funcTable", CG_FIREFOX_FUNC_NAME, func)
                        ? find_name (self, frame, func, lib)
                        : CG_NO_STRING;
  CgSymbol symbol = {
    .file = find_file (self, func),
    .line = cg_sampled_line (get_cell (self, CG_FIREFOX_FRAME_LINE, frame)),
    .flags = get_cell (self, CG_FIREFOX_FRAME_INLINE_DEPTH, frame) > 0 ? CG_SYMBOL_INLINED : 0,
  };

  if (get_cell (self, CG_FIREFOX_FUNC_IS_SCRIPT, func) > 0 && name != CG_NO_STRING)
    symbol.function = cg_sampled_script_function (self->reader, name, symbol.file,
                                                  get_cell (self, CG_FIREFOX_FUNC_LINE, func),
                                                  get_cell (self, CG_FIREFOX_FUNC_COLUMN, func));
  else
    symbol.function =
        cg_sampled_function (self->reader, &self->functions, name, module, symbol.file);
  cg_reader_flag_stand_in (self->reader, symbol.function);
  if (lib < 0 || address < 0)
    return cg_builder_symbol_frame (self->builder, &symbol);
  return cg_builder_located_frame (self->builder, add_mapping (self, &self->file.libs.data[lib]),
                                   address, &symbol);
}

static gboolean
has_bare_addresses (const CgProfile *profile)
{
  for (CgFrameId id = 0; id < profile->frames.len; id++)
    if (profile->functions
            .data[cg_profile_get_symbols (profile, &profile->frames.data[id])->function]
            .flags
        & CG_FUNCTION_BARE_ADDRESS)
      return TRUE;
  return FALSE;
}

static Rows *
get_rows (Firefox *self, CgFirefoxColumn column)
{
  return is_shared (self, column) ? &self->shared_rows : &self->thread_rows;
}

static CgFrameId
get_frame (Firefox *self, gint64 frame)
{
  CgIds *frames = &get_rows (self, CG_FIREFOX_FRAME_FUNC)->frames;

  if (!has_row (self, "frameTable", CG_FIREFOX_FRAME_FUNC, frame))
    return CG_NONE;
  cg_vec_extend (frames, frame + 1, 0xff);
  if (frames->data[frame] == CG_NONE)
    frames->data[frame] = add_frame (self, frame);
  return frames->data[frame];
}

/* The caller's row, or -1. It must come first, which rules out loops. */
static gint64
find_prefix (Firefox *self, gint64 row)
{
  gint64 offset = get_cell (self, CG_FIREFOX_STACK_PREFIX_OFFSET, row);
  gint64 prefix = offset > 0 ? row - offset : get_cell (self, CG_FIREFOX_STACK_PREFIX, row);

  if (offset == 0 || (offset < 0 && !has_row (self, "stackTable", CG_FIREFOX_STACK_PREFIX, row)))
    return -1;
  return (prefix >= 0 || offset > 0) && check_row (self, "stackTable", prefix, row) ? prefix : -1;
}

static CgSiteId
get_site (Firefox *self, gint64 row)
{
  CgIds *sites = &get_rows (self, CG_FIREFOX_STACK_FRAME)->sites;
  CgSiteId site;

  if (!has_row (self, "stackTable", CG_FIREFOX_STACK_FRAME, row))
    return CG_NONE;
  cg_vec_extend (sites, row + 1, 0xff);
  for (; row >= 0 && sites->data[row] == CG_NONE; row = find_prefix (self, row))
    cg_vec_push (&self->chain, row);

  site = row >= 0 ? sites->data[row] : CG_NONE;
  while (self->chain.len > 0 && !g_cancellable_is_cancelled (self->reader->cancellable))
    {
      row = self->chain.data[--self->chain.len];
      site = cg_builder_append_site (
          self->builder, site, get_frame (self, get_cell (self, CG_FIREFOX_STACK_FRAME, row)));
      sites->data[row] = site;
    }
  return site;
}

static CgTrackId
add_track (Firefox *self, gsize index)
{
  const CgFirefoxTables *thread = self->thread;
  CgTrack track = {
    .process = copy_string (self, thread->pid),
    .thread = thread->tid != CG_NO_STRING ? copy_string (self, thread->tid)
                                          : cg_sampled_id (self->reader, index + 1),
    .process_name = copy_string (self, thread->process_name),
    .name = copy_string (self, thread->name),
  };

  return cg_builder_track (self->builder, &track);
}

/* Weights of another type than "samples" make a metric of their own, which is the default. */
static Weights
find_weights (Firefox *self)
{
  const CgFirefoxTables *thread = self->thread;
  const char *type = cg_strings_get (&self->file.pool, thread->weight_type) ?: "samples";
  Weights weights = { self->count_metric, &thread->columns[CG_FIREFOX_SAMPLE_WEIGHT], 1 };

  if (g_str_equal (type, "tracing-ms"))
    weights = (Weights){ cg_builder_standard_metric (self->builder, CG_ROLE_DURATION),
                         &thread->columns[CG_FIREFOX_SAMPLE_DURATION], ONE_MILLISECOND };
  else if (g_str_equal (type, "bytes"))
    weights.metric = cg_reader_bytes_metric (self->reader);
  else if (!g_str_equal (type, "samples"))
    {
      cg_reader_warn (self->reader,
                      _ ("the samples are weighed in “%s”, and were counted once each instead"),
                      type);
      weights.metric = CG_NONE;
    }
  else if (thread->has_fractional_weights)
    cg_reader_warn (self->reader, _ ("some samples have a fractional weight, which was rounded"));

  if (weights.metric != CG_NONE && self->builder->profile->default_metric == self->count_metric)
    cg_builder_set_default_metric (self->builder, weights.metric);
  return weights;
}

/* @time is NULL if the samples have none. */
static void
add_sample (Firefox *self, CgStackId stack, const gint64 *time, const Weights *weights, gsize row)
{
  CgBuilder *builder = self->builder;
  void (*add_cost) (CgBuilder *, guint32, guint, gint64) =
      time != NULL ? cg_builder_add_sample_cost : cg_builder_add_cost;
  guint32 bearer = time != NULL ? cg_builder_append_sample (builder, stack, *time) : stack;
  gint64 weight = weights->values->len > 0 ? weights->values->data[row] : weights->fallback;

  if (weights->metric != self->count_metric)
    add_cost (builder, bearer, self->count_metric, 1);
  if (weights->metric != CG_NONE)
    {
      cg_builder_note_overflow (builder, weight == G_MAXINT64);
      add_cost (builder, bearer, weights->metric, weight);
    }
}

static gboolean
add_samples (Firefox *self, gsize index, GError **error)
{
  CgBuilder *builder = self->builder;
  const CgNumbers *columns = self->thread->columns;
  const CgNumbers *stacks = &columns[CG_FIREFOX_SAMPLE_STACK];
  gboolean has_deltas = columns[CG_FIREFOX_SAMPLE_TIME].len == 0;
  const CgNumbers *times =
      &columns[has_deltas ? CG_FIREFOX_SAMPLE_TIME_DELTA : CG_FIREFOX_SAMPLE_TIME];
  Weights weights = find_weights (self);
  CgTrackId track = add_track (self, index);
  unsigned long long number = index + 1;
  gint64 clock = 0;

  if ((times->len > 0 && times->len != stacks->len)
      || (weights.values->len > 0 && weights.values->len != stacks->len))
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("thread %llu: the columns of its samples differ in length"), number);

  for (gsize i = 0; i < stacks->len; i++)
    {
      CgSiteId site;

      if (times->len > 0 && times->data[i] != CG_FIREFOX_NULL)
        cg_builder_note_overflow (
            builder, __builtin_add_overflow (has_deltas ? clock : 0, times->data[i], &clock));
      if (stacks->data[i] == CG_FIREFOX_NULL)
        continue;

      site = get_site (self, stacks->data[i]);
      if (g_cancellable_set_error_if_cancelled (self->reader->cancellable, error))
        return FALSE;
      if (self->short_table != NULL)
        return cg_fail (error, CG_ERROR_FAILED,
                        _ ("thread %llu, sample %llu: %lld is not a valid index into “%s”"), number,
                        (unsigned long long) i + 1, (long long) self->missing_row,
                        self->short_table);

      add_sample (self, cg_builder_stack (builder, site, track), times->len > 0 ? &clock : NULL,
                  &weights, i);
    }
  return TRUE;
}

/* samply's --per-cpu-threads writes each sample twice more, in a process of its own making. */
static gboolean
is_copy_by_cpu (const Firefox *self)
{
  return g_strcmp0 (cg_strings_get (&self->file.pool, self->thread->process_name), "CPU") == 0
         && g_strcmp0 (cg_strings_get (&self->file.pool, self->thread->pid), "0") == 0;
}

static gboolean
refuse_raw_profile (GError **error)
{
  return cg_fail (error, CG_ERROR_FAILED,
                  _ ("this is a raw Gecko profile; open it in the Firefox Profiler, save it from "
                     "there and open the result"));
}

/* Whether the head shows all of "meta", and no version of the processed format in it. The other
 * keys of a raw profile can hold anything, so this is asked before they are read. */
static gboolean
is_raw_profile (const CgInput *input)
{
  g_auto (CgJson) json = cg_json_begin_head (cg_text_between (input->pos, input->end));

  return cg_json_enter_object (&json) && cg_json_find_key (&json, "meta")
         && cg_json_enter_object (&json) && !cg_json_find_key (&json, "preprocessedProfileVersion")
         && cg_json_is_ok (&json);
}

static gboolean
add_threads (Firefox *self, GError **error)
{
  const CgFirefoxFile *file = &self->file;

  if (file->version == CG_FIREFOX_NULL)
    return refuse_raw_profile (error);
  if (file->version < OLDEST_VERSION || file->version > NEWEST_VERSION)
    cg_reader_warn (self->reader,
                    _ ("this is version %lld of the Firefox Profiler’s format, and Callgrove knows "
                       "only %d to %d, so it may be misread"),
                    (long long) file->version, OLDEST_VERSION, NEWEST_VERSION);

  cg_vec_extend (&self->strings, file->pool.texts.len, 0xff);
  cg_builder_set_command (self->builder, copy_string (self, file->arguments));
  cg_builder_note_date (self->builder, file->started_at, TRUE);
  cg_builder_add_fact (self->builder, _ ("Program"), cg_strings_get (&file->pool, file->product));
  for (gsize i = 0; i < file->threads.len; i++)
    {
      self->thread = &file->threads.data[i];
      self->thread_rows.sites.len = self->thread_rows.frames.len = 0;
      if (self->thread->columns[CG_FIREFOX_SAMPLE_STACK].len > 0 && !is_copy_by_cpu (self)
          && !add_samples (self, i, error))
        return FALSE;
    }

  cg_name_frames (self->reader, &(CgFrameNaming){ .finds_lines = TRUE });
  if (has_bare_addresses (self->builder->profile))
    cg_reader_warn (self->reader,
                    _ ("some functions are known only by their address; open the profile where it "
                       "was recorded, or record it with samply’s “--unstable-presymbolicate”"));
  return TRUE;
}

static void
firefox_clear (Firefox *self)
{
  g_clear_pointer (&self->symbols, cg_firefox_symbols_free);
  cg_firefox_file_clear (&self->file);
  cg_vec_clear (&self->strings);
  cg_vec_clear (&self->chain);
  cg_map_clear (&self->functions);
  cg_vec_clear (&self->shared_rows.sites);
  cg_vec_clear (&self->shared_rows.frames);
  cg_vec_clear (&self->thread_rows.sites);
  cg_vec_clear (&self->thread_rows.frames);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Firefox, firefox_clear)

static gboolean
read_firefox (CgReader *reader, GError **error)
{
  g_auto (CgJson) json = cg_json_begin (reader->input);
  g_auto (Firefox) self = {
    .reader = reader,
    .builder = reader->builder,
    .count_metric = cg_builder_standard_metric (reader->builder, CG_ROLE_SAMPLE_COUNT),
  };

  if (is_raw_profile (reader->input))
    return refuse_raw_profile (error);
  cg_firefox_file_read (&self.file, &json);
  if (!cg_json_is_cut (&json))
    return cg_json_finish (&json, error) && add_threads (&self, error);

  /* The threads that are whole can be shown, unless the tables that they need were cut off. */
  return cg_json_finish_profile (&json, reader,
                                 self.file.threads.len > 0 && add_threads (&self, NULL), error);
}

static const CgRecipe recipes[] = {
  { 110, N_ ("Any program, with samply"), "samply record --save-only ./program" },
  { 0 },
};

const CgFormat cg_firefox_format = {
  .name = "firefox",
  .title = N_ ("Firefox Profiler"),
  .sniff = sniff,
  .read = read_firefox,
  .recipes = recipes,
};
