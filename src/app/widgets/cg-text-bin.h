/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Holds wrapping text that has neighbours in a horizontal box. Such a box asks how narrow a child
 * can be at a given height, and GTK answers by laying out the text dozens of times. This bin asks
 * for the same width at every height. */
#pragma once

#include <adwaita.h>

#define CG_TYPE_TEXT_BIN (cg_text_bin_get_type ())
G_DECLARE_FINAL_TYPE (CgTextBin, cg_text_bin, CG, TEXT_BIN, AdwBin)
