/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a recording says about itself: its events, its machine and the build ids of its binaries. A
 * file has these in sections around its records, and a pipe has them among its records. */
#pragma once

#include "base/containers/cg-map.h"
#include "formats/common/cg-reader.h"
#include "formats/perf-data/cg-perf-attributes.h"

#define CG_PERF_PIPE_HEADER_SIZE 16

typedef struct
{
  CgPerfAttributes attributes;
  char *name;
  guint index; /* in the header's `events` */
} CgPerfEvent;

typedef struct
{
  gboolean is_big_endian;
  GPtrArray *events; /* of CgPerfEvent */
  CgMap counters;    /* from the id of an event on one processor to its index in `counter_events` */
  CgIds counter_events;
  GHashTable *build_ids; /* by path; NULL for a path that several builds have had */
  gint64 recorded_at;    /* in Unix time; the recording is no newer than this */

  /* Each of these is NULL if the recording does not tell. */
  char *host;
  char *kernel_release;
  char *perf_version;
  char *architecture;
  char *processor;
  char *command;

  /* Only a file has these. */
  guint64 records_offset;
  guint64 records_size;    /* 0 if perf was killed before it could write it */
  gboolean has_more_files; /* "data.0" and so on lie beside it. */
  gboolean is_cut;
} CgPerfHeader;

void cg_perf_header_init (CgPerfHeader *header, gboolean is_big_endian);
void cg_perf_header_clear (CgPerfHeader *header);

/* Reads the sections of the file form, without moving the position of @fd. */
gboolean cg_perf_header_read_file (CgPerfHeader *header, int fd, GError **error);

/* Takes in what a record of perf's own tells, if anything. */
gboolean cg_perf_header_read_record (CgPerfHeader *header, const CgPerfRecord *record,
                                     GError **error);

/* The event that has this id, or NULL. */
CgPerfEvent *cg_perf_header_find_event (const CgPerfHeader *header, guint64 id);

/* Gives the profile its command and the facts about the machine. */
void cg_perf_header_describe (const CgPerfHeader *header, CgBuilder *builder);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgPerfHeader, cg_perf_header_clear)
