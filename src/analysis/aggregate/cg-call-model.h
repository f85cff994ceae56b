/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The questions that tables, searches and rankings ask about who calls whom at what cost. Stacks
 * answer them in one way and call graphs in another, and the code that asks does not test which.
 *
 * Any thread may call these. Metrics are real ones and costs are unscaled, unless a function says
 * otherwise. A "place" is a node of the call tree, or in a call graph a function. */
#pragma once

#include "analysis/query/cg-query.h"

typedef struct _CgAggregate CgAggregate;

typedef enum
{
  CG_SELF,
  CG_INCLUSIVE, /* for a caller or callee, the cost through it */
  CG_CALLS,     /* the same for every metric */
} CgValue;

/* Where a place lies relative to some chosen functions. */
typedef enum
{
  CG_HIT_BELOW = 1 << 0, /* One of them is among its callees, at any depth. */
  CG_HIT_ABOVE = 1 << 1, /* One of them is among its callers. */
} CgReach;

/* Some of the calls from one function to another, on one side. The parts of a pair add up. */
typedef struct
{
  CgFunctionId caller;
  CgFunctionId callee;
  CgSide side;
  gint64 count;
  const gint64 *costs;      /* by real metric; NULL if an enclosing part has counted them */
  gboolean is_within_cycle; /* A call graph cannot tell what such calls cost. */
} CgCallPart;

typedef void (*CgCallPartFunc) (const CgCallPart *part, gpointer data);
typedef void (*CgOwnCostFunc) (guint32 place, CgFunctionId function, gint64 cost, gpointer data);

typedef struct
{
  gboolean has_stacks;

  /* Sets the bit 1 << side for each function that occurs on that side. */
  void (*mark_functions) (const CgAggregate *aggregate, guint8 *sides);

  /* Adds each function's value to the row of @column that @rows gives for it. Functions may share a
   * row, unless the value is CG_INCLUSIVE. */
  void (*add_function_costs) (const CgAggregate *aggregate, CgValue value, CgSide side,
                              guint metric, const guint32 *rows, gint64 *column);

  /* Adds the inclusive cost of each group of functions, in which a stack counts once. It is NULL
   * where that cannot be told. */
  void (*add_group_totals) (const CgAggregate *aggregate, CgSide side, guint metric,
                            const guint32 *groups, guint32 n_groups, gint64 *column);

  /* Visits the calls from @caller to @callee, either of which may be CG_NONE for any function. */
  void (*each_call) (const CgAggregate *aggregate, CgFunctionId caller, CgFunctionId callee,
                     CgCallPartFunc visit, gpointer data, GCancellable *cancellable);

  /* Visits the places that have a cost of their own. @metric may be derived, and costs are scaled.
   */
  void (*each_own_cost) (const CgAggregate *aggregate, CgSide side, guint metric,
                         CgOwnCostFunc visit, gpointer data);

  /* Returns a CgReach for each place, given a byte for each function. The caller frees it. */
  guint8 *(*find_reach) (const CgAggregate *aggregate, const guint8 *hits);

  /* The cost of the stacks that hold a hit, or in a call graph the hits' self cost. */
  gint64 (*sum_hits) (const CgAggregate *aggregate, const guint8 *hits, const guint8 *reach,
                      CgSide side, guint metric);

  /* A number that the members of one cycle share, or CG_NONE if the function's costs are not
   * affected by one. With stacks they never are. */
  guint32 (*find_cycle) (const CgAggregate *aggregate, CgSide side, CgFunctionId function);

  /* What no inclusive cost may exceed. Calls in a graph can claim more than there is. */
  gint64 (*get_cap) (const CgAggregate *aggregate, CgSide side, guint metric);
} CgCallModel;

/* For an aggregate whose sides all have stacks, and for any other. */
extern const CgCallModel cg_stack_model;
extern const CgCallModel cg_graph_model;
