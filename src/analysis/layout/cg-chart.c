/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/layout/cg-chart.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/aggregate/cg-call-walk.h"
#include "analysis/aggregate/cg-stack-costs.h"
#include "analysis/query/cg-tracks.h"
#include "base/cg-cancel.h"
#include "base/containers/cg-bisect.h"
#include "base/containers/cg-buckets.h"

/* Samples that alternate between deep stacks could make a huge number of calls. So a thread may
 * make CALLS_PER_SAMPLE calls for each sample, and then draw on SPARE_CALLS, which all threads
 * share. If that is not enough, its lane is cut to CALLS_PER_SAMPLE levels. */
#define CALLS_PER_SAMPLE 128
#define SPARE_CALLS (4 << 20)

typedef struct
{
  CgChart *chart;
  const CgAggregateSide *side_data;
  guint32 *depths; /* of each node */
  guint32 *outer;  /* each node's stand-in in a lane that is cut; made on first use */
  gsize n_spare;
  GCancellable *cancellable;
} Builder;

/* The state of a lane that is being built from consecutive stretches of time. */
typedef struct
{
  CgTrackId track;
  guint32 open; /* the node of the latest stretch, or CG_NONE */
  gint64 end;   /* of that stretch */
  gsize room;   /* how many more calls may be added */
} LaneCursor;

static gboolean
is_on_thread (const CgProfile *profile, CgStackId stack)
{
  return profile->tracks.data[profile->stacks.data[stack].track].heap == CG_NO_STRING;
}

gboolean
cg_chart_is_possible (const CgProfile *profile)
{
  return cg_profile_has_times (profile) && (profile->has_thread_samples || profile->calls.len > 0);
}

/* Until the chart is finished, its lanes are indexed by track. */
static CgChartRow *
get_row (const Builder *self, CgTrackId track, guint32 node)
{
  CgChartLane *lane = &self->chart->lanes.data[track];

  cg_vec_extend (&lane->rows, self->depths[node] + 1, 0);
  return &lane->rows.data[self->depths[node]];
}

/* A hidden call that has no caller keeps its self time, and its callees move up into the same
 * row. They were added before it, so this fills only the gaps between them. */
static void
add_between (CgChartRow *row, const CgShownCall *call)
{
  gint64 until = call->time.until;

  for (gsize i = row->len;
       i-- > 0 && row->data[i].start >= call->time.from && row->data[i].end <= until;)
    {
      CgChartCall callee = row->data[i];

      if (callee.node == call->node)
        break;
      if (callee.end < until)
        cg_vec_push (row, (CgChartCall){ callee.end, until, call->node });
      until = callee.start;
    }
  if (call->time.from < until || call->time.from == call->time.until)
    cg_vec_push (row, (CgChartCall){ call->time.from, until, call->node });
}

static void
add_call (const CgShownCall *call, gpointer data)
{
  const CgAggregate *aggregate = ((Builder *) data)->chart->aggregate;
  CgChartRow *row = get_row (data, call->track, call->node);

  if (aggregate->function_marks.hidden != NULL
      && aggregate->function_marks.hidden[aggregate->call_tree->functions[call->node]])
    add_between (row, call);
  else
    cg_vec_push (row, (CgChartCall){ call->time.from, call->time.until, call->node });
}

static int
compare_sample_times (const void *a, const void *b, void *samples)
{
  return CG_COMPARE (((CgSample *) samples)[*(const guint32 *) a].time,
                     ((CgSample *) samples)[*(const guint32 *) b].time)
             ?: CG_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

/* Returns the usual time from one sample to the next, as the median of an even spread of the
 * gaps. */
static gint64
find_interval (const CgSample *samples, const guint32 *order, gsize n)
{
  gint64 gaps[512];
  gsize n_gaps = 0;

  for (gsize i = 1; i < n && n_gaps < G_N_ELEMENTS (gaps); i += n / G_N_ELEMENTS (gaps) + 1)
    gaps[n_gaps++] = samples[order[i]].time - samples[order[i - 1]].time;
  qsort (gaps, n_gaps, sizeof *gaps, cg_compare_numbers);
  return n_gaps > 0 ? MAX (gaps[n_gaps / 2], 1) : 1;
}

/* Ends the open calls from @node outwards, until one is @next or an ancestor of it, and returns
 * that one. If @next is CG_NONE, it ends them all. */
static guint32
close_calls (const Builder *self, CgTrackId track, guint32 node, guint32 next, gint64 end)
{
  const CgCallTree *call_tree = self->chart->aggregate->call_tree;

  for (; node != CG_NONE && (next < node || next >= call_tree->ends[node]);
       node = call_tree->parents[node])
    {
      CgChartRow *row = get_row (self, track, node);

      cg_vec_last (row).end = end;
    }
  return node;
}

/* Adds a stretch of time that a thread spent in @node. If the previous stretch ended where this
 * one starts, the calls that they have in common continue. Returns FALSE once no more calls may
 * be added. */
static gboolean
add_stretch (const Builder *self, LaneCursor *cursor, guint32 node, gint64 start, gint64 end)
{
  guint32 shared = close_calls (self, cursor->track, cursor->open,
                                start == cursor->end ? node : CG_NONE, cursor->end);

  for (guint32 at = node; at != shared; at = self->chart->aggregate->call_tree->parents[at])
    {
      CgChartRow *row = get_row (self, cursor->track, at);

      if (cursor->room == 0)
        return FALSE;
      cursor->room--;
      cg_vec_push (row, (CgChartCall){ start, start, at });
    }
  cursor->open = node;
  cursor->end = end;
  return TRUE;
}

/* The node of a stack, or CG_NONE if it was filtered out. */
static guint32
find_node (const Builder *self, CgStackId stack)
{
  return self->side_data->kept_stacks[stack]
             ? self->chart->aggregate->call_tree->stack_nodes[0][stack]
             : CG_NONE;
}

/* A sample lasts until the next one, unless the gap is more than twice its own length. Its own
 * length is the recorded length or duration, or else the usual interval. If @stand_ins is not
 * NULL, it gives the node to draw in place of each node. Returns FALSE once @room is used up. */
static gboolean
add_samples (const Builder *self, CgTrackId track, const guint32 *order, gsize n,
             const guint32 *stand_ins, gsize *room)
{
  const CgProfile *profile = self->side_data->profile;
  const CgSample *samples = profile->samples.data;
  CgRange range = self->side_data->range;
  guint duration_metric = cg_profile_find_role (profile, CG_ROLE_DURATION);
  gint64 interval = find_interval (samples, order, n);
  LaneCursor cursor = { track, CG_NONE, .room = *room };

  for (gsize i = 0; i < n && !cg_is_cancelled_at (self->cancellable, i); i++)
    {
      CgSample sample = samples[order[i]];
      guint32 node = find_node (self, sample.stack);
      gint64 gap = (i + 1 < n ? samples[order[i + 1]].time : MIN (profile->duration, range.until))
                   - sample.time;
      gint64 length = cg_profile_get_sample_length (profile, order[i])
                          ?: cg_costs_get (&profile->sample_costs, duration_metric, order[i]);

      if (node == CG_NONE)
        continue;
      length = length > 0 ? length : interval;
      if (!add_stretch (self, &cursor, stand_ins != NULL ? stand_ins[node] : node,
                        MAX (sample.time, range.from),
                        MAX (sample.time + (gap / 2 <= length ? gap : length), range.from)))
        return FALSE;
    }
  close_calls (self, track, cursor.open, CG_NONE, cursor.end);
  *room = cursor.room;
  return TRUE;
}

/* Adds the stretch from *@now until @end, which a thread spent in @call itself. */
static void
add_own_time (const Builder *self, LaneCursor *cursor, const CgCall *call, gint64 *now, gint64 end)
{
  CgRange cut;
  guint32 node = find_node (self, call->stack);

  if (node != CG_NONE && *now < end && !self->chart->lanes.data[cursor->track].is_shortened
      && cg_call_cut (&(CgCall){ *now, end }, self->side_data->range, &cut)
      && !add_stretch (self, cursor, node, cut.from, cut.until))
    {
      self->chart->lanes.data[cursor->track].is_shortened = TRUE;
      cursor->open = CG_NONE;
    }
  *now = end;
}

/* Under Collapse Recursion a call can be shown further out than its caller, and would overlap it.
 * So the lanes are made from the stretches between one call or return and the next. */
static void
add_folded_calls (const Builder *self)
{
  const CgProfile *profile = self->side_data->profile;
  g_auto (CgIds) open = { 0 };
  LaneCursor cursor = { .open = CG_NONE,
                        .room = profile->calls.len * CALLS_PER_SAMPLE + self->n_spare };
  gint64 now = 0;

  for (gsize i = 0; i <= profile->calls.len && !cg_is_cancelled_at (self->cancellable, i); i++)
    {
      const CgCall *call = i < profile->calls.len ? &profile->calls.data[i] : NULL;

      while (open.len > (call != NULL ? call->depth : 0))
        {
          const CgCall *ending = &profile->calls.data[open.data[--open.len]];

          add_own_time (self, &cursor, ending, &now, ending->end);
        }
      if (call == NULL || profile->stacks.data[call->stack].track != cursor.track)
        {
          close_calls (self, cursor.track, cursor.open, CG_NONE, cursor.end);
          cursor.open = CG_NONE;
        }
      if (call == NULL)
        break;
      cursor.track = profile->stacks.data[call->stack].track;
      if (open.len > 0)
        add_own_time (self, &cursor, &profile->calls.data[cg_vec_last (&open)], &now, call->start);
      now = call->start;
      cg_vec_push (&open, i);
    }
}

static void
clear_rows (CgChartLane *lane)
{
  for (gsize depth = 0; depth < lane->rows.len; depth++)
    cg_vec_clear (&lane->rows.data[depth]);
  cg_vec_clear (&lane->rows);
}

static const guint32 *
get_outer (Builder *self)
{
  const CgCallTree *call_tree = self->chart->aggregate->call_tree;

  if (self->outer != NULL)
    return self->outer;
  self->outer = cg_bulk_new (guint32, call_tree->n_nodes);
  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    self->outer[node] =
        self->depths[node] < CALLS_PER_SAMPLE ? node : self->outer[call_tree->parents[node]];
  return self->outer;
}

static void
add_thread (Builder *self, CgTrackId track, guint32 *order, gsize n)
{
  gsize room = n * CALLS_PER_SAMPLE + self->n_spare;

  qsort_r (order, n, sizeof *order, compare_sample_times, self->side_data->profile->samples.data);
  if (!add_samples (self, track, order, n, NULL, &room))
    {
      room = n * CALLS_PER_SAMPLE;
      self->n_spare = 0;
      self->chart->lanes.data[track].is_shortened = TRUE;
      clear_rows (&self->chart->lanes.data[track]);
      add_samples (self, track, order, n, get_outer (self), &room);
    }
  self->n_spare = MIN (self->n_spare, room);
}

static void
add_all_samples (Builder *self)
{
  const CgProfile *profile = self->side_data->profile;
  g_autofree guint32 *tracks = cg_bulk_new_ids (profile->samples.len);
  g_autofree guint32 *starts = NULL;
  g_autofree guint32 *order = NULL;

  for (gsize i = 0; i < profile->samples.len; i++)
    {
      CgSample sample = profile->samples.data[i];

      if (sample.time + MAX (cg_profile_get_sample_length (profile, i), 1)
              > self->side_data->range.from
          && sample.time < self->side_data->range.until && is_on_thread (profile, sample.stack))
        tracks[i] = profile->stacks.data[sample.stack].track;
    }
  order = cg_buckets_sort (tracks, profile->samples.len, profile->tracks.len, &starts);
  /* A thread's real calls say more than its samples, and the two would overlap. */
  for (CgTrackId track = 0; track < profile->tracks.len; track++)
    if (self->chart->lanes.data[track].rows.len == 0)
      add_thread (self, track, order + starts[track], starts[track + 1] - starts[track]);
}

static int
compare_calls (const void *a, const void *b)
{
  return CG_COMPARE (((const CgChartCall *) a)->end, ((const CgChartCall *) b)->end)
             ?: CG_COMPARE (((const CgChartCall *) a)->start, ((const CgChartCall *) b)->start);
}

static int
compare_lanes (const void *a, const void *b)
{
  const CgChartLane *first = a;
  const CgChartLane *second = b;

  return CG_COMPARE (second->busy_time, first->busy_time)
             ?: CG_COMPARE (first->track, second->track);
}

static void
finish_lane (CgChart *chart, CgChartLane *lane)
{
  g_autofree char *title = cg_track_get_title (chart->aggregate->sides[0].profile, lane->track);

  for (gsize depth = 0; depth < lane->rows.len; depth++)
    {
      CgChartRow *row = &lane->rows.data[depth];
      gboolean is_sorted = TRUE;

      for (gsize i = 0; i < row->len; i++)
        {
          is_sorted &= i == 0 || compare_calls (&row->data[i - 1], &row->data[i]) <= 0;
          if (depth > 0)
            continue;
          lane->busy_time += row->data[i].end - row->data[i].start;
          chart->extent = (CgRange){ MIN (chart->extent.from, row->data[i].start),
                                     MAX (chart->extent.until, row->data[i].end) };
        }
      /* Calls can be out of order if summed files have a thread in common. */
      if (!is_sorted)
        qsort (row->data, row->len, sizeof *row->data, compare_calls);
    }
  /* Translators: %s is a thread, whose deeper calls are too many to draw. */
  lane->title = lane->is_shortened ? g_strdup_printf (_ ("%s, outer levels only"), title)
                                   : g_steal_pointer (&title);
}

static int
compare_arguments (const void *first, const void *second)
{
  const CgCallArguments *a = first, *b = second;

  return CG_COMPARE (a->track, b->track) ?: CG_COMPARE (a->start, b->start) ?: CG_COMPARE (a->function, b->function);
}

/* Their functions become those of the profile set. */
static CgCallArguments *
sort_arguments (const CgAggregateSide *side_data)
{
  gsize n = side_data->profile->call_arguments.len;
  CgCallArguments *sorted = g_memdup2 (side_data->profile->call_arguments.data, n * sizeof *sorted);

  for (gsize i = 0; i < n; i++)
    sorted[i].function = side_data->joined[sorted[i].function];
  if (n > 0)
    qsort (sorted, n, sizeof *sorted, compare_arguments);
  return sorted;
}

const char *
cg_chart_get_arguments (const CgChart *chart, CgTrackId track, const CgChartCall *call)
{
  const CgProfile *profile = chart->aggregate->sides[0].profile;
  CgCallArguments key = { call->start, track, chart->aggregate->call_tree->functions[call->node] };
  const CgCallArguments *found = chart->arguments != NULL
                                     ? bsearch (&key, chart->arguments, profile->call_arguments.len,
                                                sizeof key, compare_arguments)
                                     : NULL;

  return found != NULL ? cg_profile_string (profile, found->text) : NULL;
}

CgChart *
cg_chart_new (CgAggregate *aggregate, GCancellable *cancellable)
{
  const CgCallTree *call_tree = aggregate->call_tree;
  g_autofree guint32 *depths = cg_call_tree_find_depths (call_tree);
  CgChart *chart = g_new0 (CgChart, 1);
  Builder self = { chart, &aggregate->sides[0], depths, .n_spare = SPARE_CALLS + call_tree->n_nodes,
                   .cancellable = cancellable };
  gsize n_lanes = 0;

  chart->aggregate = cg_aggregate_ref (aggregate);
  chart->arguments = sort_arguments (&aggregate->sides[0]);
  chart->extent = (CgRange){ G_MAXINT64, 0 };
  cg_vec_extend (&chart->lanes, self.side_data->profile->tracks.len, 0);
  if (aggregate->query->collapses_recursion)
    add_folded_calls (&self);
  else
    cg_call_walk (aggregate, 0, call_tree, add_call, &self, cancellable);
  add_all_samples (&self);
  g_free (self.outer);

  for (CgTrackId track = 0; track < chart->lanes.len; track++)
    if (chart->lanes.data[track].rows.len > 0)
      {
        chart->lanes.data[n_lanes] = chart->lanes.data[track];
        chart->lanes.data[n_lanes].track = track;
        finish_lane (chart, &chart->lanes.data[n_lanes++]);
      }
  chart->lanes.len = n_lanes;
  if (n_lanes > 1)
    qsort (chart->lanes.data, n_lanes, sizeof (CgChartLane), compare_lanes);
  chart->extent.from = MIN (chart->extent.from, chart->extent.until);
  chart->extent.until = MAX (chart->extent.until, chart->extent.from + 1);
  return chart;
}

void
cg_chart_free (CgChart *chart)
{
  for (gsize i = 0; i < chart->lanes.len; i++)
    {
      clear_rows (&chart->lanes.data[i]);
      g_free (chart->lanes.data[i].title);
    }
  cg_vec_clear (&chart->lanes);
  cg_aggregate_unref (chart->aggregate);
  g_free (chart->arguments);
  g_free (chart);
}

/* The answer is usually near @low, so this gallops forward from there before the binary search. */
static gsize
find_from (const CgChartRow *row, gsize low, gint64 time)
{
  gsize high = low;

  for (gsize step = 1; high < row->len && row->data[high].end < time; step *= 2)
    {
      low = high + 1;
      high = MIN (high + step, row->len);
    }
  return cg_bisect (i, low, high, row->data[i].end < time);
}

gsize
cg_chart_row_find (const CgChartRow *row, gint64 time)
{
  return find_from (row, 0, time);
}

static gboolean
is_short (const CgChartCall *call, gint64 min_length)
{
  return call->end - call->start < min_length;
}

/* The short call @first, and those after it that end within @min_length of its start. */
static CgChartBox
make_slice (const CgChartRow *row, gsize first, gint64 min_length, gsize *end)
{
  gint64 start = row->data[first].start;
  CgChartBox slice = { start, .first = first };

  *end = MAX (find_from (row, first, start + MIN (min_length, G_MAXINT64 - start)), first + 1);
  slice.end = row->data[*end - 1].end;
  slice.node =
      row->data[MIN (find_from (row, first, start + (slice.end - start) / 2), *end - 1)].node;
  slice.is_run = *end > first + 1;
  return slice;
}

gboolean
cg_chart_row_next_box (const CgChartRow *row, gsize *next, gint64 until, gint64 min_length,
                       CgChartBox *box)
{
  const CgChartCall *call = *next < row->len ? &row->data[*next] : NULL;

  if (call == NULL || call->start > until)
    return FALSE;
  if (!is_short (call, min_length))
    {
      *box = (CgChartBox){ call->start, call->end, (*next)++, call->node };
      return TRUE;
    }
  *box = make_slice (row, *next, min_length, next);
  while (*next < row->len && box->end <= until && is_short (&row->data[*next], min_length)
         && row->data[*next].start - box->end < min_length)
    {
      gsize end;
      CgChartBox slice = make_slice (row, *next, min_length, &end);

      if (slice.node != box->node)
        break;
      box->end = slice.end;
      box->is_run = TRUE;
      *next = end;
    }
  return TRUE;
}
