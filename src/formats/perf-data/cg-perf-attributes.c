/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-attributes.h"

#include <time.h>

/* The positions of flags in the bit field. */
enum
{
  INHERIT = 1,
  EXCLUDE_USER = 4,
  EXCLUDE_KERNEL = 5,
  FREQUENCY = 10,
  SAMPLE_ID_ALL = 18,
  USE_CLOCK_ID = 25,
};

/* A big-endian compiler fills a bit field from its top. */
static gboolean
has_flag (const CgPerfCursor *cursor, guint64 flags, guint position)
{
  return flags >> (cursor->is_big_endian ? 63 - position : position) & 1;
}

CgPerfAttributes
cg_perf_attributes_take (CgPerfCursor *cursor)
{
  CgPerfAttributes self = { .type = cg_perf_take_u32 (cursor) };
  guint32 size = cg_perf_take_u32 (cursor);
  /* The first version left its size at 0. Fields that an old version lacks are read as zeros. */
  CgPerfCursor fields = cg_perf_take (cursor, MAX (size, PERF_ATTR_SIZE_VER0) - 8, 1);
  guint64 flags;
  guint32 clock;

  self.config = cg_perf_take_u64 (&fields);
  self.period = cg_perf_take_u64 (&fields);
  self.sample_fields = cg_perf_take_u64 (&fields);
  self.read_fields = cg_perf_take_u64 (&fields);
  flags = cg_perf_take_u64 (&fields);
  cg_perf_take (&fields, 3, 8); /* wake-ups and breakpoints */
  self.branch_fields = cg_perf_take_u64 (&fields);
  self.registers = cg_perf_take_u64 (&fields);
  cg_perf_take_u32 (&fields); /* the size of the copied stack */
  clock = cg_perf_take_u32 (&fields);
  cg_perf_take (&fields, 3, 4); /* interrupt registers and the watermark of a processor trace */
  self.max_chain_length = cg_perf_take_number (&fields, 2) ?: PERF_MAX_STACK_DEPTH;

  /* The field then holds a frequency. */
  if (has_flag (cursor, flags, FREQUENCY))
    self.period = 0;
  self.is_inherited = has_flag (cursor, flags, INHERIT);
  self.excludes_user = has_flag (cursor, flags, EXCLUDE_USER);
  self.excludes_kernel = has_flag (cursor, flags, EXCLUDE_KERNEL);
  self.stamps_all_records = has_flag (cursor, flags, SAMPLE_ID_ALL);
  self.uses_monotonic_clock = has_flag (cursor, flags, USE_CLOCK_ID) && clock == CLOCK_MONOTONIC;
  return self;
}

char *
cg_perf_attributes_spell_name (const CgPerfAttributes *self)
{
  static const char *const hardware[] = { "cycles",
                                          "instructions",
                                          "cache-references",
                                          "cache-misses",
                                          "branches",
                                          "branch-misses",
                                          "bus-cycles",
                                          "stalled-cycles-frontend",
                                          "stalled-cycles-backend",
                                          "ref-cycles" };
  static const char *const software[] = {
    "cpu-clock",    "task-clock",   "page-faults",      "context-switches", "cpu-migrations",
    "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy"
  };
  const char *modifier = self->excludes_user == self->excludes_kernel ? ""
                         : self->excludes_kernel                      ? ":u"
                                                                      : ":k";
  /* The upper half of a hardware event's number says which kind of core counts it. */
  guint32 hardware_event = self->config;

  if (self->type == PERF_TYPE_HARDWARE && hardware_event < G_N_ELEMENTS (hardware))
    return g_strconcat (hardware[hardware_event], modifier, NULL);
  if (self->type == PERF_TYPE_SOFTWARE && self->config < G_N_ELEMENTS (software))
    return g_strconcat (software[self->config], modifier, NULL);
  return g_strdup_printf ("event-%u-0x%" G_GINT64_MODIFIER "x%s", self->type, self->config,
                          modifier);
}
