/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/io/cg-read-ahead.h"
#include "base/json/cg-json.h"

#include <json-glib/json-glib.h>

static CgInput *
open_text (const char *text, gssize length)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, length < 0 ? strlen (text) : (gsize) length);
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (bytes);

  return cg_input_new (stream, NULL, NULL);
}

/* Reads every token, and spells it on a line. */
static void
spell_tokens (CgJson *json, GString *out)
{
  g_autoptr (GString) open = g_string_new (NULL);
  gboolean truth = FALSE;
  CgText text = { "" };

  do
    {
      if (cg_json_peek (json) == CG_JSON_OBJECT && cg_json_enter_object (json))
        g_string_append_c (open, '{'), g_string_append (out, "{\n");
      else if (cg_json_peek (json) == CG_JSON_ARRAY && cg_json_enter_array (json))
        g_string_append_c (open, '['), g_string_append (out, "[\n");
      else if (cg_json_peek (json) == CG_JSON_STRING && cg_json_read_string (json, &text))
        g_string_append_printf (out, "string %.*s\n", CG_TEXT_ARGS (text));
      else if (cg_json_peek (json) == CG_JSON_NUMBER && cg_json_read_number (json, &text))
        {
          g_autofree char *digits = g_strndup (text.data, text.length);

          g_string_append_printf (out, "%a\n", g_ascii_strtod (digits, NULL) + 0.0);
        }
      else if (cg_json_take_null (json))
        g_string_append (out, "null\n");
      else if (cg_json_read_boolean (json, &truth))
        g_string_append (out, truth ? "true\n" : "false\n");

      while (open->len > 0
             && !(open->str[open->len - 1] == '{' ? cg_json_next_key (json, &text)
                                                  : cg_json_next_item (json)))
        g_string_truncate (open, open->len - 1), g_string_append (out, "end\n");
      if (open->len > 0 && open->str[open->len - 1] == '{')
        g_string_append_printf (out, "string %.*s\n", CG_TEXT_ARGS (text));
    }
  while (open->len > 0);
}

/* The tokens, or else the error. Skipping the text must come to the same verdict. */
static char *
read_all (const char *text, gssize length)
{
  g_autoptr (CgInput) input = open_text (text, length);
  g_autoptr (CgInput) skipped_input = open_text (text, length);
  g_auto (CgJson) json = cg_json_begin (input);
  g_auto (CgJson) skipped = cg_json_begin (skipped_input);
  g_autoptr (GError) error = NULL;
  g_autoptr (GError) skip_error = NULL;
  GString *out = g_string_new (NULL);

  spell_tokens (&json, out);
  cg_json_skip (&skipped);
  g_assert_cmpint (cg_json_finish (&json, &error), ==, cg_json_finish (&skipped, &skip_error));
  if (error != NULL)
    {
      g_assert_cmpstr (error->message, ==, skip_error->message);
      g_string_assign (out, error->message);
    }
  return g_string_free (out, FALSE);
}

static void
assert_reads (const char *text, const char *pattern)
{
  g_autofree char *result = read_all (text, -1);

  if (!g_pattern_match_simple (pattern, result))
    g_error ("%.200s gives \"%.200s\", not \"%s\"", text, result, pattern);
}

static char *
spell_with_json_glib (const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonNode) root = json_from_string (text, &error);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func ((GDestroyNotify) json_node_unref);
  g_autoptr (GList) pending = g_list_prepend (NULL, root); /* NULL stands for a closing bracket */
  GString *out = g_string_new (NULL);

  g_assert_no_error (error);
  while (pending != NULL)
    {
      JsonNode *node = pending->data;

      pending = g_list_delete_link (pending, pending);
      if (node == NULL)
        g_string_append (out, "end\n");
      else if (JSON_NODE_HOLDS_OBJECT (node))
        {
          g_autoptr (GList) keys = json_object_get_members (json_node_get_object (node));

          g_string_append (out, "{\n");
          pending = g_list_prepend (pending, NULL);
          for (GList *key = g_list_last (keys); key != NULL; key = key->prev)
            {
              g_ptr_array_add (names, json_node_init_string (json_node_alloc (), key->data));
              pending = g_list_prepend (
                  pending, json_object_get_member (json_node_get_object (node), key->data));
              pending = g_list_prepend (pending, names->pdata[names->len - 1]);
            }
        }
      else if (JSON_NODE_HOLDS_ARRAY (node))
        {
          g_string_append (out, "[\n");
          pending = g_list_concat (json_array_get_elements (json_node_get_array (node)),
                                   g_list_prepend (pending, NULL));
        }
      else if (JSON_NODE_HOLDS_NULL (node))
        g_string_append (out, "null\n");
      else if (json_node_get_value_type (node) == G_TYPE_STRING)
        g_string_append_printf (out, "string %s\n", json_node_get_string (node));
      else if (json_node_get_value_type (node) == G_TYPE_BOOLEAN)
        g_string_append (out, json_node_get_boolean (node) ? "true\n" : "false\n");
      else
        g_string_append_printf (out, "%a\n", json_node_get_double (node) + 0.0);
    }
  return g_string_free (out, FALSE);
}

#define PICK(dice, choices) ((choices)[g_rand_int_range ((dice), 0, G_N_ELEMENTS (choices))])

static void
append_string (GString *text, GRand *dice, gboolean is_key)
{
  static const char *const pieces[] = { "a",         "std::vector<int>::push_back",
                                        " ",         "é",
                                        "語",        "{[,:]}",
                                        "\\\"",      "\\\\",
                                        "\\/",       "\\b\\f",
                                        "\\n\\r\\t", "\\u00e9",
                                        "\\u20AC",   "\\ud83d\\ude00" };

  g_string_append_c (text, '"');
  for (int n = g_rand_int_range (dice, 0, 5); n > 0; n--)
    g_string_append (text, PICK (dice, pieces));
  if (is_key) /* json-glib keeps only one of two equal keys */
    g_string_append_printf (text, "#%" G_GSIZE_FORMAT, text->len);
  g_string_append_c (text, '"');
}

/* An array of about @size bytes. */
static char *
generate (GRand *dice, gsize size)
{
  static const char *const spaces[] = { "", "", "", "", " ", "\n", "\r\n\t  " };
  static const char *const scalars[] = {
    "true", "false", "null", "0", "-0", "0.5", "-12.25e2", "1E+3", "7e-2", "1719400000123456.789"
  };
  g_autoptr (GString) open = g_string_new ("]");
  GString *text = g_string_new ("[");
  gboolean is_first = TRUE;

  while (open->len > 0)
    {
      int choice = g_rand_int_range (dice, 0, 10);

      g_string_append (text, PICK (dice, spaces));
      if (text->len > size || (open->len > 1 && choice < 3))
        {
          g_string_append_c (text, open->str[open->len - 1]);
          g_string_truncate (open, open->len - 1);
          is_first = FALSE;
          continue;
        }
      g_string_append_printf (text, "%s%s", is_first ? "" : ",", PICK (dice, spaces));
      if (open->str[open->len - 1] == '}')
        {
          append_string (text, dice, TRUE);
          g_string_append (text, PICK (dice, spaces));
          g_string_append_printf (text, ":%s", PICK (dice, spaces));
        }
      is_first = choice >= 8;
      if (is_first)
        g_string_append_c (text, "{["[choice - 8]), g_string_append_c (open, "}]"[choice - 8]);
      else if (choice >= 6)
        append_string (text, dice, FALSE);
      else if (choice == 5)
        g_string_append_printf (text, "%d", (int) g_rand_int (dice));
      else
        g_string_append (text, PICK (dice, scalars));
    }
  return g_string_free (text, FALSE);
}

static void
test_agrees_with_json_glib (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);

  for (guint i = 0; i < 300; i++)
    {
      g_autofree char *text = generate (dice, i == 0 ? 4 * CG_CHUNK_SIZE : 5 * i);
      g_autofree char *ours = read_all (text, -1);
      g_autofree char *theirs = spell_with_json_glib (text);

      g_assert_cmpstr (ours, ==, theirs);
    }
}

#define EVERY_TOKEN "{\"key\": [-12.5e+1,305,true,null,\"a\\n\\ud83d\\ude00\"],\"k\\u0065y\" :{}}"

static void
test_any_token_may_straddle_two_chunks (void)
{
  g_autofree char *plain = read_all (EVERY_TOKEN, -1);

  g_assert_cmpstr (plain, ==,
                   "{\nstring key\n[\n-0x1.f4p+6\n0x1.31p+8\ntrue\nnull\nstring a\n😀\nend\nstring "
                   "key\n{\nend\nend\n");
  for (gsize i = 0; i <= strlen (EVERY_TOKEN); i++)
    {
      g_autofree char *text = g_strdup_printf ("%*s" EVERY_TOKEN, (int) (CG_CHUNK_SIZE - i), "");
      g_autofree char *result = read_all (text, -1);

      g_assert_cmpstr (result, ==, plain);
    }
}

static void
test_every_prefix_is_cut_not_bad (void)
{
  for (gsize i = 0; i < strlen (EVERY_TOKEN); i++)
    {
      g_autofree char *prefix = g_strndup (EVERY_TOKEN, i);

      assert_reads (prefix, "byte *: the file is cut off*");
    }
}

static void
test_bad_json_is_refused_with_its_place (void)
{
  static const char *const cases[][2] = {
    { "[1,]", "byte 3: expected a JSON value" },
    { "[,1]", "byte 1: expected a JSON value" },
    { "[1 2]", "byte 3: expected “,” or “]”*" },
    { "[1}", "byte 2: expected “,” or “]”*" },
    { "{\"a\":1]", "byte 6: expected “,” or “}”*" },
    { "{\"a\":1,}", "byte 7: expected a JSON key*" },
    { "{a:1}", "byte 1: expected a JSON key*" },
    { "{\"a\" 1}", "byte 5: expected “:”*" },
    { "[01]", "byte 1: *malformed" },
    { "[1.]", "byte 1: *malformed" },
    { "[1e+]", "byte 1: *malformed" },
    { "[-]", "byte 1: *malformed" },
    { "[.5]", "byte 1: expected a JSON value" },
    { "[NaN]", "byte 1: expected a JSON value" },
    { "[nul]", "byte 1: expected a JSON value" },
    { "[\"\\x\"]", "*invalid escape" },
    { "[\"\\u12g4\"]", "*invalid escape" },
    { "[\"a\nb\"]", "byte 3: *control character" },
    { "{} {}", "byte 3: more text follows*" },
    { "[\n1,\r\n\r\n2,\n?]", "line 5: expected a JSON value" },
  };
  g_autofree char *with_nul = read_all ("[1,\0]", 5);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_reads (cases[i][0], cases[i][1]);
  g_assert_cmpstr (with_nul, ==, "byte 3: expected a JSON value");
}

static void
test_lone_surrogates_are_replaced (void)
{
  assert_reads ("\"\\ud83dx\\ude00\\ud83d\\u0041\"", "string \uFFFDx\uFFFD\uFFFDA\n");
}

static void
test_nesting_has_a_limit (void)
{
  g_autofree char *opening = g_strnfill (CG_JSON_MAX_DEPTH, '[');
  g_autofree char *closing = g_strnfill (CG_JSON_MAX_DEPTH, ']');
  g_autofree char *deepest = g_strconcat (opening, closing, NULL);
  g_autofree char *too_deep = g_strconcat (opening, "[]", closing, NULL);

  assert_reads (deepest, "[\n[\n*");
  assert_reads (too_deep, "byte 1000000: *deeper than the limit of 1000000*");
}

static void
test_numbers_are_exact (void)
{
  g_autoptr (CgInput) input =
      open_text ("[9223372036854775807,-5,2.0,1e3,0,1719400000123456.7895]", -1);
  const gint64 expected[] = { G_MAXINT64, -5, 2, 1000, 0 };
  g_auto (CgJson) json = cg_json_begin (input);
  gint64 value = 0;

  cg_json_enter_array (&json);
  for (guint i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      g_assert_true (cg_json_next_item (&json) && cg_json_read_int (&json, &value));
      g_assert_cmpint (value, ==, expected[i]);
    }
  g_assert_true (cg_json_next_item (&json) && cg_json_read_scaled (&json, 3, &value));
  g_assert_cmpint (value, ==, 1719400000123456790);
}

static void
test_the_first_fault_stops_the_reader (void)
{
  static const char *const cases[][2] = {
    { "[1.5,2]", "byte 4: expected a whole number" },
    { "[9223372036854775808,2]", "byte 20: a number does not fit in 64 bits" },
    { "[\"1\",2]", "byte 1: expected a JSON number" },
    { "[07,2]", "byte 1: a JSON number is malformed" },
    { "{}", "byte 0: expected a JSON array" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (CgInput) input = open_text (cases[i][0], -1);
      g_auto (CgJson) json = cg_json_begin (input);
      g_autoptr (GError) error = NULL;
      gint64 value;

      cg_json_enter_array (&json);
      while (cg_json_next_item (&json))
        g_assert_false (cg_json_read_int (&json, &value));
      cg_json_fail (&json, "a later cause");
      g_assert_false (cg_json_finish (&json, &error));
      g_assert_cmpstr (error->message, ==, cases[i][1]);
    }
}

static void
test_heads_are_searched_at_the_top_level (void)
{
  static const struct
  {
    char head[128];
    const char *inner_key;
    CgJsonSearch expected;
  } cases[] = {
    { " {\"a\":[{}],\"meta\":", NULL, CG_JSON_KEY_FOUND },
    { "{\"a\":{\"meta\":1},\"b\":\"meta\"}", NULL, CG_JSON_KEY_ABSENT },
    { "{\"a\":[1,2", NULL, CG_JSON_KEY_UNSEEN },
    { "[{\"meta\":1}]", NULL, CG_JSON_KEY_ABSENT },
    { "{lambda};f 1", NULL, CG_JSON_KEY_ABSENT },
    { "{\"meta\":{\"a\":1,\"version\":", "version", CG_JSON_KEY_FOUND },
    { "{\"meta\":{},\"version\":1}", "version", CG_JSON_KEY_ABSENT },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpint (cg_json_search_head (cg_text_of (cases[i].head), "meta", cases[i].inner_key),
                     ==, cases[i].expected);
}

static void
test_search_of_a_head_can_be_cancelled (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GString) text = g_string_new ("{\"a\":[");
  CgText head;

  for (guint i = 0; i < 10000; i++)
    g_string_append (text, "1,");
  head.length = g_string_append (text, "1],\"b\":2}")->len;
  head.data = g_string_append_len (text, (char[64]){ 0 }, 64)->str;

  g_cancellable_push_current (cancellable);
  g_assert_cmpint (cg_json_search_head (head, "b", NULL), ==, CG_JSON_KEY_FOUND);
  g_cancellable_cancel (cancellable);
  g_assert_cmpint (cg_json_search_head (head, "b", NULL), ==, CG_JSON_KEY_ABSENT);
  g_cancellable_pop_current (cancellable);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json/agrees-with-json-glib", test_agrees_with_json_glib);
  g_test_add_func ("/json/any-token-may-straddle-two-chunks",
                   test_any_token_may_straddle_two_chunks);
  g_test_add_func ("/json/every-prefix-is-cut-not-bad", test_every_prefix_is_cut_not_bad);
  g_test_add_func ("/json/bad-json-is-refused-with-its-place",
                   test_bad_json_is_refused_with_its_place);
  g_test_add_func ("/json/lone-surrogates-are-replaced", test_lone_surrogates_are_replaced);
  g_test_add_func ("/json/nesting-has-a-limit", test_nesting_has_a_limit);
  g_test_add_func ("/json/numbers-are-exact", test_numbers_are_exact);
  g_test_add_func ("/json/the-first-fault-stops-the-reader", test_the_first_fault_stops_the_reader);
  g_test_add_func ("/json/heads-are-searched-at-the-top-level",
                   test_heads_are_searched_at_the_top_level);
  g_test_add_func ("/json/search-of-a-head-can-be-cancelled",
                   test_search_of_a_head_can_be_cancelled);
  return g_test_run ();
}
