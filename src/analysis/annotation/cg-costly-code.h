/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Collects the code of a profile's costly functions, so that it can be saved with the profile. Any
 * thread may call this. It blocks on the disk and on objdump. */
#pragma once

#include "analysis/source/cg-code-search.h"
#include "model/cg-profile.h"

/* A profile that was saved before hands on the code that it holds. The caller frees the result. */
CgKeptCode *cg_costly_code_collect (CgProfile *profile, const CgCodeSearch *search,
                                    gboolean includes_source, GCancellable *cancellable);
