/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A file that holds costs by instruction, which are read only when they are asked for. They can be
 * ten times as many as all else in a call graph, and a user looks at those of a few functions.
 *
 * A profile owns its instruction files. They are frozen with it, and any thread may read them. */
#pragma once

#include "base/containers/cg-vec.h"

typedef struct _CgProfile CgProfile;
typedef struct _CgInstructionCosts CgInstructionCosts;
typedef struct _CgInstructionFile CgInstructionFile;

struct _CgInstructionFile
{
  /* Appends the costs of each function for which @is_wanted is set. This blocks on the disk, and
   * fails if the file is no longer as it was. */
  gboolean (*read) (const CgInstructionFile *file, const CgProfile *profile,
                    const guint8 *is_wanted, CgInstructionCosts *costs, GCancellable *cancellable,
                    GError **error);

  /* What the format needs to find its way in the file. It holds no ids, only positions in the four
   * lists below, so that a sum of profiles can share it. */
  GBytes *index;

  /* Ids of the profile. An entry may be CG_NONE. */
  CgIds functions;
  CgIds strings;
  CgIds tracks;
  CgIds metrics;

  CgNumbers scales; /* that the costs in the file have, for each of `metrics` */
};

/* Sets `metrics` and `scales` to those that @profile has now. */
void cg_instruction_file_take_metrics (CgInstructionFile *file, const CgProfile *profile);

/* Adds a cost of the file's metric at @position to the row that is appended to @costs next. A sum
 * or a comparison may have brought that metric to a finer scale in @profile. */
void cg_instruction_file_add_cost (const CgInstructionFile *file, const CgProfile *profile,
                                   guint position, gint64 cost, CgInstructionCosts *costs);

void cg_instruction_file_free (CgInstructionFile *file);
