/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Unpacks the sections of a saved file into tables. Nothing in a section is trusted. After any
 * damage `is_damaged` is set, and what was filled is fit only to be freed. One thread uses an
 * unpacker, which heeds that thread's current cancellable. */
#pragma once

#include "model/saved/cg-saved-tables.h"

typedef struct
{
  /* How many rows each domain has. A table sets that of the one that it defines. */
  gsize sizes[CG_N_SAVED_DOMAINS];
  const CgIds *strings; /* the id of each string of the file */
  gboolean is_damaged;
} CgUnpacker;

/* Adds the strings of a section to @pool, and their ids to @ids, which must outlive their use. */
void cg_unpack_strings (CgUnpacker *unpacker, GVariantDict *section, CgStrings *pool, CgIds *ids);

/* The vectors of @owner must be empty. */
void cg_unpack_tables (CgUnpacker *unpacker, GVariantDict *section, const CgSavedTable *tables,
                       gpointer owner);

/* Fills the empty @costs of a table that has @n_rows. */
void cg_unpack_costs (CgUnpacker *unpacker, GVariantDict *section, const char *name, gsize n_rows,
                      CgCosts *costs);

void cg_unpack_line_costs (CgUnpacker *unpacker, GVariantDict *section, CgLineCosts *lines);

/* The caller clears the result, which is empty if the section has no such entry. */
CgSavedRows cg_unpack_bytes (CgUnpacker *unpacker, GVariantDict *section, const char *name);
