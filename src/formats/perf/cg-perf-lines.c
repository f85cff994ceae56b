/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf/cg-perf-lines.h"

#define RECORD_PREFIX "PERF_RECORD_"
#define MISC_LETTERS "KUHGgMESp"
/* The kernel's limit for the name of a thread. */
#define MAX_COMM_LENGTH 15

static inline gboolean
is_blank (char byte)
{
  return byte == ' ' || byte == '\t';
}

static inline const char *
get_end (CgText text)
{
  return text.data + text.length;
}

static inline const char *
skip_blanks (const char *at, const char *end)
{
  while (at < end && is_blank (*at))
    at++;
  return at;
}

static inline const char *
skip_digits (const char *at, const char *end)
{
  while (at < end && (guint) (*at - '0') < 10)
    at++;
  return at;
}

static inline const char *
skip_word (const char *at, const char *end)
{
  while (at < end && !is_blank (*at))
    at++;
  return at;
}

/* If a word ends at @at, moves @rest to the next one. */
static inline gboolean
end_word (CgText *rest, const char *at)
{
  const char *end = get_end (*rest);

  if (at < end && !is_blank (*at))
    return FALSE;
  *rest = cg_text_between (skip_blanks (at, end), end);
  return TRUE;
}

static gboolean
strip_suffix (CgText *text, const char *suffix)
{
  if (text->length < strlen (suffix)
      || memcmp (get_end (*text) - strlen (suffix), suffix, strlen (suffix)) != 0)
    return FALSE;
  text->length -= strlen (suffix);
  return TRUE;
}

/* The id at @at, which is empty if there is none. */
static CgText
scan_id (const char *at, const char *end)
{
  const char *digits = at + (at < end && *at == '-');
  const char *after = skip_digits (digits, end);

  return cg_text_between (at, after > digits ? after : at);
}

/* The functions named take_ move @rest past their field, if it starts with one. */

static gboolean
take_thread (CgText *rest, CgPerfSampleLine *header)
{
  const char *end = get_end (*rest);

  header->pid = (CgText){ rest->data, 0 };
  header->tid = scan_id (rest->data, end);
  if (header->tid.length > 0 && get_end (header->tid) < end && *get_end (header->tid) == '/')
    {
      header->pid = header->tid;
      header->tid = scan_id (get_end (header->pid) + 1, end);
    }
  return header->tid.length > 0 && end_word (rest, get_end (header->tid));
}

static void
skip_cpu (CgText *rest)
{
  const char *end = get_end (*rest);
  CgText cpu;

  if (rest->length == 0 || rest->data[0] != '[')
    return;
  cpu = scan_id (rest->data + 1, end);
  if (cpu.length > 0 && get_end (cpu) < end && *get_end (cpu) == ']')
    end_word (rest, get_end (cpu) + 1);
}

/* `-F +misc` prints letters for the processor's mode. */
static void
skip_misc (CgText *rest)
{
  const char *at = rest->data;

  while (at < get_end (*rest) && *at >= 'A' && strchr (MISC_LETTERS, *at) != NULL)
    at++;
  if (at > rest->data)
    end_word (rest, at);
}

static gboolean
take_time (CgText *rest, CgPerfSampleLine *header)
{
  const char *end = get_end (*rest);
  const char *point = skip_digits (rest->data, end);
  const char *colon;

  if (point == rest->data || point == end || *point != '.')
    return FALSE;
  colon = skip_digits (point + 1, end);
  if (colon == point + 1 || colon == end || *colon != ':')
    return FALSE;
  /* `--off-cpu` stamps its sums with times near 2^64, which stand for no moment. */
  header->has_time =
      cg_text_to_scaled (cg_text_between (rest->data, colon), 9, &header->time, NULL);
  return end_word (rest, colon + 1);
}

static gboolean
take_period (CgText *rest, gint64 *period)
{
  const char *at = rest->data;
  guint64 number;

  if (rest->length == 0 || !cg_scan_decimal (&at, &number) || number > G_MAXINT64
      || !end_word (rest, at))
    return FALSE;
  *period = number;
  return TRUE;
}

static gboolean
take_event (CgText *rest, CgText *event)
{
  const char *after = skip_word (rest->data, get_end (*rest));

  if (after - rest->data < 2 || after[-1] != ':')
    return FALSE;
  *event = cg_text_between (rest->data, after - 1);
  return end_word (rest, after);
}

/* "add (/bin/app)" is a frame too, but more likely the symbol and module of one. */
static gboolean
has_frame_with_symbol (CgText text)
{
  CgText address = cg_text_between (text.data, skip_word (text.data, get_end (text)));
  CgPerfFrame frame;

  return cg_perf_parse_frame (text, &frame) && end_word (&text, get_end (address))
         && (frame.symbol.length > 0 || cg_text_has_prefix (text, "[unknown]"));
}

/* Reads what follows the thread and the time. */
static void
read_tail (CgText rest, CgPerfSampleLine *header)
{
  header->rest = rest;
  header->event = (CgText){ rest.data, 0 };
  header->period = 1;
  header->is_sample = !cg_text_has_prefix (rest, RECORD_PREFIX);
  header->has_period = header->is_sample && take_period (&rest, &header->period);
  if (!header->is_sample)
    return;

  /* With no event after it, a number may also be the address of the only frame. */
  if (take_event (&rest, &header->event) || rest.length == 0 || has_frame_with_symbol (rest))
    header->rest = rest;
}

/* Without a time, little tells a header from a frame. It must end with its event, or else, as in a
 * recording without call graphs, with a whole frame. */
static gboolean
is_untimed_header (CgText line, const CgPerfSampleLine *header)
{
  CgPerfFrame frame;

  if (!header->is_sample)
    return TRUE;
  if (header->event.length == 0)
    return FALSE;
  if (header->rest.length == 0)
    return !is_blank (line.data[0]);
  return line.data[0] != '\t' && cg_perf_parse_frame (header->rest, &frame) && frame.is_closed;
}

/* What a header has between the thread's name and the period, from the surest sign to the least. */
typedef enum
{
  THREAD_AND_TIME,
  TIME_ALONE,
  THREAD_ALONE,
  NEITHER,
  THREAD_WITHOUT_EVENT,
} Form;

/* Reads @rest, which starts after the thread's name, as a header of @form. */
static inline gboolean
take_fields (CgText rest, Form form, CgPerfSampleLine *header)
{
  header->has_time = FALSE;
  if (form == TIME_ALONE || form == NEITHER)
    {
      header->pid = (CgText){ rest.data, 0 };
      header->tid = cg_text_of ("0");
    }
  else if (!take_thread (&rest, header))
    return FALSE;
  skip_cpu (&rest);
  skip_misc (&rest);
  if ((form == THREAD_AND_TIME || form == TIME_ALONE) && !take_time (&rest, header))
    return FALSE;
  if (form == THREAD_WITHOUT_EVENT && rest.length > 0)
    return FALSE;
  read_tail (rest, header);
  return TRUE;
}

static inline gboolean
is_convincing (CgText line, Form form, const CgPerfSampleLine *header)
{
  switch (form)
    {
    case TIME_ALONE:
      return header->event.length > 0 || !header->is_sample;
    case THREAD_ALONE:
      return is_untimed_header (line, header);
    case NEITHER:
      return header->event.length > 0 && header->rest.length == 0;
    default:
      return TRUE;
    }
}

/* A thread's name can look like anything, so each word in turn is tried as the one after it. */
static inline gboolean
find_header (CgText line, Form form, CgPerfSampleLine *header)
{
  const char *end = get_end (line);
  const char *start = skip_blanks (line.data, end);
  const char *comm_end = form <= TIME_ALONE ? start : skip_word (start, end);
  guint n_tries = 0;

  for (const char *at; (at = skip_blanks (comm_end, end)) < end; comm_end = skip_word (at, end))
    {
      if (!take_fields (cg_text_between (at, end), form, header))
        continue;
      header->comm = cg_text_between (start, comm_end);
      header->is_doubtful = form >= NEITHER;
      if (is_convincing (line, form, header))
        return TRUE;
      /* Each try can cost the whole line, and no name has more words than bytes. */
      if (++n_tries > MAX_COMM_LENGTH)
        break;
    }
  return FALSE;
}

gboolean
cg_perf_parse_header (CgText line, CgPerfSampleLine *header)
{
  /* The name of a thread can start as the lines of `--header` do. */
  gboolean may_be_comment = cg_text_has_prefix (line, "#");

  if (find_header (line, THREAD_AND_TIME, header))
    {
      header->is_doubtful = may_be_comment && header->comm.length > MAX_COMM_LENGTH;
      return TRUE;
    }
  if (find_header (line, TIME_ALONE, header) || find_header (line, THREAD_ALONE, header))
    {
      header->is_doubtful = may_be_comment;
      return TRUE;
    }
  return line.length > 0 && !is_blank (line.data[0])
         && (find_header (line, NEITHER, header)
             || find_header (line, THREAD_WITHOUT_EVENT, header));
}

gboolean
cg_perf_parse_comment (CgText line, CgText *key, CgText *value)
{
  const char *colon = memchr (line.data, ':', line.length);

  if (colon == NULL)
    return FALSE;
  *key = cg_text_strip (cg_text_between (line.data + 1, colon));
  *value = cg_text_strip (cg_text_between (colon + 1, get_end (line)));
  return TRUE;
}

gboolean
cg_perf_starts_with_indented_frame (CgText text)
{
  const char *end = get_end (text);
  const char *address = skip_blanks (text.data, end);
  const char *at = address;

  while (at < end && g_ascii_isxdigit (*at))
    at++;
  return at > address && text.data[0] == '\t' && (at == end || g_ascii_isspace (*at));
}

/* Where the run of digits in @base that ends @text starts. */
static const char *
find_last_digits (CgText text, guint base)
{
  const char *at = get_end (text);

  while (at > text.data && cg_digit_values[(guint8) at[-1]] < base)
    at--;
  return at;
}

/* Takes @marker and the digits after it off the end of @text. */
static gboolean
strip_number (CgText *text, const char *marker, guint base)
{
  CgText before = cg_text_between (text->data, find_last_digits (*text, base));

  if (before.length == text->length || !strip_suffix (&before, marker))
    return FALSE;
  *text = before;
  return TRUE;
}

gboolean
cg_perf_parse_source (CgText line, CgPerfSource *source)
{
  CgText text;
  const char *digits;
  guint64 number;

  if (line.length < 3 || !cg_text_has_prefix (line, "  ") || is_blank (line.data[2]))
    return FALSE;
  text = cg_text_between (line.data + 2, get_end (line));
  *source = (CgPerfSource){ .is_inlined = strip_suffix (&text, " (inlined)") };
  if (strip_suffix (&text, "]"))
    return strip_number (&text, "[", 16);
  if (!strip_number (&text, ":", 10))
    return FALSE;

  digits = get_end (text) + 1;
  if (!cg_text_equal (text, "??"))
    source->file = text;
  if (source->file.length > 0 && cg_scan_decimal (&digits, &number) && number <= G_MAXUINT32)
    source->line = number;
  return TRUE;
}

/* Takes the parenthesised group that ends @text off it, if a blank comes before the group. */
static gboolean
take_module (CgText *text, CgText *module)
{
  const char *end = get_end (*text);
  gsize depth = 0;

  if (text->length == 0 || end[-1] != ')')
    return FALSE;
  for (const char *at = end - 1; at > text->data; at--)
    {
      depth += *at == ')';
      if (*at != '(' || --depth > 0)
        continue;
      if (!is_blank (at[-1]))
        return FALSE;
      *module = cg_text_between (at + 1, end - 1);
      *text = cg_text_between (text->data, at);
      return TRUE;
    }
  return FALSE;
}

gboolean
cg_perf_parse_frame (CgText line, CgPerfFrame *frame)
{
  const char *end = get_end (line);
  const char *at = skip_blanks (line.data, end);

  *frame = (CgPerfFrame){ 0 };
  if (at == end || !cg_scan_hex (&at, &frame->address) || (at < end && !is_blank (*at)))
    return FALSE;

  frame->symbol = cg_text_between (at, end);
  frame->is_closed = take_module (&frame->symbol, &frame->module);
  frame->is_inlined = frame->is_closed && cg_text_equal (frame->module, "inlined");
  if (frame->is_inlined || (frame->is_closed && cg_text_equal (frame->module, "[unknown]")))
    frame->module.length = 0;

  frame->symbol = cg_text_strip (frame->symbol);
  if (strip_number (&frame->symbol, "+0x", 16))
    {
      at = get_end (frame->symbol) + strlen ("+0x");
      if (!cg_scan_hex (&at, &frame->offset) || frame->offset > frame->address)
        frame->offset = 0;
    }
  if (cg_text_equal (frame->symbol, "[unknown]"))
    frame->symbol.length = 0;
  return TRUE;
}

gboolean
cg_perf_is_jit_map (const char *module)
{
  CgText base = cg_text_of (cg_path_get_base (module));

  return strip_suffix (&base, ".map") && strip_number (&base, "perf-", 10) && base.length == 0;
}
