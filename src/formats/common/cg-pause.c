/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/cg-pause.h"

struct _CgPause
{
  gpointer state;
  GDestroyNotify free_state;
  CgBuilder *builder;
  GArray *warnings;
  gboolean has_warned_of_cut;
  CgInput place; /* The window of a drained input does not move, so this stays valid. */
};

void
cg_pause_begin (CgReader *reader, gpointer state, GDestroyNotify free_state)
{
  GArray *warnings = cg_reader_copy_warnings (reader);

  reader->pause = g_new (CgPause, 1);
  *reader->pause = (CgPause){
    state, free_state, reader->builder, reader->warnings, reader->has_warned_of_cut, *reader->input
  };
  reader->builder = cg_builder_copy (reader->builder);
  reader->warnings = warnings;
}

void
cg_pause_resume (CgReader *reader)
{
  CgPause *pause = reader->pause;

  g_array_unref (reader->warnings);
  cg_builder_free (reader->builder);
  reader->warnings = g_steal_pointer (&pause->warnings);
  reader->builder = g_steal_pointer (&pause->builder);
  reader->has_warned_of_cut = pause->has_warned_of_cut;
  *reader->input = pause->place;
  cg_input_resume (reader->input, reader->progress, reader->cancellable);
}

gpointer
cg_pause_take_state (CgReader *reader)
{
  gpointer state = reader->pause != NULL ? g_steal_pointer (&reader->pause->state) : NULL;

  g_clear_pointer (&reader->pause, cg_pause_free);
  return state;
}

gboolean
cg_pause_start_over (CgReader *reader, GError **error)
{
  reader->must_start_over = TRUE;
  return cg_fail (error, CG_ERROR_FAILED, _ ("the file has changed"));
}

void
cg_pause_free (CgPause *pause)
{
  g_clear_pointer (&pause->state, pause->free_state);
  g_clear_pointer (&pause->builder, cg_builder_free);
  g_clear_pointer (&pause->warnings, g_array_unref);
  g_free (pause);
}
