/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Opens the binary of a module again, after the profile has been read. Any thread may call these,
 * and they block on the disk. @search must outlive the result, which is NULL if there is none. */
#pragma once

#include "model/cg-profile.h"
#include "symbols/binaries/cg-binary.h"

/* The build that a mapping stands for. */
CgBinary *cg_module_binary_open_recorded (const CgProfile *profile, CgMappingId mapping,
                                          const CgBinarySearch *search);

/* Whatever has the module's path today, or its name in a folder of @search. It may be any build. */
CgBinary *cg_module_binary_open_current (const char *path, const CgBinarySearch *search);
