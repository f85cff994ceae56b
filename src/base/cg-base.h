/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What every file of the project needs: GLib, gettext, the error domain and the null id. Any
 * thread may call these, and the caller owns the strings and errors that they make. */
#pragma once

#include "config.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <string.h>

/* Tables refer to each other by 32-bit index. This index refers to no row. */
#define CG_NONE G_MAXUINT32

/* Begins a function that only prefetches. GCC takes such a function to have no effect, and drops
 * each call that it has not inlined by then. */
#define CG_PREFETCHER G_ALWAYS_INLINE static inline

#define CG_ERROR (cg_error_quark ())

typedef enum
{
  CG_ERROR_FAILED,    /* a file could not be read or written */
  CG_ERROR_EMPTY,     /* a file holds no bytes at all */
  CG_ERROR_USAGE,     /* the request makes no sense, or not for this profile */
  CG_ERROR_AMBIGUOUS, /* several files may be runs or parts, and the user has to say which */
} CgError;

GQuark cg_error_quark (void);

/* Sets @error in the CG_ERROR domain and returns FALSE. */
gboolean cg_fail (GError **error, CgError code, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* Orders two numbers, for comparison functions. */
#define CG_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* States an invariant on a hot path, where g_assert() would cost too much. UBSan checks it, and the
 * static analyser relies on it. */
#define CG_ASSUME(condition) ((condition) ? (void) 0 : __builtin_unreachable ())

/* g_strdup() as a GCopyFunc. */
gpointer cg_copy_string (gconstpointer string, gpointer unused);

/* Orders pointers to paths so that "run-2" comes before "run-10", for g_ptr_array_sort(). */
int cg_compare_paths (gconstpointer a, gconstpointer b);

/* Orders pointers to gint64, for qsort(). */
int cg_compare_numbers (gconstpointer a, gconstpointer b);

/* How many cores the process may run on. GLib 2.74 counts all of the machine's. */
guint cg_count_cores (void);

/* The domain of an error whose message has several lines. It has the codes of CG_ERROR, and
 * whatever the message quotes has been escaped. */
#define CG_LIST_ERROR (g_quark_from_static_string ("cg-list-error"))
