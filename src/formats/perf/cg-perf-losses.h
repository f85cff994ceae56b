/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a recording of perf lacks. */
#pragma once

#include "formats/common/cg-reader.h"

/* Zeroed, nothing is missing. */
typedef struct
{
  gboolean has_lost;
  gboolean is_cut;
  /* perf can note one overflow twice: as lost records when it happens, and as lost samples when the
   * recording ends. */
  guint64 n_records;
  guint64 n_samples;
} CgPerfLosses;

/* Adds what a line of `perf script` says, given from its "PERF_RECORD_" on. */
void cg_perf_losses_read_text (CgPerfLosses *losses, CgText record);

/* Adds what `perf script` keeps quiet about in a perf.data file: that it is cut off, and its
 * records of lost samples. What else is wrong with the file is left to perf. */
void cg_perf_losses_read_file (CgPerfLosses *losses, const char *path, GCancellable *cancellable);

void cg_perf_losses_warn (const CgPerfLosses *losses, CgReader *reader);
