/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes an aggregate, with its filters and range, in the formats of other tools. Any thread may
 * call these, but they block. A CgExport borrows all that it points to. */
#pragma once

#include "analysis/rows/cg-row-set.h"
#include "analysis/source/cg-code-search.h"
#include "report/cg-listing.h"

typedef struct
{
  CgAggregate *aggregate;
  guint metric;           /* for the formats that hold only one metric */
  CgDirection direction;  /* of a flame graph */
  const CgIds *zoom;      /* the path that a flame graph is zoomed to; may be NULL */
  const CgListing *table; /* for CSV */
  GStrv other_inputs;     /* files besides the profiles that must not be replaced; may be NULL */
  GPtrArray *omissions;   /* receives a sentence for each metric that is left out; may be NULL */

  /* These are for the report and for Callgrove's own file. Each pointer may be NULL. */
  const CgCodeSearch *search;
  gboolean omits_source;
  GVariant *notes; /* see cg-notes.h; without them, those that the profile was saved with count */
  GVariant *view;  /* likewise */
} CgExport;

static inline const CgCodeSearch *
cg_export_get_search (const CgExport *export)
{
  static const CgCodeSearch usual_places;

  return export->search ?: &usual_places;
}

/* May return NULL. */
static inline GVariant *
cg_export_get_notes (const CgExport *export)
{
  return export->notes ?: export->aggregate->profile_set->profiles[CG_AFTER]->saved_notes;
}

typedef struct
{
  const char *name;
  const char *title; /* marked with N_() */
  const char *extension;
  /* Exactly one of these is set. `write` streams to an output, and can refuse by setting the
   * output's error before it writes anything. `write_file` fills an empty file that exists
   * already. */
  void (*write) (const CgExport *export, CgOutput *output);
  gboolean (*write_file) (const CgExport *export, const char *path, GCancellable *cancellable,
                          GError **error);
  gboolean can_hold_source;
} CgExportKind;

/* The kinds that need only an aggregate. The list ends with a zeroed entry. */
extern const CgExportKind cg_export_kinds[];

/* The CSV of the export's `table`. */
extern const CgExportKind cg_export_table_kind;

/* Returns the entry of cg_export_kinds with this name, or NULL with an error that lists the
 * names. */
const CgExportKind *cg_export_find_kind (const char *name, GError **error);

/* Writes to a temporary name and renames that, so a failure leaves an existing file as it was.
 * Refuses to replace a file that the data was read from. A signal that ends the process meanwhile
 * removes the temporary file. */
gboolean cg_export_save (const CgExportKind *kind, const CgExport *export, const char *path,
                         GCancellable *cancellable, GError **error);

/* The same for bytes that are ready, such as a picture. */
gboolean cg_export_save_bytes (const CgAggregate *aggregate, GBytes *bytes, const char *path,
                               GCancellable *cancellable, GError **error);

/* A writer calls this when @metric has negative costs, which readers of its @format would drop
 * or misread. If that is the export's own metric, this sets the output's error and returns NULL.
 * Otherwise it returns a sentence which says that the metric is left out, and adds a copy to
 * `omissions`. The caller frees the sentence. */
char *cg_export_omit_negative (const CgExport *export, guint metric, const char *format,
                               CgOutput *output);

/* These are the `write` and `write_file` functions of the kinds. */
void cg_export_write_folded (const CgExport *export, CgOutput *output);
void cg_export_write_pprof (const CgExport *export, CgOutput *output);
void cg_export_write_callgrind (const CgExport *export, CgOutput *output);
void cg_export_write_svg (const CgExport *export, CgOutput *output);
void cg_export_write_dot (const CgExport *export, CgOutput *output);
void cg_export_write_callgrove (const CgExport *export, CgOutput *output);
gboolean cg_export_write_sqlite (const CgExport *export, const char *path,
                                 GCancellable *cancellable, GError **error);
