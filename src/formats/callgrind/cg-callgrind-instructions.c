/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the blocks of a few functions again, this time by address. The first reading has warned of
 * every damaged line, so here such a line is just left out again. */

#include "base/io/cg-file-time.h"
#include "formats/callgrind/cg-callgrind-private.h"

typedef enum
{
  NEXT_OWN_COST,
  NEXT_CALL,
  NEXT_DAMAGED_CALL,
  NEXT_JUMP,
} NextLine;

typedef struct
{
  const CgInstructionFile *file;
  const CgCallgrindIndex *index;
  const CgProfile *profile;
  CgInstructionCosts *costs;

  /* What the first reading knows of the wanted functions. */
  CgMap callees;       /* by line and name */
  GHashTable *strings; /* the ids of their files and their callees' names, by text */

  const guint8 *is_wanted;
  const CgCallgrindPart *part;
  CgStringId block_file; /* of the latest `fl=` */
  CgLineCost place; /* Its line is the base for the next. Its function is CG_NONE unless wanted. */
  guint64 address;
  CgStringId callee_name;
  gint64 n_calls;
  CgJumpCount jump;
  NextLine next;
  CgNumbers values;
} Rereader;

static void
learn_string (Rereader *self, CgStringId id)
{
  if (id != CG_NO_STRING)
    g_hash_table_insert (self->strings, (char *) cg_profile_string (self->profile, id),
                         GUINT_TO_POINTER (id));
}

static void
learn_names (Rereader *self, const guint8 *is_wanted)
{
  const CgLineCosts *lines = &self->profile->line_costs;

  for (gsize i = 0; i < lines->rows.len; i++)
    {
      const CgLineCost *row = &lines->rows.data[i];
      CgStringId name;

      if (!is_wanted[row->function])
        continue;
      learn_string (self, row->file);
      if (row->callee == CG_NONE)
        continue;
      name = self->profile->functions.data[row->callee].name;
      learn_string (self, name);
      cg_map_set (&self->callees, cg_pair (row->line, name), row->callee);
      /* This serves where the name of a call is not known. */
      cg_map_set (&self->callees, cg_pair (row->line, CG_NO_STRING), row->callee);
    }
}

/* The ids of @value's kind are the @n_ids strings of the file from @first on. */
static CgStringId
read_name (const Rereader *self, const char *value, gsize first, gsize n_ids)
{
  g_autofree char *text = g_strstrip (g_strdup (value));
  const char *at = text + 1;
  guint64 id;

  if (text[0] != '(' || !cg_callgrind_scan_number (&at, &id) || *at++ != ')'
      || (*at != '\0' && !cg_callgrind_is_blank (*at)))
    return GPOINTER_TO_UINT (g_hash_table_lookup (self->strings, text));
  if (*at != '\0')
    return GPOINTER_TO_UINT (g_hash_table_lookup (self->strings, at + strspn (at, " \t")));
  return id < n_ids && self->file->strings.data[first + id] != CG_NONE
             ? self->file->strings.data[first + id]
             : CG_NO_STRING;
}

/* *@address and *@line hold the bases, and take the positions. */
static gboolean
scan_positions (const Rereader *self, const char **at, guint64 *address, guint64 *line)
{
  for (gsize i = 0; i < self->part->n_positions; i++)
    {
      guint64 unused = 0;

      if (!cg_callgrind_scan_position (at, i == self->part->address_position ? address
                                           : i == self->part->line_position  ? line
                                                                             : &unused))
        return FALSE;
    }
  return TRUE;
}

static void
add_row (Rereader *self, CgLineCost row, guint64 address)
{
  CgLineCosts *lines = &self->costs->lines;

  for (gsize i = 0; i < self->values.len; i++)
    cg_instruction_file_add_cost (self->file, self->profile,
                                  self->index->column_metrics.data[self->part->first_column + i],
                                  self->values.data[i], self->costs);
  cg_vec_push (&lines->rows, row);
  cg_vec_push (&lines->calls, row.callee != CG_NONE ? self->n_calls : 0);
  cg_vec_push (&self->costs->addresses, address);
}

static gboolean
scan_values (Rereader *self, const char *at)
{
  gint64 value;

  for (self->values.len = 0; *at != '\n' && self->values.len < self->part->n_columns;)
    {
      if (!cg_callgrind_scan_cost (&at, &value))
        return FALSE;
      cg_vec_push (&self->values, value);
    }
  return TRUE;
}

static void
read_cost_line (Rereader *self, const char *at)
{
  NextLine kind = self->next;
  gboolean is_call = kind == NEXT_CALL || kind == NEXT_DAMAGED_CALL;
  CgLineCost row = self->place;
  guint64 address = self->address;
  guint64 line = row.line;

  self->next = NEXT_OWN_COST;
  if (!scan_positions (self, &at, &address, &line) || !scan_values (self, at))
    return;
  row.line = line <= G_MAXUINT32 ? line : 0;
  if (!is_call || self->index->calls_move_bases)
    {
      self->address = address;
      self->place.line = row.line;
    }

  if (row.function == CG_NONE)
    return;
  if (kind == NEXT_JUMP)
    {
      self->jump.from = address;
      cg_vec_push (&self->costs->jumps, self->jump);
    }
  if (kind == NEXT_CALL)
    row.callee = cg_map_get (&self->callees, cg_pair (row.line, self->callee_name));
  if (!is_call || row.callee != CG_NONE)
    add_row (self, row, address);
}

/* Callgrind writes "TAKEN/REACHED" for a conditional jump, and its manual "REACHED TAKEN". */
static void
read_jump (Rereader *self, const char *at, gboolean is_conditional)
{
  guint64 first = 0, second = 0, line = self->place.line;
  gboolean has_slash;

  if (!cg_callgrind_scan_number (&at, &first))
    return;
  second = first;
  has_slash = *at == '/';
  at += has_slash;
  cg_callgrind_end_field (&at);
  if (is_conditional && !cg_callgrind_scan_number (&at, &second))
    return;
  cg_callgrind_end_field (&at);
  self->jump = (CgJumpCount){ .to = self->address,
                              .n_reached = MIN (has_slash ? second : first, G_MAXINT64),
                              .n_taken = MIN (has_slash ? first : second, G_MAXINT64),
                              .track = self->place.track,
                              .function = self->place.function };
  if (scan_positions (self, &at, &self->jump.to, &line))
    self->next = NEXT_JUMP;
}

static void
read_call (Rereader *self, const char *at)
{
  guint64 count = 0;

  at += strspn (at, " \t");
  self->next =
      cg_callgrind_scan_number (&at, &count) && count <= G_MAXINT64 && cg_callgrind_end_field (&at)
          ? NEXT_CALL
          : NEXT_DAMAGED_CALL;
  self->n_calls = count;
}

/* @line ends in a newline. */
static void
read_line (Rereader *self, const char *line)
{
  const CgCallgrindIndex *index = self->index;

  if (cg_callgrind_starts_cost_line (line[0]))
    read_cost_line (self, line);
  else if (g_str_has_prefix (line, "calls=") || g_str_has_prefix (line, "rcalls="))
    read_call (self, strchr (line, '=') + 1);
  else if (g_str_has_prefix (line, "jump=") || g_str_has_prefix (line, "jcnd="))
    read_jump (self, line + strlen ("jump="), line[1] == 'c');
  else if (g_str_has_prefix (line, "cfn="))
    self->callee_name =
        read_name (self, line + strlen ("cfn="), index->n_file_ids, index->n_name_ids);
  else if (g_str_has_prefix (line, "fl=") || g_str_has_prefix (line, "fi=")
           || g_str_has_prefix (line, "fe="))
    self->place.file = read_name (self, line + strlen ("fl="), 0, index->n_file_ids);
  if (g_str_has_prefix (line, "fl="))
    self->block_file = self->place.file;
}

static gboolean
is_block_wanted (const Rereader *self, gsize block)
{
  CgFunctionId function = self->file->functions.data[block];

  return function != CG_NONE && self->is_wanted[function];
}

static void
enter_block (Rereader *self, gsize block)
{
  self->place.function =
      is_block_wanted (self, block) ? self->file->functions.data[block] : CG_NONE;
  self->place.file = self->block_file;
  self->next = NEXT_OWN_COST;
}

/* Reads from a checkpoint, where @input is, up to the end of @last_block. @origin is the offset at
 * which it was opened. It is left no further on than the next checkpoint. */
static void
read_stretch (Rereader *self, const CgCallgrindCheckpoint *start, gsize last_block, CgInput *input,
              guint64 origin)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gsize block = start->block;
  CgText line;

  self->part = &self->index->parts.data[start->part];
  self->place = (CgLineCost){ .callee = CG_NONE,
                              .line = start->line,
                              .track = self->file->tracks.data[start->part] };
  self->address = start->address;
  self->block_file = self->file->strings.data[start->file];
  self->callee_name = CG_NO_STRING;
  enter_block (self, block);
  while (origin + cg_input_get_offset (input) < self->index->end_offset
         && cg_input_next_line (input, &line) && !cg_text_has_prefix (line, "events:"))
    if (!cg_text_has_prefix (line, "fn="))
      {
        g_string_append_len (g_string_truncate (text, 0), line.data, line.length);
        read_line (self, g_string_append_c (text, '\n')->str);
      }
    else if (block < last_block)
      enter_block (self, ++block);
    else
      return;
}

static gboolean
read_blocks (Rereader *self, GCancellable *cancellable, GError **error)
{
  const CgCallgrindIndex *index = self->index;
  g_autoptr (CgInput) input = NULL;
  guint64 origin = 0;

  for (gsize i = 0; i < index->checkpoints.len; i++)
    {
      const CgCallgrindCheckpoint *start = &index->checkpoints.data[i];
      gsize end = i + 1 < index->checkpoints.len ? start[1].block : self->file->functions.len;

      while (end > start->block && !is_block_wanted (self, end - 1))
        end--;
      if (end == start->block)
        continue;
      if (input == NULL)
        {
          origin = index->can_seek ? start->offset : 0;
          input = cg_input_open_at (index->path, origin, cancellable, error);
        }
      if (input == NULL)
        return FALSE;
      if (cg_input_skip (input, start->offset - origin - cg_input_get_offset (input)))
        read_stretch (self, start, end - 1, input, origin);
    }
  return input == NULL || cg_input_check (input, error);
}

gboolean
cg_callgrind_read_instructions (const CgInstructionFile *file, const CgProfile *profile,
                                const guint8 *is_wanted, CgInstructionCosts *costs,
                                GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) strings = g_hash_table_new (g_str_hash, g_str_equal);
  Rereader self = {
    file, g_bytes_get_data (file->index, NULL), profile, costs, .strings = strings, is_wanted
  };
  struct stat info;
  gboolean is_read;

  if (self.index->path == NULL)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("Instructions are read when they are needed, which a pipe does not allow. "
                       "Save the profile to a file."));
  if (stat (self.index->path, &info) != 0 || info.st_size != self.index->size
      || cg_file_time (&info) != self.index->modified_at)
    return cg_fail (
        error, CG_ERROR_FAILED,
        _ ("The profile has changed since it was opened. Reload it to see instructions."));
  learn_names (&self, is_wanted);
  is_read = read_blocks (&self, cancellable, error);
  cg_map_clear (&self.callees);
  cg_vec_clear (&self.values);
  return is_read;
}
