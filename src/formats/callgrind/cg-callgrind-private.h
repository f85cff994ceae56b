/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The state that the files of the Callgrind reader share. The read function owns it, and only its
 * thread may use it. A CgText that these functions return points into the text that they were
 * given. */
#pragma once

#include "formats/callgrind/cg-callgrind-index.h"
#include "formats/common/cg-reader.h"

#define CG_CALLGRIND_N_RECENT_PLACES 512

typedef enum
{
  CG_PRODUCER_OTHER,
  CG_PRODUCER_CALLGRIND,
  /* Cachegrind names no creator, so this is a guess. Calls or modules in the file disprove it. */
  CG_PRODUCER_CACHEGRIND,
  /* The converters pprof, pyprof2calltree and Callgrove, which end every line with a newline. */
  CG_PRODUCER_CONVERTER,
  CG_PRODUCER_XDEBUG,
  CG_PRODUCER_OLD_XDEBUG, /* names no creator, and writes no closing line */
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
  gint64 pending;  /* own cost at `pending_line` that the builder has yet to get */
  gint64 sum;      /* of the part's own costs */
  gint64 declared; /* by `totals:` */
  guint metric;
} CgCallgrindColumn;

/* Maps the file's ids to strings. Producers use small consecutive ids, but the format does not
 * require that, so large ones go into a map. */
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

/* An entry of the cache that finds the builder's row for a line cost. */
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

  /* The current part. */
  CgTrack next_track; /* what the headers have said of the next part */
  CgTrackId track;    /* CG_NONE before the first */
  guint32 n_parts;
  CG_VEC (CgCallgrindColumn) columns;
  gsize n_positions;
  gsize line_position;    /* which of the positions is the line; G_MAXSIZE if none is */
  gsize address_position; /* likewise for the address */
  gboolean has_totals;
  gboolean has_last_line;    /* the line that the producer ends a part with has come */
  gboolean has_file_header;  /* a `creator:` line has come since the last part began */
  gboolean awaits_last_dump; /* the part was appended by a run that had not ended yet */

  /* The current block, which is all that follows one `fn=` line. */
  CgStringId module;
  CgStringId file;
  CgStringId source;
  CgCallgrindName block;  /* the name is CG_NO_STRING before the first `fn=` */
  CgFunctionId function;  /* CG_NONE until the block has a cost line */
  CgCallgrindName callee; /* module and file are CG_NONE unless given */
  CgNextLine next;
  gint64 n_calls;
  /* The bases for relative line numbers and addresses. Other positions are never used. */
  guint64 line;
  guint64 address;
  guint64 scanned_address; /* of the cost line that is being read */

  /* Where the blocks with addresses are. */
  CgCallgrindIndex index;
  CgIds block_functions;
  CgIds part_tracks;
  guint64 next_offset; /* of the line after the one that is being read */
  gboolean is_block_indexed;
  gboolean has_reused_ids;
  gboolean has_read_last_line; /* although it lacks a newline */

  /* Line costs. Consecutive costs of one source line are summed before they go to the builder. */
  guint64 pending_line;
  gsize n_pending; /* how many columns have a pending cost */
  gboolean has_pending;
  CgIds first_functions;     /* for each string, the first function of that name */
  CgIds last_tracks;         /* for each function, the track of its latest block */
  guint n_unchecked_appends; /* line costs that this block may still append without a look-up */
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

/* Reads a decimal number, or a hexadecimal one after "0x". Returns FALSE if there is none. */
static inline gboolean
cg_callgrind_scan_number (const char **at, guint64 *value)
{
  if (G_LIKELY ((*at)[0] != '0' || ((*at)[1] | 0x20) != 'x'))
    return cg_scan_decimal (at, value);
  *at += 2;
  return cg_scan_hex (at, value);
}

/* Moves from the end of a field to the next field or the newline. FALSE if the field goes on. */
static inline gboolean
cg_callgrind_end_field (const char **cursor)
{
  const char *at = *cursor;

  while (*at == ' ' || *at == '\t' || *at == '\r')
    at++;
  if (at == *cursor && *at != '\n')
    return FALSE;
  *cursor = at;
  return TRUE;
}

/* Reads a position and the blanks after it. *@position must hold the base of its column. */
static inline gboolean
cg_callgrind_scan_position (const char **at, guint64 *position)
{
  char sign = **at;
  guint64 number = 0;

  *at += sign == '+' || sign == '-' || sign == '*';
  if (sign != '*' && !cg_callgrind_scan_number (at, &number))
    return FALSE;
  *position = sign == '-'                  ? *position - number
              : sign == '+' || sign == '*' ? *position + number
                                           : number;
  return cg_callgrind_end_field (at);
}

static inline gboolean
cg_callgrind_scan_cost (const char **at, gint64 *cost)
{
  char first = **at;
  guint64 number = 0;

  *at += first == '-' || first == '.';
  if (first != '.' && !cg_callgrind_scan_number (at, &number))
    return FALSE;
  *cost = (gint64) (first == '-' ? -number : number);
  return number <= (guint64) G_MAXINT64 + (first == '-') && cg_callgrind_end_field (at);
}

/* Takes the next blank-separated word off the front of @rest. FALSE if there is none. */
gboolean cg_callgrind_next_word (CgText *rest, CgText *word);

/* Splits "key: value". FALSE if @line is no header. */
gboolean cg_callgrind_split_header (CgText line, CgText *key, CgText *value);

/* cg-callgrind-producers.c */

/* Guesses from a file's first line which producer wrote it, for those that name no creator. */
CgProducer cg_callgrind_guess_producer (CgText head);

/* Call this for every header. It notes what the header tells of the producer, and whether the file
 * may end after it. */
void cg_callgrind_note_header (CgCallgrind *self, CgText key, CgText value);

/* Whether @line, which is the file's last and has no newline, shows that the file was cut off.
 * @line must not be empty. */
gboolean cg_callgrind_is_half_line (const CgCallgrind *self, CgText line);

/* Whether the producer would have written more. Call it at the end of the file. */
gboolean cg_callgrind_ends_early (const CgCallgrind *self);

/* cg-callgrind-namesakes.c */

/* Joins all functions of the same name into one. Call it at the end of the file. */
void cg_callgrind_join_namesakes (CgCallgrind *self);

/* cg-callgrind-prefetch.c */

/* Makes reading the lines from @at to @end faster. Each must end in a newline. */
void cg_callgrind_prefetch_functions (CgCallgrind *self, const char *at, const char *end);

/* cg-callgrind-costs.c */

/* Reads the run of cost lines at @at, and returns where it ends. Each line before @end must end in
 * a newline. */
const char *cg_callgrind_read_costs (CgCallgrind *self, const char *at, const char *end);

/* Hands the pending costs to the builder. Call it before the function, source file or part
 * changes. */
void cg_callgrind_flush_costs (CgCallgrind *self);

void cg_callgrind_read_totals (CgCallgrind *self, CgText value);

/* Warns if the costs of the current part differ from its `totals:` line. */
void cg_callgrind_check_totals (CgCallgrind *self);

/* Warns that the current line cannot be read, and was skipped. */
void cg_callgrind_skip_unreadable (CgCallgrind *self);

/* cg-callgrind-index.c */

/* Call these when a part has read its `events:` line, when a block begins, and at the
 * end of the file. */
void cg_callgrind_index_part (CgCallgrind *self);
void cg_callgrind_index_block (CgCallgrind *self);
void cg_callgrind_index_finish (CgCallgrind *self);

/* cg-callgrind-events.c */

/* Reads an `events:` header, which names the columns of a part. */
void cg_callgrind_read_events (CgCallgrind *self, CgText value);

/* Reads an `event:` header, which gives an event a title or a formula. Returns FALSE with @error
 * set if that changes the event's unit. */
gboolean cg_callgrind_read_event (CgCallgrind *self, CgText value, GError **error);

/* Adds the derived metrics, and gives all metrics their titles and units. Call it at the end of the
 * file. */
void cg_callgrind_describe_metrics (CgCallgrind *self);

/* cg-callgrind-events.c: the derived metrics that are customary for Valgrind's events. */
extern const CgMetricPreset cg_callgrind_presets[];
