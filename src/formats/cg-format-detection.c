/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/cg-format.h"

#include "base/json/cg-json.h"
#include "base/protobuf/cg-wire.h"
#include "formats/cg-format-table.h"

#define MAX_HEAD_SIZE (64 << 20)

static const struct
{
  const char *magic;
  const char *message;
} strangers[] = {
  { "\x7f"
    "ELF",
    N_ ("this is a program, not a profile; record it with a profiler and open what that writes") },
  { "\xfd"
    "7zXZ",
    N_ ("this is an xz file; unpack it first, with “unxz”") },
  { "BZh", N_ ("this is a bzip2 file; unpack it first, with “bunzip2”") },
  { "PK\x03\x04", N_ ("this is a zip archive; unpack it first and open the profile inside") },
  { "memray",
    N_ ("this is a capture of memray; convert it with “memray transform speedscope FILE”") },
  { "\x04\x22\x4d\x18", N_ ("this is an LZ4 file; if memray wrote it, convert it with “memray "
                            "transform speedscope FILE”, and else unpack it with “unlz4”") },
  { "gmon\x01", N_ ("this is gprof’s gmon.out, which has no stacks and cannot be converted; record "
                    "the program with “callgrove-cli record --kind cpu”") },
  { "JAVA PROFILE 1.0", N_ ("this is a Java heap dump, which holds objects and no stacks, and "
                            "cannot be converted; record allocations with “java "
                            "-XX:StartFlightRecording=settings=profile,filename=run.jfr”") },
};

/* Its first fields are the profiles. Then comes a dictionary, whose table of strings starts with
 * the empty one. */
static gboolean
is_otlp (CgText head)
{
  gboolean is_damaged = FALSE;
  CgText dictionary = cg_wire_find_bytes (cg_wire_open (head, &is_damaged), 2);

  if (cg_json_search_head (head, "resourceProfiles", NULL) == CG_JSON_KEY_FOUND)
    return TRUE;
  for (CgWire field = cg_wire_open (dictionary, &is_damaged);
       head.data[0] == '\n' && cg_wire_next (&field);)
    if (field.key == CG_WIRE_BYTES (5))
      return field.number == 0;
  return FALSE;
}

static void
refuse (CgText head, GError **error)
{
  const char *message = _ ("this is not a profile in any format that Callgrove reads");

  if (cg_text_strip (head).length == 0)
    {
      cg_fail (error, CG_ERROR_EMPTY,
               _ ("the file is empty; the profiler may have stopped before it wrote anything"));
      return;
    }
  if (g_utf8_validate_len (head.data, MIN (head.length, 64), NULL)
      && memchr (head.data, '\r', head.length) != NULL
      && memchr (head.data, '\n', head.length) == NULL)
    message = _ ("its lines end with a lone carriage return; save it with LF or CRLF line ends");
  for (guint i = 0; i < G_N_ELEMENTS (strangers); i++)
    if (cg_text_has_prefix (head, strangers[i].magic))
      message = _ (strangers[i].message);
  if (cg_json_search_head (head, "snapshot", "meta") == CG_JSON_KEY_FOUND)
    message = _ ("this is a heap snapshot of V8, which holds objects and no stacks, and cannot be "
                 "converted; record with “node --heap-prof”");
  else if (is_otlp (head))
    message = _ ("these are profiles of OpenTelemetry, whose format still changes with each "
                 "release; export them as pprof instead");
  cg_fail (error, CG_ERROR_FAILED, "%s", message);
}

/* A fault in front of the keys that tell a JSON format would hide which one it is. */
static gboolean
check_json (CgInput *input, CgText head, GError **error)
{
  g_auto (CgJson) trial = cg_json_begin_head (head);
  g_auto (CgJson) json = cg_json_begin (input);

  if (cg_json_peek (&trial) != CG_JSON_OBJECT || cg_json_skip (&trial) || cg_json_is_cut (&trial))
    return TRUE;
  cg_json_skip (&json);
  return cg_json_check (&json, error);
}

const CgFormat *
cg_format_detect (CgInput *input, GError **error)
{
  for (gsize size = 128 << 10;; size *= 8)
    {
      gboolean is_whole = !cg_input_need (input, size) || cg_input_is_drained (input);
      CgText head = cg_text_between (input->pos, input->end);
      gboolean wants_more = FALSE;

      for (guint i = 0; cg_formats[i] != NULL && head.length > 0; i++)
        {
          CgSniff answer =
              cg_formats[i]->sniff != NULL ? cg_formats[i]->sniff (head, is_whole) : CG_SNIFF_NO;

          if (answer == CG_SNIFF_YES)
            return cg_formats[i];
          wants_more |= answer == CG_SNIFF_MORE;
        }
      if (!wants_more || is_whole || size >= MAX_HEAD_SIZE)
        {
          if (cg_input_check (input, error) && check_json (input, head, error))
            refuse (head, error);
          return NULL;
        }
    }
}

const CgFormat *
cg_format_detect_folder (const char *path, GError **error)
{
  for (guint i = 0; cg_formats[i] != NULL; i++)
    if (cg_formats[i]->sniff_folder != NULL && cg_formats[i]->sniff_folder (path))
      return cg_formats[i];
  cg_fail (error, CG_ERROR_FAILED,
           _ ("this folder holds no trace; open one of the files in it instead"));
  return NULL;
}
