/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes an aggregate, with its filters and range, in the formats of other tools. */
#pragma once

#include "analysis/rows/cg-row-set.h"
#include "report/cg-listing.h"

typedef struct
{
  CgAggregate *aggregate;
  guint metric;           /* for the formats that hold one */
  CgDirection direction;  /* of a flame graph */
  const CgIds *zoom;      /* likewise; may be NULL */
  const CgListing *table; /* for CSV */
  GStrv other_inputs;     /* files besides the profiles that must not be replaced; may be NULL */
  GPtrArray *omissions;   /* is given a sentence for each metric that is left out; may be NULL */
} CgExport;

typedef struct
{
  const char *name;
  const char *title; /* marked with N_() */
  const char *extension;
  /* One of these is set. The first refuses by setting the output's error before it writes
   * anything, and the second fills an empty file. */
  void (*write) (const CgExport *export, CgOutput *output);
  gboolean (*write_file) (const CgExport *export, const char *path, GCancellable *cancellable,
                          GError **error);
} CgExportKind;

/* Ends with a zeroed one. */
extern const CgExportKind cg_export_kinds[];

/* The CSV of the export's `table`. */
extern const CgExportKind cg_export_table_kind;

const CgExportKind *cg_export_find_kind (const char *name, GError **error);

/* Writes to a temporary name and renames that, so a failure leaves an existing file as it was.
 * Refuses to replace a file that the data was read from. A signal that ends the process meanwhile
 * removes the temporary file. */
gboolean cg_export_save (const CgExportKind *kind, const CgExport *export, const char *path,
                         GCancellable *cancellable, GError **error);

/* The same for bytes that are ready, such as a picture. */
gboolean cg_export_save_bytes (const CgAggregate *aggregate, GBytes *bytes, const char *path,
                               GCancellable *cancellable, GError **error);

/* For a format whose readers drop or misread negative costs, when @metric has some. If that is the
 * export's metric, sets the output's error and returns NULL. Otherwise returns a sentence for the
 * file, which says that the metric is left out. */
char *cg_export_omit_negative (const CgExport *export, guint metric, const char *format,
                               CgOutput *output);

/* The writers. */
void cg_export_write_folded (const CgExport *export, CgOutput *output);
void cg_export_write_pprof (const CgExport *export, CgOutput *output);
void cg_export_write_callgrind (const CgExport *export, CgOutput *output);
void cg_export_write_svg (const CgExport *export, CgOutput *output);
void cg_export_write_dot (const CgExport *export, CgOutput *output);
gboolean cg_export_write_sqlite (const CgExport *export, const char *path,
                                 GCancellable *cancellable, GError **error);
