/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Until the series is finished, each sample holds the whole cost of a stack in one dump, and its
 * time is the number of that dump. A dump's time is its date in microseconds, or 0. */

#include "model/cg-dumps.h"

#define SECOND G_GINT64_CONSTANT (1000000000)
/* Dates that lie further apart, in microseconds, would not fit into 64 bits of nanoseconds. */
#define MAX_SPAN (G_MAXINT64 / 4000)

void
cg_dumps_begin (CgBuilder *sum)
{
  sum->takes_dumps = TRUE;
  sum->draft->has_merged_runs = TRUE;
}

gboolean
cg_dumps_check (const CgProfile *profile, GError **error)
{
  g_autofree char *name = g_filename_display_name (profile->paths->pdata[0]);

  if (profile->evidence != CG_EVIDENCE_STACKS)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("%s holds no stacks, so it cannot be part of a series"), name);
  if (profile->paths->len > 1)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("%s holds several recordings, so it cannot be part of a series"), name);
  if (cg_profile_has_times (profile) || profile->snapshots.len > 0)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("%s has a timeline of its own, so it cannot be part of a series"), name);
  return TRUE;
}

static int
compare_dates (gconstpointer a, gconstpointer b, gpointer data)
{
  const CgDump *dumps = ((const CgProfile *) data)->dumps.data;

  return CG_COMPARE (dumps[*(const guint32 *) a].time, dumps[*(const guint32 *) b].time);
}

static int
compare_paths (gconstpointer a, gconstpointer b, gpointer data)
{
  const GPtrArray *paths = ((const CgProfile *) data)->paths;

  return strverscmp (paths->pdata[*(const guint32 *) a], paths->pdata[*(const guint32 *) b]);
}

/* Whether the paths first differ in a number, which a shell sorts wrongly from 10 on. */
static gboolean
are_numbered (const GPtrArray *paths)
{
  const char *first = paths->pdata[0];

  for (guint i = 1; i < paths->len; i++)
    {
      const char *other = paths->pdata[i];
      gsize at = 0;

      while (first[at] != '\0' && first[at] == other[at])
        at++;
      if (!(g_ascii_isdigit (first[at]) && g_ascii_isdigit (other[at]))
          && !(at > 0 && g_ascii_isdigit (first[at - 1])))
        return FALSE;
    }
  return TRUE;
}

static GArray *
list_dumps (CgProfile *profile, GCompareDataFunc compare)
{
  GArray *order = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; i < profile->dumps.len; i++)
    g_array_append_val (order, i);
  if (compare != NULL)
    g_array_sort_with_data (order, compare, profile);
  return order;
}

/* Returns the dumps' numbers in order of time, and notes whether their dates gave that. */
static GArray *
find_order (CgProfile *profile)
{
  g_autoptr (GArray) by_date = list_dumps (profile, compare_dates);
  gint64 first = profile->dumps.data[g_array_index (by_date, guint32, 0)].time;
  gint64 previous = 0;

  profile->has_dated_dumps = TRUE;
  for (guint i = 0; i < by_date->len; i++)
    {
      gint64 date = profile->dumps.data[g_array_index (by_date, guint32, i)].time;

      profile->has_dated_dumps &= date > previous && date - first < MAX_SPAN;
      previous = date;
    }
  return profile->has_dated_dumps
             ? g_steal_pointer (&by_date)
             : list_dumps (profile, are_numbered (profile->paths) ? compare_paths : NULL);
}

/* The samples as they were added, grouped by dump. */
typedef struct
{
  CgSample *samples;
  CgCosts costs;
  guint32 *starts;
} Contents;

static void
add_contents (CgCosts *changes, const Contents *contents, guint32 dump, gint64 sign)
{
  for (guint metric = 0; metric < contents->costs.columns.len; metric++)
    for (guint32 i = contents->starts[dump]; i < contents->starts[dump + 1]; i++)
      cg_costs_add (changes, metric, contents->samples[i].stack,
                    (gint64) ((guint64) sign * cg_costs_get (&contents->costs, metric, i)));
}

/* Appends a sample for each stack that differs from the dump before, which may be CG_NONE. Returns
 * the change in the default metric. */
static guint64
append_changes (CgBuilder *sum, const Contents *contents, guint32 previous, guint32 dump,
                gint64 time)
{
  g_auto (CgCosts) changes = { 0 };
  guint64 total = 0;

  add_contents (&changes, contents, dump, 1);
  if (previous != CG_NONE)
    add_contents (&changes, contents, previous, -1);
  cg_builder_note_overflow (sum, changes.has_overflowed);
  for (CgStackId stack = 0; stack < sum->profile->stacks.len; stack++)
    {
      guint32 sample = CG_NONE;

      for (guint metric = 0; metric < changes.columns.len; metric++)
        {
          gint64 change = cg_costs_get (&changes, metric, stack);

          if (change != 0 && sample == CG_NONE)
            sample = cg_builder_append_sample (sum, stack, time);
          if (change != 0)
            cg_builder_add_sample_cost (sum, sample, metric, change);
        }
      total += cg_costs_get (&changes, sum->profile->default_metric, stack);
    }
  return total;
}

static Contents
take_contents (CgProfile *profile)
{
  Contents contents = { profile->samples.data, profile->sample_costs,
                        g_new0 (guint32, profile->dumps.len + 1) };

  for (gsize i = 0; i < profile->samples.len; i++)
    contents.starts[profile->samples.data[i].time + 1]++;
  for (gsize dump = 0; dump < profile->dumps.len; dump++)
    contents.starts[dump + 1] += contents.starts[dump];
  profile->samples = (typeof (profile->samples)){ 0 };
  profile->sample_costs = (CgCosts){ .has_overflowed = contents.costs.has_overflowed };
  return contents;
}

void
cg_dumps_finish (CgBuilder *sum)
{
  CgProfile *profile = sum->draft;
  g_autoptr (GArray) order = find_order (profile);
  const guint32 *numbers = &g_array_index (order, guint32, 0);
  g_autofree CgDump *dates = g_memdup2 (profile->dumps.data, order->len * sizeof (CgDump));
  g_autofree gpointer *paths = g_memdup2 (profile->paths->pdata, order->len * sizeof (gpointer));
  Contents contents = take_contents (profile);
  guint64 total = 0;
  gint64 time = 0;

  for (guint i = 0; i < order->len; i++)
    {
      time = profile->has_dated_dumps ? (dates[numbers[i]].time - dates[numbers[0]].time) * 1000
                                      : i * SECOND;
      total += append_changes (sum, &contents, i > 0 ? numbers[i - 1] : CG_NONE, numbers[i], time);
      profile->dumps.data[i] = (CgDump){ time, (gint64) total };
      profile->paths->pdata[i] = paths[numbers[i]];
    }
  /* The timeline goes on for one more step, so that the last dump has a width. */
  cg_builder_note_time (sum, 0);
  cg_builder_note_time (sum, time + time / MAX (order->len - 1, 1));
  if (!profile->has_dated_dumps)
    cg_builder_set_caveat (
        sum, _ ("The dumps hold no dates, so the timeline puts them a second apart."));
  g_free (contents.samples);
  g_free (contents.starts);
  cg_costs_clear (&contents.costs);
}
