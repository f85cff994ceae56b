/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/cg-format-table.h"

#include "formats/common/cg-format.h"

extern const CgFormat cg_callgrind_format;
extern const CgFormat cg_cpuprofile_format;
extern const CgFormat cg_ctf_format;
extern const CgFormat cg_dhat_format;
extern const CgFormat cg_firefox_format;
extern const CgFormat cg_folded_format;
extern const CgFormat cg_heaptrack_format;
extern const CgFormat cg_massif_format;
extern const CgFormat cg_perf_data_format;
extern const CgFormat cg_perf_script_format;
extern const CgFormat cg_perfetto_format;
extern const CgFormat cg_pprof_format;
extern const CgFormat cg_speedscope_format;
extern const CgFormat cg_sysprof_format;
extern const CgFormat cg_trace_event_format;

/* From the surest sign to the least sure: magic numbers, JSON keys, Protocol Buffers, then text. */
const CgFormat *const cg_formats[] = {
  &cg_perf_data_format,   &cg_sysprof_format,    &cg_heaptrack_format, &cg_speedscope_format,
  &cg_firefox_format,     &cg_cpuprofile_format, &cg_dhat_format,      &cg_trace_event_format,
  &cg_pprof_format,       &cg_perfetto_format,   &cg_callgrind_format, &cg_massif_format,
  &cg_perf_script_format, &cg_folded_format,     &cg_ctf_format,       NULL,
};
