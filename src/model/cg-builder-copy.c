/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-builder.h"

/* The strings keep their ids, since those follow the order in which they were interned. */
static void
copy_strings (CgStrings *copy, const CgStrings *strings)
{
  for (CgStringId id = CG_NO_STRING + 1; id < strings->texts.len; id++)
    {
      CgText text = cg_strings_get_original (strings, id);

      cg_strings_intern (copy, text.data, text.length);
    }
}

static void
copy_stacks (CgProfile *copy, const CgProfile *profile)
{
  cg_vec_copy (&copy->functions, &profile->functions);
  cg_vec_copy (&copy->tracks, &profile->tracks);
  cg_vec_copy (&copy->mappings, &profile->mappings);
  cg_vec_copy (&copy->symbols, &profile->symbols);
  cg_vec_copy (&copy->frames, &profile->frames);
  cg_vec_copy (&copy->sites, &profile->sites);
  cg_vec_copy (&copy->stacks, &profile->stacks);
}

CgBuilder *
cg_builder_copy_heap_profile (const CgBuilder *builder)
{
  const CgProfile *profile = builder->profile;
  CgBuilder *twin = cg_builder_new ();
  CgProfile *copy = twin->draft;

  twin->has_too_many_symbols = builder->has_too_many_symbols;
  twin->has_overflowed = builder->has_overflowed;
  cg_builder_set_origin (twin, profile->paths->pdata[0], profile->format, profile->format_title);
  copy_strings (&copy->strings, &profile->strings);
  copy->command = profile->command;
  cg_vec_copy (&copy->facts, &profile->facts);
  cg_vec_copy (&copy->metrics, &profile->metrics);
  copy->default_metric = profile->default_metric;
  copy->presets = profile->presets;
  copy->stack_costs = cg_costs_copy (&profile->stack_costs);
  copy->sample_costs = cg_costs_copy (&profile->sample_costs);
  copy->line_costs.values = cg_costs_copy (&profile->line_costs.values);
  copy_stacks (copy, profile);
  for (guint i = 0; i < profile->heaps->len; i++)
    g_ptr_array_add (copy->heaps, cg_heap_copy (profile->heaps->pdata[i]));
  return twin;
}
