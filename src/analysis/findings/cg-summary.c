/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/findings/cg-summary.h"

/* What the thread that makes the findings needs. */
typedef struct
{
  CgAggregate *aggregate;
  GCancellable *cancellable;
} Errand;

static gboolean
rank_same_functions (const GArray *ranks, const GArray *others)
{
  for (guint i = 0; i < ranks->len && ranks->len == others->len; i++)
    if (g_array_index (ranks, CgRank, i).function != g_array_index (others, CgRank, i).function)
      return FALSE;
  return ranks->len == others->len;
}

/* Samples and their time are two measures of one thing, and a second list would say nothing new. */
static gboolean
repeats_a_list (const CgSummary *summary, guint metric, const GArray *ranks)
{
  const CgAggregate *aggregate = summary->functions->aggregate;

  for (guint i = 0; i < summary->n_lists; i++)
    if (summary->lists[i].metric != metric
        && (cg_aggregate_get_metric (aggregate, metric)->role == CG_ROLE_SAMPLE_COUNT
            || cg_aggregate_get_metric (aggregate, summary->lists[i].metric)->role
                   == CG_ROLE_SAMPLE_COUNT)
        && rank_same_functions (ranks, summary->lists[i].ranks))
      return TRUE;
  return FALSE;
}

static void
add_list (CgSummary *summary, CgRanker *ranker, guint metric, CgRankKind kind)
{
  g_autoptr (GArray) ranks = cg_ranker_rank (ranker, metric, kind, CG_NONE, CG_SUMMARY_LIST_LENGTH);

  if (!repeats_a_list (summary, metric, ranks))
    summary->lists[summary->n_lists++] = (CgSummaryList){ metric, kind, g_steal_pointer (&ranks) };
}

static CgNames *
name_functions (const CgSummary *summary, GCancellable *cancellable)
{
  g_auto (CgIds) functions = { 0 };

  for (guint i = 0; i < summary->n_lists; i++)
    for (guint j = 0; j < summary->lists[i].ranks->len; j++)
      cg_vec_push (&functions, g_array_index (summary->lists[i].ranks, CgRank, j).function);
  for (gsize i = 0; i < summary->findings->list.len; i++)
    cg_vec_push (&functions, summary->findings->list.data[i].function);
  return cg_names_new (summary->functions->aggregate->profile_set, &functions, cancellable);
}

static gpointer
make_findings (gpointer data)
{
  const Errand *errand = data;

  return cg_findings_new (errand->aggregate, errand->cancellable);
}

CgSummary *
cg_summary_new (CgRowSet *functions, guint metric, GCancellable *cancellable)
{
  const CgAggregate *aggregate = functions->aggregate;
  gboolean compares = cg_aggregate_is_comparison (aggregate);
  g_autoptr (CgRanker) ranker = NULL;
  CgSummary *summary = g_new0 (CgSummary, 1);
  Errand errand = { functions->aggregate, cancellable };
  /* The findings take as long as all the rest. */
  GThread *findings = g_thread_new ("findings", make_findings, &errand);

  summary->functions = cg_row_set_ref (functions);
  summary->metric = metric;
  ranker = cg_ranker_new (functions);
  add_list (summary, ranker, metric, compares ? CG_RANK_INCREASES : CG_RANK_LARGEST);
  if (compares)
    add_list (summary, ranker, metric, CG_RANK_DECREASES);

  /* The metrics after the chosen one come next: for a heap, the leaks follow the peak. */
  for (guint i = 1; i < aggregate->metrics.list.len && summary->n_lists < CG_SUMMARY_MAX_LISTS
                    && !compares && !g_cancellable_is_cancelled (cancellable);
       i++)
    if (cg_aggregate_get_whole (aggregate, CG_NET, (metric + i) % aggregate->metrics.list.len) != 0)
      add_list (summary, ranker, (metric + i) % aggregate->metrics.list.len, CG_RANK_LARGEST);

  summary->findings = g_thread_join (findings);
  summary->leading_findings = cg_findings_choose (summary->findings, CG_SUMMARY_MAX_FINDINGS);
  summary->names = name_functions (summary, cancellable);
  return summary;
}

void
cg_summary_free (CgSummary *summary)
{
  for (guint i = 0; i < summary->n_lists; i++)
    g_array_unref (summary->lists[i].ranks);
  cg_findings_free (summary->findings);
  cg_vec_clear (&summary->leading_findings);
  g_clear_pointer (&summary->names, cg_names_unref);
  cg_row_set_unref (summary->functions);
  g_free (summary);
}
