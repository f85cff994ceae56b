/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-carry-over.h"

#include "analysis/query/cg-block-filter.h"
#include "analysis/query/cg-snapshots.h"
#include "analysis/query/cg-tracks.h"

typedef struct
{
  const CgProfile *after;
  const CgProfile *before; /* may be NULL */
  CgQuery *kept;
  GPtrArray *warnings;
} CarryOver;

/* A formula may build on those before it, so they are tried in their order. */
static void
carry_formulas (CarryOver *self, const CgQuery *query)
{
  g_ptr_array_set_size (self->kept->formulas, 0);
  for (guint i = 0; i < query->formulas->len; i++)
    {
      g_auto (CgMetrics) metrics = { 0 };

      g_ptr_array_add (self->kept->formulas, g_strdup (query->formulas->pdata[i]));
      if (cg_metrics_init (&metrics, self->after, self->before, self->kept, NULL))
        continue;
      g_ptr_array_set_size (self->kept->formulas, (int) self->kept->formulas->len - 1);
      g_ptr_array_add (self->warnings,
                       g_strdup_printf (_ ("The formula “%s” no longer applies, and was removed"),
                                        (const char *) query->formulas->pdata[i]));
    }
}

static void
carry_tracks (CarryOver *self)
{
  for (guint i = self->kept->filters->len; i-- > 0;)
    {
      const CgFilter *filter = cg_query_get_filter (self->kept, i);
      g_autofree char *title = NULL;
      gboolean is_after, is_before;

      if (!cg_filter_is_by_track (filter))
        continue;
      title = cg_filter_describe (filter);
      is_after = cg_tracks_have_match (self->after, filter);
      is_before = cg_tracks_have_match (self->before, filter);
      if (!is_after && !is_before)
        {
          g_ptr_array_add (
              self->warnings,
              g_strdup_printf (_ ("The filter “%s” no longer applies, and was removed"), title));
          g_array_remove_index (self->kept->filters, i);
        }
      else if (self->before != NULL && is_after != is_before)
        g_ptr_array_add (
            self->warnings,
            g_strdup_printf (_ ("The filter “%s” matches in only one of the two profiles"), title));
    }
}

static void
carry_blocks_and_snapshots (CarryOver *self)
{
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      const CgProfile *profile = side == CG_AFTER ? self->after : self->before;

      if (profile == NULL || !cg_snapshots_check (profile, self->kept->snapshots[side], NULL))
        self->kept->snapshots[side] = CG_NONE;
      if (profile == NULL || cg_block_filter_check (&self->kept->blocks, profile, NULL))
        continue;
      self->kept->blocks = CG_ALL_BLOCKS;
      g_ptr_array_add (self->warnings,
                       g_strdup (_ ("The filter on blocks no longer applies, and was removed")));
    }
}

/* Returns whether there was a range. */
static gboolean
drop_range (CarryOver *self)
{
  CgRange *ranges = self->kept->ranges;

  if (cg_range_is_whole (ranges[CG_AFTER]) && cg_range_is_whole (ranges[CG_BEFORE]))
    return FALSE;
  ranges[CG_AFTER] = ranges[CG_BEFORE] = CG_WHOLE_RANGE;
  g_ptr_array_add (self->warnings,
                   g_strdup (_ ("The time range no longer applies, and was removed")));
  return TRUE;
}

CgAggregate *
cg_carry_over (CgProfileSet *profile_set, const CgQuery *query, GCancellable *cancellable,
               GError **error)
{
  g_autoptr (CgQuery) kept = cg_query_copy (query);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) cause = NULL;
  CarryOver self = { profile_set->profiles[CG_AFTER], profile_set->profiles[CG_BEFORE], kept,
                     warnings };
  CgAggregate *aggregate;

  carry_formulas (&self, query);
  carry_tracks (&self);
  carry_blocks_and_snapshots (&self);

  /* All else is settled, so a usage error here is put down to the range. */
  aggregate = cg_aggregate_new (profile_set, kept, cancellable, &cause);
  if (g_error_matches (cause, CG_ERROR, CG_ERROR_USAGE) && drop_range (&self))
    aggregate = cg_aggregate_new (profile_set, kept, cancellable, error);
  else if (aggregate == NULL)
    g_propagate_error (error, g_steal_pointer (&cause));

  for (guint i = 0; aggregate != NULL && i < warnings->len; i++)
    g_ptr_array_insert (aggregate->warnings, (int) i, g_strdup (warnings->pdata[i]));
  return aggregate;
}
