/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/cg-memory.h"

#include "base/cg-control-group.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Linux has had this since 5.14, but not every C library names it. Older kernels refuse it. */
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

#define HUGE_BLOCK (4 << 20)
#define LEAST_TO_PREPARE (1 << 20)
/* The kernel is asked again after an eighth of the spare memory, but within these bounds. */
#define LEAST_CHECK_INTERVAL (4 << 20)
#define GREATEST_CHECK_INTERVAL (64 << 20)
#define RESERVE (32 << 20)

static _Thread_local CgMemoryWatch *current_watch;

static void
cancel_work (const char *cause)
{
  if (current_watch == NULL || current_watch->cause != NULL)
    return;
  current_watch->cause = cause;
  g_cancellable_cancel (current_watch->cancellable);
}

/* Rows have 32-bit ids, and an index has up to four slots for each. */
static void
check_row_count (gsize n, gsize size)
{
  if (size > 1 && n > G_MAXUINT32)
    cancel_work (_ ("a table is larger than the limit of a billion rows"));
}

gpointer
cg_bulk_realloc (gpointer block, gsize n_before, gsize n, gsize size)
{
  char *bytes;

  check_row_count (n, size);
  cg_memory_announce (n - n_before, size);
  bytes = g_realloc_n (block, MAX (n, 1), size);
  if (n * size >= HUGE_BLOCK)
    {
      gsize into_page = (guintptr) bytes % getpagesize ();

      madvise (bytes - into_page, n * size + into_page, MADV_HUGEPAGE);
    }
  return bytes;
}

typedef struct
{
  char *start;
  gsize size;
} Pages;

/* This changes no byte, so it does no harm if the memory has been freed meanwhile. */
static void
populate (gpointer data, gpointer unused)
{
  g_autofree Pages *pages = data;

  madvise (pages->start, pages->size, MADV_POPULATE_WRITE);
}

void
cg_memory_prepare (gconstpointer start, gsize size)
{
  static GThreadPool *pool;
  gsize into_page = (guintptr) start % getpagesize ();
  Pages pages = { (char *) start - into_page, size + into_page };

  if (size < LEAST_TO_PREPARE)
    return;
  if (g_once_init_enter (&pool))
    g_once_init_leave (&pool, g_thread_pool_new (populate, NULL, 1, FALSE, NULL));
  g_thread_pool_push (pool, g_memdup2 (&pages, sizeof pages), NULL);
}

gpointer
cg_bulk_prepared (gsize n, gsize size)
{
  gpointer array = cg_bulk_realloc (NULL, 0, n, size);

  cg_memory_prepare (array, n * size);
  return array;
}

gpointer
cg_bulk_filled (gsize n, gsize size, int byte)
{
  char *array = cg_bulk_realloc (NULL, 0, n, size);

  cg_memory_prepare (array + n * size / 2, n * size / 2);
  return memset (array, byte, n * size);
}

gpointer
cg_bulk_copy (gconstpointer array, gsize n, gsize size)
{
  return array != NULL ? memcpy (cg_bulk_realloc (NULL, 0, n, size), array, n * size) : NULL;
}

gboolean
cg_bulk_append (GString *bytes, const char *data, gsize length)
{
  /* A GString doubles when it is full. */
  if (bytes->len + length >= bytes->allocated_len
      && !cg_memory_can_take (bytes->allocated_len + 2 * length, 1))
    return FALSE;
  g_string_append_len (bytes, data, (gssize) length);
  return TRUE;
}

void
cg_columns_free (gint64 **columns)
{
  for (gsize i = 0; columns != NULL && columns[i] != NULL; i++)
    g_free (columns[i]);
  g_free (columns);
}

void
cg_memory_watch_begin (CgMemoryWatch *watch, CgMemoryMargin margin, GCancellable *cancellable)
{
  g_assert (current_watch == NULL);
  *watch = (CgMemoryWatch){ .link = cg_cancel_link (cancellable),
                            .margin_percent = margin,
                            .check_interval = LEAST_CHECK_INTERVAL };
  watch->cancellable = watch->link.cancellable;
  current_watch = watch;
}

gboolean
cg_memory_watch_end (CgMemoryWatch *watch, GError **error)
{
  current_watch = NULL;
  cg_cancel_link_clear (&watch->link);
  if (watch->cause == NULL)
    return TRUE;
  g_clear_error (error);
  return cg_fail (error, CG_ERROR_FAILED, "%s", watch->cause);
}

/* Reads a "Key: 12 kB" line of a file in /proc, and returns its value in bytes. */
static guint64
get_bytes (const char *text, const char *key, guint64 fallback)
{
  const char *line = text != NULL ? strstr (text, key) : NULL;

  return line != NULL ? g_ascii_strtoull (line + strlen (key), NULL, 10) << 10 : fallback;
}

static guint64
get_limit (int resource)
{
  struct rlimit limit = { RLIM_INFINITY };

  getrlimit (resource, &limit);
  return limit.rlim_cur == RLIM_INFINITY ? G_MAXUINT64 : limit.rlim_cur;
}

static guint64
get_room_below_limit (int resource, guint64 used)
{
  return get_limit (resource) - MIN (used, get_limit (resource));
}

/* The C library reserves 64 MiB of addresses for each thread that allocates. */
void
cg_memory_adapt_to_limits (void)
{
#ifdef __GLIBC__
  if (get_limit (RLIMIT_AS) != G_MAXUINT64)
    mallopt (M_ARENA_MAX, 1);
#endif
}

static guint64
get_least (guint64 a, guint64 b)
{
  return MIN (a, b);
}

/* This reads the kernel's figures instead of trying an allocation, because the trial could make
 * a real allocation fail on another thread. */
static gboolean
can_spare (CgMemoryWatch *watch, gsize n_bytes)
{
  g_autofree char *process = NULL;
  g_autofree char *system = NULL;
  g_autofree char *groups = NULL;
  guint64 resident, wanted, room;

  g_file_get_contents ("/proc/self/status", &process, NULL, NULL);
  g_file_get_contents ("/proc/meminfo", &system, NULL, NULL);
  g_file_get_contents ("/proc/self/cgroup", &groups, NULL, NULL);
  resident = get_bytes (process, "\nVmRSS:", 0);
  if (watch->first_resident == 0 || resident < watch->first_resident)
    watch->first_resident = resident;

  wanted = MAX ((resident - watch->first_resident) * watch->margin_percent / 100,
                2 * watch->largest_table)
           + n_bytes + RESERVE;
  room = get_bytes (system, "\nMemAvailable:", G_MAXINT64) + get_bytes (system, "\nSwapFree:", 0);
  room = get_least (room, cg_control_group_get_room (groups ?: "", "/sys/fs/cgroup"));
  room = get_least (room, get_room_below_limit (RLIMIT_AS, get_bytes (process, "\nVmSize:", 0)));
  room = get_least (room, get_room_below_limit (RLIMIT_DATA, get_bytes (process, "\nVmData:", 0)));
  watch->check_interval =
      CLAMP ((room - MIN (wanted, room)) / 8, LEAST_CHECK_INTERVAL, GREATEST_CHECK_INTERVAL);
  return wanted <= room;
}

void
cg_memory_announce (gsize n, gsize size)
{
  CgMemoryWatch *watch = current_watch;

  if (watch == NULL || watch->cause != NULL
      || (watch->n_unchecked += n * size) < watch->check_interval)
    return;
  watch->n_unchecked = 0;
  check_row_count (n, size);
  if (!can_spare (watch, n * size))
    cancel_work (_ ("there is not enough memory for a profile this large"));
}

void
cg_memory_count_from_here (void)
{
  g_autofree char *process = NULL;

  if (current_watch != NULL && current_watch->first_resident == 0
      && g_file_get_contents ("/proc/self/status", &process, NULL, NULL))
    current_watch->first_resident = get_bytes (process, "\nVmRSS:", 0);
}

gpointer
cg_bulk_new_table (gsize n, gsize size)
{
  if (current_watch != NULL)
    current_watch->largest_table = MAX (current_watch->largest_table, n * size);
  return cg_bulk_filled (n, size, 0xff);
}

gboolean
cg_memory_is_short (void)
{
  return current_watch != NULL && current_watch->cause != NULL;
}

gboolean
cg_memory_can_take (gsize n, gsize size)
{
  cg_memory_announce (n, size);
  return !cg_memory_is_short ();
}

gboolean
cg_columns_can_take (gsize n_columns, gsize n_rows, GError **error)
{
  return cg_memory_can_take (n_columns * n_rows * sizeof (gint64), 1)
         || cg_fail (error, CG_ERROR_FAILED, "%s", current_watch->cause);
}

void
cg_memory_take_over (const CgMemoryWatch *ended)
{
  if (ended->cause != NULL)
    cancel_work (ended->cause);
}
