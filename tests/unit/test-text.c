/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Numbers and text on their way in and out. */

#include "base/cg-escape.h"
#include "base/cg-text.h"
#include "model/cg-units.h"
#include "unit/cg-test-engine.h"

#define NBSP "\u00a0"

static const CgMetric ticks = { .unit = CG_UNIT_NANOSECONDS, .scale = 10 };

static void
test_costs_are_formatted (void)
{
  static const struct
  {
    const CgMetric *metric;
    gint64 value;
    CgStyle style;
    const char *text;
  } cases[] = {
    { &cg_count_metric, 451531, 0, "451531" },
    { &cg_count_metric, 204400000, CG_STYLE_COMPACT, "204" NBSP "M" },
    { &cg_count_metric, 999999, CG_STYLE_COMPACT, "1.00" NBSP "M" },
    { &cg_count_metric, 5, CG_STYLE_SIGNED, "+5" },
    { &cg_count_metric, 0, CG_STYLE_SIGNED, "0" },
    { &cg_count_metric, G_MININT64, 0, "−9223372036854775808" },
    { &cg_bytes_metric, 999, 0, "999" NBSP "B" },
    { &cg_bytes_metric, -5660000, 0, "−5.7" NBSP "MB" },
    { &cg_bytes_metric, 1536, CG_STYLE_BINARY, "1.5" NBSP "KiB" },
    { &cg_bytes_metric, 5660000, CG_STYLE_EXACT, "5660000" NBSP "B" },
    { &cg_time_metric, 999, 0, "999" NBSP "ns" },
    { &cg_time_metric, 9996, 0, "10.0" NBSP "µs" },
    { &cg_time_metric, 366400000, 0, "366" NBSP "ms" },
    { &cg_time_metric, 999600000, 0, "1.00" NBSP "s" },
    { &cg_time_metric, 7200000000000, 0, "7200" NBSP "s" },
    { &ticks, 129, 0, "1.29" NBSP "µs" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    cg_test_assert_text (cg_units_format (cases[i].metric, cases[i].value, cases[i].style),
                         cases[i].text);
  cg_test_assert_text (cg_units_format_real (&cg_count_metric, 2.26, CG_STYLE_SIGNED), "+2.3");
  cg_test_assert_text (cg_units_format_real (&ticks, 2.26, 0), "23" NBSP "ns");
}

static void
test_marks_differ_from_their_neighbours (void)
{
  cg_test_assert_text (cg_units_format_mark (&cg_time_metric, 2e8, 1e8, 9e8), "200" NBSP "ms");
  cg_test_assert_text (cg_units_format_mark (&cg_time_metric, 5e8, 5e8, 3e9), "0.5" NBSP "s");
  cg_test_assert_text (cg_units_format_mark (&cg_time_metric, 7200000002000, 2000, 7200000010000),
                       "7200.000002" NBSP "s");
  cg_test_assert_text (cg_units_format_mark (&cg_count_metric, 2e6, 1e6, 9e6), "2.00" NBSP "M");
}

static void
test_percentages (void)
{
  cg_test_assert_text (cg_units_format_percent (4, 7, 0), "57.1%");
  cg_test_assert_text (cg_units_format_percent (1, 10000, 0), "<0.1%");
  cg_test_assert_text (cg_units_format_percent (-1, 10000, 0), "≈0%");
  cg_units_group_digits_always ();
  cg_test_assert_text (cg_units_format (&cg_count_metric, -186965094, 0), "−186\u202f965\u202f094");
  cg_test_assert_text (cg_units_format (&cg_count_metric, 9999, 0), "9999");
  cg_test_assert_text (cg_units_format_percent (0, 7, 0), "0.0%");
  cg_test_assert_text (cg_units_format_percent (1, 0, 0), "");
  cg_test_assert_text (cg_units_format_percent (-300000, 451531, CG_STYLE_SIGNED), "−66.4%");
  cg_test_assert_text (cg_units_format_percent (25, -1, CG_STYLE_SIGNED), "+2500%");
}

static void
test_amounts_are_read (void)
{
  static const struct
  {
    const CgMetric *metric;
    const char *text;
    gint64 value; /* -1 if it is refused */
  } cases[] = {
    { &cg_time_metric, "1.5s", 1500000000 },
    { &cg_time_metric, " 200 ms ", 200000000 },
    { &cg_time_metric, "1.29" NBSP "µs", 1290 },
    { &cg_time_metric, "0.5min", 30000000000 },
    { &cg_time_metric, "1,5s", -1 },
    { &cg_time_metric, "-1s", -1 },
    { &cg_time_metric, "9999999h", -1 },
    { &cg_time_metric, "2MB", -1 },
    { &cg_time_metric, "s", -1 },
    { &cg_time_metric, "", -1 },
    { &cg_bytes_metric, "2mb", 2000000 },
    { &cg_bytes_metric, "1.5KiB", 1536 },
    { &cg_bytes_metric, "512", 512 },
    { &cg_bytes_metric, "1.5", -1 },
    { &cg_count_metric, "1.5M", 1500000 },
    { &cg_count_metric, "1.2.3k", -1 },
    { &ticks, "1us", 100 },
  };
  gint64 value;

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_cmpint (cg_units_parse (cases[i].metric, cases[i].text, &value, &error) ? value : -1,
                       ==, cases[i].value);
      g_assert_cmpint (error != NULL, ==, cases[i].value < 0);
    }
  g_assert_true (cg_units_parse_time ("0", &value, NULL));
  g_assert_false (cg_units_parse_time ("5", &value, NULL));
  g_assert_false (cg_units_parse_time ("5\t", &value, NULL));
}

static void
test_digits_are_scaled_exactly (void)
{
  static const struct
  {
    const char *text;
    gint64 thousandths; /* -1 if it is refused */
  } cases[] = {
    { "1719400000123456.789", 1719400000123456789 },
    { "-0.0025", -3 },
    { "0.00249", 2 },
    { "12e-3", 12 },
    { "+.5E1", 5000 },
    { "0e99999999999", 0 },
    { "1e16", -1 },
    { "1e", -1 },
    { ".", -1 },
    { "1 ", -1 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gint64 value;

      g_assert_cmpint (cg_text_to_scaled (cg_text_of (cases[i].text), 3, &value, NULL) ? value : -1,
                       ==, cases[i].thousandths);
    }
}

static void
test_text_stays_text (void)
{
  static const struct
  {
    void (*escape) (GString *, const char *);
    const char *text;
    const char *escaped;
  } cases[] = {
    { cg_escape_json, NULL, "null" },
    { cg_escape_json, "a\"\\\n\033é", "\"a\\\"\\\\\\u000a\\u001bé\"" },
    { cg_escape_json, "\xc2\x9b\x7f\xff\xe2", "\"\\u009b\\u007f\ufffd\ufffd\"" },
    { cg_escape_csv, " \n=1", "\"' \n=1\"" },
    { cg_escape_markdown, "www.a.b", "www\\.a.b" },
    { cg_escape_csv, "f(int)", "f(int)" },
    { cg_escape_csv, "a,\"b\"\nc", "\"a,\"\"b\"\"\nc\"" },
    { cg_escape_csv, "=1+2", "'=1+2" },
    { cg_escape_csv, "@a;b", "\"'@a;b\"" },
    { cg_escape_csv, "\033[2J", "␛[2J" },
    { cg_escape_controls, "a\r\n\xc2\x9b\xff", "a␍␊\ufffd\ufffd" },
    { cg_escape_xml, "<a b=\"&\">\1", "&lt;a b=&quot;&amp;&quot;&gt;␁" },
    { cg_escape_markdown, "a|`b`<c>@d\n", "a\\|\\`b\\`\\<c\\>\\@d␊" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      GString *out = g_string_new (NULL);

      cases[i].escape (out, cases[i].text);
      cg_test_assert_text (g_string_free (out, FALSE), cases[i].escaped);
    }
}

static void
test_map_agrees_with_an_array (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  g_auto (CgMap) map = { 0 };
  guint32 values[300];

  memset (values, 0xff, sizeof values);
  for (guint32 step = 0; step < 50000; step++)
    {
      guint slot = g_rand_int_range (dice, 0, G_N_ELEMENTS (values));
      guint64 key = -(guint64) slot << 20;

      g_assert_cmpuint (cg_map_get (&map, key), ==, values[slot]);
      if (step % 3 == 0)
        g_assert_cmpuint (cg_map_remove (&map, key), ==, values[slot]);
      else if (step % 3 == 1)
        cg_map_set (&map, key, step);
      else
        g_assert_cmpuint (cg_map_intern (&map, key, step), ==, MIN (values[slot], step));
      values[slot] = step % 3 == 0 ? CG_NONE : step % 3 == 1 ? step : MIN (values[slot], step);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/text/costs-are-formatted", test_costs_are_formatted);
  g_test_add_func ("/text/marks-differ-from-their-neighbours",
                   test_marks_differ_from_their_neighbours);
  g_test_add_func ("/text/percentages", test_percentages);
  g_test_add_func ("/text/amounts-are-read", test_amounts_are_read);
  g_test_add_func ("/text/digits-are-scaled-exactly", test_digits_are_scaled_exactly);
  g_test_add_func ("/text/text-stays-text", test_text_stays_text);
  g_test_add_func ("/text/map-agrees-with-an-array", test_map_agrees_with_an_array);
  return g_test_run ();
}
