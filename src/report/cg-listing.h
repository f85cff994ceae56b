/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A table or a tree, written row by row as JSON or CSV. Neither changes with the locale. Any
 * thread may call these. A listing borrows all that it points to, and errors of writing are left
 * in the CgOutput. */
#pragma once

#include "analysis/rows/cg-column.h"
#include "base/io/cg-output.h"

/* Leaves out the rows that are small in the order's metric, and all that lies beneath them. A row's
 * size counts gains and losses alike, also those beneath it; see cg_row_set_get_changes(). */
typedef struct
{
  gint64 amount;         /* the least size that is listed; 0 for no cut-off */
  double percent;        /* what the amount was worked out from */
  gboolean is_of_change; /* `percent` is of all gains and losses, and not of the total. */
  guint32 n_spared;      /* this many of the first roots are listed whatever their size */
} CgCutOff;

/* Returns a cut-off at @percent of the total, which is what a user asks for. */
CgCutOff cg_cut_off_of_total (CgRowSet *roots, guint metric, double percent);

/* Returns a cut-off at @percent of the costs' absolute values, or of all changes in a
 * comparison. It lets at most about 100 / @percent rows through on each level, even where costs
 * cancel. */
CgCutOff cg_cut_off_of_sizes (CgRowSet *roots, guint metric, double percent);

typedef struct
{
  CgRowSet *rows;
  CgOrder order;
  gboolean is_tree;  /* rows have ids and parents, and children are listed too */
  guint64 max_depth; /* in levels; 0 for all */
  guint64 max_rows;  /* 0 for all */
  /* If this is zero, an estimated tree gets a default one that spares the roots. */
  CgCutOff cut_off;
  GPtrArray *warnings; /* for JSON; NULL for those of the aggregate */
} CgListing;

/* One listed row. Ids count from 0. */
typedef struct
{
  CgRowSet *rows;
  guint32 row;
  guint32 depth;
  gint64 id;
  gint64 parent;            /* -1 at a root */
  guint32 n_small_children; /* the number of its children that the cut-off leaves out */
} CgListed;

/* What a listing left out. The rows beneath one that is left out are not counted. */
typedef struct
{
  CgCutOff cut_off; /* the one in force */
  guint64 n_small;
  guint64 n_past_limit;
  guint64 n_unopened; /* listed rows at the greatest depth that have children */
} CgLeftOut;

/* Returns FALSE to stop the walk. @listed and its rows are only lent. */
typedef gboolean (*CgListedFunc) (const CgListed *listed, gpointer data);

/* Visits each row before its children. */
CgLeftOut cg_listing_each (const CgListing *listing, CgListedFunc visit, gpointer data);

/* The same for a @write that writes every metric to @output. If memory runs short, the walk stops
 * and leaves that error in @output. */
CgLeftOut cg_listing_write_each (const CgListing *listing, CgListedFunc write, gpointer data,
                                 CgOutput *output);

/* Returns how many whole levels of a tree fit into @n_rows, but at least 1. Returns 0 if the
 * whole tree fits. */
guint64 cg_listing_fit_depth (const CgListing *listing, guint64 n_rows);

/* Writes one JSON object that has the rows under @key. */
void cg_listing_write_json (const CgListing *listing, const char *key, CgOutput *output);
CgLeftOut cg_listing_write_csv (const CgListing *listing, CgOutput *output);

/* Appends a number as CSV spells it, or @none if it is not finite. */
void cg_append_real (GString *out, double number, const char *none);
