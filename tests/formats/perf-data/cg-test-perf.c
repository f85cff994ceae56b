/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cg-test-perf.h"

#include "formats/cg-load.h"

#define SAMPLE_ID_ALL 18
#define USE_CLOCK_ID 25
#define UPDATE_OF_NAME 2

static void
put (CgTestPerf *self, guint64 number, guint size)
{
  for (guint i = 0; i < size; i++)
    g_byte_array_append (self->bytes,
                         &(guint8){ number >> 8 * (self->is_big_endian ? size - 1 - i : i) }, 1);
}

static void
put_words (CgTestPerf *self, const guint64 *words, gsize n_words)
{
  for (gsize i = 0; i < n_words; i++)
    put (self, words[i], 8);
}

guint64
cg_test_perf_pair (const CgTestPerf *self, guint32 first, guint32 second)
{
  return self->is_big_endian ? (guint64) first << 32 | second : (guint64) second << 32 | first;
}

CgTestPerf
cg_test_perf_begin (gboolean is_big_endian)
{
  CgTestPerf self = { g_byte_array_new (), is_big_endian, .pid = 7, .tid = 7,
                      .time = 100,         .period = 10 };

  put_words (&self, CG_WORDS (0x32454c4946524550, 16));
  return self;
}

CgTestPerf
cg_test_perf_begin_usual (void)
{
  CgTestPerf self = cg_test_perf_begin (FALSE);

  cg_test_perf_event (
      &self, 1, "cpu-clock",
      (struct perf_event_attr){ PERF_TYPE_SOFTWARE, .sample_type = PERF_SAMPLE_CALLCHAIN });
  return self;
}

void
cg_test_perf_clear (CgTestPerf *self)
{
  g_clear_pointer (&self->bytes, g_byte_array_unref);
}

void
cg_test_perf_record (CgTestPerf *self, guint32 type, guint16 misc, const guint64 *words,
                     gsize n_words, const char *text)
{
  gboolean is_stamped = type < CG_PERF_RECORD_ATTRIBUTES && type != PERF_RECORD_SAMPLE;
  gsize text_size = text != NULL ? strlen (text) / 8 * 8 + 8 : 0;

  put (self, type, 4);
  put (self, misc, 2);
  put (self, 8 + 8 * n_words + text_size + (is_stamped ? 32 : 0), 2);
  put_words (self, words, n_words);
  for (gsize i = 0; i < text_size; i++)
    put (self, i < strlen (text) ? (guint8) text[i] : 0, 1);
  if (is_stamped)
    put_words (self, CG_WORDS (cg_test_perf_pair (self, self->pid, self->tid), self->time,
                               cg_test_perf_pair (self, self->processor, 0), self->id));
  self->time++;
}

static guint64
make_flag (const CgTestPerf *self, guint position)
{
  return (guint64) 1 << (self->is_big_endian ? 63 - position : position);
}

void
cg_test_perf_event (CgTestPerf *self, guint64 id, const char *name,
                    struct perf_event_attr attributes)
{
  guint64 flags = make_flag (self, SAMPLE_ID_ALL)
                  | (attributes.use_clockid ? make_flag (self, USE_CLOCK_ID) : 0);

  cg_test_perf_record (self, CG_PERF_RECORD_ATTRIBUTES, 0,
                       CG_WORDS (cg_test_perf_pair (self, attributes.type, 96), attributes.config,
                                 0, attributes.sample_type | CG_TEST_PERF_FIELDS,
                                 attributes.read_format, flags, 0, 0, 0,
                                 attributes.branch_sample_type, attributes.sample_regs_user,
                                 cg_test_perf_pair (self, 0, attributes.clockid), id),
                       NULL);
  if (name != NULL)
    cg_test_perf_record (self, CG_PERF_RECORD_EVENT_UPDATE, 0, CG_WORDS (UPDATE_OF_NAME, id), name);
  self->id = id;
}

void
cg_test_perf_map (CgTestPerf *self, guint64 start, guint64 size, guint64 offset, const char *path)
{
  cg_test_perf_record (
      self, PERF_RECORD_MMAP,
      g_str_has_prefix (path, "[kernel") ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
      CG_WORDS (cg_test_perf_pair (self, self->pid, self->tid), start, size, offset), path);
}

void
cg_test_perf_sample (CgTestPerf *self, guint64 address, const guint64 *words, gsize n_words)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (guint64));
  const guint64 start[] = { self->id,
                            address,
                            cg_test_perf_pair (self, self->pid, self->tid),
                            self->time,
                            cg_test_perf_pair (self, self->processor, 0),
                            self->period };

  g_array_append_vals (all, start, G_N_ELEMENTS (start));
  g_array_append_vals (all, words, n_words);
  cg_test_perf_record (self, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
                       &g_array_index (all, guint64, 0), all->len, NULL);
}

void
cg_test_perf_chain (CgTestPerf *self, const guint64 *words, gsize n_words)
{
  g_autofree guint64 *chain = g_new (guint64, n_words + 1);

  chain[0] = n_words;
  memcpy (chain + 1, words, n_words * sizeof *words);
  cg_test_perf_sample (self, 0, chain, n_words + 1);
}

CgProfile *
cg_test_perf_load (const CgTestPerf *self)
{
  g_autofree char *path = cg_test_scratch_path ("made.data");
  g_autofree char *folder = cg_test_scratch_path (".");
  g_autoptr (GError) error = NULL;
  CgProfile *profile;

  /* This also makes the file a seed for the fuzzer. */
  cg_profile_unref (cg_test_load (self->bytes->data, self->bytes->len));
  g_assert_true (
      g_file_set_contents (path, (const char *) self->bytes->data, self->bytes->len, NULL));
  profile = cg_load_file (path, &(CgReadOptions){ &(CgBinarySearch){ (char *[]){ folder, NULL } } },
                          NULL, NULL, &error);
  g_assert_no_error (error);
  return profile;
}

void
cg_test_perf_assert_stacks (const CgTestPerf *self, const char *metric, const char *expected)
{
  g_autoptr (CgProfile) profile = cg_test_perf_load (self);

  cg_test_assert_stacks (profile, metric, expected);
}
