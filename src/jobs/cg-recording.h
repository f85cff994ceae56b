/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Records a program, once or several times, and saves the result as one file. Any thread may call
 * these. Recording blocks, so the window does it in a job. */
#pragma once

#include "analysis/source/cg-code-search.h"
#include "tools/cg-recipes.h"
#include "tools/cg-recorder.h"

#define CG_MAX_RECORDED_RUNS 100

/* What the user has asked for. It owns all that it holds. */
typedef struct
{
  const CgRecorderRecipe *recipe;
  CgTarget target;
  GStrv base_arguments; /* another program to record in turn and compare with, or NULL */
  guint n_runs;
} CgRecordingOrder;

CgRecordingOrder cg_recording_order_copy (const CgRecordingOrder *order);
void cg_recording_order_clear (CgRecordingOrder *order);

/* Fails with the remedy if the order cannot be carried out here. Otherwise returns the profiler's
 * command, to be shown. */
char *cg_recording_order_check (const CgRecordingOrder *order, GError **error);

/* It is all borrowed. The functions are called on the recording thread, and may be NULL. */
typedef struct
{
  const CgRecordingOrder *order;
  const char *path; /* to write */
  const CgCodeSearch *search;
  gboolean omits_source;
  GCancellable *stop;  /* ends the program, after which all that was recorded is still saved */
  GPtrArray *warnings; /* receives those of the profiles */
  void (*tell) (gpointer data, const char *stage);                /* such as "Run 2 of 5" */
  void (*print) (gpointer data, const char *bytes, gsize length); /* see CgRecorder */
  gpointer data;
} CgRecording;

gboolean cg_recording_run (const CgRecording *recording, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgRecordingOrder, cg_recording_order_clear)
