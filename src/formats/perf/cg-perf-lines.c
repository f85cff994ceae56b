#include "formats/perf/cg-perf-lines.h"

#define RECORD_PREFIX "PERF_RECORD_"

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
take_thread (CgText *rest, CgPerfHeader *header)
{
  const char *end = get_end (*rest);

  header->pid = (CgText){ rest->data, 0 };
  header->tid = scan_id (rest->data, end);
  if (header->tid.length > 0 && get_end (header->tid) < end && *get_end (header->tid) == '/')
    {
      header->pid = header->tid;
      header->tid = scan_id (get_end (header->pid) + 1, end);
    }
  if (header->tid.length == 0 || !end_word (rest, get_end (header->tid)))
    return FALSE;

  if (rest->length > 0 && rest->data[0] == '[')
    {
      CgText cpu = scan_id (rest->data + 1, end);

      return cpu.length > 0 && get_end (cpu) < end && *get_end (cpu) == ']'
             && end_word (rest, get_end (cpu) + 1);
    }
  return TRUE;
}

static gboolean
take_time (CgText *rest, gint64 *time)
{
  const char *end = get_end (*rest);
  const char *point = skip_digits (rest->data, end);
  const char *colon;

  if (point == rest->data || point == end || *point != '.')
    return FALSE;
  colon = skip_digits (point + 1, end);
  return colon > point + 1 && colon < end && *colon == ':'
         && cg_text_to_scaled (cg_text_between (rest->data, colon), 9, time, NULL)
         && end_word (rest, colon + 1);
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
read_tail (CgText rest, CgPerfHeader *header)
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
is_untimed_header (CgText line, const CgPerfHeader *header)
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

/* A thread's name can look like anything, so each word in turn is tried as the one after it. */
static gboolean
find_header (CgText line, gboolean has_time, CgPerfHeader *header)
{
  const char *end = get_end (line);
  const char *start = skip_blanks (line.data, end);
  const char *comm_end = has_time ? start : skip_word (start, end);
  guint n_untimed_tries = 0;

  header->has_time = has_time;
  for (const char *at; (at = skip_blanks (comm_end, end)) < end; comm_end = skip_word (at, end))
    {
      CgText rest = cg_text_between (at, end);

      if (!take_thread (&rest, header) || (has_time && !take_time (&rest, &header->time)))
        continue;
      header->comm = cg_text_between (start, comm_end);
      read_tail (rest, header);
      if (has_time || is_untimed_header (line, header))
        return TRUE;
      /* Each try can cost the whole line, and the kernel's names have at most 15 bytes. */
      if (++n_untimed_tries == 16)
        break;
    }
  return FALSE;
}

gboolean
cg_perf_parse_header (CgText line, CgPerfHeader *header)
{
  return find_header (line, TRUE, header) || find_header (line, FALSE, header);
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
  strip_number (&frame->symbol, "+0x", 16);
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
