#include "analysis/cg-choices.h"

#include "analysis/cg-tally.h"
#include "analysis/cg-tracks.h"

static void
sum_tracks (const CgMerged *merged, CgCosts *totals)
{
  const CgPart *part = &merged->sides[0];
  const CgProfile *profile = part->profile;
  g_auto (CgTally) tally = { 0 };

  if (!profile->is_graph)
    cg_tally_init (&tally, merged, 0);
  for (guint metric = 0; metric < merged->metrics.n_real; metric++)
    {
      CgNumbers column = cg_costs_get_column (
          profile->is_graph ? &profile->place_costs : &tally.costs, part->columns[metric]);

      for (gsize i = 0; i < column.len; i++)
        if (!profile->is_graph)
          cg_costs_add (totals, metric, profile->stacks.data[i].track, column.data[i]);
        else if (profile->places.data[i].callee == CG_NONE)
          cg_costs_add (totals, metric, profile->places.data[i].track, column.data[i]);
    }
}

static void
choice_clear (gpointer data)
{
  CgChoice *choice = data;

  g_free (choice->key);
  g_free (choice->title);
  g_free (choice->totals);
}

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  return strverscmp (((const CgChoice *) a)->key, ((const CgChoice *) b)->key);
}

static GArray *
list_choices (const CgMerged *merged, CgFilterKind kind, CgCosts *totals, gboolean *is_summed)
{
  const CgProfile *profile = merged->sides[0].profile;
  GArray *list = g_array_new (FALSE, FALSE, sizeof (CgChoice));
  g_auto (CgStrings) known;

  g_array_set_clear_func (list, choice_clear);
  cg_strings_init (&known);
  for (CgTrackId track = 0; track < profile->tracks.len; track++)
    {
      g_auto (GStrv) keys = cg_track_get_keys (profile, track, kind);

      for (guint i = 0; keys[i] != NULL; i++)
        {
          CgStringId id = cg_strings_intern (&known, keys[i], -1);

          if (id > list->len)
            g_array_append_vals (list,
                                 &(CgChoice){ g_strdup (keys[i]),
                                              cg_track_describe (profile, track, kind, keys[i]),
                                              track, g_new0 (gint64, merged->metrics.n_real) },
                                 1);
          if (!*is_summed)
            sum_tracks (merged, totals);
          *is_summed = TRUE;
          for (guint metric = 0; metric < merged->metrics.n_real && id != CG_NO_STRING; metric++)
            g_array_index (list, CgChoice, id - 1).totals[metric] +=
                (guint64) cg_costs_get (totals, metric, track);
        }
    }
  g_array_sort (list, compare_keys);
  return list;
}

CgChoices *
cg_choices_new (const CgMerged *merged)
{
  CgChoices *choices = g_new0 (CgChoices, 1);
  g_auto (CgCosts) totals = { 0 };
  gboolean is_summed = FALSE;

  for (CgFilterKind kind = CG_FILTER_THREAD; kind <= CG_FILTER_LABEL; kind++)
    choices->lists[kind] = list_choices (merged, kind, &totals, &is_summed);
  return choices;
}

void
cg_choices_free (CgChoices *choices)
{
  for (CgFilterKind kind = CG_FILTER_THREAD; kind <= CG_FILTER_LABEL; kind++)
    g_array_unref (choices->lists[kind]);
  g_free (choices);
}

gint64
cg_choice_get_total (const CgChoice *choice, const CgMetrics *metrics, guint metric)
{
  return cg_metrics_weigh (metrics, metric, real, choice->totals[real]);
}
