/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The part of the builder that describes a recording: where it came from, and what it measures. */

#include "model/cg-builder.h"

void
cg_builder_set_origin (CgBuilder *builder, const char *path, const char *format, const char *title)
{
  builder->draft->format = format;
  builder->draft->format_title = title;
  g_ptr_array_add (builder->draft->paths, g_strdup (path));
}

void
cg_builder_set_stamp (CgBuilder *builder, const CgFileStamp *stamp)
{
  builder->draft->stamp = *stamp;
}

void
cg_builder_set_evidence (CgBuilder *builder, CgEvidence evidence)
{
  builder->draft->evidence = evidence;
}

void
cg_builder_set_command (CgBuilder *builder, CgStringId command)
{
  builder->draft->command = command;
}

void
cg_builder_set_duration (CgBuilder *builder, gint64 duration)
{
  builder->draft->duration = duration;
}

void
cg_builder_note_date (CgBuilder *builder, gint64 microseconds, gboolean is_recorded)
{
  CgProfile *profile = builder->draft;

  if (microseconds <= 0 || (profile->recorded_at != 0 && profile->recorded_at < microseconds))
    return;
  profile->recorded_at = microseconds;
  profile->is_dated = is_recorded;
}

void
cg_builder_verify_mapping (CgBuilder *builder, CgMappingId id, const char *build_id,
                           gint64 modified_at)
{
  CgMapping *mapping = &builder->draft->mappings.data[id];

  if (mapping->build_id == CG_NO_STRING)
    mapping->build_id = cg_builder_string (builder, build_id, -1);
  mapping->verified_at = modified_at;
}

void
cg_builder_add_instruction_file (CgBuilder *builder, CgInstructionFile *file)
{
  g_ptr_array_add (builder->draft->instruction_files, file);
}

void
cg_builder_add_fact (CgBuilder *builder, const char *label, const char *value)
{
  CgFact fact = { cg_builder_string (builder, label, -1), cg_builder_string (builder, value, -1) };

  if (fact.value != CG_NO_STRING)
    cg_vec_push (&builder->draft->facts, fact);
}

void
cg_builder_add_warning (CgBuilder *builder, const char *warning)
{
  g_ptr_array_add (builder->draft->warnings, g_strdup (warning));
}

void
cg_builder_add_gap (CgBuilder *builder, const char *warning, gboolean is_cut, guint64 n_samples)
{
  CgGap gap = { cg_builder_string (builder, warning, -1), is_cut, n_samples };

  cg_vec_push (&builder->draft->gaps, gap);
}

void
cg_builder_add_missing_binary (CgBuilder *builder, CgMissingBinary missing)
{
  if (cg_map_intern (&builder->missing_paths, missing.path, builder->missing_paths.len)
      == builder->draft->missing_binaries.len)
    cg_vec_push (&builder->draft->missing_binaries, missing);
}

void
cg_builder_note_chain_length (CgBuilder *builder, gsize n_symbols)
{
  builder->has_too_many_symbols |= n_symbols > CG_MAX_SYMBOLS_PER_FRAME;
}

gboolean
cg_builder_has_passed_limit (const CgBuilder *builder)
{
  return builder->has_too_many_metrics || builder->has_too_many_symbols;
}

void
cg_builder_redeclare_metric (CgBuilder *builder, guint metric, const CgMetric *declaration)
{
  CgMetric kept = *declaration;

  kept.name = builder->draft->metrics.data[metric].name;
  kept.title = cg_builder_keep (builder, declaration->title, -1);
  kept.description = cg_builder_keep (builder, declaration->description, -1);
  kept.formula = cg_builder_keep (builder, declaration->formula, -1);
  kept.scale = MAX (declaration->scale, 1);
  builder->draft->metrics.data[metric] = kept;
}

guint
cg_builder_metric (CgBuilder *builder, const CgMetric *declaration)
{
  CgProfile *profile = builder->draft;
  const char *name =
      cg_builder_keep (builder, declaration->name, -1) ?: cg_builder_keep (builder, "?", -1);

  /* Kept strings are interned, so equal names have one address. */
  for (guint i = 0; i < profile->metrics.len; i++)
    if (profile->metrics.data[i].name == name)
      return i;
  if (profile->metrics.len == CG_MAX_METRICS)
    builder->has_too_many_metrics = TRUE;
  else
    {
      cg_vec_push (&profile->metrics, (CgMetric){ .name = name });
      cg_builder_redeclare_metric (builder, profile->metrics.len - 1, declaration);
    }
  return profile->metrics.len - 1;
}

guint
cg_builder_standard_metric (CgBuilder *builder, CgMetricRole role)
{
  CgMetric declaration = cg_metric_get_standard (role);

  return cg_builder_metric (builder, &declaration);
}

void
cg_builder_add_call_metric (CgBuilder *builder)
{
  builder->draft->call_metric = cg_builder_standard_metric (builder, CG_ROLE_DURATION);
}

static void
add_column (CgCosts *costs, guint sum, guint part)
{
  for (gsize row = 0; row < cg_costs_get_column (costs, part).len; row++)
    cg_builder_add_to (costs, sum, row, cg_costs_get (costs, part, row));
}

void
cg_builder_add_metric_to (CgBuilder *builder, guint sum, guint part)
{
  add_column (&builder->draft->sample_costs, sum, part);
  add_column (&builder->draft->stack_costs, sum, part);
}

void
cg_builder_set_default_metric (CgBuilder *builder, guint metric)
{
  builder->draft->default_metric = metric;
}

void
cg_builder_set_presets (CgBuilder *builder, const CgMetricPreset *presets)
{
  builder->draft->presets = presets;
}

void
cg_builder_set_ending (CgBuilder *builder, CgEnding ending)
{
  builder->draft->ending = ending;
}

void
cg_builder_set_caveat (CgBuilder *builder, const char *sentence)
{
  builder->draft->caveat = cg_builder_string (builder, sentence, -1);
}

void
cg_builder_set_lifetime_clock (CgBuilder *builder, CgUnit clock, double length_of_run)
{
  builder->draft->lifetime_clock = clock;
  builder->draft->lifetime_of_run = length_of_run;
}

void
cg_builder_note_call_details (CgBuilder *builder)
{
  builder->draft->has_call_details = TRUE;
}
