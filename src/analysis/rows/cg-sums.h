/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Adds the costs of a node or an edge, in all real metrics, to a row that is being built. */
#pragma once

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/call-graph/cg-call-graph.h"
#include "analysis/rows/cg-row-set-builder.h"

/* The row with this key, noted as occurring on the sides that @node does. */
guint32 cg_sums_node_row (CgRowSetBuilder *builder, guint64 key, CgFunctionId function,
                          guint32 node);

/* On every side. */
void cg_sums_add_node (CgRowSetBuilder *builder, guint32 row, CgValue value, guint32 node);

/* Adds a node's inclusive cost unless it lies within the last one that the row took. Nodes must
 * come in order; @open_until is the guard, and begins empty. */
void cg_sums_add_node_once (CgRowSetBuilder *builder, guint32 row, guint32 node, CgIds *open_until);

/* Its cost as the inclusive one. */
void cg_sums_add_edge_cost (CgRowSetBuilder *builder, guint32 row, CgSide side,
                            const CgCallGraph *graph, guint32 edge);

/* Its cost and calls, to the row of the function at its far end. Returns that row. */
guint32 cg_sums_add_neighbour (CgRowSetBuilder *builder, CgSide side, const CgCallGraph *graph,
                               guint32 edge, CgFunctionId neighbour);
