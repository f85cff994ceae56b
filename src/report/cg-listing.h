/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A table or a tree, written row by row as JSON or CSV. Neither changes with the locale. */
#pragma once

#include "analysis/rows/cg-column.h"
#include "base/io/cg-output.h"

/* Leaves out the rows that are small in the order's metric, and all that lies beneath them. A row's
 * size counts gains and losses alike, also those beneath it; see cg_row_set_get_changes(). */
typedef struct
{
  gint64 amount;         /* the least size that is listed; 0 for no cut-off */
  double percent;        /* what the amount was worked out from */
  gboolean is_of_change; /* that is a share of all gains and losses, and not of the total */
  guint32 n_spared;      /* this many of the first roots are listed whatever their size */
} CgCutOff;

/* The cut-off that a user asks for. */
CgCutOff cg_cut_off_of_total (CgRowSet *roots, guint metric, double percent);

/* One that lets about 100 / @percent rows through on each level, even where costs cancel. */
CgCutOff cg_cut_off_of_sizes (CgRowSet *roots, guint metric, double percent);

typedef struct
{
  CgRowSet *rows;
  CgOrder order;
  gboolean is_tree;    /* rows have ids and parents, and children are listed too */
  guint64 max_depth;   /* in levels; 0 for all */
  guint64 max_rows;    /* 0 for all */
  CgCutOff cut_off;    /* without one, an estimated tree has its own below the roots */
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
  guint32 n_small_children; /* that the cut-off leaves out */
} CgListed;

/* What a listing left out. The rows beneath one that is left out are not counted. */
typedef struct
{
  CgCutOff cut_off; /* the one in force */
  guint64 n_small;
  guint64 n_past_limit;
  guint64 n_unopened; /* listed rows at the greatest depth that have children */
} CgLeftOut;

/* Returns FALSE to stop. */
typedef gboolean (*CgListedFunc) (const CgListed *listed, gpointer data);

/* Visits each row before its children. */
CgLeftOut cg_listing_each (const CgListing *listing, CgListedFunc visit, gpointer data);

/* How many whole levels of a tree fit into @n_rows: at least 1, or 0 if all do. */
guint64 cg_listing_fit_depth (const CgListing *listing, guint64 n_rows);

/* An object with the rows under @key. */
void cg_listing_write_json (const CgListing *listing, const char *key, CgOutput *output);
CgLeftOut cg_listing_write_csv (const CgListing *listing, CgOutput *output);

/* A number as CSV spells it, or @none for NaN. */
void cg_append_real (GString *out, double number, const char *none);
