/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A function's source with its costs, for the first side: its own file, then a section for each
 * file that was inlined into it. An annotation is frozen, so any thread may read it. The caller
 * frees it. */
#pragma once

#include "analysis/rows/cg-row-set.h"

typedef enum
{
  CG_ENTRY_LINE,
  CG_ENTRY_CALL,    /* below the line that makes it */
  CG_ENTRY_SECTION, /* the heading of an inlined file */
  CG_ENTRY_GAP,     /* lines that are left out */
} CgEntryKind;

typedef struct
{
  CgEntryKind kind;
  char *text;      /* of a line, or the path of a section */
  guint32 number;  /* of a line, or 0 */
  guint32 n_below; /* how many of the entries after it are its children */
  gint64 cost;     /* inclusive */
  CgFunctionId callee;
  gint64 calls;
} CgEntry;

typedef struct
{
  CgRowSet *lines;
  guint metric;
  const char *file; /* as the profile spells it; NULL if it has no lines */
  char *path;       /* where it was found, or NULL */
  gboolean is_newer;
  CG_VEC (CgEntry) entries;
  guint32 hottest; /* an entry, or CG_NONE */
  gint64 total;    /* the sum of the absolute costs of the files */
} CgAnnotation;

/* @lines comes from cg_lines_new() for @function, and the result keeps a reference to it. For
 * @folders see cg_source_file_find(). This reads files, so do not call it in the main loop. If a
 * file cannot be read, its lines have their costs and an empty text. */
CgAnnotation *cg_annotation_new (CgRowSet *lines, CgFunctionId function, guint metric,
                                 const char *const *folders);
void cg_annotation_free (CgAnnotation *annotation);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgAnnotation, cg_annotation_free)
