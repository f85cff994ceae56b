/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Opens a recording in any of its forms: a file, a pipe, or the folder of `perf record --threads`.
 */
#pragma once

#include "formats/perf-data/cg-perf-header.h"
#include "formats/perf-data/cg-perf-stream.h"

/* It starts zeroed. */
typedef struct
{
  CgPerfHeader header;
  GPtrArray *streams; /* of CgPerfStream; only a folder has more than one */
  GPtrArray *inputs;  /* those that were opened here */
} CgPerfSource;

/* Whether @head starts a recording. */
gboolean cg_perf_source_has_magic (CgText head);

gboolean cg_perf_source_is_folder (const char *path);
guint64 cg_perf_source_measure_folder (const char *path, GCancellable *cancellable);

/* @source must be cleared even if this fails. */
gboolean cg_perf_source_open (CgPerfSource *source, CgReader *reader, GError **error);

/* FALSE if one of its own inputs could not be read to its end. */
gboolean cg_perf_source_check (const CgPerfSource *source, GError **error);

/* Whether more records can be appended to the reader's own input, which is all that is read. */
gboolean cg_perf_source_is_open_ended (const CgPerfSource *source);

/* Takes in that such a source has grown. FALSE if perf has finished it since, and so has added the
 * names of its events and the build ids that the earlier samples need. */
gboolean cg_perf_source_renew (CgPerfSource *source, const CgReader *reader);

void cg_perf_source_clear (CgPerfSource *source);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgPerfSource, cg_perf_source_clear)
