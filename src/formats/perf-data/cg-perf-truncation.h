/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tells the user how many stacks lack their outer callers, and how to record so that they do not.
 */
#pragma once

#include "formats/perf-data/cg-perf-chain.h"

/* @counts has the number of stacks for each CgPerfChainEnd. */
void cg_perf_report_truncation (CgReader *reader, const guint64 *counts);
