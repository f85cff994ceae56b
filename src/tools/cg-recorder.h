/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Runs a profiler to its end, and leaves none of its processes behind. Any thread may call this. It
 * blocks. */
#pragma once

#include "base/cg-base.h"

typedef struct
{
  GStrv command;
  const char *folder; /* may be NULL */
  /* Receives what the profiler and the program print, on the calling thread. Without it they get
   * the standard streams of this process. */
  void (*print) (gpointer data, const char *bytes, gsize length);
  gpointer data;
  /* Cancelling this asks the program to end as Ctrl+C would, and then ever more firmly. */
  GCancellable *stop;
  gboolean hosts_program; /* see CgRecorderRecipe */
  gboolean has_attached;  /* to a process that must go on running */
} CgRecorder;

typedef struct
{
  int exit_status; /* 0 if it was ended by a signal */
  int signal;      /* 0 if it exited */
  gboolean was_stopped;
} CgRecorderEnding;

/* Fails only if the profiler cannot be started. */
gboolean cg_recorder_run (const CgRecorder *recorder, CgRecorderEnding *ending, GError **error);
