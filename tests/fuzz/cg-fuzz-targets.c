/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/cg-suppressions.h"
#include "base/io/cg-read-ahead.h"
#include "base/json/cg-json.h"
#include "base/protobuf/cg-wire.h"
#include "formats/cg-format-table.h"
#include "formats/cg-load.h"
#include "formats/common/cg-format.h"
#include "fuzz/cg-fuzz.h"
#include "model/saved/cg-saved.h"
#include "support/cg-test.h"
#include "symbols/names/cg-demangle.h"
#include "symbols/names/cg-short-name.h"

#include <zlib.h>

#define MAX_UNPACKED_SIZE (2 << 20)

static CgInput *
open_input (CgText bytes)
{
  g_autoptr (GInputStream) stream =
      g_memory_input_stream_new_from_data (bytes.data, bytes.length, NULL);

  return cg_input_new (stream, NULL, NULL);
}

static CgProfile *
load (CgText text)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (text.data, text.length);
  g_autoptr (GError) error = NULL;
  CgProfile *profile = cg_load_bytes ("input", bytes, &error);

  g_assert_true ((profile == NULL) != (error == NULL));
  g_assert_true (error == NULL || g_pattern_match_simple ("input: ?*", error->message));
  return profile;
}

/* Bytes that are taken for another format are left to its target. */
static void
fuzz_reader (const char *name, CgText bytes)
{
  const CgFormat *const *format = cg_formats;
  g_autoptr (CgProfile) profile = NULL;

  while (*format != NULL && (bytes.length == 0 || (*format)->sniff (bytes, TRUE) != CG_SNIFF_YES))
    format++;
  if (*format != NULL && g_str_equal ((*format)->name, name) && (profile = load (bytes)) != NULL)
    {
      cg_test_assert_round_trip (profile);
      cg_fuzz_explore (profile, cg_hash_bytes (bytes.data, bytes.length));
    }
}

/* The length and the checksum are mended, since nearly every change would stop at those. */
static void
fuzz_saved (const char *name, CgText bytes)
{
  guint8 *file = (guint8 *) bytes.data;
  gsize length = bytes.length - CG_SAVED_HEADER_SIZE - 4;

  if (bytes.length >= CG_SAVED_HEADER_SIZE + 4)
    {
      memcpy (file + CG_SAVED_HEADER_SIZE - 8, &(guint64){ GUINT64_TO_LE (length) }, 8);
      memcpy (file + bytes.length - 4,
              &(guint32){ GUINT32_TO_LE (crc32_z (0, file + CG_SAVED_HEADER_SIZE, length)) }, 4);
    }
  fuzz_reader (name, bytes);
}

static void
fuzz_input (const char *name, CgText bytes)
{
  g_autoptr (CgInput) input = open_input (bytes);
  g_autoptr (GError) error = NULL;
  CgText line;

  if (cg_input_need (input, MAX_UNPACKED_SIZE))
    return;
  g_assert_true ((cg_format_detect (input, &error) == NULL) == (error != NULL));
  while (cg_input_next_line (input, &line))
    g_assert_null (memchr (line.data, '\n', line.length));
}

static void
read_json_scalar (CgJson *json, CgJsonType type)
{
  gboolean truth;
  gint64 number;
  CgText text;

  if (type == CG_JSON_STRING)
    cg_json_read_string (json, &text);
  else if (type == CG_JSON_BOOLEAN)
    cg_json_read_boolean (json, &truth);
  else if (type == CG_JSON_NULL)
    cg_json_take_null (json);
  else if (cg_json_read_number (json, &text))
    cg_text_to_scaled (text, 3, &number, &truth);
}

/* To read every value and to skip them all must give the same verdict. */
static void
fuzz_json (const char *name, CgText bytes)
{
  g_auto (CgJson) json = cg_json_begin_head (bytes);
  g_auto (CgJson) skipper = cg_json_begin_head (bytes);
  g_auto (CgIds) open = { NULL };
  CgText key;

  do
    {
      CgJsonType type = cg_json_peek (&json);

      if (type == CG_JSON_OBJECT ? cg_json_enter_object (&json)
                                 : type == CG_JSON_ARRAY && cg_json_enter_array (&json))
        cg_vec_push (&open, type);
      else
        read_json_scalar (&json, type);
      while (open.len > 0
             && !(cg_vec_last (&open) == CG_JSON_OBJECT ? cg_json_next_key (&json, &key)
                                                        : cg_json_next_item (&json)))
        open.len--;
    }
  while (open.len > 0);

  cg_json_skip (&skipper);
  g_assert_cmpint (cg_json_is_at_end (&json), ==, cg_json_is_at_end (&skipper));
}

/* Takes the bytes of every field for a message, and for packed numbers. */
static void
fuzz_protobuf (const char *name, CgText bytes)
{
  CG_VEC (CgText) messages = { NULL };
  CgWireNumbers numbers = { NULL };

  cg_vec_push (&messages, bytes);
  while (messages.len > 0)
    {
      CgText message = messages.data[--messages.len];
      gboolean is_damaged = FALSE;
      CgWire field = cg_wire_open (message, &is_damaged);
      CgWireRecord record;

      cg_wire_read_record (field, &record);
      g_assert_cmpint (cg_wire_is_message (message), ==, !is_damaged);
      g_assert_cmpuint (cg_wire_find_number (field, 1), ==, record.numbers[1]);
      for (; cg_wire_next (&field); numbers.len = 0)
        {
          g_assert_true (field.pos <= message.data + message.length);
          cg_wire_append_numbers (&field, &numbers);
          cg_vec_push (&messages, cg_wire_get_bytes (&field));
        }
    }
  cg_vec_clear (&messages);
  cg_vec_clear (&numbers);
}

static CgAggregate *
merge (const char *file, const CgQuery *query)
{
  g_autoptr (CgProfile) profile = load (cg_text_of (file));
  g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (profile, NULL, NULL, NULL, NULL);
  g_autoptr (GError) error = NULL;
  CgAggregate *aggregate = cg_aggregate_new (profile_set, query, NULL, &error);

  g_assert_true ((aggregate == NULL) != (error == NULL));
  return aggregate;
}

/* Each line is one definition. */
static void
fuzz_formulas (const char *name, CgText bytes)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = NULL;

  for (CgText line; cg_text_next_line (&bytes, &line);)
    g_ptr_array_add (query->formulas, g_utf8_make_valid (line.data, line.length));
  aggregate = merge ("events: Ir Dr Dw\nfn=main\n1 900000000000 20 3\n", query);
  for (guint i = 0; aggregate != NULL && i < aggregate->metrics.list.len; i++)
    cg_aggregate_get_total (aggregate, CG_NET, i);
}

static void
fuzz_suppressions (const char *name, CgText bytes)
{
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = NULL;
  gint64 bytes_in_all;

  cg_suppressions_parse (bytes, "input", query->suppressions, warnings);
  aggregate = merge (
      "v 10400 2\ns /lib/log.so\ns open_log\ns log.c\ni 1 1 2 3 4\nt 1 0\na 8 1\n+ 0\n", query);
  bytes_in_all =
      cg_aggregate_get_total (aggregate, CG_NET, cg_metrics_find (&aggregate->metrics, "leaked"));
  for (guint i = 0; i < aggregate->sides[0].stack_costs.suppressions->len; i++)
    bytes_in_all +=
        g_array_index (aggregate->sides[0].stack_costs.suppressions, CgSuppression, i).bytes;
  g_assert_cmpint (bytes_in_all, ==, 8);
}

static void
fuzz_names (const char *name, CgText bytes)
{
  g_autofree char *valid = g_utf8_make_valid (bytes.data, bytes.length);
  g_autofree char *demangled = cg_demangle (cg_text_of (valid));
  g_autofree char *whole = g_utf8_make_valid (demangled != NULL ? demangled : valid, -1);
  g_autofree char *stable = cg_stable_name (whole);

  g_assert_true (g_utf8_validate (stable, -1, NULL));
  for (guint depth = 0; depth < 3; depth++)
    {
      g_autofree char *shortened = cg_short_name (whole, (CgNameDetail){ depth, depth > 0 });

      g_assert_true (g_utf8_validate (shortened, -1, NULL));
      g_assert_true (g_str_has_suffix (shortened, cg_short_name_get_last (shortened)));
      cg_short_name_skip_scope (shortened);
    }
}

/* A trace is a folder. Its metadata, its stream and that stream's index follow each other in the
 * bytes, with a mark between them. */
static void
fuzz_ctf (const char *name, CgText bytes)
{
  static const char *const files[] = { "metadata", "cpu0", "index/cpu0.idx" };
  static const char mark[] = "<NEXT>";
  g_autofree char *folder = cg_test_scratch_path ("trace");
  g_autofree char *index = g_build_filename (folder, "index", NULL);
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (GError) error = NULL;
  const char *end = bytes.data + bytes.length;
  const char *start = bytes.data;

  g_mkdir_with_parents (index, 0700);
  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *path = g_build_filename (folder, files[i], NULL);
      const char *next = memmem (start, end - start, mark, strlen (mark));

      g_assert_true (g_file_set_contents_full (path, start, (next ?: end) - start, 0, 0600, NULL));
      start = next != NULL ? next + strlen (mark) : end;
    }
  profile = cg_load_file (folder, NULL, NULL, NULL, &error);
  g_assert_true ((profile == NULL) != (error == NULL));
  if (profile != NULL)
    cg_fuzz_explore (profile, cg_hash_bytes (bytes.data, bytes.length));
}

const CgFuzzTarget cg_fuzz_targets[] = {
  { "callgrind", fuzz_reader },
  { "callgrove", fuzz_saved },
  { "cpuprofile", fuzz_reader },
  { "dhat", fuzz_reader },
  { "firefox", fuzz_reader },
  { "folded", fuzz_reader },
  { "gperftools-cpu", fuzz_reader },
  { "gperftools-heap", fuzz_reader },
  { "heapprofile", fuzz_reader },
  { "heaptrack", fuzz_reader },
  { "jemalloc", fuzz_reader },
  { "jfr", fuzz_reader },
  { "massif", fuzz_reader },
  { "perf-data", fuzz_reader },
  { "perf-script", fuzz_reader },
  { "perfetto", fuzz_reader },
  { "pprof", fuzz_reader },
  { "pstats", fuzz_reader },
  { "speedscope", fuzz_reader },
  { "sysprof", fuzz_reader },
  { "trace-event", fuzz_reader },
  { "ctf", fuzz_ctf },
  { "elf", cg_fuzz_elf },
  { "unwinder", cg_fuzz_unwinder },
  { "formulas", fuzz_formulas },
  { "input", fuzz_input },
  { "json", fuzz_json },
  { "names", fuzz_names },
  { "protobuf", fuzz_protobuf },
  { "suppressions", fuzz_suppressions },
  { NULL },
};

void
cg_fuzz_run (const CgFuzzTarget *target, const void *data, gsize size)
{
  g_autofree char *copy = g_malloc0 (size + CG_CHUNK_PADDING);

  if (size > 0)
    memcpy (copy, data, size);
  target->run (target->name, (CgText){ copy, size });
}
