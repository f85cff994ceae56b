/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/statistics/cg-student.h"

#include <math.h>

/* For whole degrees of freedom the distribution is a finite series in the cosine of one angle. See
 * Abramowitz and Stegun, 26.7.3 and 26.7.4. */
static double
get_chance_at_angle (double angle, guint freedom)
{
  gboolean is_odd = freedom % 2 == 1;
  double cosine = cos (angle);
  double term = is_odd ? cosine : 1;
  double sum = 0;

  for (guint power = is_odd; power + 2 <= freedom; power += 2)
    {
      sum += term;
      term *= cosine * cosine * (power + 1) / (power + 2);
    }
  sum *= sin (angle);
  return MAX (1 - (is_odd ? (angle + sum) / G_PI_2 : sum), 0);
}

double
cg_student_get_chance (double t, guint freedom)
{
  return get_chance_at_angle (atan (fabs (t) / sqrt (freedom)), freedom);
}

double
cg_student_get_bound (double chance, guint freedom)
{
  double low = 0, high = G_PI_2;

  for (guint i = 0; i < 50; i++)
    {
      double middle = (low + high) / 2;

      if (get_chance_at_angle (middle, freedom) > chance)
        low = middle;
      else
        high = middle;
    }
  return tan (low) * sqrt (freedom);
}

static int
compare_doubles (const void *a, const void *b)
{
  return CG_COMPARE (*(const double *) a, *(const double *) b);
}

double
cg_find_discovery_threshold (double *chances, gsize n, double rate)
{
  gsize n_found = n;

  if (n == 0)
    return rate;
  qsort (chances, n, sizeof *chances, compare_doubles);
  while (n_found > 1 && chances[n_found - 1] > rate * n_found / n)
    n_found--;
  return rate * n_found / n;
}

double
cg_find_median (double *values, gsize n)
{
  qsort (values, n, sizeof *values, compare_doubles);
  return (values[(n - 1) / 2] + values[n / 2]) / 2;
}
