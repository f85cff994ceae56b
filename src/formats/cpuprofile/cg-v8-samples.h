/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns a CPU profile of V8 into the builder's stacks and samples. */
#pragma once

#include "formats/cpuprofile/cg-v8-profile.h"

typedef struct
{
  CgTrackId track;
  guint count_metric;
  guint duration_metric; /* takes the time until the next sample; CG_NONE to leave that out */
  /* Parts of the profile may be missing, so an id without a node is no error. */
  gboolean may_lack_nodes;
} CgV8Target;

/* It works on @profile in place, so call it once. Sites come from cg_builder_site(). Samples whose
 * node is missing are left out, with a warning. */
gboolean cg_v8_add_samples (CgReader *reader, CgV8Profile *profile, const CgV8Target *target,
                            GError **error);
