/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-track-totals.h"

#include "analysis/query/cg-tracks.h"

/* A profile has either stacks or lines, so one of the two loops has nothing to do. */
static void
sum_tracks (const CgAggregate *aggregate, CgCosts *totals)
{
  const CgAggregateSide *side_data = &aggregate->sides[0];
  const CgProfile *profile = side_data->profile;

  for (guint metric = 0; metric < aggregate->metrics.n_real; metric++)
    {
      CgNumbers of_stacks =
          cg_costs_get_column (&side_data->stack_costs.costs, side_data->columns[metric]);
      CgNumbers of_lines =
          cg_costs_get_column (&profile->line_costs.values, side_data->columns[metric]);

      for (gsize i = 0; i < of_stacks.len; i++)
        cg_costs_add (totals, metric, profile->stacks.data[i].track, of_stacks.data[i]);
      for (gsize i = 0; i < of_lines.len; i++)
        if (profile->line_costs.rows.data[i].callee == CG_NONE)
          cg_costs_add (totals, metric, profile->line_costs.rows.data[i].track, of_lines.data[i]);
    }
}

static void
group_clear (gpointer data)
{
  CgTrackGroup *group = data;

  g_free (group->key);
  g_free (group->title);
  g_free (group->totals);
}

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  return strverscmp (((const CgTrackGroup *) a)->key, ((const CgTrackGroup *) b)->key);
}

/* Ids differ from run to run, so the mean of a thread or a process is that of all with its name.
 * Returns NULL where the id counts. */
static const char *
get_name_across_runs (const CgAggregate *aggregate, CgTrackId id, CgFilterKind kind)
{
  const CgProfile *profile = aggregate->sides[0].profile;
  const CgTrack *track = &profile->tracks.data[id];

  if (aggregate->sides[0].n_runs < 2)
    return NULL;
  if (kind == CG_FILTER_PROCESS)
    return cg_profile_string (profile, track->process_name);
  return kind == CG_FILTER_THREAD && track->part == 0 ? cg_profile_string (profile, track->name)
                                                      : NULL;
}

static GArray *
list_groups (const CgAggregate *aggregate, CgFilterKind kind, CgCosts *totals, gboolean *is_summed)
{
  const CgProfile *profile = aggregate->sides[0].profile;
  GArray *list = g_array_new (FALSE, FALSE, sizeof (CgTrackGroup));
  g_auto (CgStrings) known;

  g_array_set_clear_func (list, group_clear);
  cg_strings_init (&known);
  for (CgTrackId track = 0; track < profile->tracks.len; track++)
    {
      const char *name = get_name_across_runs (aggregate, track, kind);
      g_auto (GStrv) keys = name != NULL ? g_strdupv ((char *[]){ (char *) name, NULL })
                                         : cg_track_get_keys (profile, track, kind);

      for (guint i = 0; keys[i] != NULL; i++)
        {
          CgStringId id = cg_strings_intern (&known, keys[i], -1);

          if (id > list->len)
            g_array_append_vals (
                list,
                &(CgTrackGroup){ g_strdup (keys[i]),
                                 name != NULL ? g_strdup (name)
                                              : cg_track_describe (profile, track, kind, keys[i]),
                                 track, g_new0 (gint64, aggregate->metrics.n_real) },
                1);
          if (!*is_summed)
            sum_tracks (aggregate, totals);
          *is_summed = TRUE;
          for (guint metric = 0; metric < aggregate->metrics.n_real && id != CG_NO_STRING; metric++)
            g_array_index (list, CgTrackGroup, id - 1).totals[metric] +=
                (guint64) cg_costs_get (totals, metric, track);
        }
    }
  for (guint i = 0; i < list->len; i++)
    for (guint metric = 0; metric < aggregate->metrics.n_real; metric++)
      {
        gint64 *total = &g_array_index (list, CgTrackGroup, i).totals[metric];

        *total = cg_aggregate_get_mean (aggregate, CG_AFTER, *total);
      }
  g_array_sort (list, compare_keys);
  return list;
}

CgTrackTotals *
cg_track_totals_new (const CgAggregate *aggregate)
{
  CgTrackTotals *totals_by_kind = g_new0 (CgTrackTotals, 1);
  g_auto (CgCosts) totals = { 0 };
  gboolean is_summed = FALSE;

  for (CgFilterKind kind = CG_FILTER_THREAD; kind <= CG_FILTER_LABEL; kind++)
    totals_by_kind->lists[kind] = list_groups (aggregate, kind, &totals, &is_summed);
  return totals_by_kind;
}

void
cg_track_totals_free (CgTrackTotals *totals_by_kind)
{
  for (CgFilterKind kind = CG_FILTER_THREAD; kind <= CG_FILTER_LABEL; kind++)
    g_array_unref (totals_by_kind->lists[kind]);
  g_free (totals_by_kind);
}

gint64
cg_track_group_get_total (const CgTrackGroup *group, const CgMetrics *metrics, guint metric)
{
  return cg_metrics_weigh (metrics, metric, real, group->totals[real]);
}
