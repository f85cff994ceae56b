/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What callgrove-ctf-decoder writes to its standard output, for the CTF reader of the same build:
 * the events that matter, in order of time. */
#pragma once

#include <glib.h>

typedef enum
{
  CG_CTF_THREAD,    /* the records that follow are from `process` and `thread`; text: its name */
  CG_CTF_ENTRY,     /* at `time`, to the function at `address` */
  CG_CTF_EXIT,      /* at `time`, from the function at `address` */
  CG_CTF_FAST_EXIT, /* at `time` */
  CG_CTF_LOAD,      /* of `size` bytes at `address`; text: the path */
  CG_CTF_BUILD_ID,  /* of the file at `address`; text: the id in hex */
  CG_CTF_UNLOAD,    /* of the file at `address` */
  CG_CTF_UNLOAD_ALL,
  CG_CTF_SLICE,          /* the records that follow are of the slice with number `size` */
  CG_CTF_DISCARDED,      /* the tracer dropped events */
  CG_CTF_MALFORMED,      /* an event lacks its time or one of its fields */
  CG_CTF_PROGRESS,       /* `size` in CG_CTF_PROGRESS_STEPS */
  CG_CTF_ONLY_VERSION_1, /* the library cannot read CTF 2; text: its own version */
  CG_CTF_NO_PLUGIN,      /* the last record; text: its name */
  CG_CTF_FAILED,         /* the last record; text: the library's cause */
  CG_CTF_DONE,           /* the last record */
} CgCtfKind;

#define CG_CTF_PROGRESS_STEPS 1000
#define CG_CTF_PADDING_SIZE (256 << 10)

/* Where the links of a stand-in for a sliced trace lead; see cg-ctf-slices.h. The library opens
 * each stream once more, and a process may be limited to 1,024 descriptors. */
#define CG_CTF_DESCRIPTORS "/proc/self/fd/"
#define CG_CTF_FIRST_DESCRIPTOR 16
#define CG_CTF_MAX_SLICED_STREAMS 300

typedef struct
{
  guint16 kind;
  guint8 lacks_thread; /* `thread` was not recorded */
  guint8 is_fixed;     /* the loaded file is not position-independent */
  guint32 text_length; /* of the text that follows the record */
  gint64 time;
  union
  {
    guint64 address;
    gint64 process;
  };
  union
  {
    guint64 size;
    gint64 thread;
  };
} CgCtfRecord;
