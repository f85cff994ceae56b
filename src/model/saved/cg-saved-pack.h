/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Packs tables into the sections of a saved file. A section is a dictionary from the name of a
 * column to its bytes. One thread uses a packer. */
#pragma once

#include "model/saved/cg-saved-tables.h"

#include <zstd.h>

/* Numbers the strings in the order of their first use. One that nothing refers to is thus left out,
 * whatever a reader may have seen on its way. */
typedef struct
{
  const CgStrings *strings;
  guint32 *numbers; /* by id; CG_NONE until it is used */
  CgIds used;       /* the id of each number */
  CgSavedRows bytes;
  ZSTD_CCtx *zstd;
  GCancellable *cancellable;
} CgPacker;

CgPacker cg_packer_begin (const CgStrings *strings, GCancellable *cancellable);
void cg_packer_clear (CgPacker *packer);

/* @owner is the struct that the list of @tables is for. */
void cg_pack_tables (CgPacker *packer, GVariantDict *section, const CgSavedTable *tables,
                     gconstpointer owner);
void cg_pack_costs (CgPacker *packer, GVariantDict *section, const char *name,
                    const CgCosts *costs);
void cg_pack_bytes (CgPacker *packer, GVariantDict *section, const char *name, const guint8 *bytes,
                    gsize size);

/* Call this last, since it packs the strings that have been used. */
void cg_pack_strings (CgPacker *packer, GVariantDict *section);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgPacker, cg_packer_clear)
