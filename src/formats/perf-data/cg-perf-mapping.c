/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-mapping.h"

#include "symbols/binaries/cg-elf-file.h"

#define IDENTITY_SIZE 24
#define MAX_BUILD_ID_SIZE 20

static void
read_identity (CgPerfMapping *self, const CgPerfRecord *record, CgPerfCursor identity)
{
  if (record->misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
    {
      gsize size = cg_perf_take_number (&identity, 1);

      cg_perf_take (&identity, 3, 1);
      if (!identity.has_overrun)
        self->build_id = cg_build_id_spell (identity.at, MIN (size, MAX_BUILD_ID_SIZE));
      return;
    }
  cg_perf_take (&identity, 2, 4); /* the device */
  self->inode = cg_perf_take_u64 (&identity);
  self->generation = cg_perf_take_u64 (&identity);
}

gboolean
cg_perf_mapping_parse (CgPerfMapping *self, const CgPerfRecord *record)
{
  CgPerfCursor body = record->body;

  *self = (CgPerfMapping){ .is_code = !(record->misc & PERF_RECORD_MISC_MMAP_DATA) };
  self->range.pid = cg_perf_take_u32 (&body);
  cg_perf_take_u32 (&body); /* the thread */
  self->range.start = cg_perf_take_u64 (&body);
  self->range.end = cg_perf_range_end (self->range.start, cg_perf_take_u64 (&body));
  self->range.offset = cg_perf_take_u64 (&body);
  if (record->type == PERF_RECORD_MMAP2)
    {
      read_identity (self, record, cg_perf_take (&body, IDENTITY_SIZE, 1));
      cg_perf_take (&body, 2, 4); /* protection and flags */
    }
  self->path = cg_perf_dup_text (body);
  return !body.has_overrun;
}

void
cg_perf_mapping_clear (CgPerfMapping *self)
{
  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->build_id, g_free);
}

gboolean
cg_perf_mapping_is_anonymous (const CgPerfMapping *self)
{
  static const char *const prefixes[] = { "//anon", "/anon_hugepage", "/dev/zero", "/SYSV", "[" };

  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (self->path, prefixes[i]))
      return !g_str_equal (self->path, "[vdso]");
  return g_str_has_prefix (self->path, "/memfd:") && self->build_id == NULL;
}
