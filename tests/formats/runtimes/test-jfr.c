/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/protobuf/cg-wire-writer.h"
#include "support/cg-test.h"
#include "test-runtimes.h"

/* A small file, made here. Numbers below 2^56 are written as in Protocol Buffers. */

static const char *const words[] = {
  "root",
  "class",
  "field",
  "name",
  "id",
  "constantPool",
  "true",
  "dimension",
  "1",
  "2",
  "3",
  "4",
  "5",
  "6",
  "7",
  "8",
  "long",
  "java.lang.String",
  "Class",
  "Method",
  "Frame",
  "Trace",
  "jdk.ThreadPark",
  "type",
  "descriptor",
  "method",
  "lineNumber",
  "frames",
  "truncated",
  "startTime",
  "duration",
  "stackTrace",
  NULL,
};

static void
put_word (GString *out, const char *word)
{
  guint index = 0;

  while (!g_str_equal (words[index], word))
    index++;
  cg_wire_put_varint (out, index);
}

/* @text is the tag, then the attributes as pairs of words, with spaces between all of them. */
static void
put_element (GString *out, const char *text, guint n_children)
{
  g_auto (GStrv) parts = g_strsplit (text, " ", -1);

  put_word (out, parts[0]);
  cg_wire_put_varint (out, g_strv_length (parts) / 2);
  for (guint i = 1; parts[i] != NULL; i++)
    put_word (out, parts[i]);
  cg_wire_put_varint (out, n_children);
}

static void
put_string (GString *out, const char *text)
{
  g_string_append_c (out, 3);
  cg_wire_put_varint (out, strlen (text));
  g_string_append (out, text);
}

static void
put_bytes (GString *out, const char *bytes, gsize n)
{
  g_string_append_len (out, bytes, n);
}

#define PUT(out, bytes) put_bytes (out, bytes, sizeof (bytes) - 1)

/* Moves @event to @chunk behind its size, which is padded to two bytes. */
static void
put_event (GString *chunk, GString *event)
{
  g_string_append_c (chunk, (char) ((event->len + 2) | 0x80));
  g_string_append_c (chunk, (char) ((event->len + 2) >> 7));
  put_bytes (chunk, event->str, event->len);
  g_string_truncate (event, 0);
}

static void
put_metadata (GString *event)
{
  PUT (event, "\0\0\0\0");
  cg_wire_put_varint (event, G_N_ELEMENTS (words) - 1);
  for (guint i = 0; words[i] != NULL; i++)
    put_string (event, words[i]);
  put_element (event, "root", 7);
  put_element (event, "class name long id 2", 0);
  put_element (event, "class name java.lang.String id 3", 0);
  put_element (event, "class name Class id 4", 1);
  put_element (event, "field name name class 3", 0);
  put_element (event, "class name Method id 5", 3);
  put_element (event, "field name type class 4 constantPool true", 0);
  put_element (event, "field name name class 3", 0);
  put_element (event, "field name descriptor class 3", 0);
  put_element (event, "class name Frame id 6", 2);
  put_element (event, "field name method class 5 constantPool true", 0);
  put_element (event, "field name lineNumber class 2", 0);
  put_element (event, "class name Trace id 7", 2);
  put_element (event, "field name truncated class 2", 0);
  put_element (event, "field name frames class 6 dimension 1", 0);
  put_element (event, "class name jdk.ThreadPark id 8", 3);
  put_element (event, "field name startTime class 2", 0);
  put_element (event, "field name duration class 2", 0);
  put_element (event, "field name stackTrace class 7 constantPool true", 0);
}

/* A thread parks for 10 ticks of a third of a microsecond, below a method of @lambda_class. The
 * event comes before the constants, and those before the metadata. */
static void
put_chunk (GString *file, const char *lambda_class)
{
  g_autoptr (GString) body = g_string_new (NULL);
  g_autoptr (GString) event = g_string_new (NULL);
  guint64 header[] = { 0, 1, 1, 1000, 100000, 0, 3000000 };

  PUT (event, "\x08\x00\x0a\x01");
  put_event (body, event);
  PUT (event, "\1\0\0\0\0\3"
              "\7\1\1\1\2\1\x2a\2\0"
              "\4\2\1");
  put_string (event, "a/b/Bank$Teller");
  PUT (event, "\2");
  put_string (event, lambda_class);
  PUT (event, "\5\2\1\1");
  put_string (event, "wait");
  put_string (event, "(Ljava/util/Map$Entry;[[DJ)V");
  PUT (event, "\2\2");
  put_string (event, "run");
  put_string (event, "()V");
  put_event (body, event);
  put_metadata (event);
  put_event (body, event);

  header[0] = 68 + body->len;
  PUT (file, "FLR\0\0\2\0\1");
  for (guint i = 0; i < G_N_ELEMENTS (header); i++)
    put_bytes (file, (const char *) &(guint64){ GUINT64_TO_BE (header[i]) }, 8);
  PUT (file, "\0\0\0\1");
  put_bytes (file, body->str, body->len);
}

static void
test_chunks_add_up_and_lambdas_match (void)
{
  g_autoptr (GString) file = g_string_new (NULL);
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (CgProfile) cut = NULL;

  put_chunk (file, "App$$Lambda$12/0x00007f3a10000a00");
  put_chunk (file, "App$$Lambda$7.1831932724");
  profile = cg_test_load (file->str, file->len);
  cg_test_assert_stacks (
      profile, "blocked",
      "App$$Lambda.run();a.b.Bank$Teller.wait(Map$Entry, double[][], long) 6666\n");
  g_assert_cmpstr (cg_profile_string (profile, profile->symbols.data[0].file), ==, "a/b/Bank.java");
  g_assert_cmpuint (profile->symbols.data[0].line, ==, 42);
  g_assert_true (profile->truncated_stacks.data[0]);

  cut = cg_test_load (file->str, file->len - 5);
  cg_test_assert_stacks (
      cut, "blocked", "App$$Lambda.run();a.b.Bank$Teller.wait(Map$Entry, double[][], long) 3333\n");
  cg_test_assert_gaps (cut, "cut");
  cg_test_assert_survives_damage (file->str, file->len);
}

static gint64
sum_costs (const CgProfile *profile, const char *metric)
{
  CgNumbers costs =
      cg_costs_get_column (&profile->sample_costs, cg_profile_find_metric (profile, metric));
  gint64 sum = 0;

  for (gsize i = 0; i < costs.len; i++)
    sum += costs.data[i];
  return sum;
}

static void
assert_has_stack (const CgProfile *profile, const char *metric, const char *pattern)
{
  g_autofree char *stacks = cg_test_fold (profile, metric);

  if (!g_pattern_match_simple (pattern, stacks))
    g_assert_cmpstr (stacks, ==, pattern);
}

static void
test_real_recording (void)
{
  g_autofree char *path = cg_test_scratch_path ("mill.jfr");
  g_autofree char *n_samples =
      cg_test_run ("sh", "-ec",
                   "javac -d . \"$CG_TEST_SOURCES/formats/runtimes/programs/Mill.java\";"
                   "TOKEN=hunter2 java -Dpassword=hunter2 "
                   "-XX:StartFlightRecording=settings=profile,filename=mill.jfr Mill hunter2 >&2;"
                   "grep -q hunter2 mill.jfr; jfr summary mill.jfr | awk '$1 == "
                   "\"jdk.ExecutionSample\" { print $2 }'",
                   NULL);
  g_autoptr (CgProfile) profile = cg_test_load_file (path);
  gboolean has_miller = FALSE;

  g_assert_cmpint (sum_costs (profile, "samples"), ==, g_ascii_strtoll (n_samples, NULL, 10));
  assert_has_stack (
      profile, "samples",
      "*java.lang.Thread.run();Mill.lambda$main$0();Mill.grind(int[][], Map$Entry) *");
  assert_has_stack (profile, "allocated", "*Mill.lambda$main$0();Mill.bag() *");
  assert_has_stack (profile, "blocked", "*Mill.rest();*Unsafe.park(boolean, long) *");
  for (gsize i = 0; i < profile->tracks.len; i++)
    has_miller |=
        g_strcmp0 (cg_profile_string (profile, profile->tracks.data[i].name), "miller") == 0;
  g_assert_true (has_miller);
  /* No export can have what is not in the profile. */
  for (gsize i = 1; i < profile->strings.texts.len; i++)
    g_assert_null (strstr (cg_profile_string (profile, i), "hunter2"));
  g_assert_cmpstr (cg_profile_string (profile, profile->command), ==, "Mill");
  cg_test_assert_warnings (profile, "");
}

void
add_jfr_tests (void)
{
  g_test_add_func ("/jfr/chunks-add-up-and-lambdas-match", test_chunks_add_up_and_lambdas_match);
  g_test_add_func ("/jfr/real-recording", test_real_recording);
}
