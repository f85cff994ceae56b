/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Everything that was read from one input, or from several that are summed: columns of integers
 * that refer to each other by index. A CgBuilder makes it. From then on it is frozen, and any
 * thread may read it.
 *
 * Code asks which evidence a profile has, never which format it came from:
 *
 *   costs on stacks    `stack_costs`, and the time indexes `heaps`, `samples` and `calls`; a
 *                      stack's cost is the sum over all four
 *   costs on a graph   `line_costs` */
#pragma once

#include "base/containers/cg-strings.h"
#include "base/io/cg-file-stamp.h"
#include "model/cg-costs.h"
#include "model/cg-instruction-file.h"
#include "model/cg-kept-code.h"
#include "model/cg-metric.h"
#include "model/heap/cg-heap.h"

typedef guint32 CgFunctionId;
typedef guint32 CgMappingId;
typedef guint32 CgFrameId;
typedef guint32 CgSiteId;
typedef guint32 CgTrackId;
typedef guint32 CgStackId;

typedef enum
{
  /* The profiler found no symbol for this code, so its name is only a stand-in. */
  CG_FUNCTION_NO_SYMBOL = 1 << 0,
  /* These two come with the first. The stand-in is an address that does not name its module, or one
   * word that the format uses for all such code. */
  CG_FUNCTION_BARE_ADDRESS = 1 << 1,
  CG_FUNCTION_PLACEHOLDER = 1 << 2,
  /* This comes with the first too. The function stands for all such code of its module. */
  CG_FUNCTION_CATCH_ALL = 1 << 3,
} CgFunctionFlags;

typedef struct
{
  /* These three are the function's identity. `key` is whatever else the format tells functions
   * apart by, which is mostly the source file. */
  CgStringId name;
  CgStringId module;
  CgStringId key;
  CgStringId file;    /* the first that was seen for it */
  CgStringId mangled; /* the name as the file spells it, where that differs */
  guint32 flags;      /* CgFunctionFlags */
} CgFunction;

/* What the addresses of a mapping's frames are counted from. */
typedef enum
{
  CG_ADDRESSES_IN_PROCESS, /* The format does not say where the module was loaded. */
  CG_ADDRESSES_AS_LINKED,  /* They are those of the module's own symbol table. */
  CG_ADDRESSES_FROM_BASE,  /* They count from the module's first loaded byte. */
  CG_ADDRESSES_IN_FILE,    /* They are offsets into the module's file. */
} CgAddressKind;

/* One build of a program or library. What the format does not tell is CG_NO_STRING. */
typedef struct
{
  CgStringId path;
  CgStringId build_id;     /* in lower-case hex */
  CgStringId architecture; /* as `uname -m` spells it */
  CgAddressKind addresses;
  gint64 verified_at; /* the Unix time of the file that was found to be this build, or 0 */
} CgMapping;

typedef enum
{
  CG_SYMBOL_INLINED = 1 << 0, /* into the symbol outside it */
  CG_SYMBOL_SKIPPED = 1 << 1, /* no part of any stack */
  CG_SYMBOL_ROOT = 1 << 2, /* stacks start here: what is outside it counts only for suppressions */
} CgSymbolFlags;

typedef struct
{
  CgFunctionId function;
  CgStringId file;
  guint32 line; /* 0 if unknown */
  guint32 flags;
} CgSymbol;

/* A code address. Its symbols run outermost first; several are an inline chain. */
typedef struct
{
  guint64 address;
  CgMappingId mapping; /* CG_NONE if unknown */
  guint32 first_symbol;
  guint32 n_symbols;
} CgFrame;

/* A frame, reached through a particular chain of callers. Parents come first. */
typedef struct
{
  CgSiteId parent; /* CG_NONE at the outermost frame */
  CgFrameId frame;
} CgSite;

/* A share of the profile that the user can choose: a thread, a heap of one process, a dump, a set
 * of labels. What does not apply is 0. */
typedef struct
{
  /* The identity. */
  CgStringId process; /* ids, as text */
  CgStringId thread;
  CgStringId heap;
  CgStringId labels; /* "key=value" lines, sorted */
  guint32 part;      /* from 1 */
  guint32 run;       /* the recording that it comes from, as an index into the profile's `paths` */
  /* For display. */
  CgStringId process_name;
  CgStringId name; /* of the thread, or what triggered the dump */
} CgTrack;

typedef struct
{
  CgSiteId site; /* the innermost */
  CgTrackId track;
} CgStack;

/* A sample is a moment, unless the profile's `sample_lengths` makes it an interval that starts at
 * `time`, such as a wait. Samples are in no particular order. */
typedef struct __attribute__ ((packed, aligned (4)))
{
  gint64 time;
  CgStackId stack;
} CgSample;

/* The calls of one track are adjacent, each before the calls that it makes. */
typedef struct
{
  gint64 start;
  gint64 end;
  CgStackId stack;
  guint32 depth; /* 0 for a call that has no caller */
} CgCall;

/* A source line of a function, with either its own cost or that of its calls to one function. */
typedef struct
{
  CgFunctionId function;
  CgFunctionId callee; /* CG_NONE for the function's own cost */
  CgStringId file;
  guint32 line;
  CgTrackId track;
} CgLineCost;

/* A call graph as it was recorded. */
typedef struct
{
  CG_VEC (CgLineCost) rows;
  CgCosts values;  /* the costs of each row, by the profile's metrics */
  CgNumbers calls; /* how many calls each row stands for */
} CgLineCosts;

void cg_line_costs_clear (CgLineCosts *line_costs);

/* A function's figures as a profiler measured them, where they do not follow from its calls: a
 * member of a cycle has an exact inclusive cost, and a root has been called too. */
typedef struct
{
  CgFunctionId function;
  CgTrackId track;
  guint32 metric;
  gint64 inclusive;
  gint64 calls;
} CgFunctionTotal;

/* How often a jump was reached, and how often it was taken. */
typedef struct
{
  guint64 from;
  guint64 to;
  gint64 n_reached;
  gint64 n_taken;
  CgTrackId track;
  CgFunctionId function; /* that it lies in */
} CgJumpCount;

/* Part of a call graph, by instruction. The addresses are those of the module's symbol table. */
struct _CgInstructionCosts
{
  CgLineCosts lines;
  CG_VEC (guint64) addresses; /* of each row of `lines` */
  CG_VEC (CgJumpCount) jumps;
};

void cg_instruction_costs_clear (CgInstructionCosts *costs);

/* What a profile's costs are attached to. */
typedef enum
{
  CG_EVIDENCE_STACKS,
  CG_EVIDENCE_CALL_GRAPH,
} CgEvidence;

/* The size of the heap at one moment, from a profiler that only looks now and then. Snapshots are
 * drawn, and add nothing to any cost. */
typedef struct
{
  gint64 time;
  gint64 total;
  gsize shares_end; /* its shares are those since the previous snapshot's; most have none */
  guint32 run;      /* as in CgTrack */
} CgSnapshot;

typedef struct
{
  gint64 bytes;
  CgStackId stack;
} CgSnapshotShare;

/* Something about the recording that is worth showing, such as the machine's memory. */
typedef struct
{
  CgStringId label; /* translated */
  CgStringId value;
} CgFact;

/* Costs that belong in the recording and are not in it, so that its numbers are too low. */
typedef struct
{
  CgStringId warning; /* what the user is told, as it stands among the warnings */
  gboolean is_cut;    /* the recording ends early; otherwise data from within it was lost */
  guint64 n_samples;  /* how many samples were lost, or 0 where the amount is not known */
} CgGap;

/* A program or library whose code has no names, since the file that ran was not at hand. */
typedef struct
{
  CgStringId path;
  gboolean is_other_build; /* There was a file, but of another build. */
} CgMissingBinary;

/* One file of a series; see cg-dumps.h. */
typedef struct
{
  gint64 time;
  gint64 total; /* in the default metric */
} CgDump;

/* What a timed call was given, as one line of text. The first three identify the call. */
typedef struct
{
  gint64 start;
  CgTrackId track;
  CgFunctionId function;
  CgStringId text;
} CgCallArguments;

/* How the profiled program stood when the recording ended. */
typedef enum
{
  CG_ENDING_USUAL,
  CG_ENDING_ABNORMAL, /* It ended without cleaning up, so all that it held counts as leaked. */
  CG_ENDING_NONE,     /* It went on, and the profile is a look at the memory that it had in use. */
} CgEnding;

/* In `sample_processors`. */
#define CG_NO_PROCESSOR G_MAXUINT16

struct _CgProfile
{
  CgProfile *original; /* NULL, or the owner of all but the metrics and their costs */

  const char *format; /* its name in JSON */
  const char *format_title;
  CgEvidence evidence;
  CgStringId command;
  /* The program ran no later than this, in microseconds of Unix time; 0 if there is no telling.
   * Without `is_dated` it is only the time of the file, which a copy does not keep. */
  gint64 recorded_at;
  gboolean is_dated;
  CgEnding ending;
  CgStringId caveat; /* a sentence on what this kind of recording never holds */
  CG_VEC (CgFact) facts;
  GPtrArray
      *paths; /* one for each run, part or dump; a saved file repeats for each that it holds */
  gboolean has_repeated_paths; /* That is so. */
  CgFileStamp stamp;           /* of the file just before it was read; zeroed in a sum */
  gboolean has_merged_runs;    /* Costs that have no time all count for the first of them. */
  GPtrArray *warnings;
  CG_VEC (CgGap) gaps;
  CG_VEC (CgMissingBinary) missing_binaries;

  CgStrings strings;
  CG_VEC (CgMetric) metrics;
  guint default_metric;
  const CgMetricPreset *presets; /* ends with a zeroed one; may be NULL */
  CG_VEC (CgFunction) functions;
  CG_VEC (CgTrack) tracks;

  CG_VEC (CgMapping) mappings;
  CG_VEC (CgSymbol) symbols;
  CG_VEC (CgFrame) frames;
  CG_VEC (CgSite) sites;
  CG_VEC (CgStack) stacks;
  CgCosts stack_costs;              /* those that have no time */
  CG_VEC (guint8) truncated_stacks; /* whether each lacks its outer callers; may end early */

  /* For blocks that are in no CgHeap: the sum of their lifetimes for each stack, which may end
   * early, and the length of the run. The clock counts nanoseconds or instructions. */
  CG_VEC (double) stack_lifetimes;
  double lifetime_of_run;
  CgUnit lifetime_clock;

  /* Times are nanoseconds since the recording began, and before `duration`, or up to it for the end
   * of a call. */
  gint64 duration;
  CgStringId untimed_path; /* in a sum: a file whose costs have no times, if there is one */
  GPtrArray *heaps;        /* of CgHeap */
  CG_VEC (CgSample) samples;
  CgCosts sample_costs;
  CgNumbers sample_lengths;           /* may end early; see cg_profile_get_sample_length() */
  CG_VEC (guint16) sample_processors; /* the number of the one that each ran on; may end early */
  CG_VEC (CgCall) calls;
  guint call_metric;                       /* takes the calls' self times */
  CG_VEC (CgCallArguments) call_arguments; /* only of the calls that have some */
  gboolean has_call_details; /* Some calls could be told apart by a detail, or have been. */
  CG_VEC (CgDump) dumps;     /* in order of time, as `paths` are; empty unless this is a series */
  gboolean has_dated_dumps;  /* Otherwise their times are made up. */

  CG_VEC (CgSnapshot) snapshots; /* run by run, and within one in order of time */
  CG_VEC (CgSnapshotShare) snapshot_shares;
  CgUnit snapshot_clock; /* what their times count: instructions, bytes or nanoseconds */

  CgLineCosts line_costs;
  CG_VEC (CgFunctionTotal) function_totals;
  GPtrArray *instruction_files; /* of CgInstructionFile */

  /* Only a saved file has these. A sum takes over just their code. */
  gboolean is_saved;
  CgKeptCode *kept_code; /* may be NULL */
  gboolean holds_runs;   /* Its several recordings are repeated runs. */
  CgProfile *saved_base; /* what it was compared with, or NULL */
  GStrv saved_renames;   /* of that comparison; see cg_profile_set_new() */
  GVariant *saved_view;  /* where the user was, or NULL */
  GVariant *saved_notes; /* see cg-notes.h; may be NULL */

  /* The builder works these out, so that asking is quick. */
  gboolean has_lines;          /* Some symbol or line cost has a line number. */
  gboolean has_addresses;      /* Some cost can be told by instruction. */
  gboolean has_thread_samples; /* Some sample is of a thread, and not of a heap. */
};

CgProfile *cg_profile_new (void);

/* A profile that shares all with @original but its metrics and their costs, which the caller may
 * change before it lets others see them. */
CgProfile *cg_profile_new_with_own_costs (CgProfile *original);

/* For cg_builder_copy(). */
CgProfile *cg_profile_copy_draft (const CgProfile *draft);

CgProfile *cg_profile_ref (CgProfile *profile);
void cg_profile_unref (CgProfile *profile);

/* NULL for CG_NO_STRING. */
static inline const char *
cg_profile_string (const CgProfile *profile, CgStringId id)
{
  return cg_strings_get (&profile->strings, id);
}

/* The first of a frame's `n_symbols`, which is the outermost. */
static inline const CgSymbol *
cg_profile_get_symbols (const CgProfile *profile, const CgFrame *frame)
{
  return profile->symbols.data + frame->first_symbol;
}

/* The head of a loop over the symbols of a frame, outermost first. */
#define CG_FOR_EACH_SYMBOL(symbol, profile, frame)                                                 \
  for (const CgSymbol *symbol = cg_profile_get_symbols (profile, frame),                           \
                      *end_ = symbol + (frame)->n_symbols;                                         \
       symbol < end_; symbol++)

/* Whether costs can be chosen by time. */
static inline gboolean
cg_profile_has_times (const CgProfile *profile)
{
  return profile->untimed_path == CG_NO_STRING
         && (profile->heaps->len > 0 || profile->samples.len > 0 || profile->calls.len > 0);
}

/* How long a sample lasts, or 0 if it is a moment. Its costs that are times arise evenly over its
 * length, and all others at its start. */
static inline gint64
cg_profile_get_sample_length (const CgProfile *profile, gsize sample)
{
  return sample < profile->sample_lengths.len ? profile->sample_lengths.data[sample] : 0;
}

/* The recording that a stack comes from, as an index into `paths`. */
static inline guint32
cg_profile_get_stack_run (const CgProfile *profile, CgStackId stack)
{
  return profile->tracks.data[profile->stacks.data[stack].track].run;
}

/* Names one of the `paths` for people, with its number if a saved file holds several. */
char *cg_profile_dup_run_name (const CgProfile *profile, guint run, gboolean with_folder);

/* How many different files the `paths` stand for. */
guint cg_profile_count_files (const CgProfile *profile);

/* The index of the first metric that has this role, or CG_NONE. */
guint cg_profile_find_role (const CgProfile *profile, CgMetricRole role);

/* The index of the metric that has this name, or CG_NONE. */
guint cg_profile_find_metric (const CgProfile *profile, const char *name);

/* The names of the metrics, with commas between them. */
char *cg_profile_list_metrics (const CgProfile *profile);

/* Whether a sum of costs left 64 bits while the profile was made. */
gboolean cg_profile_has_overflowed (const CgProfile *profile);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgProfile, cg_profile_unref)
