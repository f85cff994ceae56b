/* Makes calls of the records that callgrove-ctf-decoder writes. */
#pragma once

#include "formats/cg-reader.h"

/* @n_bytes is the size of the traces, by which the progress advances. @input ends early if the
 * decoder dies, which is an error. */
gboolean cg_ctf_read_calls (CgReader *reader, CgInput *input, guint64 n_bytes, GError **error);
