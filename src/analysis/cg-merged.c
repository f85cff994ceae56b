#include "analysis/cg-merged.h"

#include "analysis/cg-graph.h"
#include "analysis/cg-stacks.h"
#include "analysis/cg-tracks.h"
#include "model/cg-metric-join.h"
#include "model/cg-units.h"

gboolean
cg_fail_overflow (GError **error)
{
  return cg_fail (error, CG_ERROR_FAILED, _ ("A sum of costs does not fit into 64 bits"));
}

static gboolean
check_query (const CgQuery *query, const CgPart *part, GError **error)
{
  const CgProfile *profile = part->profile;
  gboolean needs_stacks = cg_query_reshapes (query);

  for (guint i = 0; i < query->filters->len; i++)
    needs_stacks |= !cg_filter_is_by_track (cg_query_get_filter (query, i));
  if (needs_stacks && profile->is_graph)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("Filters by function need whole stacks, and a %s profile holds only callers "
                       "and callees"),
                    profile->format_title);
  if (!cg_range_is_whole (part->range) && profile->untimed_path != CG_NO_STRING)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("%s holds no times, so a range of the sum would leave out its costs"),
                    cg_profile_string (profile, profile->untimed_path));
  if (!cg_range_is_whole (part->range) && !cg_profile_has_times (profile))
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("This %s profile holds no times, so there is no range to choose"),
                    profile->format_title);
  if (part->range.from >= part->range.until)
    return cg_fail (error, CG_ERROR_USAGE, _ ("The time range ends before it begins"));
  return TRUE;
}

static void
add_side (CgMerged *merged, CgSide source)
{
  const CgProfile *profile = merged->subject->profiles[source];
  guint n_real = merged->metrics.n_real;
  CgPart *part = &merged->sides[merged->n_sides++];

  *part = (CgPart){
    .profile = profile,
    .joined = merged->subject->joined[source],
    .columns = g_new (guint, n_real),
    .range = merged->query->ranges[source],
    .chosen_tracks = cg_tracks_choose (profile, merged->query),
    .totals = g_new0 (gint64, n_real),
    .magnitudes = g_new0 (guint64, n_real),
    .peak_time = -1,
  };
  for (guint i = 0; i < n_real; i++)
    part->columns[i] = cg_profile_find_metric (profile, merged->metrics.list.data[i].name);
  merged->is_graph |= profile->is_graph;
}

G_GNUC_PRINTF (2, 3)
static void
warn_once (CgMerged *merged, const char *format, ...)
{
  g_autofree char *warning = NULL;
  va_list args;

  va_start (args, format);
  warning = g_strdup_vprintf (format, args);
  va_end (args);
  if (!g_ptr_array_find_with_equal_func (merged->warnings, warning, g_str_equal, NULL))
    g_ptr_array_add (merged->warnings, g_steal_pointer (&warning));
}

/* Says why a metric of one side is not among the merged ones. */
static void
warn_of_left_out_metric (CgMerged *merged, CgSide side, const CgMetric *metric)
{
  const CgProfile *other = merged->subject->profiles[side == CG_AFTER ? CG_BEFORE : CG_AFTER];

  if (metric->formula != NULL)
    warn_once (merged, _ ("The formula of “%s” cannot be read, so that metric is left out"),
               metric->name);
  else if (cg_metric_join (metric, other) == CG_JOIN_OTHER_UNIT)
    warn_once (
        merged,
        _ ("The profiles measure “%s” in units that do not convert, so that metric is left out"),
        metric->name);
  else
    warn_once (merged, _ ("Only one of the profiles has “%s”, so that metric is left out"),
               metric->name);
}

static void
collect_warnings (CgMerged *merged)
{
  const CgProfile *after = merged->subject->profiles[CG_AFTER];
  const CgProfile *before = merged->subject->profiles[CG_BEFORE];

  for (CgSide side = CG_AFTER; side <= (before != NULL && before != after ? CG_BEFORE : CG_AFTER);
       side++)
    {
      const CgProfile *profile = merged->subject->profiles[side];

      g_ptr_array_extend (merged->warnings, profile->warnings, cg_copy_string, NULL);
      for (guint i = 0; i < profile->metrics.len; i++)
        {
          const CgMetric *metric = &profile->metrics.data[i];

          if (cg_metrics_find (&merged->metrics, metric->name) == CG_NONE
              && (metric->formula == NULL || side == CG_AFTER))
            warn_of_left_out_metric (merged, side, metric);
        }
    }
}

/* No cost of a row is larger than the magnitudes, so if these fit then everything does. */
static gboolean
fits_64_bits (const CgMerged *merged)
{
  for (guint metric = 0; metric < merged->metrics.list.len; metric++)
    {
      unsigned __int128 bound = 0;

      for (const CgTerm *term = cg_metrics_get_terms (&merged->metrics, metric); term->weight != 0;
           term++)
        {
          guint real = term->real;
          unsigned __int128 largest = 0;
          unsigned __int128 both = 0;
          gboolean has_negatives = FALSE;

          for (CgSide side = 0; side < merged->n_sides; side++)
            {
              const CgPart *part = &merged->sides[side];

              largest = MAX (largest, part->magnitudes[real]);
              both += part->magnitudes[real];
              has_negatives |= part->magnitudes[real] != (guint64) part->totals[real];
            }
          bound += cg_magnitude (term->weight) * (has_negatives ? both : largest);
          if (bound > G_MAXINT64)
            return FALSE;
        }
    }
  return TRUE;
}

static gint64
get_self_cost (const CgMerged *merged, CgSide side, guint metric, CgFunctionId function)
{
  return cg_merged_weigh (merged, side, metric, real, merged->graphs[side]->self[real][function]);
}

static guint64
measure_whole (const CgMerged *merged, CgSide side, guint metric)
{
  const CgPart *part = &merged->sides[side];
  gboolean has_negatives = FALSE;
  guint64 sum = 0;

  if (metric < merged->metrics.n_real)
    return cg_magnitude (cg_merged_scale (merged, side, metric, part->magnitudes[metric]));
  for (const CgTerm *term = cg_metrics_get_terms (&merged->metrics, metric); term->weight != 0;
       term++)
    has_negatives |=
        term->weight < 0 || part->magnitudes[term->real] != (guint64) part->totals[term->real];
  if (!has_negatives)
    return cg_magnitude (cg_merged_get_total (merged, side, metric));

  /* The terms of a formula cancel within each cost, so the sizes of its terms do not tell. */
  for (guint32 i = 0;
       i < (merged->is_graph ? merged->graphs[side]->n_functions : merged->stacks->n_leaves); i++)
    sum += cg_magnitude (merged->is_graph ? get_self_cost (merged, side, metric, i)
                                          : cg_stacks_get_leaf_cost (merged, side, metric, i));
  return sum;
}

static gboolean
merge (CgMerged *merged, GCancellable *cancellable, GError **error)
{
  gboolean has_stacks = FALSE;

  for (CgSide side = 0; side < merged->n_sides; side++)
    {
      if (!check_query (merged->query, &merged->sides[side], error))
        return FALSE;
      has_stacks |= !merged->sides[side].profile->is_graph;
    }
  for (CgSide side = 0; side < merged->n_sides; side++)
    if (merged->sides[side].profile->is_graph
        && (merged->graphs[side] = cg_graph_new_from_places (merged, side, cancellable, error))
               == NULL)
      return FALSE;
  if (has_stacks && (merged->stacks = cg_stacks_new (merged, cancellable, error)) == NULL)
    return FALSE;

  for (CgSide side = 0; side < merged->n_sides; side++)
    {
      merged->has_stats |= !merged->is_graph && merged->sides[side].profile->calls.len > 0;
      merged->has_calls |=
          merged->is_graph ? cg_merged_get_graph (merged, side)->has_calls : merged->has_stats;
    }
  if (!fits_64_bits (merged))
    return cg_fail_overflow (error);
  for (CgSide side = 0; side < merged->n_sides; side++)
    {
      merged->wholes[side] = g_new (guint64, merged->metrics.list.len);
      for (guint metric = 0; metric < merged->metrics.list.len; metric++)
        merged->wholes[side][metric] = measure_whole (merged, side, metric);
    }
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

CgMerged *
cg_merged_new (CgSubject *subject, const CgQuery *query, GCancellable *cancellable, GError **error)
{
  g_autoptr (CgMerged) merged = g_atomic_rc_box_new0 (CgMerged);
  const CgProfile *after = subject->profiles[CG_AFTER];
  const CgProfile *before = subject->profiles[CG_BEFORE];
  CgMemoryWatch watch;
  gboolean is_merged;

  merged->subject = cg_subject_ref (subject);
  merged->query = cg_query_copy (query);
  merged->warnings = g_ptr_array_new_with_free_func (g_free);
  if (!cg_metrics_init (&merged->metrics, after, before, query, error)
      || !cg_tracks_check (after, before, query, error))
    return NULL;
  collect_warnings (merged);
  g_ptr_array_extend (merged->warnings, merged->metrics.warnings, cg_copy_string, NULL);

  if (before == NULL || query->side != CG_BEFORE)
    add_side (merged, CG_AFTER);
  if (before != NULL && query->side != CG_AFTER)
    add_side (merged, CG_BEFORE);

  /* Inline chains can make the merged stacks far larger than the file. */
  cg_memory_watch_begin (&watch, cancellable);
  is_merged = merge (merged, watch.cancellable, error);
  return cg_memory_watch_end (&watch, error) && is_merged ? g_steal_pointer (&merged) : NULL;
}

CgMerged *
cg_merged_ref (CgMerged *merged)
{
  return g_atomic_rc_box_acquire (merged);
}

static void
merged_clear (gpointer data)
{
  CgMerged *merged = data;

  for (CgSide side = 0; side < merged->n_sides; side++)
    {
      CgPart *part = &merged->sides[side];

      g_free (merged->wholes[side]);
      g_free (part->columns);
      g_free (part->chosen_tracks);
      g_free (part->totals);
      g_free (part->magnitudes);
      g_free (part->stack_nodes);
      g_free (part->kept_stacks);
      g_clear_pointer (&part->suppressions, g_array_unref);
      g_clear_pointer (&merged->graphs[side], cg_graph_free);
    }
  g_clear_pointer (&merged->stacks, cg_stacks_free);
  g_free (merged->hidden);
  g_ptr_array_unref (merged->warnings);
  cg_metrics_clear (&merged->metrics);
  cg_query_free (merged->query);
  cg_subject_unref (merged->subject);
}

void
cg_merged_unref (CgMerged *merged)
{
  g_atomic_rc_box_release_full (merged, merged_clear);
}

gint64
cg_merged_scale (const CgMerged *merged, CgSide side, guint metric, gint64 cost)
{
  __int128 product, divisor;

  if (side != CG_BEFORE || !merged->query->normalizes
      || merged->sides[CG_BEFORE].totals[metric] == 0)
    return cost;
  product = (__int128) cost * merged->sides[CG_AFTER].totals[metric];
  divisor = merged->sides[CG_BEFORE].totals[metric];
  product = (product + ((product < 0) == (divisor < 0) ? divisor : -divisor) / 2) / divisor;
  return CLAMP (product, -G_MAXINT64, G_MAXINT64);
}

static guint64
sum_side (const CgMerged *merged, CgSide side, guint metric)
{
  return cg_merged_weigh (merged, side, metric, real, merged->sides[side].totals[real]);
}

gint64
cg_merged_get_total (const CgMerged *merged, CgSide side, guint metric)
{
  if (side != CG_NET)
    return sum_side (merged, side, metric);
  return sum_side (merged, CG_AFTER, metric) - sum_side (merged, CG_BEFORE, metric);
}

gint64
cg_merged_get_whole (const CgMerged *merged, CgSide side, guint metric)
{
  guint64 after = side != CG_BEFORE ? merged->wholes[CG_AFTER][metric] : 0;
  guint64 before =
      side != CG_AFTER && cg_merged_is_comparison (merged) ? merged->wholes[CG_BEFORE][metric] : 0;

  return MAX (after, before);
}

gboolean
cg_merged_is_empty (const CgMerged *merged)
{
  for (CgSide side = 0; side < merged->n_sides && merged->is_graph; side++)
    if (merged->graphs[side]->n_present > 0)
      return FALSE;
  return merged->is_graph || merged->stacks->n_nodes == 0;
}

gboolean
cg_merged_is_estimated (CgMerged *merged)
{
  for (CgSide side = 0; side < merged->n_sides && merged->is_graph; side++)
    if (merged->graphs[side]->n_edges > 0)
      return TRUE;
  return FALSE;
}

const CgGraph *
cg_merged_get_graph (CgMerged *merged, CgSide side)
{
  if (g_once_init_enter (&merged->graphs[side]))
    g_once_init_leave (&merged->graphs[side], cg_graph_new_from_stacks (merged, side));
  return merged->graphs[side];
}
