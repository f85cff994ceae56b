/* Tells Trace Event JSON from its first bytes. */
#pragma once

#include "formats/cg-format.h"

CgSniff cg_trace_sniff (CgText head, gboolean is_whole);
