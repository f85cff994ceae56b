/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The state that the parts of the heaptrack reader share.
 *
 * A file is lines of a tag, a space and hexadecimal fields. A record refers only to earlier ones,
 * so one pass is enough.
 *
 * The read function owns the state, and only its thread may use it. The functions here do not fail:
 * they skip a bad record with a warning. */
#pragma once

#include "formats/common/cg-reader.h"
#include "model/heap/cg-heap-recorder.h"

typedef struct _CgHeaptrackModules CgHeaptrackModules;
typedef struct _CgHeaptrackPointers CgHeaptrackPointers;

typedef struct
{
  CgReader *reader;
  CgBuilder *builder;
  guint version;
  gboolean has_command;
  guint64 page_size;
  guint64 peak_resident;
  gboolean has_resident_size;
  gboolean has_last_comment;
  guint64 tool_version;
  gboolean is_attached;
  gint64 n_events_at_last_time;

  /* Definitions. Address n is frame n and trace n is site n; number 0 is the unresolved one. */
  CgIds strings;
  CgMap functions;    /* by name and module, to demangle each once */
  CgIds symbol_flags; /* of each function */
  CG_VEC (CgSymbol) chain;
  CgTrackId track;

  /* Events. */
  CgHeapRecorder recorder;
  guint64 previous_kind; /* the last event's kind */
  gboolean follows_allocation;
  CgHeaptrackPointers *pointers; /* NULL until there is an event that names its pointer */
  CgHeaptrackModules *modules;   /* NULL unless the recording is raw */
} CgHeaptrack;

static inline gboolean
cg_heaptrack_has_pointers (const CgHeaptrack *self)
{
  return self->version == 0 || self->modules != NULL;
}

/* Reads a space and a hexadecimal number at *@cursor, and moves past them. Returns FALSE and leaves
 * the cursor alone if they are not there. The line must end in a line break, which stops the
 * scan. */
static inline gboolean
cg_heaptrack_field (const char **cursor, guint64 *value)
{
  const char *at = *cursor + 1;

  if (**cursor != ' ' || !cg_scan_hex (&at, value) || (*at != ' ' && *at != '\n' && *at != '\r'))
    return FALSE;
  *cursor = at;
  return TRUE;
}

static inline void
cg_heaptrack_skip_malformed (CgHeaptrack *self)
{
  cg_reader_skip (self->reader, _ ("a malformed record was skipped"));
}

static inline void
cg_heaptrack_skip_undefined (CgHeaptrack *self)
{
  cg_reader_skip (self->reader, _ ("a record that refers to something undefined was skipped"));
}

/* cg-heaptrack-definitions.c. @fields is a line without its tag. Definitions are numbered by their
 * order, so a malformed one still uses up a number. */
void cg_heaptrack_define_unresolved (CgHeaptrack *self);

/* Points @text at the string in @fields. Returns FALSE if the record is malformed. */
gboolean cg_heaptrack_get_text (const CgHeaptrack *self, CgText fields, CgText *text);
void cg_heaptrack_read_string (CgHeaptrack *self, CgText fields);
void cg_heaptrack_read_address (CgHeaptrack *self, CgText fields);
void cg_heaptrack_read_trace (CgHeaptrack *self, CgText fields);
void cg_heaptrack_read_kind (CgHeaptrack *self, CgText fields);

/* As cg_heaptrack_read_events(), for `t` lines. */
void cg_heaptrack_read_traces (CgHeaptrack *self, CgInput *input);

/* The flags that a function's symbols get from its name. */
CgSymbolFlags cg_heaptrack_get_symbol_flags (CgHeaptrack *self, CgFunctionId function);

/* cg-heaptrack-modules.c: a raw recording has bare addresses, and says which modules were loaded.
 * The first call of either of the first two functions makes the recording count as raw. */
void cg_heaptrack_read_program (CgHeaptrack *self, CgText fields);
void cg_heaptrack_read_module (CgHeaptrack *self, CgText fields);
CgFrameId cg_heaptrack_get_raw_frame (CgHeaptrack *self, guint64 address);
void cg_heaptrack_name_raw_frames (CgHeaptrack *self);
CgHeaptrackModules *cg_heaptrack_modules_copy (const CgHeaptrackModules *self);
void cg_heaptrack_modules_free (CgHeaptrackModules *modules);

/* cg-heaptrack-pointers.c: the events of raw recordings and of version 0, which name their blocks.
 */
void cg_heaptrack_read_pointer_event (CgHeaptrack *self, guint is_free, const char *fields);

/* As cg_heaptrack_read_events(), once there are `pointers`. */
void cg_heaptrack_read_pointer_events (CgHeaptrack *self, CgInput *input);

/* Moves the clock for the tag 'c', or sets the resident size for 'R', in its place among the
 * events. */
void cg_heaptrack_add_measurement (CgHeaptrack *self, char tag, gint64 value);

/* Hands the last events to the recorder. */
void cg_heaptrack_flush_pointers (CgHeaptrack *self);
CgHeaptrackPointers *cg_heaptrack_pointers_copy (const CgHeaptrackPointers *self);
void cg_heaptrack_pointers_free (CgHeaptrackPointers *pointers);

/* cg-heaptrack-flaws.c: what the recorder left out without saying so. Call these at the end. */
void cg_heaptrack_mark_truncated_stacks (CgHeaptrack *self);

/* The file must be whole, and written by heaptrack itself. */
void cg_heaptrack_check_ending (CgHeaptrack *self);

/* cg-heaptrack-events.c */
void cg_heaptrack_read_event (CgHeaptrack *self, guint is_free, CgText fields);

/* Reads well-formed `+` and `-` lines quickly, up to the first other line or the end of the input's
 * window. It may read none, and leaves the rest to cg_heaptrack_read_event(). */
void cg_heaptrack_read_events (CgHeaptrack *self, CgInput *input);
