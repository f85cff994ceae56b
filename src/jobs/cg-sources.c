/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "jobs/cg-sources.h"

#include "formats/cg-format-table.h"
#include "jobs/cg-run-folders.h"
#include "model/cg-dumps.h"
#include "model/cg-sum.h"

#define MAX_READERS 8

/* One side's files. Each reader takes the next, and adds it to the sum when its turn comes, so the
 * result does not depend on timing and only a few files are in memory at once. */
typedef struct
{
  GStrv paths;
  CgReadOptions options;
  CgProgress *progress;
  GCancellable *stop; /* cancelled by the caller, and by the first failure on either side */
  CgFileKind kind;
  GMutex mutex;
  GCond turn_changed;
  guint n_taken;
  guint n_added;
  CgBuilder *sum;
  GHashTable *programs; /* of the files so far whose default metric is a level */
  gboolean repeats_level;
  CgProfile *profile;
  GError *error;
} SideReader;

/* An empty file in a sum gives a warning. Unless its recorder is known to leave such files, it
 * also counts as a lost recording, which makes the sum too low. */
static void
add_empty_file (SideReader *reader, const char *path, const GError *error)
{
  cg_builder_add_warning (reader->sum, error->message);
  if (!cg_formats_expect_empty_file (path, (const char *const *) reader->paths))
    cg_builder_add_gap (reader->sum, error->message, TRUE, 0);
}

/* Two recordings of one program's memory never held it at the same time, unless it forked. */
static void
note_program (SideReader *reader, const CgProfile *profile)
{
  CgStringId program = profile->command;

  if (program == CG_NO_STRING && profile->mappings.len > 0)
    program = profile->mappings.data[0].path;
  if (program != CG_NO_STRING && profile->metrics.len > 0
      && profile->metrics.data[profile->default_metric].kind == CG_METRIC_LEVEL)
    reader->repeats_level |=
        !g_hash_table_add (reader->programs, g_strdup (cg_profile_string (profile, program)));
}

/* A saved file has said what its recordings are. To take them for something else would average
 * parts, or add up runs. */
static gboolean
check_saved_kind (const CgProfile *profile, CgFileKind kind, gboolean is_alone, GError **error)
{
  g_autofree char *name = g_filename_display_name (profile->paths->pdata[0]);

  if (!profile->has_repeated_paths)
    return TRUE;
  if (kind == CG_FILES_RUNS && !profile->holds_runs)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("%s holds several recordings that are not repeated runs, so it cannot be "
                       "taken for runs"),
                    name);
  if (kind == CG_FILES_UNSAID && profile->holds_runs && !is_alone)
    return cg_fail (error, CG_ERROR_AMBIGUOUS,
                    _ ("%s holds repeated runs. Add --runs if the other files are runs too, or "
                       "--sum to add them all up"),
                    name);
  return TRUE;
}

static void
add_to_sum (SideReader *reader, const char *path, CgProfile *profile, GError *error)
{
  if (reader->error != NULL)
    return;
  if (profile != NULL)
    note_program (reader, profile);
  if (profile != NULL)
    {
      if (check_saved_kind (profile, reader->kind, FALSE, &reader->error))
        cg_sum_add (reader->sum, profile, reader->stop, &reader->error);
    }
  else if (g_error_matches (error, CG_ERROR, CG_ERROR_EMPTY))
    add_empty_file (reader, path, error);
  else
    reader->error = g_error_copy (error);
  if (reader->error != NULL)
    g_cancellable_cancel (reader->stop);
}

static gpointer
read_files (gpointer data)
{
  SideReader *reader = data;

  g_mutex_lock (&reader->mutex);
  while (reader->paths[reader->n_taken] != NULL && reader->error == NULL)
    {
      guint turn = reader->n_taken++;
      g_autoptr (GError) error = NULL;
      g_autoptr (CgProfile) profile = NULL;

      g_mutex_unlock (&reader->mutex);
      profile = cg_load_file (reader->paths[turn], &reader->options, reader->progress, reader->stop,
                              &error);
      g_mutex_lock (&reader->mutex);
      while (reader->n_added != turn)
        g_cond_wait (&reader->turn_changed, &reader->mutex);
      add_to_sum (reader, reader->paths[turn], profile, error);
      reader->n_added++;
      g_cond_broadcast (&reader->turn_changed);
    }
  g_mutex_unlock (&reader->mutex);
  return NULL;
}

static void
sum_files (SideReader *reader)
{
  guint n_readers = MIN (MIN (cg_count_cores (), MAX_READERS), g_strv_length (reader->paths));
  g_autoptr (CgBuilder) sum = reader->sum = cg_builder_new ();
  g_autoptr (GHashTable) programs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GThread *threads[MAX_READERS] = { NULL };

  reader->programs = programs;
  if (reader->kind == CG_FILES_SERIES)
    cg_dumps_begin (sum);
  else if (reader->kind != CG_FILES_RUNS)
    cg_sum_merge_runs (sum);

  for (guint i = 1; i < n_readers; i++)
    threads[i] = g_thread_new ("read", read_files, reader);
  read_files (reader);
  for (guint i = 1; i < n_readers; i++)
    g_thread_join (threads[i]);

  if (reader->error == NULL && sum->profile->paths->len == 0)
    cg_fail (&reader->error, CG_ERROR_EMPTY, "%s", (const char *) sum->profile->warnings->pdata[0]);
  if (reader->error == NULL && reader->kind == CG_FILES_SERIES)
    cg_dumps_finish (sum);
  if (reader->error == NULL)
    reader->profile = cg_builder_finish (sum, &reader->error);
}

static gpointer
read_side (gpointer data)
{
  SideReader *reader = data;

  if (reader->paths[1] == NULL)
    reader->profile = cg_load_file (reader->paths[0], &reader->options, reader->progress,
                                    reader->stop, &reader->error);
  else
    sum_files (reader);
  if (reader->error != NULL)
    g_cancellable_cancel (reader->stop);
  return NULL;
}

/* Returns the size of all files to read, or 0 if that of one is unknown, as for a pipe. */
static guint64
sum_sizes (const SideReader *sides)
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
side_reader_clear (SideReader *reader)
{
  g_clear_pointer (&reader->profile, cg_profile_unref);
  g_clear_error (&reader->error);
  g_mutex_clear (&reader->mutex);
  g_cond_clear (&reader->turn_changed);
}

/* Fails where nobody has said what the files are, and their sum would mislead. */
static gboolean
check_sum (const SideReader *sides, GError **error)
{
  const CgProfile *after = sides[CG_AFTER].profile, *before = sides[CG_BEFORE].profile;

  if (before != NULL && cg_profile_count_files (before) != cg_profile_count_files (after))
    return cg_fail (error, CG_ERROR_AMBIGUOUS,
                    _ ("The two sides have %u and %u files. Add --runs if those are repeated runs, "
                       "or --sum if they are parts of one"),
                    cg_profile_count_files (after), cg_profile_count_files (before));
  if (sides[CG_AFTER].repeats_level || sides[CG_BEFORE].repeats_level)
    return cg_fail (error, CG_ERROR_AMBIGUOUS,
                    _ ("Several files hold the memory in use of one program. Add --runs if they "
                       "are repeated runs, --sum if they are processes of one, or --series if they "
                       "are dumps of one process"));
  return TRUE;
}

/* Files that were added up in one way cannot be taken apart to be added up in another. */
static gboolean
can_keep (const CgProfile *profile, CgFileKind kind)
{
  if (profile == NULL || profile->paths->len == 1 || profile->is_saved)
    return profile != NULL;
  return (profile->dumps.len > 0) == (kind == CG_FILES_SERIES)
         && !(profile->has_merged_runs && kind == CG_FILES_RUNS);
}

/* A file that holds repeated runs makes runs of both sides, unless the user has said otherwise. */
static gboolean
settle_kind (CgProfile *const *profiles, CgFileKind *kind, GError **error)
{
  for (CgSide side = CG_AFTER; side <= CG_BEFORE && *kind == CG_FILES_UNSAID; side++)
    if (profiles[side] != NULL && profiles[side]->holds_runs)
      *kind = CG_FILES_RUNS;
  for (CgSide side = CG_AFTER; side <= CG_BEFORE && *kind == CG_FILES_RUNS; side++)
    {
      const CgProfile *profile = profiles[side];

      if (profile == NULL)
        continue;
      if (profile->is_saved && !check_saved_kind (profile, *kind, TRUE, error))
        return FALSE;
      if (profile->has_merged_runs && profile->paths->len > 1)
        return cg_fail (
            error, CG_ERROR_AMBIGUOUS,
            _ ("One side holds repeated runs. Add --runs if the other side’s files are runs too"));
    }
  return TRUE;
}

static CgProfileSet *
join_sides (const CgSources *sources, const SideReader *sides, GCancellable *cancellable,
            GError **error)
{
  CgProfile *profiles[2] = { sides[CG_AFTER].profile, sides[CG_BEFORE].profile };
  GStrv renames = sources->renames;
  CgFileKind kind = sources->kind;
  CgProfileSet *profile_set;

  if (sources->compares_with_itself)
    profiles[CG_BEFORE] = profiles[CG_AFTER];
  /* A saved comparison opens as one. A profile that is only kept from before has had its turn. */
  else if (profiles[CG_BEFORE] == NULL && sides[CG_AFTER].paths != NULL)
    {
      profiles[CG_BEFORE] = profiles[CG_AFTER]->saved_base;
      renames = renames ?: profiles[CG_AFTER]->saved_renames;
    }
  if (!settle_kind (profiles, &kind, error)
      || (kind == CG_FILES_UNSAID && !check_sum (sides, error)))
    return NULL;
  profile_set = cg_profile_set_new (
      profiles[CG_AFTER], profiles[CG_BEFORE],
      profiles[CG_BEFORE] != NULL ? (const char *const *) renames : NULL, cancellable, error);
  if (profile_set != NULL)
    profile_set->are_runs = kind == CG_FILES_RUNS;
  return profile_set;
}

static CgProfileSet *
load_files (const CgSources *sources, CgProgress *progress, GCancellable *cancellable,
            GError **error)
{
  g_auto (CgCancelLink) stop = cg_cancel_link (cancellable);
  SideReader sides[2];
  GThread *base_reader = NULL;
  CgProfileSet *profile_set = NULL;

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      CgProfile *kept =
          can_keep (sources->profiles[side], sources->kind) ? sources->profiles[side] : NULL;

      sides[side] = (SideReader){ kept == NULL ? sources->paths[side] : NULL,
                                  { &sources->binaries, sources->is_by_detail },
                                  progress,
                                  stop.cancellable,
                                  sources->kind };
      if (side == CG_AFTER && sides[side].paths != NULL && sides[side].paths[1] == NULL)
        sides[side].options.bookmark = sources->bookmark;
      sides[side].profile = kept != NULL ? cg_profile_ref (kept) : NULL;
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
    profile_set = join_sides (sources, sides, cancellable, error);
  else
    {
      /* A side that fails cancels the other, so report the failure and not the cancellation. */
      gboolean blames_base =
          sides[CG_BEFORE].error != NULL
          && (sides[CG_AFTER].error == NULL
              || g_error_matches (sides[CG_AFTER].error, G_IO_ERROR, G_IO_ERROR_CANCELLED));

      g_propagate_error (error, g_steal_pointer (&sides[blames_base ? CG_BEFORE : CG_AFTER].error));
    }
  side_reader_clear (&sides[CG_AFTER]);
  side_reader_clear (&sides[CG_BEFORE]);
  return profile_set;
}

/* Whether each side that has several files is a series, and there is such a side. */
static gboolean
are_series (GStrv after, GStrv before)
{
  guint n_several = (after != NULL && after[1] != NULL) + (before != NULL && before[1] != NULL);

  return n_several > 0
         && (guint) (cg_formats_are_series ((const char *const *) after)
                     + cg_formats_are_series ((const char *const *) before))
                == n_several;
}

CgProfileSet *
cg_sources_load (const CgSources *sources, CgProgress *progress, GCancellable *cancellable,
                 GError **error)
{
  gboolean has_folder = FALSE;
  g_auto (GStrv) after = cg_run_folders_expand (sources->paths[CG_AFTER], &has_folder);
  g_auto (GStrv) before = cg_run_folders_expand (sources->paths[CG_BEFORE], &has_folder);
  CgSources files = *sources;

  files.paths[CG_AFTER] = after;
  files.paths[CG_BEFORE] = before;
  if (files.kind == CG_FILES_UNSAID && are_series (after, before))
    files.kind = CG_FILES_SERIES;
  if (has_folder && files.kind == CG_FILES_UNSAID)
    files.kind = CG_FILES_RUNS;
  return load_files (&files, progress, cancellable, error);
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
  copy->bookmark = NULL;
  copy->kind = sources->kind;
  copy->is_by_detail = sources->is_by_detail;
  copy->source_folders = g_strdupv (sources->source_folders);
  copy->renames = g_strdupv (sources->renames);
  cg_binary_search_copy (&copy->binaries, &sources->binaries);
}

void
cg_sources_clear (CgSources *sources)
{
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      g_clear_pointer (&sources->paths[side], g_strfreev);
      g_clear_pointer (&sources->profiles[side], cg_profile_unref);
    }
  g_clear_pointer (&sources->bookmark, cg_bookmark_unref);
  g_clear_pointer (&sources->renames, g_strfreev);
  g_clear_pointer (&sources->source_folders, g_strfreev);
  cg_binary_search_clear (&sources->binaries);
}

gboolean
cg_sources_choose_kind (CgSources *sources, gboolean are_parts, gboolean are_runs,
                        gboolean are_series, GError **error)
{
  sources->kind = are_parts    ? CG_FILES_PARTS
                  : are_runs   ? CG_FILES_RUNS
                  : are_series ? CG_FILES_SERIES
                               : CG_FILES_UNSAID;
  return are_parts + are_runs + are_series <= 1
         || cg_fail (error, CG_ERROR_USAGE, _ ("Choose one of --runs, --sum and --series"));
}
