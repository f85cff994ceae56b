/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The reader of `perf script` text, which perf.data goes through too. */
#pragma once

#include "formats/perf/cg-perf-losses.h"

/* Reads the reader's input to its end, and returns the number of samples. Where the text's header
 * gives the times of the first and last, it advances the reader's progress by @work in step with
 * the samples. What is missing goes to @losses, and the caller warns of it. */
guint64 cg_perf_script_read (CgReader *reader, guint64 work, CgPerfLosses *losses);
