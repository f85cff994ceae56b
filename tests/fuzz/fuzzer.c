/* libFuzzer's way in. CG_FUZZ_TARGET names the target. */
#include "fuzz/cg-fuzz.h"

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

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
