/* SPDX-License-Identifier: GPL-3.0-or-later */

/* libdw's own search for the scopes of an address walks a whole unit each time, and needs a section
 * that Clang does not write. So this keeps sorted ranges of its own: of all units, of the functions
 * of each unit that is needed, and of what is inlined into the latest function. */

#include "symbols/binaries/cg-debug-lines.h"

#include "base/containers/cg-bisect.h"
#include "symbols/binaries/cg-debug-names.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

/* No compiler nests this deep. Without a limit, a damaged file could take quadratic time. */
#define MAX_DEPTH 1000

typedef struct
{
  guint64 start;
  guint64 end;
  guint32 depth; /* of an inlined function: how many others it lies in */
  guint32 index; /* of a unit, in `units` */
  Dwarf_Die die;
} Range;

typedef CG_VEC (Range) Ranges; /* by depth, and then by start */

typedef struct
{
  Dwarf_Die die; /* with split DWARF, the skeleton */
  gboolean is_read;
  Ranges functions;
} Unit;

struct _CgDebugLines
{
  const CgElfFile *file;
  Dwarf *dwarf;
  CgElfFile *shared_file;
  Dwarf *shared_dwarf;
  CG_VEC (Unit) units;
  Ranges unit_ranges;
  const void *latest_function; /* the `addr` of its entry */
  Ranges inlined;
  CgDebugNames *names;
};

static void
add_ranges (Ranges *ranges, Dwarf_Die *die, guint32 depth, guint32 index)
{
  Dwarf_Addr base, start, end;

  /* Code that the linker has dropped is left at address 0, or at one of the highest. */
  for (ptrdiff_t at = 0; (at = dwarf_ranges (die, at, &base, &start, &end)) > 0;)
    if (start > 1 && start < end)
      cg_vec_push (ranges, (Range){ start, end, depth, index, *die });
}

static int
compare_ranges (const void *first, const void *second)
{
  const Range *a = first, *b = second;

  return CG_COMPARE (a->depth, b->depth) ?: CG_COMPARE (a->start, b->start) ?: CG_COMPARE (a->end, b->end) ?: CG_COMPARE (b->index, a->index);
}

static void
sort_ranges (Ranges *ranges)
{
  if (ranges->len > 1)
    qsort (ranges->data, ranges->len, sizeof (Range), compare_ranges);
}

static Range *
find_range (const Ranges *ranges, guint32 depth, guint64 address)
{
  Range *all = ranges->data;
  gsize n_before = cg_bisect (
      i, 0, ranges->len, all[i].depth != depth ? all[i].depth < depth : all[i].start <= address);

  if (n_before == 0 || all[n_before - 1].depth != depth || address >= all[n_before - 1].end)
    return NULL;
  return &all[n_before - 1];
}

/* Whether a function's code may be described among an entry's children. */
static gboolean
may_hold_function (Dwarf_Die *die, int tag)
{
  if (tag == DW_TAG_subprogram)
    return !dwarf_hasattr (die, DW_AT_declaration);
  return tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_class_type
         || tag == DW_TAG_structure_type || tag == DW_TAG_union_type
         || tag == DW_TAG_enumeration_type || tag == DW_TAG_lexical_block;
}

static gboolean
may_hold_inlined_code (int tag)
{
  return tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block || tag == DW_TAG_try_block
         || tag == DW_TAG_catch_block;
}

/* Collects the ranges of the entries below @top that have the tag @wanted. */
static void
collect_ranges (Ranges *ranges, Dwarf_Die *top, int wanted)
{
  typedef struct
  {
    Dwarf_Die next;
    guint32 n_wanted_above;
  } Level;
  CG_VEC (Level) levels = { 0 };
  Dwarf_Die child;

  if (dwarf_child (top, &child) == 0)
    cg_vec_push (&levels, (Level){ child });
  while (levels.len > 0)
    {
      Level level = cg_vec_last (&levels);
      int tag = dwarf_tag (&level.next);
      gboolean is_inlined = wanted == DW_TAG_inlined_subroutine;

      if (dwarf_siblingof (&level.next, &cg_vec_last (&levels).next) != 0)
        levels.len--;
      if (tag == wanted)
        add_ranges (ranges, &level.next, level.n_wanted_above, 0);
      if ((is_inlined ? may_hold_inlined_code (tag) : may_hold_function (&level.next, tag))
          && levels.len < MAX_DEPTH && level.n_wanted_above < MAX_DEPTH
          && dwarf_child (&level.next, &child) == 0)
        cg_vec_push (&levels,
                     (Level){ child, level.n_wanted_above + (is_inlined && tag == wanted) });
    }
  cg_vec_clear (&levels);
  sort_ranges (ranges);
}

static void
read_unit (Unit *unit)
{
  Dwarf_Die split = { 0 };
  guint8 type = 0;

  unit->is_read = TRUE;
  dwarf_cu_info (unit->die.cu, NULL, &type, NULL, NULL, NULL, NULL, NULL);
  /* Asking for the split unit makes libdw open its .dwo file, and check that it belongs. */
  if (type == DW_UT_skeleton)
    dwarf_cu_info (unit->die.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
  collect_ranges (&unit->functions, split.addr != NULL ? &split : &unit->die, DW_TAG_subprogram);
}

static void
open_shared_file (CgDebugLines *self, const CgElfFile *file, const CgBinarySearch *search)
{
  const char *name = NULL;
  const void *id = NULL;
  gssize length = dwelf_dwarf_gnu_debugaltlink (self->dwarf, &name, &id);
  g_autofree char *build_id = cg_build_id_spell (id, MAX (length, 0));

  if (build_id != NULL)
    self->shared_file = cg_binary_search_find_shared_debug_file (search, file, name, build_id);
  if (self->shared_file != NULL)
    self->shared_dwarf = dwarf_begin_elf (self->shared_file->elf, DWARF_C_READ, NULL);
  if (self->shared_dwarf != NULL)
    dwarf_setalt (self->dwarf, self->shared_dwarf);
  /* libdw would otherwise open whatever file has the recorded name, without checking its build id.
   */
  else if (build_id != NULL)
    g_clear_pointer (&self->dwarf, dwarf_end);
}

CgDebugLines *
cg_debug_lines_new (const CgElfFile *file, const CgBinarySearch *search)
{
  CgDebugLines *self = g_new0 (CgDebugLines, 1);
  Dwarf_Die die;

  self->file = file;
  self->names = cg_debug_names_new ();
  self->dwarf = dwarf_begin_elf (file->elf, DWARF_C_READ, NULL);
  if (self->dwarf != NULL)
    open_shared_file (self, file, search);
  for (Dwarf_CU *unit = NULL;
       self->dwarf != NULL
       && dwarf_get_units (self->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
    if (die.addr != NULL)
      {
        add_ranges (&self->unit_ranges, &die, 0, self->units.len);
        cg_vec_push (&self->units, (Unit){ die });
      }
  sort_ranges (&self->unit_ranges);
  if (self->unit_ranges.len == 0)
    g_clear_pointer (&self, cg_debug_lines_free);
  return self;
}

void
cg_debug_lines_free (CgDebugLines *self)
{
  for (gsize i = 0; i < self->units.len; i++)
    cg_vec_clear (&self->units.data[i].functions);
  cg_vec_clear (&self->units);
  cg_vec_clear (&self->unit_ranges);
  cg_vec_clear (&self->inlined);
  cg_debug_names_free (self->names);
  dwarf_end (self->dwarf);
  dwarf_end (self->shared_dwarf);
  g_clear_pointer (&self->shared_file, cg_elf_file_free);
  g_free (self);
}

static Dwarf_Word
get_number (Dwarf_Die *die, unsigned name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;

  return dwarf_formudata (dwarf_attr (die, name, &attribute), &number) == 0 ? number : 0;
}

static void
set_call_site (CgDebugLines *self, Unit *unit, Dwarf_Die *inlined, CgSourceFrame *caller)
{
  Dwarf_Files *files;

  if (dwarf_hasattr (inlined, DW_AT_call_file) && dwarf_getsrcfiles (&unit->die, &files, NULL) == 0)
    caller->file = cg_debug_names_get_path (
        self->names, &unit->die,
        dwarf_filesrc (files, get_number (inlined, DW_AT_call_file), NULL, NULL));
  caller->line = MIN (get_number (inlined, DW_AT_call_line), G_MAXUINT32);
}

void
cg_debug_lines_lookup (CgDebugLines *self, guint64 address, CgSourceFrames *frames)
{
  const Range *unit_range = find_range (&self->unit_ranges, 0, address);
  Unit *unit = unit_range != NULL ? &self->units.data[unit_range->index] : NULL;
  Range *range;
  Dwarf_Line *line;
  int number = 0;

  cg_vec_push (frames, (CgSourceFrame){ NULL });
  if (unit == NULL)
    return;
  if (!unit->is_read)
    read_unit (unit);

  range = find_range (&unit->functions, 0, address);
  if (range != NULL && range->die.addr != self->latest_function)
    {
      self->latest_function = range->die.addr;
      self->inlined.len = 0;
      collect_ranges (&self->inlined, &range->die, DW_TAG_inlined_subroutine);
    }
  for (guint32 depth = 0;
       range != NULL && (range = find_range (&self->inlined, depth, address)) != NULL; depth++)
    {
      set_call_site (self, unit, &range->die, &cg_vec_last (frames));
      cg_vec_push (frames,
                   (CgSourceFrame){ cg_debug_names_get_function (self->names, &range->die) });
    }

  line = dwarf_getsrc_die (&unit->die, address);
  if (line != NULL && dwarf_lineno (line, &number) == 0)
    {
      cg_vec_last (frames).file =
          cg_debug_names_get_path (self->names, &unit->die, dwarf_linesrc (line, NULL, NULL));
      cg_vec_last (frames).line = MAX (number, 0);
    }
}

gboolean
cg_debug_lines_find_checksum (CgDebugLines *self, guint64 address, const char *file, guint8 *md5)
{
  const Range *range = find_range (&self->unit_ranges, 0, address);
  Dwarf_Die *unit = range != NULL ? &self->units.data[range->index].die : NULL;
  Dwarf_Files *files;
  size_t n_files = 0;

  if (unit == NULL || dwarf_getsrcfiles (unit, &files, &n_files) != 0)
    return FALSE;
  for (size_t i = 0; i < n_files; i++)
    if (g_strcmp0 (
            cg_debug_names_get_path (self->names, unit, dwarf_filesrc (files, i, NULL, NULL)), file)
        == 0)
      return cg_debug_checksum_read (self->file, get_number (unit, DW_AT_stmt_list), i, md5);
  return FALSE;
}
