/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the tests of the Perfetto reader share. Traces are in the notation of cg-test-wire.h. */
#pragma once

#include "formats/pprof/cg-test-wire.h"

/* Function names 1 to 3, the mapping /lib/a.so with the build id "id", and frames 1 to 3. */
#define FRAMES                                                                                     \
  "5{1:1 2'main'} 5{1:2 2'work'} 5{1:3 2'leaf'} 17{1:1 2'lib'} 17{1:2 2'a.so'} 16{1:1 2'id'}"      \
  "19{1:1 2:1 7:1 7:2} 6{1:1 2:1 3:1 4:0x10} 6{1:2 2:2 3:1 4:0x20} 6{1:3 2:3 3:1 4:0x30}"

/* A packet's field that defines callstacks 1 to 3: main, main;work and main;work;leaf. */
#define STACKS " 12{7{1:1 2:1} 7{1:2 2:1 2:2} 7{1:3 2[1 2 3]}" FRAMES "}"

/* The trace loads with these stacks, and with warnings that match the glob. */
void cg_test_perfetto_assert (const char *trace, const char *metric, const char *stacks,
                              const char *warnings);

/* The samples in order, as "time:cost" words; then the calls, as "start-end" words. */
void cg_test_perfetto_assert_times (const char *trace, const char *metric, const char *expected);

/* The tracks in order, as lines of "process/thread/heap process_name/name". */
void cg_test_perfetto_assert_tracks (const char *trace, const char *expected);

/* As cg_test_assert_gaps(). */
void cg_test_perfetto_assert_gaps (const char *trace, const char *expected);
