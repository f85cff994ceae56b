/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A frame as Valgrind's tools print it: "0xADDRESS: NAME (FILE:LINE)" or "... (in MODULE)". */
#pragma once

#include "formats/common/cg-reader.h"

/* The parts of the text. Those that it lacks are empty. */
typedef struct
{
  CgText name;
  CgText module;
  CgText file;
  guint32 line;
} CgValgrindFrame;

CgValgrindFrame cg_valgrind_frame_parse (CgText text);

/* A frame without a name is the unresolved function. */
CgFrameId cg_valgrind_frame_add (const CgValgrindFrame *frame, CgReader *reader);
