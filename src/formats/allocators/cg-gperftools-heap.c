/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The heap dumps of tcmalloc, exact or sampled. */

#include "formats/allocators/cg-heap-dump.h"
#include "formats/common/cg-format.h"

#define HEADER "heap profile:"

/* Go's text profiles start alike, and are of the kind "heap/N". */
static CgSniff
sniff (CgText head, gboolean is_whole)
{
  CgText line = cg_heap_dump_get_first_line (head);

  return cg_text_has_prefix (line, HEADER)
                 && memmem (line.data, line.length, "@ heap/", strlen ("@ heap/")) == NULL
             ? CG_SNIFF_YES
             : CG_SNIFF_NO;
}

/* The header has the totals, and then "@" and the kind of profile. */
static gboolean
read_header (CgHeapDump *dump, gboolean *is_sampled, GError **error)
{
  static const char *const sampled_kinds[] = { "@ heap_v2/", "@ heapz_v2/" };
  CgInput *input = dump->stacks.reader->input;
  guint64 figures[CG_N_HEAP_FIGURES];
  CgText line;

  if (!cg_heap_dump_next_line (dump, &line) || !cg_text_has_prefix (line, HEADER))
    return cg_input_fail (input, error,
                          _ ("the file is cut off, and too little of it is left to show anything"));
  line = cg_text_between (line.data + strlen (HEADER), line.data + line.length);
  if (!cg_heap_dump_scan_figures (&line, figures))
    return cg_input_fail (input, error, _ ("the header is malformed"));
  for (guint i = 0; i < G_N_ELEMENTS (sampled_kinds); i++)
    {
      const char *at = line.data + MIN (strlen (sampled_kinds[i]), line.length);

      *is_sampled |= cg_text_has_prefix (line, sampled_kinds[i])
                     && cg_scan_decimal (&at, &dump->sampling_interval);
    }
  if (*is_sampled || cg_text_equal (line, "@ heapprofile") || cg_text_has_prefix (line, "@ growth"))
    return TRUE;
  return cg_input_fail (input, error, _ ("this kind of heap profile is not known"));
}

static gboolean
read_gperftools_heap (CgReader *reader, GError **error)
{
  g_auto (CgHeapDump) dump = { { reader } };
  guint64 figures[CG_N_HEAP_FIGURES];
  gboolean is_sampled = FALSE;
  CgText line;

  if (!read_header (&dump, &is_sampled, error))
    return FALSE;
  while (cg_heap_dump_next_line (&dump, &line))
    if (cg_heap_dump_scan_figures (&line, figures))
      cg_heap_dump_add_stack (&dump, line, figures);
    else
      cg_reader_skip (reader, _ ("a malformed record was skipped"));
  cg_heap_dump_finish (&dump, is_sampled);
  return TRUE;
}

static const CgRecipe recipes[] = {
  { 101, N_ ("Memory of a server, with tcmalloc"),
    "HEAPPROFILE=program LD_PRELOAD=libtcmalloc.so.4 ./program" },
  { 0 },
};

const CgFormat cg_gperftools_heap_format = {
  .name = "gperftools-heap",
  .title = N_ ("gperftools heap profile"),
  .sniff = sniff,
  .read = read_gperftools_heap,
  .recipes = recipes,
  .find_siblings = cg_heap_dump_find_siblings,
  .are_series = cg_heap_dump_are_series,
};
