/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/findings/cg-rules.h"

#include "base/containers/cg-buckets.h"
#include "base/containers/cg-map.h"

#define SMALLEST_LEAK 1000
#define CERTAIN_LEAK 10000 /* This much counts however large the heap is. */
#define SMALLEST_PEAK 500000
#define FEWEST_CHURNED_BLOCKS 10000
#define LONGEST_BRIEF_LIFE 10000 /* in heap events */
#define BRIEF_SHARE_OF_RUN 0.01
#define SMALLEST_WASTE 100000
#define FEWEST_REPLACEMENTS 4

void
cg_rule_leak (const CgScene *scene, CgSuspicion *suspicion)
{
  guint leaked = cg_scene_find_role (scene, CG_ROLE_LEAKED_BYTES);

  if (leaked == CG_NONE || !scene->is_whole_run
      || scene->side_data->profile->ending == CG_ENDING_NONE)
    return;
  suspicion->metric = leaked;
  suspicion->whole =
      MAX (cg_scene_get_total (scene, cg_scene_find_role (scene, CG_ROLE_PEAK_BYTES)),
           cg_scene_get_total (scene, leaked));
  suspicion->least = MAX (CLAMP (suspicion->whole / 100, SMALLEST_LEAK, CERTAIN_LEAK),
                          cg_scene_get_total (scene, leaked) / 100);
  cg_suspicion_add_costs (suspicion, scene);
}

void
cg_rule_peak (const CgScene *scene, CgSuspicion *suspicion)
{
  guint metric = cg_scene_find_role (scene, scene->side_data->profile->ending == CG_ENDING_NONE
                                                ? CG_ROLE_LEAKED_BYTES
                                                : CG_ROLE_PEAK_BYTES);

  if (metric == CG_NONE || !scene->is_whole_run)
    return;
  suspicion->metric = metric;
  suspicion->whole = cg_scene_get_total (scene, metric);
  suspicion->least = MAX (suspicion->whole / 5, SMALLEST_PEAK);
  cg_suspicion_add_costs (suspicion, scene);
}

static void
add_brief_kinds (const CgScene *scene, CgSuspicion *suspicion, guint heap_index)
{
  const CgHeap *heap = scene->side_data->heaps->pdata[heap_index];
  const gint64 *counts = scene->counts->pdata[heap_index];
  const gint64 *whole_counts = scene->whole_counts->pdata[heap_index];
  double longest = MIN (BRIEF_SHARE_OF_RUN * (double) heap->n_events, LONGEST_BRIEF_LIFE);

  for (gsize kind = 0; kind < heap->kinds.len; kind++)
    {
      double life = heap->kinds.data[kind].events_lived / (double) MAX (whole_counts[kind], 1);

      if (life <= longest)
        cg_suspicion_add (suspicion, scene, heap->kinds.data[kind].stack, (double) counts[kind],
                          (double) counts[kind] * life);
    }
}

static void
add_brief_stacks (const CgScene *scene, CgSuspicion *suspicion)
{
  const CgProfile *profile = scene->side_data->profile;

  for (CgStackId stack = 0; stack < profile->stack_lifetimes.len; stack++)
    {
      double count = (double) cg_scene_get_cost (scene, suspicion->metric, stack);

      if (profile->stack_lifetimes.data[stack]
          <= count * BRIEF_SHARE_OF_RUN * profile->lifetime_of_run)
        cg_suspicion_add (suspicion, scene, stack, count, profile->stack_lifetimes.data[stack]);
    }
}

/* A dump has no lifetimes. But the share of a stack's blocks that are in use is about the share of
 * the run that each lives for. */
static void
add_dropped_stacks (const CgScene *scene, CgSuspicion *suspicion, guint in_use)
{
  for (CgStackId stack = 0; stack < scene->side_data->profile->stacks.len; stack++)
    {
      double count = (double) cg_scene_get_cost (scene, suspicion->metric, stack);

      if ((double) cg_scene_get_cost (scene, in_use, stack) <= count * BRIEF_SHARE_OF_RUN)
        cg_suspicion_add (suspicion, scene, stack, count, 0);
    }
}

void
cg_rule_churn (const CgScene *scene, CgSuspicion *suspicion)
{
  guint count = cg_scene_find_role (scene, CG_ROLE_ALLOCATION_COUNT);
  guint in_use = cg_scene_find_role (scene, CG_ROLE_LEAKED_COUNT);

  if (count == CG_NONE)
    return;
  suspicion->metric = count;
  suspicion->whole = cg_scene_get_total (scene, count);
  suspicion->least = MAX (suspicion->whole / 20, FEWEST_CHURNED_BLOCKS);
  suspicion->has_figure =
      scene->counts->len > 0 || scene->side_data->profile->stack_lifetimes.len > 0;
  for (guint i = 0; i < scene->counts->len; i++)
    add_brief_kinds (scene, suspicion, i);
  add_brief_stacks (scene, suspicion);
  if (!suspicion->has_figure && in_use != CG_NONE)
    add_dropped_stacks (scene, suspicion, in_use);
}

/* @kinds are those of one stack, in the order in which they appeared. A block that is outgrown has
 * a successor of the next size, and most of a stack's sizes must have come about in that way. */
static void
add_outgrown_blocks (const CgScene *scene, CgSuspicion *suspicion, const CgHeap *heap,
                     const gint64 *counts, const guint32 *kinds, guint32 n_kinds)
{
  g_autofree gint64 *sizes = g_new0 (gint64, n_kinds + 1);
  g_autofree gint64 *n_blocks = g_new0 (gint64, n_kinds + 1); /* of each of those sizes */
  g_auto (CgMap) positions = { 0 };
  guint32 n_replacements = 0;
  gint64 largest = 0;
  double bytes = 0, blocks = 0;

  for (guint32 i = 0; i < n_kinds; i++)
    {
      gint64 size = heap->kinds.data[kinds[i]].size;
      guint32 position = cg_map_intern (&positions, size, positions.len);

      sizes[position] = size;
      n_blocks[position] += counts[kinds[i]];
      n_replacements += heap->replacements.data[kinds[i]];
      largest = MAX (largest, size);
    }
  for (gsize i = 1; i < positions.len; i++)
    if (sizes[i - 1] < sizes[i])
      {
        double outgrown = (double) MIN (n_blocks[i - 1], n_blocks[i]);

        blocks += outgrown;
        bytes += outgrown * (double) sizes[i - 1];
      }
  if (n_replacements >= FEWEST_REPLACEMENTS && n_replacements >= 0.8 * ((double) positions.len - 2)
      && largest / 8 >= sizes[0])
    cg_suspicion_add (suspicion, scene, heap->kinds.data[kinds[0]].stack, bytes, blocks);
}

static void
add_regrowing_stacks (const CgScene *scene, CgSuspicion *suspicion, const CgHeap *heap,
                      const gint64 *counts)
{
  g_autofree guint32 *numbers = cg_bulk_new_ids (scene->side_data->profile->stacks.len);
  g_autofree guint32 *keys = cg_bulk_new (guint32, heap->kinds.len);
  g_autofree guint32 *starts = NULL;
  g_autofree guint32 *sorted = NULL;
  guint32 n_stacks = 0;

  for (gsize kind = 0; kind < heap->kinds.len; kind++)
    if (heap->replacements.data[kind] && numbers[heap->kinds.data[kind].stack] == CG_NONE)
      numbers[heap->kinds.data[kind].stack] = n_stacks++;
  for (gsize kind = 0; kind < heap->kinds.len; kind++)
    keys[kind] = numbers[heap->kinds.data[kind].stack];
  sorted = cg_buckets_sort (keys, heap->kinds.len, n_stacks, &starts);
  for (guint32 i = 0; i < n_stacks; i++)
    add_outgrown_blocks (scene, suspicion, heap, counts, sorted + starts[i],
                         starts[i + 1] - starts[i]);
}

void
cg_rule_regrowth (const CgScene *scene, CgSuspicion *suspicion)
{
  guint allocated = cg_scene_find_role (scene, CG_ROLE_ALLOCATED_BYTES);

  if (allocated == CG_NONE)
    return;
  suspicion->metric = allocated;
  suspicion->whole = cg_scene_get_total (scene, allocated);
  suspicion->least = MAX (suspicion->whole / 100, SMALLEST_WASTE);
  suspicion->has_figure = TRUE;
  for (guint i = 0; i < scene->counts->len; i++)
    add_regrowing_stacks (scene, suspicion, scene->side_data->heaps->pdata[i],
                          scene->counts->pdata[i]);
}

void
cg_rule_unused (const CgScene *scene, CgSuspicion *suspicion)
{
  guint allocated = cg_scene_find_role (scene, CG_ROLE_ALLOCATED_BYTES);
  guint read = cg_scene_find_role (scene, CG_ROLE_READ_BYTES);
  guint written = cg_scene_find_role (scene, CG_ROLE_WRITTEN_BYTES);

  if (allocated == CG_NONE || read == CG_NONE || written == CG_NONE)
    return;
  suspicion->metric = allocated;
  suspicion->whole = cg_scene_get_total (scene, allocated);
  suspicion->least = MAX (suspicion->whole / 100, SMALLEST_WASTE);
  suspicion->has_figure = TRUE;
  for (CgStackId stack = 0; stack < scene->side_data->profile->stacks.len; stack++)
    {
      double held = (double) cg_scene_get_cost (scene, allocated, stack);
      double touched = (double) cg_scene_get_cost (scene, read, stack)
                       + (double) cg_scene_get_cost (scene, written, stack);

      if (touched <= held / 10)
        cg_suspicion_add (suspicion, scene, stack, held, touched);
    }
}
