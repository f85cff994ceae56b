/* Tells ThreadSanitizer how GLib orders threads.
 *
 * GLib is not instrumented and locks with futexes of its own, so without this every hand-over
 * between threads would pass for a race. The linker sends the project's calls here (--wrap), and
 * each function states only the order that GLib promises. */

#include <gio/gio.h>
#include <sanitizer/tsan_interface.h>

#define WRAP(type, name, ...)                                                                      \
  type __real_##name (__VA_ARGS__);                                                                \
  type __wrap_##name (__VA_ARGS__);                                                                \
  type __wrap_##name (__VA_ARGS__)

const char *__tsan_default_suppressions (void);

/* What GLib does to its own memory, it does under locks that cannot be seen. */
const char *
__tsan_default_suppressions (void)
{
  return "called_from_lib:libglib-2.0.so\n"
         "called_from_lib:libgobject-2.0.so\n"
         "called_from_lib:libgio-2.0.so\n";
}

WRAP (void, g_mutex_lock, GMutex *mutex)
{
  __real_g_mutex_lock (mutex);
  __tsan_acquire (mutex);
}

WRAP (void, g_mutex_unlock, GMutex *mutex)
{
  __tsan_release (mutex);
  __real_g_mutex_unlock (mutex);
}

WRAP (void, g_cond_wait, GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  __real_g_cond_wait (cond, mutex);
  __tsan_acquire (mutex);
}

WRAP (gboolean, g_once_init_enter, void *location)
{
  gboolean is_first = __real_g_once_init_enter (location);

  __tsan_acquire (location);
  return is_first;
}

WRAP (void, g_once_init_leave, void *location, gsize result)
{
  __tsan_release (location);
  __real_g_once_init_leave (location, result);
}

/* Whatever any holder did comes before the clearing. */

static _Thread_local GDestroyNotify next_clear;

static void
clear_box (gpointer box)
{
  __tsan_acquire (box);
  next_clear (box);
}

WRAP (void, g_atomic_rc_box_release_full, gpointer box, GDestroyNotify clear)
{
  __tsan_release (box);
  next_clear = clear;
  __real_g_atomic_rc_box_release_full (box, clear_box);
}

/* Starting a task comes before its function, and its return before the taking of its result. */

static void
run_task (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  __tsan_acquire (task);
  ((GTaskThreadFunc) g_object_get_data (G_OBJECT (task), "function")) (task, source, data,
                                                                       cancellable);
}

WRAP (void, g_task_run_in_thread, GTask *task, GTaskThreadFunc run)
{
  g_object_set_data (G_OBJECT (task), "function", run);
  __tsan_release (task);
  __real_g_task_run_in_thread (task, run_task);
}

WRAP (void, g_task_return_boolean, GTask *task, gboolean result)
{
  __tsan_release (task);
  __real_g_task_return_boolean (task, result);
}

WRAP (gboolean, g_task_propagate_boolean, GTask *task, GError **error)
{
  __tsan_acquire (task);
  return __real_g_task_propagate_boolean (task, error);
}

/* Pushing an item to a pool comes before the work on it. */

static void
run_item (gpointer item, gpointer function)
{
  __tsan_acquire (item);
  ((GFunc) function) (item, NULL);
}

WRAP (GThreadPool *, g_thread_pool_new, GFunc function, gpointer data, int max_threads,
      gboolean is_exclusive, GError **error)
{
  g_assert_null (data);
  return __real_g_thread_pool_new (run_item, function, max_threads, is_exclusive, error);
}

WRAP (gboolean, g_thread_pool_push, GThreadPool *pool, gpointer item, GError **error)
{
  __tsan_release (item);
  return __real_g_thread_pool_push (pool, item, error);
}
