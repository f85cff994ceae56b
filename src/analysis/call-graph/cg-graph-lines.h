/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The source lines that a call graph is made of: those of a profile, or what a filter left of
 * them. Either way, these functions give them in the profile set's function ids and real
 * metrics. They are frozen, and any thread may read them. */
#pragma once

#include "model/cg-profile.h"

typedef struct
{
  const CgLineCosts *table;

  /* These translate a profile's table. They are NULL for one that a filter made. */
  CgFunctionId *function_ids;
  const guint *columns; /* the table's column for each real metric */
  const guint8 *chosen_tracks;
  const CgTrack *tracks;
  guint n_real; /* Each further group of this many metrics is the part of one run. */

  CgLineCosts *own_table; /* the same as `table` if a filter made it, else NULL */
} CgGraphLines;

/* The lines of @profile on the chosen tracks. @joined gives the profile set's id for each of its
 * functions. All arguments must outlive the result. The caller clears it. */
CgGraphLines cg_graph_lines_of_profile (const CgProfile *profile, const CgFunctionId *joined,
                                        const guint *columns, guint n_real,
                                        const guint8 *chosen_tracks);

void cg_graph_lines_clear (CgGraphLines *lines);

/* Returns the number of rows, including those on tracks that were not chosen. Check each row
 * with cg_graph_lines_has(). */
static inline gsize
cg_graph_lines_count (const CgGraphLines *lines)
{
  return lines->table != NULL ? lines->table->rows.len : 0;
}

static inline gboolean
cg_graph_lines_has (const CgGraphLines *lines, gsize row)
{
  return lines->chosen_tracks == NULL || lines->chosen_tracks[lines->table->rows.data[row].track];
}

/* Returns a row with the profile set's function ids. Its file and track keep the profile's ids. */
static inline CgLineCost
cg_graph_lines_get (const CgGraphLines *lines, gsize row)
{
  CgLineCost line = lines->table->rows.data[row];

  if (lines->function_ids != NULL)
    {
      line.function = lines->function_ids[line.function];
      line.callee = line.callee != CG_NONE ? lines->function_ids[line.callee] : CG_NONE;
    }
  return line;
}

static inline guint
cg_graph_lines_find_column (const CgGraphLines *lines, guint metric)
{
  CG_ASSUME (lines->columns == NULL || lines->n_real > 0);
  return lines->columns != NULL ? lines->columns[metric % lines->n_real] : metric;
}

/* Whether a row's value in the column that cg_graph_lines_find_column() gives counts for @metric.
 */
static inline gboolean
cg_graph_lines_counts_for (const CgGraphLines *lines, gsize row, guint metric)
{
  CG_ASSUME (lines->columns == NULL || lines->n_real > 0);
  return lines->columns == NULL || metric < lines->n_real
         || lines->tracks[lines->table->rows.data[row].track].run == metric / lines->n_real - 1;
}

static inline gint64
cg_graph_lines_get_cost (const CgGraphLines *lines, gsize row, guint metric)
{
  if (!cg_graph_lines_counts_for (lines, row, metric))
    return 0;
  return cg_costs_get (&lines->table->values, cg_graph_lines_find_column (lines, metric), row);
}

static inline gint64
cg_graph_lines_get_calls (const CgGraphLines *lines, gsize row)
{
  return lines->table->calls.data[row];
}
