/* Names for the addresses of a CTF trace, which holds none itself. */
#pragma once

#include "formats/cg-reader.h"

/* Gives all of the builder's frames their symbols, from the files on this machine. */
gboolean cg_ctf_name_frames (CgReader *reader, GError **error);
