/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Names for the addresses of a CTF trace, which holds none itself. */
#pragma once

#include "formats/common/cg-reader.h"

/* Gives all of the builder's frames their symbols, from the files on this machine. */
gboolean cg_ctf_name_frames (CgReader *reader, GError **error);
