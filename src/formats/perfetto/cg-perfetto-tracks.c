/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The profile's tracks, and the descriptions of processes, threads and tracks that name them. */

#include "formats/common/cg-sampled.h"
#include "formats/perfetto/cg-perfetto-private.h"

/* A file can make its tracks each other's parents. */
#define MAX_ANCESTORS 16

typedef struct
{
  guint64 uuid, parent_uuid;
  guint32 pid, tid;
  CgStringId name;
  CgTrackId track; /* CG_NONE until it has slices */
  gboolean is_thread;
  gboolean is_described;
} Lane;

struct _CgPerfettoTracks
{
  CG_VEC (Lane) lanes;
  CgMap track_lanes;   /* by uuid */
  CgMap thread_lanes;  /* by pid and tid */
  CgMap thread_tracks; /* likewise */
  CgMap track_owners;  /* the lane whose slices a track holds */
  CgMap process_names; /* by the text of the pid */
  CgMap thread_names;  /* by the texts of pid and tid */
};

CgPerfettoTracks *
cg_perfetto_tracks_new (void)
{
  return g_new0 (CgPerfettoTracks, 1);
}

CgPerfettoTracks *
cg_perfetto_tracks_copy (const CgPerfettoTracks *self)
{
  CgPerfettoTracks *copy = g_memdup2 (self, sizeof *self);

  cg_vec_unshare (&copy->lanes);
  cg_map_unshare (&copy->track_lanes);
  cg_map_unshare (&copy->thread_lanes);
  cg_map_unshare (&copy->thread_tracks);
  cg_map_unshare (&copy->track_owners);
  cg_map_unshare (&copy->process_names);
  cg_map_unshare (&copy->thread_names);
  return copy;
}

void
cg_perfetto_tracks_free (CgPerfettoTracks *tracks)
{
  cg_vec_clear (&tracks->lanes);
  cg_map_clear (&tracks->track_lanes);
  cg_map_clear (&tracks->thread_lanes);
  cg_map_clear (&tracks->thread_tracks);
  cg_map_clear (&tracks->track_owners);
  cg_map_clear (&tracks->process_names);
  cg_map_clear (&tracks->thread_names);
  g_free (tracks);
}

static CgStringId
spell_number (CgPerfetto *self, const char *prefix, guint64 number)
{
  char text[32];

  g_snprintf (text, sizeof text, "%s%" G_GUINT64_FORMAT, prefix, number);
  return cg_builder_string (self->builder, text, -1);
}

static CgStringId
spell_id (CgPerfetto *self, guint32 id)
{
  return id != 0 ? cg_sampled_id (self->reader, id) : CG_NO_STRING;
}

static void
name_process (CgPerfetto *self, guint32 pid, CgText name)
{
  if (name.length > 0)
    cg_map_set (&self->tracks->process_names, spell_id (self, pid),
                cg_perfetto_string (self, name));
}

static void
name_thread (CgPerfetto *self, guint32 pid, guint32 tid, CgText name)
{
  if (name.length > 0)
    cg_map_set (&self->tracks->thread_names, cg_pair (spell_id (self, pid), spell_id (self, tid)),
                cg_perfetto_string (self, name));
}

static void
read_process (CgPerfetto *self, CgWire field)
{
  guint32 pid = cg_wire_find_number (field, 1);

  /* The name is the first word of the command line. */
  while (cg_wire_next (&field))
    if (field.key == CG_WIRE_BYTES (3))
      {
        name_process (self, pid, cg_wire_get_bytes (&field));
        return;
      }
}

void
cg_perfetto_read_process_tree (CgPerfetto *self, CgWire message)
{
  CgWireRecord thread;

  while (cg_wire_next (&message))
    if (message.key == CG_WIRE_BYTES (1))
      read_process (self, cg_wire_enter (&message));
    else if (message.key == CG_WIRE_BYTES (2))
      {
        cg_wire_read_record (cg_wire_enter (&message), &thread);
        name_thread (self, thread.numbers[3], thread.numbers[1], thread.bytes[2]);
      }
}

void
cg_perfetto_read_thread (CgPerfetto *self, CgWire message)
{
  CgPerfettoSequence *sequence = self->sequence;
  CgWireRecord thread;

  cg_wire_read_record (message, &thread);
  sequence->has_thread = TRUE;
  sequence->pid = thread.numbers[1];
  sequence->tid = thread.numbers[2];
  sequence->running_us = thread.numbers[6];
  name_thread (self, sequence->pid, sequence->tid, thread.bytes[5]);
}

void
cg_perfetto_read_track (CgPerfetto *self, CgWire message)
{
  CgWireRecord track, process;
  guint32 row;
  CgText name;
  Lane *lane;

  cg_wire_read_record (message, &track);
  row = cg_perfetto_track_lane (self, track.numbers[1]);
  lane = &self->tracks->lanes.data[row];
  lane->is_described = TRUE;
  lane->parent_uuid = track.numbers[5];
  name = track.bytes[2].length > 0 ? track.bytes[2] : track.bytes[10];
  if (name.length > 0)
    lane->name = cg_perfetto_string (self, name);

  if (track.bytes[3].data != NULL)
    {
      cg_wire_read_record (cg_wire_open (track.bytes[3], &self->is_damaged), &process);
      lane->pid = process.numbers[1];
      name_process (self, lane->pid, process.bytes[6]);
    }
  if (track.bytes[4].data != NULL)
    {
      cg_perfetto_read_thread (self, cg_wire_open (track.bytes[4], &self->is_damaged));
      lane->is_thread = TRUE;
      lane->pid = self->sequence->pid;
      lane->tid = self->sequence->tid;
    }
}

CgTrackId
cg_perfetto_thread_track (CgPerfetto *self, guint32 pid, guint32 tid)
{
  CgTrackId track = cg_map_get (&self->tracks->thread_tracks, cg_pair (pid, tid));

  if (track == CG_NONE)
    {
      track = cg_builder_track (self->builder, &(CgTrack){ .process = spell_id (self, pid),
                                                           .thread = spell_id (self, tid) });
      cg_map_set (&self->tracks->thread_tracks, cg_pair (pid, tid), track);
    }
  return track;
}

CgTrackId
cg_perfetto_heap_track (CgPerfetto *self, guint32 pid, CgText heap)
{
  return cg_builder_track (self->builder, &(CgTrack){ .process = spell_id (self, pid),
                                                      .heap = cg_perfetto_string (self, heap) });
}

static guint32
intern_lane (CgPerfettoTracks *tracks, CgMap *rows, guint64 key, Lane lane)
{
  guint32 row = cg_map_intern (rows, key, tracks->lanes.len);

  lane.track = CG_NONE;
  if (row == tracks->lanes.len)
    cg_vec_push (&tracks->lanes, lane);
  return row;
}

guint32
cg_perfetto_track_lane (CgPerfetto *self, guint64 uuid)
{
  return intern_lane (self->tracks, &self->tracks->track_lanes, uuid,
                      (Lane){ .uuid = uuid, .is_described = uuid == 0 });
}

guint32
cg_perfetto_thread_lane (CgPerfetto *self, guint32 pid, guint32 tid)
{
  return intern_lane (self->tracks, &self->tracks->thread_lanes, cg_pair (pid, tid),
                      (Lane){ .pid = pid, .tid = tid, .is_thread = TRUE, .is_described = TRUE });
}

static guint32
find_pid (const CgPerfettoTracks *tracks, const Lane *lane)
{
  for (guint i = 0; i < MAX_ANCESTORS && lane->pid == 0 && lane->parent_uuid != 0; i++)
    {
      guint32 parent = cg_map_get (&tracks->track_lanes, lane->parent_uuid);

      if (parent == CG_NONE)
        break;
      lane = &tracks->lanes.data[parent];
    }
  return lane->pid;
}

static CgTrackId
add_lane_track (CgPerfetto *self, guint32 row)
{
  const Lane *lane = &self->tracks->lanes.data[row];
  CgTrack track = {
    .process = spell_id (self, find_pid (self->tracks, lane)),
    .thread =
        lane->is_thread ? spell_id (self, lane->tid) : spell_number (self, "track-", lane->uuid),
  };
  CgTrackId id = cg_builder_track (self->builder, &track);

  if (cg_map_intern (&self->tracks->track_owners, id, row) == row)
    return id;

  /* Two lanes that describe one thread still do not nest in each other. */
  track.labels = spell_number (self, "track=", row + 1);
  return cg_builder_track (self->builder, &track);
}

CgTrackId
cg_perfetto_lane_track (CgPerfetto *self, guint32 row, gboolean is_final)
{
  Lane *lane = &self->tracks->lanes.data[row];

  if (G_UNLIKELY (lane->track == CG_NONE) && (lane->is_described || is_final))
    lane->track = add_lane_track (self, row);
  return lane->track;
}

void
cg_perfetto_finish_tracks (CgPerfetto *self)
{
  CgPerfettoTracks *tracks = self->tracks;
  const CgProfile *profile = self->builder->profile;

  for (gsize i = 0; i < tracks->lanes.len; i++)
    if (tracks->lanes.data[i].track != CG_NONE)
      cg_builder_name_track (self->builder, tracks->lanes.data[i].track,
                             profile->tracks.data[tracks->lanes.data[i].track].process_name,
                             tracks->lanes.data[i].name);

  for (gsize i = 0; i < profile->tracks.len && cg_perfetto_may_continue (self, i); i++)
    {
      const CgTrack *track = &profile->tracks.data[i];
      CgStringId process = cg_map_get (&tracks->process_names, track->process);
      CgStringId thread =
          cg_map_get (&tracks->thread_names, cg_pair (track->process, track->thread));

      cg_builder_name_track (self->builder, i, process != CG_NONE ? process : track->process_name,
                             thread != CG_NONE ? thread : track->name);
    }
}
