/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The questions that tables, searches and rankings ask about who calls whom at what cost. Stacks
 * answer them in one way and call graphs in another, and the code that asks does not test which.
 *
 * Any thread may call these. Metrics are cost columns and costs are unscaled, unless a function
 * says otherwise. A "place" is a node of the call tree, or in a call graph a function. */
#pragma once

#include "analysis/query/cg-query.h"

typedef struct _CgAggregate CgAggregate;

typedef enum
{
  CG_SELF,
  CG_INCLUSIVE, /* for a caller or callee, the cost through it */
  CG_CALLS,     /* the same for every metric */
} CgValue;

/* Where a place lies relative to the "hits", which are the functions that a search chose. */
typedef enum
{
  CG_HIT_BELOW = 1 << 0, /* A hit is among its callees, at any depth. */
  CG_HIT_ABOVE = 1 << 1, /* A hit is among its callers, at any depth. */
} CgReach;

/* Some of the calls from one function to another, on one side. Adding up all parts with the same
 * caller and callee gives the whole. A part is valid only while it is being visited. */
typedef struct
{
  CgFunctionId caller;
  CgFunctionId callee;
  CgSide side;
  gint64 count;
  /* The costs by real metric, or NULL if an outer call of the same pair includes them. */
  const gint64 *costs;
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

  /* Adds the inclusive cost of each group of functions to @column, counting each stack once for
   * a group. @groups gives each function's group. This member is NULL for call graphs, which
   * cannot tell that cost. */
  void (*add_group_totals) (const CgAggregate *aggregate, CgSide side, guint metric,
                            const guint32 *groups, guint32 n_groups, gint64 *column);

  /* Visits the calls from @caller to @callee, either of which may be CG_NONE for any function. */
  void (*each_call) (const CgAggregate *aggregate, CgFunctionId caller, CgFunctionId callee,
                     CgCallPartFunc visit, gpointer data, GCancellable *cancellable);

  /* Visits the places that have a cost of their own. @metric may be derived, and costs are scaled.
   */
  void (*each_own_cost) (const CgAggregate *aggregate, CgSide side, guint metric,
                         CgOwnCostFunc visit, gpointer data);

  /* Returns a byte of CgReach flags for each place, which the caller frees. @hits has a byte for
   * each function. */
  guint8 *(*find_reach) (const CgAggregate *aggregate, const guint8 *hits);

  /* Returns the cost of the stacks that hold a hit, or in a call graph the hits' self cost.
   * @reach comes from find_reach(). */
  gint64 (*sum_hits) (const CgAggregate *aggregate, const guint8 *hits, const guint8 *reach,
                      CgSide side, guint metric);

  /* Returns a number that the members of one cycle share, or CG_NONE if the function is in no
   * cycle. With stacks it is always CG_NONE, because cycles do not affect their costs. */
  guint32 (*find_cycle) (const CgAggregate *aggregate, CgSide side, CgFunctionId function);

  /* Returns the upper limit for inclusive costs. The calls in a graph can claim more than the
   * total. */
  gint64 (*get_cap) (const CgAggregate *aggregate, CgSide side, guint metric);
} CgCallModel;

/* The first serves an aggregate whose sides all have stacks, and the second any other. */
extern const CgCallModel cg_stack_model;
extern const CgCallModel cg_graph_model;
