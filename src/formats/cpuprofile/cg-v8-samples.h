/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns a CPU profile of V8 into the builder's stacks and samples. Only the thread that reads the
 * file may use it. */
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

/* Adds the samples of @profile to the reader's builder. It changes @profile, so call it only once.
 * Sites come from cg_builder_site(). With `may_lack_nodes`, samples whose node is missing are left
 * out with a warning.
 *
 * Returns FALSE with @error set if the profile is damaged. A cancelled load may return either
 * value. */
gboolean cg_v8_add_samples (CgReader *reader, CgV8Profile *profile, const CgV8Target *target,
                            GError **error);
