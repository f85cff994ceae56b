/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Samples are gathered into batches, so that two threads can unwind them. A batch is worked off
 * before any record changes the code that its addresses refer to. */

#include "formats/perf-data/cg-perf-replay.h"

#include "formats/perf-data/cg-perf-code.h"
#include "formats/perf-data/cg-perf-costs.h"
#include "formats/perf-data/cg-perf-truncation.h"
#include "formats/perf-data/cg-perf-waits.h"
#include "formats/perf/cg-perf-losses.h"

/* With the usual 8 KiB of stack in each sample, this many stay in the processor's cache. */
#define BATCH_SIZE 256
/* Waking the second thread costs more than unwinding fewer samples than this. */
#define MIN_SHARED_BATCH_SIZE 64
/* In the flags of a record of lost samples: the user's own filter dropped them. */
#define DROPPED_BY_FILTER (1 << 15)

/* A sample whose stack is yet to be found. */
typedef struct
{
  CgPerfRecord *record;
  CgPerfSample sample;
  GBytes *deferred; /* the user's part of its chain, if that came later */
  CgTrackId track;
  guint32 wait_ticket;
  GTree *ranges;
  const CgPerfWalker *walker;
  CgPerfChain chain;
  guint n_costs;
  CgPerfCost costs[];
} Pending;

struct _CgPerfReplay
{
  CgReader *reader;
  const CgPerfHeader *header;
  CgPerfCode code;
  CgPerfCosts costs;
  CgPerfWaits *waits;
  CgPerfLosses losses;
  guint64 n_chains[CG_PERF_N_CHAIN_ENDS];
  GHashTable *deferred; /* from a thread to an array of its samples that wait for their chains */

  const CgArchitecture *architecture; /* NULL until a sample has to be unwound */
  GPtrArray *batch;
  _Atomic guint n_claimed; /* of the batch, by the two walkers */
  CgPerfWalker walkers[2];
  GThreadPool *helper;
  GAsyncQueue *helper_is_done;
};

static void
free_pending (gpointer data)
{
  Pending *pending = data;

  g_clear_pointer (&pending->deferred, g_bytes_unref);
  g_free (pending->record);
  g_free (pending);
}

static void
walk_batch (CgPerfReplay *self, CgPerfWalker *walker)
{
  walker->addresses.len = 0;
  for (guint i = self->n_claimed++; i < self->batch->len; i = self->n_claimed++)
    {
      Pending *pending = self->batch->pdata[i];
      gboolean has_stack =
          (pending->sample.stamp.event->attributes.sample_fields & PERF_SAMPLE_STACK_USER) != 0;
      CgPerfCursor deferred = { 0 };

      if (pending->deferred != NULL)
        deferred =
            cg_perf_cursor (g_bytes_get_data (pending->deferred, NULL),
                            g_bytes_get_size (pending->deferred), self->header->is_big_endian);
      pending->walker = walker;
      pending->chain = cg_perf_walker_walk (walker, &pending->sample, deferred, pending->ranges,
                                            has_stack ? self->architecture : NULL);
    }
}

static void
help_to_walk (gpointer walker, gpointer data)
{
  CgPerfReplay *self = data;

  walk_batch (self, walker);
  g_async_queue_push (self->helper_is_done, walker);
}

CgPerfReplay *
cg_perf_replay_new (CgReader *reader, const CgPerfHeader *header)
{
  CgPerfReplay *self = g_new0 (CgPerfReplay, 1);

  self->reader = reader;
  self->header = header;
  cg_perf_code_init (&self->code, reader, header);
  cg_perf_costs_init (&self->costs, reader, header);
  self->waits = cg_perf_waits_new (reader, self->code.processes);
  self->deferred = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  self->batch = g_ptr_array_new_with_free_func (free_pending);
  self->helper = g_thread_pool_new (help_to_walk, self, 1, FALSE, NULL);
  self->helper_is_done = g_async_queue_new ();
  return self;
}

void
cg_perf_replay_free (CgPerfReplay *self)
{
  g_thread_pool_free (self->helper, FALSE, TRUE);
  g_async_queue_unref (self->helper_is_done);
  for (guint i = 0; i < G_N_ELEMENTS (self->walkers); i++)
    cg_perf_walker_clear (&self->walkers[i]);
  g_ptr_array_unref (self->batch);
  g_hash_table_unref (self->deferred);
  cg_perf_waits_free (self->waits);
  cg_perf_costs_clear (&self->costs);
  cg_perf_code_clear (&self->code);
  g_free (self);
}

static void
add_to_profile (CgPerfReplay *self, const Pending *pending)
{
  const CgPerfStamp *stamp = &pending->sample.stamp;
  CgPerfSites sites =
      cg_perf_code_get_sites (&self->code, stamp, &pending->chain, &pending->walker->addresses,
                              pending->wait_ticket != CG_NONE);
  CgStackId stack = cg_builder_stack (self->reader->builder, sites.innermost, pending->track);

  for (guint i = 0; i < pending->n_costs; i++)
    cg_perf_costs_add (&self->costs, stamp, stack, pending->costs[i]);
  if (pending->wait_ticket != CG_NONE)
    cg_perf_waits_set_site (self->waits, pending->wait_ticket, sites.waiting);
  if (pending->chain.end == CG_PERF_CHAIN_BEYOND_COPY
      || pending->chain.end == CG_PERF_CHAIN_AT_LIMIT)
    cg_builder_mark_truncated (self->reader->builder, stack);
  self->n_chains[pending->chain.end]++;
}

static void
work_off_batch (CgPerfReplay *self)
{
  gboolean is_shared = self->architecture != NULL && self->batch->len >= MIN_SHARED_BATCH_SIZE;

  self->n_claimed = 0;
  if (is_shared)
    g_thread_pool_push (self->helper, &self->walkers[1], NULL);
  walk_batch (self, &self->walkers[0]);
  if (is_shared)
    g_async_queue_pop (self->helper_is_done);
  for (guint i = 0; i < self->batch->len; i++)
    add_to_profile (self, self->batch->pdata[i]);
  g_ptr_array_set_size (self->batch, 0);
}

static void
add_to_batch (CgPerfReplay *self, Pending *pending)
{
  if (self->architecture == NULL)
    self->architecture = cg_perf_find_architecture (self->header, pending->sample.stamp.event);
  pending->ranges =
      cg_perf_processes_get_address_space (self->code.processes, pending->sample.stamp.pid)->ranges;
  g_ptr_array_add (self->batch, pending);
  if (self->batch->len == BATCH_SIZE)
    work_off_batch (self);
}

static void
defer (CgPerfReplay *self, Pending *pending)
{
  gpointer thread = GUINT_TO_POINTER (pending->sample.stamp.tid);

  if (!g_hash_table_contains (self->deferred, thread))
    g_hash_table_insert (self->deferred, thread, g_ptr_array_new_with_free_func (free_pending));
  g_ptr_array_add (g_hash_table_lookup (self->deferred, thread), pending);
}

/* Takes @record. */
static void
read_sample (CgPerfReplay *self, CgPerfRecord *record)
{
  CgPerfSample sample;
  Pending *pending;
  guint64 cookie;

  if (!cg_perf_sample_parse (&sample, self->header, record))
    {
      cg_reader_skip (self->reader,
                      _ ("a sample that is damaged or of no known event was skipped"));
      g_free (record);
      return;
    }
  cg_perf_costs_weigh (&self->costs, sample);
  pending = g_malloc (sizeof *pending + self->costs.latest.len * sizeof (CgPerfCost));
  *pending = (Pending){ record, sample,
                        .track = cg_perf_processes_get_track (self->code.processes,
                                                              sample.stamp.pid, sample.stamp.tid),
                        .wait_ticket = cg_perf_waits_note_sample (self->waits, &sample.stamp),
                        .n_costs = self->costs.latest.len };
  for (guint i = 0; i < pending->n_costs; i++)
    pending->costs[i] = self->costs.latest.data[i];
  if (cg_perf_sample_is_deferred (&sample, &cookie))
    defer (self, pending);
  else
    add_to_batch (self, pending);
}

/* Empties @waiting. A sample with another cookie will never get its chain, and goes without. */
static void
release_deferred (CgPerfReplay *self, GPtrArray *waiting, guint64 cookie, GBytes *chain)
{
  gsize n;
  g_autofree Pending **samples = (Pending **) g_ptr_array_steal (waiting, &n);

  for (gsize i = 0; i < n; i++)
    {
      guint64 own_cookie;

      if (chain != NULL && cg_perf_sample_is_deferred (&samples[i]->sample, &own_cookie)
          && own_cookie == cookie)
        samples[i]->deferred = g_bytes_ref (chain);
      add_to_batch (self, samples[i]);
    }
}

static void
read_deferred_chain (CgPerfReplay *self, const CgPerfRecord *record)
{
  GPtrArray *waiting = g_hash_table_lookup (
      self->deferred, GUINT_TO_POINTER (cg_perf_stamp_read (self->header, record).tid));
  CgPerfCursor body = record->body;
  guint64 cookie = cg_perf_take_u64 (&body);
  CgPerfCursor words = cg_perf_take (&body, cg_perf_take_u64 (&body), 8);
  g_autoptr (GBytes) chain =
      words.at < words.end ? g_bytes_new (words.at, cg_perf_cursor_get_rest (&words)) : NULL;

  if (waiting != NULL)
    release_deferred (self, waiting, cookie, chain);
}

static void
read_loss (CgPerfReplay *self, CgPerfRecord record)
{
  gboolean is_of_samples = record.type == PERF_RECORD_LOST_SAMPLES;
  guint64 count;

  cg_perf_take_u64_if (&record.body, !is_of_samples); /* the event's id */
  count = cg_perf_take_u64 (&record.body);
  if (count > 0 && !(is_of_samples && (record.misc & DROPPED_BY_FILTER)))
    cg_perf_losses_add (&self->losses, count, is_of_samples);
}

void
cg_perf_replay_deliver (gpointer replay, CgPerfRecord *taken)
{
  CgPerfReplay *self = replay;
  g_autofree CgPerfRecord *record = taken;
  CgPerfStamp stamp;

  if (g_cancellable_is_cancelled (self->reader->cancellable))
    return;
  switch (record->type)
    {
    case PERF_RECORD_SAMPLE:
      read_sample (self, g_steal_pointer (&record));
      break;
    case CG_PERF_RECORD_DEFERRED_CHAIN:
      read_deferred_chain (self, record);
      break;
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
    case PERF_RECORD_KSYMBOL:
    case PERF_RECORD_COMM:
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
      work_off_batch (self);
      cg_perf_code_read_record (&self->code, record);
      break;
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
      stamp = cg_perf_stamp_read (self->header, record);
      cg_perf_waits_read_switch (self->waits, record, &stamp);
      break;
    case PERF_RECORD_LOST:
    case PERF_RECORD_LOST_SAMPLES:
      read_loss (self, *record);
      break;
    default:
      break;
    }
}

/* A compiler's list of functions grows beside the recording, and a reused path casts doubt on the
 * stacks that were unwound with its first file. */
gboolean
cg_perf_replay_settle (CgPerfReplay *self)
{
  GHashTableIter iter;
  gpointer waiting;

  g_hash_table_iter_init (&iter, self->deferred);
  while (g_hash_table_iter_next (&iter, NULL, &waiting))
    if (((GPtrArray *) waiting)->len > 0)
      return FALSE;
  work_off_batch (self);
  return !cg_perf_jit_was_asked (self->code.jit)
         && !cg_perf_binaries_have_reused_path (self->code.binaries);
}

void
cg_perf_replay_finish (CgPerfReplay *self)
{
  GHashTableIter iter;
  gpointer waiting;

  g_hash_table_iter_init (&iter, self->deferred);
  while (g_hash_table_iter_next (&iter, NULL, &waiting))
    release_deferred (self, waiting, 0, NULL);
  work_off_batch (self);

  cg_perf_costs_finish (&self->costs);
  cg_perf_waits_finish (self->waits);
  cg_perf_code_name_frames (&self->code);
  cg_perf_header_describe (self->header, self->reader->builder);
  cg_perf_losses_warn (&self->losses, self->reader);
  cg_perf_report_truncation (self->reader, self->n_chains);
}
