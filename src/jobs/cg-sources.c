/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "jobs/cg-sources.h"

#include "formats/cg-format-table.h"
#include "formats/cg-load.h"
#include "model/cg-sum.h"

#define MAX_READERS 8

/* One side's files. Each reader takes the next, and adds it to the sum when its turn comes, so the
 * result does not depend on timing and only a few files are in memory at once. */
typedef struct
{
  GStrv paths;
  CgProgress *progress;
  GCancellable *stop; /* cancelled by the caller, and by the first failure on either side */
  GMutex mutex;
  GCond turn_changed;
  guint n_taken;
  guint n_added;
  CgBuilder *sum;
  CgProfile *profile;
  GError *error;
} Side;

/* An empty file that no recorder leaves on purpose is a lost recording, so the sum is too low. */
static void
add_empty_file (Side *side, const char *path, const GError *error)
{
  cg_builder_add_warning (side->sum, error->message);
  if (!cg_formats_expect_empty_file (path, (const char *const *) side->paths))
    cg_builder_add_gap (side->sum, error->message, TRUE, 0);
}

static void
add_to_sum (Side *side, const char *path, CgProfile *profile, GError *error)
{
  if (side->error != NULL)
    return;
  if (profile != NULL)
    cg_sum_add (side->sum, profile, side->stop, &side->error);
  else if (g_error_matches (error, CG_ERROR, CG_ERROR_EMPTY))
    add_empty_file (side, path, error);
  else
    side->error = g_error_copy (error);
  if (side->error != NULL)
    g_cancellable_cancel (side->stop);
}

static gpointer
read_files (gpointer data)
{
  Side *side = data;

  g_mutex_lock (&side->mutex);
  while (side->paths[side->n_taken] != NULL && side->error == NULL)
    {
      guint turn = side->n_taken++;
      g_autoptr (GError) error = NULL;
      g_autoptr (CgProfile) profile = NULL;

      g_mutex_unlock (&side->mutex);
      profile = cg_load_file (side->paths[turn], side->progress, side->stop, &error);
      g_mutex_lock (&side->mutex);
      while (side->n_added != turn)
        g_cond_wait (&side->turn_changed, &side->mutex);
      add_to_sum (side, side->paths[turn], profile, error);
      side->n_added++;
      g_cond_broadcast (&side->turn_changed);
    }
  g_mutex_unlock (&side->mutex);
  return NULL;
}

static void
sum_files (Side *side)
{
  guint n_readers = MIN (MIN (g_get_num_processors (), MAX_READERS), g_strv_length (side->paths));
  g_autoptr (CgBuilder) sum = side->sum = cg_builder_new ();
  GThread *threads[MAX_READERS] = { NULL };

  for (guint i = 1; i < n_readers; i++)
    threads[i] = g_thread_new ("read", read_files, side);
  read_files (side);
  for (guint i = 1; i < n_readers; i++)
    g_thread_join (threads[i]);

  if (side->error == NULL && sum->profile->paths->len == 0)
    cg_fail (&side->error, CG_ERROR_EMPTY, "%s", (const char *) sum->profile->warnings->pdata[0]);
  if (side->error == NULL)
    side->profile = cg_builder_finish (sum, &side->error);
}

static gpointer
read_side (gpointer data)
{
  Side *side = data;

  if (side->paths[1] == NULL)
    side->profile = cg_load_file (side->paths[0], side->progress, side->stop, &side->error);
  else
    sum_files (side);
  if (side->error != NULL)
    g_cancellable_cancel (side->stop);
  return NULL;
}

/* 0 if one of the files has no size to go by. */
static guint64
sum_sizes (const Side *sides)
{
  guint64 total = 0;

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    for (guint i = 0; sides[side].paths != NULL && sides[side].paths[i] != NULL; i++)
      {
        guint64 size = cg_load_get_size (sides[side].paths[i], sides[side].stop);

        if (size == 0 && !g_file_test (sides[side].paths[i], G_FILE_TEST_IS_REGULAR))
          return 0;
        total += size;
      }
  return total;
}

static void
side_clear (Side *side)
{
  g_clear_pointer (&side->profile, cg_profile_unref);
  g_clear_error (&side->error);
  g_mutex_clear (&side->mutex);
  g_cond_clear (&side->turn_changed);
}

CgProfileSet *
cg_sources_load (const CgSources *sources, CgProgress *progress, GCancellable *cancellable,
                 GError **error)
{
  g_auto (CgCancelLink) stop = cg_cancel_link (cancellable);
  Side sides[2];
  GThread *base_reader = NULL;
  CgProfileSet *profile_set = NULL;

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      sides[side] = (Side){ sources->profiles[side] == NULL ? sources->paths[side] : NULL, progress,
                            stop.cancellable };
      sides[side].profile =
          sources->profiles[side] != NULL ? cg_profile_ref (sources->profiles[side]) : NULL;
      g_mutex_init (&sides[side].mutex);
      g_cond_init (&sides[side].turn_changed);
    }
  if (progress != NULL && progress->total == 0)
    progress->total = sum_sizes (sides);

  if (sides[CG_BEFORE].paths != NULL)
    base_reader = g_thread_new ("read-base", read_side, &sides[CG_BEFORE]);
  if (sides[CG_AFTER].paths != NULL)
    read_side (&sides[CG_AFTER]);
  if (base_reader != NULL)
    g_thread_join (base_reader);

  cg_progress_set_phase (progress, CG_PHASE_MERGING);
  if (sides[CG_AFTER].error == NULL && sides[CG_BEFORE].error == NULL)
    profile_set =
        cg_profile_set_new (sides[CG_AFTER].profile,
                            sides[sources->compares_with_itself ? CG_AFTER : CG_BEFORE].profile,
                            (const char *const *) sources->renames, cancellable, error);
  else
    {
      /* The side that failed stopped the other. */
      gboolean blames_base =
          sides[CG_BEFORE].error != NULL
          && (sides[CG_AFTER].error == NULL
              || g_error_matches (sides[CG_AFTER].error, G_IO_ERROR, G_IO_ERROR_CANCELLED));

      g_propagate_error (error, g_steal_pointer (&sides[blames_base ? CG_BEFORE : CG_AFTER].error));
    }
  side_clear (&sides[CG_AFTER]);
  side_clear (&sides[CG_BEFORE]);
  return profile_set;
}

void
cg_sources_copy (CgSources *copy, const CgSources *sources)
{
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      copy->paths[side] = g_strdupv (sources->paths[side]);
      copy->profiles[side] =
          sources->profiles[side] != NULL ? cg_profile_ref (sources->profiles[side]) : NULL;
    }
  copy->compares_with_itself = sources->compares_with_itself;
  copy->renames = g_strdupv (sources->renames);
}

void
cg_sources_clear (CgSources *sources)
{
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      g_clear_pointer (&sources->paths[side], g_strfreev);
      g_clear_pointer (&sources->profiles[side], cg_profile_unref);
    }
  g_clear_pointer (&sources->renames, g_strfreev);
}
