/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes small perf.data files in the pipe form, for what this machine's perf cannot record. */
#pragma once

#include "formats/perf-data/cg-perf-record.h"
#include "support/cg-test.h"

#define CG_WORDS(...)                                                                              \
  (const guint64[]){ __VA_ARGS__ }, sizeof ((const guint64[]){ __VA_ARGS__ }) / 8
#define KERNEL ((guint64) PERF_CONTEXT_KERNEL)
#define USER ((guint64) PERF_CONTEXT_USER)

/* The fields that start each sample. An event adds its own after them. */
#define CG_TEST_PERF_FIELDS                                                                        \
  (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU  \
   | PERF_SAMPLE_PERIOD)

/* Each record is stamped with the fields from `id` on, which a test may change in between. */
typedef struct
{
  GByteArray *bytes;
  gboolean is_big_endian;
  guint64 id;
  guint32 pid;
  guint32 tid;
  guint32 processor;
  guint64 time; /* advances by 1 with each record */
  guint64 period;
} CgTestPerf;

/* Starts a file for the process 7, without events. */
CgTestPerf cg_test_perf_begin (gboolean is_big_endian);

/* The same, with the event "cpu-clock", whose id is 1 and whose samples have chains. */
CgTestPerf cg_test_perf_begin_usual (void);

void cg_test_perf_clear (CgTestPerf *perf);

/* Also makes @id the current one. Of the attributes' flags, only `use_clockid` is heeded. */
void cg_test_perf_event (CgTestPerf *perf, guint64 id, const char *name,
                         struct perf_event_attr attributes);

/* A record of 64-bit words and perhaps a text. */
void cg_test_perf_record (CgTestPerf *perf, guint32 type, guint16 misc, const guint64 *words,
                          gsize n_words, const char *text);

/* One word that holds two numbers of 32 bits. */
guint64 cg_test_perf_pair (const CgTestPerf *perf, guint32 first, guint32 second);

/* A path that starts with "[kernel" is mapped into the kernel. */
void cg_test_perf_map (CgTestPerf *perf, guint64 start, guint64 size, guint64 offset,
                       const char *path);

/* A sample at @address, with further fields. */
void cg_test_perf_sample (CgTestPerf *perf, guint64 address, const guint64 *words, gsize n_words);

/* A sample whose only further field is this chain. */
void cg_test_perf_chain (CgTestPerf *perf, const guint64 *words, gsize n_words);

/* Loads the file, with the scratch folder as its folder of binaries. */
CgProfile *cg_test_perf_load (const CgTestPerf *perf);

void cg_test_perf_assert_stacks (const CgTestPerf *perf, const char *metric, const char *expected);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgTestPerf, cg_test_perf_clear)
