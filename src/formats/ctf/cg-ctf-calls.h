/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes calls of the records that callgrove-ctf-decoder writes. */
#pragma once

#include "formats/common/cg-reader.h"
#include "formats/ctf/cg-ctf-folder.h"

/* @input holds the records of @traces, by whose size the progress advances. It ends early if the
 * decoder dies, which is an error. */
gboolean cg_ctf_read_calls (CgReader *reader, CgInput *input, const CgCtfTraces *traces,
                            GError **error);
