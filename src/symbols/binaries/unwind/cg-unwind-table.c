/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/binaries/unwind/cg-unwind-table.h"

#include "base/containers/cg-map.h"

#include <dwarf.h>

#define MAX_OPERATIONS 64

const CgArchitecture cg_architecture_x86_64 = { 7, 16, { 16, 6, 3 }, G_MAXUINT64 };
const CgArchitecture cg_architecture_arm64 = { 31, 32, { 30, 29, 19 }, ((guint64) 1 << 48) - 1 };

struct _CgUnwindTable
{
  CgBinary *binary;
  const CgArchitecture *architecture;
  GMutex mutex;
  CgMap rule_numbers; /* by offset */
  GPtrArray *rules;   /* NULL where there is none */
  GPtrArray *expressions;

  gboolean has_sought_eh_frame;
  Dwarf_CFI *eh_frame;
  gboolean has_sought_debug_frame;
  Dwarf *dwarf;
};

CgUnwindTable *
cg_unwind_table_new (CgBinary *binary, const CgArchitecture *architecture)
{
  CgUnwindTable *self = g_new0 (CgUnwindTable, 1);

  self->binary = binary;
  self->architecture = architecture;
  self->rules = g_ptr_array_new_with_free_func (g_free);
  self->expressions = g_ptr_array_new_with_free_func (g_free);
  g_mutex_init (&self->mutex);
  return self;
}

void
cg_unwind_table_free (CgUnwindTable *self)
{
  g_clear_pointer (&self->eh_frame, dwarf_cfi_end);
  dwarf_end (self->dwarf);
  g_ptr_array_unref (self->rules);
  g_ptr_array_unref (self->expressions);
  cg_map_clear (&self->rule_numbers);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

gboolean
cg_unwind_table_has_binary (CgUnwindTable *self)
{
  return cg_binary_find (self->binary) == CG_BINARY_FOUND;
}

static gboolean
has_debug_frame (const CgElfFile *file)
{
  GElf_Shdr header;

  return file != NULL
         && (cg_elf_file_find_section (file, ".debug_frame", &header) != NULL
             || cg_elf_file_find_section (file, ".zdebug_frame", &header) != NULL);
}

/* Opening DWARF unpacks all its sections, so that is done only for a file that has .debug_frame. */
static Dwarf_CFI *
get_debug_frame (CgUnwindTable *self)
{
  const CgElfFile *file = cg_binary_get_file (self->binary);

  if (!self->has_sought_debug_frame)
    {
      self->has_sought_debug_frame = TRUE;
      if (!has_debug_frame (file))
        file = cg_binary_get_debug_file (self->binary);
      if (has_debug_frame (file))
        self->dwarf = dwarf_begin_elf (file->elf, DWARF_C_READ, NULL);
    }
  return dwarf_getcfi (self->dwarf);
}

static Dwarf_Frame *
find_frame (CgUnwindTable *self, guint64 address)
{
  Dwarf_Frame *frame = NULL;

  if (!self->has_sought_eh_frame)
    self->eh_frame = dwarf_getcfi_elf (cg_binary_get_file (self->binary)->elf);
  self->has_sought_eh_frame = TRUE;
  if (dwarf_cfi_addrframe (self->eh_frame, address, &frame) == 0
      || dwarf_cfi_addrframe (get_debug_frame (self), address, &frame) == 0)
    return frame;
  return NULL;
}

static gboolean
is_small (Dwarf_Word offset)
{
  return (gint64) offset == (gint32) offset;
}

/* libdw spells every rule as an expression. The usual ones are turned back into offsets. */
static CgValueRule
reduce (CgUnwindTable *self, const Dwarf_Op *operations, size_t n)
{
  Dwarf_Op *copy;

  if (n == 1 && operations[0].atom == DW_OP_bregx && operations[0].number <= G_MAXUINT8
      && is_small (operations[0].number2))
    return (CgValueRule){ CG_RULE_REGISTER, operations[0].number, .offset = operations[0].number2 };
  if (n == 1 && operations[0].atom == DW_OP_regx && operations[0].number <= G_MAXUINT8)
    return (CgValueRule){ CG_RULE_REGISTER, operations[0].number };
  if (n == 1 && operations[0].atom == DW_OP_call_frame_cfa)
    return (CgValueRule){ CG_RULE_SAVED };
  if (n == 2 && operations[0].atom == DW_OP_call_frame_cfa
      && operations[1].atom == DW_OP_plus_uconst && is_small (operations[1].number))
    return (CgValueRule){ CG_RULE_SAVED, .offset = operations[1].number };

  /* An expression that is too long is kept as an empty one, which cannot be evaluated. */
  n = n <= MAX_OPERATIONS ? n : 0;
  copy = g_memdup2 (operations, n * sizeof *operations);
  g_ptr_array_add (self->expressions, copy);
  return (CgValueRule){ CG_RULE_EXPRESSION, .n_operations = n, .operations = copy };
}

static CgUnwindRule *
make_rule (CgUnwindTable *self, Dwarf_Frame *frame)
{
  CgUnwindRule rule = { 0 };
  Dwarf_Op room[3];
  Dwarf_Op *operations;
  size_t n;
  bool is_signal_frame = false;
  int return_register = dwarf_frame_info (frame, NULL, NULL, &is_signal_frame);

  if (return_register < 0 || dwarf_frame_cfa (frame, &operations, &n) != 0 || n == 0)
    return NULL;
  rule.is_signal_frame = is_signal_frame;
  rule.frame_address = reduce (self, operations, n);
  for (guint i = 0; i < CG_N_FOLLOWED_REGISTERS; i++)
    {
      if (dwarf_frame_register (frame, i == 0 ? return_register : self->architecture->followed[i],
                                room, &operations, &n)
          != 0)
        return NULL;
      /* libdw calls some registers undefined that a function merely leaves alone. */
      if (n > 0)
        rule.followed[i] = reduce (self, operations, n);
      else
        rule.followed[i].kind = i == 0 && operations != NULL ? CG_RULE_UNDEFINED : CG_RULE_SAME;
    }
  return g_memdup2 (&rule, sizeof rule);
}

const CgUnwindRule *
cg_unwind_table_find (CgUnwindTable *self, guint64 offset)
{
  g_autoptr (GMutexLocker) locker = NULL;
  g_autofree Dwarf_Frame *frame = NULL;
  guint64 address;
  guint32 number;

  if (!cg_unwind_table_has_binary (self)
      || !cg_binary_link_address (self->binary, offset, &address))
    return NULL;
  locker = g_mutex_locker_new (&self->mutex);
  number = cg_map_intern (&self->rule_numbers, offset, self->rules->len);
  if (number == self->rules->len)
    {
      frame = find_frame (self, address);
      g_ptr_array_add (self->rules, frame != NULL ? make_rule (self, frame) : NULL);
    }
  return self->rules->pdata[number];
}
