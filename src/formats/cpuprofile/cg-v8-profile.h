/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A CPU profile of V8 as it is written down: a tree of nodes, and samples that name them by id. It
 * is all of a .cpuprofile, and comes in chunks inside a Trace Event file. A zeroed one is empty.
 *
 * The caller owns the struct and clears it. Only the thread that reads the file may use it. */
#pragma once

#include "base/json/cg-json.h"
#include "formats/common/cg-reader.h"

#define CG_V8_NO_ID G_MININT64

typedef struct
{
  gint64 id;
  gint64 line; /* from 1 */
  gint64 column;
  gint64 hit_count; /* or in a heap profile its bytes */
  CgStringId name;
  CgStringId url;
  guint32 parent; /* an index, or CG_NONE; resolving the links fills it in */
  guint32 first_tick;
  guint32 n_ticks;
} CgV8Node;

/* A link between a parent and a child. The file may give it at either of them, by the other's
 * id. */
typedef struct
{
  gint64 other_id;
  guint32 node;
  gboolean is_to_parent;
} CgV8Link;

/* How often a node was found on one of its lines. */
typedef struct
{
  guint32 line;
  guint32 count;
} CgV8Tick;

typedef struct
{
  CG_VEC (CgV8Node) nodes;
  CG_VEC (CgV8Link) links;
  CG_VEC (CgV8Tick) ticks;
  gboolean has_samples; /* if not, the nodes' hit counts are all there is */
  CgNumbers samples;
  CgNumbers times; /* in nanoseconds, as `start` is */
  gboolean has_deltas;
  gint64 start;
} CgV8Profile;

/* Reads the value of @key if that is "nodes", "head", "samples", "startTime", "timeDeltas" or
 * "timestamps", and appends it. Names go to @strings, and faults are left in @json. */
void cg_v8_profile_read_member (CgV8Profile *self, CgJson *json, CgText key, CgStrings *strings);

/* Appends the nodes, samples and times of @chunk. */
void cg_v8_profile_append (CgV8Profile *self, const CgV8Profile *chunk);

/* Frees what the profile holds, and leaves it empty. */
void cg_v8_profile_clear (CgV8Profile *self);

/* See cg_vec_unshare(). */
void cg_v8_profile_unshare (CgV8Profile *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgV8Profile, cg_v8_profile_clear)
