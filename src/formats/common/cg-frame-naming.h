/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Names code that a profile knows only by its address, from the binaries that ran. Every format
 * with addresses in modules goes through here, once all its frames are in. */
#pragma once

#include "formats/common/cg-reader.h"
#include "symbols/binaries/cg-binary.h"

typedef struct
{
  /* Whether addresses lie within the instruction that ran or called, so that they have a line and
   * inlined functions. An entry point or an unadjusted return address has not. */
  gboolean finds_lines;

  /* What a format knows of a mapping's binary besides its path and build id; may be NULL. */
  void (*describe) (gpointer data, CgMappingId mapping, CgRecordedBinary *recorded);

  /* Or the binary that the reader has for a mapping, which is NULL if that has no file; may be
   * NULL. */
  CgBinary *(*lend) (gpointer data, CgMappingId mapping);
  gpointer data;
} CgFrameNaming;

/* Names each frame that has no symbols yet, or only a stand-in. One that stays without a name keeps
 * its stand-in, or gets that of its module. Binaries that are not at hand are listed in the
 * profile, and one of another build gives a warning. Each binary is read on a thread of its own. */
void cg_name_frames (CgReader *reader, const CgFrameNaming *naming);

/* Whether a frame has a stand-in for a name. */
gboolean cg_frame_is_unnamed (const CgProfile *profile, CgFrameId frame);
