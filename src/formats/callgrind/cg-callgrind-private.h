/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The state that the parts of the Callgrind reader share. */
#pragma once

#include "formats/common/cg-reader.h"

#define CG_CALLGRIND_N_RECENT_PLACES 512

typedef enum
{
  CG_PRODUCER_OTHER,
  CG_PRODUCER_CALLGRIND,
  CG_PRODUCER_CACHEGRIND, /* names no creator; calls or modules show that it is another after all */
  CG_PRODUCER_CONVERTER,  /* pprof, pyprof2calltree or Callgrove: they end every line */
  CG_PRODUCER_XDEBUG,
  CG_PRODUCER_OLD_XDEBUG, /* names no creator, and promises no last line */
  CG_PRODUCER_YAPPI,
} CgProducer;

/* What the next cost line stands for. */
typedef enum
{
  CG_NEXT_OWN_COST,
  CG_NEXT_CALL,
  CG_NEXT_DAMAGED_CALL,
} CgNextLine;

/* One event of the current part. */
typedef struct
{
  gint64 value;    /* on the line being read */
  gint64 pending;  /* own cost at `pending_line` that no place holds yet */
  gint64 sum;      /* of the part's own costs */
  gint64 declared; /* by `totals:` */
  guint metric;
} CgCallgrindColumn;

/* From the file's ids to strings. Producers count up, but nothing makes them. */
typedef struct
{
  CgIds small;
  CgMap large;
} CgCallgrindIds;

/* An `event:` line. */
typedef struct
{
  CgStringId name;
  CgStringId title;
  CgStringId formula;
} CgCallgrindEvent;

typedef struct
{
  CgStringId name;
  CgStringId module;
  CgStringId file;
} CgCallgrindName;

typedef struct
{
  CgLineCost place;
  guint32 row;
  gboolean is_set;
} CgCallgrindRecentPlace;

typedef struct
{
  CgReader *reader;
  CgBuilder *builder;
  CgProducer producer;
  gboolean has_creator;
  gboolean has_calls_or_modules;
  GString *open_command; /* Cachegrind's, while further lines may belong to it */

  CgCallgrindIds modules;
  CgCallgrindIds files;
  CgCallgrindIds names;

  CG_VEC (CgCallgrindEvent) events;
  CgMap event_rows; /* by name */

  /* The part. */
  CgTrack next_track; /* what the headers say of the next one */
  CgTrackId track;    /* CG_NONE before the first */
  guint32 n_parts;
  CG_VEC (CgCallgrindColumn) columns;
  gsize n_positions;
  gsize line_position; /* which of the positions is the line; G_MAXSIZE if none is */
  gboolean has_totals;
  gboolean has_last_line;    /* the one that its producer ends a part with */
  gboolean has_file_header;  /* a `creator:` line has come since the last part began */
  gboolean awaits_last_dump; /* the part was appended by a run that had not ended yet */

  /* The block. */
  CgStringId module;
  CgStringId file;
  CgStringId source;
  CgCallgrindName block;  /* the name is CG_NO_STRING before the first `fn=` */
  CgFunctionId function;  /* CG_NONE until the block has a cost line */
  CgCallgrindName callee; /* module and file are CG_NONE unless given */
  CgNextLine next;
  gint64 n_calls;
  guint64 line; /* the base of relative lines; those of the other positions are never needed */

  /* Places. */
  guint64 pending_line;
  gsize n_pending; /* columns */
  gboolean has_pending;
  CgIds first_functions; /* for each string, the first function of that name */
  CgIds last_tracks;     /* for each function, the track of its latest block */
  guint n_free_appends;  /* places that this block may still add without a look-up */
  CgCallgrindRecentPlace recent_places[CG_CALLGRIND_N_RECENT_PLACES];
} CgCallgrind;

static inline gboolean
cg_callgrind_is_blank (char byte)
{
  return byte == ' ' || byte == '\t';
}

static inline gboolean
cg_callgrind_starts_cost_line (char byte)
{
  return (guint) (byte - '0') < 10 || byte == '+' || byte == '-' || byte == '*';
}

/* Decimal, or hexadecimal after "0x". */
static inline gboolean
cg_callgrind_scan_number (const char **at, guint64 *value)
{
  if (G_LIKELY ((*at)[0] != '0' || ((*at)[1] | 0x20) != 'x'))
    return cg_scan_decimal (at, value);
  *at += 2;
  return cg_scan_hex (at, value);
}

/* Takes the next blank-separated word off the front of @rest. FALSE if there is none. */
gboolean cg_callgrind_next_word (CgText *rest, CgText *word);

/* Splits "key: value". FALSE if @line is no header. */
gboolean cg_callgrind_split_header (CgText line, CgText *key, CgText *value);

/* cg-callgrind-producers.c */

/* What a file's first line tells of the producers that name no creator. */
CgProducer cg_callgrind_guess_producer (CgText head);

/* Takes what any header tells of the producer, and of whether the file may end after it. */
void cg_callgrind_note_header (CgCallgrind *self, CgText key, CgText value);

/* Whether @line, the file's last, shows a cut by having no newline. */
gboolean cg_callgrind_is_half_line (const CgCallgrind *self, CgText line);

/* At the end: whether the producer would have written more. */
gboolean cg_callgrind_ends_early (const CgCallgrind *self);

/* cg-callgrind-namesakes.c */

/* At the end: makes one function of all that share a name. */
void cg_callgrind_join_namesakes (CgCallgrind *self);

/* cg-callgrind-costs.c */

/* Reads the run of cost lines at @at, and returns where it ends. Each line before @end must end in
 * a newline. */
const char *cg_callgrind_read_costs (CgCallgrind *self, const char *at, const char *end);

/* Gives pending costs to their place. Due before the function, source file or part changes. */
void cg_callgrind_flush_costs (CgCallgrind *self);

void cg_callgrind_read_totals (CgCallgrind *self, CgText value);
void cg_callgrind_check_totals (CgCallgrind *self);
void cg_callgrind_skip_unreadable (CgCallgrind *self);

/* cg-callgrind-events.c */

void cg_callgrind_read_events (CgCallgrind *self, CgText value);
gboolean cg_callgrind_read_event (CgCallgrind *self, CgText value, GError **error);

/* At the end: adds the derived metrics, and gives all their titles and units. */
void cg_callgrind_describe_metrics (CgCallgrind *self);
