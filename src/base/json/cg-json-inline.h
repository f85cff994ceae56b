/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The fast paths of cg-json.h, which alone includes this file. Each handles a plain token that lies
 * whole in the window, and leaves all else to its general form in cg-json.c. The zero bytes after
 * the window match no token, so none of them tests for its end. */
#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

extern const guint8 cg_json_types[256]; /* by a value's first byte */

CgJsonType cg_json_peek_general (CgJson *json);
gboolean cg_json_enter_general (CgJson *json, CgJsonType type);
gboolean cg_json_next_key_general (CgJson *json, CgText *key);
gboolean cg_json_next_item_general (CgJson *json);
gboolean cg_json_next_record_general (CgJson *json);
gboolean cg_json_read_string_general (CgJson *json, CgText *text);
gboolean cg_json_read_number_general (CgJson *json, CgText *digits);

/* Returns the first quote, backslash or control character from @at on. */
static inline const char *
cg_json_scan_plain (const char *at)
{
#ifdef __SSE2__
  for (;; at += 16)
    {
      __m128i bytes = _mm_loadu_si128 ((const __m128i *) at);
      __m128i controls = _mm_cmpeq_epi8 (_mm_min_epu8 (bytes, _mm_set1_epi8 (0x1f)), bytes);
      __m128i marks = _mm_or_si128 (_mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('"')),
                                    _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('\\')));
      guint found = _mm_movemask_epi8 (_mm_or_si128 (controls, marks));

      if (found != 0)
        return at + __builtin_ctz (found);
    }
#else
  while ((guint8) *at >= 0x20 && *at != '"' && *at != '\\')
    at++;
  return at;
#endif
}

static inline const char *
cg_json_scan_digits (const char *at)
{
  while ((guint) (*at - '0') < 10)
    at++;
  return at;
}

static inline CgJsonType
cg_json_peek (CgJson *json)
{
  CgJsonType type = cg_json_types[(guint8) *json->input->pos];

  if (G_LIKELY (json->state == CG_JSON_AT_VALUE && type != CG_JSON_NOTHING))
    return type;
  return cg_json_peek_general (json);
}

static inline gboolean
cg_json_enter (CgJson *json, CgJsonType type)
{
  if (G_UNLIKELY (cg_json_peek (json) != type || json->depth == CG_JSON_MAX_DEPTH))
    return cg_json_enter_general (json, type);
  json->input->pos++;
  json->depth++;
  json->state = CG_JSON_AT_FIRST;
  return TRUE;
}

static inline gboolean
cg_json_enter_object (CgJson *json)
{
  return cg_json_enter (json, CG_JSON_OBJECT);
}

static inline gboolean
cg_json_enter_array (CgJson *json)
{
  return cg_json_enter (json, CG_JSON_ARRAY);
}

/* Takes the closing bracket. It always returns FALSE, so that the caller's loop over members
 * ends. */
static inline gboolean
cg_json_leave (CgJson *json)
{
  json->input->pos++;
  json->depth--;
  json->state = CG_JSON_AFTER_VALUE;
  return FALSE;
}

static inline const char *
cg_json_peek_member (const CgJson *json)
{
  const char *at = json->input->pos;

  if (json->state == CG_JSON_AFTER_VALUE && *at == ',')
    return at + (at[1] == ' ' ? 2 : 1);
  return json->state == CG_JSON_AT_FIRST ? at : NULL;
}

static inline void
cg_json_take_members (CgJson *json, const char *end)
{
  json->input->pos = end;
  json->state = CG_JSON_AFTER_VALUE;
}

static inline gboolean
cg_json_next_key (CgJson *json, CgText *key)
{
  const char *at;
  const char *end;

  if (json->state == CG_JSON_AFTER_VALUE && *json->input->pos == '}')
    return cg_json_leave (json);
  at = cg_json_peek_member (json);
  if (G_UNLIKELY (at == NULL || *at != '"'))
    return cg_json_next_key_general (json, key);
  end = cg_json_scan_plain (at + 1);
  if (G_UNLIKELY (end[0] != '"' || end[1] != ':'))
    return cg_json_next_key_general (json, key);
  *key = cg_text_between (at + 1, end);
  json->input->pos = end + (end[2] == ' ' ? 3 : 2);
  json->state = CG_JSON_AT_VALUE;
  return TRUE;
}

static inline gboolean
cg_json_next_item (CgJson *json)
{
  if (json->state != CG_JSON_AFTER_VALUE || *json->input->pos != ',')
    return cg_json_next_item_general (json);
  json->input->pos++;
  json->state = CG_JSON_AT_VALUE;
  return TRUE;
}

static inline gboolean
cg_json_next_record (CgJson *json)
{
  CgInput *input = json->input;

  if (json->state != CG_JSON_AFTER_VALUE || input->line == 0 || memcmp (input->pos, ",\n{", 3) != 0)
    return cg_json_next_record_general (json);
  input->pos += 2;
  input->line++;
  json->state = CG_JSON_AT_VALUE;
  return TRUE;
}

static inline gboolean
cg_json_read_string (CgJson *json, CgText *text)
{
  const char *at = json->input->pos;
  const char *end;

  if (G_UNLIKELY (json->state != CG_JSON_AT_VALUE || *at != '"'))
    return cg_json_read_string_general (json, text);
  end = cg_json_scan_plain (at + 1);
  if (G_UNLIKELY (*end != '"'))
    return cg_json_read_string_general (json, text);
  *text = cg_text_between (at + 1, end);
  json->input->pos = end + 1;
  json->state = CG_JSON_AFTER_VALUE;
  return TRUE;
}

static inline gboolean
cg_json_read_number (CgJson *json, CgText *digits)
{
  const char *at = json->input->pos;
  const char *end = *at == '0' ? at + 1 : cg_json_scan_digits (at);

  if (end > at && *end == '.' && (guint) (end[1] - '0') < 10)
    end = cg_json_scan_digits (end + 2);
  if (G_UNLIKELY (json->state != CG_JSON_AT_VALUE || end == at
                  || (*end != ',' && *end != '}' && *end != ']')))
    return cg_json_read_number_general (json, digits);
  *digits = cg_text_between (at, end);
  json->input->pos = end;
  json->state = CG_JSON_AFTER_VALUE;
  return TRUE;
}
