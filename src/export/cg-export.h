/* Writes merged data, with its filters and range, in the formats of other tools. */
#pragma once

#include "analysis/cg-trees.h"
#include "export/cg-listing.h"

typedef struct
{
  CgMerged *merged;
  guint metric;           /* for the formats that hold one */
  CgDirection direction;  /* of a flame graph */
  const CgIds *zoom;      /* likewise; may be NULL */
  const CgListing *table; /* for CSV */
} CgExport;

typedef struct
{
  const char *name;
  const char *title; /* marked with N_() */
  const char *extension;
  /* One of these is set; the second fills an empty file. */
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
 * Refuses to replace a file that the data was read from. */
gboolean cg_export_save (const CgExportKind *kind, const CgExport *export, const char *path,
                         GCancellable *cancellable, GError **error);

/* The same for bytes that are ready, such as a picture. */
gboolean cg_export_save_bytes (const CgMerged *merged, GBytes *bytes, const char *path,
                               GCancellable *cancellable, GError **error);

/* The writers. */
void cg_export_write_folded (const CgExport *export, CgOutput *output);
void cg_export_write_pprof (const CgExport *export, CgOutput *output);
void cg_export_write_callgrind (const CgExport *export, CgOutput *output);
void cg_export_write_svg (const CgExport *export, CgOutput *output);
void cg_export_write_dot (const CgExport *export, CgOutput *output);
gboolean cg_export_write_sqlite (const CgExport *export, const char *path,
                                 GCancellable *cancellable, GError **error);
