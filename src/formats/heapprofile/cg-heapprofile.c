/* SPDX-License-Identifier: GPL-3.0-or-later */

/* V8's sampled heap. Its tree is that of a CPU profile, with bytes in place of hits. */

#include "formats/common/cg-json-fields.h"
#include "formats/common/cg-reader-names.h"
#include "formats/cpuprofile/cg-v8-samples.h"

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  return cg_json_unless_trace_event (head, cg_json_sniff_key (head, "head", "selfSize"));
}

/* The list of samples is passed over. Its sizes are not unsampled as those of the tree are. */
static gboolean
read_heapprofile (CgReader *reader, GError **error)
{
  g_auto (CgJson) json = cg_json_begin (reader->input);
  g_auto (CgV8Profile) profile = { 0 };
  CgV8Target target = { cg_builder_only_track (reader->builder),
                        cg_reader_pprof_metric (reader, "inuse_space", CG_UNIT_BYTES), CG_NONE };
  CgText key;

  for (cg_json_enter_object (&json); cg_json_next_key (&json, &key);)
    if (cg_text_equal (key, "head"))
      cg_v8_profile_read_member (&profile, &json, key, cg_builder_get_strings (reader->builder));
  if (!cg_json_finish_profile (&json, reader, profile.nodes.len > 1, error))
    return FALSE;
  for (gsize i = 0; i < profile.nodes.len; i++)
    if (profile.nodes.data[i].hit_count < 0)
      return cg_fail (error, CG_ERROR_FAILED, _ ("a node has a negative “selfSize”"));
  cg_builder_set_ending (reader->builder, CG_ENDING_NONE);
  return cg_v8_add_samples (reader, &profile, &target, error);
}

static const CgRecipe recipes[] = {
  { 91, N_ ("Memory of JavaScript, with Node"), "node --heap-prof script.js" },
  { 0 },
};

const CgFormat cg_heapprofile_format = {
  .name = "heapprofile",
  .title = N_ ("V8 heap profile"),
  .sniff = sniff,
  .read = read_heapprofile,
  .recipes = recipes,
};
