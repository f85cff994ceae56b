/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/trace-event/cg-trace-sniff.h"

#include "formats/common/cg-json-fields.h"

#define NEAR_THE_START 4096 /* bytes */

/* A bare array is a trace if it is empty, or if one of its objects has a key of an event. */
static CgSniff
sniff_array (CgJson *json, gboolean is_whole)
{
  gboolean is_empty = TRUE;
  CgText key;

  for (; cg_json_next_record (json) && cg_json_enter_object (json); is_empty = FALSE)
    while (cg_json_next_key (json, &key))
      if (cg_text_equal (key, "ph") || cg_text_equal (key, "ts") || cg_text_equal (key, "tid"))
        return CG_SNIFF_YES;

  if (cg_json_is_cut (json))
    return !is_whole ? CG_SNIFF_MORE : is_empty ? CG_SNIFF_YES : CG_SNIFF_NO;
  return is_empty && cg_json_is_at_end (json) ? CG_SNIFF_YES : CG_SNIFF_NO;
}

static gboolean
has_phase_key (CgText head)
{
  const char *end = head.data + MIN (head.length, NEAR_THE_START);
  const char *at = head.data;

  while ((at = memmem (at, end - at, "\"ph\"", strlen ("\"ph\""))) != NULL)
    {
      at += strlen ("\"ph\"");
      if (at[strspn (at, " \t\r\n")] == ':')
        return TRUE;
    }
  return FALSE;
}

/* Damaged JSON that looks like a trace is accepted, because the reader can then say where the
 * damage is. That helps more than calling the format unknown. */
static gboolean
is_damaged_trace (CgText head)
{
  g_auto (CgJson) json = cg_json_begin_head (head);
  CgJsonType type = cg_json_peek (&json);

  return (type == CG_JSON_ARRAY || type == CG_JSON_OBJECT) && has_phase_key (head)
         && !cg_json_is_at_end (&json) && !cg_json_is_cut (&json);
}

CgSniff
cg_trace_sniff (CgText head, gboolean is_whole)
{
  g_auto (CgJson) json = cg_json_begin_head (head);
  CgSniff answer;

  cg_json_be_lenient (&json, NULL, NULL);
  if (cg_json_peek (&json) == CG_JSON_ARRAY && cg_json_enter_array (&json))
    answer = sniff_array (&json, is_whole);
  else
    answer = cg_json_sniff_key (head, "traceEvents", NULL);
  return answer == CG_SNIFF_NO && is_damaged_trace (head) ? CG_SNIFF_YES : answer;
}
