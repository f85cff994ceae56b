/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A function's code with its costs, as a list of entries that each take one line of the screen. It
 * is made by cg-source-annotation.h or cg-assembly-annotation.h, and is then frozen, so any thread
 * may read it. The caller frees it. */
#pragma once

#include "analysis/source/cg-source-check.h"

typedef enum
{
  CG_ENTRY_LINE,
  CG_ENTRY_INSTRUCTION,
  CG_ENTRY_CALL,    /* below the line that makes it */
  CG_ENTRY_SECTION, /* the heading of an inlined file */
  CG_ENTRY_GAP,     /* code that is left out */
  CG_ENTRY_FOLD,    /* the heading of a part of very long code */
} CgEntryKind;

typedef enum
{
  CG_ENTRY_ADDED = 1 << 0,   /* These two compare the texts of both sides. */
  CG_ENTRY_REMOVED = 1 << 1, /* Its number is the base's. */
  CG_ENTRY_FIXED = 1 << 2,   /* It had a cost in the base, and has none now. */
  CG_ENTRY_HOTTEST = 1 << 3,
  CG_ENTRY_STARTS_INLINED = 1 << 4, /* The instruction before it has another `inlined`. */
} CgEntryFlags;

#define CG_N_JUMP_LANES 8

/* The arrows of jumps beside an instruction. Each has a bit for each lane; lane 0 is the innermost.
 */
typedef struct
{
  guint8 above; /* A line runs from this entry to the one before. */
  guint8 below;
  guint8 starts;
  guint8 ends;
  guint8 loops; /* The lane's jump closes a loop. */
} CgArrows;

typedef struct
{
  CgEntryKind kind;
  guint flags;
  char *text;            /* of a line or an instruction, or the path of a section */
  guint64 number;        /* a line's number or an instruction's address; 0 if it has none */
  guint32 n_below;       /* how many of the entries after it are its children */
  guint32 costs;         /* see cg_annotation_get_cost() */
  guint32 quiet_columns; /* a bit for each whose change may be noise */
  CgFunctionId callee;   /* where it leads, or CG_NONE */
  gint64 calls;

  /* The line as the profile numbers it, which ties source and assembly together. */
  const char *file;
  guint32 line;

  /* Of an instruction. */
  const char *inlined;
  guint64 target; /* of a jump within this code, or 0 */
  gint64 n_reached;
  gint64 n_taken;
  guint32 loop_depth;
  CgArrows arrows;
} CgEntry;

#define CG_MAX_COST_COLUMNS 12

typedef struct
{
  guint metric;
  CgSide side;
  guint64 total; /* the sum of the absolute costs of all rows */
} CgCostColumn;

typedef struct
{
  CgRowSet *rows;
  CG_VEC (CgCostColumn) columns;
  guint main_column; /* The chosen metric's, and in a comparison its change. */
  CG_VEC (CgEntry) entries;
  CgNumbers costs;
  guint64 largest_number;

  /* Of source. */
  const char *file; /* as the profile spells it; NULL if it has no lines */
  char *path;       /* where it was found, or NULL */
  CgSourceState state;
  gint64 shift;
  gboolean is_diff;

  /* Of assembly. */
  guint n_lanes;
} CgAnnotation;

void cg_annotation_free (CgAnnotation *annotation);

/* An entry's inclusive cost. */
static inline gint64
cg_annotation_get_cost (const CgAnnotation *annotation, const CgEntry *entry, guint column)
{
  return entry->costs != CG_NONE ? annotation->costs.data[entry->costs + column] : 0;
}

/* The rest is for the code that makes annotations. */

/* Keeps a reference to @rows. The first of @metrics is the chosen one. @side is CG_NET, unless a
 * comparison is to show no changes. */
CgAnnotation *cg_annotation_new (CgRowSet *rows, const CgIds *metrics, CgSide side);

/* Appends an entry without costs, and returns it. That is valid until the next is added. @text,
 * which may be NULL, is copied and made fit for one line. */
CgEntry *cg_annotation_add (CgAnnotation *annotation, CgEntryKind kind, const char *text,
                            guint64 number);

/* Gives the last entry the costs of one of the annotation's rows. With @lists_callees, the
 * functions that it calls follow as its children. */
void cg_annotation_add_costs (CgAnnotation *annotation, guint32 row, gboolean lists_callees);

/* Makes the entries after @heading its children, and gives it the sum of their costs. */
void cg_annotation_close_heading (CgAnnotation *annotation, gsize heading);

/* Puts the entries from @first on under headings that fold, if they are too many to lay out at
 * once. */
void cg_annotation_fold (CgAnnotation *annotation, gsize first);

/* Flags the entry that is to be shown first. */
void cg_annotation_mark_hottest (CgAnnotation *annotation);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgAnnotation, cg_annotation_free)
