/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes calls of the records that callgrove-ctf-decoder writes. */
#pragma once

#include "formats/common/cg-reader.h"
#include "formats/ctf/cg-ctf-folder.h"

/* Each CgInput of @inputs holds the records of some streams or slices of @traces, by whose size the
 * progress advances. One ends early if its decoder dies, which is an error. */
gboolean cg_ctf_read_calls (CgReader *reader, const GPtrArray *inputs, const CgCtfTraces *traces,
                            GError **error);
