/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How each profiler is run to answer a question. Any thread may call these. */
#pragma once

#include "base/cg-base.h"

/* What to record: a program to start, or else a process that is running. */
typedef struct
{
  GStrv arguments; /* The first is the program. NULL for a process. */
  char *folder;    /* to start it in; NULL for the current one */
  GPid process;
} CgTarget;

typedef struct
{
  const char *name;     /* as for --kind */
  const char *question; /* marked with N_() */
  const char *profiler;
  const char *package; /* Debian's name */
  gboolean can_attach;
  gboolean hosts_program; /* The program runs within the profiler's own process. */
  /* Appends the profiler's options up to the target. @program is its path, and the profile is to be
   * written to @output, perhaps with a suffix. */
  gboolean (*add_options) (GStrvBuilder *command, const char *program, const char *output,
                           GError **error);
} CgRecorderRecipe;

/* Ends with a zeroed entry. */
extern const CgRecorderRecipe cg_recorder_recipes[];

/* Returns NULL with an error that lists the names, if there is none of this one. */
const CgRecorderRecipe *cg_recorder_recipe_find (const char *name, GError **error);

/* Fails with sentences that give the remedy, if the recipe's profiler is not at hand. */
gboolean cg_recorder_recipe_check_profiler (const CgRecorderRecipe *recipe, GError **error);

/* Returns the arguments that record @target to @output. If that cannot work here, it fails with
 * sentences that give the remedy. It runs nothing and changes nothing. */
GStrv cg_recorder_recipe_make_command (const CgRecorderRecipe *recipe, const CgTarget *target,
                                       const char *output, GError **error);

/* The arguments as they would be typed in a shell. The caller frees the text. */
char *cg_arguments_quote (GStrv arguments);

CgTarget cg_target_copy (const CgTarget *target);
void cg_target_clear (CgTarget *target);
