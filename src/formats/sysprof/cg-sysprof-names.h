/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a Sysprof capture says about addresses: its maps, forks, JIT names and embedded symbols.
 * They come in any order, so all are gathered first and look-ups follow. */
#pragma once

#include "formats/common/cg-reader.h"

typedef struct
{
  guint64 address;
  guint32 pid;
  guint32 is_kernel;
} CgSysprofAddress;

typedef struct _CgSysprofNames CgSysprofNames;

CgSysprofNames *cg_sysprof_names_new (CgReader *reader);
CgSysprofNames *cg_sysprof_names_copy (const CgSysprofNames *self);
void cg_sysprof_names_free (CgSysprofNames *self);

/* @end is exclusive. */
void cg_sysprof_names_add_map (CgSysprofNames *self, guint32 pid, guint64 start, guint64 end,
                               guint64 offset, guint64 inode, CgText path);
void cg_sysprof_names_add_fork (CgSysprofNames *self, guint32 parent, guint32 child);
void cg_sysprof_names_add_jit (CgSysprofNames *self, guint64 address, CgText name);

/* A piece of an embedded file. Files that hold no symbols are ignored. */
void cg_sysprof_names_add_chunk (CgSysprofNames *self, CgText path, CgText data, gboolean is_last);

/* Ends the gathering. FALSE if the capture holds no names at all. */
gboolean cg_sysprof_names_prepare (CgSysprofNames *self);

/* The frame of an address, with its symbol. */
CgFrameId cg_sysprof_names_get_frame (CgSysprofNames *self, const CgSysprofAddress *place);

/* Names the frames that the capture does not, from binaries no newer than this Unix time. */
void cg_sysprof_names_ask_binaries (CgSysprofNames *self, gint64 recorded_at);

/* Captures are little-endian, and their numbers are not always aligned. */
static inline guint64
cg_sysprof_number (const char *at, gsize size)
{
  guint64 value = 0;

  memcpy (&value, at, size);
  return GUINT64_FROM_LE (value);
}

/* The string at @offset, up to its NUL or to the end of @bytes. */
static inline CgText
cg_sysprof_string (CgText bytes, gsize offset)
{
  offset = MIN (offset, bytes.length);
  return (CgText){ bytes.data + offset, strnlen (bytes.data + offset, bytes.length - offset) };
}
