/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Replays the seeds and findings in inputs/, and seeded mutations of them, with any compiler. */
#include "fuzz/cg-fuzz.h"
#include "support/cg-test.h"

#define N_MUTATIONS 150 /* of each input */

static void
replay (const CgFuzzTarget *target, const char *path)
{
  g_autoptr (GRand) dice = NULL;
  g_autofree char *original = NULL;
  gsize size;

  g_test_message ("%s", path);
  g_assert_true (g_file_get_contents (path, &original, &size, NULL));
  cg_fuzz_run (target, original, size);

  dice = g_rand_new_with_seed (size);
  for (guint round = 0; round < N_MUTATIONS; round++)
    {
      g_autoptr (GString) bytes = g_string_new_len (original, size);

      for (guint i = 0; i <= round % 3 && bytes->len > 0; i++)
        cg_fuzz_mutate (bytes, dice);
      cg_fuzz_run (target, bytes->str, bytes->len);
    }
}

static void
test_target_survives_its_inputs (gconstpointer data)
{
  const CgFuzzTarget *target = data;
  g_autofree char *inputs = cg_test_source_path ("fuzz/inputs");
  g_autofree char *folder = g_build_filename (inputs, target->name, NULL);
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  guint n_inputs = 0;

  g_assert_nonnull (entries);
  for (const char *name; (name = g_dir_read_name (entries)) != NULL; n_inputs++)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      replay (target, path);
    }
  g_assert_cmpuint (n_inputs, >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (const CgFuzzTarget *target = cg_fuzz_targets; target->name != NULL; target++)
    {
      g_autofree char *path = g_strdup_printf ("/fuzz/%s", target->name);

      g_test_add_data_func (path, target, test_target_survives_its_inputs);
    }
  return g_test_run ();
}
