/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where the blocks of a Callgrind file are, and what it takes to read one of them alone. The reader
 * fills it, and it becomes the `index` of a CgInstructionFile. */
#pragma once

#include "model/cg-profile.h"

/* A block is all that follows one `fn=` line, and the file's list of functions has an entry for
 * each. A checkpoint is the start of a block from which reading can begin. There is one for each
 * part, and then one every 64 KiB, so that they take next to no memory. */
typedef struct
{
  guint64 offset;
  guint64 address; /* the bases at its start */
  guint32 line;
  guint32 file; /* first a string id, and in the finished index a position in the file's strings */
  guint32 part; /* Its track is that of the same position in the file's list. */
  guint32 block;
} CgCallgrindCheckpoint;

typedef struct
{
  gsize n_positions;
  gsize line_position;
  gsize address_position;
  gsize first_column; /* in `column_metrics` */
  gsize n_columns;
} CgCallgrindPart;

typedef struct
{
  char *path;
  gint64 size;
  gint64 modified_at;
  guint64 end_offset; /* after the last line that was read */
  gboolean can_seek;
  gboolean calls_move_bases;
  CG_VEC (CgCallgrindCheckpoint) checkpoints;
  CG_VEC (CgCallgrindPart) parts;
  CgIds column_metrics; /* positions in the file's metrics */

  /* The file's strings begin with those of its file ids, and go on with those of its name ids. */
  gsize n_file_ids;
  gsize n_name_ids;
} CgCallgrindIndex;

void cg_callgrind_index_clear (CgCallgrindIndex *index);

/* The `read` of the instruction file. */
gboolean cg_callgrind_read_instructions (const CgInstructionFile *file, const CgProfile *profile,
                                         const guint8 *is_wanted, CgInstructionCosts *costs,
                                         GCancellable *cancellable, GError **error);
