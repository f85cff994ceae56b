/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Contrast as WCAG 2 defines it. */

#include "report/cg-palette.h"

#include <math.h>

static double
get_linear (double channel)
{
  return channel <= 0.04045 ? channel / 12.92 : pow ((channel + 0.055) / 1.055, 2.4);
}

static double
get_luminance (CgColor color)
{
  return 0.2126 * get_linear (color.red) + 0.7152 * get_linear (color.green)
         + 0.0722 * get_linear (color.blue);
}

static void
assert_legible (CgScheme scheme, CgColor fill)
{
  double ink = get_luminance (cg_palette_ink (scheme)) + 0.05;
  double paper = get_luminance (fill) + 0.05;

  g_assert_cmpfloat (MAX (ink, paper) / MIN (ink, paper), >=, 4.5);
}

static void
test_contrast (void)
{
  for (guint i = 0; i < 4; i++)
    {
      CgScheme scheme = { .is_dark = i / 2, .is_high_contrast = i % 2 };

      assert_legible (scheme, cg_palette_neutral (scheme));
      for (int percent = -120; percent <= 120; percent++)
        assert_legible (scheme, cg_palette_change (scheme, percent / 100.0));
      for (guint n = 0; n < 50000; n++)
        {
          char name[16];
          char module[] = { 'a' + n % 26, 'a' + n / 26 % 26, '\0' };
          CgFunctionInfo function = { .name = name, .module = module };

          g_snprintf (name, sizeof name, "f%u", n);
          assert_legible (scheme, cg_palette_function (scheme, &function, FALSE));
          assert_legible (scheme, cg_palette_function (scheme, &function, TRUE));
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/palette/ink-is-legible-on-every-fill", test_contrast);
  return g_test_run ();
}
