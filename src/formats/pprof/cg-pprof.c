/* SPDX-License-Identifier: GPL-3.0-or-later */

/* pprof's profile.proto: telling it from other files, the loop over its records, and the costs. */

#include "base/protobuf/cg-wire-stream.h"
#include "formats/common/cg-format.h"
#include "formats/common/cg-sampled.h"
#include "formats/pprof/cg-pprof-private.h"

/* Where the sample types come last, this many sound records are proof enough. */
#define CONVINCING_RECORDS 1000

void
cg_pprof_fail (CgPprof *self, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  if (self->error == NULL)
    self->error = g_error_new_valist (CG_ERROR, CG_ERROR_FAILED, format, args);
  va_end (args);
}

CgStringId
cg_pprof_string (CgPprof *self, guint64 index)
{
  if (index < self->strings.len)
    return self->strings.data[index];
  cg_pprof_fail (self, _ ("string %llu is used, but the string table has no such entry"),
                 (unsigned long long) index);
  return CG_NO_STRING;
}

const char *
cg_pprof_text (CgPprof *self, guint64 index)
{
  CgStringId id = cg_pprof_string (self, index);

  return id != CG_NO_STRING ? cg_profile_string (self->builder->profile, id) : "";
}

/* The formats that came before profile.proto. Some of them would pass for folded stacks. */
static gboolean
is_legacy (CgText head)
{
  static const char *const starts[] = { "heap profile: ",
                                        "goroutine profile: total ",
                                        "threadcreate profile: total ",
                                        "--- contention",
                                        "--- mutex:",
                                        "--- heapz ",
                                        "--- threadz " };

  for (guint i = 0; i < G_N_ELEMENTS (starts); i++)
    if (cg_text_has_prefix (cg_text_strip (head), starts[i]))
      return memchr (head.data, '\n', head.length) != NULL;
  return FALSE;
}

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  gboolean is_damaged = FALSE, has_type = FALSE, has_strings = FALSE;
  CgWire field = cg_wire_open (head, &is_damaged);
  CgWireStatus status;
  guint n_records = 0;

  if (is_legacy (head))
    return CG_SNIFF_YES;

  while ((status = cg_wire_try_next (&field)) == CG_WIRE_WHOLE)
    {
      guint64 number = field.key >> 3;
      CgPprofValueType type;

      if (number > CG_PPROF_STRING)
        continue;
      if (field.key != CG_WIRE_BYTES (number)
          || (number == CG_PPROF_STRING ? !has_strings && field.number > 0
                                        : !cg_wire_is_message (cg_wire_get_bytes (&field))))
        return CG_SNIFF_NO;

      if (number == CG_PPROF_SAMPLE_TYPE)
        {
          /* The packets of a Perfetto trace are field 1 too, but hold neither of these. */
          type = cg_pprof_read_value_type (cg_wire_enter (&field));
          if (field.number > 0 && type.type == 0 && type.unit == 0)
            return CG_SNIFF_NO;
          has_type = TRUE;
        }
      else
        n_records++;
      has_strings |= number == CG_PPROF_STRING;
      if (n_records >= (has_type ? 1 : CONVINCING_RECORDS))
        return CG_SNIFF_YES;
    }
  return status == CG_WIRE_MALFORMED ? CG_SNIFF_NO : CG_SNIFF_MORE;
}

static gboolean
read_fields (CgPprof *self, gboolean *is_cut, GError **error)
{
  CgInput *input = self->reader->input;
  gboolean is_damaged = FALSE;
  CgWireStatus status;
  CgWire field;

  while ((status = cg_wire_peek (input, &field, &is_damaged)) == CG_WIRE_WHOLE)
    {
      cg_pprof_read_field (self, &field);
      if (is_damaged)
        break;
      if (self->error != NULL)
        return cg_input_fail (input, error, "%s", self->error->message);
      input->pos = field.pos;
    }
  if (is_damaged || status == CG_WIRE_MALFORMED)
    return cg_input_fail (input, error, _ ("this record is damaged"));
  *is_cut = status == CG_WIRE_SHORT || cg_input_is_cut (input);
  return TRUE;
}

static void
add_costs (CgPprof *self)
{
  g_auto (CgNumbers) factors = { 0 };
  g_auto (CgIds) sites = { 0 };
  g_auto (CgIds) tracks = { 0 };
  CgSiteId unknown_site = CG_NONE;

  cg_pprof_add_metrics (self, &factors);
  cg_pprof_add_sites (self, &sites);
  cg_pprof_add_tracks (self, &tracks);

  for (gsize i = 0; i < self->samples.len && cg_pprof_may_continue (self, i); i++)
    {
      const CgPprofSample *sample = &self->samples.data[i];
      CgStackId stack;

      if (sample->n_values != factors.len)
        {
          cg_pprof_fail (self, _ ("sample %llu does not have one value for each sample type"),
                         (unsigned long long) i + 1);
          return;
        }
      if (sample->path == CG_NONE && unknown_site == CG_NONE)
        unknown_site = cg_builder_append_site (self->builder, CG_NONE,
                                               cg_sampled_unknown_frame (self->reader));
      stack = cg_builder_stack (self->builder,
                                sample->path != CG_NONE ? sites.data[sample->path] : unknown_site,
                                tracks.data[i]);

      for (guint metric = 0; metric < factors.len; metric++)
        {
          gint64 cost = self->values.data[i * factors.len + metric];

          cg_builder_note_overflow (self->builder,
                                    __builtin_mul_overflow (cost, factors.data[metric], &cost));
          cg_builder_add_cost (self->builder, stack, metric, cost);
        }
    }
}

/* When Go's buffer of samples overflows, it charges their number to a function of this name. The
 * total is then right, but the functions that really ran have too little. */
static void
warn_of_lost_samples (CgPprof *self)
{
  const CgProfile *profile = self->builder->profile;
  CgStringId marker = cg_builder_string (self->builder, "runtime/pprof.lostProfileEvent", -1);
  guint metric = cg_profile_find_metric (profile, "samples");

  for (gsize i = 0; i < profile->stacks.len; i++)
    {
      const CgSite *site = &profile->sites.data[profile->stacks.data[i].site];
      CgFunctionId function;

      /* Go writes the marker as a stack of one frame. */
      if (site->parent != CG_NONE)
        continue;
      function = cg_profile_get_symbols (profile, &profile->frames.data[site->frame])->function;
      if (profile->functions.data[function].name == marker)
        cg_reader_warn_of_loss (
            self->reader, MAX (cg_costs_get (&profile->stack_costs, metric, i), 0),
            _ ("Go lost the stacks of some samples, and charged them to “lostProfileEvent”"));
    }
}

static void
pprof_clear (CgPprof *self)
{
  g_clear_error (&self->error);
  cg_vec_clear (&self->strings);
  cg_vec_clear (&self->comments);
  cg_vec_clear (&self->sample_types);
  cg_vec_clear (&self->mappings);
  cg_vec_clear (&self->functions);
  cg_vec_clear (&self->locations);
  cg_vec_clear (&self->lines);
  cg_id_map_clear (&self->mapping_rows);
  cg_id_map_clear (&self->function_rows);
  cg_id_map_clear (&self->location_rows);
  cg_vec_clear (&self->samples);
  cg_vec_clear (&self->values);
  cg_trie_clear (&self->paths);
  cg_trie_clear (&self->label_sets);
  cg_vec_clear (&self->labels);
  cg_index_clear (&self->label_index);
  cg_vec_clear (&self->stack);
  g_string_free (self->last_packed, TRUE);
  cg_vec_clear (&self->last_path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgPprof, pprof_clear)

static gboolean
read_pprof (CgReader *reader, GError **error)
{
  g_auto (CgPprof) self = { .reader = reader,
                            .builder = reader->builder,
                            .last_packed = g_string_new (NULL) };
  gboolean is_cut = FALSE;

  if (is_legacy (cg_text_between (reader->input->pos, reader->input->end)))
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("this is one of pprof’s older formats; convert it with “pprof -proto "
                       "PROGRAM FILE” and open the result"));
  if (!read_fields (&self, &is_cut, error))
    return FALSE;

  add_costs (&self);
  cg_pprof_add_facts (&self);
  if (self.error != NULL && is_cut)
    return cg_input_fail (reader->input, error,
                          _ ("the file is cut off before the names that its samples need"));
  if (self.error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&self.error));
      return FALSE;
    }
  warn_of_lost_samples (&self);
  if (is_cut)
    cg_reader_warn_of_cut (reader);
  return TRUE;
}

static const CgRecipe recipes[] = {
  { 80, N_ ("Go tests, as pprof"), "go test -cpuprofile cpu.pprof -memprofile memory.pprof" },
  { 0 },
};

const CgFormat cg_pprof_format = {
  .name = "pprof",
  .title = N_ ("pprof"),
  .sniff = sniff,
  .read = read_pprof,
  .recipes = recipes,
};
