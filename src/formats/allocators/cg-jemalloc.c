/* SPDX-License-Identifier: GPL-3.0-or-later */

/* jemalloc's heap dumps, also in the form of "jeprof --raw", which starts with the names. */

#include "formats/allocators/cg-heap-dump.h"
#include "formats/common/cg-format.h"

#define HEADER "heap_v2/"

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  CgText line = cg_heap_dump_get_first_line (head);

  return cg_text_has_prefix (line, HEADER) || cg_text_has_prefix (line, "--- symbol") ? CG_SNIFF_YES
                                                                                      : CG_SNIFF_NO;
}

/* A line of names is "0xADDRESS NAME". */
static void
read_name (CgHeapDump *dump, CgText line)
{
  const char *at = line.data + strlen ("0x");
  guint64 address;
  CgText name;

  if (!cg_scan_hex (&at, &address))
    return;
  name = cg_text_strip (cg_text_between (at, line.data + line.length));
  if (name.length > 0 && !cg_text_equal (name, "??") && !cg_text_has_prefix (name, "0x"))
    cg_map_set (&dump->stacks.names, address,
                cg_builder_string (dump->stacks.reader->builder, name.data, name.length));
}

static gboolean
read_header (CgHeapDump *dump, GError **error)
{
  CgText line;

  while (cg_heap_dump_next_line (dump, &line))
    if (cg_text_has_prefix (line, "0x"))
      read_name (dump, line);
    else if (cg_text_has_prefix (line, HEADER))
      {
        const char *at = line.data + strlen (HEADER);

        if (cg_scan_decimal (&at, &dump->sampling_interval))
          return TRUE;
        break;
      }
  return cg_input_fail (dump->stacks.reader->input, error,
                        _ ("expected “heap_v2/” and the sampling period"));
}

/* A line of addresses is followed by its figures for all threads, and then by those of each. The
 * figures before the first stack are not the sum of the others, and are ignored. */
static gboolean
read_jemalloc (CgReader *reader, GError **error)
{
  g_auto (CgHeapDump) dump = { { reader } };
  g_autoptr (GString) addresses = g_string_new (NULL);
  guint64 figures[CG_N_HEAP_FIGURES];
  CgText line;

  if (!read_header (&dump, error))
    return FALSE;
  while (cg_heap_dump_next_line (&dump, &line))
    if (line.data[0] == '@')
      {
        if (addresses->len > 0)
          cg_reader_skip (reader, _ ("a malformed record was skipped"));
        g_string_append_len (g_string_truncate (addresses, 0), line.data, line.length);
      }
    else if (cg_text_has_prefix (line, "t*:") && addresses->len > 0)
      {
        line = (CgText){ line.data + 3, line.length - 3 };
        if (cg_heap_dump_scan_figures (&line, figures))
          cg_heap_dump_add_stack (&dump, (CgText){ addresses->str, addresses->len }, figures);
        else
          cg_reader_skip (reader, _ ("a malformed record was skipped"));
        g_string_truncate (addresses, 0);
      }
    else if (line.data[0] != 't' && line.data[0] != 'f')
      cg_reader_skip (reader, _ ("a record of an unknown kind was skipped"));
  cg_heap_dump_finish (&dump, FALSE);
  return TRUE;
}

static const CgRecipe recipes[] = {
  { 100, N_ ("Memory of a server, with jemalloc"),
    "MALLOC_CONF=prof:true,prof_final:true LD_PRELOAD=libjemalloc.so.2 ./program" },
  { 0 },
};

const CgFormat cg_jemalloc_format = {
  .name = "jemalloc",
  .title = N_ ("jemalloc"),
  .sniff = sniff,
  .read = read_jemalloc,
  .recipes = recipes,
  .find_siblings = cg_heap_dump_find_siblings,
  .are_series = cg_heap_dump_are_series,
};
