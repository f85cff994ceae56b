/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tells Trace Event JSON from its first bytes. */
#pragma once

#include "formats/common/cg-format.h"

CgSniff cg_trace_sniff (CgText head, gboolean is_whole);
