/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The text that `perf script` prints: its comments, its samples and the loop over lines. */

#include "formats/common/cg-pause.h"
#include "formats/perf/cg-perf-events.h"
#include "formats/perf/cg-perf-lines.h"
#include "formats/perf/cg-perf-losses.h"
#include "formats/perf/cg-perf-sniff.h"
#include "formats/perf/cg-perf-stack.h"

/* After this many samples, the frames that stacks start with have as a rule all been seen. */
#define SAMPLES_TO_KNOW_ROOTS 100
/* Enough of a frame line to hold its indentation and address. */
#define FRAME_START_SIZE 64

typedef struct
{
  CgTrackId track;
  guint metric; /* CG_NONE without an event */
  gint64 period;
  gint64 time;
  gboolean has_time;
} Sample;

typedef struct
{
  CgReader *reader;
  CgBuilder *builder;
  CgPerfStack *stack;
  CgPerfLosses losses;
  guint samples_metric;
  guint64 n_samples;

  Sample sample; /* the latest; its track is CG_NONE before the first */
  gboolean is_open;
  gboolean looks_whole; /* a blank line has followed it, or it is all on one line */
  gboolean is_closed_by_blank;
  gboolean has_blank_lines; /* one closed the sample before, as perf does where it prints stacks */
  gboolean has_modules;
  gboolean has_doubtful_headers;
  GString *kept_line; /* a copy that outlives a look at the next line */

  GString *command;
  gboolean is_in_command; /* which is printed with its line breaks */
} PerfScript;

static void
add_fact (PerfScript *self, const char *label, const char *prefix, CgText value)
{
  const CgProfile *profile = self->builder->profile;
  g_autofree char *text = NULL;

  for (gsize i = 0; i < profile->facts.len; i++)
    if (g_str_equal (cg_profile_string (profile, profile->facts.data[i].label), label))
      return;
  text = g_strdup_printf ("%s%.*s", prefix, CG_TEXT_ARGS (value));
  cg_builder_add_fact (self->builder, label, text);
}

static void
read_comment (PerfScript *self, CgText line)
{
  CgText key, value;

  self->is_in_command = FALSE;
  if (!cg_perf_parse_comment (line, &key, &value))
    return;

  if (cg_text_equal (key, "cmdline"))
    {
      g_string_append_len (g_string_truncate (self->command, 0), value.data, value.length);
      self->is_in_command = TRUE;
    }
  else if (cg_text_equal (key, "perf version"))
    add_fact (self, _ ("Recorded with"), "perf ", value);
  else if (cg_text_equal (key, "hostname"))
    add_fact (self, _ ("Host"), "", value);
  else if (cg_text_equal (key, "cpudesc"))
    add_fact (self, _ ("Processor"), "", value);
}

static void
end_sample (PerfScript *self)
{
  const Sample *sample = &self->sample;
  CgStackId stack;

  if (!self->is_open)
    return;
  self->is_open = FALSE;
  stack = cg_builder_stack (self->builder, cg_perf_stack_take_site (self->stack), sample->track);

  if (sample->has_time)
    {
      guint32 row = cg_builder_append_sample (self->builder, stack, sample->time);

      cg_builder_add_sample_cost (self->builder, row, self->samples_metric, 1);
      if (sample->metric != CG_NONE)
        cg_builder_add_sample_cost (self->builder, row, sample->metric, sample->period);
    }
  else
    {
      cg_builder_add_cost (self->builder, stack, self->samples_metric, 1);
      if (sample->metric != CG_NONE)
        cg_builder_add_cost (self->builder, stack, sample->metric, sample->period);
    }
  self->n_samples++;
}

static gboolean
is_string (const PerfScript *self, CgStringId id, CgText text)
{
  return text.length == 0
             ? id == CG_NO_STRING
             : id != CG_NO_STRING
                   && cg_text_equal (text, cg_profile_string (self->builder->profile, id));
}

static CgTrackId
find_track (PerfScript *self, const CgPerfSampleLine *header)
{
  CgTrack track;

  if (self->sample.track != CG_NONE)
    {
      track = self->builder->profile->tracks.data[self->sample.track];
      if (is_string (self, track.thread, header->tid)
          && is_string (self, track.process, header->pid)
          && is_string (self, track.name, header->comm))
        return self->sample.track;
    }

  track = (CgTrack){
    .process = cg_builder_string (self->builder, header->pid.data, header->pid.length),
    .thread = cg_builder_string (self->builder, header->tid.data, header->tid.length),
    .name = cg_builder_string (self->builder, header->comm.data, header->comm.length),
  };
  if (track.process == track.thread)
    track.process_name = track.name;
  return cg_builder_track (self->builder, &track);
}

static guint
find_metric (PerfScript *self, const CgPerfSampleLine *header)
{
  const CgProfile *profile = self->builder->profile;

  if (header->event.length == 0 || cg_text_equal (header->event, "samples"))
    return CG_NONE;
  if (self->sample.metric != CG_NONE
      && cg_text_equal (header->event, profile->metrics.data[self->sample.metric].name))
    return self->sample.metric;
  return cg_perf_events_get_metric (self->builder, header->event, header->has_period);
}

static void
read_header (PerfScript *self, const CgPerfSampleLine *header)
{
  guint32 frame;

  if (self->is_open)
    self->has_blank_lines = self->is_closed_by_blank;
  self->is_closed_by_blank = FALSE;
  end_sample (self);
  self->is_in_command = FALSE;
  if (!header->is_sample)
    {
      cg_perf_losses_read_text (&self->losses, header->rest);
      return;
    }

  self->sample = (Sample){ find_track (self, header), find_metric (self, header), header->period,
                           header->has_time ? header->time : 0, header->has_time };
  self->is_open = TRUE;
  frame = header->rest.length > 0 ? cg_perf_stack_learn_line (self->stack, header->rest) : CG_NONE;
  if (frame != CG_NONE)
    cg_perf_stack_offer (self->stack, frame);
  self->looks_whole = frame != CG_NONE;
}

/* Whether the next line bears out a doubtful header. */
static gboolean
is_followed_by_stack (PerfScript *self, CgText line)
{
  CgInput *input = self->reader->input;
  CgText next;

  cg_input_need (input, FRAME_START_SIZE);
  next = cg_text_between (input->pos, input->end);
  if (cg_perf_starts_with_indented_frame (next))
    return TRUE;
  /* Among others of its kind, a header that a blank line follows is a sample without frames. */
  return self->has_doubtful_headers && line.data[0] != '#'
         && (cg_text_has_prefix (next, "\n") || cg_text_has_prefix (next, "\r\n"));
}

/* FALSE if @line is no header. It may then have been moved. */
static gboolean
try_header (PerfScript *self, CgText *line)
{
  CgPerfSampleLine header;

  if (!cg_perf_parse_header (*line, &header))
    return FALSE;
  if (G_UNLIKELY (header.is_doubtful))
    {
      g_string_append_len (g_string_truncate (self->kept_line, 0), line->data, line->length);
      line->data = self->kept_line->str;
      if (!is_followed_by_stack (self, *line) || !cg_perf_parse_header (*line, &header))
        return FALSE;
      self->has_doubtful_headers |= line->data[0] != '#';
    }
  read_header (self, &header);
  return TRUE;
}

static void
read_line (PerfScript *self, CgText line)
{
  guint32 known;

  if (line.length == 0)
    {
      self->looks_whole = self->is_closed_by_blank = TRUE;
      return;
    }

  known = cg_perf_stack_find_line (self->stack, line);
  if (known == CG_NONE)
    {
      CgPerfFrame frame;

      if (try_header (self, &line))
        return;
      if (line.data[0] == '#')
        {
          read_comment (self, line);
          return;
        }
      if (self->is_in_command)
        {
          g_string_append_len (g_string_append_c (self->command, '\n'), line.data, line.length);
          return;
        }
      known = cg_perf_stack_learn_line (self->stack, line);
      self->has_modules =
          self->has_modules || (cg_perf_parse_frame (line, &frame) && frame.is_closed);
    }

  if (known != CG_NONE && self->is_open && cg_perf_stack_push (self->stack, known))
    self->looks_whole = self->is_closed_by_blank = FALSE;
  else
    cg_reader_skip (self->reader,
                    _ ("a line that is neither a sample nor one of its frames was skipped"));
}

/* Whether a last line that has no newline is only the start of one. @line has its blanks still. */
static gboolean
is_half_line (const PerfScript *self, CgText line)
{
  CgText text = cg_perf_strip_end (line);
  CgPerfSampleLine header;
  CgPerfSource source;
  CgPerfFrame frame;

  /* Blanks alone are the indentation of what was to come. */
  if (text.length == 0)
    return line.length > 0 && line.data[0] != '\r';
  if (cg_perf_parse_source (text, &source))
    return FALSE;
  if (cg_perf_parse_header (text, &header) && !header.is_doubtful)
    return !cg_perf_parse_frame (header.rest, &frame) || !frame.is_closed;
  if (text.data[0] == '#')
    return !cg_text_equal (text, "#") || self->n_samples > 0;
  /* The name of a thread such as "dd" passes for an address. */
  if (self->looks_whole && text.data[0] != '\t')
    return TRUE;
  return !cg_perf_parse_frame (text, &frame) || (self->has_modules && !frame.is_closed);
}

/* perf ends each stack with a blank line, but editors and shells drop that at the end of a file. So
 * where it is missing, the earlier stacks have to tell whether frames are missing too. */
static gboolean
ends_inside_stack (const PerfScript *self)
{
  if (!self->is_open || self->looks_whole || !self->has_blank_lines)
    return FALSE;
  switch (cg_perf_stack_judge_end (self->stack))
    {
    case CG_PERF_END_OUTERMOST:
      return FALSE;
    case CG_PERF_END_NEW:
      return self->n_samples >= SAMPLES_TO_KNOW_ROOTS;
    default:
      return TRUE;
    }
}

static PerfScript *
perf_script_new (CgReader *reader)
{
  PerfScript *self = g_new (PerfScript, 1);

  *self = (PerfScript){
    .reader = reader,
    .builder = reader->builder,
    .stack = cg_perf_stack_new (reader),
    .samples_metric = cg_builder_standard_metric (reader->builder, CG_ROLE_SAMPLE_COUNT),
    .sample = { .track = CG_NONE, .metric = CG_NONE },
    .kept_line = g_string_new (NULL),
    .command = g_string_new (NULL),
  };
  return self;
}

static void
perf_script_free (gpointer data)
{
  PerfScript *self = data;

  cg_perf_stack_free (self->stack);
  g_string_free (self->kept_line, TRUE);
  g_string_free (self->command, TRUE);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PerfScript, perf_script_free)

/* Takes @self, and returns a copy to finish with. */
static PerfScript *
pause_reading (PerfScript *self)
{
  PerfScript *copy = g_memdup2 (self, sizeof *self);

  cg_pause_begin (self->reader, self, perf_script_free);
  copy->builder = self->reader->builder;
  copy->stack = cg_perf_stack_copy (self->stack);
  copy->kept_line = g_string_new (NULL);
  copy->command = g_string_new_len (self->command->str, (gssize) self->command->len);
  return copy;
}

static gboolean
read_perf_script (CgReader *reader, GError **error)
{
  g_autoptr (PerfScript) self = cg_pause_take_state (reader) ?: perf_script_new (reader);
  CgInput *input = reader->input;
  gboolean is_cut = FALSE;
  CgText line;

  while (!is_cut)
    {
      if (cg_pause_is_due (reader))
        self = pause_reading (self);
      if (!cg_input_next_line (input, &line))
        break;
      is_cut =
          input->line_is_unterminated && (cg_input_is_cut (input) || is_half_line (self, line));
      if (!is_cut)
        read_line (self, cg_perf_strip_end (line));
    }

  /* A sample that lacks its outer frames would pass for a stack of its own. */
  is_cut |= cg_input_is_cut (input) || ends_inside_stack (self);
  self->losses.is_cut = is_cut;
  if ((!is_cut || self->looks_whole) && !g_cancellable_is_cancelled (reader->cancellable))
    end_sample (self);

  cg_builder_set_command (
      reader->builder, cg_builder_string (reader->builder, self->command->str, self->command->len));
  cg_perf_stack_finish (self->stack);
  cg_perf_events_sum_core_kinds (reader->builder);
  cg_perf_losses_warn (&self->losses, reader);
  return TRUE;
}

const CgFormat cg_perf_script_format = {
  .name = "perf-script",
  .title = N_ ("perf script"),
  .sniff = cg_perf_sniff_text,
  .read = read_perf_script,
};
