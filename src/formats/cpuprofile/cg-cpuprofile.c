/* SPDX-License-Identifier: GPL-3.0-or-later */

/* V8's .cpuprofile: one profile, with its nodes as a list or (in the old form) nested. */

#include "formats/common/cg-json-fields.h"
#include "formats/cpuprofile/cg-v8-samples.h"

/* Heap snapshots have "nodes" and "samples" too, and heap profiles have "head" and "samples". So
 * the top-level keys are not enough, and this looks inside them. */
static CgSniff
sniff (CgText head, gboolean is_whole)
{
  g_auto (CgJson) json = cg_json_begin_head (head);
  CgSniff answer;

  if (cg_json_enter_object (&json) && cg_json_find_key (&json, "nodes")
      && cg_json_enter_array (&json) && cg_json_next_item (&json) && cg_json_enter_object (&json)
      && cg_json_find_key (&json, "callFrame"))
    answer = CG_SNIFF_YES;
  else if ((answer = cg_json_sniff_key (head, "timeDeltas", NULL)) != CG_SNIFF_YES)
    answer = cg_json_sniff_key (head, "head", "functionName");
  return cg_json_unless_trace_event (head, answer);
}

static void
warn_of_missing_times (CgReader *reader, const CgV8Profile *profile)
{
  if (profile->times.len >= profile->samples.len)
    return;
  if (profile->times.len == 0)
    cg_reader_warn (reader, _ ("the samples have no times, so they are only counted"));
  else
    cg_reader_warn_of_loss (reader, 0, _ ("some samples have no time, so their duration was lost"));
}

static gboolean
read_cpuprofile (CgReader *reader, GError **error)
{
  CgBuilder *builder = reader->builder;
  g_auto (CgJson) json = cg_json_begin (reader->input);
  g_auto (CgV8Profile) profile = { 0 };
  CgV8Target target = {
    .track = cg_builder_only_track (builder),
    .count_metric = cg_builder_standard_metric (builder, CG_ROLE_SAMPLE_COUNT),
    .duration_metric = CG_NONE,
  };
  CgText key;

  for (cg_json_enter_object (&json); cg_json_next_key (&json, &key);)
    cg_v8_profile_read_member (&profile, &json, key, cg_builder_get_strings (builder));
  if (!cg_json_finish_profile (&json, reader, profile.nodes.len > 0 && profile.samples.len > 0,
                               error))
    return FALSE;
  target.may_lack_nodes = cg_json_is_cut (&json);
  if (!cg_json_is_cut (&json))
    warn_of_missing_times (reader, &profile);

  /* Where samples have no times, a duration of 0 would be a wrong answer. */
  if (profile.has_samples && (profile.times.len > 0 || profile.samples.len == 0))
    target.duration_metric = cg_builder_standard_metric (builder, CG_ROLE_DURATION);
  if (profile.samples.len > 0 && profile.times.len > 0)
    {
      cg_builder_set_default_metric (builder, target.duration_metric);
      if (profile.has_deltas)
        /* Not in the old form, whose start is in seconds. */
        cg_builder_note_time (builder, profile.start);
    }
  return cg_v8_add_samples (reader, &profile, &target, error);
}

static const CgRecipe recipes[] = {
  { 90, N_ ("JavaScript, with Node"), "node --cpu-prof script.js" },
  { 0 },
};

const CgFormat cg_cpuprofile_format = {
  .name = "cpuprofile",
  .title = N_ ("V8 CPU profile"),
  .sniff = sniff,
  .read = read_cpuprofile,
  .recipes = recipes,
};
