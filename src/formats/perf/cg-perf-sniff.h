/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tells the text of `perf script` from other text. */
#pragma once

#include "formats/common/cg-format.h"

CgSniff cg_perf_sniff_text (CgText head, gboolean is_whole);
