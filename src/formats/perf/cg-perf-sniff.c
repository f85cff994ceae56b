/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf/cg-perf-sniff.h"

#include "formats/perf/cg-perf-lines.h"

/* perf's own messages can stand before the first sample, but not this many. */
#define MAX_OTHER_LINES 100

/* Whether the first line of @text that is not blank is a frame. */
static gboolean
starts_with_frame (CgText text)
{
  CgPerfFrame frame;
  CgText line;

  while (cg_text_next_line (&text, &line))
    {
      line = cg_perf_strip_end (line);
      if (line.length > 0)
        return cg_perf_parse_frame (line, &frame);
    }
  return FALSE;
}

/* @rest is the text after @line. The first line of a file needs less proof than a later one. */
static gboolean
is_sample (CgText line, CgText rest, gboolean is_first)
{
  CgPerfSampleLine header;
  CgPerfFrame frame;

  /* Lines that end in a lone CR would pass for one sample. */
  if (!cg_perf_parse_header (line, &header) || memchr (line.data, '\r', line.length) != NULL)
    return FALSE;
  if (header.is_doubtful)
    return cg_perf_starts_with_indented_frame (rest);
  if (is_first && (header.has_time || header.rest.length > 0))
    return TRUE;
  return starts_with_frame (rest) || (cg_perf_parse_frame (header.rest, &frame) && frame.is_closed);
}

CgSniff
cg_perf_sniff_text (CgText head, gboolean is_whole)
{
  gboolean has_banner = FALSE, is_in_command = FALSE;
  guint n_other_lines = 0;
  CgText line, key, value;

  while (cg_text_next_line (&head, &line) && (head.length > 0 || is_whole))
    {
      line = cg_perf_strip_end (line);
      if (line.length == 0)
        continue;
      if (is_sample (line, head, n_other_lines == 0))
        return CG_SNIFF_YES;
      if (line.data[0] == '#')
        {
          gboolean has_key = cg_perf_parse_comment (line, &key, &value);

          is_in_command = has_key && cg_text_equal (key, "cmdline");
          has_banner |= has_key && cg_text_equal (key, "perf version");
        }
      else if (!is_in_command && ++n_other_lines == MAX_OTHER_LINES)
        return CG_SNIFF_NO;
    }
  /* A recording without samples is nothing but its header. */
  return is_whole && has_banner && n_other_lines == 0 ? CG_SNIFF_YES : CG_SNIFF_MORE;
}
