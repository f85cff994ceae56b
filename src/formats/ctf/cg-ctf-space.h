/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The files that are loaded in one traced process at one moment, and the frames of its addresses.
 */
#pragma once

#include "formats/common/cg-reader.h"

typedef struct _CgCtfSpace CgCtfSpace;

CgCtfSpace *cg_ctf_space_new (CgBuilder *builder);
void cg_ctf_space_free (CgCtfSpace *self);

/* The file replaces any that it overlaps. @is_fixed says that its addresses do not count from
 * @base. */
void cg_ctf_space_load (CgCtfSpace *self, guint64 base, guint64 size, CgStringId path,
                        gboolean is_fixed);
void cg_ctf_space_set_build_id (CgCtfSpace *self, guint64 base, CgStringId build_id);
void cg_ctf_space_unload (CgCtfSpace *self, guint64 base);
void cg_ctf_space_unload_all (CgCtfSpace *self);

/* A frame at the address in the file that covers @address, or at @address itself with no mapping.
 */
CgFrameId cg_ctf_space_get_frame (CgCtfSpace *self, guint64 address);
