/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A pull reader of JSON (RFC 8259) that streams from a CgInput. One thread uses it.
 *
 *   g_auto (CgJson) json = cg_json_begin (input);
 *
 *   cg_json_enter_object (&json);
 *   while (cg_json_next_key (&json, &key))
 *     if (cg_text_equal (key, "ids") && cg_json_enter_array (&json))
 *       while (cg_json_next_item (&json) && cg_json_read_int (&json, &id))
 *         ...
 *   return cg_json_finish (&json, error);
 *
 * The first fault stops the reader. Every later call returns FALSE, so all loops end and one check
 * after them is enough. A value of another type than the one asked for is such a fault; peek first
 * where several are allowed. A value that is not read is skipped, but an object or array that was
 * entered must be walked to its end.
 *
 * A CgText that is handed out, a key too, lives until the next call on the reader. */
#pragma once

#include "base/containers/cg-vec.h"
#include "base/io/cg-input.h"

/* The limit on nested objects and arrays. It is high because some formats nest as deep as the
 * program's stacks. */
#define CG_JSON_MAX_DEPTH 1000000

typedef enum
{
  CG_JSON_NOTHING, /* the reader has stopped */
  CG_JSON_OBJECT,
  CG_JSON_ARRAY,
  CG_JSON_STRING,
  CG_JSON_NUMBER,
  CG_JSON_BOOLEAN,
  CG_JSON_NULL,
} CgJsonType;

typedef enum
{
  CG_JSON_AT_VALUE,
  CG_JSON_AT_FIRST, /* just inside a bracket */
  CG_JSON_AFTER_VALUE,
  CG_JSON_CUT, /* the input ended early, and was valid until then */
  CG_JSON_BAD,
} CgJsonState;

/* Is called for each flaw that a lenient reader accepts. @message is translated and static. */
typedef void (*CgJsonFlawFunc) (gpointer data, const char *message);

typedef struct
{
  /* Private. */
  CgInput *input;
  gboolean is_head; /* `input` is a bare window that cannot fetch */
  CgJsonState state;
  guint depth;
  guint n_skipped;
  CG_VEC (char) text;     /* a string that had to be copied */
  CG_VEC (char) brackets; /* the closing brackets that a skip still expects */
  char *cause;
  gboolean is_lenient;
  CgJsonFlawFunc on_flaw;
  gpointer flaw_data;
} CgJson;

/* Starts a reader on @input, which must outlive it. The caller clears the reader. It keeps the
 * input's `line` up to date, so messages name a line, or a byte while on the first line. */
CgJson cg_json_begin (CgInput *input);

/* Starts a reader for a sniffer on the head of a file, which 64 zero bytes must follow. The
 * reader counts as cut when it reaches the end of the head, and stops if the thread's current
 * GCancellable is cancelled. It has no messages, so do not check or finish it. */
CgJson cg_json_begin_head (CgText head);

/* Returns a reader that goes on from the same place of the same input. @json must be between two
 * values, and must not have failed. */
CgJson cg_json_fork (const CgJson *json);

void cg_json_clear (CgJson *json);

/* Lets through what writers get wrong when they print JSON by hand. A bare inf, infinity or nan, in
 * any letter case and perhaps signed, reads as null. In a string, a control character other than a
 * line break, and a backslash that starts no escape, stand for themselves. @on_flaw may be NULL. */
void cg_json_be_lenient (CgJson *json, CgJsonFlawFunc on_flaw, gpointer data);

static inline gboolean
cg_json_is_ok (const CgJson *json)
{
  return json->state < CG_JSON_CUT;
}

static inline gboolean
cg_json_is_cut (const CgJson *json)
{
  return json->state == CG_JSON_CUT;
}

/* Stops the reader with the caller's own message, unless it has stopped already. Returns FALSE. */
gboolean cg_json_fail (CgJson *json, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Returns FALSE if the reader is bad or cut, and sets @error to the place and the cause. */
gboolean cg_json_check (const CgJson *json, GError **error);

/* Whether the reader has met no fault and only white space is left. Ask after the top-level
 * value. */
gboolean cg_json_is_at_end (CgJson *json);

/* As cg_json_check(), but also fails if anything except white space is left. */
gboolean cg_json_finish (CgJson *json, GError **error);

/* The type of the value that comes next. */
static inline CgJsonType cg_json_peek (CgJson *json);

static inline gboolean cg_json_enter_object (CgJson *json);
static inline gboolean cg_json_enter_array (CgJson *json);

/* Move to the next value of the innermost object or array. At its end they leave it and return
 * FALSE. */
static inline gboolean cg_json_next_key (CgJson *json, CgText *key);
static inline gboolean cg_json_next_item (CgJson *json);

/* As cg_json_next_item(), for an array written as a log: a comma may follow the last item. */
static inline gboolean cg_json_next_record (CgJson *json);

/* Moves on to the value of @key. If there is none it leaves the object and returns FALSE. */
gboolean cg_json_find_key (CgJson *json, const char *key);

/* Reads a string and undoes its escapes. @text is not terminated, and not checked to be UTF-8. */
static inline gboolean cg_json_read_string (CgJson *json, CgText *text);

/* Reads a number as it is written. The byte after @digits is never a digit. */
static inline gboolean cg_json_read_number (CgJson *json, CgText *digits);

/* Reads a number times ten to the @power, rounded as by cg_text_to_scaled(). A result that does
 * not fit in 64 bits is a fault. */
gboolean cg_json_read_scaled (CgJson *json, int power, gint64 *value);

/* Reads a whole number, which may be written as 1.0 or 1e3. A fraction, or a number that does
 * not fit in 64 bits, is a fault. */
gboolean cg_json_read_int (CgJson *json, gint64 *value);

gboolean cg_json_read_boolean (CgJson *json, gboolean *value);

/* Takes the next value if it is null, and says whether it was. Another value is no fault. */
gboolean cg_json_take_null (CgJson *json);

/* Passes over the next value, checking its syntax and holding none of it. */
gboolean cg_json_skip (CgJson *json);

/* These two let a hot loop scan an object's members by itself. The first returns where the next
 * member would start in the window, or NULL if the ordinary calls must be used. The loop then
 * gives the second the end of the last value that it took. It must have checked the syntax up to
 * there, and must not have passed a line break. */
static inline const char *cg_json_peek_member (const CgJson *json);
static inline void cg_json_take_members (CgJson *json, const char *end);

typedef enum
{
  CG_JSON_KEY_ABSENT, /* also if the text is not a JSON object */
  CG_JSON_KEY_FOUND,
  CG_JSON_KEY_UNSEEN, /* the head ends before the answer is known */
} CgJsonSearch;

/* For sniffers: whether the top-level object has @key and, unless @inner_key is NULL, whether its
 * value is an object that has that one. The search is lenient, since the format's reader decides
 * what it lets through. */
CgJsonSearch cg_json_search_head (CgText head, const char *key, const char *inner_key);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgJson, cg_json_clear)

#include "base/json/cg-json-inline.h"
