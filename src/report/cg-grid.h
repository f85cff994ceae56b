/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Text in aligned columns, for a terminal. One thread uses a grid, and frees it. */
#pragma once

#include "base/containers/cg-vec.h"
#include "base/io/cg-output.h"

typedef struct _CgGrid CgGrid;

/* @alignments has an l or an r for each column. */
CgGrid *cg_grid_new (const char *alignments);
void cg_grid_free (CgGrid *grid);

/* Adds a copy of @text as the next cell, filling the grid row by row. Control characters are
 * escaped, and NULL is an empty cell. */
void cg_grid_add (CgGrid *grid, const char *text);
/* As cg_grid_add(), and frees @text. */
void cg_grid_take (CgGrid *grid, char *text);

void cg_grid_write (const CgGrid *grid, CgOutput *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgGrid, cg_grid_free)
