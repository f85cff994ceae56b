/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the heap dumps of jemalloc and gperftools share: four figures for each stack, the way to
 * unsample them, and the names of a series. Only the thread that reads may use a dump. */
#pragma once

#include "formats/allocators/cg-address-stacks.h"

/* Blocks and bytes in use, then blocks and bytes ever allocated. */
#define CG_N_HEAP_FIGURES 4

typedef struct
{
  CgAddressStacks stacks;
  guint64 sampling_interval; /* the mean bytes between samples, or 0 if every block is counted */
  CgNumbers figures;         /* of each stack */
  gboolean has_maps;
} CgHeapDump;

/* The first line of a file that is not blank. It is empty if lines end in a lone carriage return,
 * so that no format claims the file, and the user hears the cause. */
CgText cg_heap_dump_get_first_line (CgText head);

/* Takes the next line that is not blank, stripped. Returns FALSE at the end of the stacks, after
 * which it has read the mappings too. */
gboolean cg_heap_dump_next_line (CgHeapDump *dump, CgText *line);

/* Reads "N: B [N: B]" off the front of @text. */
gboolean cg_heap_dump_scan_figures (CgText *text, guint64 *figures);

/* Adds a stack from "@ 0x… 0x…", or skips it with a warning if that is malformed. */
void cg_heap_dump_add_stack (CgHeapDump *dump, CgText addresses, const guint64 *figures);

/* Fills the builder. With @may_repeat_figures, the second pair of figures is only there to fill the
 * line if it always equals the first. */
void cg_heap_dump_finish (CgHeapDump *dump, gboolean may_repeat_figures);

void cg_heap_dump_clear (CgHeapDump *dump);

/* These two fit CgFormat. Any thread may call them. */
GStrv cg_heap_dump_find_siblings (const char *path);
gboolean cg_heap_dump_are_series (const char *const *paths);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgHeapDump, cg_heap_dump_clear)
