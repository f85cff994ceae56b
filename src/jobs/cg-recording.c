/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "jobs/cg-recording.h"

#include "export/cg-export.h"
#include "formats/cg-load.h"
#include "model/cg-sum.h"

#include <errno.h>
#include <glib/gstdio.h>

#define OUTPUT_NAME "profile"

typedef struct
{
  const CgRecording *recording;
  char *folder;        /* where the profiler writes */
  GPtrArray *runs[2];  /* of CgProfile, by side */
  char *remark;        /* why a later run is missing, or NULL */
  gboolean has_failed; /* That was not the user's wish. */
} Session;

CgRecordingOrder
cg_recording_order_copy (const CgRecordingOrder *order)
{
  return (CgRecordingOrder){ order->recipe, cg_target_copy (&order->target),
                             g_strdupv (order->base_arguments), order->n_runs };
}

void
cg_recording_order_clear (CgRecordingOrder *order)
{
  cg_target_clear (&order->target);
  g_clear_pointer (&order->base_arguments, g_strfreev);
}

/* The result borrows from @order. */
static CgTarget
get_target (const CgRecordingOrder *order, CgSide side)
{
  return side == CG_AFTER ? order->target
                          : (CgTarget){ order->base_arguments, order->target.folder };
}

char *
cg_recording_order_check (const CgRecordingOrder *order, GError **error)
{
  CgTarget base = get_target (order, CG_BEFORE);
  g_auto (GStrv) base_command = NULL;
  g_auto (GStrv) command = NULL;

  if (order->n_runs < 1 || order->n_runs > CG_MAX_RECORDED_RUNS)
    cg_fail (error, CG_ERROR_USAGE, _ ("The number of runs must be from 1 to %d."),
             CG_MAX_RECORDED_RUNS);
  else if (order->target.arguments == NULL && (order->n_runs > 1 || base.arguments != NULL))
    cg_fail (error, CG_ERROR_USAGE,
             _ ("A process that is already running can be recorded only once, and by itself."));
  else if (base.arguments == NULL
           || (base_command =
                   cg_recorder_recipe_make_command (order->recipe, &base, OUTPUT_NAME, error))
                  != NULL)
    command = cg_recorder_recipe_make_command (order->recipe, &order->target, OUTPUT_NAME, error);
  return command != NULL ? cg_arguments_quote (command) : NULL;
}

static void
tell (const Session *self, const char *stage)
{
  if (self->recording->tell != NULL)
    self->recording->tell (self->recording->data, stage);
}

/* One run */

static GPtrArray *
list_files (const char *folder, const char *prefix)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    if (g_str_has_prefix (name, prefix))
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  g_ptr_array_sort (paths, cg_compare_paths);
  return paths;
}

static void
remove_files (const char *folder, const char *prefix)
{
  g_autoptr (GPtrArray) paths = list_files (folder, prefix);

  for (guint i = 0; i < paths->len; i++)
    g_unlink (paths->pdata[i]);
}

/* Returns NULL for a run that did all its work. To stop is the only way to end with a process that
 * was running already. */
static char *
describe_failure (const CgTarget *target, const CgRecorderEnding *ending)
{
  if (ending->was_stopped)
    return target->arguments != NULL
               ? g_strdup (_ ("the program was stopped before it had finished"))
               : NULL;
  if (ending->signal != 0)
    return g_strdup_printf (_ ("the program failed with signal %d (%s)"), ending->signal,
                            g_strsignal (ending->signal));
  if (ending->exit_status != 0)
    return g_strdup_printf (_ ("the program failed with exit status %d"), ending->exit_status);
  return NULL;
}

/* Callgrind writes a file for each process. They are parts of one run. */
static CgProfile *
read_parts (const GPtrArray *paths, CgReadOptions options, GError **error)
{
  g_autoptr (CgBuilder) sum = cg_builder_new ();

  cg_sum_join_runs (sum);
  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (GError) own_error = NULL;
      g_autoptr (CgProfile) part = cg_load_file (paths->pdata[i], &options, NULL, NULL, &own_error);

      if (g_error_matches (own_error, CG_ERROR, CG_ERROR_EMPTY))
        continue;
      if (part == NULL || !cg_sum_add (sum, part, NULL, &own_error))
        {
          g_propagate_error (error, g_steal_pointer (&own_error));
          return NULL;
        }
      options.failure = NULL;
    }
  return sum->profile->paths->len > 0 ? cg_builder_finish (sum, error)
                                      : cg_load_file (paths->pdata[0], &options, NULL, NULL, error);
}

static CgProfile *
read_run (const Session *self, const CgTarget *target, const char *prefix, const char *name,
          const CgRecorderEnding *ending, GError **error)
{
  g_autoptr (GPtrArray) paths = list_files (self->folder, prefix);
  g_autofree char *command =
      target->arguments != NULL ? cg_arguments_quote (target->arguments) : NULL;
  g_autofree char *failure = describe_failure (target, ending);
  g_autofree char *folder = g_canonicalize_filename (target->folder ?: ".", NULL);
  CgBinarySearch binaries = { self->recording->search->binaries.folders,
                              self->recording->search->binaries.sysroot, folder };
  CgReadOptions options = { &binaries, FALSE, NULL, name, command, failure };
  g_autoptr (GError) read_error = NULL;
  CgProfile *profile = NULL;

  if (paths->len > 0)
    profile = paths->len > 1 ? read_parts (paths, options, &read_error)
                             : cg_load_file (paths->pdata[0], &options, NULL, NULL, &read_error);
  if (profile == NULL)
    cg_fail (error, CG_ERROR_FAILED, _ ("%s recorded nothing that can be shown. Its output may say why. (%s)"),
             self->recording->order->recipe->profiler,
             read_error != NULL ? read_error->message : failure ?: name);
  return profile;
}

static char *
name_run (const CgRecordingOrder *order, CgSide side, guint run)
{
  GStrv arguments = get_target (order, side).arguments;
  g_autofree char *program = arguments != NULL
                                 ? g_filename_display_basename (arguments[0])
                                 : g_strdup_printf (_ ("process %d"), order->target.process);

  return order->n_runs > 1
             ? g_strdup_printf (_ ("%s, run %u of %u"), program, run + 1, order->n_runs)
             : g_steal_pointer (&program);
}

/* A run that is stopped would only spoil the mean of those that are whole, so it counts only if it
 * is the first. */
static gboolean
record_run (Session *self, CgSide side, guint run, GError **error)
{
  const CgRecording *recording = self->recording;
  CgTarget target = get_target (recording->order, side);
  g_autofree char *prefix = g_strdup_printf ("%u-%u-" OUTPUT_NAME, run, side);
  g_autofree char *output = g_build_filename (self->folder, prefix, NULL);
  g_autofree char *name = name_run (recording->order, side, run);
  g_autofree char *stage = g_strdup_printf (_ ("Recording %s"), name);
  g_auto (GStrv) command =
      cg_recorder_recipe_make_command (recording->order->recipe, &target, output, error);
  CgRecorderEnding ending;
  CgProfile *profile;

  tell (self, stage);
  if (command == NULL
      || !cg_recorder_run (&(CgRecorder){ command, target.folder, recording->print, recording->data,
                                          recording->stop, recording->order->recipe->hosts_program,
                                          target.arguments == NULL },
                           &ending, error))
    return FALSE;
  if (ending.was_stopped && run > 0)
    {
      self->remark = g_strdup_printf (_ ("%s was stopped, and is left out"), name);
      return TRUE;
    }
  profile = read_run (self, &target, prefix, name, &ending, error);
  /* Costs by instruction are read from the files only when they are saved. */
  if (profile == NULL || profile->instruction_files->len == 0)
    remove_files (self->folder, prefix);
  if (profile != NULL)
    g_ptr_array_add (self->runs[side], profile);
  return profile != NULL;
}

/* All runs */

/* Two programs take turns, so that a machine that slows down does so for both. */
static gboolean
record_runs (Session *self, GError **error)
{
  const CgRecording *recording = self->recording;

  for (guint run = 0; run < recording->order->n_runs; run++)
    for (int side = recording->order->base_arguments != NULL ? CG_BEFORE : CG_AFTER;
         side >= CG_AFTER; side--)
      {
        g_autoptr (GError) run_error = NULL;

        if (record_run (self, side, run, &run_error)
            && !g_cancellable_is_cancelled (recording->stop))
          continue;
        if (run_error != NULL && self->runs[CG_AFTER]->len + self->runs[CG_BEFORE]->len == 0)
          {
            g_propagate_error (error, g_steal_pointer (&run_error));
            return FALSE;
          }
        /* The runs so far are saved all the same. A run that left nothing has failed, though. */
        self->has_failed = run_error != NULL;
        if (run_error != NULL)
          self->remark = g_strdup (run_error->message);
        return TRUE;
      }
  return TRUE;
}

static CgProfile *
sum_runs (const GPtrArray *runs, const char *remark, gboolean is_gap, GError **error)
{
  g_autoptr (CgBuilder) sum = cg_builder_new ();

  if (runs->len == 1 && remark == NULL)
    return cg_profile_ref (runs->pdata[0]);
  for (guint i = 0; i < runs->len; i++)
    if (!cg_sum_add (sum, runs->pdata[i], NULL, error))
      return NULL;
  if (remark != NULL)
    cg_builder_add_warning (sum, remark);
  if (is_gap)
    cg_builder_add_gap (sum, remark, TRUE, 0);
  return cg_builder_finish (sum, error);
}

/* The user has said that the two programs are versions of one, whatever they are called. A script
 * is no module, though, and then the names do not matter. */
static CgProfileSet *
compare (const CgRecordingOrder *order, CgProfile *after, CgProfile *before, GError **error)
{
  g_autofree char *rename = g_strconcat (cg_path_get_base (order->base_arguments[0]), "=",
                                         cg_path_get_base (order->target.arguments[0]), NULL);

  return cg_profile_set_new (after, before, (const char *[]){ rename, NULL }, NULL, NULL)
             ?: cg_profile_set_new (after, before, NULL, NULL, error);
}

static CgProfileSet *
join_runs (const Session *self, GError **error)
{
  /* If the recording was stopped during the base's first run, that is all there is. */
  CgSide newer = self->runs[CG_AFTER]->len > 0 ? CG_AFTER : CG_BEFORE;
  g_autoptr (CgProfile) after = sum_runs (self->runs[newer], self->remark, self->has_failed, error);
  g_autoptr (CgProfile) before = NULL;

  if (after == NULL)
    return NULL;
  if (newer == CG_BEFORE || self->runs[CG_BEFORE]->len == 0)
    return cg_profile_set_new (after, NULL, NULL, NULL, error);
  before = sum_runs (self->runs[CG_BEFORE], NULL, FALSE, error);
  return before != NULL ? compare (self->recording->order, after, before, error) : NULL;
}

static gboolean
save (const Session *self, GError **error)
{
  const CgRecording *recording = self->recording;
  g_autoptr (CgProfileSet) profile_set = join_runs (self, error);
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = NULL;

  if (profile_set == NULL)
    return FALSE;
  profile_set->are_runs = self->runs[CG_AFTER]->len > 1 || self->runs[CG_BEFORE]->len > 1;
  aggregate = cg_aggregate_new (profile_set, query, NULL, error);
  if (aggregate == NULL)
    return FALSE;
  g_ptr_array_extend (recording->warnings, aggregate->warnings, cg_copy_string, NULL);
  return cg_export_save (cg_export_find_kind ("callgrove", NULL),
                         &(CgExport){ aggregate, .omissions = recording->warnings,
                                      .search = recording->search,
                                      .omits_source = recording->omits_source },
                         recording->path, NULL, error);
}

/* A long recording must not be lost to a mistyped name. */
static gboolean
check_writable (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_filename_display_name (path);

  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    errno = EISDIR;
  else if (g_access (g_file_test (path, G_FILE_TEST_EXISTS) ? path : folder, W_OK) == 0)
    return TRUE;
  return cg_fail (error, CG_ERROR_FAILED, "%s: %s", name, g_strerror (errno));
}

gboolean
cg_recording_run (const CgRecording *recording, GError **error)
{
  g_autoptr (GPtrArray) after = g_ptr_array_new_with_free_func ((GDestroyNotify) cg_profile_unref);
  g_autoptr (GPtrArray) before = g_ptr_array_new_with_free_func ((GDestroyNotify) cg_profile_unref);
  g_autofree char *command = cg_recording_order_check (recording->order, error);
  Session self = { recording, NULL, { after, before } };
  gboolean is_saved;

  if (command == NULL || !check_writable (recording->path, error)
      || (self.folder = g_dir_make_tmp ("callgrove-XXXXXX", error)) == NULL)
    return FALSE;
  is_saved = record_runs (&self, error);
  if (is_saved)
    {
      tell (&self, _ ("Saving the recording"));
      is_saved = save (&self, error);
    }
  remove_files (self.folder, "");
  g_rmdir (self.folder);
  g_free (self.folder);
  g_free (self.remark);
  return is_saved;
}
