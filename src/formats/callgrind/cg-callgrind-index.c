/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/callgrind/cg-callgrind-index.h"

#include "base/io/cg-file-time.h"
#include "formats/callgrind/cg-callgrind-private.h"

#define CHECKPOINT_DISTANCE (64 << 10)

void
cg_callgrind_index_clear (CgCallgrindIndex *index)
{
  g_free (index->path);
  cg_vec_clear (&index->checkpoints);
  cg_vec_clear (&index->parts);
  cg_vec_clear (&index->column_metrics);
}

static void
index_free (gpointer index)
{
  cg_callgrind_index_clear (index);
  g_free (index);
}

void
cg_callgrind_index_part (CgCallgrind *self)
{
  CgCallgrindIndex *index = &self->index;

  cg_vec_push (&self->part_tracks, self->track);
  cg_vec_push (&index->parts, (CgCallgrindPart){ .first_column = index->column_metrics.len,
                                                 .n_columns = self->columns.len });
  for (gsize i = 0; i < self->columns.len; i++)
    cg_vec_push (&index->column_metrics, self->columns.data[i].metric);
}

void
cg_callgrind_index_block (CgCallgrind *self)
{
  CgCallgrindIndex *index = &self->index;
  CgCallgrindPart *part;

  if (self->address_position == G_MAXSIZE || index->parts.len == 0)
    return;
  /* `positions:` may come before or after `events:`, so it is only known by now. */
  part = &cg_vec_last (&index->parts);
  part->n_positions = self->n_positions;
  part->line_position = self->line_position;
  part->address_position = self->address_position;
  if (index->checkpoints.len == 0 || cg_vec_last (&index->checkpoints).part != index->parts.len - 1
      || self->next_offset - cg_vec_last (&index->checkpoints).offset >= CHECKPOINT_DISTANCE)
    cg_vec_push (&index->checkpoints,
                 (CgCallgrindCheckpoint){ self->next_offset, self->address, self->line, self->file,
                                          index->parts.len - 1, self->block_functions.len });
  cg_vec_push (&self->block_functions, CG_NONE);
  self->is_block_indexed = TRUE;
}

/* Where runs that were appended to each other give one id to two names, no id can be trusted. */
static void
list_strings (CgCallgrind *self, CgIds *strings)
{
  CgCallgrindIndex *index = &self->index;
  g_auto (CgMap) positions = { 0 };

  if (!self->has_reused_ids)
    {
      index->n_file_ids = self->files.small.len;
      index->n_name_ids = self->names.small.len;
    }
  for (gsize i = 0; i < index->n_file_ids; i++)
    cg_vec_push (strings, self->files.small.data[i]);
  for (gsize i = 0; i < index->n_name_ids; i++)
    cg_vec_push (strings, self->names.small.data[i]);
  for (gsize i = 0; i < index->checkpoints.len; i++)
    {
      CgStringId file = index->checkpoints.data[i].file;

      index->checkpoints.data[i].file = cg_map_intern (&positions, file, strings->len);
      if (index->checkpoints.data[i].file == strings->len)
        cg_vec_push (strings, file);
    }
}

void
cg_callgrind_index_finish (CgCallgrind *self)
{
  const CgProfile *profile = self->builder->profile;
  const CgInput *input = self->reader->input;
  CgCallgrindIndex *index = &self->index;
  CgInstructionFile *file;
  struct stat info;

  if (index->checkpoints.len == 0)
    return;
  /* A pipe cannot be read again, which an index without a path stands for. */
  if (stat (self->reader->path, &info) == 0 && S_ISREG (info.st_mode)
      && !g_str_equal (self->reader->path, "-"))
    {
      index->path = g_canonicalize_filename (self->reader->path, NULL);
      index->size = info.st_size;
      index->modified_at = cg_file_time (&info);
      index->can_seek =
          !cg_input_is_wrapped (input)
          && cg_input_get_offset (input) + cg_input_available (input) == (guint64) info.st_size;
    }
  index->end_offset = cg_input_get_offset (input);
  if (self->has_read_last_line)
    index->end_offset += cg_input_available (input);
  index->calls_move_bases = self->producer != CG_PRODUCER_CALLGRIND;

  file = g_new0 (CgInstructionFile, 1);
  file->read = cg_callgrind_read_instructions;
  file->functions = self->block_functions;
  self->block_functions = (CgIds){ 0 };
  cg_ids_assign (&file->tracks, &self->part_tracks);
  list_strings (self, &file->strings);
  cg_instruction_file_take_metrics (file, profile);
  index = g_memdup2 (index, sizeof *index);
  self->index = (CgCallgrindIndex){ NULL };
  file->index = g_bytes_new_with_free_func (index, sizeof *index, index_free, index);
  cg_builder_add_instruction_file (self->builder, file);
}
