/* A table or a tree, written row by row as JSON or CSV. Neither changes with the locale. */
#pragma once

#include "analysis/cg-column.h"
#include "base/cg-output.h"

typedef struct
{
  CgRows *rows;
  CgOrder order;
  gboolean is_tree;  /* rows have ids and parents, and children are listed too */
  guint64 max_depth; /* in levels; 0 for all */
  guint64 max_rows;  /* 0 for all */
} CgListing;

/* One listed row. Ids count from 0. */
typedef struct
{
  CgRows *rows;
  guint32 row;
  guint32 depth;
  gint64 id;
  gint64 parent; /* -1 at a root */
} CgListed;

/* Returns FALSE to stop. */
typedef gboolean (*CgListedFunc) (const CgListed *listed, gpointer data);

void cg_listing_each (const CgListing *listing, CgListedFunc visit, gpointer data);

/* An object with the rows under @key. */
void cg_listing_write_json (const CgListing *listing, const char *key, CgOutput *output);
void cg_listing_write_csv (const CgListing *listing, CgOutput *output);

/* A number as JSON and CSV spell it, or @none for NaN. */
void cg_append_real (GString *out, double number, const char *none);
