/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/cg-block-filter.h"

#include "model/cg-units.h"
#include "model/heap/cg-heap-lives.h"

gboolean
cg_blocks_have_sizes (const CgProfile *profile)
{
  guint bytes = cg_profile_find_role (profile, CG_ROLE_ALLOCATED_BYTES);

  return bytes != CG_NONE && profile->metrics.data[bytes].unit == CG_UNIT_BYTES
         && profile->evidence == CG_EVIDENCE_STACKS
         && cg_profile_find_role (profile, CG_ROLE_ALLOCATION_COUNT) != CG_NONE;
}

gboolean
cg_blocks_have_lifetimes (const CgProfile *profile, CgLifeClock clock)
{
  if (profile->heaps->len > 0)
    return profile->heaps->len == profile->paths->len;
  return profile->stack_lifetimes.len > 0
         && (profile->lifetime_clock == CG_UNIT_COUNT) == (clock == CG_LIFE_STEPS);
}

static gboolean
is_given (const char *text)
{
  return text != NULL && *text != '\0';
}

gboolean
cg_block_filter_parse (CgBlockFilter *filter, const char *const texts[4], GError **error)
{
  gint64 *limits[] = { &filter->least_size, &filter->most_size, &filter->least_lifetime,
                       &filter->most_lifetime };
  guint clocks = 0;

  *filter = CG_ALL_BLOCKS;
  for (guint i = 0; i < G_N_ELEMENTS (limits); i++)
    {
      gboolean is_time = i >= 2 && is_given (texts[i]) && g_str_has_suffix (texts[i], "s");

      if (!is_given (texts[i]))
        continue;
      if (!cg_units_parse (i < 2     ? &cg_bytes_metric
                           : is_time ? &cg_time_metric
                                     : &cg_count_metric,
                           texts[i], limits[i], error))
        return FALSE;
      if (i >= 2 && (*limits[i] != 0 || limits[i] == &filter->most_lifetime))
        clocks |= 1 << (is_time ? CG_LIFE_TIME : CG_LIFE_STEPS);
    }
  filter->counts_steps = clocks == 1 << CG_LIFE_STEPS;
  if (clocks == (1 << CG_LIFE_TIME | 1 << CG_LIFE_STEPS))
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("Give both lifetimes as times, or both as plain numbers"));
  if (filter->least_size > filter->most_size || filter->least_lifetime > filter->most_lifetime)
    return cg_fail (error, CG_ERROR_USAGE, _ ("The lower limit is above the upper one"));
  return TRUE;
}

gboolean
cg_block_filter_check (const CgBlockFilter *filter, const CgProfile *profile, GError **error)
{
  CgLifeClock clock = filter->counts_steps ? CG_LIFE_STEPS : CG_LIFE_TIME;

  if (cg_block_filter_is_by_size (filter) && !cg_blocks_have_sizes (profile))
    return cg_fail (error, CG_ERROR_USAGE, _ ("This profile does not tell the sizes of blocks"));
  if (!cg_block_filter_is_by_lifetime (filter) || cg_blocks_have_lifetimes (profile, clock))
    return TRUE;
  if (!cg_blocks_have_lifetimes (profile, filter->counts_steps ? CG_LIFE_TIME : CG_LIFE_STEPS))
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("This profile does not tell the lifetimes of blocks"));
  return cg_fail (
      error, CG_ERROR_USAGE, "%s",
      filter->counts_steps
          ? _ ("This profile measures lifetimes in time, as in 10ms")
          : _ ("This profile counts lifetimes in instructions, so give a plain number"));
}

static gboolean
passes (const CgBlockFilter *filter, double size, double lifetime)
{
  return size >= (double) filter->least_size && size <= (double) filter->most_size
         && lifetime >= (double) filter->least_lifetime
         && lifetime <= (double) filter->most_lifetime;
}

static CgHeap *
filter_heap (const CgBlockFilter *filter, const CgHeap *heap, GCancellable *cancellable)
{
  g_autofree CgHeapLife *lives = cg_heap_lives_measure (heap, 0, 0, cancellable);
  g_autofree guint8 *is_kept = cg_bulk_new (guint8, heap->kinds.len);

  for (gsize kind = 0; kind < heap->kinds.len; kind++)
    is_kept[kind] = passes (filter, (double) heap->kinds.data[kind].size,
                            filter->counts_steps ? lives[kind].mean_events : lives[kind].mean_time);
  return cg_heap_new_filtered (heap, is_kept);
}

/* What each stack costs over the whole recording. */
static double *
sum_by_stack (const CgProfile *profile, CgMetricRole role)
{
  guint metric = cg_profile_find_role (profile, role);
  CgNumbers untimed = cg_costs_get_column (&profile->stack_costs, metric);
  CgNumbers timed = cg_costs_get_column (&profile->sample_costs, metric);
  double *sums = cg_bulk_new0 (double, profile->stacks.len);

  for (gsize stack = 0; stack < untimed.len; stack++)
    sums[stack] = (double) untimed.data[stack];
  for (gsize i = 0; i < timed.len; i++)
    sums[profile->samples.data[i].stack] += (double) timed.data[i];
  return sums;
}

static void
filter_stacks (const CgBlockFilter *filter, const CgProfile *profile, guint8 *kept_stacks)
{
  g_autofree double *counts = sum_by_stack (profile, CG_ROLE_ALLOCATION_COUNT);
  g_autofree double *bytes = sum_by_stack (profile, CG_ROLE_ALLOCATED_BYTES);

  for (CgStackId stack = 0; stack < profile->stacks.len; stack++)
    {
      double lifetimes =
          stack < profile->stack_lifetimes.len ? profile->stack_lifetimes.data[stack] : 0;

      kept_stacks[stack] &=
          counts[stack] > 0
          && passes (filter, bytes[stack] / counts[stack], lifetimes / counts[stack]);
    }
}

GPtrArray *
cg_block_filter_apply (const CgBlockFilter *filter, const CgProfile *profile, guint8 *kept_stacks,
                       GCancellable *cancellable)
{
  GPtrArray *heaps;

  if (!cg_block_filter_is_set (filter))
    return g_ptr_array_ref (profile->heaps);
  heaps = g_ptr_array_new_with_free_func ((GDestroyNotify) cg_heap_free);
  for (guint i = 0; i < profile->heaps->len; i++)
    g_ptr_array_add (heaps, filter_heap (filter, profile->heaps->pdata[i], cancellable));
  if (heaps->len == 0)
    filter_stacks (filter, profile, kept_stacks);
  return heaps;
}
