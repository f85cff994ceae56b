/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/io/cg-read-ahead.h"

#include "base/cg-cancel.h"
#include "base/io/cg-unwrap.h"

#define N_CHUNKS 12
#define N_HELD 2 /* chunks that the consumer may still be reading */
/* A full ring is refilled in batches: waking the thread for each chunk costs more than reading it.
 */
#define BATCH 5
/* A read gets at least this much room, so that a converter can always write a whole character. */
#define MIN_READ 16
/* With fewer chunks ready than this, the consumer is about to wait, and so has time to scout. */
#define LEAD_FOR_SCOUTING 2

struct _CgReadAhead
{
  CgUnwrap *unwrap;
  CgCancelLink stop;
  GThread *thread;
  GMutex mutex;
  GCond changed;
  CgChunk chunks[N_CHUNKS];
  guint64 n_filled;
  guint64 n_taken;
  gboolean is_closing;
  CgScout scout; /* or NULL */
};

static void
fill (CgReadAhead *ahead, CgChunk *chunk)
{
  if (chunk->data == NULL)
    chunk->data = (char *) g_malloc (CG_CHUNK_HEADROOM + CG_CHUNK_SIZE + CG_CHUNK_PADDING)
                  + CG_CHUNK_HEADROOM;

  chunk->size = chunk->notes_size = 0;
  chunk->is_scouted = FALSE;
  while (chunk->size + MIN_READ <= CG_CHUNK_SIZE && !chunk->is_last)
    {
      gssize n_read = -1;

      if (!g_cancellable_set_error_if_cancelled (ahead->stop.cancellable, &chunk->error))
        n_read = cg_unwrap_read (ahead->unwrap, chunk->data + chunk->size,
                                 CG_CHUNK_SIZE - chunk->size, &chunk->error);
      chunk->size += MAX (n_read, 0);
      chunk->is_last = n_read <= 0;
    }
  chunk->is_cut = chunk->is_last && chunk->error == NULL && cg_unwrap_is_cut (ahead->unwrap);
  chunk->has_trailing_bytes = chunk->is_last && cg_unwrap_has_trailing_bytes (ahead->unwrap);
  chunk->is_wrapped = cg_unwrap_is_wrapped (ahead->unwrap);
  memset (chunk->data + chunk->size, 0, CG_CHUNK_PADDING);
}

/* @scout may be NULL. */
static void
take_notes (CgChunk *chunk, CgScout scout)
{
  if (scout == NULL || chunk->is_scouted)
    return;
  if (chunk->notes == NULL)
    chunk->notes = g_malloc (CG_SCOUT_ROOM);
  chunk->notes_size = scout ((CgText){ chunk->data, chunk->size }, chunk->notes);
  chunk->is_scouted = TRUE;
}

static gint64
count_free (const CgReadAhead *ahead)
{
  return N_CHUNKS - N_HELD - (gint64) (ahead->n_filled - ahead->n_taken);
}

static gpointer
fill_all (gpointer data)
{
  CgReadAhead *ahead = data;
  gboolean is_done = FALSE;
  CgScout scout = NULL;

  while (!is_done)
    {
      CgChunk *chunk = &ahead->chunks[ahead->n_filled % N_CHUNKS];

      fill (ahead, chunk);
      take_notes (chunk, scout);
      g_mutex_lock (&ahead->mutex);
      ahead->n_filled++;
      g_cond_signal (&ahead->changed);
      while (count_free (ahead) <= 0 && !chunk->is_last && !ahead->is_closing)
        g_cond_wait (&ahead->changed, &ahead->mutex);
      is_done = chunk->is_last || ahead->is_closing;
      scout = ahead->n_filled - ahead->n_taken >= LEAD_FOR_SCOUTING ? ahead->scout : NULL;
      g_mutex_unlock (&ahead->mutex);
    }
  return NULL;
}

CgReadAhead *
cg_read_ahead_new (GInputStream *stream, CgProgress *progress, GCancellable *cancellable)
{
  CgReadAhead *ahead = g_new0 (CgReadAhead, 1);

  ahead->stop = cg_cancel_link (cancellable);
  ahead->unwrap = cg_unwrap_new (stream, progress, ahead->stop.cancellable);

  g_mutex_init (&ahead->mutex);
  g_cond_init (&ahead->changed);
  return ahead;
}

void
cg_read_ahead_free (CgReadAhead *ahead)
{
  if (ahead->thread != NULL)
    {
      g_mutex_lock (&ahead->mutex);
      ahead->is_closing = TRUE;
      g_cond_signal (&ahead->changed);
      g_mutex_unlock (&ahead->mutex);
      g_cancellable_cancel (ahead->stop.cancellable);
      g_thread_join (ahead->thread);
    }
  for (guint i = 0; i < N_CHUNKS && ahead->chunks[i].data != NULL; i++)
    {
      g_free (ahead->chunks[i].data - CG_CHUNK_HEADROOM);
      g_free (ahead->chunks[i].notes);
      g_clear_error (&ahead->chunks[i].error);
    }

  cg_unwrap_free (ahead->unwrap);
  cg_cancel_link_clear (&ahead->stop);
  g_mutex_clear (&ahead->mutex);
  g_cond_clear (&ahead->changed);
  g_free (ahead);
}

const CgChunk *
cg_read_ahead_next (CgReadAhead *ahead)
{
  CgChunk *chunk = &ahead->chunks[ahead->n_taken % N_CHUNKS];

  /* A file that fits into one chunk needs no thread. */
  if (ahead->n_taken == 0)
    {
      fill (ahead, &ahead->chunks[0]);
      ahead->n_filled = ahead->n_taken = 1;
      if (!chunk->is_last)
        ahead->thread = g_thread_new ("read-ahead", fill_all, ahead);
      return chunk;
    }

  g_mutex_lock (&ahead->mutex);
  while (ahead->n_filled == ahead->n_taken)
    g_cond_wait (&ahead->changed, &ahead->mutex);
  ahead->n_taken++;
  if (count_free (ahead) >= BATCH)
    g_cond_signal (&ahead->changed);
  g_mutex_unlock (&ahead->mutex);
  take_notes (chunk, ahead->scout);
  return chunk;
}

const CgChunk *
cg_read_ahead_set_scout (CgReadAhead *ahead, CgScout scout)
{
  CgChunk *chunk = &ahead->chunks[(ahead->n_taken - 1) % N_CHUNKS];

  g_mutex_lock (&ahead->mutex);
  ahead->scout = scout;
  g_mutex_unlock (&ahead->mutex);
  take_notes (chunk, scout);
  return chunk;
}

void
cg_read_ahead_resume (CgReadAhead *ahead, CgProgress *progress, GCancellable *cancellable)
{
  g_clear_pointer (&ahead->thread, g_thread_join);
  cg_cancel_link_clear (&ahead->stop);
  ahead->stop = cg_cancel_link (cancellable);
  cg_unwrap_resume (ahead->unwrap, progress, ahead->stop.cancellable);
  ahead->chunks[(ahead->n_taken - 1) % N_CHUNKS].is_last = FALSE;
  ahead->thread = g_thread_new ("read-ahead", fill_all, ahead);
}
