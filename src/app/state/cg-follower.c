/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-follower.h"

#include "base/cg-sandbox.h"

#include <time.h>

#define MAX_MONITORS 16
#define CHECK_INTERVAL_MS 500
/* Following takes at most one part in this many of a processor. */
#define TIME_PER_WORK 5
/* A file counts as finished once it has rested for several times its longest pause so far, within
 * these limits. A recorder of a quiet program fills its buffer only now and then. */
#define REST_PER_PAUSE 3
#define LEAST_REST (4 * G_TIME_SPAN_SECOND)
#define MOST_REST G_TIME_SPAN_MINUTE

struct _CgFollower
{
  GObject parent_instance;

  CgDocument *document;
  CgNavigation *navigation;
  CgFilesState state;
  GPtrArray *monitors;
  GStrv paths;               /* that they watch */
  gconstpointer profile;     /* that was read from those, or NULL; it is never dereferenced */
  CgFileStamp stamp;         /* of the first, when it was last read */
  CgFileStamp stamp_in_work; /* the same for the refresh that is running */
  CgStatus status;           /* of the document, when it last changed */
  gboolean is_behind;        /* The file has grown, and could not be read then. */
  gboolean is_stopped;
  guint source;
  guint poll_source;

  gint64 grown_at;
  gint64 longest_pause;
  gint64 read_at;     /* when the latest reading began */
  gint64 work_before; /* the processor time of this process by then */
};

G_DEFINE_FINAL_TYPE (CgFollower, cg_follower, G_TYPE_OBJECT)

static guint changed_signal;

static void
set_state (CgFollower *self, CgFilesState state)
{
  if (state == self->state)
    return;
  self->state = state;
  g_signal_emit (self, changed_signal, 0, CG_CHANGE_FILES);
}

static gint64
get_processor_time (void)
{
  struct timespec time;

  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &time);
  return (gint64) time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

static void
note_reading (CgFollower *self)
{
  self->read_at = g_get_monotonic_time ();
  self->work_before = get_processor_time ();
}

/* All that the process has done since the last reading counts, and so the drawing of its results
 * too. */
static gboolean
may_read (const CgFollower *self)
{
  return g_get_monotonic_time () - self->read_at
         >= TIME_PER_WORK * (get_processor_time () - self->work_before);
}

/* As it finishes, a recorder may fill in the file's header and add nothing. */
static CgFileChange
find_change (const CgFollower *self)
{
  CgFileChange change = cg_file_stamp_compare (&self->stamp, self->paths[0]);

  if (change == CG_FILE_TOUCHED)
    return self->grown_at != 0 ? CG_FILE_GROWN : CG_FILE_REPLACED;
  /* After a failure there is nothing open that reading again could lose. */
  return change == CG_FILE_REPLACED && self->profile == NULL ? CG_FILE_GROWN : change;
}

/* Only a pause that was taken for the end counts. The shorter ones are waited out already. */
static void
note_growth (CgFollower *self)
{
  gint64 now = g_get_monotonic_time ();

  if (self->grown_at != 0 && self->state != CG_FILES_GROWING)
    self->longest_pause = MAX (self->longest_pause, now - self->grown_at);
  self->grown_at = now;
  set_state (self, CG_FILES_GROWING);
}

static gboolean
check (gpointer data)
{
  CgFollower *self = data;
  CgFileChange change;

  /* A reading that is under way will bring a newer stamp. */
  if (cg_document_get_pipeline (self->document) != NULL)
    return G_SOURCE_CONTINUE;
  change = find_change (self);
  if (change == CG_FILE_GROWN)
    {
      note_growth (self);
      if (!may_read (self))
        return G_SOURCE_CONTINUE;
      note_reading (self);
      self->stamp_in_work = cg_file_stamp_take (self->paths[0]);
      cg_document_refresh (self->document, cg_navigation_get_query (self->navigation));
      return G_SOURCE_CONTINUE;
    }
  if (change == CG_FILE_SAME && self->state == CG_FILES_GROWING
      && g_get_monotonic_time () - self->grown_at
             < CLAMP (REST_PER_PAUSE * self->longest_pause, LEAST_REST, MOST_REST))
    return G_SOURCE_CONTINUE;
  self->source = 0;
  set_state (self,
             change == CG_FILE_SAME && !self->is_behind ? CG_FILES_AT_REST : CG_FILES_REPLACED);
  return G_SOURCE_REMOVE;
}

/* Only a single file that is at its own path has a stamp to go by. */
static gboolean
can_follow (const CgFollower *self)
{
  return self->paths[1] == NULL && g_file_test (self->paths[0], G_FILE_TEST_IS_REGULAR);
}

static void
on_file_changed (CgFollower *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event != G_FILE_MONITOR_EVENT_CHANGED && event != G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
    return;
  if (!can_follow (self))
    {
      if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT && self->profile != NULL)
        set_state (self, CG_FILES_REPLACED);
    }
  else if (self->source == 0 && !self->is_stopped)
    self->source = g_timeout_add (CHECK_INTERVAL_MS, check, self);
}

static void
look_for_change (CgFollower *self)
{
  if (cg_file_stamp_compare (&self->stamp, self->paths[0]) != CG_FILE_SAME)
    on_file_changed (self, NULL, NULL, G_FILE_MONITOR_EVENT_CHANGED);
}

/* The portal's file system does not report what others write, so it has to be asked. */
static gboolean
poll_handed_file (gpointer data)
{
  look_for_change (data);
  return G_SOURCE_CONTINUE;
}

static void
end_monitor (gpointer monitor)
{
  g_file_monitor_cancel (monitor);
  g_object_unref (monitor);
}

static void
stop_watching (CgFollower *self)
{
  g_clear_handle_id (&self->source, g_source_remove);
  g_clear_handle_id (&self->poll_source, g_source_remove);
  g_ptr_array_set_size (self->monitors, 0);
  g_clear_pointer (&self->paths, g_strfreev);
  self->profile = NULL;
  self->grown_at = self->longest_pause = 0;
  self->is_stopped = FALSE;
}

static void
watch (CgFollower *self, GStrv paths)
{
  stop_watching (self);
  set_state (self, CG_FILES_AT_REST);
  if (paths == NULL || g_strv_contains ((const char *const *) paths, "-"))
    return;
  self->paths = g_strdupv (paths);
  if (paths[1] == NULL && cg_sandbox_is_handed_alone (paths[0]))
    {
      self->poll_source = g_timeout_add_seconds (1, poll_handed_file, self);
      return;
    }
  for (guint i = 0; paths[i] != NULL && i < MAX_MONITORS; i++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (paths[i]);
      GFileMonitor *monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);

      if (monitor == NULL)
        continue;
      g_signal_connect_object (monitor, "changed", G_CALLBACK (on_file_changed), self,
                               G_CONNECT_SWAPPED);
      g_ptr_array_add (self->monitors, monitor);
    }
}

/* If only the base has changed, the profile was not read again, and all stays as it is. */
static void
on_document_changed (CgFollower *self, CgChanges changes)
{
  CgStatus status = cg_document_get_status (self->document);
  const CgSources *sources = cg_document_get_latest_sources (self->document);
  const CgProfile *profile = status == CG_STATUS_READY ? sources->profiles[CG_AFTER] : NULL;
  gboolean is_asked_for = self->status == CG_STATUS_LOADING;
  gboolean has_failed_anew = status == CG_STATUS_FAILED && is_asked_for;

  if (status == CG_STATUS_LOADING)
    {
      note_reading (self);
      self->stamp_in_work = cg_file_stamp_take (
          cg_pipeline_get_sources (cg_document_get_pipeline (self->document))->paths[CG_AFTER][0]);
    }
  self->status = status;
  if (status == CG_STATUS_EMPTY)
    watch (self, NULL);
  if (!has_failed_anew && (profile == NULL || profile == self->profile))
    return;
  if (is_asked_for || self->paths == NULL)
    watch (self, sources->paths[CG_AFTER]);
  self->profile = profile;
  self->is_behind = FALSE;
  self->stamp = profile != NULL ? profile->stamp : self->stamp_in_work;
  /* The file may have changed while it was read. */
  if (self->paths != NULL && can_follow (self))
    look_for_change (self);
}

/* The same bytes are not tried again. If no better ones come, Reload will say what is wrong. */
static void
on_refresh_failed (CgFollower *self)
{
  self->stamp = self->stamp_in_work;
  self->is_behind = self->profile != NULL;
}

CgFilesState
cg_follower_get_state (const CgFollower *self)
{
  return self->state;
}

void
cg_follower_stop (CgFollower *self)
{
  g_clear_handle_id (&self->source, g_source_remove);
  self->is_stopped = TRUE;
  set_state (self, CG_FILES_REPLACED);
}

static void
cg_follower_dispose (GObject *object)
{
  CgFollower *self = CG_FOLLOWER (object);

  g_signal_handlers_disconnect_by_data (self->document, self);
  stop_watching (self);
  G_OBJECT_CLASS (cg_follower_parent_class)->dispose (object);
}

static void
cg_follower_finalize (GObject *object)
{
  CgFollower *self = CG_FOLLOWER (object);

  g_ptr_array_unref (self->monitors);
  g_object_unref (self->navigation);
  g_object_unref (self->document);
  G_OBJECT_CLASS (cg_follower_parent_class)->finalize (object);
}

static void
cg_follower_class_init (CgFollowerClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_follower_dispose;
  G_OBJECT_CLASS (class)->finalize = cg_follower_finalize;
  changed_signal = g_signal_new ("changed", CG_TYPE_FOLLOWER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
cg_follower_init (CgFollower *self)
{
  self->monitors = g_ptr_array_new_with_free_func (end_monitor);
}

CgFollower *
cg_follower_new (CgDocument *document, CgNavigation *navigation)
{
  CgFollower *self = g_object_new (CG_TYPE_FOLLOWER, NULL);

  self->document = g_object_ref (document);
  self->navigation = g_object_ref (navigation);
  g_signal_connect_swapped (document, "changed", G_CALLBACK (on_document_changed), self);
  g_signal_connect_swapped (document, "refresh-failed", G_CALLBACK (on_refresh_failed), self);
  return self;
}
