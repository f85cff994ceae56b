/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a binary says of the lines that one function has in one source file. That binary is the one
 * that was profiled if it is at hand, and else the one that has its path today. Any thread may call
 * this, and it blocks on the disk. */
#pragma once

#include "analysis/profile-set/cg-profile-set.h"
#include "analysis/source/cg-code-search.h"
#include "base/containers/cg-map.h"
#include "symbols/binaries/cg-debug-checksums.h"

typedef struct
{
  CgMap
      lines; /* the set of those that have code; empty if the binary is missing or does not tell */
  gboolean is_profiled_build;
  gint64 built_at; /* in microseconds of Unix time */
  gboolean has_checksum;
  guint8 md5[CG_MD5_SIZE];

  /* These compare today's binary with the addresses in the profile, if that has any. */
  gboolean has_other_code;
  gboolean has_same_code; /* Every address is still in the function, and its line has moved by
                             `shift`. */
  gint64 shift;
} CgBuiltLines;

/* @file is spelt as in the side's profile. The caller clears the result. */
CgBuiltLines cg_built_lines_find (const CgProfileSet *profile_set, CgSide side,
                                  CgFunctionId function, const char *file,
                                  const CgCodeSearch *search, GCancellable *cancellable);

static inline void
cg_built_lines_clear (CgBuiltLines *built)
{
  cg_map_clear (&built->lines);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgBuiltLines, cg_built_lines_clear)
