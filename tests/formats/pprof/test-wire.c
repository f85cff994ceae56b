/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/protobuf/cg-id-map.h"
#include "formats/pprof/cg-test-wire.h"

static CgWire
open_string (const GString *bytes, gboolean *is_damaged)
{
  return cg_wire_open ((CgText){ bytes->str, bytes->len }, is_damaged);
}

static void
test_writer_spells_the_standard_bytes (void)
{
  static const char expected[] = "\x08\x96\x01"
                                 "\x12\x02hi"
                                 "\x1a\x03\x08\x96\x01"
                                 "\x22\x03\x03\x8e\x02"
                                 "\x80\x01\xfe\xff\xff\xff\xff\xff\xff\xff\xff\x01";
  g_autoptr (GString) bytes = cg_test_wire_encode ("1:150 2'hi' 3{1:150} 4[3 270] 16:-2");

  g_assert_cmpmem (bytes->str, bytes->len, expected, sizeof expected - 1);
}

static void
test_long_message_reads_back (void)
{
  g_autoptr (GString) bytes = g_string_new (NULL);
  gsize outer = cg_wire_begin (bytes, 1), inner = cg_wire_begin (bytes, 2);
  CgWireNumbers numbers = { 0 };
  gboolean is_damaged = FALSE;
  CgWire field;

  for (guint i = 0; i < 10000; i++)
    cg_wire_put_varint (bytes, G_MAXUINT64 >> i % 64);
  cg_wire_end (bytes, inner);
  cg_wire_put_number (bytes, 2, 7);
  cg_wire_end (bytes, outer);

  field = open_string (bytes, &is_damaged);
  g_assert_true (cg_wire_next (&field));
  for (field = cg_wire_enter (&field); cg_wire_next (&field);)
    if (cg_wire_is_numbers (&field, 2))
      cg_wire_append_numbers (&field, &numbers);
  g_assert_false (is_damaged);
  g_assert (numbers.len == 10001);
  for (guint i = 0; i < 10000; i++)
    g_assert_cmpuint (numbers.data[i], ==, G_MAXUINT64 >> i % 64);
  g_assert_cmpuint (numbers.data[10000], ==, 7);
  cg_vec_clear (&numbers);
}

static void
test_record_holds_the_last_of_each_field (void)
{
  g_autoptr (GString) bytes = cg_test_wire_encode (
      "1:4 <09 1 2 3 4 5 6 7 8> <15 1 2 3 4> 2'a' 1:5 <12 82 80 80 00 68 69> 99:1 3'x'");
  gboolean is_damaged = FALSE;
  CgWireRecord record;

  cg_wire_read_record (open_string (bytes, &is_damaged), &record);
  g_assert_cmpuint (record.numbers[1], ==, 5);
  g_assert_true (cg_text_equal (record.bytes[2], "hi"));
  g_assert_cmpuint (record.numbers[3], ==, 0);
  g_assert_cmpuint (cg_wire_find_number (open_string (bytes, &is_damaged), 99), ==, 1);
  g_assert_true (cg_text_equal (cg_wire_find_bytes (open_string (bytes, &is_damaged), 2), "hi"));
  g_assert_null (cg_wire_find_bytes (open_string (bytes, &is_damaged), 1).data);
  g_assert_false (is_damaged);
}

static void
test_damage_is_flagged (void)
{
  static const char *const messages[] = {
    "<08>",
    "<08 80>",
    "<80>",
    "<00 00>",
    "<0b>",
    "<0c>",
    "<0e 00>",
    "<0f 00>",
    "<0a 02 00>",
    "<09 00>",
    "<0d 00>",
    "<0a ff ff ff ff ff ff ff ff ff 01>",
    "<08 80 80 80 80 80 80 80 80 80 80 00>",
  };

  for (guint i = 0; i < G_N_ELEMENTS (messages); i++)
    {
      g_autoptr (GString) bytes = cg_test_wire_encode (messages[i]);
      gboolean is_damaged = FALSE;
      CgWire field = open_string (bytes, &is_damaged);

      g_assert_false (cg_wire_next (&field));
      g_assert_true (is_damaged);
    }
}

static void
test_id_map_follows_the_number_of_ids (void)
{
  g_auto (CgIdMap) map = { 0 };

  cg_id_map_set (&map, G_MAXUINT64, 7);
  for (guint id = 1000; id > 0; id--)
    cg_id_map_set (&map, id, id * 2);
  cg_id_map_set (&map, 1000, 5);

  for (guint id = 1; id < 1000; id++)
    g_assert_cmpuint (cg_id_map_get (&map, id), ==, id * 2);
  g_assert_cmpuint (cg_id_map_get (&map, 1000), ==, 5);
  g_assert_cmpuint (cg_id_map_get (&map, G_MAXUINT64), ==, 7);
  g_assert_cmpuint (cg_id_map_get (&map, 0), ==, CG_NONE);
  g_assert_cmpuint (cg_id_map_get (&map, 1001), ==, CG_NONE);
  g_assert_cmpuint (map.low.len, <=, 2000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/wire/writer-spells-the-standard-bytes", test_writer_spells_the_standard_bytes);
  g_test_add_func ("/wire/long-message-reads-back", test_long_message_reads_back);
  g_test_add_func ("/wire/record-holds-the-last-of-each-field",
                   test_record_holds_the_last_of_each_field);
  g_test_add_func ("/wire/damage-is-flagged", test_damage_is_flagged);
  g_test_add_func ("/wire/id-map-follows-the-number-of-ids", test_id_map_follows_the_number_of_ids);
  return g_test_run ();
}
