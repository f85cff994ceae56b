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

void cg_perf_losses_add (CgPerfLosses *losses, guint64 count, gboolean is_of_samples);

/* Adds what a line of `perf script` says, given from its "PERF_RECORD_" on. */
void cg_perf_losses_read_text (CgPerfLosses *losses, CgText record);

void cg_perf_losses_warn (const CgPerfLosses *losses, CgReader *reader);
