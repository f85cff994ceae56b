/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A record that says what was mapped into memory. */
#pragma once

#include "formats/perf-data/cg-perf-ranges.h"
#include "formats/perf-data/cg-perf-record.h"

typedef struct
{
  CgPerfRange range; /* without an owner */
  gboolean is_code;
  char *path;

  /* A record has either a build id or an inode, and that of an old kernel has neither. */
  char *build_id;
  guint64 inode;
  guint32 generation;
} CgPerfMapping;

/* FALSE if the record is too short. @mapping must be cleared in any case. */
gboolean cg_perf_mapping_parse (CgPerfMapping *mapping, const CgPerfRecord *record);
void cg_perf_mapping_clear (CgPerfMapping *mapping);

/* Whether it is memory without a binary behind it, such as a JIT compiler fills. */
gboolean cg_perf_mapping_is_anonymous (const CgPerfMapping *mapping);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgPerfMapping, cg_perf_mapping_clear)
