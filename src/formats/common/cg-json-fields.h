/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the readers of JSON profiles share. */
#pragma once

#include "base/json/cg-json.h"
#include "formats/common/cg-format.h"

/* Whether the head's top-level object has @key, and @inner_key in its value unless that is NULL. */
static inline CgSniff
cg_json_sniff_key (CgText head, const char *key, const char *inner_key)
{
  CgJsonSearch search = cg_json_search_head (head, key, inner_key);

  return search == CG_JSON_KEY_FOUND    ? CG_SNIFF_YES
         : search == CG_JSON_KEY_UNSEEN ? CG_SNIFF_MORE
                                        : CG_SNIFF_NO;
}

/* A Trace Event file may have any other key beside its own, so the other formats ask this last. */
static inline CgSniff
cg_json_unless_trace_event (CgText head, CgSniff answer)
{
  return answer == CG_SNIFF_YES
                 && cg_json_search_head (head, "traceEvents", NULL) == CG_JSON_KEY_FOUND
             ? CG_SNIFF_NO
             : answer;
}

/* Reads a string or a null into a pool. */
static inline CgStringId
cg_json_intern (CgJson *json, CgStrings *pool)
{
  CgText text;

  if (cg_json_take_null (json) || !cg_json_read_string (json, &text))
    return CG_NO_STRING;
  return cg_strings_intern (pool, text.data, text.length);
}

/* A number times ten to the @power, or @fallback for a null. */
static inline gint64
cg_json_get_scaled (CgJson *json, int power, gint64 fallback)
{
  gint64 value;

  return !cg_json_take_null (json) && cg_json_read_scaled (json, power, &value) ? value : fallback;
}

/* Appends an array of whole numbers. */
static inline void
cg_json_append_ints (CgJson *json, CgNumbers *numbers)
{
  gint64 value;

  cg_json_enter_array (json);
  while (cg_json_next_item (json) && cg_json_read_int (json, &value))
    cg_vec_push (numbers, value);
}

/* Appends the ids in @pool of an array of strings. */
static inline void
cg_json_append_strings (CgJson *json, CgStrings *pool, CgIds *ids)
{
  cg_json_enter_array (json);
  while (cg_json_next_item (json))
    {
      CgStringId id = cg_json_intern (json, pool);

      if (cg_json_is_ok (json))
        cg_vec_push (ids, id);
    }
}

/* Ends the reading of a file. One that is cut off passes, with a warning, if it @has_enough. */
static inline gboolean
cg_json_finish_profile (CgJson *json, CgReader *reader, gboolean has_enough, GError **error)
{
  if (!cg_json_is_cut (json) || !has_enough)
    return cg_json_finish (json, error);
  cg_reader_warn_of_cut (reader);
  return TRUE;
}
