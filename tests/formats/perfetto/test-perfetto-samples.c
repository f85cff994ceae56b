/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stack samples, and with them what all kinds share: framing, sequences and the names of frames. */

#include "formats/perfetto/cg-test-perfetto.h"

#include <zlib.h>
#include <zstd.h>

#define START "1{10:1 13:1" STACKS "}"
#define SAMPLE(callstack) "1{10:1 13:2 66{2:7 3:8 4:" #callstack "}}"

static void
assert_samples (const char *trace, const char *stacks, const char *warnings)
{
  cg_test_perfetto_assert (trace, "samples", stacks, warnings);
}

#define ALL_FORMS                                                                                  \
  START "1{10:1 8:5000 66{2:7 3:8 4:1}} 1{10:1 8:5001 66{2:7 3:8}}"                                \
        "1{10:1 44{1:7 2:9 5'io' 6:6}} 1{10:1 54{1[2 3] 1:2 2:1 2[2 -1]}}"                         \
        "1{10:1 8:5500 135{1{2:7 3:8} 6:1}} 1{10:1 8:5600 135{1{2:7 3:8} 5{1{1'a' 2'a.py' 3:4} "   \
        "1{1'b'}}}} 1{135{}}"                                                                      \
        "1{2{1{1:7 3'app'} 2{1:8 2'ui' 3:7}}}"

static void
test_all_forms_count (void)
{
  assert_samples (ALL_FORMS, "a;b 1\nmain 2\nmain;work 2\nmain;work;leaf 1\n", "");
  cg_test_perfetto_assert_times (ALL_FORMS, "samples", "0:1 2000:1 4000:1 3000:1 500:1 600:1");
  cg_test_perfetto_assert_tracks (ALL_FORMS, "7/8/ app/ui\n7/9/ app/io\n");
}

static void
test_losses_are_warned_of (void)
{
  assert_samples (START SAMPLE (1) "1{66{17:3}}", "main 1\n", "*kernel lost 3 samples");
  assert_samples (START SAMPLE (1) "1{66{18:3}}", "main 1\n", "*could not take*");
  assert_samples (START SAMPLE (1) "1{66{18:4 17:0 19{1:0}}} 1{35{1{2:9 18:0}}}", "main 1\n", "");
  cg_test_perfetto_assert_gaps (START SAMPLE (1) "1{66{17:3}} 1{66{17:4}} 1{66{18:1}}",
                                "lost:7 lost:1");
  cg_test_perfetto_assert_gaps (START SAMPLE (1) "1{66{19{1:1}}}", "lost");
  cg_test_perfetto_assert_gaps (START SAMPLE (1) "1{35{1{} 1{18:2}}} 1{35{1{18:5}}}", "lost");
  cg_test_perfetto_assert_gaps (START SAMPLE (1) "1{35{1{3:2}}}", "lost");
  cg_test_perfetto_assert_gaps (START SAMPLE (1) "1{35{1{19:1}}}", "lost");
}

static void
test_unknown_ids_drop_the_sample (void)
{
  assert_samples (
      START "1{10:1 12{7{1:4} 7{1:5 2[1 9]} 7{1:6 2:6} 6{1:6 2:9} 7{1:7 2:7} 6{1:7 3:9} 7{1:8 2:8} "
            "6{1:8 3:8} 19{1:8 7:9}}}" SAMPLE (4) SAMPLE (5) SAMPLE (6) SAMPLE (7) SAMPLE (8)
                SAMPLE (9) "1{135{5{}}}"
                           "1{10:1 12{6{1:9 2:3}}}" SAMPLE (5),
      "main;leaf 1\n",
      "input: byte *callstack is unknown or empty, so it was left out (and 6 more times)");
}

static void
test_sequences_have_their_own_ids (void)
{
  assert_samples (START "1{10:2 41:1 12{7{1:1 2:3}" FRAMES
                        "}}" SAMPLE (1) "1{10:2 13:2 66{4:1}}"
                                        "1{66{4:1} 12{7{1:1 2:2}" FRAMES "} 13:3 10:1}" SAMPLE (2),
                  "leaf 1\nmain 1\nwork 1\n", "*callstack is unknown*left out");
}

static void
test_later_definition_wins (void)
{
  assert_samples (START SAMPLE (1) "1{10:1 12{7{1:1 2:3} 7{1:-1 2:2}}}" SAMPLE (1)
                      SAMPLE (-1) "1{10:1 12{7{1:-1 2[3 3]}}}" SAMPLE (-1),
                  "leaf 1\nleaf;leaf 1\nmain 1\nwork 1\n", "");
}

static void
test_lost_state_skips_packets (void)
{
  assert_samples ("1{10:1 13:1 42:1" STACKS "}" SAMPLE (1), "main 1\n", "");
  assert_samples (SAMPLE (1) START SAMPLE (2) "1{10:1 42:1}" SAMPLE (1) "1{10:1 66{4:3}}",
                  "main;work 1\nmain;work;leaf 1\n", "input: byte 0: *were lost*(and 1 more time)");
  cg_test_wire_assert_refused (SAMPLE (1), "*no profile data*were lost*");
}

static void
assert_symbols (const char *trace, const char *expected)
{
  g_autoptr (CgProfile) profile = cg_test_wire_load (trace);

  cg_test_assert_symbols (profile, expected);
}

static void
test_frames_are_named (void)
{
  assert_symbols (
      START "1{10:1 12{5{1:4 2'_Z4betav'} 18{1:1 2'b.cc'} 17{1:3 2'/bin/x'} 19{1:2 7:3} 19{1:3}"
            "6{1:4 2:4 3:2 5:1 6:12} 6{1:5 3:1 4:0x1a2b} 6{1:6 4:0xff} 6{1:7 3:3 4:1} 6{1:8 2:1 "
            "3:2} 7{1:4 2[4 5 6 7 8]}}}" SAMPLE (4),
      "0x1 - -:0\n"
      "0xff - -:0\n"
      "a.so+0x1a2b /lib/a.so -:0\n"
      "beta() /bin/x b.cc:12\n"
      "main /bin/x -:0\n");
}

#define LATE_SYMBOLS                                                                               \
  "1{61{1'/lib/a.so' 2'id' 3{1:0x10 2{1'stale'}} 3{1:0x30 2{1'early'}}}}" START                    \
      SAMPLE (3) "1{10:1 12{19{1:2 2:1 7[1 2]} 6{1:4 2:3 3:2 4:0x20} 7{1:4 2:4}}}" SAMPLE (        \
          4) "1{61{1'/lib/a.so' 2'id' 3{1:0x10 2{1'start' 2's.c' 3:1}} 3{1:0x10} 3{1:0x20 "        \
             "2{1'inner' 2'i.h' 3:2} 2{2'w.c' 3:3}}}}"                                             \
             "1{61{1'/lib/a.so' 2'other' 3{1:0x30 2{1'wrong'}}}} 1{61{1'/lib/b.so' 2'id' "         \
             "3{1:0x30 2{1'wrong'}}}}"

static void
test_late_symbols_reach_every_frame (void)
{
  assert_samples (LATE_SYMBOLS, "leaf;inner 1\nstart;work;inner;early 1\n", "");
  assert_symbols (LATE_SYMBOLS, "early /lib/a.so -:0\n"
                                "inner /lib/a.so i.h:2 inlined\n"
                                "leaf /lib/a.so w.c:3\n"
                                "start /lib/a.so s.c:1\n"
                                "work /lib/a.so w.c:3\n");
}

#define OBFUSCATED                                                                                 \
  "1{10:1 13:1 12{5{1:1 2'p.a.x'} 5{1:2 2'p.a.y'} 17{1:1 2'/app/one-1/base.apk'} 17{1:2 "          \
  "2'/memfd:jit'} 17{1:3 2'/app/three-1'}"                                                         \
  "19{1:1 7:1} 19{1:2 7:2} 19{1:3 7:3} 6{1:1 2:1 3:1} 6{1:2 2:2 3:1} 6{1:3 2:1 3:2} 6{1:4 2:1 "    \
  "3:3} 7{1:1 2[1 2 3 4]}}}" SAMPLE (                                                              \
      1) "1{64{1'one' 3{1'p.a' 2'Tree' 4{1'x' 2'grow'} 4{1'y' 2'Leaf.fall'} 4{1'x' 2'grow'}}}} "   \
         "1{64{1'two' 3{1'p.a' 2'Bush' 4{1'x' 2'trim'}}}}"

static void
test_names_are_deobfuscated_by_package (void)
{
  assert_samples (OBFUSCATED, "Tree.grow;Leaf.fall;Bush.trim | Tree.grow;p.a.x 1\n", "");
}

/* Replaces @packets by one packet that holds them, less the last @n_lost compressed bytes. */
static void
compress_packets (GString *packets, gboolean is_zstd, gsize n_lost)
{
  uLongf size = packets->len + 1024;
  g_autofree char *packed = g_malloc (size);
  gsize mark;

  if (is_zstd)
    size = ZSTD_compress (packed, size, packets->str, packets->len, 1);
  else
    g_assert_cmpint (compress ((Bytef *) packed, &size, (Bytef *) packets->str, packets->len), ==,
                     Z_OK);
  mark = cg_wire_begin (g_string_truncate (packets, 0), 1);
  cg_wire_put_bytes (packets, is_zstd ? 133 : 50, packed, size - n_lost);
  cg_wire_end (packets, mark);
}

static void
test_compressed_packets_take_their_place (void)
{
  g_autoptr (GString) sample = cg_test_wire_encode (SAMPLE (2));

  for (guint form = 0; form < 4; form++)
    {
      g_autoptr (GString) trace = cg_test_wire_encode (START);
      g_autoptr (CgProfile) profile = NULL;

      for (guint i = 0; i < 50000; i++)
        g_string_append_len (trace, sample->str, sample->len);
      compress_packets (trace, form % 2, 0);
      if (form >= 2)
        compress_packets (trace, TRUE, 0);
      g_string_append_len (trace, sample->str, sample->len);
      g_string_append_len (trace, trace->str, trace->len);

      profile = cg_test_load (trace->str, trace->len);
      cg_test_assert_stacks (profile, "samples", "main;work 100002\n");
      cg_test_assert_warnings (profile, "");
    }
}

static void
test_damaged_compressed_packet_is_refused (void)
{
  for (gboolean is_zstd = FALSE; is_zstd <= TRUE; is_zstd++)
    {
      g_autoptr (GString) cut = cg_test_wire_encode (START SAMPLE (1));
      g_autoptr (GString) deep = cg_test_wire_encode (START SAMPLE (1));

      compress_packets (cut, is_zstd, 2);
      cg_test_assert_refused (cut->str, cut->len, "input: byte 0: this packet is damaged");
      compress_packets (deep, is_zstd, 0);
      cg_test_assert_survives_damage (deep->str, deep->len);
      for (guint i = 0; i < 4; i++)
        compress_packets (deep, is_zstd, 0);
      cg_test_assert_refused (deep->str, deep->len, "input: byte 0: *the limit of 4 levels");
    }
}

static void
test_framing_is_checked (void)
{
  assert_samples (START "<0a 87 80 80 00> 10:1 66{4:1} 9'unknown'", "main 1\n", "");
  assert_samples (START SAMPLE (1) "<0a 07> 10:1", "main 1\n", "*cut off*");
  cg_test_wire_assert_refused ("1{10:1} <0a 07> 10:1", "*cut off, and has no profile data*");
  cg_test_wire_assert_refused ("1{10:1} 1{66{<0f>}}", "input: byte 4: this packet is damaged");
  cg_test_wire_assert_refused ("1{10:1} <0f>", "input: byte 4: this packet is damaged");
}

static void
test_text_is_no_trace (void)
{
  /* One packet of ten bytes, which hold five fields. */
  cg_test_assert_refused ("\n\nhahahahaha", -1, "*not a profile*");
}

static void
test_survives_damage (void)
{
  cg_test_wire_assert_survives_damage (ALL_FORMS);
  cg_test_wire_assert_survives_damage (LATE_SYMBOLS);
  cg_test_wire_assert_survives_damage (OBFUSCATED);
}

static void
test_too_ambiguous_name_stays_obfuscated (void)
{
  g_autoptr (GString) trace = g_string_new (
      "1{10:1 12{5{1:1 2'a.b'} 17{1:1 2'p-1'} 19{1:1 7:1} 6{1:1 2:1 3:1} 7{1:1 2:1}} 66{4:1}}");

  for (guint i = 0; i < 1024; i++)
    g_string_append (trace, "1{64{1'p' 3{1'a' 2'Tree' 4{1'b' 2'grow'}}}}");
  assert_samples (trace->str, "Tree.grow 1\n", "");
  g_string_append (trace, "1{64{1'p' 3{1'a' 2'Tree' 4{1'b' 2'fall'}}}}");
  assert_samples (trace->str, "a.b 1\n", "*more than 1024 methods stay obfuscated");
}

static void
test_tasks_may_be_interned (void)
{
#define TASKS START "1{10:1 12{48{1:5 2:7 3:9}} 135{2:5 6:1}} 1{10:1 135{2:6 6:2}}"
  assert_samples (TASKS, "main 1\nmain;work 1\n", "*thread is not defined*");
  cg_test_perfetto_assert_tracks (TASKS, "7/9/ /\n// /\n");
  cg_test_perfetto_assert_gaps (TASKS, "");
}

static void
test_track_events_with_stacks_count (void)
{
#define EVENTS                                                                                     \
  START "1{10:1 8:1 11{9:1 11:4 23'a' 56:2}} 1{10:1 8:2 11{9:3 11:4 55{1{1'x'} 1{1'y'}}}}"         \
        "1{10:1 8:5 11{9:2 11:4 56:3}} 1{60{1:4 4{1:7 2:8 5'ui'}}}"
  assert_samples (EVENTS, "main;work 1\nx;y 1\n", "");
  cg_test_perfetto_assert (EVENTS, "duration", "a 4\n", "");
  cg_test_perfetto_assert_tracks (EVENTS, "7/8/ /ui\n");
}

#define SAMPLER(sequence, event, callstack)                                                        \
  "1{10:" #sequence " 13:1 59{12{1{" event "}}} 66{4:" #callstack "}" STACKS "}"

static void
assert_metrics (const char *trace, const char *names, const char *first)
{
  g_autoptr (CgProfile) profile = cg_test_wire_load (trace);
  g_autofree char *list = cg_profile_list_metrics (profile);

  g_assert_cmpstr (list, ==, names);
  g_assert_cmpstr (profile->metrics.data[profile->default_metric].name, ==, first);
}

static void
test_each_event_gets_a_metric (void)
{
#define SAMPLERS SAMPLER (1, "3{1'irq/entry'}", 1) SAMPLER (2, "4:10", 2) SAMPLER (3, "4:10", 3)
  assert_metrics (SAMPLERS, "samples, samples:irq/entry, samples:cycles", "samples:cycles");
  assert_samples (SAMPLERS, "main 1\nmain;work 1\nmain;work;leaf 1\n", "");
  cg_test_perfetto_assert (SAMPLERS, "samples:cycles", "main;work 1\nmain;work;leaf 1\n", "");
  assert_metrics (SAMPLER (1, "4:1 10'ticks'", 1) SAMPLER (2, "4:77", 1),
                  "samples, samples:ticks, samples:counter-77", "samples:ticks");
  assert_metrics (SAMPLER (1, "4:1", 1) "1{10:2 59{12{1{4:2}}}}", "samples", "samples");
  cg_test_wire_assert_survives_damage (SAMPLERS);
}

/* Archives two traces with the real tar. */
static GBytes *
make_bundle (const char *format, const char *trace, const char *symbols)
{
  const char *const members[][2] = { { "trace.perfetto", trace }, { "symbols.pb", symbols } };
  g_autofree char *archive = cg_test_scratch_path ("bundle.tar");
  char *data;
  gsize size;

  for (guint i = 0; i < G_N_ELEMENTS (members); i++)
    {
      g_autofree char *path = cg_test_scratch_path (members[i][0]);
      g_autoptr (GString) bytes = cg_test_wire_encode (members[i][1]);

      g_assert_true (g_file_set_contents (path, bytes->str, bytes->len, NULL));
    }
  g_free (cg_test_run ("tar", format, "-b1", "-cf", archive, members[0][0], members[1][0], NULL));
  g_assert_true (g_file_get_contents (archive, &data, &size, NULL));
  return g_bytes_new_take (data, size);
}

static void
assert_bundle (GBytes *bundle, gsize size, const char *stacks, const char *gaps)
{
  g_autoptr (CgProfile) profile = cg_test_load (g_bytes_get_data (bundle, NULL), size);

  cg_test_assert_stacks (profile, "samples", stacks);
  cg_test_assert_gaps (profile, gaps);
}

static void
test_bundle_is_its_members (void)
{
#define SYMBOLS "1{61{1'/lib/a.so' 2'id' 3{1:0x10 2{1'start'}}}}"
  g_autoptr (GBytes) plain = make_bundle ("--format=ustar", START SAMPLE (1), SYMBOLS);
  g_autoptr (GBytes) extended = make_bundle ("--format=pax", START SAMPLE (1), SYMBOLS);
  g_autoptr (GBytes) cut_trace =
      make_bundle ("--format=gnu", START SAMPLE (1) "<0a 07> 10:1", SYMBOLS);
  g_autoptr (GBytes) mixed = make_bundle ("--format=gnu", START SAMPLE (1), "2'other'");

  assert_bundle (plain, g_bytes_get_size (plain), "start 1\n", "");
  assert_bundle (extended, g_bytes_get_size (extended), "start 1\n", "");
  assert_bundle (cut_trace, g_bytes_get_size (cut_trace), "start 1\n", "cut");
  assert_bundle (mixed, g_bytes_get_size (mixed), "main 1\n", "lost");
  for (gsize size = 1000; size < 1540; size++)
    assert_bundle (plain, size, "main 1\n", "cut");
  cg_test_assert_survives_damage (g_bytes_get_data (plain, NULL), g_bytes_get_size (plain));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perfetto/samples/all-forms-count", test_all_forms_count);
  g_test_add_func ("/perfetto/samples/losses-are-warned-of", test_losses_are_warned_of);
  g_test_add_func ("/perfetto/samples/unknown-ids-drop-the-sample",
                   test_unknown_ids_drop_the_sample);
  g_test_add_func ("/perfetto/samples/sequences-have-their-own-ids",
                   test_sequences_have_their_own_ids);
  g_test_add_func ("/perfetto/samples/lost-state-skips-packets", test_lost_state_skips_packets);
  g_test_add_func ("/perfetto/samples/frames-are-named", test_frames_are_named);
  g_test_add_func ("/perfetto/samples/late-symbols-reach-every-frame",
                   test_late_symbols_reach_every_frame);
  g_test_add_func ("/perfetto/samples/names-are-deobfuscated-by-package",
                   test_names_are_deobfuscated_by_package);
  g_test_add_func ("/perfetto/samples/compressed-packets-take-their-place",
                   test_compressed_packets_take_their_place);
  g_test_add_func ("/perfetto/samples/damaged-compressed-packet-is-refused",
                   test_damaged_compressed_packet_is_refused);
  g_test_add_func ("/perfetto/samples/framing-is-checked", test_framing_is_checked);
  g_test_add_func ("/perfetto/samples/text-is-no-trace", test_text_is_no_trace);
  g_test_add_func ("/perfetto/samples/survives-damage", test_survives_damage);
  g_test_add_func ("/perfetto/samples/later-definition-wins", test_later_definition_wins);
  g_test_add_func ("/perfetto/samples/too-ambiguous-name-stays-obfuscated",
                   test_too_ambiguous_name_stays_obfuscated);
  g_test_add_func ("/perfetto/samples/tasks-may-be-interned", test_tasks_may_be_interned);
  g_test_add_func ("/perfetto/samples/track-events-with-stacks-count",
                   test_track_events_with_stacks_count);
  g_test_add_func ("/perfetto/samples/each-event-gets-a-metric", test_each_event_gets_a_metric);
  g_test_add_func ("/perfetto/samples/bundle-is-its-members", test_bundle_is_its_members);
  return g_test_run ();
}
