/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-processes.h"

#include "formats/common/cg-sampled.h"

/* A process is still sampled for a moment after its end, so its mappings are kept until this many
 * others have ended. Keeping all would fill the memory with those of a long build. */
#define N_ENDED_KEPT 1024

typedef struct
{
  guint32 pid;
  CgStringId name;
  CgTrackId track; /* CG_NONE until it is needed, and again when the name changes */
  gboolean has_ended;
} Thread;

typedef struct
{
  CgPerfAddressSpace *space; /* NULL while it has mapped nothing */
  CgStringId name;
  guint n_threads; /* those that are known and have not ended */
} Process;

struct _CgPerfProcesses
{
  CgReader *reader;
  GHashTable *threads;   /* by tid */
  GHashTable *processes; /* by pid */
  GQueue ended;          /* of Process */
};

static void
release_address_space (Process *process)
{
  CgPerfAddressSpace *space = g_steal_pointer (&process->space);

  if (space == NULL || !g_ref_count_dec (&space->n_processes))
    return;
  g_tree_unref (space->ranges);
  cg_map_clear (&space->frames);
  g_free (space);
}

/* Takes @ranges. */
static void
set_address_space (Process *process, GTree *ranges)
{
  release_address_space (process);
  process->space = g_new0 (CgPerfAddressSpace, 1);
  process->space->ranges = ranges;
  g_ref_count_init (&process->space->n_processes);
}

static void
free_process (gpointer process)
{
  release_address_space (process);
  g_free (process);
}

CgPerfProcesses *
cg_perf_processes_new (CgReader *reader)
{
  CgPerfProcesses *self = g_new0 (CgPerfProcesses, 1);

  self->reader = reader;
  self->threads = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->processes = g_hash_table_new_full (NULL, NULL, NULL, free_process);
  return self;
}

void
cg_perf_processes_free (CgPerfProcesses *self)
{
  g_queue_clear (&self->ended);
  g_hash_table_unref (self->threads);
  g_hash_table_unref (self->processes);
  g_free (self);
}

static Process *
get_process (CgPerfProcesses *self, guint32 pid)
{
  Process *process = g_hash_table_lookup (self->processes, GUINT_TO_POINTER (pid));

  if (process == NULL)
    {
      process = g_new0 (Process, 1);
      g_hash_table_insert (self->processes, GUINT_TO_POINTER (pid), process);
    }
  return process;
}

static void
end_thread (CgPerfProcesses *self, Thread *thread)
{
  Process *process = get_process (self, thread->pid);

  if (thread->has_ended)
    return;
  thread->has_ended = TRUE;
  if (--process->n_threads == 0)
    g_queue_push_tail (&self->ended, process);
  if (self->ended.length <= N_ENDED_KEPT)
    return;
  process = g_queue_pop_head (&self->ended);
  /* Its id may have been given to a new process since. */
  if (process->n_threads == 0)
    release_address_space (process);
}

static Thread *
start_thread (CgPerfProcesses *self, guint32 pid, guint32 tid, CgStringId name)
{
  Thread *thread = g_hash_table_lookup (self->threads, GUINT_TO_POINTER (tid));
  Process *process = get_process (self, pid);

  process->n_threads++;
  if (thread != NULL)
    end_thread (self, thread);
  else
    {
      thread = g_new (Thread, 1);
      g_hash_table_insert (self->threads, GUINT_TO_POINTER (tid), thread);
    }
  *thread = (Thread){ pid, name, CG_NONE };
  if (pid == tid)
    process->name = name;
  return thread;
}

static Thread *
get_thread (CgPerfProcesses *self, guint32 pid, guint32 tid)
{
  Thread *thread = g_hash_table_lookup (self->threads, GUINT_TO_POINTER (tid));

  if (thread != NULL && thread->pid == pid)
    return thread;
  /* No record names the kernel's idle thread. */
  return start_thread (self, pid, tid,
                       tid == 0 ? cg_builder_string (self->reader->builder, "swapper", -1)
                                : CG_NO_STRING);
}

static void
read_name (CgPerfProcesses *self, CgPerfRecord record)
{
  guint32 pid = cg_perf_take_u32 (&record.body);
  guint32 tid = cg_perf_take_u32 (&record.body);
  g_autofree char *name = cg_perf_dup_text (record.body);

  start_thread (self, pid, tid, cg_builder_string (self->reader->builder, name, -1));
  if (record.misc & PERF_RECORD_MISC_COMM_EXEC)
    release_address_space (get_process (self, pid));
}

static void
read_start_or_end (CgPerfProcesses *self, CgPerfRecord record)
{
  guint32 pid = cg_perf_take_u32 (&record.body);
  guint32 parent_pid = cg_perf_take_u32 (&record.body);
  guint32 tid = cg_perf_take_u32 (&record.body);
  const Thread *parent =
      g_hash_table_lookup (self->threads, GUINT_TO_POINTER (cg_perf_take_u32 (&record.body)));
  Process *process = get_process (self, pid);

  if (record.type == PERF_RECORD_EXIT)
    {
      end_thread (self, get_thread (self, pid, tid));
      return;
    }
  start_thread (self, pid, tid, parent != NULL ? parent->name : CG_NO_STRING);
  if (pid == parent_pid || pid != tid)
    return;
  release_address_space (process);
  /* perf makes up a fork for each process that was running already, and lists its mappings itself.
   */
  if (!(record.misc & PERF_RECORD_MISC_FORK_EXEC))
    {
      process->space = cg_perf_processes_get_address_space (self, parent_pid);
      g_ref_count_inc (&process->space->n_processes);
    }
}

void
cg_perf_processes_read_record (CgPerfProcesses *self, const CgPerfRecord *record)
{
  if (record->type == PERF_RECORD_COMM)
    read_name (self, *record);
  else
    read_start_or_end (self, *record);
}

CgPerfAddressSpace *
cg_perf_processes_get_address_space (CgPerfProcesses *self, guint32 pid)
{
  Process *process = get_process (self, pid);

  if (process->space == NULL)
    set_address_space (process, cg_perf_ranges_new ());
  return process->space;
}

void
cg_perf_processes_map (CgPerfProcesses *self, const CgPerfRange *range)
{
  CgPerfAddressSpace *space = cg_perf_processes_get_address_space (self, range->pid);
  Process *process = get_process (self, range->pid);

  if (!g_ref_count_compare (&space->n_processes, 1))
    set_address_space (process, cg_perf_ranges_copy (space->ranges));
  if (cg_perf_ranges_add (process->space->ranges, range))
    cg_map_clear (&process->space->frames);
}

CgTrackId
cg_perf_processes_get_track (CgPerfProcesses *self, guint32 pid, guint32 tid)
{
  Thread *thread = get_thread (self, pid, tid);

  if (thread->track == CG_NONE)
    thread->track = cg_builder_track (
        self->reader->builder, &(CgTrack){ .process = cg_sampled_id (self->reader, (gint32) pid),
                                           .thread = cg_sampled_id (self->reader, (gint32) tid),
                                           .process_name = get_process (self, pid)->name,
                                           .name = thread->name });
  return thread->track;
}

gboolean
cg_perf_processes_has_thread_ended (CgPerfProcesses *self, guint32 tid)
{
  const Thread *thread = g_hash_table_lookup (self->threads, GUINT_TO_POINTER (tid));

  return thread != NULL && thread->has_ended;
}
