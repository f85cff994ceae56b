/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-code.h"

#include "formats/common/cg-sampled.h"

void
cg_perf_code_init (CgPerfCode *self, CgReader *reader, const CgPerfHeader *header)
{
  *self = (CgPerfCode){ reader,
                        cg_perf_processes_new (reader),
                        cg_perf_binaries_new (reader, header),
                        cg_perf_kernel_new (reader, header),
                        cg_perf_jit_new (reader, header),
                        CG_NONE };
}

void
cg_perf_code_clear (CgPerfCode *self)
{
  cg_perf_processes_free (self->processes);
  cg_perf_binaries_free (self->binaries);
  cg_perf_kernel_free (self->kernel);
  cg_perf_jit_free (self->jit);
}

static void
read_mapping (CgPerfCode *self, const CgPerfRecord *record)
{
  g_auto (CgPerfMapping) mapping = { 0 };
  guint mode = cg_perf_record_get_mode (record);

  if (!cg_perf_mapping_parse (&mapping, record))
    cg_reader_note (self->reader, _ ("a record is too short for what it holds"));
  else if (mode == PERF_RECORD_MISC_KERNEL)
    cg_perf_kernel_map (self->kernel, &mapping);
  else if (mode != PERF_RECORD_MISC_GUEST_KERNEL && mode != PERF_RECORD_MISC_GUEST_USER)
    {
      cg_perf_jit_note_mapping (self->jit, &mapping);
      if (mapping.is_code)
        mapping.range.owner = cg_perf_binaries_add (self->binaries, &mapping);
      cg_perf_processes_map (self->processes, &mapping.range);
    }
}

void
cg_perf_code_read_record (CgPerfCode *self, const CgPerfRecord *record)
{
  if (record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2)
    read_mapping (self, record);
  else if (record->type == PERF_RECORD_KSYMBOL)
    cg_perf_kernel_read_symbol (self->kernel, record);
  else
    cg_perf_processes_read_record (self->processes, record);
}

/* A child that was forked runs the code that its parent compiled, and may add its own. */
static CgFrameId
get_anonymous_frame (CgPerfCode *self, const CgPerfStamp *stamp, const CgPerfRange *range,
                     guint64 address)
{
  CgFrameId frame = cg_perf_jit_get_frame (self->jit, stamp->pid, address, stamp->time);

  if (frame == CG_NONE && range->pid != stamp->pid)
    frame = cg_perf_jit_get_frame (self->jit, range->pid, address, stamp->time);
  return frame != CG_NONE ? frame : cg_perf_binaries_get_frame (self->binaries, range, address);
}

static inline CgFrameId
get_user_frame (CgPerfCode *self, const CgPerfStamp *stamp, CgPerfAddressSpace *space,
                guint64 address)
{
  CgFrameId frame = cg_map_get (&space->frames, address);
  const CgPerfRange *range = frame == CG_NONE ? cg_perf_ranges_find (space->ranges, address) : NULL;

  if (range == NULL)
    return frame;
  /* Compiled code is replaced without a new mapping, so its frames cannot be kept by address. */
  if (cg_perf_binary_is_anonymous (range->owner))
    return get_anonymous_frame (self, stamp, range, address);
  frame = cg_perf_binaries_get_frame (self->binaries, range, address);
  cg_map_set (&space->frames, address, frame);
  return frame;
}

static inline CgSiteId
descend (CgPerfCode *self, CgSiteId site, CgFrameId frame)
{
  if (frame == CG_NONE && self->unknown_frame == CG_NONE)
    self->unknown_frame = cg_sampled_unknown_frame (self->reader);
  return cg_builder_site (self->reader->builder, site,
                          frame != CG_NONE ? frame : self->unknown_frame);
}

CgPerfSites
cg_perf_code_get_sites (CgPerfCode *self, const CgPerfStamp *stamp, const CgPerfChain *chain,
                        const CgNumbers *addresses, gboolean is_wait)
{
  CgPerfAddressSpace *space = cg_perf_processes_get_address_space (self->processes, stamp->pid);
  const gint64 *kernel = addresses->data + chain->first + chain->n_foreign;
  const gint64 *user = kernel + chain->n_kernel;
  CgSiteId site = CG_NONE;
  CgSiteId waiting;
  /* Every wait ends in the same few functions of the kernel. So a program's wait belongs to its own
   * innermost call, and that of a kernel thread to the last function before the scheduler. */
  gboolean seeks_scheduler = is_wait && chain->n_user == 0;

  for (guint i = chain->n_user; i-- > 0;)
    site = descend (self, site, get_user_frame (self, stamp, space, user[i]));
  waiting = site;
  for (guint i = chain->n_kernel; i-- > 0;)
    {
      site = descend (self, site, cg_perf_kernel_get_frame (self->kernel, kernel[i]));
      seeks_scheduler = seeks_scheduler && !cg_perf_kernel_is_scheduler (self->kernel, kernel[i]);
      if (seeks_scheduler)
        waiting = site;
    }
  for (guint i = 0; i < chain->n_foreign; i++)
    site = descend (self, site, CG_NONE);
  return (CgPerfSites){ site, waiting };
}

void
cg_perf_code_name_frames (CgPerfCode *self)
{
  cg_perf_kernel_name_frames (self->kernel);
  cg_perf_binaries_name_frames (self->binaries);
}
