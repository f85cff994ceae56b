/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/cg-row-verdict.h"

typedef struct
{
  CgRowSet *rows;
  guint32 row;
  CgValue value;
} Cell;

static gint64
get_cost (gconstpointer data, CgSide side, guint column)
{
  const Cell *cell = data;

  return cg_row_set_get_run_column (cell->rows, cell->value, side, column)[cell->row];
}

CgRunValues
cg_row_collect_runs (CgRowSet *rows, guint32 row, CgValue value, guint metric)
{
  return cg_runs_collect (rows->aggregate, metric, get_cost, &(Cell){ rows, row, value });
}

CgJudgement
cg_row_judge (CgRowSet *rows, guint32 row, CgValue value, guint metric)
{
  CgJudgement result = { CG_VERDICT_NONE };
  gint64 shown[2];

  if (!cg_aggregate_is_comparison (rows->aggregate))
    return result;
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    shown[side] = cg_row_set_get (rows, row, value, side, metric);
  result =
      cg_runs_judge (rows->aggregate, value, metric, shown, get_cost, &(Cell){ rows, row, value });
  /* The rows behind a histogram's bar have only their sums, and not each run's part. */
  if (result.means[CG_AFTER] == 0 && result.means[CG_BEFORE] == 0
      && (shown[CG_AFTER] != 0 || shown[CG_BEFORE] != 0))
    return (CgJudgement){ CG_VERDICT_NONE };
  return result;
}

guint
cg_row_get_only_side (CgRowSet *rows, guint32 row, guint metric)
{
  guint sides = rows->flags[row] & (CG_ROW_AFTER | CG_ROW_BEFORE);

  if (!cg_aggregate_is_comparison (rows->aggregate) || sides == (CG_ROW_AFTER | CG_ROW_BEFORE))
    return 0;
  return rows->aggregate->sample_weights[metric] > 0
                 && cg_row_is_quiet (rows, row, CG_INCLUSIVE, metric)
             ? 0
             : sides;
}
