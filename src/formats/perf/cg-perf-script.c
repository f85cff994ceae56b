/* The text that `perf script` prints: its comments, its samples and the loop over lines. */

#include "formats/perf/cg-perf-script.h"

#include "formats/cg-format.h"
#include "formats/perf/cg-perf-lines.h"
#include "formats/perf/cg-perf-stack.h"

#define SAMPLES_PER_PROGRESS_STEP 64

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
  guint samples_metric;
  guint64 n_samples;

  Sample sample; /* the latest; its track is CG_NONE before the first */
  gboolean is_open;
  gboolean looks_whole; /* a blank line has followed it, or it is all on one line */
  gboolean has_modules;

  GString *command;
  gboolean is_in_command; /* which is printed with its line breaks */

  gint64 first_time;
  gint64 last_time;
  guint64 work;
  guint64 work_done;
} PerfScript;

/* Splits "# key : value". */
static gboolean
split_comment (CgText line, CgText *key, CgText *value)
{
  const char *colon = memchr (line.data, ':', line.length);

  if (colon == NULL)
    return FALSE;
  *key = cg_text_strip (cg_text_between (line.data + 1, colon));
  *value = cg_text_strip (cg_text_between (colon + 1, line.data + line.length));
  return TRUE;
}

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  gboolean has_banner = FALSE, is_in_command = FALSE, needs_frame = FALSE;
  CgText line, key, value;
  CgPerfHeader header;
  CgPerfFrame frame;

  while (cg_text_next_line (&head, &line) && (head.length > 0 || is_whole))
    {
      line = cg_perf_strip_end (line);
      if (line.length == 0)
        continue;
      if (line.data[0] == '#')
        {
          gboolean has_key = split_comment (line, &key, &value);

          is_in_command = has_key && cg_text_equal (key, "cmdline");
          has_banner |= has_key && cg_text_equal (key, "perf version");
        }
      else if (needs_frame)
        return cg_perf_parse_frame (line, &frame) ? CG_SNIFF_YES : CG_SNIFF_NO;
      else if (cg_perf_parse_header (line, &header))
        {
          /* Lines that end in a lone CR would pass for one sample. */
          if (memchr (line.data, '\r', line.length) != NULL)
            return CG_SNIFF_NO;
          if (header.has_time || header.rest.length > 0)
            return CG_SNIFF_YES;
          needs_frame = TRUE;
        }
      else if (!is_in_command)
        return CG_SNIFF_NO;
    }
  /* A recording without samples is nothing but its header. */
  return is_whole && has_banner ? CG_SNIFF_YES : CG_SNIFF_MORE;
}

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
  if (!split_comment (line, &key, &value))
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
  else if (cg_text_equal (key, "time of first sample"))
    cg_text_to_scaled (value, 9, &self->first_time, NULL);
  else if (cg_text_equal (key, "time of last sample"))
    cg_text_to_scaled (value, 9, &self->last_time, NULL);
}

static void
report_progress (PerfScript *self, gint64 time)
{
  double length = (double) self->last_time - (double) self->first_time;
  double fraction = length > 0 ? ((double) time - (double) self->first_time) / length : 0;
  guint64 done = CLAMP (fraction, 0, 1) * self->work;

  if (done <= self->work_done)
    return;
  cg_progress_advance (self->reader->progress, done - self->work_done);
  self->work_done = done;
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
      if (self->n_samples % SAMPLES_PER_PROGRESS_STEP == 0)
        report_progress (self, sample->time);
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
find_track (PerfScript *self, const CgPerfHeader *header)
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

/* Modifiers and terms follow an event's name: "cpu-clock:u", "cpu-clock/freq=99/". */
static gboolean
is_clock (const char *event)
{
  CgText name = { event, strcspn (event, ":/") };

  return cg_text_equal (name, "cpu-clock") || cg_text_equal (name, "task-clock");
}

static guint
find_metric (PerfScript *self, const CgPerfHeader *header)
{
  CgProfile *profile = self->builder->profile;
  gsize n_known = profile->metrics.len;
  const char *name;
  guint metric;

  if (header->event.length == 0 || cg_text_equal (header->event, "samples"))
    return CG_NONE;
  if (self->sample.metric != CG_NONE
      && cg_text_equal (header->event, profile->metrics.data[self->sample.metric].name))
    return self->sample.metric;

  name = cg_builder_keep (self->builder, header->event.data, header->event.length);
  metric = cg_builder_metric (self->builder, name,
                              header->has_period && is_clock (name) ? CG_UNIT_NANOSECONDS
                                                                    : CG_UNIT_COUNT);
  if (metric == n_known && header->has_period)
    {
      profile->metrics.data[metric].description =
          is_clock (name) ? _ ("Processor time, estimated from samples.")
                          : _ ("How often the event occurred, estimated from samples.");
      /* The kernel varies the period, so that samples are not all of one weight. */
      if (profile->default_metric == self->samples_metric)
        profile->default_metric = metric;
    }
  return metric;
}

static void
read_header (PerfScript *self, const CgPerfHeader *header)
{
  guint32 frame;

  end_sample (self);
  self->is_in_command = FALSE;
  if (!header->is_sample)
    {
      if (cg_text_has_prefix (header->rest, "PERF_RECORD_LOST"))
        cg_reader_warn (self->reader, _ ("perf lost some samples while it recorded; a lower "
                                         "frequency (-F) or a larger buffer (-m) avoids that"));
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

static void
read_line (PerfScript *self, CgText line)
{
  guint32 known;
  CgPerfHeader header;

  if (line.length == 0)
    {
      self->looks_whole = TRUE;
      return;
    }
  if (line.data[0] == '#')
    {
      read_comment (self, line);
      return;
    }

  known = cg_perf_stack_find_line (self->stack, line);
  if (known == CG_NONE)
    {
      CgPerfFrame frame;

      if (cg_perf_parse_header (line, &header))
        {
          read_header (self, &header);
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
    self->looks_whole = FALSE;
  else
    cg_reader_skip (self->reader,
                    _ ("a line that is neither a sample nor one of its frames was skipped"));
}

/* Whether a last line that has no newline is only the start of one. */
static gboolean
is_half_line (const PerfScript *self, CgText line)
{
  CgPerfHeader header;
  CgPerfSource source;
  CgPerfFrame frame;

  if (line.length == 0 || line.data[0] == '#' || cg_perf_parse_source (line, &source))
    return FALSE;
  if (cg_perf_parse_header (line, &header))
    return header.is_sample && header.event.length == 0 && self->sample.metric != CG_NONE;
  return !cg_perf_parse_frame (line, &frame) || (self->has_modules && !frame.is_closed);
}

guint64
cg_perf_script_read (CgReader *reader, guint64 work)
{
  g_autoptr (GString) command = g_string_new (NULL);
  PerfScript self = {
    .reader = reader,
    .builder = reader->builder,
    .stack = cg_perf_stack_new (reader),
    .samples_metric = cg_builder_metric (reader->builder, "samples", CG_UNIT_COUNT),
    .sample = { .track = CG_NONE, .metric = CG_NONE },
    .command = command,
    .work = work,
  };
  CgInput *input = reader->input;
  gboolean is_cut = FALSE;
  CgText line;

  while (!is_cut && cg_input_next_line (input, &line))
    {
      line = cg_perf_strip_end (line);
      is_cut =
          input->line_is_unterminated && (cg_input_is_cut (input) || is_half_line (&self, line));
      if (!is_cut)
        read_line (&self, line);
    }

  /* A sample that lacks its outer frames would pass for a stack of its own. */
  is_cut |= cg_input_is_cut (input);
  if (is_cut)
    cg_reader_warn_of_cut (reader);
  if ((!is_cut || self.looks_whole) && !g_cancellable_is_cancelled (reader->cancellable))
    end_sample (&self);

  reader->builder->profile->command =
      cg_builder_string (reader->builder, command->str, command->len);
  cg_perf_stack_free (self.stack);
  return self.n_samples;
}

static gboolean
read_perf_script (CgReader *reader, GError **error)
{
  cg_perf_script_read (reader, 0);
  return TRUE;
}

const CgFormat cg_perf_script_format = {
  .name = "perf-script",
  .title = N_ ("perf script"),
  .sniff = sniff,
  .read = read_perf_script,
};
