/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-chain.h"

#include "formats/perf-data/cg-perf-binaries.h"

#define NO_REGISTER 0xff
#define ARM64_PROGRAM_COUNTER 32

typedef struct
{
  GTree *ranges;
  const CgArchitecture *architecture;
} CodeSearch;

const CgArchitecture *
cg_perf_find_architecture (const CgPerfHeader *header, const CgPerfEvent *event)
{
  const char *name = header->architecture;
  guint64 registers = event->attributes.registers;

  if (header->is_big_endian || !(event->attributes.sample_fields & PERF_SAMPLE_STACK_USER))
    return NULL;
  /* A file that was cut has lost the name, but perf asks each architecture for its own registers.
   */
  if (name == NULL)
    name = registers == 0xff0fff ? "x86_64" : (guint32) registers == G_MAXUINT32 ? "aarch64" : "";
  if (g_str_equal (name, "x86_64"))
    return &cg_architecture_x86_64;
  return g_str_equal (name, "aarch64") || g_str_equal (name, "arm64") ? &cg_architecture_arm64
                                                                      : NULL;
}

/* From perf's number for a register to DWARF's. */
static guint
translate_register (const CgArchitecture *architecture, guint number)
{
  static const guint8 x86_64[] = { 0, 3, 2,  1,  4,  5,  6,  7, 16, [9 ... 15] = NO_REGISTER,
                                   8, 9, 10, 11, 12, 13, 14, 15 };

  if (architecture == &cg_architecture_x86_64)
    return number < G_N_ELEMENTS (x86_64) ? x86_64[number] : NO_REGISTER;
  return number <= ARM64_PROGRAM_COUNTER ? number : NO_REGISTER;
}

/* FALSE if the sample lacks the registers that unwinding starts from. */
static gboolean
load_machine (CgMachine *machine, const CgPerfSample *sample, const CgArchitecture *architecture)
{
  CgPerfCursor values = sample->registers;
  guint64 program_counter;

  for (guint64 bits = sample->stamp.event->attributes.registers;
       bits != 0 && values.at < values.end; bits &= bits - 1)
    {
      guint number = translate_register (architecture, __builtin_ctzll (bits));
      guint64 value = cg_perf_take_u64 (&values);

      if (number == NO_REGISTER)
        continue;
      machine->registers[number] = value;
      machine->known |= (guint64) 1 << number;
    }
  machine->stack = sample->stack.at;
  machine->stack_size = cg_perf_cursor_get_rest (&sample->stack);
  return cg_machine_get_register (machine, architecture->stack_pointer, &machine->stack_start)
         && cg_machine_get_register (machine, architecture->program_counter, &program_counter)
         && program_counter != 0;
}

static gboolean
find_code (gconstpointer data, guint64 address, CgCodeRange *code)
{
  const CodeSearch *search = data;
  const CgPerfRange *range = cg_perf_ranges_find (search->ranges, address);

  if (range != NULL)
    *code = (CgCodeRange){ range->start, range->end, range->offset,
                           cg_perf_binary_get_unwind_table (range->owner, search->architecture) };
  return range != NULL;
}

static void
drop_user_part (CgPerfWalker *self, CgPerfChain *chain)
{
  self->addresses.len -= chain->n_user;
  chain->n_user = 0;
}

static void
unwind (CgPerfWalker *self, CgPerfChain *chain, const CgPerfSample *sample, CodeSearch search)
{
  CgMachine machine = { .known = 0 };
  CgUnwindEnd end = CG_UNWIND_NO_RULE;
  gsize first;

  if (!load_machine (&machine, sample, search.architecture))
    return;
  drop_user_part (self, chain);
  first = self->addresses.len;
  if (self->unwinder == NULL)
    self->unwinder = cg_unwinder_new (search.architecture);
  if (sample->register_abi == PERF_SAMPLE_REGS_ABI_64)
    end = cg_unwinder_run (self->unwinder, &machine, find_code, &search, &self->addresses);
  else
    cg_vec_push (&self->addresses, machine.registers[search.architecture->program_counter]);
  chain->n_user = self->addresses.len - first;
  chain->end = end == CG_UNWIND_COMPLETE       ? CG_PERF_CHAIN_WHOLE
               : end == CG_UNWIND_OUT_OF_STACK ? CG_PERF_CHAIN_BEYOND_COPY
                                               : CG_PERF_CHAIN_NO_RULE;
}

/* An address that comes out of the order of CgPerfChain is damage, and is left out. */
static void
append (CgPerfWalker *self, CgPerfChain *chain, guint mode, guint64 address)
{
  if (mode == PERF_RECORD_MISC_USER)
    chain->n_user++;
  else if (mode == PERF_RECORD_MISC_KERNEL && chain->n_user == 0)
    chain->n_kernel++;
  else if (chain->n_kernel + chain->n_user == 0)
    chain->n_foreign++;
  else
    return;
  cg_vec_push (&self->addresses, address);
}

/* The first address after a marker is where the code was interrupted. The others are return
 * addresses, which may belong to the next line or even the next function. */
static void
append_recorded (CgPerfWalker *self, CgPerfChain *chain, guint mode, CgPerfCursor words)
{
  gboolean is_return_address = FALSE;

  while (words.at < words.end)
    {
      guint64 word = cg_perf_take_u64 (&words);

      if (word < (guint64) PERF_CONTEXT_MAX)
        append (self, chain, mode, word - (is_return_address && word != 0));
      else
        mode = word == (guint64) PERF_CONTEXT_KERNEL ? PERF_RECORD_MISC_KERNEL
               : word == (guint64) PERF_CONTEXT_USER ? PERF_RECORD_MISC_USER
                                                     : PERF_RECORD_MISC_HYPERVISOR;
      is_return_address = word < (guint64) PERF_CONTEXT_MAX;
    }
}

/* The processor notes where each call that has not returned was made, and where it led. */
static void
append_branches (CgPerfWalker *self, CgPerfChain *chain, CgPerfCursor branches)
{
  drop_user_part (self, chain);
  while (branches.at < branches.end)
    {
      guint64 from = cg_perf_take_u64 (&branches);
      guint64 to = cg_perf_take_u64 (&branches);

      cg_perf_take_u64 (&branches); /* flags */
      if (chain->n_user == 0)
        append (self, chain, PERF_RECORD_MISC_USER, to);
      append (self, chain, PERF_RECORD_MISC_USER, from);
    }
}

CgPerfChain
cg_perf_walker_walk (CgPerfWalker *self, const CgPerfSample *sample, CgPerfCursor deferred,
                     GTree *ranges, const CgArchitecture *architecture)
{
  const CgPerfAttributes *attributes = &sample->stamp.event->attributes;
  CgPerfChain chain = { self->addresses.len };
  CgPerfCursor recorded = sample->chain;
  guint64 cookie;

  /* The marker and the cookie are no addresses. */
  if (cg_perf_sample_is_deferred (sample, &cookie))
    recorded.end -= 2 * sizeof cookie;
  append_recorded (self, &chain, sample->mode, recorded);
  append_recorded (self, &chain, PERF_RECORD_MISC_USER, deferred);
  if (self->addresses.len == chain.first)
    append (self, &chain, sample->mode, sample->address);

  if ((attributes->branch_fields & PERF_SAMPLE_BRANCH_CALL_STACK)
      && sample->branches.at < sample->branches.end)
    append_branches (self, &chain, sample->branches);
  else if (self->addresses.len - chain.first == attributes->max_chain_length)
    chain.end = CG_PERF_CHAIN_AT_LIMIT;
  else if (architecture == NULL && sample->stack.at < sample->stack.end)
    chain.end = CG_PERF_CHAIN_NO_RULE;
  if (architecture != NULL)
    unwind (self, &chain, sample, (CodeSearch){ ranges, architecture });
  return chain;
}

void
cg_perf_walker_clear (CgPerfWalker *self)
{
  cg_vec_clear (&self->addresses);
  g_clear_pointer (&self->unwinder, cg_unwinder_free);
}
