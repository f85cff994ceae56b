/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/binaries/unwind/cg-unwinder.h"

#include "base/containers/cg-hash.h"

/* A table is shared and needs a lock, so each unwinder keeps the rules that it used last. */
#define CACHE_SIZE 16384
/* perf copies less than 64 KiB of a stack, and a frame takes 8 bytes or more. */
#define MAX_FRAMES 8192

typedef struct
{
  const CgUnwindTable *table;
  guint64 offset;
  const CgUnwindRule *rule;
} CachedRule;

struct _CgUnwinder
{
  const CgArchitecture *architecture;
  CgUnwindRule frame_pointer_rule;
  CachedRule cache[CACHE_SIZE];
};

CgUnwinder *
cg_unwinder_new (const CgArchitecture *architecture)
{
  CgUnwinder *self = g_new0 (CgUnwinder, 1);

  self->architecture = architecture;
  /* On both architectures a frame pointer leads to the caller's, with the return address after it.
   */
  self->frame_pointer_rule =
      (CgUnwindRule){ { CG_RULE_REGISTER, architecture->followed[1], .offset = 16 },
                      { { CG_RULE_SAVED, .offset = -8 }, { CG_RULE_SAVED, .offset = -16 } } };
  return self;
}

void
cg_unwinder_free (CgUnwinder *self)
{
  g_free (self);
}

/* Without its binary nothing tells whether code keeps a frame pointer, and a guess would skip
 * callers. */
static const CgUnwindRule *
find_rule (CgUnwinder *self, const CgCodeRange *code, guint64 address)
{
  guint64 offset = address - code->start + code->offset;
  CachedRule *cached = &self->cache[cg_hash_number (offset ^ (guintptr) code->table) % CACHE_SIZE];

  if (code->table == NULL)
    return &self->frame_pointer_rule;
  if (cached->table != code->table || cached->offset != offset)
    {
      *cached = (CachedRule){ code->table, offset, cg_unwind_table_find (code->table, offset) };
      if (cached->rule == NULL && cg_unwind_table_has_binary (code->table))
        cached->rule = &self->frame_pointer_rule;
    }
  return cached->rule;
}

static inline gboolean
find_frame_address (CgMachine *machine, const CgValueRule *rule, guint64 *address)
{
  gboolean is_value;

  if (rule->kind == CG_RULE_EXPRESSION)
    return cg_unwind_expression_evaluate (machine, rule, 0, address, &is_value);
  if (rule->kind != CG_RULE_REGISTER || !cg_machine_get_register (machine, rule->base, address))
    return FALSE;
  *address += rule->offset;
  return TRUE;
}

static inline gboolean
find_value (CgMachine *machine, const CgValueRule *rule, guint8 number, guint64 frame_address,
            guint64 *value)
{
  gboolean is_value;

  switch (rule->kind)
    {
    case CG_RULE_SAVED:
      /* An epilogue has popped the register already, though the rule still names its slot. That
       * slot is below the stack pointer, where nothing was copied. */
      if (frame_address + rule->offset < machine->stack_start)
        return cg_machine_get_register (machine, number, value);
      return cg_machine_read (machine, frame_address + rule->offset, value);
    case CG_RULE_SAME:
      return cg_machine_get_register (machine, number, value);
    case CG_RULE_REGISTER:
      return find_frame_address (machine, rule, value);
    case CG_RULE_EXPRESSION:
      return cg_unwind_expression_evaluate (machine, rule, frame_address, value, &is_value)
             && (is_value || cg_machine_read (machine, *value, value));
    default:
      return FALSE;
    }
}

/* Gives the machine the registers of the caller. */
static inline gboolean
step (const CgArchitecture *architecture, CgMachine *machine, const CgUnwindRule *rule)
{
  guint64 stack_pointer = machine->registers[architecture->stack_pointer];
  guint64 values[CG_N_FOLLOWED_REGISTERS] = { 0 };
  guint64 known = 0;
  guint64 frame_address;

  if (!find_frame_address (machine, &rule->frame_address, &frame_address))
    return FALSE;
  for (guint i = 0; i < CG_N_FOLLOWED_REGISTERS; i++)
    if (find_value (machine, &rule->followed[i], architecture->followed[i], frame_address,
                    &values[i]))
      known |= (guint64) 1 << architecture->followed[i];
    else if (i == 0)
      return FALSE;
  values[0] &= architecture->address_mask;

  /* A stack grows downwards, and a leaf of arm64 may use none. A signal may have a stack of its
   * own. */
  if (!rule->is_signal_frame
      && (frame_address < stack_pointer
          || (frame_address == stack_pointer
              && values[0] == machine->registers[architecture->program_counter])))
    return FALSE;
  for (guint i = 0; i < CG_N_FOLLOWED_REGISTERS; i++)
    machine->registers[architecture->followed[i]] = values[i];
  machine->registers[architecture->stack_pointer] = frame_address;
  machine->registers[architecture->program_counter] = values[0];
  machine->known = known | (guint64) 1 << architecture->stack_pointer
                   | (guint64) 1 << architecture->program_counter;
  return TRUE;
}

/* The outermost function says that it has no caller, or clears its frame pointer. */
static gboolean
is_outermost (const CgUnwinder *self, const CgMachine *machine, const CgUnwindRule *rule)
{
  guint64 frame_pointer;

  if (rule != &self->frame_pointer_rule)
    return rule->followed[0].kind == CG_RULE_UNDEFINED;
  return cg_machine_get_register (machine, self->architecture->followed[1], &frame_pointer)
         && frame_pointer == 0;
}

CgUnwindEnd
cg_unwinder_run (CgUnwinder *self, CgMachine *machine, CgFindCodeFunc find_code, gconstpointer data,
                 CgNumbers *addresses)
{
  const guint64 *program_counter = &machine->registers[self->architecture->program_counter];
  guint64 address = *program_counter;
  CgCodeRange code;

  cg_vec_push (addresses, address);
  if (!find_code (data, address, &code))
    return CG_UNWIND_NO_RULE;
  for (guint i = 0; i < MAX_FRAMES; i++)
    {
      const CgUnwindRule *rule = find_rule (self, &code, address);

      if (rule == NULL)
        return CG_UNWIND_NO_RULE;
      if (is_outermost (self, machine, rule))
        return CG_UNWIND_COMPLETE;
      if (!step (self->architecture, machine, rule))
        return machine->has_run_out && rule != &self->frame_pointer_rule ? CG_UNWIND_OUT_OF_STACK
                                                                         : CG_UNWIND_NO_RULE;
      if (*program_counter == 0)
        return CG_UNWIND_COMPLETE;

      /* An address that is not in any code was no return address, and must not become a frame. */
      address = *program_counter - !rule->is_signal_frame;
      if ((address < code.start || address >= code.end) && !find_code (data, address, &code))
        return CG_UNWIND_NO_RULE;
      cg_vec_push (addresses, address);
    }
  return CG_UNWIND_OUT_OF_STACK;
}
