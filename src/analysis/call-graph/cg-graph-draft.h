/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A call graph's lines in a form that a filter can change. One thread uses a draft.
 *
 * Calls within a cycle have no cost, so a draft unrolls each cycle into a forest: breadth first
 * from where it is entered, with each member below the first that calls it. A call along that
 * forest is then given the cost of all beneath it, as the estimated top-down tree does.
 *
 * The caller clears the draft, and owns the graph that is made from it. */
#pragma once

#include "analysis/call-graph/cg-call-graph.h"

typedef struct
{
  const CgCallGraph *graph;
  CG_VEC (CgLineCost) rows;
  CgNumbers calls;
  gint64 **costs; /* by real metric and row; 0 for a call within a unit until it is set */
  gboolean is_estimated;

  /* The rows grouped by their function, and the calls grouped by their callee, in the form that
   * cg_buckets_sort() returns. */
  guint32 *first_own;
  guint32 *own;
  guint32 *first_entering;
  guint32 *entering;

  /* The forest. `order` lists each unit's members in the same range as the graph's `members`
   * does, but with each member after its parent. */
  CgFunctionId *order;
  guint32 *parent_rows; /* for each function, the call from its parent, or CG_NONE */
} CgGraphDraft;

/* The head of a loop over the rows of a function, or over the calls to it. */
#define CG_FOR_EACH_OWN_ROW(row, draft, function)                                                  \
  for (guint32 at_ = (draft)->first_own[function], row;                                            \
       at_ < (draft)->first_own[(function) + 1] && (row = (draft)->own[at_], TRUE); at_++)
#define CG_FOR_EACH_ENTERING_ROW(row, draft, function)                                             \
  for (guint32 at_ = (draft)->first_entering[function], row;                                       \
       at_ < (draft)->first_entering[(function) + 1] && (row = (draft)->entering[at_], TRUE);      \
       at_++)

/* @graph must have lines, and outlive the draft. If memory is short, this returns FALSE, and
 * leaves @draft as it is. */
gboolean cg_graph_draft_init (CgGraphDraft *draft, const CgCallGraph *graph, GError **error);
void cg_graph_draft_clear (CgGraphDraft *draft);

static inline gboolean
cg_graph_draft_is_inner (const CgGraphDraft *draft, guint32 row)
{
  const CgLineCost *line = &draft->rows.data[row];

  return line->callee != CG_NONE
         && draft->graph->units[line->callee] == draft->graph->units[line->function];
}

/* Whether a function is called from outside its unit. If so, @cost is set to what those calls cost
 * in the first metric. */
gboolean cg_graph_draft_is_entry (const CgGraphDraft *draft, CgFunctionId function, double *cost);

/* Unrolls a unit from @roots, which are one or more of its members. Do this once for every unit. */
void cg_graph_draft_unroll (CgGraphDraft *draft, guint32 unit, const CgIds *roots);

/* Gives each call along the forest the cost of all beneath it. */
void cg_graph_draft_sum_forest (CgGraphDraft *draft);

/* Appends a row to a table that a filter is making. @costs are by real metric. */
void cg_graph_draft_emit (const CgGraphDraft *draft, CgLineCosts *table, CgLineCost row,
                          gint64 calls, const gint64 *costs);

/* Makes the graph of a table that cg_graph_draft_emit() filled, and takes ownership of the
 * table. Returns NULL if a sum overflows 64 bits. */
CgCallGraph *cg_graph_draft_finish (const CgGraphDraft *draft, CgLineCosts *table,
                                    GCancellable *cancellable, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgGraphDraft, cg_graph_draft_clear)
