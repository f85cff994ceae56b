/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/layout/cg-activity.h"

#include "analysis/query/cg-tracks.h"

typedef struct
{
  CgTrackId track;
  gboolean is_used;
  double running;
} Thread;

static guint
find_role (const CgMetrics *metrics, CgMetricRole role)
{
  for (guint metric = 0; metric < metrics->n_real; metric++)
    if (metrics->list.data[metric].role == role
        && metrics->list.data[metric].unit == CG_UNIT_NANOSECONDS)
      return metric;
  return CG_NONE;
}

static int
compare_threads (const void *first, const void *second)
{
  const Thread *a = first, *b = second;

  return CG_COMPARE (b->is_used, a->is_used) ?: CG_COMPARE (b->running, a->running) ?: CG_COMPARE (a->track, b->track);
}

/* Returns all tracks. Those that have samples come first, by how long they ran. */
static Thread *
rank_threads (const CgAggregateSide *side_data, guint running)
{
  const CgProfile *profile = side_data->profile;
  CgNumbers costs = cg_costs_get_column (&profile->sample_costs, side_data->columns[running]);
  Thread *threads = g_new0 (Thread, profile->tracks.len);

  for (gsize i = 0; i < profile->samples.len; i++)
    if (side_data->kept_stacks[profile->samples.data[i].stack])
      {
        CgTrackId track = profile->stacks.data[profile->samples.data[i].stack].track;

        threads[track] =
            (Thread){ track, TRUE,
                      threads[track].running + (i < costs.len ? (double) costs.data[i] : 0) };
      }
  qsort (threads, profile->tracks.len, sizeof *threads, compare_threads);
  return threads;
}

/* Returns each stack's lane. The threads that get none share the class after the last lane. */
static guint32 *
add_lanes (CgActivity *self, const CgAggregateSide *side_data, guint running)
{
  const CgProfile *profile = side_data->profile;
  g_autofree Thread *threads = rank_threads (side_data, running);
  g_autofree guint32 *track_lanes = cg_bulk_new_ids (profile->tracks.len);
  guint32 *classes = cg_bulk_new (guint32, profile->stacks.len);

  for (; self->n_threads < profile->tracks.len && threads[self->n_threads].is_used;
       self->n_threads++)
    if (self->lanes.len < CG_ACTIVITY_MAX_LANES)
      {
        track_lanes[threads[self->n_threads].track] = self->lanes.len;
        cg_vec_push (&self->lanes,
                     (CgLane){ cg_track_get_title (profile, threads[self->n_threads].track) });
      }
  for (CgStackId i = 0; i < profile->stacks.len; i++)
    classes[i] = side_data->kept_stacks[i]
                     ? MIN (track_lanes[profile->stacks.data[i].track], self->lanes.len)
                     : CG_NONE;
  return classes;
}

static void
find_positions (CgActivity *self)
{
  char *keys[CG_ACTIVITY_MAX_LANES];
  gsize n_lanes = self->lanes.len;

  for (gsize i = 0; i < n_lanes; i++)
    keys[i] = g_utf8_collate_key_for_filename (self->lanes.data[i].title, -1);
  for (gsize i = 0; i < n_lanes; i++)
    for (gsize other = 0; other < n_lanes; other++)
      self->lanes.data[i].position += (strcmp (keys[other], keys[i]) ?: CG_COMPARE (other, i)) < 0;
  for (gsize i = 0; i < n_lanes; i++)
    g_free (keys[i]);
}

/* As cg_series_new(), but each point is a share of its step. */
static CgSeries *
measure (const CgAggregate *aggregate, guint metric, CgRange span, const guint32 *classes,
         guint n_classes, GCancellable *cancellable)
{
  CgSeries *series =
      cg_series_new (aggregate, CG_AFTER, metric, span, classes, n_classes, cancellable);
  double factor = (double) cg_aggregate_get_metric (aggregate, metric)->scale * CG_SERIES_POINTS
                  / MAX (span.until - span.from, 1);

  for (guint i = 0; i < n_classes; i++)
    for (guint point = 0; point < CG_SERIES_POINTS; point++)
      series[i].points[point] *= factor;
  return series;
}

CgActivity *
cg_activity_new (const CgAggregate *aggregate, guint metric, CgRange span,
                 GCancellable *cancellable)
{
  const CgAggregateSide *side_data = &aggregate->sides[CG_AFTER];
  guint running = find_role (&aggregate->metrics, CG_ROLE_CPU_TIME);
  guint waiting = find_role (&aggregate->metrics, CG_ROLE_WAITING_TIME);
  g_autofree guint32 *classes = NULL;
  g_autofree CgSeries *runs = NULL;
  g_autofree CgSeries *waits = NULL;
  CgActivity *self;

  if (running == CG_NONE || waiting == CG_NONE || side_data->profile->sample_lengths.len == 0
      || cg_aggregate_get_metric (aggregate, metric)->unit != CG_UNIT_NANOSECONDS)
    return NULL;
  self = g_new0 (CgActivity, 1);
  classes = add_lanes (self, side_data, running);
  find_positions (self);
  runs = measure (aggregate, running, span, classes, self->lanes.len + 1, cancellable);
  waits = measure (aggregate, waiting, span, classes, self->lanes.len + 1, cancellable);
  self->busy = runs[self->lanes.len];
  for (gsize i = 0; i < self->lanes.len; i++)
    {
      CgLane *lane = &self->lanes.data[i];

      /* A sample puts its whole period into one step, which may be more than the step has room for.
       */
      for (guint point = 0; point < CG_SERIES_POINTS; point++)
        {
          lane->waiting.points[point] = MIN (waits[i].points[point], 1);
          lane->running.points[point] =
              MIN (runs[i].points[point], 1 - lane->waiting.points[point]);
        }
      cg_series_add (&self->busy, &lane->running);
    }
  return self;
}

void
cg_activity_free (CgActivity *self)
{
  for (gsize i = 0; i < self->lanes.len; i++)
    g_free (self->lanes.data[i].title);
  cg_vec_clear (&self->lanes);
  g_free (self);
}
