/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perfetto/cg-test-perfetto.h"

void
cg_test_perfetto_assert (const char *trace, const char *metric, const char *stacks,
                         const char *warnings)
{
  g_autoptr (CgProfile) profile = cg_test_wire_load (trace);

  g_assert_cmpstr (profile->format, ==, "perfetto");
  cg_test_assert_stacks (profile, metric, stacks);
  cg_test_assert_warnings (profile, warnings);
}

void
cg_test_perfetto_assert_times (const char *trace, const char *metric, const char *expected)
{
  g_autoptr (CgProfile) profile = cg_test_wire_load (trace);
  g_autoptr (GString) words = g_string_new (NULL);

  for (gsize i = 0; i < profile->samples.len; i++)
    g_string_append_printf (words, "%lld:%lld ", (long long) profile->samples.data[i].time,
                            (long long) cg_costs_get (&profile->sample_costs,
                                                      cg_profile_find_metric (profile, metric), i));
  for (gsize i = 0; i < profile->calls.len; i++)
    g_string_append_printf (words, "%lld-%lld ", (long long) profile->calls.data[i].start,
                            (long long) profile->calls.data[i].end);
  g_assert_cmpstr (g_strchomp (words->str), ==, expected);
}

void
cg_test_perfetto_assert_tracks (const char *trace, const char *expected)
{
  g_autoptr (CgProfile) profile = cg_test_wire_load (trace);
  g_autoptr (GString) lines = g_string_new (NULL);

  for (gsize i = 0; i < profile->tracks.len; i++)
    {
      const CgTrack *track = &profile->tracks.data[i];
      CgStringId parts[] = { track->process, track->thread, track->heap, track->process_name,
                             track->name };

      for (guint j = 0; j < G_N_ELEMENTS (parts); j++)
        g_string_append_printf (
            lines, "%s%c", parts[j] != CG_NO_STRING ? cg_profile_string (profile, parts[j]) : "",
            "// /\n"[j]);
    }
  g_assert_cmpstr (lines->str, ==, expected);
}

void
cg_test_perfetto_assert_gaps (const char *trace, const char *expected)
{
  g_autoptr (CgProfile) profile = cg_test_wire_load (trace);

  cg_test_assert_gaps (profile, expected);
}
