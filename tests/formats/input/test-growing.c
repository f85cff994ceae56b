/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A recording that is loaded again and again while it is written. */

#include "formats/heaptrack/cg-test-heap.h"
#include "formats/input/cg-test-growing.h"
#include "formats/perf-data/cg-test-perf.h"
#include "formats/perfetto/cg-test-perfetto.h"

#include <stdio.h>

static void
write_recording (const char *name, guint n_ticks)
{
  g_autoptr (GString) text = g_string_new (
      "v 10400 3\nX ./app\n-v\nI 1000 100\nS 7 leak:zz\ns 4 /app\ns 4 main\ni a0 1 2\nt 1 0\n");
  g_autofree char *path = cg_test_scratch_path (name);

  for (guint tick = 0; tick < n_ticks; tick++)
    {
      g_string_append_printf (text, "s 5 f%04x\ni %x 1 %x 1 7\nt %x 1\na %x %x\n+ %x\n", tick,
                              tick + 0x100, tick + 3, tick + 2, tick + 8, tick + 2, tick);
      for (guint i = 0; i < 40; i++)
        {
          guint kind = g_test_rand_int_range (0, (int) tick + 1);

          g_string_append_printf (text, i % 3 > 0 ? "+ %x\n- %x\n" : "+ %x\n+ %x\n", kind, kind);
        }
      g_string_append_printf (text, "%sc %x\nR 5\n", tick % 7 == 1 ? "+ oops\n" : "", tick * 10);
    }
  g_string_append (text, "# strings: 5\n# ips: 3\n");
  g_assert_true (g_file_set_contents (path, text->str, (gssize) text->len, NULL));
}

static double
follow (const char *name, guint n_steps)
{
  return cg_test_follow (name, 0, n_steps);
}

static void
write_text (const char *name, const GString *text)
{
  g_autofree char *path = cg_test_scratch_path (name);

  g_assert_true (g_file_set_contents (path, text->str, (gssize) text->len, NULL));
}

/* The text is read once, in large steps and where it grows by a few bytes at a time. */
static void
assert_read_once (const GString *text)
{
  write_text ("text", text);
  g_free (cg_test_run ("zstd", "-qf", "text", NULL));
  g_assert_cmpfloat (follow ("text", 5), ==, 1);
  g_assert_cmpfloat (cg_test_follow ("text", text->len - 200, 40), ==, 1);
  follow ("text.zst", 3);
}

static void
test_only_what_is_new_is_read (void)
{
  write_recording ("long", 6000);
  g_free (cg_test_run ("sh", "-ec", "gzip -k long; zstd -q long", NULL));
  g_assert_cmpfloat (follow ("long", 7), ==, 1);
  g_assert_cmpfloat (follow ("long.gz", 7), ==, 1);
  g_assert_cmpfloat (follow ("long.zst", 7), ==, 1);
}

static void
test_file_may_end_anywhere (void)
{
  write_recording ("short", 3);
  g_assert_cmpfloat (follow ("short", 1000), <, 20);
}

static void
test_folded_stacks (void)
{
  for (guint is_differential = FALSE; is_differential <= TRUE; is_differential++)
    {
      g_autoptr (GString) text = g_string_new (NULL);

      /* Only its last lines show that the plain file is not differential. */
      for (guint i = 0; i < 12000; i++)
        g_string_append_printf (text, "main;f%u;worker %u 12%u\n%s", i / 3, i % 7, i,
                                i % 900 == 99 ? "oops\n" : "");
      g_string_append (text, is_differential ? "main;last 1 2" : "main;last 25\nmain;end 125");
      assert_read_once (text);
    }
}

static void
test_perf_script (void)
{
  g_autoptr (GString) text = g_string_new ("# cmdline : perf record ./app\n#\n");

  /* The module of "stray" is told by the address of its neighbour, which comes late. */
  for (guint i = 0; i < 2000; i++)
    g_string_append_printf (text,
                            "app 7/%u 1.%06u: 100 cpu_core/cycles/: \n\t%x f%u+0x4 "
                            "(/app)\n\t9f0004 stray+0x4 (inlined)\n\t1008 main+0x8 (/app)\n\n",
                            7 + i % 3, i, i == 700 ? 0x9f0104 : 0x2004 + i / 2 * 16, i / 2);
  assert_read_once (text);
}

static void
test_trace_events (void)
{
  for (guint is_bare = FALSE; is_bare <= TRUE; is_bare++)
    {
      g_autoptr (GString) text = g_string_new (is_bare ? "[" : "{'traceEvents':[");

      g_string_append (text, "{'ph':'B','ts':0,'name':'main','pid':1},\n{'ph':'P','name':'Profile',"
                             "'id':1,'ts':0,'args':{'data':{'startTime':0}}},\n");
      for (guint i = 1; i < 1000; i++)
        g_string_append_printf (
            text,
            "{'ph':'X','ts':%u0,'dur':5,'name':'f%u','pid':1,'args':{'detail':'d%u'}},\n"
            "{'ph':'P','name':'ProfileChunk','id':1,'ts':%u0,'args':{'data':{'cpuProfile':{'nodes':"
            "[{'id':%u,'callFrame':{'functionName':'js%u'}}],'samples':[%u]},'timeDeltas':[10]}}},"
            "\n",
            i, i % 50, i, i, i, i % 9, i);
      g_string_append (text, "{'ph':'E','ts':9999,'pid':1},{'ph':'M','name':'process_name','pid':1,"
                             "'args':{'name':'app'}}");
      g_string_append (text, is_bare ? "]" : "],'beginningOfTime':1}");
      g_strdelimit (text->str, "'", '"');
      assert_read_once (text);
    }
}

static void
test_perfetto (void)
{
  g_autoptr (GString) notation =
      g_string_new ("1{10:1 13:1" STACKS "} 1{10:1 8:1 11{9:1 23'main'}}");
  g_autoptr (GString) bytes = NULL;

  for (guint i = 0; i < 30; i++)
    g_string_append_printf (
        notation,
        "1{10:1 8:%u0 11{9:1 23'f%u'}} 1{10:1 8:%u5 11{9:2}} 1{10:1 8:%u1 66{2:7 3:8 4:%u}}"
        "1{10:1 37{7:%u 6:%u 5{1:7 9:%u0 2{1:%u 2:%u00 5:4}}}}",
        i + 1, i % 4, i + 1, i + 1, i % 3 + 1, i, i % 2 == 0, i + 1, i % 3 + 1, i + 1);
  g_string_append (notation, "1{2{1{1:7 3'app'}}}");
  bytes = cg_test_wire_encode (notation->str);
  write_text ("trace", bytes);
  g_assert_cmpfloat (cg_test_follow ("trace", 300, 400), ==, 1);
}

static void
test_raw_heaptrack (void)
{
  g_free (cg_test_run ("sh", "-ec",
                       "cc -g -o chores \"$CG_TEST_SOURCES/export/programs/chores.c\"; heaptrack "
                       "--raw -o heap ./chores 200 >/dev/null; zstd -qd heap.raw.zst",
                       NULL));
  g_assert_cmpfloat (follow ("heap.raw", 5), ==, 1);
}

/* Until perf has finished, the header gives no size for the records, and nothing follows them. */
static void
test_unfinished_perf_data (gconstpointer options)
{
  g_autofree char *script = g_strdup_printf (
      "cc -g -o spin \"$CG_TEST_SOURCES/formats/perf-data/programs/spin.c\"; "
      "perf record -q -N -m 1024 --per-thread -T -e cpu-clock/period=1000000/u --user-callchains "
      "-o whole.data %s ./spin >&2 && echo recorded || true",
      (const char *) options);
  g_autofree char *verdict = cg_test_run ("sh", "-ec", script, NULL);
  g_autofree char *path = cg_test_scratch_path ("whole.data");
  g_autoptr (CgBookmark) bookmark = cg_bookmark_new ();
  g_autofree char *unfinished = cg_test_scratch_path ("unfinished.data");
  g_autofree guint64 *words = NULL;
  guint64 records_size, records_end;
  FILE *file;
  gsize size;

  if (verdict[0] == '\0')
    {
      g_test_skip ("perf is not installed, or the kernel does not let it record");
      return;
    }
  g_assert_true (g_file_get_contents (path, (char **) &words, &size, NULL));
  records_size = words[6];
  records_end = words[5] + records_size;
  words[6] = 0;
  g_assert_true (g_file_set_contents (unfinished, (char *) words, (gssize) records_end, NULL));
  cg_test_is_order_free = TRUE;
  /* With one buffer for the program's only thread, no record is late. The first step may
   * have no sample yet, and so no pause. Reading the whole file each time would give 9. */
  g_assert_cmpfloat (cg_test_follow ("unfinished.data", records_end / 2, 12), <, 2.5);

  cg_test_load_both_ways (unfinished, bookmark);
  words[6] = records_size;
  file = fopen (unfinished, "r+b");
  g_assert_cmpuint (fwrite (words, 1, size, file), ==, size);
  g_assert_cmpint (fclose (file), ==, 0);
  cg_test_is_order_free = FALSE;
  g_assert_cmpuint (cg_test_load_both_ways (unfinished, bookmark), >=, records_end);
}

/* Appends the records so far, and returns whether the whole file had to be read again. */
static gboolean
starts_over (CgTestPerf *perf, const char *path, CgBookmark *bookmark)
{
  gsize size = perf->bytes->len;

  cg_test_append (path, (const char *) perf->bytes->data, size);
  g_byte_array_set_size (perf->bytes, 0);
  return cg_test_load_both_ways (path, bookmark) > size;
}

static void
test_late_perf_records (void)
{
  g_auto (CgTestPerf) perf = cg_test_perf_begin_usual ();
  g_autoptr (CgBookmark) bookmark = cg_bookmark_new ();
  g_autofree char *path = cg_test_scratch_path ("late.data");

  cg_test_is_order_free = TRUE;
  perf.time = 100;
  cg_test_perf_map (&perf, 0x1000, 0x1000, 0, "/one");
  perf.time = 200;
  cg_test_perf_chain (&perf, CG_WORDS (USER, 0x1010));
  g_assert_false (starts_over (&perf, path, bookmark));

  perf.time = 150;
  cg_test_perf_chain (&perf, CG_WORDS (USER, 0x1020));
  g_assert_false (starts_over (&perf, path, bookmark));

  /* This mapping came before a sample that has been counted, and the next sample before it. */
  perf.time = 180;
  cg_test_perf_map (&perf, 0x1000, 0x1000, 0, "/two");
  g_assert_true (starts_over (&perf, path, bookmark));
  perf.time = 170;
  cg_test_perf_chain (&perf, CG_WORDS (USER, 0x1030));
  g_assert_true (starts_over (&perf, path, bookmark));
  cg_test_is_order_free = FALSE;
}

static void
test_profile_outlives_its_bookmark (void)
{
  CgBookmark *bookmark = cg_bookmark_new ();
  g_autofree char *path = cg_test_scratch_path ("outliving");
  g_autoptr (CgProfile) profile = NULL;

  cg_test_append (path, HEAD "+ 0\n", strlen (HEAD "+ 0\n"));
  profile = cg_load_file (path, &(CgReadOptions){ .bookmark = bookmark }, NULL, NULL, NULL);
  cg_bookmark_unref (bookmark);
  g_assert_cmpstr (profile->metrics.data[profile->default_metric].name, ==, "peak");
}

static void
test_replaced_file_is_read_anew (void)
{
  g_autoptr (CgBookmark) bookmark = cg_bookmark_new ();
  g_autofree char *path = cg_test_scratch_path ("replaced");

  cg_test_append (path, HEAD "+ 0\n", strlen (HEAD "+ 0\n"));
  cg_test_load_both_ways (path, bookmark);
  g_free (cg_test_run ("truncate", "-s", "-2", "replaced", NULL));
  cg_test_append (path, "1\n+ 1\n", 6);
  g_assert_cmpuint (cg_test_load_both_ways (path, bookmark), ==, strlen (HEAD "+ 1\n+ 1\n"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/growing/only-what-is-new-is-read", test_only_what_is_new_is_read);
  g_test_add_func ("/growing/file-may-end-anywhere", test_file_may_end_anywhere);
  g_test_add_func ("/growing/replaced-file-is-read-anew", test_replaced_file_is_read_anew);
  g_test_add_func ("/growing/folded-stacks", test_folded_stacks);
  g_test_add_func ("/growing/perf-script", test_perf_script);
  g_test_add_func ("/growing/trace-events", test_trace_events);
  g_test_add_func ("/growing/perfetto", test_perfetto);
  g_test_add_func ("/growing/raw-heaptrack", test_raw_heaptrack);
  g_test_add_func ("/growing/late-perf-records", test_late_perf_records);
  g_test_add_func ("/growing/profile-outlives-its-bookmark", test_profile_outlives_its_bookmark);
  g_test_add_data_func ("/growing/unfinished-perf-data", "--call-graph dwarf",
                        test_unfinished_perf_data);
  g_test_add_data_func ("/growing/unfinished-compressed-perf-data", "--call-graph dwarf -z -m 16",
                        test_unfinished_perf_data);
  return g_test_run ();
}
