/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Everything that the user can change about the numbers without the file being read again. A
 * query is a plain value: copy it before handing it to another thread. The caller frees the
 * queries and strings that these functions return. */
#pragma once

#include "model/cg-function-key.h"
#include "model/cg-profile.h"

/* The two profiles of a comparison. Without one there is only CG_AFTER, and CG_NET is the same. */
typedef enum
{
  CG_AFTER,
  CG_BEFORE,
  CG_NET, /* after less before */
} CgSide;

/* Half-open, in nanoseconds since the recording began. */
typedef struct
{
  gint64 from;
  gint64 until;
} CgRange;

#define CG_WHOLE_RANGE ((CgRange){ 0, G_MAXINT64 })

static inline gboolean
cg_range_is_whole (CgRange range)
{
  return range.from <= 0 && range.until == G_MAXINT64;
}

typedef enum
{
  /* These filter by function. A stack must pass every Focus filter. */
  CG_FILTER_FOCUS,   /* keep the stacks that hold it */
  CG_FILTER_EXCLUDE, /* drop the stacks that hold it */
  CG_FILTER_HIDE,    /* charge it to its caller */
  /* These filter by track. A track must match one filter of each kind that is present. */
  CG_FILTER_THREAD, /* "tid", "pid/tid" or a name */
  CG_FILTER_PROCESS,
  CG_FILTER_HEAP,
  CG_FILTER_PART,
  CG_FILTER_LABEL, /* "key=value" */
} CgFilterKind;

typedef enum
{
  CG_MATCH_PATTERN,  /* a regular expression, found in the function's name */
  CG_MATCH_NAME,     /* the whole name */
  CG_MATCH_MODULE,   /* the whole path */
  CG_MATCH_FUNCTION, /* one function, and none of its namesakes */
} CgMatch;

typedef struct
{
  CgFilterKind kind;
  CgMatch match;
  char *text;
  CgFunctionKey *function; /* for CG_MATCH_FUNCTION, where `text` is its name; else NULL */
} CgFilter;

/* Which blocks of memory count. The limits are inclusive; see cg-block-filter.h. */
typedef struct
{
  gint64 least_size;
  gint64 most_size;
  gint64 least_lifetime;
  gint64 most_lifetime;
  gboolean counts_steps; /* The lifetimes are heap events or instructions, and not nanoseconds. */
} CgBlockFilter;

#define CG_ALL_BLOCKS ((CgBlockFilter){ 0, G_MAXINT64, 0, G_MAXINT64 })

static inline gboolean
cg_block_filter_is_by_size (const CgBlockFilter *filter)
{
  return filter->least_size > 0 || filter->most_size < G_MAXINT64;
}

static inline gboolean
cg_block_filter_is_by_lifetime (const CgBlockFilter *filter)
{
  return filter->least_lifetime > 0 || filter->most_lifetime < G_MAXINT64;
}

static inline gboolean
cg_block_filter_is_set (const CgBlockFilter *filter)
{
  return cg_block_filter_is_by_size (filter) || cg_block_filter_is_by_lifetime (filter);
}

typedef struct
{
  CgRange ranges[2];    /* by side */
  guint32 snapshots[2]; /* by side: the number of one to show, or CG_NONE; see cg-snapshots.h */
  /* In a range, leaked memory is what was allocated in it and is still held at its end, and not the
   * net change. */
  gboolean counts_held;
  CgBlockFilter blocks;
  gboolean hides_idle;
  GArray *filters; /* of CgFilter */
  gboolean hides_system;
  gboolean merges_inlined;
  gboolean collapses_recursion;
  GStrv system_rules;     /* NULL for the usual ones; see cg-system-code.h */
  GStrv code_corrections; /* may be NULL; likewise */

  GPtrArray *suppressions; /* patterns */
  gboolean ignores_builtin_suppressions;
  gboolean ignores_embedded_suppressions;

  GPtrArray *formulas; /* "NAME=FORMULA" */

  CgSide side;         /* of a comparison: CG_NET, or one profile by itself */
  gboolean normalizes; /* scale the base to the same totals */
} CgQuery;

CgQuery *cg_query_new (void);
CgQuery *cg_query_copy (const CgQuery *query);
void cg_query_free (CgQuery *query);
gboolean cg_query_equal (const CgQuery *a, const CgQuery *b);
gboolean cg_query_suppresses_alike (const CgQuery *a, const CgQuery *b);

static inline const CgFilter *
cg_query_get_filter (const CgQuery *query, guint index)
{
  return &g_array_index (query->filters, CgFilter, index);
}

static inline gboolean
cg_filter_is_by_track (const CgFilter *filter)
{
  return filter->kind >= CG_FILTER_THREAD;
}

/* Returns a translated title, such as "Focus: parse" or "Thread 1234". */
char *cg_filter_describe (const CgFilter *filter);

/* The same, with @name in place of what it matches. */
char *cg_filter_describe_as (const CgFilter *filter, const char *name);

/* Returns the index of the filter with this kind, match and text, or CG_NONE. @match must not be
 * CG_MATCH_FUNCTION. */
guint cg_query_find_filter (const CgQuery *query, CgFilterKind kind, CgMatch match,
                            const char *text);

/* These copy their arguments, and do nothing if the query already has the filter. Only the
 * second can add a filter with CG_MATCH_FUNCTION. */
void cg_query_add_filter (CgQuery *query, CgFilterKind kind, CgMatch match, const char *text);
void cg_query_add_function_filter (CgQuery *query, CgFilterKind kind,
                                   const CgFunctionKey *function);

/* Whether a range or a filter leaves out some of the cost. Choosing a snapshot and hiding idle time
 * do not count, since what they leave is then taken as the whole. */
gboolean cg_query_is_partial (const CgQuery *query);

/* Whether it drops or merges frames. */
gboolean cg_query_reshapes (const CgQuery *query);

/* Removes ranges and filters of every kind. */
void cg_query_clear_filters (CgQuery *query);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgQuery, cg_query_free)
