/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Recognises Trace Event JSON by its first bytes. Any thread may call this. */
#pragma once

#include "formats/common/cg-format.h"

CgSniff cg_trace_sniff (CgText head, gboolean is_whole);
