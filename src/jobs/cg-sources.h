/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the files of a profile set in parallel. Any thread may call these. Loading blocks, so
 * the window does it in a pipeline, while the command line calls it directly. */
#pragma once

#include "analysis/profile-set/cg-profile-set.h"
#include "base/cg-progress.h"
#include "formats/cg-load.h"
#include "symbols/binaries/cg-binary-search.h"

/* What the several files of a side are. */
typedef enum
{
  CG_FILES_UNSAID, /* They are summed, unless that would mislead. A folder holds runs. */
  CG_FILES_PARTS,
  CG_FILES_RUNS,
  CG_FILES_SERIES, /* dumps of one process, one after another */
} CgFileKind;

/* What to open. A side whose profile is set is not read again. It owns all that it holds. */
typedef struct
{
  GStrv paths[2]; /* by side; each list is summed. NULL for CG_BEFORE without a comparison */
  CgProfile *profiles[2];
  GStrv renames;                 /* see cg_profile_set_new() */
  gboolean compares_with_itself; /* for two ranges of one profile */
  CgBinarySearch binaries;
  CgFileKind kind;
  GStrv source_folders;  /* see CgCodeSearch */
  gboolean is_by_detail; /* see CgReadOptions */
  CgBookmark *bookmark;  /* for the newer side's only file, or NULL; a copy does not get it */
} CgSources;

static inline gboolean
cg_sources_is_comparison (const CgSources *sources)
{
  return sources->paths[CG_BEFORE] != NULL || sources->compares_with_itself;
}

/* Sets the kind from the three options that name one. Fails if several are given. */
gboolean cg_sources_choose_kind (CgSources *sources, gboolean are_parts, gboolean are_runs,
                                 gboolean are_series, GError **error);

/* Overwrites @copy without clearing it first. The caller clears the copy. */
void cg_sources_copy (CgSources *copy, const CgSources *sources);
void cg_sources_clear (CgSources *sources);

/* Returns a new reference, or NULL if a file cannot be read or the two sides cannot be compared.
 * An empty file among several that are summed is only a warning. @progress may be NULL. */
CgProfileSet *cg_sources_load (const CgSources *sources, CgProgress *progress,
                               GCancellable *cancellable, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgSources, cg_sources_clear)
