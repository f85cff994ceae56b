/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-instruction-file.h"

void
cg_instruction_file_free (CgInstructionFile *file)
{
  g_bytes_unref (file->index);
  cg_vec_clear (&file->functions);
  cg_vec_clear (&file->strings);
  cg_vec_clear (&file->tracks);
  cg_vec_clear (&file->metrics);
  g_free (file);
}
