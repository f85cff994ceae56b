/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cg-test-calls.h"

static const CgFunction *
get_site_function (const CgProfile *profile, CgSiteId site)
{
  const CgFrame *frame = &profile->frames.data[profile->sites.data[site].frame];

  return &profile->functions.data[profile->symbols.data[frame->first_symbol].function];
}

const CgFunction *
cg_test_get_function (const CgProfile *profile, const CgCall *call)
{
  return get_site_function (profile, profile->stacks.data[call->stack].site);
}

static const char *
spell (const CgProfile *profile, CgStringId id)
{
  return id != CG_NO_STRING ? cg_profile_string (profile, id) : "";
}

void
cg_test_assert_nested (const CgProfile *profile)
{
  g_autofree const CgCall **open = g_new0 (const CgCall *, profile->calls.len + 1);

  for (gsize i = 0; i < profile->calls.len; i++)
    {
      const CgCall *call = &profile->calls.data[i];
      const CgStack *stack = &profile->stacks.data[call->stack];
      const CgCall *elder = open[call->depth];
      CgSiteId caller_site = CG_NONE;

      g_assert_true (call->start >= 0 && call->start <= call->end
                     && call->end <= profile->duration);
      if (elder != NULL && profile->stacks.data[elder->stack].track == stack->track)
        g_assert_cmpint (elder->end, <=, call->start);
      if (call->depth > 0)
        {
          const CgCall *caller = open[call->depth - 1];

          g_assert_true (caller->start <= call->start && call->end <= caller->end);
          g_assert_cmpuint (profile->stacks.data[caller->stack].track, ==, stack->track);
          caller_site = profile->stacks.data[caller->stack].site;
        }
      g_assert_cmpuint (profile->sites.data[stack->site].parent, ==, caller_site);
      open[call->depth] = call;
      open[call->depth + 1] = NULL;
    }
}

char *
cg_test_list_calls (const CgProfile *profile)
{
  GString *text = g_string_new (NULL);

  cg_test_assert_nested (profile);
  for (gsize i = 0; i < profile->calls.len; i++)
    {
      const CgCall *call = &profile->calls.data[i];

      for (guint32 level = 0; level < call->depth; level++)
        g_string_append_c (text, '.');
      g_string_append_printf (text, "%s %" G_GINT64_FORMAT "-%" G_GINT64_FORMAT "\n",
                              spell (profile, cg_test_get_function (profile, call)->name),
                              call->start, call->end);
    }
  return g_string_free (text, FALSE);
}

void
cg_test_assert_calls (const CgProfile *profile, const char *expected)
{
  g_autofree char *calls = cg_test_list_calls (profile);

  g_assert_cmpstr (calls, ==, expected);
}

void
cg_test_assert_tracks (const CgProfile *profile, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < profile->tracks.len; i++)
    {
      const CgTrack *track = &profile->tracks.data[i];

      g_string_append_printf (text, "%s/%s %s/%s\n", spell (profile, track->process),
                              spell (profile, track->thread), spell (profile, track->process_name),
                              spell (profile, track->name));
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static gboolean
is_site_of (const CgProfile *profile, CgSiteId site, const char *name)
{
  return site != CG_NONE
         && g_str_equal (spell (profile, get_site_function (profile, site)->name), name);
}

guint
cg_test_count_calls (const CgProfile *profile, const char *caller, const char *callee)
{
  guint count = 0;

  for (gsize i = 0; i < profile->calls.len; i++)
    {
      CgSiteId site = profile->stacks.data[profile->calls.data[i].stack].site;

      count +=
          is_site_of (profile, site, callee)
          && (caller == NULL || is_site_of (profile, profile->sites.data[site].parent, caller));
    }
  return count;
}

void
cg_test_assert_garden (const CgProfile *profile)
{
  cg_test_assert_warnings (profile, "");
  cg_test_assert_nested (profile);
  g_assert_cmpuint (profile->tracks.len, ==, 2);
  g_assert_cmpuint (cg_test_count_calls (profile, NULL, "main"), ==, 1);
  g_assert_cmpuint (cg_test_count_calls (profile, NULL, "tend"), ==, 2);
  g_assert_cmpuint (cg_test_count_calls (profile, "main", "tend"), ==, 1);
  g_assert_cmpuint (cg_test_count_calls (profile, "tend", "weed"), ==, 6);
  g_assert_cmpuint (cg_test_count_calls (profile, "weed", "water"), ==, 6);
  g_assert_cmpuint (cg_test_count_calls (profile, "tend", "water"), ==, 12);
}
