/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The formats that Callgrove reads, and which of them a file or folder is in. */
#pragma once

#include "formats/common/cg-format.h"

/* In the order in which they are asked; ends with NULL. */
extern const CgFormat *const cg_formats[];

/* These take no input. An error says what the file is instead, where that can be told. */
const CgFormat *cg_format_detect (CgInput *input, GError **error);
const CgFormat *cg_format_detect_folder (const char *path, GError **error);
