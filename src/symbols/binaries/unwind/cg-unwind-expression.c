/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/binaries/unwind/cg-unwind-expression.h"

#include <dwarf.h>

#define STACK_SIZE 16

/* Returns FALSE for an operation that is not one with two operands. */
static gboolean
combine (guint8 atom, guint64 a, guint64 b, guint64 *result)
{
  switch (atom)
    {
    case DW_OP_plus:
      *result = a + b;
      return TRUE;
    case DW_OP_minus:
      *result = a - b;
      return TRUE;
    case DW_OP_mul:
      *result = a * b;
      return TRUE;
    case DW_OP_and:
      *result = a & b;
      return TRUE;
    case DW_OP_or:
      *result = a | b;
      return TRUE;
    case DW_OP_xor:
      *result = a ^ b;
      return TRUE;
    case DW_OP_shl:
      *result = b < 64 ? a << b : 0;
      return TRUE;
    case DW_OP_shr:
      *result = b < 64 ? a >> b : 0;
      return TRUE;
    case DW_OP_eq:
      *result = a == b;
      return TRUE;
    case DW_OP_ne:
      *result = a != b;
      return TRUE;
    case DW_OP_ge:
      *result = (gint64) a >= (gint64) b;
      return TRUE;
    case DW_OP_gt:
      *result = (gint64) a > (gint64) b;
      return TRUE;
    case DW_OP_le:
      *result = (gint64) a <= (gint64) b;
      return TRUE;
    case DW_OP_lt:
      *result = (gint64) a < (gint64) b;
      return TRUE;
    default:
      return FALSE;
    }
}

/* Returns FALSE for an operation that is not one without operands, or whose register is not known.
 */
static gboolean
produce (const CgMachine *machine, const Dwarf_Op *operation, guint64 frame_address,
         guint64 *result)
{
  guint8 atom = operation->atom;

  if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
    *result = atom - DW_OP_lit0;
  else if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
    *result = operation->number;
  else if (atom == DW_OP_call_frame_cfa)
    *result = frame_address;
  else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31
           && cg_machine_get_register (machine, atom - DW_OP_breg0, result))
    *result += operation->number;
  else if (atom == DW_OP_bregx && cg_machine_get_register (machine, operation->number, result))
    *result += operation->number2;
  else
    return FALSE;
  return TRUE;
}

gboolean
cg_unwind_expression_evaluate (CgMachine *machine, const CgValueRule *rule, guint64 frame_address,
                               guint64 *result, gboolean *is_value)
{
  guint64 stack[STACK_SIZE] = { 0 };
  guint n = 0;

  *is_value = FALSE;
  for (guint i = 0; i < rule->n_operations; i++)
    {
      const Dwarf_Op *operation = &rule->operations[i];

      if (n < STACK_SIZE && produce (machine, operation, frame_address, &stack[n]))
        n++;
      else if (n >= 2 && combine (operation->atom, stack[n - 2], stack[n - 1], &stack[n - 2]))
        n--;
      else if (n >= 1 && operation->atom == DW_OP_plus_uconst)
        stack[n - 1] += operation->number;
      else if (operation->atom == DW_OP_stack_value)
        *is_value = TRUE;
      else if (n == 0 || operation->atom != DW_OP_deref
               || !cg_machine_read (machine, stack[n - 1], &stack[n - 1]))
        return FALSE;
    }
  *result = n > 0 ? stack[n - 1] : 0;
  return n > 0;
}
