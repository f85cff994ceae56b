/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-waits.h"

#include "formats/common/cg-sampled.h"

typedef struct
{
  gint64 start;
  gint64 end; /* -1 until the thread runs again */
  CgTrackId track;
  guint32 ticket; /* CG_NONE without a stack */
  gboolean is_preempted;
} Wait;

struct _CgPerfWaits
{
  CgReader *reader;
  CgPerfProcesses *processes;
  CG_VEC (Wait) waits;
  CgIds sites;      /* by ticket */
  CgMap tickets;    /* of each thread that has been sampled and is yet to leave */
  CgMap open_waits; /* by thread */
  gint64 latest_time;
};

CgPerfWaits *
cg_perf_waits_new (CgReader *reader, CgPerfProcesses *processes)
{
  CgPerfWaits *self = g_new (CgPerfWaits, 1);

  *self = (CgPerfWaits){ reader, processes };
  return self;
}

void
cg_perf_waits_free (CgPerfWaits *self)
{
  cg_vec_clear (&self->waits);
  cg_vec_clear (&self->sites);
  cg_map_clear (&self->tickets);
  cg_map_clear (&self->open_waits);
  g_free (self);
}

static gboolean
is_switch_event (const CgPerfEvent *event)
{
  if (event->attributes.type == PERF_TYPE_SOFTWARE)
    return event->attributes.config == PERF_COUNT_SW_CONTEXT_SWITCHES;
  return event->attributes.type == PERF_TYPE_TRACEPOINT
         && g_str_has_prefix (event->name, "sched:sched_switch");
}

guint32
cg_perf_waits_note_sample (CgPerfWaits *self, const CgPerfStamp *stamp)
{
  if (stamp->time <= G_MAXINT64)
    self->latest_time = MAX (self->latest_time, (gint64) stamp->time);
  if (!is_switch_event (stamp->event))
    return CG_NONE;
  cg_map_set (&self->tickets, stamp->tid, self->sites.len);
  cg_vec_push (&self->sites, CG_NONE);
  return self->sites.len - 1;
}

void
cg_perf_waits_set_site (CgPerfWaits *self, guint32 ticket, CgSiteId site)
{
  self->sites.data[ticket] = site;
}

void
cg_perf_waits_read_switch (CgPerfWaits *self, const CgPerfRecord *record, const CgPerfStamp *stamp)
{
  gboolean is_leaving = (record->misc & PERF_RECORD_MISC_SWITCH_OUT) != 0;
  guint32 open = cg_map_remove (&self->open_waits, stamp->tid);
  guint32 ticket = cg_map_remove (&self->tickets, stamp->tid);
  gint64 time = (gint64) stamp->time;

  /* Thread 0 is the kernel's idle one, which waits for nothing. */
  if (time < 0 || stamp->tid == 0 || stamp->tid == CG_NONE)
    return;
  self->latest_time = MAX (self->latest_time, time);
  /* If a thread leaves twice, the record of its return was lost, and with it the wait's length. */
  if (open != CG_NONE)
    self->waits.data[open].end = is_leaving ? self->waits.data[open].start : time;
  if (!is_leaving || cg_perf_processes_has_thread_ended (self->processes, stamp->tid))
    return;
  cg_map_set (&self->open_waits, stamp->tid, self->waits.len);
  cg_vec_push (&self->waits,
               (Wait){ time, -1,
                       cg_perf_processes_get_track (self->processes, stamp->pid, stamp->tid),
                       ticket, (record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0 });
}

static guint
add_time_metric (CgBuilder *builder, const char *name, const char *title, const char *description,
                 CgMetricRole role)
{
  return cg_builder_metric (
      builder, &(CgMetric){ name, title, description, .unit = CG_UNIT_NANOSECONDS, .role = role });
}

static void
add_wall_time (CgBuilder *builder, guint waiting)
{
  guint running = cg_profile_find_role (builder->profile, CG_ROLE_CPU_TIME);
  guint wall;

  if (running == CG_NONE)
    return;
  wall = add_time_metric (
      builder, "wall", _ ("Wall Time"),
      _ ("Time that threads spent running or waiting, summed over all threads."), CG_ROLE_DURATION);
  cg_builder_add_metric_to (builder, wall, running);
  cg_builder_add_metric_to (builder, wall, waiting);
}

void
cg_perf_waits_finish (CgPerfWaits *self)
{
  CgBuilder *builder = self->reader->builder;
  guint waiting, blocked, preempted;

  if (self->waits.len == 0)
    return;
  waiting = add_time_metric (builder, "waiting", _ ("Waiting"),
                             _ ("Time that threads spent waiting."), CG_ROLE_WAITING_TIME);
  blocked = add_time_metric (
      builder, "blocked", _ ("Blocked"),
      _ ("Time from when a thread had to wait for a lock, a device or a timer until it ran again."),
      CG_ROLE_BLOCKED_TIME);
  preempted = add_time_metric (
      builder, "preempted", _ ("Preempted"),
      _ ("Time for which a thread could have run, but another had taken its processor."),
      CG_ROLE_NONE);
  if (self->sites.len == 0)
    cg_reader_warn (self->reader,
                    _ ("the waits have no stacks; record with “-e sched:sched_switch” too"));

  for (gsize i = 0; i < self->waits.len && !cg_is_cancelled_at (self->reader->cancellable, i); i++)
    {
      const Wait *wait = &self->waits.data[i];
      gint64 end = wait->end >= 0 ? wait->end : self->latest_time;
      CgSiteId site = wait->ticket != CG_NONE ? self->sites.data[wait->ticket] : CG_NONE;
      guint32 sample;

      if (end <= wait->start)
        continue;
      if (site == CG_NONE)
        site = cg_builder_site (builder, CG_NONE, cg_sampled_unknown_frame (self->reader));
      sample = cg_builder_append_sample (builder, cg_builder_stack (builder, site, wait->track),
                                         wait->start);
      cg_builder_end_sample (builder, sample, end);
      cg_builder_add_sample_cost (builder, sample, waiting, end - wait->start);
      cg_builder_add_sample_cost (builder, sample, wait->is_preempted ? preempted : blocked,
                                  end - wait->start);
    }
  add_wall_time (builder, waiting);
}
