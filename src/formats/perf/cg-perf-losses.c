/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf/cg-perf-losses.h"

void
cg_perf_losses_add (CgPerfLosses *losses, guint64 count, gboolean is_of_samples)
{
  guint64 *sum = is_of_samples ? &losses->n_samples : &losses->n_records;

  losses->has_lost = TRUE;
  *sum += MIN (count, G_MAXUINT64 - *sum);
}

/* The count ends the line: "PERF_RECORD_LOST lost 9". */
void
cg_perf_losses_read_text (CgPerfLosses *losses, CgText record)
{
  const char *end = record.data + record.length;
  const char *digits = end;
  guint64 count = 0;

  if (!cg_text_has_prefix (record, "PERF_RECORD_LOST"))
    return;
  while (g_ascii_isdigit (digits[-1]))
    digits--;
  if (digits == end || !cg_scan_decimal (&digits, &count))
    count = 0;
  cg_perf_losses_add (losses, count, cg_text_has_prefix (record, "PERF_RECORD_LOST_SAMPLES"));
}

void
cg_perf_losses_warn (const CgPerfLosses *losses, CgReader *reader)
{
  if (losses->is_cut)
    cg_reader_warn_of_cut (reader);
  if (losses->has_lost)
    cg_reader_warn_of_loss (reader, MAX (losses->n_records, losses->n_samples),
                            _ ("perf lost some samples while it recorded; a lower frequency (-F) "
                               "or a larger buffer (-m) avoids that"));
}
