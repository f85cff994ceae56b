/* The caller/callee table and the lists that hang from it. All are exact. A stack counts once in an
 * inclusive cost, however often the function, pair or line recurs in it. */
#pragma once

#include "analysis/cg-trees.h"

/* Every function, with its self and inclusive cost. */
CgRows *cg_function_table_new (CgMerged *merged);

/* A function's callers (CG_BOTTOM_UP) or callees (CG_TOP_DOWN), with the cost through each. */
CgRows *cg_neighbours_new (CgMerged *merged, CgFunctionId function, CgDirection direction);

/* A function's source lines; the children of a line are the functions that it calls. */
CgRows *cg_lines_new (CgMerged *merged, CgFunctionId function);

/* The groups of mutually recursive functions in a function table. Each is named after its member
 * that is heaviest in @metric. */
CgRows *cg_cycles_new (CgRows *functions, guint metric);

/* The functions outside the cycle of @member that call into it, or that it calls. */
CgRows *cg_cycle_neighbours_new (CgMerged *merged, CgFunctionId member, CgDirection direction);

typedef enum
{
  CG_GROUP_NONE,
  CG_GROUP_MODULE,
  CG_GROUP_FILE,
  CG_GROUP_CLASS,
} CgGrouping;

/* A function table as groups, whose children are its functions. A call graph cannot tell a group's
 * inclusive cost. */
CgRows *cg_groups_new (CgRows *functions, CgGrouping grouping);
