/* The threads, processes, heaps, parts or labels that a profile offers, with what each costs. */
#pragma once

#include "analysis/cg-merged.h"

typedef struct
{
  char *key; /* the text of the filter that chooses it */
  char *title;
  CgTrackId track; /* the first that it holds */
  gint64 *totals;  /* by real metric, over the range, whether it is chosen or not */
} CgChoice;

/* Of the first side: an array of CgChoice for each kind of filter by track. Each may be empty. */
typedef struct
{
  GArray *lists[CG_FILTER_LABEL + 1];
} CgChoices;

CgChoices *cg_choices_new (const CgMerged *merged);
void cg_choices_free (CgChoices *choices);

gint64 cg_choice_get_total (const CgChoice *choice, const CgMetrics *metrics, guint metric);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgChoices, cg_choices_free)
