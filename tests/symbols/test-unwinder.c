/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stacks that are made by hand, for the places where a sample seldom falls and for arm64. */

#include "formats/firefox/pond.h"
#include "symbols/binaries/unwind/cg-unwinder.h"

#define STACK 0x7000000

static const char arm64_source[] =
    ".globl _start\n_start: .cfi_startproc; .cfi_undefined x30; bl middle; nop; .cfi_endproc\n"
    "middle: .cfi_startproc; stp x29, x30, [sp, -32]!; .cfi_def_cfa_offset 32; .cfi_offset x29, "
    "-32; .cfi_offset x30, -24; bl leaf; nop; .cfi_endproc\n"
    "leaf: .cfi_startproc; nop; ret; .cfi_endproc\n";

static const char x86_64_source[] = ".globl _start\n_start: .cfi_startproc; .cfi_undefined rip; "
                                    "call puts@PLT; after: nop; .cfi_endproc\n"
                                    ".section .note.GNU-stack\n";

/* Both programs are linked so that each address is its own offset into the file. */
static gboolean
find_code (gconstpointer table, guint64 address, CgCodeRange *range)
{
  *range = (CgCodeRange){ 0, 0x100000, 0, (CgUnwindTable *) table };
  return address < range->end;
}

static char *
assemble (const char *source, const char *command)
{
  g_autofree char *path = cg_test_scratch_path ("code.s");

  g_assert_true (g_file_set_contents (path, source, -1, NULL));
  g_free (cg_test_run ("sh", "-c", command, NULL));
  return cg_test_scratch_path ("code");
}

static void
assert_unwinds (const char *path, const CgArchitecture *architecture, CgMachine machine,
                CgUnwindEnd end, gsize n_frames, guint64 outermost)
{
  const CgBinarySearch search = { NULL };
  g_autoptr (CgBinary) binary = cg_binary_new_from_file (&search, cg_elf_file_open (path, NULL));
  CgUnwindTable *table = cg_unwind_table_new (binary, architecture);
  CgUnwinder *unwinder = cg_unwinder_new (architecture);
  g_auto (CgNumbers) addresses = { 0 };

  machine.known = G_MAXUINT64;
  machine.stack_start = machine.registers[architecture->stack_pointer] = STACK;
  g_assert_cmpint (cg_unwinder_run (unwinder, &machine, find_code, table, &addresses), ==, end);
  g_assert_cmpuint (addresses.len, ==, n_frames);
  g_assert_cmphex (cg_vec_last (&addresses), ==, outermost);
  cg_unwinder_free (unwinder);
  cg_unwind_table_free (table);
}

static void
test_arm64_follows_the_link_register_and_drops_signatures (void)
{
  g_autofree char *path =
      assemble (arm64_source, "clang --target=aarch64-linux-gnu -fuse-ld=lld -nostdlib -shared "
                              "-Wl,-z,separate-loadable-segments -o code code.s");
  guint64 start = pond_locate (path, "_start", NULL), middle = pond_locate (path, "middle", NULL);
  const guint64 stack[] = { 0, (start + 4) | (guint64) 0x2b << 48 };
  CgMachine machine = { .registers = { [30] = middle + 8, [32] = pond_locate (path, "leaf", NULL) },
                        .stack = (const guint8 *) stack,
                        .stack_size = sizeof stack };

  assert_unwinds (path, &cg_architecture_arm64, machine, CG_UNWIND_COMPLETE, 3, start + 3);
  machine.stack_size = 8;
  assert_unwinds (path, &cg_architecture_arm64, machine, CG_UNWIND_OUT_OF_STACK, 2, middle + 7);
}

/* A stub pushes one word, 11 bytes after its start. */
static void
test_x86_64_gets_out_of_a_stub (void)
{
  g_autofree char *path = NULL;
  g_autofree char *listing = NULL;
  guint64 after, stub, stack[2] = { 0 };

#ifndef __x86_64__
  g_test_skip ("this needs a linker for x86-64");
  return;
#endif
  path = assemble (x86_64_source, "cc -nostdlib -shared -Wl,-z,lazy -o code code.s");
  listing = cg_test_run ("sh", "-c", "objdump -d code | grep '<puts@plt>:'", NULL);
  stub = g_ascii_strtoull (listing, NULL, 16);
  after = stack[1] = pond_locate (path, "after", NULL);
  assert_unwinds (path, &cg_architecture_x86_64,
                  (CgMachine){ .registers = { [16] = stub },
                               .stack = (const guint8 *) &stack[1],
                               .stack_size = 8 },
                  CG_UNWIND_COMPLETE, 2, after - 1);
  assert_unwinds (path, &cg_architecture_x86_64,
                  (CgMachine){ .registers = { [16] = stub + 11 },
                               .stack = (const guint8 *) stack,
                               .stack_size = 16 },
                  CG_UNWIND_COMPLETE, 2, after - 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/unwinder/arm64-follows-the-link-register-and-drops-signatures",
                   test_arm64_follows_the_link_register_and_drops_signatures);
  g_test_add_func ("/unwinder/x86-64-gets-out-of-a-stub", test_x86_64_gets_out_of_a_stub);
  return g_test_run ();
}
