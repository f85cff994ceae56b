/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Names for ranges of addresses. One thread fills a table and sorts it. From then on it is frozen,
 * and any thread may read it. */
#pragma once

#include "base/cg-base.h"
#include "base/cg-text.h"
#include "base/containers/cg-vec.h"

typedef struct _CgSymbolTable CgSymbolTable;

CgSymbolTable *cg_symbol_table_new (void);
void cg_symbol_table_free (CgSymbolTable *table);

/* Copies @name. A symbol without a size runs to the next one, and to @end at most. Of several names
 * for one address, a lower @rank is preferred. */
void cg_symbol_table_add (CgSymbolTable *table, CgText name, guint64 start, guint64 end,
                          gboolean has_size, guint rank);

void cg_symbol_table_sort (CgSymbolTable *table, GCancellable *cancellable);

/* The name of the innermost symbol that holds @address, or NULL. It lives as long as the table. */
const char *cg_symbol_table_lookup (const CgSymbolTable *table, guint64 address);

typedef struct
{
  guint64 start;
  guint64 end;
} CgAddressRange;

typedef CG_VEC (CgAddressRange) CgAddressRanges;

/* The range of that symbol. FALSE if there is none. */
gboolean cg_symbol_table_find_range (const CgSymbolTable *table, guint64 address,
                                     CgAddressRange *range);

/* Appends the range of each symbol whose name, as it is spelt in the table, holds @part. */
void cg_symbol_table_search (const CgSymbolTable *table, const char *part, CgAddressRanges *ranges);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgSymbolTable, cg_symbol_table_free)
