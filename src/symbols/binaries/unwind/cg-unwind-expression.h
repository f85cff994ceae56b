/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The state of a thread while its stack is unwound, and the DWARF expressions that unwind rules
 * hold for PLT entries, signal frames and functions that realign their stack. */
#pragma once

#include "symbols/binaries/unwind/cg-unwind-table.h"

#define CG_N_REGISTERS 33

typedef struct
{
  guint64 registers[CG_N_REGISTERS]; /* by DWARF number */
  guint64 known;                     /* a bit for each of them */
  guint64 stack_start;               /* the address of the first copied byte */
  const guint8 *stack;
  gsize stack_size;
  gboolean has_run_out; /* Something beyond the copied stack was needed. */
} CgMachine;

static inline gboolean
cg_machine_get_register (const CgMachine *machine, guint64 number, guint64 *value)
{
  if (number >= CG_N_REGISTERS || !(machine->known >> number & 1))
    return FALSE;
  *value = machine->registers[number];
  return TRUE;
}

static inline gboolean
cg_machine_read (CgMachine *machine, guint64 address, guint64 *value)
{
  guint64 offset = address - machine->stack_start;

  if (machine->stack_size < sizeof *value || offset > machine->stack_size - sizeof *value)
    {
      machine->has_run_out |= address >= machine->stack_start;
      return FALSE;
    }
  memcpy (value, machine->stack + offset, sizeof *value);
  *value = GUINT64_FROM_LE (*value);
  return TRUE;
}

/* Evaluates a rule of the kind CG_RULE_EXPRESSION. *@is_value says whether the result is the
 * register's value, or else the address at which that is stored. FALSE if it cannot be evaluated.
 */
gboolean cg_unwind_expression_evaluate (CgMachine *machine, const CgValueRule *rule,
                                        guint64 frame_address, guint64 *result, gboolean *is_value);
