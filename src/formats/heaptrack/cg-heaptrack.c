/* SPDX-License-Identifier: GPL-3.0-or-later */

/* heaptrack's files, raw or interpreted, versions 0 to 3: the header, the clock and the loop over
 * lines. */

#include "formats/common/cg-format.h"
#include "formats/common/cg-pause.h"
#include "formats/heaptrack/cg-heaptrack-private.h"

#define NEWEST_VERSION 3
#define MAX_COMMAND_LENGTH 4200
#define NS_PER_MS 1000000
/* An event takes at least four bytes, so this many bytes hold at most half of a tick's limit. The
 * other half covers the one window that may be read between two checks. */
#define MAX_BYTES_PER_TICK ((guint64) CG_HEAP_MAX_EVENTS_PER_TICK * 2)

static gboolean
is_memory_record (CgText line)
{
  const char *at = line.data + 1;
  guint64 number;

  return cg_text_has_prefix (line, "I ") && cg_heaptrack_field (&at, &number)
         && cg_heaptrack_field (&at, &number) && at == line.data + line.length;
}

static gboolean
is_version_0_record (CgText line)
{
  const char *at = line.data + 1;
  guint64 number;

  return line.length > 2 && strchr ("it+", line.data[0]) != NULL
         && cg_heaptrack_field (&at, &number) && cg_heaptrack_field (&at, &number);
}

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  CgText line = cg_text_of ("");
  const char *at;
  guint64 number;

  while (cg_text_strip (line).length == 0)
    if (!cg_text_next_line (&head, &line))
      return CG_SNIFF_MORE;

  /* Lines that end in a lone CR would all pass for surplus fields of the first. */
  if (memchr (line.data, '\r', line.length) != NULL && head.length == 0)
    return CG_SNIFF_NO;

  at = line.data + 1;
  if (cg_text_has_prefix (line, "v ") && cg_heaptrack_field (&at, &number))
    return CG_SNIFF_YES;

  /* Folded stacks can start like version 0, so that needs a second sign. */
  if (cg_text_has_prefix (line, "X ") || cg_text_has_prefix (line, "s "))
    for (guint i = 0; i < 1000 && cg_text_next_line (&head, &line); i++)
      if (is_memory_record (line) || is_version_0_record (line))
        return CG_SNIFF_YES;
  return CG_SNIFF_NO;
}

/* Warns of a malformed record that no total depends on, so that it does not count as a loss. */
static void
note_malformed (CgHeaptrack *self)
{
  cg_reader_note (self->reader, _ ("a malformed time, memory size or suppression was skipped"));
}

static gboolean
read_version (CgHeaptrack *self, const char *at, GError **error)
{
  g_autofree char *text = NULL;
  guint64 tool, version;

  if (!cg_heaptrack_field (&at, &tool))
    {
      cg_heaptrack_skip_malformed (self);
      return TRUE;
    }
  if (!cg_heaptrack_field (&at, &version))
    version = tool >= 0x10000;
  if (version > NEWEST_VERSION)
    return cg_input_fail (
        self->reader->input, error,
        _ ("this is version %llu of heaptrack’s format, and Callgrove reads up to version %d"),
        (unsigned long long) version, NEWEST_VERSION);
  if (self->has_command || self->strings.len > 1 || self->recorder.tallies.len > 0
      || self->pointers != NULL)
    return cg_input_fail (
        self->reader->input, error,
        _ ("a second recording starts here; open the files that were joined one by one"));

  self->version = version;
  self->tool_version = tool;
  text = g_strdup_printf ("heaptrack %u.%u.%u", (guint) (tool >> 16 & 0xff),
                          (guint) (tool >> 8 & 0xff), (guint) (tool & 0xff));
  cg_builder_add_fact (self->builder, _ ("Recorded with"), text);
  return TRUE;
}

/* The command is written as it is, line breaks and all, and only the record after it shows where it
 * ends. */
static gboolean
read_command (CgHeaptrack *self, CgText fields, GError **error)
{
  CgInput *input = self->reader->input;
  g_autoptr (GString) command = g_string_new_len (fields.data, fields.length);
  gsize first_line_length = command->len;
  CgText rest, line;

  if (self->has_command)
    return cg_input_fail (
        input, error,
        _ ("a second recording starts here; open the files that were joined one by one"));
  self->has_command = TRUE;

  cg_input_need (input, MAX_COMMAND_LENGTH + 64);
  rest = cg_text_between (input->pos, input->end);
  for (guint n_lines = 0;; n_lines++)
    {
      if (rest.data - input->pos > MAX_COMMAND_LENGTH || !cg_text_next_line (&rest, &line))
        {
          g_string_truncate (command, first_line_length);
          break;
        }
      if (is_memory_record (line))
        {
          input->pos = line.data;
          input->line += n_lines;
          break;
        }
      g_string_append_len (g_string_append_c (command, '\n'), line.data, line.length);
    }
  line = cg_text_strip ((CgText){ command->str, command->len });
  cg_builder_set_command (self->builder, cg_builder_string (self->builder, line.data, line.length));
  return TRUE;
}

static void
add_size_fact (CgHeaptrack *self, const char *label, guint64 bytes)
{
  g_autofree char *text = bytes > 0 ? g_format_size (bytes) : NULL;

  cg_builder_add_fact (self->builder, label, text);
}

/* The records whose fields are plain numbers. FALSE if one is malformed. */
static gboolean
read_measurement (CgHeaptrack *self, char tag, const char *at)
{
  guint64 value, pages;
  gint64 product;

  if (!cg_heaptrack_field (&at, &value))
    return FALSE;

  if (tag == 'c')
    {
      if (__builtin_mul_overflow (value, NS_PER_MS, &product) || product > G_MAXINT64 - NS_PER_MS)
        return FALSE;
      cg_heaptrack_add_measurement (self, tag, product);
    }
  else if (tag == 'R')
    {
      if (__builtin_mul_overflow (value, self->page_size, &product))
        return FALSE;
      cg_heaptrack_add_measurement (self, tag, product);
      self->has_resident_size = TRUE;
      self->peak_resident = MAX (self->peak_resident, (guint64) product);
    }
  else
    {
      if (!cg_heaptrack_field (&at, &pages) || __builtin_mul_overflow (value, pages, &product))
        return FALSE;
      if (self->page_size == 0)
        add_size_fact (self, _ ("System memory"), product);
      self->page_size = value;
    }
  return TRUE;
}

static gboolean
read_suppression (CgHeaptrack *self, CgText fields, GError **error)
{
  CgText text;

  if (self->recorder.heap->suppressions->len == CG_MAX_SUPPRESSIONS)
    return cg_input_fail (self->reader->input, error,
                          _ ("the recording has more suppressions than the limit of %d"),
                          CG_MAX_SUPPRESSIONS);
  if (cg_heaptrack_get_text (self, fields, &text))
    g_ptr_array_add (self->recorder.heap->suppressions, g_utf8_make_valid (text.data, text.length));
  else
    note_malformed (self);
  return TRUE;
}

/* The records of a raw file would upset the numbering of an interpreted one, and the reverse. */
static inline gboolean
is_of_other_form (const CgHeaptrack *self, char tag)
{
  if (self->modules != NULL)
    return tag == 'a' || tag == 'i' || tag == 's';
  return (tag == 'x' || tag == 'm')
         && (self->strings.len > 1 || self->builder->profile->frames.len > 1
             || self->recorder.tallies.len > 0);
}

static gboolean
read_record (CgHeaptrack *self, CgText line, GError **error)
{
  CgText fields = { line.data + 1, line.length - 1 };

  if (is_of_other_form (self, line.data[0]))
    return cg_input_fail (self->reader->input, error,
                          _ ("raw and interpreted records are mixed here"));
  switch (line.data[0])
    {
    case '+':
    case '-':
      cg_heaptrack_read_event (self, line.data[0] == '-', fields);
      break;
    case 't':
      cg_heaptrack_read_trace (self, fields);
      break;
    case 'a':
      cg_heaptrack_read_kind (self, fields);
      break;
    case 'i':
      cg_heaptrack_read_address (self, fields);
      break;
    case 's':
      cg_heaptrack_read_string (self, fields);
      break;
    case 'S':
      return read_suppression (self, fields, error);
    case 'c':
    case 'R':
    case 'I':
      if (!read_measurement (self, line.data[0], fields.data))
        note_malformed (self);
      break;
    case 'A':
      self->is_attached = TRUE;
      cg_builder_add_fact (self->builder, _ ("Recording"), _ ("Attached to a running process"));
      break;
    case 'v':
      return read_version (self, fields.data, error);
    case 'X':
      return read_command (self, fields, error);
    case 'x':
      cg_heaptrack_read_program (self, fields);
      break;
    case 'm':
      cg_heaptrack_read_module (self, fields);
      break;
    case '#':
      self->has_last_comment |= cg_text_has_prefix (line, "# ips:");
      break;
    default:
      if (cg_text_strip (line).length > 0)
        cg_reader_skip (self->reader, _ ("a record of an unknown kind was skipped"));
    }
  return TRUE;
}

/* Whether heaptrack itself wrote the file, which must then end in its closing comments. Converters
 * write neither those nor `I` and `R` records. The first `R` comes only after 10 ms, so a file with
 * just an `I` is recognised by the recorder's library among its modules. */
static gboolean
is_from_recorder (const CgHeaptrack *self)
{
  if (self->page_size == 0 || self->has_resident_size || self->modules != NULL)
    return self->page_size > 0;
  for (gsize i = 0; i < self->strings.len; i++)
    {
      const char *text = cg_profile_string (self->builder->profile, self->strings.data[i]);

      if (text != NULL && g_str_has_prefix (cg_path_get_base (text), "libheaptrack_"))
        return TRUE;
    }
  return FALSE;
}

static gboolean
is_cut_off (const CgHeaptrack *self)
{
  const CgInput *input = self->reader->input;
  CgText rest = cg_text_strip (cg_text_between (input->pos, input->end));
  /* Site 0 is the unresolved one, which every profile has. */
  gboolean has_only_header =
      self->builder->profile->sites.len == 1 && self->recorder.tallies.len == 0;

  /* "+ b2" may be half of "+ b2f"; a comment loses nothing. */
  if (rest.length > 0 && rest.data[0] != '#')
    return TRUE;
  /* If heaptrack's interpreter dies, its lines are whole and the compressor still ends its stream.
   * Only the missing comments then show the cut. */
  return !self->has_last_comment
         && (has_only_header || (self->modules == NULL && is_from_recorder (self)));
}

static gboolean
read_records (CgHeaptrack *self, GError **error)
{
  CgInput *input = self->reader->input;
  guint64 tick_offset = 0;
  const char *end;

  while ((end = cg_input_need_lines (input)) != NULL)
    {
      if (cg_input_get_offset (input) - tick_offset > MAX_BYTES_PER_TICK)
        {
          cg_heap_recorder_end_tick (&self->recorder);
          tick_offset = cg_input_get_offset (input);
        }

      while (input->pos < end)
        {
          CgText line = cg_text_between (input->pos, memchr (input->pos, '\n', end - input->pos));
          char tag = line.data[0];

          input->pos += line.length + 1;
          input->line++;
          if (line.length > 0 && line.data[line.length - 1] == '\r')
            line.length--;
          if (line.length > 0 && !read_record (self, line, error))
            return FALSE;
          if (tag == 'X')
            break; /* reading the command may have moved the window */
          if (*input->pos == '+' || *input->pos == '-')
            cg_heaptrack_read_events (self, input);
          if (*input->pos == 't')
            cg_heaptrack_read_traces (self, input);
        }
    }
  return TRUE;
}

static CgHeaptrack *
heaptrack_new (CgReader *reader)
{
  CgHeaptrack *self = g_new0 (CgHeaptrack, 1);

  self->reader = reader;
  self->builder = reader->builder;
  self->track = cg_builder_only_track (reader->builder);
  cg_heap_recorder_init (&self->recorder, cg_builder_append_heap (self->builder));
  cg_heaptrack_define_unresolved (self);
  return self;
}

static void
heaptrack_free (gpointer data)
{
  CgHeaptrack *self = data;

  cg_heap_recorder_clear (&self->recorder);
  cg_vec_clear (&self->strings);
  cg_vec_clear (&self->symbol_flags);
  cg_vec_clear (&self->chain);
  cg_map_clear (&self->functions);
  g_clear_pointer (&self->pointers, cg_heaptrack_pointers_free);
  g_clear_pointer (&self->modules, cg_heaptrack_modules_free);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgHeaptrack, heaptrack_free)

static void
finish (CgHeaptrack *self)
{
  cg_heaptrack_flush_pointers (self);
  cg_heap_recorder_finish (&self->recorder);
  if (is_cut_off (self))
    cg_reader_warn_of_cut (self->reader);
  else if (is_from_recorder (self))
    cg_heaptrack_check_ending (self);
  cg_builder_set_duration (self->builder, self->recorder.now + NS_PER_MS);
  if (self->modules != NULL)
    cg_heaptrack_name_raw_frames (self);
  cg_heaptrack_mark_truncated_stacks (self);
  cg_builder_set_caveat (self->builder,
                         _ ("heaptrack leaves out the processes that a program forks."));
  cg_builder_note_overflow (self->builder, self->recorder.pulse.has_overflowed);
  add_size_fact (self, _ ("Peak resident size"), self->peak_resident);
}

/* Until the first block, the command may still get more lines. */
static gboolean
can_pause (const CgHeaptrack *self)
{
  return !self->has_last_comment && (self->recorder.tallies.len > 0 || self->pointers != NULL);
}

/* Takes @self, and returns a copy to finish with. */
static CgHeaptrack *
pause_reading (CgHeaptrack *self)
{
  CgHeaptrack *copy = g_memdup2 (self, sizeof *self);

  cg_pause_begin (self->reader, self, heaptrack_free);
  copy->builder = self->reader->builder;
  cg_heap_recorder_unshare (&copy->recorder, copy->builder->profile->heaps->pdata[0]);
  cg_vec_unshare (&copy->strings);
  cg_vec_unshare (&copy->symbol_flags);
  cg_vec_unshare (&copy->chain);
  cg_map_unshare (&copy->functions);
  if (self->pointers != NULL)
    copy->pointers = cg_heaptrack_pointers_copy (self->pointers);
  if (self->modules != NULL)
    copy->modules = cg_heaptrack_modules_copy (self->modules);
  return copy;
}

static gboolean
read_heaptrack (CgReader *reader, GError **error)
{
  g_autoptr (CgHeaptrack) self = cg_pause_take_state (reader) ?: heaptrack_new (reader);

  if (!read_records (self, error))
    return FALSE;
  if (reader->is_followed && can_pause (self))
    self = pause_reading (self);
  finish (self);
  return TRUE;
}

static const CgRecipe recipes[] = {
  { 10, N_ ("Memory of a native program, with heaptrack"), "heaptrack ./program" },
  { 0 },
};

const CgFormat cg_heaptrack_format = {
  .name = "heaptrack",
  .title = N_ ("heaptrack"),
  .sniff = sniff,
  .read = read_heaptrack,
  .recipes = recipes,
};
