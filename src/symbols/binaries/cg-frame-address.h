/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Ties the addresses of a profile's frames to a binary. Any thread may call this. */
#pragma once

#include "model/cg-profile.h"
#include "symbols/binaries/cg-binary.h"

/* Turns an address of a frame into that of the binary's own symbol table. FALSE if it has none. */
static inline gboolean
cg_frame_address_link (const CgBinary *binary, CgAddressKind kind, guint64 address, guint64 *linked)
{
  if (kind == CG_ADDRESSES_IN_FILE)
    return cg_binary_link_address (binary, address, linked);
  *linked = address + (kind == CG_ADDRESSES_FROM_BASE ? cg_binary_get_base (binary) : 0);
  return kind != CG_ADDRESSES_IN_PROCESS;
}
