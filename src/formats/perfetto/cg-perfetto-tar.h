/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The headers of a TAR archive, in which `trace_processor bundle` puts a trace and its symbols. */
#pragma once

#include "base/cg-text.h"

/* A header is one block, and its member's bytes are padded to whole blocks. */
#define CG_PERFETTO_TAR_BLOCK 512

typedef enum
{
  CG_PERFETTO_TAR_FILE,
  CG_PERFETTO_TAR_OTHER, /* a folder, a link, or attributes of the next member */
  CG_PERFETTO_TAR_END,
  CG_PERFETTO_TAR_MALFORMED,
} CgPerfettoTarMember;

/* Reads the block at @header. @size is that of the member without its padding. */
CgPerfettoTarMember cg_perfetto_tar_read_header (const char *header, guint64 *size);

static inline guint64
cg_perfetto_tar_pad (guint64 size)
{
  return (size + CG_PERFETTO_TAR_BLOCK - 1) / CG_PERFETTO_TAR_BLOCK * CG_PERFETTO_TAR_BLOCK;
}

/* What @head holds of the first file that is not empty. Nothing if @head is no archive. */
CgText cg_perfetto_tar_find_first_file (CgText head);
