/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/cg-load.h"
#include "model/saved/cg-saved.h"
#include "support/cg-test.h"

GBytes *
cg_test_save (const CgProfile *profile)
{
  GString *file = g_string_new (NULL);

  cg_saved_write (&(CgSavedContents){ { profile } }, file, NULL, NULL);
  return g_string_free_to_bytes (file);
}

void
cg_test_assert_round_trip (const CgProfile *profile)
{
  g_autoptr (GBytes) first = cg_test_save (profile);
  g_autoptr (GError) error = NULL;
  g_autoptr (CgProfile) copy = cg_load_bytes ("saved", first, &error);

  g_assert_no_error (error);
  g_assert_cmpstr (copy->format, ==, profile->format);
  g_assert_cmpint (copy->duration, ==, profile->duration);
  g_assert_cmpuint (copy->functions.len, ==, profile->functions.len);
  g_assert_cmpuint (copy->stacks.len, ==, profile->stacks.len);
  g_assert_cmpmem (copy->samples.data, copy->samples.len * sizeof (CgSample), profile->samples.data,
                   profile->samples.len * sizeof (CgSample));
  g_assert_cmpmem (copy->calls.data, copy->calls.len * sizeof (CgCall), profile->calls.data,
                   profile->calls.len * sizeof (CgCall));
}
