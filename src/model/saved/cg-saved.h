/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Callgrove's own file, which holds a profile whole. docs/formats/callgrove.md describes it. Any
 * thread may call these. */
#pragma once

#include "model/cg-builder.h"

/* The file starts with these bytes, then a version of 4 bytes and the body's length in 8. */
#define CG_SAVED_MAGIC                                                                             \
  "\x89"                                                                                           \
  "Callgrove\r\n"
#define CG_SAVED_MAGIC_SIZE 12
#define CG_SAVED_HEADER_SIZE 24
#define CG_SAVED_VERSION 1

/* What goes into a file. It is all borrowed, and all but the first profile may be NULL. */
typedef struct
{
  const CgProfile *profiles[2]; /* the newer one, and the base of a comparison */
  const CgKeptCode *code[2];
  gboolean are_runs;
  GStrv renames;
  GVariant *view;
  GVariant *notes;
} CgSavedContents;

/* Appends the whole file to @out. Costs by instruction are read from the file that has them. If
 * that fails they are left out, and a sentence on it is added to @omissions, which may be NULL. */
void cg_saved_write (const CgSavedContents *contents, GString *out, GPtrArray *omissions,
                     GCancellable *cancellable);

/* Returns what is static about the format of this name, or FALSE if there is no such format. */
typedef gboolean (*CgSavedFormatFunc) (gconstpointer data, const char *name,
                                       const char **static_name, const char **title,
                                       const CgMetricPreset **presets);

/* Fills a builder that has only its origin from all bytes of a file, which start with the magic.
 * Whatever they hold, the profile that comes of it keeps every rule of the model. */
gboolean cg_saved_read (CgBuilder *builder, GBytes *bytes, CgSavedFormatFunc find_format,
                        gconstpointer data, GError **error);
