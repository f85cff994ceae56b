/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Whether the text on disk is what was profiled, as far as one function is concerned.
 * docs/code.md gives the rules. Any thread may call this, and it blocks on the disk. */
#pragma once

#include "analysis/rows/cg-row-set.h"
#include "analysis/source/cg-code-search.h"
#include "analysis/source/cg-source-text.h"

/* From worst to best. */
typedef enum
{
  CG_SOURCE_MISSING,
  CG_SOURCE_CHANGED,    /* The costs would stand beside other text. */
  CG_SOURCE_DOUBTFUL,   /* Nothing contradicts them, but the file or the program is newer. */
  CG_SOURCE_SHIFTED,    /* The file has changed, and it is certain where the function is now. */
  CG_SOURCE_UNVERIFIED, /* Nothing tells either way. */
  CG_SOURCE_VERIFIED,
} CgSourceState;

typedef struct
{
  CgSourceState state;
  CgSourceText *text; /* NULL only if the file is missing */
  gint64 shift;       /* A recorded line plus this is the line of the text. */
  gboolean is_kept;   /* The text is the one that a saved profile holds. */
} CgSource;

/* Finds and judges a file of one side. @lines are the rows of the function's lines, and @file is
 * that of some of them on this side. Of several candidates the best is taken. The caller clears the
 * result. */
CgSource cg_source_check (CgRowSet *lines, CgFunctionId function, CgSide side, const char *file,
                          const CgCodeSearch *search, GCancellable *cancellable);

static inline gboolean
cg_source_is_usable (const CgSource *source)
{
  return source->state > CG_SOURCE_CHANGED;
}

/* The text of a recorded line, which the source owns; or NULL if there is none to show. */
const char *cg_source_get_line (const CgSource *source, guint32 line);

static inline void
cg_source_clear (CgSource *source)
{
  g_clear_pointer (&source->text, cg_source_text_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgSource, cg_source_clear)
