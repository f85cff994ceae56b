/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cg-test-ctf.h"

#define PACKET_MAGIC 0xc1fc1fc1
#define PACKET_HEADER_SIZE (32 + 5 * 8)

static const struct
{
  const char *kind;
  const char *name;
  const char *fields;
  const char *types; /* of the script's fields: a number, a string or a byte */
} events[] = {
  { "entry", "cyg_profile:func_entry", "u64 _addr;", "n" },
  { "exit", "cyg_profile:func_exit", "u64 _addr;", "n" },
  { "fast-entry", "cyg_profile_fast:func_entry", "u64 _addr;", "n" },
  { "fast-exit", "cyg_profile_fast:func_exit", "", "" },
  { "dump", "statedump:start", "", "" },
  { "info", "statedump:bin_info", "u64 _baddr; u64 _memsz; string _path; u8 _is_pic;", "nnsb" },
  { "load", "lib:load", "u64 _baddr; u64 _memsz; string _path;", "nns" },
  { "id", "lib:build_id", "u64 _baddr; u8 _build_id[4];", "nbbbb" },
  { "unload", "lib:unload", "u64 _baddr;", "n" },
  { "other", "tracef:event", "", "" },
};

static void
write_file (const char *folder, const char *name, const GString *bytes)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  g_assert_true (g_file_set_contents_full (path, bytes->str, bytes->len, G_FILE_SET_CONTENTS_NONE,
                                           0600, NULL));
}

static void
write_metadata (const char *folder, gboolean has_context)
{
  g_autoptr (GString) text = g_string_new (
      "/* CTF 1.8 */\n"
      "typealias integer { size = 8; align = 8; } := u8;\n"
      "typealias integer { size = 32; align = 8; } := u32;\n"
      "typealias integer { size = 64; align = 8; } := u64;\n"
      "typealias integer { size = 64; align = 8; signed = 1; } := i64;\n"
      "trace { major = 1; minor = 8; byte_order = le; \n"
      "  packet.header := struct { u32 magic; u32 a; u64 b; u64 c; u64 d; }; };\n"
      "clock { name = monotonic; freq = 1000000000; absolute = true; };\n"
      "typealias integer { size = 64; align = 8; map = clock.monotonic.value; } := time;\n"
      "stream {\n"
      "  packet.context := struct { time timestamp_begin; time timestamp_end;\n"
      "    u64 content_size; u64 packet_size; u64 events_discarded; };\n"
      "  event.header := struct { u8 id; time timestamp; };\n");

  if (has_context)
    g_string_append (text,
                     "  event.context := struct { i64 _vpid; i64 _vtid; string _procname; };\n");
  g_string_append (text, "};\n");
  for (guint i = 0; i < G_N_ELEMENTS (events); i++)
    g_string_append_printf (
        text, "event { name = \"lttng_ust_%s\"; id = %u; fields := struct { %s }; };\n",
        events[i].name, i, events[i].fields);
  write_file (folder, "metadata", text);
}

static void
append_number (GString *bytes, guint64 number, gsize size)
{
  number = GUINT64_TO_LE (number);
  g_string_append_len (bytes, (const char *) &number, size);
}

static void
append_fields (GString *bytes, const char *types, char **words)
{
  g_assert_cmpuint (g_strv_length (words), ==, strlen (types));
  for (guint i = 0; types[i] != '\0'; i++)
    if (types[i] == 's')
      g_string_append_len (bytes, words[i], strlen (words[i]) + 1);
    else
      append_number (bytes, g_ascii_strtoull (words[i], NULL, 0), types[i] == 'n' ? 8 : 1);
}

/* Each event gets a packet of its own. */
static void
append_packet (GString *stream, char **words, const GString *context, guint n_lost)
{
  guint64 time = g_ascii_strtoull (words[0], NULL, 0);
  g_autoptr (GString) event = g_string_new (NULL);

  for (guint id = 0; id < G_N_ELEMENTS (events); id++)
    if (g_str_equal (words[1], events[id].kind))
      {
        append_number (event, id, 1);
        append_number (event, time, 8);
        g_string_append_len (event, context->str, context->len);
        append_fields (event, events[id].types, words + 2);
      }
  g_assert_cmpuint (event->len, >, 0);

  /* As long as LTTng's header, whose other fields play no part. */
  append_number (stream, PACKET_MAGIC, 4);
  for (guint i = 0; i < 7; i++)
    append_number (stream, 0, 4);
  append_number (stream, time, 8);
  append_number (stream, time, 8);
  append_number (stream, 8 * (PACKET_HEADER_SIZE + event->len), 8);
  append_number (stream, 8 * (PACKET_HEADER_SIZE + event->len), 8);
  append_number (stream, n_lost, 8);
  g_string_append_len (stream, event->str, event->len);
}

char *
cg_test_write_ctf (const char *name, const char *script)
{
  g_auto (GStrv) lines = g_strsplit (script, ", ", -1);
  g_autoptr (GString) context = g_string_new (NULL);
  g_autoptr (GString) stream = g_string_new (NULL);
  char *folder = cg_test_scratch_path (name);
  char stream_name[] = "cpu0";
  guint n_lost = 0;

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  write_metadata (folder, g_str_has_prefix (script, "thread"));
  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) words = g_strsplit (*line, " ", -1);

      if (g_str_equal (words[0], "thread"))
        append_fields (g_string_truncate (context, 0), "nns", words + 1);
      else if (g_str_equal (words[0], "lost"))
        n_lost++;
      else if (g_str_equal (words[0], "cpu"))
        {
          write_file (folder, stream_name, stream);
          g_string_truncate (stream, 0);
          stream_name[3]++;
        }
      else
        append_packet (stream, words, context, n_lost);
    }
  write_file (folder, stream_name, stream);
  return folder;
}
