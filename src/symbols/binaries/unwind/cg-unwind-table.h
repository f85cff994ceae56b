/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How to get from a frame of one binary to its caller's. libdw takes microseconds to work that out
 * for an address, so each answer is reduced to a small rule and kept. Any thread may use a table.
 */
#pragma once

#include "symbols/binaries/cg-binary.h"

#include <elfutils/libdw.h>

/* Besides the stack pointer, the unwinder follows only the return address, the frame pointer, and
 * one more register, which glibc's lazy binding keeps its frame in. */
#define CG_N_FOLLOWED_REGISTERS 3

/* Registers have their DWARF numbers. */
typedef struct
{
  guint8 stack_pointer;
  guint8 program_counter;
  guint8
      followed[CG_N_FOLLOWED_REGISTERS]; /* the return address first, and then the frame pointer */
  guint64 address_mask;                  /* The other bits of a return address are a signature. */
} CgArchitecture;

extern const CgArchitecture cg_architecture_x86_64;
extern const CgArchitecture cg_architecture_arm64;

typedef enum
{
  CG_RULE_UNDEFINED,
  CG_RULE_SAME,     /* The caller has the same value. */
  CG_RULE_SAVED,    /* The value is stored at `offset` from the frame's address. */
  CG_RULE_REGISTER, /* The value is register `base` plus `offset`. */
  CG_RULE_EXPRESSION,
} CgRuleKind;

typedef struct
{
  guint8 kind;
  guint8 base;
  guint16 n_operations;
  gint32 offset;
  const Dwarf_Op *operations; /* of an expression */
} CgValueRule;

typedef struct
{
  CgValueRule frame_address; /* the CFA, which is the caller's stack pointer */
  CgValueRule followed[CG_N_FOLLOWED_REGISTERS];
  gboolean is_signal_frame; /* The "caller" was interrupted, so its address is no return address. */
} CgUnwindRule;

typedef struct _CgUnwindTable CgUnwindTable;

/* @binary must outlive the table. While the table is in use, nothing else may use the binary's
 * files. */
CgUnwindTable *cg_unwind_table_new (CgBinary *binary, const CgArchitecture *architecture);
void cg_unwind_table_free (CgUnwindTable *table);

/* Whether the binary is at hand. This looks for it, if that has not been done. */
gboolean cg_unwind_table_has_binary (CgUnwindTable *table);

/* The rule for an offset into the binary's file, or NULL. It lives as long as the table. */
const CgUnwindRule *cg_unwind_table_find (CgUnwindTable *table, guint64 offset);
