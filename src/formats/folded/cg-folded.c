/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Folded stacks: "outer;inner COUNT" on each line, or "outer;inner BEFORE AFTER" on every line. */

#include "formats/common/cg-format.h"
#include "formats/common/cg-pause.h"
#include "formats/common/cg-reader-names.h"

/* After this many lines that all end in two numbers, the file is very likely to be differential. */
#define CONVINCING_DIFFERENTIAL_LINES 8

/* A frame of the previous line. */
typedef struct
{
  gsize end; /* in that line, just after the frame's semicolon */
  CgSiteId site;
} PreviousFrame;

/* A line such as "worker 7 12", which is held back until it is known whether the file is
 * differential. If so, its last frame is "worker", and otherwise "worker 7". */
typedef struct
{
  CgSiteId parent;
  CgStringId with_number; /* in `held_names` */
  CgStringId without_number;
  gint64 before;
  gint64 after;
} HeldLine;

typedef struct
{
  CgReader *reader;
  CgBuilder *builder;
  guint metric;
  CgTrackId track;
  CgIds frames; /* for each string */

  /* The previous line. Neighbouring lines share most of their frames, and comparing those is
   * quicker than looking them up. */
  CG_VEC (char) previous;
  CG_VEC (PreviousFrame) previous_frames;

  gboolean may_be_differential;
  CG_VEC (HeldLine) held;
  CgStrings held_names;
  gboolean has_rounded;
  gboolean has_rounded_before; /* a number that only counts in a differential file */
} Folded;

static gboolean
is_blank (char byte)
{
  return byte == ' ' || byte == '\t';
}

static CgText
strip_end (CgText text)
{
  while (text.length > 0
         && (is_blank (text.data[text.length - 1]) || text.data[text.length - 1] == '\r'))
    text.length--;
  return text;
}

static const char *
skip_digits_back (const char *start, const char *at)
{
  while (at > start && g_ascii_isdigit (at[-1]))
    at--;
  return at;
}

/* Where the exponent that ends at @end starts, as in "e+06". It is @end if there is none. */
static const char *
skip_exponent_back (const char *start, const char *digits, const char *end)
{
  const char *at = digits - (digits > start && (digits[-1] == '+' || digits[-1] == '-'));

  return at > start && (at[-1] == 'e' || at[-1] == 'E') ? at - 1 : end;
}

/* Takes a last word of the form -?digits[.digits][e[-+]digits], and the blanks before it, off
 * @text. */
static gboolean
take_number (CgText *text, CgText *number)
{
  const char *end = text->data + text->length;
  const char *at = skip_digits_back (text->data, end);
  const char *exponent;

  if (at == end)
    return FALSE;
  exponent = skip_exponent_back (text->data, at, end);
  if (exponent < end && (at = skip_digits_back (text->data, exponent)) == exponent)
    return FALSE;
  if (at > text->data && at[-1] == '.')
    {
      const char *point = at - 1;

      at = skip_digits_back (text->data, point);
      if (at == point)
        return FALSE;
    }
  at -= at > text->data && at[-1] == '-';
  if (at > text->data && !is_blank (at[-1]))
    return FALSE;
  *number = cg_text_between (at, end);
  *text = strip_end (cg_text_between (text->data, at));
  return TRUE;
}

static gboolean
is_skipped (CgText line)
{
  return line.length == 0 || line.data[0] == '#';
}

/* The reports of other tools end their rows in numbers too, but pad or separate their columns. */
static gboolean
looks_like_table_row (CgText stack)
{
  return memmem (stack.data, stack.length, "  ", 2) != NULL
         || memchr (stack.data, '\t', stack.length) != NULL
         || (stack.length > 0 && stack.data[stack.length - 1] == ',');
}

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  gsize n_lines = 0, n_data_lines = 0, n_table_rows = 0;
  gboolean has_stack = FALSE, has_callers = FALSE;
  CgText line, count;

  while (cg_text_next_line (&head, &line) && (head.length > 0 || is_whole))
    {
      line = strip_end (line);
      if (is_skipped (line))
        continue;
      n_lines++;
      /* Lines that end in a lone CR would pass for one long stack. */
      if (!take_number (&line, &count) || memchr (line.data, '\r', line.length) != NULL)
        continue;
      n_data_lines++;
      has_stack |= count.data > line.data; /* a column of numbers is no profile */
      has_callers = has_callers || memchr (line.data, ';', line.length) != NULL;
      n_table_rows += !has_callers && looks_like_table_row (line);
    }
  if (!has_callers && n_table_rows * 2 > n_data_lines)
    return CG_SNIFF_NO;
  if (has_stack && n_data_lines * 2 >= n_lines)
    return CG_SNIFF_YES;
  return n_lines < 16 ? CG_SNIFF_MORE : CG_SNIFF_NO;
}

static CgFrameId
make_frame (Folded *self, CgFunctionId function)
{
  return cg_builder_symbol_frame (self->builder, &(CgSymbol){ .function = function });
}

/* Returns the site of the frame @text below @parent. An empty name adds no frame, and gives
 * @parent. */
static CgSiteId
descend (Folded *self, CgSiteId parent, CgText text)
{
  CgStringId name = cg_builder_string (self->builder, text.data, text.length);

  if (name == CG_NO_STRING)
    return parent;
  cg_vec_extend (&self->frames, (gsize) name + 1, 0xff);
  if (self->frames.data[name] == CG_NONE)
    self->frames.data[name] =
        make_frame (self, cg_reader_function_or_stand_in (self->reader, name, CG_NO_STRING,
                                                          CG_NO_STRING, CG_NO_STRING));
  return cg_builder_site (self->builder, parent, self->frames.data[name]);
}

/* Returns how many of the previous line's frames @stack starts with. */
static gsize
count_shared_frames (const Folded *self, CgText stack)
{
  gsize low = 0, high = self->previous_frames.len;
  gsize n_equal = 0;

  while (low < high)
    {
      gsize middle = low + (high - low) / 2;
      gsize end = self->previous_frames.data[middle].end;

      if (end <= stack.length
          && memcmp (stack.data + n_equal, self->previous.data + n_equal, end - n_equal) == 0)
        {
          n_equal = end;
          low = middle + 1;
        }
      else
        high = middle;
    }
  return low;
}

/* Returns the site of all frames but the last, and leaves that one in @stack. */
static CgSiteId
take_callers (Folded *self, CgText *stack)
{
  const char *end = stack->data + stack->length;
  PreviousFrame shared = { 0, CG_NONE };
  const char *at;
  CgSiteId site;

  self->previous_frames.len = count_shared_frames (self, *stack);
  if (self->previous_frames.len > 0)
    shared = cg_vec_last (&self->previous_frames);
  site = shared.site;
  at = stack->data + shared.end;

  for (const char *next; (next = memchr (at, ';', end - at)) != NULL; at = next + 1)
    {
      if (next == at)
        continue;
      site = descend (self, site, cg_text_between (at, next));
      cg_vec_push (&self->previous_frames, (PreviousFrame){ next + 1 - stack->data, site });
      if (cg_is_cancelled_at (self->reader->cancellable, self->previous_frames.len))
        break;
    }

  cg_vec_reserve (&self->previous, stack->length + 1);
  memcpy (self->previous.data + shared.end, stack->data + shared.end,
          at - stack->data - shared.end);
  *stack = cg_text_between (at, end);
  return site;
}

static void
add_cost (Folded *self, CgSiteId parent, CgText last_frame, gint64 cost)
{
  CgSiteId site = descend (self, parent, last_frame);

  if (site == CG_NONE)
    site = descend (self, CG_NONE, cg_text_of ("[unknown]"));
  cg_builder_add_cost (self->builder, cg_builder_stack (self->builder, site, self->track),
                       self->metric, cost);
}

static void
release_held_lines (Folded *self, gboolean is_differential)
{
  for (gsize i = 0; i < self->held.len; i++)
    {
      const HeldLine *line = &self->held.data[i];
      CgStringId name = is_differential ? line->without_number : line->with_number;
      gint64 cost;

      if (cg_is_cancelled_at (self->reader->cancellable, i))
        break;
      cg_builder_note_overflow (
          self->builder,
          __builtin_sub_overflow (line->after, is_differential ? line->before : 0, &cost));
      add_cost (self, line->parent, cg_text_of (cg_strings_get (&self->held_names, name)), cost);
    }
  if (is_differential && self->held.len > 0)
    {
      self->has_rounded |= self->has_rounded_before;
      cg_builder_add_fact (self->builder, _ ("Costs"), _ ("Differences, after minus before"));
    }
  cg_vec_clear (&self->held);
  self->may_be_differential = FALSE;
}

/* Holds back a line that ends in two numbers. Returns FALSE if it ends in only one, which proves
 * that the file is not differential. */
static gboolean
hold_line (Folded *self, CgSiteId parent, CgText last_frame, gboolean has_callers, gint64 after)
{
  HeldLine line = { .parent = parent, .after = after };
  CgText name = last_frame;
  gboolean was_rounded;
  CgText number;

  /* In "main;7 12", the 7 is the name of a frame and not a count. */
  if (!take_number (&name, &number) || (has_callers && number.data == last_frame.data)
      || !cg_text_to_scaled (number, 0, &line.before, &was_rounded))
    return FALSE;
  self->has_rounded_before |= was_rounded;
  line.with_number = cg_strings_intern (&self->held_names, last_frame.data, last_frame.length);
  line.without_number = cg_strings_intern (&self->held_names, name.data, name.length);
  cg_vec_push (&self->held, line);
  return TRUE;
}

static gboolean
read_line (Folded *self, CgText line, GError **error)
{
  CgInput *input = self->reader->input;
  CgText stack = line;
  gboolean was_rounded;
  CgSiteId parent;
  CgText number;
  gint64 count;

  if (!take_number (&stack, &number))
    {
      if (input->line_is_unterminated)
        cg_reader_warn_of_cut (self->reader);
      else
        cg_reader_skip (self->reader, _ ("a line that does not end in a count was skipped"));
      return TRUE;
    }
  if (!cg_text_to_scaled (number, 0, &count, &was_rounded))
    return cg_input_fail (input, error, _ ("the count does not fit into 64 bits"));
  self->has_rounded |= was_rounded;

  parent = take_callers (self, &stack);
  if (self->may_be_differential)
    {
      if (hold_line (self, parent, stack, stack.data > line.data, count))
        return TRUE;
      /* A line that broke off between its two numbers must not change how all others are read. */
      if (input->line_is_unterminated && self->held.len >= CONVINCING_DIFFERENTIAL_LINES)
        {
          cg_reader_warn_of_cut (self->reader);
          return TRUE;
        }
      release_held_lines (self, FALSE);
    }
  add_cost (self, parent, stack, count);
  return TRUE;
}

/* A stack often starts with the name of its thread, which can start with "#". Such a line cannot be
 * told from a stack that was commented out, so it is skipped with a warning. */
static void
check_comment (Folded *self, CgText line)
{
  CgText count;

  if (line.length > 1 && !is_blank (line.data[1]) && take_number (&line, &count)
      && memchr (line.data, ';', line.length) != NULL)
    cg_reader_skip (self->reader,
                    _ ("a stack that starts with “#” was taken for a comment and skipped"));
}

static Folded *
folded_new (CgReader *reader)
{
  Folded *self = g_new (Folded, 1);

  *self = (Folded){
    .reader = reader,
    .builder = reader->builder,
    .metric = cg_builder_standard_metric (reader->builder, CG_ROLE_SAMPLE_COUNT),
    .track = cg_builder_only_track (reader->builder),
    .may_be_differential = TRUE,
  };
  cg_strings_init (&self->held_names);
  return self;
}

static void
folded_free (gpointer data)
{
  Folded *self = data;

  cg_vec_clear (&self->frames);
  cg_vec_clear (&self->previous);
  cg_vec_clear (&self->previous_frames);
  cg_vec_clear (&self->held);
  cg_strings_clear (&self->held_names);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Folded, folded_free)

/* Takes @self, and returns a copy to finish with. */
static Folded *
pause_reading (Folded *self)
{
  Folded *copy = g_memdup2 (self, sizeof *self);

  cg_pause_begin (self->reader, self, folded_free);
  copy->builder = self->reader->builder;
  copy->previous_frames.len = 0; /* `previous` has no length to be copied by. */
  cg_vec_unshare (&copy->frames);
  cg_vec_unshare (&copy->previous);
  cg_vec_unshare (&copy->previous_frames);
  cg_vec_unshare (&copy->held);
  cg_strings_unshare (&copy->held_names);
  return copy;
}

static gboolean
read_folded (CgReader *reader, GError **error)
{
  g_autoptr (Folded) self = cg_pause_take_state (reader) ?: folded_new (reader);
  CgInput *input = reader->input;
  CgText line;

  while (TRUE)
    {
      if (cg_pause_is_due (reader))
        self = pause_reading (self);
      /* Where a compressed stream breaks off, "main 12" may be half of "main 125". */
      if (!cg_input_next_line (input, &line)
          || (input->line_is_unterminated && cg_input_is_cut (input)))
        break;
      line = strip_end (line);
      if (is_skipped (line))
        check_comment (self, line);
      else if (!read_line (self, line, error))
        return FALSE;
    }

  release_held_lines (self, TRUE);
  if (self->has_rounded)
    cg_reader_warn (reader, _ ("counts with a fraction were rounded to whole numbers"));
  return TRUE;
}

const CgFormat cg_folded_format = {
  .name = "folded",
  .title = N_ ("Folded stacks"),
  .sniff = sniff,
  .read = read_folded,
};
