/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Describes costs and profiles in words, alike in the window and in exported drawings. Any
 * thread may call these. The caller frees each text, and must escape it. */
#pragma once

#include "analysis/findings/cg-summary.h"
#include "analysis/rows/cg-row-set.h"
#include "model/cg-notes.h"
#include "model/cg-units.h"

/* "1.2 MB → 2.0 MB, +800.0 kB (+66.7%)" */
char *cg_describe_change (const CgMetric *metric, gint64 before, gint64 after, CgStyle style);

/* A row's inclusive cost: "5.6 MB (98.7%)", or in a comparison its change as above. */
char *cg_describe_row (CgRowSet *rows, guint32 row, guint metric, CgStyle style);

/* What a drawing shows: the file, the metric and its total, and whether it is an estimate. */
char *cg_describe_drawing (CgAggregate *aggregate, guint metric, gboolean is_estimated);

/* A profile's first file, and how many more were added to it. */
char *cg_describe_files (const CgProfile *profile);

/* The same, with the folder if it would otherwise read as @other does. */
char *cg_describe_files_beside (const CgProfile *profile, const CgProfile *other);

/* The name of the recorded program, such as "indexer", or NULL if the profile does not tell. It has
 * no folder and no arguments, which may hold secrets, so it suits whatever is stored or passed on.
 */
char *cg_describe_program (const CgProfile *profile);

/* The recorded command from its program on, without a launcher such as "perf record" before it. It
 * is NULL if the profile has no command. */
char *cg_describe_command (const CgProfile *profile);

/* "200 ms – 1.50 s" */
char *cg_describe_range (CgRange range, const CgProfile *profile);

/* "Dump 2" or "Snapshot 14". With CG_NONE it is what the profile shows by itself. */
char *cg_describe_snapshot (const CgProfile *profile, guint32 number);

/* Why a binary gave no names, in a few translated words. */
const char *cg_describe_missing_binary (const CgMissingBinary *missing);

/* "Leaked: Top Functions" */
char *cg_describe_list (const CgAggregate *aggregate, const CgSummaryList *list);

/* The function or the range that a note is pinned to. */
char *cg_describe_note_subject (const CgNote *note, const CgProfile *profile);
