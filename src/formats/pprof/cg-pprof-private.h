/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The state of the pprof reader. A profile's records come in any order, so they are first kept with
 * the file's own ids and string indices, and resolved when the file has ended.
 *
 * The read function owns the state, and only its thread may use it. A function that meets a fault
 * leaves it in `error`, and the texts that are returned belong to the builder. */
#pragma once

#include "base/protobuf/cg-id-map.h"
#include "base/protobuf/cg-wire.h"
#include "formats/common/cg-reader.h"

/* The fields of a Profile message. */
enum
{
  CG_PPROF_SAMPLE_TYPE = 1,
  CG_PPROF_SAMPLE = 2,
  CG_PPROF_MAPPING = 3,
  CG_PPROF_LOCATION = 4,
  CG_PPROF_FUNCTION = 5,
  CG_PPROF_STRING = 6,
  CG_PPROF_DROP_FRAMES = 7,
  CG_PPROF_KEEP_FRAMES = 8,
  CG_PPROF_TIME = 9,
  CG_PPROF_DURATION = 10,
  CG_PPROF_PERIOD_TYPE = 11,
  CG_PPROF_PERIOD = 12,
  CG_PPROF_COMMENT = 13,
  CG_PPROF_DEFAULT_TYPE = 14,
  CG_PPROF_DOC_URL = 15,
  CG_PPROF_N_FIELDS,
};

typedef struct
{
  guint64 type, unit;
} CgPprofValueType;

typedef struct
{
  guint64 path, build_id;
  guint64 start;  /* its address in the process */
  guint64 offset; /* of that address in its file */
} CgPprofMapping;

typedef struct
{
  guint64 name, system_name, file;
} CgPprofFunction;

typedef struct
{
  guint64 function_id, number;
} CgPprofLine;

typedef struct
{
  guint64 id, mapping_id, address;
  gsize first_line; /* the innermost */
  guint32 n_lines;
  gboolean is_defined; /* FALSE while only a sample has referred to it */
} CgPprofLocation;

typedef struct
{
  guint64 key, text, number;
} CgPprofLabel;

typedef struct
{
  guint32 path;      /* a node of `paths`; CG_NONE for an empty stack */
  guint32 label_set; /* a node of `label_sets`; CG_NONE without labels */
  gsize n_values;
} CgPprofSample;

/* One location of the previous sample's stack, as a node of `paths`. */
typedef struct
{
  guint32 node;
  guint32 n_bytes; /* of this location's id and those outside it */
} CgPprofStep;

typedef struct
{
  CgReader *reader;
  CgBuilder *builder;
  GError *error; /* the first fault; see cg_pprof_fail() */

  guint64 numbers[CG_PPROF_N_FIELDS]; /* the fields that are one number */
  CgIds strings;
  CgWireNumbers comments;
  CgPprofValueType period_type;
  CG_VEC (CgPprofValueType) sample_types;
  CG_VEC (CgPprofMapping) mappings;
  CG_VEC (CgPprofFunction) functions;
  CG_VEC (CgPprofLocation) locations;
  CG_VEC (CgPprofLine) lines;
  CgIdMap mapping_rows, function_rows, location_rows; /* by id */

  CG_VEC (CgPprofSample) samples;
  CgWireNumbers values; /* of all samples, one after the other */
  CgTrie paths;         /* the keys are rows of `locations` */
  CgTrie label_sets;    /* the keys are rows of `labels` */
  CG_VEC (CgPprofLabel) labels;
  CgIndex label_index;

  CgWireNumbers stack; /* location ids, innermost first */
  GString
      *last_packed; /* the last sample's stack as it was written, if that was one packed field */
  CG_VEC (CgPprofStep) last_path; /* the steps of that stack, outermost first */
} CgPprof;

/* Notes a fault, unless there is one already. The caller goes on with harmless values. */
void cg_pprof_fail (CgPprof *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Whether to go on with step @step of a long pass: FALSE after a fault, or once cancelled. */
static inline gboolean
cg_pprof_may_continue (CgPprof *self, gsize step)
{
  return self->error == NULL
         && (step % 1024 != 0
             || !g_cancellable_set_error_if_cancelled (self->reader->cancellable, &self->error));
}

/* These return an entry of the string table. An index beyond the table is a fault, and gives the
 * empty string. The text is never NULL. */
CgStringId cg_pprof_string (CgPprof *self, guint64 index);
const char *cg_pprof_text (CgPprof *self, guint64 index);

CgPprofValueType cg_pprof_read_value_type (CgWire message);

/* Keeps one field of the Profile message. */
void cg_pprof_read_field (CgPprof *self, const CgWire *field);

/* Adds a metric for each sample type. For each, it appends to @factors the number that converts the
 * file's values to the metric's unit. */
void cg_pprof_add_metrics (CgPprof *self, CgNumbers *factors);
void cg_pprof_add_facts (CgPprof *self);

/* Appends the site of each node of `paths`. */
void cg_pprof_add_sites (CgPprof *self, CgIds *sites);

/* Appends the track of each sample. */
void cg_pprof_add_tracks (CgPprof *self, CgIds *tracks);
