/* SPDX-License-Identifier: GPL-3.0-or-later */

/* libFuzzer's way in. CG_FUZZ_TARGET names the target. */
#include "fuzz/cg-fuzz.h"

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);
size_t LLVMFuzzerMutate (guint8 *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator (guint8 *data, size_t size, size_t max_size, guint seed);

static const CgFuzzTarget *target = cg_fuzz_targets;

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  while (target->name != NULL && g_strcmp0 (target->name, g_getenv ("CG_FUZZ_TARGET")) != 0)
    target++;
  if (target->name == NULL)
    {
      g_printerr ("CG_FUZZ_TARGET must name one of the folders in tests/fuzz/inputs\n");
      exit (2);
    }
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  return 0;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  cg_fuzz_run (target, data, size);
  return 0;
}

/* libFuzzer's own mutations seldom leave JSON readable, so half are ours. */
size_t
LLVMFuzzerCustomMutator (guint8 *data, size_t size, size_t max_size, guint seed)
{
  g_autoptr (GString) bytes = NULL;
  g_autoptr (GRand) dice = NULL;

  if (size == 0 || seed % 2 == 0)
    return LLVMFuzzerMutate (data, size, max_size);
  bytes = g_string_new_len ((const char *) data, size);
  dice = g_rand_new_with_seed (seed);
  cg_fuzz_mutate (bytes, dice);
  size = MIN (bytes->len, max_size);
  memcpy (data, bytes->str, size);
  return size;
}
