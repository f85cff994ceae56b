/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/json/cg-json.h"

#define REPLACEMENT_CHARACTER 0xfffd

/* A minus sign is not listed, since it takes the next byte to tell -1 from -inf. */
const guint8 cg_json_types[256] = {
  ['{'] = CG_JSON_OBJECT,         ['['] = CG_JSON_ARRAY,   ['"'] = CG_JSON_STRING,
  ['0' ... '9'] = CG_JSON_NUMBER, ['t'] = CG_JSON_BOOLEAN, ['f'] = CG_JSON_BOOLEAN,
  ['n'] = CG_JSON_NULL,
};

CgJson
cg_json_begin (CgInput *input)
{
  return (CgJson){ .input = input };
}

CgJson
cg_json_begin_head (CgText head)
{
  CgInput window = { head.data, head.data + head.length };

  return (CgJson){ .input = g_memdup2 (&window, sizeof window), .is_head = TRUE };
}

CgJson
cg_json_fork (const CgJson *json)
{
  CgJson fork = *json;

  cg_vec_unshare (&fork.text);
  cg_vec_unshare (&fork.brackets);
  return fork;
}

void
cg_json_clear (CgJson *json)
{
  if (json->is_head)
    g_clear_pointer (&json->input, g_free);
  cg_vec_clear (&json->text);
  cg_vec_clear (&json->brackets);
  g_clear_pointer (&json->cause, g_free);
}

void
cg_json_be_lenient (CgJson *json, CgJsonFlawFunc on_flaw, gpointer data)
{
  json->is_lenient = TRUE;
  json->on_flaw = on_flaw;
  json->flaw_data = data;
}

static void
report_flaw (const CgJson *json, const char *message)
{
  if (json->on_flaw != NULL)
    json->on_flaw (json->flaw_data, message);
}

gboolean
cg_json_fail (CgJson *json, const char *format, ...)
{
  va_list args;

  if (!cg_json_is_ok (json))
    return FALSE;
  va_start (args, format);
  json->cause = g_strdup_vprintf (format, args);
  va_end (args);
  json->state = CG_JSON_BAD;
  return FALSE;
}

gboolean
cg_json_check (const CgJson *json, GError **error)
{
  g_return_val_if_fail (!json->is_head, FALSE);

  return cg_json_is_ok (json)
         || cg_input_fail (json->input, error, "%s",
                           cg_json_is_cut (json) ? _ ("the file is cut off before its JSON ends")
                                                 : json->cause);
}

/* Tokens */

static gboolean
has_bytes (CgJson *json, gsize size)
{
  return json->is_head ? cg_input_available (json->input) >= size
                       : cg_input_need (json->input, size);
}

/* Makes @size bytes available, or marks the reader as cut if the input ends first. */
static gboolean
need_bytes (CgJson *json, gsize size)
{
  if (has_bytes (json, size))
    return TRUE;
  json->state = CG_JSON_CUT;
  return FALSE;
}

/* Skips white space, and returns FALSE if the input ends there. */
static inline gboolean
skip_space (CgJson *json)
{
  CgInput *input = json->input;

  do
    {
      const char *at = input->pos;

      for (; *at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'; at++)
        if (*at == '\n')
          input->line = MAX (input->line, 1) + 1;
      input->pos = at;
      if (G_LIKELY (at < input->end))
        return TRUE;
    }
  while (has_bytes (json, 1));
  return FALSE;
}

static inline gboolean
need_token (CgJson *json)
{
  return cg_json_is_ok (json) && (skip_space (json) || need_bytes (json, 1));
}

/* Whether @word, in any letter case, starts @offset bytes on. The reader is cut if the input ends
 * inside it. */
static gboolean
has_word (CgJson *json, gsize offset, const char *word)
{
  for (; *word != '\0'; word++, offset++)
    if (!need_bytes (json, offset + 1) || g_ascii_tolower (json->input->pos[offset]) != *word)
      return FALSE;
  return TRUE;
}

/* Returns the length of the "inf", "infinity" or "nan" that comes next. Returns 0 if there is
 * none or the reader is not lenient. */
static gsize
measure_non_number (CgJson *json)
{
  gsize sign = *json->input->pos == '-' || *json->input->pos == '+';

  if (!json->is_lenient)
    return 0;
  if (has_word (json, sign, "inf"))
    return sign + strlen (has_word (json, sign, "infinity") ? "infinity" : "inf");
  return has_word (json, sign, "nan") ? sign + strlen ("nan") : 0;
}

static CgJsonType
find_type (CgJson *json)
{
  guint8 first = *json->input->pos;

  if (cg_json_types[first] != CG_JSON_NOTHING)
    return cg_json_types[first];
  if (measure_non_number (json) > 0)
    return CG_JSON_NULL;
  return first == '-' ? CG_JSON_NUMBER : CG_JSON_NOTHING;
}

CgJsonType
cg_json_peek_general (CgJson *json)
{
  CgJsonType type;

  if (!need_token (json))
    return CG_JSON_NOTHING;
  type = json->state == CG_JSON_AT_VALUE ? find_type (json) : CG_JSON_NOTHING;
  if (type == CG_JSON_NOTHING)
    cg_json_fail (json, _ ("expected a JSON value"));
  return cg_json_is_ok (json) ? type : CG_JSON_NOTHING;
}

static gboolean
expect (CgJson *json, CgJsonType type)
{
  static const char *const causes[] = {
    [CG_JSON_OBJECT] = N_ ("expected a JSON object"),
    [CG_JSON_ARRAY] = N_ ("expected a JSON array"),
    [CG_JSON_STRING] = N_ ("expected a JSON string"),
    [CG_JSON_NUMBER] = N_ ("expected a JSON number"),
    [CG_JSON_BOOLEAN] = N_ ("expected “true” or “false”"),
  };

  return cg_json_peek (json) == type || cg_json_fail (json, "%s", _ (causes[type]));
}

static gboolean
take_word (CgJson *json, const char *word)
{
  gsize length = strlen (word);

  for (gsize i = 0; i < length; i++)
    if (!need_bytes (json, i + 1) || json->input->pos[i] != word[i])
      return cg_json_fail (json, _ ("expected a JSON value"));
  json->input->pos += length;
  json->state = CG_JSON_AFTER_VALUE;
  return TRUE;
}

gboolean
cg_json_read_boolean (CgJson *json, gboolean *value)
{
  if (!expect (json, CG_JSON_BOOLEAN))
    return FALSE;
  *value = *json->input->pos == 't';
  return take_word (json, *value ? "true" : "false");
}

gboolean
cg_json_take_null (CgJson *json)
{
  gsize length;

  if (cg_json_peek (json) != CG_JSON_NULL)
    return FALSE;
  length = measure_non_number (json);
  if (!cg_json_is_ok (json))
    return FALSE;
  if (length == 0)
    return take_word (json, "null");

  report_flaw (json, _ ("a bare “inf” or “nan” is not JSON, and was read as null"));
  json->input->pos += length;
  json->state = CG_JSON_AFTER_VALUE;
  return TRUE;
}

/* Strings */

/* The four digits of the \u escape that starts @offset bytes on. FALSE if it has fewer. */
static gboolean
read_code_unit (CgJson *json, gsize offset, gunichar *unit)
{
  *unit = 0;
  for (gsize i = offset + 2; i < offset + 6; i++)
    {
      if (!need_bytes (json, i + 1) || !g_ascii_isxdigit (json->input->pos[i]))
        return FALSE;
      *unit = *unit << 4 | cg_digit_values[(guint8) json->input->pos[i]];
    }
  return TRUE;
}

static gboolean
take_stray_backslash (CgJson *json, gunichar *character)
{
  if (!json->is_lenient || !cg_json_is_ok (json))
    return cg_json_fail (json, _ ("a JSON string has an invalid escape"));
  report_flaw (json, _ ("a JSON string has a backslash that starts no escape, which was kept"));
  *character = (guint8) *json->input->pos++;
  return TRUE;
}

static gboolean
take_control_character (CgJson *json, gunichar *character)
{
  /* A line break is never accepted, because it most likely means that the closing quote is
   * missing. */
  if (!json->is_lenient || *json->input->pos == '\n' || *json->input->pos == '\r')
    return cg_json_fail (json, _ ("a JSON string holds a line break or another control character"));
  report_flaw (json, _ ("a JSON string holds a raw control character, which was kept"));
  *character = (guint8) *json->input->pos++;
  return TRUE;
}

static gboolean
take_escape (CgJson *json, gunichar *character)
{
  static const char simple[256] = { ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                    ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t' };
  CgInput *input = json->input;
  gunichar low;

  if (!need_bytes (json, 2))
    return FALSE;
  *character = (guint8) simple[(guint8) input->pos[1]];
  if (*character != 0)
    {
      input->pos += 2;
      return TRUE;
    }

  if (input->pos[1] != 'u' || !read_code_unit (json, 0, character))
    return take_stray_backslash (json, character);
  if (*character >> 10 == 0xd800 >> 10 && has_bytes (json, 8)
      && memcmp (input->pos + 6, "\\u", 2) == 0 && read_code_unit (json, 6, &low)
      && low >> 10 == 0xdc00 >> 10)
    {
      *character = 0x10000 + ((*character & 0x3ff) << 10 | (low & 0x3ff));
      input->pos += 6;
    }
  input->pos += 6;
  if (!g_unichar_validate (*character))
    *character = REPLACEMENT_CHARACTER;
  return cg_json_is_ok (json);
}

static gboolean
append_text (CgJson *json, const char *bytes, gsize length)
{
  if (json->text.len + length > CG_MAX_LINE_LENGTH)
    return cg_json_fail (json, _ ("a JSON string is longer than the limit of 256 MiB"));
  cg_vec_reserve (&json->text, json->text.len + length + 1);
  memcpy (json->text.data + json->text.len, bytes, length);
  json->text.len += length;
  return TRUE;
}

/* Takes the string at the input's position, and copies it unless @text is NULL. */
static gboolean
take_string (CgJson *json, CgText *text)
{
  CgInput *input = json->input;

  json->text.len = 0;
  input->pos++;
  for (;;)
    {
      const char *plain = input->pos;
      gunichar character = 0;
      char bytes[6];

      input->pos = cg_json_scan_plain (plain);
      if (text != NULL && !append_text (json, plain, input->pos - plain))
        return FALSE;
      if (*input->pos == '"')
        break;
      if (input->pos < input->end)
        {
          gboolean is_taken = *input->pos == '\\' ? take_escape (json, &character)
                                                  : take_control_character (json, &character);

          if (!is_taken
              || (text != NULL && !append_text (json, bytes, g_unichar_to_utf8 (character, bytes))))
            return FALSE;
        }
      else if (!need_bytes (json, 1))
        return FALSE;
    }
  input->pos++;
  json->state = CG_JSON_AFTER_VALUE;
  if (text != NULL)
    *text = (CgText){ json->text.data, json->text.len };
  return TRUE;
}

gboolean
cg_json_read_string_general (CgJson *json, CgText *text)
{
  return expect (json, CG_JSON_STRING) && take_string (json, text);
}

/* Numbers */

/* Where the number at @at ends, or NULL if it is malformed. */
static const char *
scan_number (const char *at)
{
  at += *at == '-';
  if (!g_ascii_isdigit (*at))
    return NULL;
  at = *at == '0' ? at + 1 : cg_json_scan_digits (at);
  if (at[0] == '.' && g_ascii_isdigit (at[1]))
    at = cg_json_scan_digits (at + 1);
  if (*at != 'e' && *at != 'E')
    return at;
  at += at[1] == '-' || at[1] == '+' ? 2 : 1;
  return g_ascii_isdigit (*at) ? cg_json_scan_digits (at) : NULL;
}

static inline gboolean
is_number_byte (char byte)
{
  return g_ascii_isdigit (byte) || byte == '.' || byte == '-' || byte == '+' || byte == 'e'
         || byte == 'E';
}

gboolean
cg_json_read_number_general (CgJson *json, CgText *digits)
{
  CgInput *input = json->input;
  gsize length = 0;

  if (!expect (json, CG_JSON_NUMBER))
    return FALSE;
  while (has_bytes (json, length + 1) && is_number_byte (input->pos[length]))
    length++;
  /* Inside an object or array, a number that ends with the input may have been cut short. */
  if (json->depth > 0 && !need_bytes (json, length + 1))
    return FALSE;
  if (scan_number (input->pos) != input->pos + length)
    return cg_json_fail (json, _ ("a JSON number is malformed"));
  *digits = (CgText){ input->pos, length };
  input->pos += length;
  json->state = CG_JSON_AFTER_VALUE;
  return TRUE;
}

static inline gboolean
read_scaled (CgJson *json, int power, gint64 *value, gboolean *was_rounded)
{
  CgText digits = { 0 };

  return cg_json_read_number (json, &digits)
         && (cg_text_to_scaled (digits, power, value, was_rounded)
             || cg_json_fail (json, _ ("a number does not fit in 64 bits")));
}

gboolean
cg_json_read_scaled (CgJson *json, int power, gint64 *value)
{
  return read_scaled (json, power, value, NULL);
}

gboolean
cg_json_read_int (CgJson *json, gint64 *value)
{
  const char *first = json->input->pos;
  const char *at = first;
  gboolean was_rounded = FALSE;
  guint64 number;

  /* This fast path pays because most tables are long arrays of plain indices. */
  if (json->state == CG_JSON_AT_VALUE && cg_scan_decimal (&at, &number) && number <= G_MAXINT64
      && (*at == ',' || *at == ']' || *at == '}') && (*first != '0' || at == first + 1))
    {
      *value = number;
      json->input->pos = at;
      json->state = CG_JSON_AFTER_VALUE;
      return TRUE;
    }
  return read_scaled (json, 0, value, &was_rounded)
         && (!was_rounded || cg_json_fail (json, _ ("expected a whole number")));
}

/* Objects and arrays */

gboolean
cg_json_enter_general (CgJson *json, CgJsonType type)
{
  return expect (json, type)
         && cg_json_fail (json, _ ("the JSON is nested deeper than the limit of %d levels"),
                          CG_JSON_MAX_DEPTH);
}

/* Moves past the comma before the next member, or past the closing @bracket. */
static inline gboolean
next_member (CgJson *json, char bracket)
{
  if (!need_token (json))
    return FALSE;
  if (*json->input->pos == bracket)
    return cg_json_leave (json);
  if (json->state == CG_JSON_AFTER_VALUE)
    {
      if (*json->input->pos != ',')
        return cg_json_fail (json, _ ("expected “,” or “%c” in the JSON"), bracket);
      json->input->pos++;
    }
  json->state = CG_JSON_AT_VALUE;
  return TRUE;
}

/* @key may be NULL. */
static gboolean
take_key (CgJson *json, CgText *key)
{
  if (!need_token (json) || *json->input->pos != '"')
    return cg_json_fail (json, _ ("expected a JSON key in double quotes"));
  if (!take_string (json, key) || !need_token (json) || *json->input->pos != ':')
    return cg_json_fail (json, _ ("expected “:” after a JSON key"));
  json->input->pos++;
  json->state = CG_JSON_AT_VALUE;
  return TRUE;
}

/* Takes a scalar, or enters an object or array and notes the bracket that will close it. */
static inline void
skip_token (CgJson *json)
{
  CgJsonType type = cg_json_peek (json);
  CgText digits;
  gboolean truth;

  if (type == CG_JSON_STRING)
    take_string (json, NULL);
  else if (type == CG_JSON_NUMBER)
    cg_json_read_number (json, &digits);
  else if (type == CG_JSON_BOOLEAN)
    cg_json_read_boolean (json, &truth);
  else if (type == CG_JSON_NULL)
    cg_json_take_null (json);
  else if (type != CG_JSON_NOTHING && cg_json_enter (json, type))
    cg_vec_push (&json->brackets, type == CG_JSON_OBJECT ? '}' : ']');
}

/* Cancelling a load ends its input, which stops the reader. A head is already in memory, so its
 * reader must check for itself. */
static inline void
heed_cancel (CgJson *json)
{
  if (json->is_head && ++json->n_skipped % 4096 == 0
      && g_cancellable_is_cancelled (g_cancellable_get_current ()))
    json->state = CG_JSON_BAD;
}

gboolean
cg_json_skip (CgJson *json)
{
  heed_cancel (json);
  skip_token (json);
  while (json->brackets.len > 0 && cg_json_is_ok (json))
    {
      char bracket = cg_vec_last (&json->brackets);

      if (!next_member (json, bracket))
        json->brackets.len--;
      else if (bracket == ']' || take_key (json, NULL))
        skip_token (json);
      heed_cancel (json);
    }
  return cg_json_is_ok (json);
}

static inline gboolean
skip_unread_value (CgJson *json)
{
  return json->state != CG_JSON_AT_VALUE || cg_json_skip (json);
}

gboolean
cg_json_next_key_general (CgJson *json, CgText *key)
{
  return skip_unread_value (json) && next_member (json, '}') && take_key (json, key);
}

gboolean
cg_json_next_item_general (CgJson *json)
{
  return skip_unread_value (json) && next_member (json, ']');
}

gboolean
cg_json_next_record_general (CgJson *json)
{
  return skip_unread_value (json) && next_member (json, ']') && need_token (json)
         && (*json->input->pos != ']' || cg_json_leave (json));
}

gboolean
cg_json_find_key (CgJson *json, const char *key)
{
  CgText found = { "" };

  while (cg_json_next_key (json, &found))
    if (cg_text_equal (found, key))
      return TRUE;
  return FALSE;
}

gboolean
cg_json_is_at_end (CgJson *json)
{
  return skip_unread_value (json) && cg_json_is_ok (json) && !skip_space (json);
}

gboolean
cg_json_finish (CgJson *json, GError **error)
{
  if (!cg_json_is_at_end (json))
    cg_json_fail (json, _ ("more text follows the end of the JSON"));
  return cg_json_check (json, error);
}

CgJsonSearch
cg_json_search_head (CgText head, const char *key, const char *inner_key)
{
  g_auto (CgJson) json = cg_json_begin_head (head);

  cg_json_be_lenient (&json, NULL, NULL);
  if (cg_json_enter_object (&json) && cg_json_find_key (&json, key)
      && (inner_key == NULL
          || (cg_json_enter_object (&json) && cg_json_find_key (&json, inner_key))))
    return CG_JSON_KEY_FOUND;
  return cg_json_is_cut (&json) ? CG_JSON_KEY_UNSEEN : CG_JSON_KEY_ABSENT;
}
