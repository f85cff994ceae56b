/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Adds up the costs of one function by place, which is a source line or an instruction. The caller
 * says which row each place is. The costs are exact: a stack counts once in an inclusive cost,
 * however often it passes the same place. One thread uses this. */
#pragma once

#include "analysis/rows/cg-row-set.h"

typedef struct _CgPlaceCosts CgPlaceCosts;

/* These return the row for a frame of the function, and for a row of a call graph. */
typedef guint32 (*CgFramePlaceFunc) (gpointer data, CgSide side, const CgFrame *frame,
                                     const CgSymbol *symbol);
typedef guint32 (*CgGraphPlaceFunc) (gpointer data, CgSide side, const CgLineCost *line,
                                     gsize index);

CgPlaceCosts *cg_place_costs_new (CgAggregate *aggregate, CgFunctionId function,
                                  GCancellable *cancellable);

/* Returns the row that has @key, and notes that it is at @place on @side. Rows count from 0 in the
 * order of their first use. All places of the newer side must come before those of the base. */
guint32 cg_place_costs_get_row (CgPlaceCosts *costs, guint64 key, CgLine place, CgSide side);

void cg_place_costs_add_stacks (CgPlaceCosts *costs, CgSide side, CgFramePlaceFunc get_row,
                                gpointer data);
void cg_place_costs_add_graph (CgPlaceCosts *costs, CgSide side, const CgGraphLines *lines,
                               CgGraphPlaceFunc get_row, gpointer data);

/* Frees @costs, and returns its rows. The children of a row are the functions that it calls. */
CgRowSet *cg_place_costs_finish (CgPlaceCosts *costs);
