/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Callgrind format, which Cachegrind, Xdebug and many converters write too: its headers, its
 * names and the loop over lines. */

#include "formats/callgrind/cg-callgrind-private.h"
#include "formats/callgrind/cg-callgrind-siblings.h"
#include "formats/common/cg-format.h"

#define N_SMALL_IDS (1 << 20)

gboolean
cg_callgrind_next_word (CgText *rest, CgText *word)
{
  const char *end = rest->data + rest->length;
  const char *at = rest->data;

  while (at < end && cg_callgrind_is_blank (*at))
    at++;
  word->data = at;
  while (at < end && !cg_callgrind_is_blank (*at))
    at++;
  word->length = at - word->data;
  *rest = cg_text_between (at, end);
  return word->length > 0;
}

/* Splits a line at the @separator after its first word. */
static inline gboolean
split_at (CgText line, char separator, CgText *key, CgText *value)
{
  const char *end = line.data + line.length;
  const char *at = line.data;

  while (at < end
         && ((guint) ((*at | 0x20) - 'a') < 26
             || (at > line.data && ((guint) (*at - '0') < 10 || *at == '_' || *at == '-'))))
    at++;
  if (at == line.data || at == end || *at != separator)
    return FALSE;
  *key = cg_text_between (line.data, at);
  *value = cg_text_strip (cg_text_between (at + 1, end));
  return TRUE;
}

gboolean
cg_callgrind_split_header (CgText line, CgText *key, CgText *value)
{
  return split_at (line, ':', key, value);
}

static gboolean
is_skipped (CgText line)
{
  return cg_text_strip (line).length == 0 || line.data[0] == '#' || line.data[0] == '=';
}

/* "events::poll;read 3" is a folded stack, and "std::cout" may start a line of a command. */
static gboolean
split_plain_header (CgText line, CgText *key, CgText *value)
{
  return cg_callgrind_split_header (line, key, value) && key->data[key->length + 1] != ':';
}

/* These lines identify the format, even if the file is cut off before its `events:`. */
static gboolean
is_signature (CgText line)
{
  return cg_text_equal (cg_text_strip (line), "# callgrind format")
         || cg_text_has_prefix (line, "desc: I1 cache:")
         || cg_text_has_prefix (line, "creator: callgrind-")
         || cg_text_has_prefix (line, "creator: xdebug");
}

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  gboolean starts_as_cachegrind = cg_callgrind_guess_producer (head) == CG_PRODUCER_CACHEGRIND;
  gboolean is_in_command = FALSE;
  CgText line, key, value;

  while (cg_text_next_line (&head, &line))
    {
      if (is_signature (line))
        return CG_SNIFF_YES;
      if (is_skipped (line))
        continue;
      if (head.length == 0 && !is_whole)
        break;
      if (!split_plain_header (line, &key, &value))
        {
          if (!is_in_command)
            return CG_SNIFF_NO;
        }
      else if (cg_text_equal (key, "events"))
        return CG_SNIFF_YES;
      else if (cg_text_equal (key, "time_unit")) /* Massif starts as Cachegrind does */
        return CG_SNIFF_NO;
      else if (cg_text_equal (key, "cmd"))
        is_in_command = starts_as_cachegrind;
    }
  return CG_SNIFF_MORE;
}

static CgStringId
intern (CgCallgrind *self, CgText text)
{
  return cg_builder_string (self->builder, text.data, text.length);
}

/* "???" is Valgrind's word for unknown. */
static CgStringId
intern_name (CgCallgrind *self, CgText text)
{
  return cg_text_equal (text, "???") ? CG_NO_STRING : intern (self, text);
}

static void
define_id (CgCallgrindIds *ids, guint64 id, CgStringId name)
{
  if (id >= N_SMALL_IDS)
    {
      cg_map_set (&ids->large, id, name);
      return;
    }
  cg_vec_extend (&ids->small, id + 1, 0xff);
  ids->small.data[id] = name;
}

static void
clear_ids (CgCallgrindIds *ids)
{
  cg_vec_clear (&ids->small);
  cg_map_clear (&ids->large);
}

/* "(N) text" defines an id, "(N)" uses it, and all else is the name itself. */
static CgStringId
read_name (CgCallgrind *self, CgCallgrindIds *ids, CgText value)
{
  const char *end = value.data + value.length;
  const char *at = value.data + 1;
  CgStringId name;
  guint64 id;

  if (value.length < 3 || value.data[0] != '(' || !cg_callgrind_scan_number (&at, &id)
      || *at++ != ')' || (at < end && !cg_callgrind_is_blank (*at)))
    return intern_name (self, value);

  if (at < end)
    {
      name = intern_name (self, cg_text_strip (cg_text_between (at, end)));
      self->has_reused_ids |=
          id < ids->small.len && ids->small.data[id] != CG_NONE && ids->small.data[id] != name;
      define_id (ids, id, name);
      return name;
    }
  name = id < ids->small.len ? ids->small.data[id] : cg_map_get (&ids->large, id);
  if (name != CG_NONE)
    return name;
  cg_reader_note (self->reader,
                  _ ("a name is used that was never defined, and is shown as unknown"));
  return CG_NO_STRING;
}

static void
drop_open_call (CgCallgrind *self)
{
  if (self->next == CG_NEXT_CALL)
    cg_reader_skip (self->reader, _ ("a call without a cost line was skipped"));
  self->next = CG_NEXT_OWN_COST;
}

static void
begin_block (CgCallgrind *self, CgStringId name)
{
  cg_callgrind_flush_costs (self);
  drop_open_call (self);
  self->block = (CgCallgrindName){ name, self->module, self->file };
  self->function = CG_NONE;
  self->source = self->file;
  self->is_block_indexed = FALSE;
  self->callee.module = self->callee.file = CG_NONE;
}

static void
set_source (CgCallgrind *self, CgText value)
{
  cg_callgrind_flush_costs (self);
  self->source = read_name (self, &self->files, value);
}

/* Reads the count of a `calls=` line. The target position after it is ignored: it is the callee's
 * first line, which the callee's own costs give too. */
static gboolean
read_call (CgCallgrind *self, CgText value)
{
  const char *at = value.data;
  guint64 count;

  drop_open_call (self);
  self->has_calls_or_modules = TRUE;
  /* Even if this line is damaged, the cost line after it must not count as the function's own
   * cost. */
  self->next = CG_NEXT_DAMAGED_CALL;
  if (value.length == 0 || !cg_callgrind_scan_number (&at, &count) || count > G_MAXINT64
      || (at < value.data + value.length && !cg_callgrind_is_blank (*at)))
    return FALSE;
  self->next = CG_NEXT_CALL;
  self->n_calls = count;
  return TRUE;
}

static gboolean
read_assignment (CgCallgrind *self, CgText key, CgText value)
{
  if (cg_text_equal (key, "calls") || cg_text_equal (key, "rcalls"))
    return read_call (self, value);

  if (cg_text_equal (key, "fn"))
    {
      begin_block (self, read_name (self, &self->names, value));
      cg_callgrind_index_block (self);
    }
  else if (cg_text_equal (key, "cfn"))
    self->callee.name = read_name (self, &self->names, value);
  else if (cg_text_equal (key, "cfi") || cg_text_equal (key, "cfl"))
    self->callee.file = read_name (self, &self->files, value);
  else if (cg_text_equal (key, "cob"))
    self->callee.module = read_name (self, &self->modules, value);
  else if (cg_text_equal (key, "fl"))
    {
      set_source (self, value);
      self->file = self->source;
    }
  else if (cg_text_equal (key, "fi") || cg_text_equal (key, "fe"))
    set_source (self, value);
  else if (cg_text_equal (key, "ob"))
    {
      self->module = read_name (self, &self->modules, value);
      self->has_calls_or_modules = TRUE;
    }
  else if (cg_text_equal (key, "jfi")) /* jumps are read later, but they can define ids */
    read_name (self, &self->files, value);
  else if (cg_text_equal (key, "jfn"))
    read_name (self, &self->names, value);
  else
    return FALSE;
  return TRUE;
}

/* With --combine-dumps=yes, Callgrind appends each dump without a file header, and the last one
 * says that the program ended. */
static gboolean
is_inner_dump (const CgCallgrind *self)
{
  const char *trigger = cg_profile_string (self->builder->profile, self->next_track.name);

  return self->producer == CG_PRODUCER_CALLGRIND && !self->has_file_header && trigger != NULL
         && !g_str_equal (trigger, "Program termination");
}

static void
begin_part (CgCallgrind *self, CgText events)
{
  self->module = self->file = self->callee.name = CG_NO_STRING;
  self->line = self->address = 0;
  begin_block (self, CG_NO_STRING);
  cg_callgrind_check_totals (self);

  self->awaits_last_dump = is_inner_dump (self);
  self->n_parts++;
  if (self->next_track.part == 0)
    self->next_track.part = self->n_parts;
  self->track = cg_builder_track (self->builder, &self->next_track);
  /* Callgrind names the process only before the first dump of a file. */
  self->next_track = (CgTrack){ .process = self->next_track.process,
                                .process_name = self->next_track.process_name };
  self->has_totals = self->has_last_line = self->has_file_header = FALSE;
  cg_callgrind_read_events (self, events);
  cg_callgrind_index_part (self);
  cg_callgrind_index_block (self); /* for costs that come before any `fn=` */
}

static void
read_positions (CgCallgrind *self, CgText value)
{
  CgText word;

  if (value.length == 0)
    value = cg_text_of ("line");
  self->line_position = self->address_position = G_MAXSIZE;
  for (self->n_positions = 0; cg_callgrind_next_word (&value, &word); self->n_positions++)
    if (cg_text_equal (word, "line"))
      self->line_position = self->n_positions;
    else if (cg_text_equal (word, "instr"))
      self->address_position = self->n_positions;
}

static void
set_command (CgCallgrind *self, CgText command)
{
  const CgProfile *profile = self->builder->profile;

  self->next_track.process_name = intern (self, command);
  if (profile->command == CG_NO_STRING)
    cg_builder_set_command (self->builder, self->next_track.process_name);
}

/* Cachegrind writes the command as it is, line breaks and all, so it lasts until `events:`. FALSE
 * if @line is a header, and so no part of it. */
static gboolean
continue_command (CgCallgrind *self, CgText line)
{
  GString *command = self->open_command;
  CgText key, value;

  if (!split_plain_header (line, &key, &value))
    {
      line.length -= line.length > 0 && line.data[line.length - 1] == '\r';
      g_string_append_len (g_string_append_c (command, '\n'), line.data, line.length);
      return TRUE;
    }
  if (cg_text_equal (key, "events"))
    {
      set_command (self, cg_text_strip ((CgText){ command->str, command->len }));
      g_string_free (g_steal_pointer (&self->open_command), TRUE);
    }
  return FALSE;
}

static gboolean
read_header (CgCallgrind *self, CgText key, CgText value, GError **error)
{
  const char *at = value.data;
  guint64 number;

  cg_callgrind_note_header (self, key, value);
  if (cg_text_equal (key, "event"))
    return cg_callgrind_read_event (self, value, error);

  if (cg_text_equal (key, "events"))
    begin_part (self, value);
  else if (cg_text_equal (key, "positions"))
    read_positions (self, value);
  else if (cg_text_equal (key, "pid"))
    self->next_track.process = intern (self, value);
  else if (cg_text_equal (key, "thread"))
    self->next_track.thread = intern (self, value);
  else if (cg_text_equal (key, "part"))
    self->next_track.part =
        value.length > 0 && cg_callgrind_scan_number (&at, &number) && number <= G_MAXUINT32
            ? number
            : 0;
  else if (cg_text_equal (key, "desc") && cg_text_has_prefix (value, "Trigger:"))
    self->next_track.name = intern (
        self, cg_text_strip (cg_text_between (at + strlen ("Trigger:"), at + value.length)));
  else if (cg_text_equal (key, "cmd") && self->open_command == NULL)
    {
      if (self->producer == CG_PRODUCER_CACHEGRIND && self->n_parts == 0)
        self->open_command = g_string_new_len (value.data, value.length);
      else
        set_command (self, value);
    }
  else if (cg_text_equal (key, "totals"))
    cg_callgrind_read_totals (self, value);
  return TRUE;
}

/* Each line from @at to @end must end in a newline. */
static gboolean
read_lines (CgCallgrind *self, const char *at, const char *end, GError **error)
{
  CgInput *input = self->reader->input;
  guint64 end_offset = cg_input_get_offset (input) + (end - at);

  cg_callgrind_prefetch_functions (self, at, end);
  while (at < end)
    {
      CgText line, key, value;

      if (cg_callgrind_starts_cost_line (*at) && self->track != CG_NONE)
        {
          at = cg_callgrind_read_costs (self, at, end);
          continue;
        }

      input->line++;
      line = cg_text_between (at, memchr (at, '\n', end - at));
      at += line.length + 1;
      self->next_offset = end_offset - (end - at);
      if (G_UNLIKELY (self->open_command != NULL) && continue_command (self, line))
        continue;
      if (cg_callgrind_starts_cost_line (line.data[0]))
        return cg_input_fail (input, error,
                              _ ("costs begin before an “events:” line has said what they count"));
      if (cg_text_has_prefix (line, "jcnd=") || cg_text_has_prefix (line, "jump="))
        continue;
      if (split_at (line, '=', &key, &value))
        {
          if (!read_assignment (self, key, value))
            cg_callgrind_skip_unreadable (self);
        }
      else if (cg_callgrind_split_header (line, &key, &value))
        {
          if (!read_header (self, key, value, error))
            return FALSE;
        }
      else if (cg_text_has_prefix (line, "==== NEW")
               || cg_text_has_prefix (line, "# callgrind format"))
        self->has_last_line = FALSE; /* another run was appended */
      else if (!is_skipped (line))
        cg_callgrind_skip_unreadable (self);
    }
  return TRUE;
}

/* A last line without a newline counts, unless there is reason to think that it is half a line. */
static gboolean
read_unterminated_line (CgCallgrind *self, GError **error)
{
  CgInput *input = self->reader->input;
  CgText rest = cg_text_between (input->pos, input->end);
  g_autoptr (GString) line = NULL;

  if (cg_text_strip (rest).length == 0)
    return TRUE;
  if (cg_input_is_cut (input) || cg_callgrind_is_half_line (self, rest))
    {
      cg_reader_warn_of_cut (self->reader);
      return TRUE;
    }
  self->has_read_last_line = TRUE;
  line = g_string_append_c (g_string_new_len (rest.data, rest.length), '\n');
  return read_lines (self, line->str, line->str + line->len, error);
}

static void
callgrind_clear (CgCallgrind *self)
{
  if (self->open_command != NULL)
    g_string_free (self->open_command, TRUE);
  clear_ids (&self->modules);
  clear_ids (&self->files);
  clear_ids (&self->names);
  cg_vec_clear (&self->events);
  cg_map_clear (&self->event_rows);
  cg_vec_clear (&self->columns);
  cg_vec_clear (&self->first_functions);
  cg_vec_clear (&self->last_tracks);
  cg_callgrind_index_clear (&self->index);
  cg_vec_clear (&self->block_functions);
  cg_vec_clear (&self->part_tracks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgCallgrind, callgrind_clear)

static gboolean
read_callgrind (CgReader *reader, GError **error)
{
  g_auto (CgCallgrind) self = {
    .reader = reader,
    .builder = reader->builder,
    .track = CG_NONE,
    .n_positions = 1,
    .address_position = G_MAXSIZE,
  };
  CgInput *input = reader->input;

  cg_builder_set_evidence (self.builder, CG_EVIDENCE_CALL_GRAPH);
  self.producer = cg_callgrind_guess_producer (cg_text_between (input->pos, input->end));
  for (const char *end; (end = cg_input_need_lines (input)) != NULL; input->pos = end)
    if (!read_lines (&self, input->pos, end, error))
      return FALSE;
  if (!read_unterminated_line (&self, error))
    return FALSE;
  if (self.builder->profile->metrics.len == 0)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("no “events:” line says what was counted; the file may be cut off"));

  cg_callgrind_flush_costs (&self);
  cg_callgrind_check_totals (&self);
  if (cg_callgrind_ends_early (&self))
    cg_reader_warn_of_cut (reader);
  if (!self.has_creator && !self.has_calls_or_modules)
    cg_callgrind_join_namesakes (&self);
  cg_callgrind_describe_metrics (&self);
  cg_callgrind_index_finish (&self);
  return TRUE;
}

static const CgRecipe recipes[] = {
  { 30, N_ ("Exact instruction counts, with Callgrind"),
    "valgrind --tool=callgrind --dump-instr=yes --collect-jumps=yes ./program" },
  { 0 },
};

const CgFormat cg_callgrind_format = {
  .name = "callgrind",
  .title = N_ ("Callgrind"),
  .sniff = sniff,
  .read = read_callgrind,
  .recipes = recipes,
  .presets = cg_callgrind_presets,
  .find_siblings = cg_callgrind_find_siblings,
  .leaves_empty_file = cg_callgrind_leaves_empty_file,
};
