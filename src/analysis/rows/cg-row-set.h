/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A list of functions with costs. It is every table, and one level of every tree: top-down,
 * bottom-up, exact, estimated or compared. A tree is its roots, and a row's children are more rows.
 *
 * Rows are frozen and any thread may use them. A column is worked out on first use and kept.
 *
 * Row sets are reference counted, and own the columns and statistics that they return. */
#pragma once

#include "analysis/aggregate/cg-call-stats.h"
#include "analysis/query/cg-block-filter.h"

/* Which way a tree, or a list of callers or callees, leads. */
typedef enum
{
  CG_TOP_DOWN,
  CG_BOTTOM_UP,
} CgDirection;

typedef enum
{
  /* These three matter in a comparison. */
  CG_ROW_AFTER = 1 << CG_AFTER, /* it occurs on that side */
  CG_ROW_BEFORE = 1 << CG_BEFORE,
  CG_ROW_CHANGED = 1 << 2, /* it or a row below it changed in some metric */

  CG_ROW_HAS_CHILDREN = 1 << 3,
  CG_ROW_NO_TOTAL = 1 << 4, /* its inclusive cost is unknown, as for a call within a cycle */
  CG_ROW_IN_CYCLE = 1 << 5,
  /* The row is a cycle. Its function is the heaviest member, and its children are the members. */
  CG_ROW_CYCLE = 1 << 6,
  /* The row is a root only because the recorder left out the callers of some of its stacks. */
  CG_ROW_TRUNCATED = 1 << 7,
} CgRowFlags;

typedef struct
{
  const char *file; /* NULL if unknown */
  guint32 line;     /* 0 if unknown */
  guint64
      address; /* of an instruction, or in place of both in a CG_FUNCTION_CATCH_ALL; otherwise 0 */

  /* In a comparison the first two are the newer side's, unless the line is only in the base. These
   * are the base's, if it is there. */
  const char *before_file;
  guint32 before_line;
} CgLine;

static inline gboolean
cg_line_has_moved (const CgLine *line)
{
  return line->before_line != 0 && line->before_line != line->line;
}

static inline CgLine
cg_line_on_side (CgLine line, CgSide side)
{
  return side == CG_BEFORE ? (CgLine){ line.before_file, line.before_line, line.address } : line;
}

typedef struct _CgRowSet CgRowSet;
typedef struct _CgSearch CgSearch;

/* How one kind of row set works out its values. Every function but `fill` may be NULL. */
typedef struct
{
  gsize size;
  /* Adds one side's unscaled costs in a cost column to a zeroed column. */
  void (*fill) (CgRowSet *rows, CgValue value, CgSide side, guint metric, gint64 *column);
  gboolean is_scaled; /* `fill` copies from other rows, so its costs are scaled already. */
  /* For rows of stacks, this fills @column with each row's inclusive part of @sums, which are
   * running sums over the call tree's leaves. */
  void (*fill_sums) (CgRowSet *rows, const gint64 *sums, gint64 *column);
  /* For estimated trees in a comparison, this returns how much of a real metric moved from one
   * path to another beneath a row. */
  double (*get_moved) (CgRowSet *rows, guint32 row, guint metric);
  CgRowSet *(*expand) (CgRowSet *rows, guint32 row);
  const CgCallStats *(*get_stats) (CgRowSet *rows, guint32 row, CgSide side);
  gboolean (*leads_to) (CgRowSet *rows, guint32 row, const CgSearch *search);
  void (*clear) (CgRowSet *rows);
} CgRowSetClass;

struct _CgRowSet
{
  const CgRowSetClass *class;
  CgAggregate *aggregate;
  guint32 n;
  CgFunctionId *functions; /* CG_NONE for a row that is a line or a group */
  guint8 *flags;
  GPtrArray *labels;              /* of groups and cycles, or NULL */
  GPtrArray *untranslated_labels; /* The same labels for files that programs read. */
  CgLine *lines;                  /* of source lines or instructions, or NULL */
  GPtrArray *texts; /* of those, if they were looked for; an entry is NULL where there is none */
  gboolean are_instructions;
  gboolean has_self;
  gboolean shows_self_time; /* That stands in the place of the inclusive cost. */
  gboolean has_calls;
  gboolean is_estimated;
  gint64 ***columns;    /* by metric, then by slot */
  gint64 **run_columns; /* by value, side and cost column; NULL until one is needed */
  double *lifetimes[2][CG_N_LIFE_CLOCKS]; /* by side; see cg_row_set_get_lifetimes() */
  CgRowSet *kept_children; /* of `kept_row`, or NULL; see cg_row_set_keep_children() */
  guint32 kept_row;
};

CgRowSet *cg_row_set_ref (CgRowSet *rows);
void cg_row_set_unref (CgRowSet *rows);

/* Returns a scaled value for each row. @metric may be derived, and @side may be CG_NET. The
 * first call for a column can be slow. */
const gint64 *cg_row_set_get_column (CgRowSet *rows, CgValue value, CgSide side, guint metric);

static inline gint64
cg_row_set_get (CgRowSet *rows, guint32 row, CgValue value, CgSide side, guint metric)
{
  return cg_row_set_get_column (rows, value, side, metric)[row];
}

/* Returns the unscaled self or inclusive cost of each row in the cost column of one run. */
const gint64 *cg_row_set_get_run_column (CgRowSet *rows, CgValue value, CgSide side, guint column);

/* How wide each row is drawn: never negative, and in a comparison wide enough for both sides. */
const gint64 *cg_row_set_get_spans (CgRowSet *rows, guint metric);

/* Returns how much changed in each row and below it, counted so that a gain and a loss do not
 * cancel. An estimated tree errs on the high side, and a table has only the absolute value of
 * each row's own change. Outside a comparison these are the spans. */
const gint64 *cg_row_set_get_changes (CgRowSet *rows, guint metric);

/* Returns the mean lifetime of the blocks that each row allocates, with all that it calls, or NaN
 * where it has none. Returns NULL if these rows cannot tell. */
const double *cg_row_set_get_lifetimes (CgRowSet *rows, CgSide side, CgLifeClock clock);
gboolean cg_row_set_has_lifetimes (const CgRowSet *rows, CgLifeClock clock);

/* Returns a new reference to the children of a row, which must have CG_ROW_HAS_CHILDREN. They
 * are made anew at each call, unless they are kept. */
CgRowSet *cg_row_set_expand (CgRowSet *rows, guint32 row);

/* Keeps a reference to the children of one row, so that all who expand it share them and their
 * columns. Call this at most once for @rows, and only while no other thread has it. */
void cg_row_set_keep_children (CgRowSet *rows, guint32 row, CgRowSet *children);

/* NULL unless the row has timed calls on that side. */
const CgCallStats *cg_row_set_get_stats (CgRowSet *rows, guint32 row, CgSide side);

/* The row of a function, or CG_NONE. */
guint32 cg_row_set_find (const CgRowSet *rows, CgFunctionId function);

/* Whether a row is listed at all: one that a comparison finds unchanged is not. */
static inline gboolean
cg_row_set_is_listed (const CgRowSet *rows, guint32 row)
{
  return !cg_aggregate_is_comparison (rows->aggregate) || (rows->flags[row] & CG_ROW_CHANGED);
}

/* Returns all rows that are listed. The caller clears the list. */
CgIds cg_row_set_list (const CgRowSet *rows);

/* The side that a row is told by: the newer one, unless the row is only in the base. */
static inline CgSide
cg_row_set_get_side (const CgRowSet *rows, guint32 row)
{
  return (rows->flags[row] & (CG_ROW_AFTER | CG_ROW_BEFORE)) == CG_ROW_BEFORE ? CG_BEFORE
                                                                              : CG_AFTER;
}

/* Makes a row set of @class with @n rows, for the code that implements the class. The rows have
 * no flags, and their functions are still to be set. */
gpointer cg_row_set_new (const CgRowSetClass *class, CgAggregate *aggregate, guint32 n);

/* In a comparison, sets CG_ROW_CHANGED on each row whose values differ between the sides. Call
 * this only while the rows are being built. */
void cg_row_set_mark_changes (CgRowSet *rows, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgRowSet, cg_row_set_unref)
