/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Files that ask for any amount of memory, loaded with 1 GB of address space. */
#include "base/cg-control-group.h"
#include "formats/cg-load.h"
#include "formats/input/cg-test-pack.h"
#include "formats/pprof/cg-test-wire.h"
#include "model/cg-sum.h"

#include <sys/resource.h>

#define CAP ((rlim_t) 1 << 30)
#define PIECE_SIZE (4 << 20)
#define N_PIECES 2000
#define NO_MEMORY "input: there is not enough memory for a profile this large"

/* @head, and then @unit over and over, in zstd. All pieces make 8 GB. */
static GString *
make_bomb (CgText head, CgText unit, guint n_pieces)
{
  g_autoptr (GString) piece = g_string_new (NULL);
  g_autoptr (GString) frame = g_string_new (NULL);
  GString *bomb = g_string_new (NULL);

  while (piece->len < PIECE_SIZE)
    g_string_append_len (piece, unit.data, unit.length);
  cg_test_append_zstd (frame, piece->str, piece->len);
  cg_test_append_zstd (bomb, head.data, head.length);
  for (guint i = 0; i < n_pieces; i++)
    g_string_append_len (bomb, frame->str, frame->len);
  return bomb;
}

static void
assert_bomb_is_refused (const char *head, const char *unit, guint n_pieces, const char *pattern)
{
  g_autoptr (GString) bomb = make_bomb (cg_text_of (head), cg_text_of (unit), n_pieces);

  cg_test_assert_refused (bomb->str, bomb->len, pattern);
}

static void
test_most_of_the_limit_is_used (void)
{
  g_autoptr (GString) file = make_bomb (cg_text_of ("v 10400 3\n"), cg_text_of ("t 0 0\n"), 97);
  g_autoptr (GBytes) bytes = g_bytes_new_static (file->str, file->len);
  g_autoptr (GError) error = NULL;
  g_autoptr (CgProfile) profile = cg_load_bytes ("input", bytes, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (profile->sites.len * sizeof (CgSite), >, CAP / 2);
}

static void
test_bomb_of_records_is_refused (void)
{
  assert_bomb_is_refused ("v 10400 3\n", "t 0 0\n", N_PIECES, NO_MEMORY);
  assert_bomb_is_refused ("v 10400 3\n", "S 1 x\n", N_PIECES, "input: line 4098: *limit of 4096");
  assert_bomb_is_refused ("[", "{\"ph\":\"B\",\"ts\":1},", N_PIECES, NO_MEMORY);
}

/* These begins fit, but the calls that they become after the reading do not. */
static void
test_growth_after_reading_is_refused (void)
{
  assert_bomb_is_refused ("[", "{\"ph\":\"B\",\"ts\":1},", 70, NO_MEMORY);
}

static void
test_endless_line_is_refused (void)
{
  assert_bomb_is_refused ("v 10400 3\n", "s", N_PIECES, "input: line 1: *limit of 256 MiB");
  assert_bomb_is_refused ("[{\"ph\":\"B\",\"name\":\"", "x", N_PIECES, "input: *limit of 256 MiB");
  assert_bomb_is_refused ("[{\"ph\":\"B\",\"args\":", "[", N_PIECES,
                          "input: *limit of 1000000 levels");
  assert_bomb_is_refused ("x", "x", N_PIECES, "input: this is not a profile*");
}

static void
test_false_length_takes_no_memory (void)
{
  /* A pprof sample and Perfetto packets that claim 4 GB, and a zstd window of 2 TB. */
  g_autoptr (CgProfile) pprof =
      cg_test_wire_load ("1{1:1 2:2} 6'' 6'cpu' 6'count' <12 ff ff ff ff 0f 00>");

  cg_test_assert_warnings (pprof, "input: *cut off*");
  cg_test_wire_assert_refused ("1{10:1 8:1} <0a ff ff ff ff 0f 00>", "input: *cut off*");
  cg_test_assert_refused ("\x28\xb5\x2f\xfd\x00\xf8\x01\x00\x00", 9,
                          "input: *zstd data*limit of 1 GiB");
  assert_bomb_is_refused ("\n\4\x50\1\x40\1\n\xff\xff\xff\xff\x0f", "x", N_PIECES,
                          "input: *not enough memory*");
}

static void
test_bomb_inside_a_packet_is_refused (void)
{
  g_autoptr (GString) bomb =
      make_bomb (cg_text_of ("\n\xff\xff\xff\xff\x0f"), cg_text_of ("x"), N_PIECES);
  g_autoptr (GString) notation = g_string_new ("1{10:1 8:1} 1{133{<");

  for (gsize i = 0; i < bomb->len; i++)
    g_string_append_printf (notation, "%s%02x", i > 0 ? " " : "", (guint8) bomb->str[i]);
  g_string_append (notation, ">}}");
  cg_test_wire_assert_refused (notation->str, NO_MEMORY);
}

static void
test_huge_ids_take_no_memory (void)
{
  g_autoptr (CgProfile) callgrind =
      cg_test_load ("events: A\npart: 4000000000\nfn=(4000000000) f\n4000000000 "
                    "1\nfn=(18446744073709551615) g\n1 1\n",
                    -1);
  g_autoptr (CgProfile) heaptrack =
      cg_test_load ("v 10400 3\nt fffffff0 fffffff0\na 1 fffffff0\n+ fffffff0\n", -1);
  g_autoptr (CgProfile) v8 =
      cg_test_load ("{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},"
                    "\"children\":[4000000000]},"
                    "{\"id\":4000000000,\"callFrame\":{\"functionName\":\"f\"}}],\"startTime\":0,"
                    "\"endTime\":2,\"samples\":[4000000000],\"timeDeltas\":[1]}",
                    -1);
  g_autoptr (CgProfile) pprof = cg_test_wire_load ("1{1:1 2:2} 2{1:4000000000 2:5} 4{1:4000000000 "
                                                   "4{1:-1}} 5{1:-1 2:3} 6'' 6'cpu' 6'count' 6'f'");
  g_autoptr (CgProfile) perfetto = cg_test_wire_load (
      "1{10:4000000000 8:1 12{5{1:-1 2'f'} 6{1:4000000000 2:-1} 7{1:-2 2:4000000000}} 66{4:-2}}");

  g_assert_cmpuint (callgrind->functions.len, ==, 2);
  cg_test_assert_warnings (heaptrack, "input: line 2: *undefined* (and 2 more times)");
  cg_test_assert_stacks (v8, "samples", "f 1\n");
  cg_test_assert_stacks (pprof, "cpu", "f 5\n");
  cg_test_assert_stacks (perfetto, "samples", "f 1\n");
}

static void
test_too_many_metrics_are_refused (void)
{
  g_autoptr (GString) text = g_string_new ("events:");
  g_autoptr (CgProfile) profile = NULL;

  for (guint i = 0; i < CG_MAX_METRICS; i++)
    g_string_append_printf (text, " e%u", i);
  profile = cg_test_load (text->str, -1);
  g_assert_cmpuint (profile->metrics.len, ==, 1024);
  cg_test_assert_refused (g_string_append (text, " more")->str, -1,
                          "input: *more metrics than the limit of 1024");
}

/* The last line lengthens a thousand columns to 3 MB each. */
static void
test_growth_in_one_line_is_refused (void)
{
  g_autoptr (GString) text = g_string_new ("events:");

  for (guint i = 0; i < 1000; i++)
    g_string_append_printf (text, " e%u", i);
  g_string_append (text, "\nfn=f\n");
  for (guint i = 0; i < 400000; i++)
    g_string_append (text, "\n+1 1");
  for (guint i = 1; i < 1000; i++)
    g_string_append (text, " 1");
  cg_test_assert_refused (g_string_append_c (text, '\n')->str, -1, NO_MEMORY);
}

static GString *
make_inline_chain (guint length)
{
  GString *text = g_string_new ("v 10200 2\ns f\ni 1 0");

  for (guint i = 0; i < length; i++)
    g_string_append (text, " 1 0 0");
  return g_string_append_c (text, '\n');
}

static void
test_too_many_inlined_functions_are_refused (void)
{
  g_autoptr (GString) text = make_inline_chain (1025);

  cg_test_assert_refused (text->str, -1, "input: *more inlined functions than the limit of 1024");
}

/* A sum spells out the inlined frames at each of 200,000 levels. */
static void
test_growth_in_a_sum_is_refused (void)
{
  g_autoptr (GString) text = make_inline_chain (1024);
  g_autoptr (CgBuilder) sum = cg_builder_new ();
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < 200000; i++)
    g_string_append_printf (text, "t 1 %x\n", i);
  profile = cg_test_load (text->str, -1);
  g_assert_false (cg_sum_add (sum, profile, NULL, &error));
  g_assert_cmpstr (error->message, ==, "there is not enough memory for a profile this large");
}

static void
test_too_many_rows_are_refused (void)
{
  g_autoptr (GError) error = NULL;
  CgMemoryWatch watch;

  cg_memory_watch_begin (&watch, CG_MARGIN_TO_STOP, NULL);
  cg_memory_announce ((gsize) G_MAXUINT32 + 1, sizeof (guint32));
  g_assert_true (g_cancellable_is_cancelled (watch.cancellable));
  g_assert_false (cg_memory_watch_end (&watch, &error));
  g_assert_cmpstr (error->message, ==, "a table is larger than the limit of a billion rows");
}

static void
test_control_groups_limit_memory (void)
{
  g_autofree char *root = cg_test_scratch_path ("groups");

  g_free (cg_test_run (
      "sh", "-ec",
      "mkdir -p groups/box/job groups/free groups/memory; cd groups;"
      "echo max >free/memory.max; echo 5000 >box/job/memory.max; echo 10 >box/job/memory.current;"
      "echo 1000 >box/memory.max; echo 900 >box/memory.current;"
      "printf 'anon 600\\ninactive_file 200\\nactive_file 100\\n' >box/memory.stat;"
      "echo 70 >memory/memory.limit_in_bytes; echo 20 >memory/memory.usage_in_bytes",
      NULL));
  g_assert_cmpuint (cg_control_group_get_room ("0::/free\n", root), ==, G_MAXUINT64);
  g_assert_cmpuint (cg_control_group_get_room ("0::/box/job\n", root), ==, 400);
  g_assert_cmpuint (cg_control_group_get_room ("5:cpu:/box\n4:memory:/outside/id\n0::/\n", root),
                    ==, 50);
}

int
main (int argc, char **argv)
{
  g_assert_no_errno (setrlimit (RLIMIT_AS, &(struct rlimit){ CAP, CAP }));
  cg_memory_adapt_to_limits ();
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/limits/most-of-the-limit-is-used", test_most_of_the_limit_is_used);
  g_test_add_func ("/limits/bomb-of-records-is-refused", test_bomb_of_records_is_refused);
  g_test_add_func ("/limits/growth-after-reading-is-refused", test_growth_after_reading_is_refused);
  g_test_add_func ("/limits/endless-line-is-refused", test_endless_line_is_refused);
  g_test_add_func ("/limits/false-length-takes-no-memory", test_false_length_takes_no_memory);
  g_test_add_func ("/limits/bomb-inside-a-packet-is-refused", test_bomb_inside_a_packet_is_refused);
  g_test_add_func ("/limits/huge-ids-take-no-memory", test_huge_ids_take_no_memory);
  g_test_add_func ("/limits/too-many-metrics-are-refused", test_too_many_metrics_are_refused);
  g_test_add_func ("/limits/growth-in-one-line-is-refused", test_growth_in_one_line_is_refused);
  g_test_add_func ("/limits/too-many-inlined-functions-are-refused",
                   test_too_many_inlined_functions_are_refused);
  g_test_add_func ("/limits/growth-in-a-sum-is-refused", test_growth_in_a_sum_is_refused);
  g_test_add_func ("/limits/too-many-rows-are-refused", test_too_many_rows_are_refused);
  g_test_add_func ("/limits/control-groups-limit-memory", test_control_groups_limit_memory);
  return g_test_run ();
}
