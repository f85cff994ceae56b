/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which members of the model a saved file holds, and under which names. The writer and the reader
 * both go by these lists, so they cannot disagree. */
#pragma once

#include "model/cg-profile.h"

/* What the numbers of a column are. The reader refuses one that is out of bounds. */
typedef enum
{
  CG_SAVED_ANY,
  CG_SAVED_NOT_NEGATIVE,
  CG_SAVED_BOOLEAN,
  CG_SAVED_STRINGS,
  CG_SAVED_METRICS,
  CG_SAVED_RUNS,
  CG_SAVED_FUNCTIONS,
  CG_SAVED_TRACKS,
  CG_SAVED_MAPPINGS,
  CG_SAVED_FRAMES,
  CG_SAVED_SITES,
  CG_SAVED_STACKS,
  CG_SAVED_KINDS, /* of blocks, in the heap that is being read */
  CG_N_SAVED_DOMAINS
} CgSavedDomain;

typedef struct
{
  const char *name;
  gsize offset; /* within a row */
  gsize size;
  CgSavedDomain domain;
  gboolean may_be_none;
} CgSavedColumn;

#define CG_MAX_SAVED_COLUMNS 16

/* A CG_VEC within some struct. With a `row_size` of 0 it is that struct itself, as one row. */
typedef struct
{
  const char *name;
  gsize offset;
  gsize row_size;
  CgSavedDomain defines; /* the domain that is its row numbers, or CG_SAVED_ANY */
  CgSavedColumn columns[CG_MAX_SAVED_COLUMNS + 1]; /* up to one without a name */
} CgSavedTable;

/* Any CG_VEC has this layout. */
typedef CG_VEC (guint8) CgSavedRows;

/* Each list ends with a zeroed table, and a table refers only to those before it. */
extern const CgSavedTable cg_saved_profile_tables[];     /* of a CgProfile */
extern const CgSavedTable cg_saved_heap_tables[];        /* of a CgHeap */
extern const CgSavedTable cg_saved_line_tables[];        /* of CgLineCosts */
extern const CgSavedTable cg_saved_instruction_tables[]; /* of CgInstructionCosts */
extern const CgSavedTable cg_saved_code_tables[];        /* of CgKeptCode */

/* A metric is its name, title, description and formula, then its unit, scale, kind and role. */
#define CG_SAVED_METRIC_TYPE "(ssssuxuu)"

/* Costs by instruction are stored in this many parts, so that one function's are quick to unpack.
 */
#define CG_N_SAVED_INSTRUCTION_PARTS 64

static inline gsize
cg_saved_get_instruction_part (CgFunctionId function, gsize n_functions)
{
  return (guint64) function * CG_N_SAVED_INSTRUCTION_PARTS / n_functions;
}
